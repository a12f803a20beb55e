"""Loads the level again when its file changes. A wrong file leaves the old level in place."""

from game.formats import user_files
from game.level import load_level
from game.session import Session

INTERVAL = 0.5  # s between looks at the file
_HEADROOM = 1.0  # m; the car is stood on a new piece that is no higher than this over it


class LevelWatcher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._since_look = 0.0
        self._stamp = user_files.stamp(self._session.level.path)
        session.after_level.append(self._remember)

    def update(self, dt: float) -> None:
        self._since_look += dt
        if self._since_look < INTERVAL or self._session.director:
            return
        self._since_look = 0.0
        stamp = user_files.stamp(self._session.level.path)
        if stamp is not None and stamp != self._stamp:  # an editor can take the file away briefly
            self._stamp = stamp
            self._reload()

    def _reload(self) -> None:
        session = self._session
        (position, heading), speed, station = session.footing(), session.car.speed, session.station
        trailers = [trailer.spec for trailer in session.trailers]
        try:
            level = load_level(session.level.path)
            session.change_level(level)
        except ValueError as error:  # how the physics refuses, too
            session.console.warn(f"{error}\nThe level stays as it was.")
            return
        session.station = station if station in session.places else "start"
        above = (position[0], position[1], position[2] + _HEADROOM)
        if session.world.cast_rays([above], [(*above[:2], above[2] - 200)], session.car).hit[0]:
            session.teleport(above, heading, speed)
        for spec in trailers:
            session.hitch(session.spawn(spec, *session.footing()))
        session.console.print(f"Reloaded {level.path.name}")

    def _remember(self) -> None:
        self._stamp = user_files.stamp(self._session.level.path)
