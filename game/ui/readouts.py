"""Over the dial: the station, the surface, the assists at work, and the lap times."""

import math

from game.level.laps import LapTimer
from game.session import Clock, Sandbox
from game.ui import theme
from game.ui.canvas import Canvas

_STATION_REACH = 6.0  # m within which a station takes over from the last one
_FORGET_BEYOND = 160.0  # m
_LOOK_INTERVAL = 0.1  # s between looks at the surface and the stations
_ABOVE_THE_DIAL = 240.0
_ROW = 26.0


class Readouts:
    def __init__(self, sandbox: Sandbox, clock: Clock) -> None:
        self._sandbox, self._clock = sandbox, clock
        self._start()
        sandbox.after_level.append(self._start)
        sandbox.after_edit.append(self._start)
        sandbox.after_placing.append(self._placed)
        clock.after_step.append(self._time_the_lap)

    def rows(self) -> list[tuple[str, int]]:
        """Text and colour, from the bottom up."""
        car, timer = self._sandbox.car, self.timer
        if self._clock.paused or not 0 <= car.world.time - self._looked_at < _LOOK_INTERVAL:
            self._look_around()
        assists = " ".join(["TCS"] * car.tcs_active + ["ESC"] * car.esc_active)
        laps = {"Best": timer.best, "Last": timer.last, "Lap": timer.running}
        rows = [(self._surfaces, theme.DIM), (self._station.replace("_", " ").upper(), theme.TEXT)]
        rows += [(f"{name} {_lap_time(time)}", theme.TEXT) for name, time in laps.items() if time]
        return [row for row in [*rows, (assists, theme.AMBER)] if row[0]]

    def draw(self, canvas: Canvas) -> None:
        for number, (text, colour) in enumerate(self.rows()):
            at = canvas.width - 20, canvas.height - _ABOVE_THE_DIAL - _ROW * number
            canvas.tag(at, text, colour, 16, align=1.0)

    def _start(self) -> None:
        self.timer, self._station = LapTimer(self._sandbox.level.laps), ""
        self._look_around()

    def _placed(self) -> None:
        self.timer.void()
        self._station = ""
        self._look_around()

    def _time_the_lap(self) -> None:
        sandbox = self._sandbox
        if sandbox.level.laps:
            self.timer.update(sandbox.world.time, *sandbox.car.position[:2].tolist())

    def _look_around(self) -> None:
        car = self._sandbox.car
        under = dict.fromkeys(each.name for wheel in car.wheels if (each := wheel.material))
        self._surfaces = " / ".join(under).replace("_", " ") or "in the air"
        self._looked_at = car.world.time
        self._find_station()

    def _find_station(self) -> None:
        """The station whose start the car passed last, while it is still about."""
        here = self._sandbox.car.position[:2].tolist()
        stations = self._sandbox.level.stations
        ranges = {name: math.dist(here, each.position[:2]) for name, each in stations.items()}
        nearest = min(ranges, key=ranges.__getitem__, default="")
        is_tested = self._sandbox.director or self._sandbox.usher
        if is_tested and self._sandbox.station in stations:
            self._station = self._sandbox.station
        elif nearest and ranges[nearest] < _STATION_REACH:
            self._station = nearest
        elif ranges.get(self._station, 0.0) > _FORGET_BEYOND:
            self._station = ""


def _lap_time(seconds: float) -> str:
    minutes, hundredths = divmod(round(100 * seconds), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
