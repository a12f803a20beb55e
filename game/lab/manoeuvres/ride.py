"""Ride on a random road, in the style of ISO 8608."""

import math
from dataclasses import dataclass

import numpy as np

from game.formats.mesh import extruded
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import KMH, Curve, Figure, Plot, Result
from game.lab.signals import spectrum
from game.lab.trial import Rig, Ticks, Trial
from game.level.parts import Role, Surface
from game.level.random_road import Roughness, random_heights
from physics.numerics import Floats
from physics.settings import setting

_SPACING = 0.1  # m
_LEAD_IN = 30.0  # m over which the roughness comes in
_SETTLING = 3.0  # s after that
_HALF_WIDTH = 6.0  # m
_WINDOW = 4.0  # s, which resolves 0.25 Hz
_HIGHEST_SHOWN = 30.0  # Hz


def road_profile(road: Roughness, length: float, seed: int) -> tuple[Floats, Floats]:
    """Distances and heights."""
    count = 2 * math.ceil(length / _SPACING / 2)
    heights = random_heights(road, count, _SPACING, seed)
    return np.arange(count, dtype=np.float64) * _SPACING, heights


@dataclass(frozen=True)
class Ride(Manoeuvre):
    """A steady speed on a random road, the same under both sides (ISO 8608 style)."""

    figures = ("mean_speed", "body_acceleration", "load_variation", "travel", "time_airborne")

    road: Roughness = setting(Roughness.B, "Its class, from smooth to very rough")
    speed: float = setting(72.0, "Held throughout", "km/h", 10, 200)
    duration: float = setting(40.0, "Of the measurement", "s", 5, 300)
    seed: int = setting(1, "Picks the road", "", 0, 2**31)

    def ground(self, rig: Rig) -> list[Surface]:
        length = 3 * _LEAD_IN + 1.1 * self.speed * (_SETTLING + self.duration)
        x, z = road_profile(self.road, length, self.seed)
        profile = [(-100.0, 0.0), *zip(x + 10, z * np.minimum(x / _LEAD_IN, 1.0), strict=True)]
        left, right = rig.materials
        if left == right:
            return [Surface(extruded(profile, -_HALF_WIDTH, _HALF_WIDTH), left, Role.GROUND)]
        return [
            Surface(extruded(profile, 0.0, _HALF_WIDTH), left, Role.GROUND),
            Surface(extruded(profile, -_HALF_WIDTH, 0.0), right, Role.GROUND),
        ]

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.place(speed=self.speed)
        driver = trial.driver(self.speed)
        yield from trial.run((10 + _LEAD_IN) / self.speed + _SETTLING, lambda _: trial.work(driver))
        channels = ["vertical_acceleration", "speed", "wheel.*.load", "wheel.*.travel"]
        log = yield from trial.record(self.duration, lambda _: trial.work(driver), channels, True)
        loads, travels = (
            np.array([log[name] for name in log if name.endswith(end)])
            for end in (".load", ".travel")
        )
        shares = loads / np.maximum(loads.mean(axis=1, keepdims=True), 1.0)

        def spectrum_plot(title: str, unit: str, signal: Floats) -> Plot:
            hertz, density = spectrum(signal, trial.car.group.step_length, _WINDOW)
            shown = hertz <= _HIGHEST_SHOWN
            return Plot(title, "Hz", unit, [Curve("", hertz[shown], density[shown])], True)

        return Result(
            [
                Figure("mean_speed", log["speed"].mean() * KMH, "km/h"),
                Figure("body_acceleration", log["vertical_acceleration"].std(), "m/s2"),
                Figure("load_variation", 100 * shares.std(axis=1).max(), "%"),
                Figure("travel", 1000 * travels.std(axis=1).max(), "mm"),
                Figure("time_airborne", 100 * (loads == 0).mean(axis=1).max(), "%"),
            ],
            [
                spectrum_plot("Body acceleration", "(m/s²)²/Hz", log["vertical_acceleration"]),
                spectrum_plot("Load on the first wheel", "N²/Hz", loads[0]),
            ],
        )
