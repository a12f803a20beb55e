"""Over the dial: the station, the surface, the assists at work, the lap times and the gap."""

import math

from game.level.stations import Station
from game.replay.laps import LapBook
from game.session import Clock, Sandbox
from game.ui import theme
from game.ui.canvas import Canvas

_STATION_REACH = 6.0  # m within which a station takes over from the last one
_LANE = 5.0  # m
_MOST_ASKEW = math.radians(30)
_FORGET_BEYOND = 160.0  # m
_LOOK_INTERVAL = 0.1  # s between looks at the surface and the stations
_ABOVE_THE_DIAL = 240.0
_ROW = 26.0


class Readouts:
    def __init__(self, sandbox: Sandbox, clock: Clock, laps: LapBook) -> None:
        self._sandbox, self._clock, self._laps = sandbox, clock, laps
        self._placed()
        sandbox.after_placing.append(self._placed)

    def rows(self) -> list[tuple[str, int]]:
        """Text and colour, from the bottom up."""
        car, book = self._sandbox.car, self._laps
        if self._clock.paused or not 0 <= car.world.time - self._looked_at < _LOOK_INTERVAL:
            self._look_around()
        powertrain = car.powertrain
        lamps = {"TCS": car.tcs_active, "ESC": car.esc_active, "STALLED": powertrain.stalled}
        lamps |= {"LOW RANGE": powertrain.low_range, "CRUISE": powertrain.cruise_active}
        assists = "  ".join(name for name, is_lit in lamps.items() if is_lit)
        laps = {"Best": book.best, "Last": book.timer.last, "Lap": book.timer.running}
        station = self._station.label.upper() if self._station else ""
        rows = [(self._surfaces, theme.DIM), (station, theme.TEXT)]
        rows += [(f"{name} {_lap_time(time)}", theme.TEXT) for name, time in laps.items() if time]
        if book.gap is not None:
            rows.append((f"Ghost {book.gap:+z.2f} s", theme.RED if book.gap > 0 else theme.GREEN))
        return [
            row
            for row in [*rows, (assists, theme.RED if powertrain.stalled else theme.AMBER)]
            if row[0]
        ]

    def draw(self, canvas: Canvas) -> None:
        for number, (text, colour) in enumerate(self.rows()):
            at = canvas.width - 20, canvas.height - _ABOVE_THE_DIAL - _ROW * number
            canvas.tag(at, text, colour, 16, align=1.0)

    def _placed(self) -> None:
        self._station: Station | None = None
        self._look_around()

    def _look_around(self) -> None:
        car = self._sandbox.car
        under = dict.fromkeys(each.name for wheel in car.wheels if (each := wheel.material))
        self._surfaces = " / ".join(under).replace("_", " ") or "in the air"
        self._looked_at = car.world.time
        self._find_station()

    def _find_station(self) -> None:
        """The station whose start the car drove through last, while it is still about."""
        sandbox, stations = self._sandbox, self._sandbox.level.stations
        here, heading = sandbox.car.position[:2].tolist(), sandbox.car.heading
        entered = [each for each in stations.values() if _is_at_start(each, here, heading)]
        if (sandbox.director or sandbox.usher) and sandbox.station in stations:
            self._station = stations[sandbox.station]
        elif entered and self._station not in entered:
            entered.sort(
                key=lambda each: (math.dist(here, each.position[:2]), each.name != sandbox.station)
            )
            self._station = entered[0]
        elif station := self._station:
            places = [station.position[:2], *station.route]
            if min(math.dist(here, each) for each in places) > _FORGET_BEYOND:
                self._station = None


def _is_at_start(station: Station, here: list[float], heading: float) -> bool:
    """A car that crosses the start, or passes beside it, is on its way to somewhere else."""
    x, y = here[0] - station.position[0], here[1] - station.position[1]
    return (
        math.hypot(x, y) < _STATION_REACH
        and abs(y * math.cos(station.heading) - x * math.sin(station.heading)) < _LANE / 2
        and abs(math.remainder(heading - station.heading, math.tau)) < _MOST_ASKEW
    )


def _lap_time(seconds: float) -> str:
    minutes, hundredths = divmod(round(100 * seconds), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
