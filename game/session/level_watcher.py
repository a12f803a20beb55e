"""Loads the level again when its file changes. A wrong file leaves the old level in place."""

from game.console import Console
from game.formats import user_files
from game.level import load_level
from game.session.listeners import Listeners, notify
from game.session.sandbox import Sandbox

INTERVAL = 0.5  # s between looks at the file
_HEADROOM = 1.0  # m; the car is stood on a new piece that is no higher than this over it


class LevelWatcher:
    def __init__(self, console: Console, sandbox: Sandbox) -> None:
        self._console, self._sandbox = console, sandbox
        self._since_look = 0.0
        self._stamp = user_files.stamp(self._sandbox.level.path)
        self.after_reload: Listeners = []
        sandbox.after_level.append(self._remember)
        sandbox.after_edit.append(self._remember)

    def update(self, dt: float) -> None:
        self._since_look += dt
        if self._since_look < INTERVAL or self._sandbox.director:
            return
        self._since_look = 0.0
        stamp = user_files.stamp(self._sandbox.level.path)
        if stamp is not None and stamp != self._stamp:  # an editor can take the file away briefly
            self._stamp = stamp
            self._reload()

    def _reload(self) -> None:
        sandbox = self._sandbox
        (position, heading), speed, station = sandbox.footing(), sandbox.car.speed, sandbox.station
        trailers = [trailer.spec for trailer in sandbox.trailers]
        try:
            level = load_level(sandbox.level.path)
            sandbox.change_level(level)
        except ValueError as error:  # how the physics refuses, too
            self._console.warn(f"{error}\nThe level stays as it was.")
            return
        sandbox.station = station if station in sandbox.places else "start"
        above = (position[0], position[1], position[2] + _HEADROOM)
        if sandbox.world.cast_rays([above], [(*above[:2], above[2] - 200)], sandbox.car).hit[0]:
            sandbox.teleport(above, heading, speed)
        for spec in trailers:
            sandbox.add_trailer(spec)
        self._console.print(f"Reloaded {level.path.name}")
        notify(self.after_reload)

    def _remember(self) -> None:
        self._stamp = user_files.stamp(self._sandbox.level.path)
