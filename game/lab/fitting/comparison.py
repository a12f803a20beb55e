"""A followed drive beside its log: errors, plots and spins."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from game.formats.log import Signal
from game.lab.fitting.drive import Drive
from game.lab.fitting.follower import Leg
from game.lab.fitting.sensors import Sensor
from game.lab.results import DEG, Curve, Plot
from physics.numerics import Floats

_SPUN = math.radians(35)  # of sideslip beyond the log's
_OVERTURNED = math.radians(60)  # of roll
_CRAWL = 3.0  # m/s sideways, below which no sideslip is a spin
_SHOWN = {"rad": ("deg", DEG), "rad/s": ("deg/s", DEG)}
_SLOW = 0.5  # m/s RMS off the speed that it was to hold
_MOST_POINTS = 3000  # of a curve
_DETAIL = 30.0  # s; a log of over twice this gets a second plot, of its worst part


class Pair(NamedTuple):
    """A channel at the log's times."""

    time: Floats
    logged: Floats
    simulated: Floats  # as the sensor would have logged it
    has_spun: Floats  # 1 from the first spin of its leg onward


@dataclass(frozen=True)
class Comparison:
    drive: Drive
    pairs: dict[str, Pair]

    def unit(self, name: str) -> tuple[str, float]:
        """The one to show, and how many make the SI unit."""
        if name == "engine_speed":
            return "rpm", 30 / math.pi
        unit = self.drive.units[name]
        return (unit, 1.0) if name.endswith(".spin") else _SHOWN.get(unit, (unit, 1.0))

    def error(self, name: str, start: float = -math.inf, end: float = math.inf) -> float | None:
        """RMS, in the unit shown."""
        time, logged, simulated, _ = self.pairs[name]
        misses = (simulated - logged)[(time > start) & (time <= end)]
        return rms(misses) * self.unit(name)[1] if len(misses) else None

    def size(self, name: str) -> float | None:
        logged = self.pairs[name].logged
        return rms(logged) * self.unit(name)[1] if len(logged) else None

    def warnings(self) -> list[str]:
        found = []
        spins = [each.time[each.has_spun > 0][0] for each in self.pairs.values() if any(each[3])]
        if spins:
            found.append(f"the car spun or overturned {min(spins):.1f} s into the log.")
        elif "speed" in self.drive.inputs and (self.error("speed") or 0.0) > _SLOW:
            found.append(
                "the car cannot keep to the log's speed. Check engine.torque and the gears."
            )
        for name in ("yaw_rate", "lateral_acceleration"):
            if name in self.pairs:
                _, logged, simulated, _ = self.pairs[name]
                if logged @ simulated < -0.5 * len(logged) * rms(logged) * rms(simulated):
                    found.append(
                        f"{name} has the opposite sign to the steering's. Left is positive: for a "
                        "channel that is not, give --set sensor.CHANNEL.gain=-1."
                    )
        return [f"{self.drive.name}: {each}" for each in found]

    def plot(self, name: str, start: float = -math.inf, end: float = math.inf) -> Plot:
        (time, logged, simulated, _), (unit, scale) = self.pairs[name], self.unit(name)
        within = np.flatnonzero((time >= start) & (time <= end))
        kept = within[:: len(within) // _MOST_POINTS + 1]
        curves = [
            Curve("log", time[kept], logged[kept] * scale, colour=4),
            Curve("Skidpad", time[kept], simulated[kept] * scale, colour=0),
        ]
        title = name if "." in name else name.replace("_", " ").capitalize()
        return Plot(title, "time, s", unit, curves, is_wide=True)

    def plots(self, name: str) -> list[Plot]:
        time, logged, simulated, _ = self.pairs[name]
        if len(time) == 0 or np.ptp(time) < 2 * _DETAIL:
            return [self.plot(name)]
        parts = ((time - time[0]) // _DETAIL).astype(int)
        start = time[0] + _DETAIL * int(np.bincount(parts, (simulated - logged) ** 2).argmax())
        detail = self.plot(name, start, start + _DETAIL)
        return [self.plot(name), replace(detail, title=f"{detail.title}: the worst {_DETAIL:g} s")]


def rms(values: Floats) -> float:
    return math.sqrt(float(values @ values) / max(len(values), 1))


def compare(
    drive: Drive,
    sensors: Mapping[str, Sensor],
    legs: Sequence[Leg],
    followed: Sequence[Mapping[str, Signal]],
) -> Comparison:
    spins = [_spin_time(drive, sensors, each) for each in followed]
    pairs = {}
    for name in drive.units:
        (time, logged), parts = drive.signals[name], []
        for leg, channels, spin in zip(legs, followed, spins, strict=True):
            span = slice(*np.searchsorted(time, (leg.counted, leg.end), side="right"))
            own = channels[name]
            if name == "heading":
                turns = np.unwrap(own.values)
                off = sensors[name].true(drive.signals[name]).at(leg.start) - turns[0]
                own = Signal(own.time, turns + math.tau * np.round(off / math.tau))
            simulated = sensors[name].logged(own).at(time[span])
            parts.append([time[span], logged[span], simulated, time[span] >= spin])
        pairs[name] = Pair(*np.hstack(parts))
    return Comparison(drive, pairs)


def _spin_time(drive: Drive, sensors: Mapping[str, Sensor], own: Mapping[str, Signal]) -> float:
    time, sideways = own["lateral_speed"]

    def logged(name: str) -> Floats | float:
        return sensors[name].true(drive.signals[name]).at(time) if name in drive.signals else 0.0

    sideslip = np.arctan2(sideways, own["speed"].values)
    expected = logged("sideslip")
    if "sideslip" not in drive.signals:
        expected = np.arctan2(logged("lateral_speed"), logged("speed"))
    is_sliding = (np.cos(sideslip - expected) < math.cos(_SPUN)) & (np.abs(sideways) > _CRAWL)
    is_lost = is_sliding | (np.abs(own["roll"].values - logged("roll")) > _OVERTURNED)
    return float(time[is_lost][0]) if is_lost.any() else math.inf
