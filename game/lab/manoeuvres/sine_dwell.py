"""The sine with dwell, in the style of FMVSS 126."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.manoeuvres.step_steer import StepSteer
from game.lab.results import DEG, Curve, Figure, G, Plot, Result, judged, plot_of
from game.lab.trial import Ticks, Trial
from physics.numerics import Floats
from physics.settings import setting

_PERIOD = 1 / 0.7  # s
_DWELL = 0.5  # s
_END = _PERIOD + _DWELL
_AMPLITUDES = np.arange(1.5, 6.6, 0.5)  # times the steer that gives 0.3 g
_YAW_LIMITS = {1.0: 0.35, 1.75: 0.20}  # s after the steering ends: share of the peak
_SIDEWAYS_FROM = 5.0  # the amplitude from which the vehicle must move:
_SIDEWAYS, _SIDEWAYS_TIME = 1.83, 1.07  # m, by s


class _Run(NamedTuple):
    amplitude: float
    time: Floats
    yaw_rate: Floats  # positive in the direction of the first steer
    ratios: list[float]
    sideways: float
    overturned: bool

    @property
    def passed(self) -> bool:
        is_stable = all(np.less_equal(self.ratios, list(_YAW_LIMITS.values())))
        responds = self.amplitude < _SIDEWAYS_FROM or self.sideways >= _SIDEWAYS
        return is_stable and responds and not self.overturned


def steering_wave(time: float) -> float:
    held = min(max(time - 0.75 * _PERIOD, 0.0), _DWELL)
    return math.sin(2 * math.pi * (time - held) / _PERIOD) if time < _END else 0.0


def yaw_ratios(time: Floats, yaw_rate: Floats) -> list[float]:
    """The later yaw rates over the first peak after the steering changes sign."""
    back = -yaw_rate[time > _PERIOD / 2]
    peaks = np.flatnonzero((back[:-1] > 0) & (back[:-1] > back[1:]))
    peak = back[peaks[0]] if len(peaks) else np.abs(back).max(initial=1e-9)
    return [abs(float(np.interp(_END + delay, time, yaw_rate))) / peak for delay in _YAW_LIMITS]


@dataclass(frozen=True)
class SineDwell(Manoeuvre):
    """A 0.7 Hz sine with a dwell, coasting, ever larger, both ways (FMVSS 126 style)."""

    figures = (
        "steer_for_0.3_g",
        "yaw_rate_after_1_s",
        "yaw_rate_after_1.75_s",
        "least_displacement",
        "first_failing_amplitude",
    )

    speed: float = setting(80.0, "At the start of the steering", "km/h", 20, 200)

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        unit = StepSteer(self.speed, 0.3 * G).sized_angle(trial)
        runs = []
        for amplitude in _AMPLITUDES.tolist():
            for side in (1, -1):
                runs.append((yield from self._run(trial, amplitude, side * unit)))
        failed = [run for run in runs if not run.passed]
        early, late = 100 * np.reshape([run.ratios for run in runs], (-1, 2, 2)).max(axis=1).T
        sideways = np.reshape([run.sideways for run in runs], (-1, 2)).min(axis=1)
        shown, x_label = runs[-2], "amplitude, times the steer for 0.3 g"
        return Result(
            [
                Figure("steer_for_0.3_g", unit * DEG, "deg"),
                Figure("yaw_rate_after_1_s", early.max(), "%"),
                Figure("yaw_rate_after_1.75_s", late.max(), "%"),
                Figure("least_displacement", sideways[_AMPLITUDES >= _SIDEWAYS_FROM].min(), "m"),
                Figure("first_failing_amplitude", failed[0].amplitude if failed else None),
            ],
            [
                plot_of(
                    "Yaw rate, largest run", "time, s", "deg/s", shown.time, shown.yaw_rate * DEG
                ),
                Plot(
                    "Yaw rate left after steering ends",
                    x_label,
                    "% of its peak",
                    [
                        Curve("1 s", _AMPLITUDES, early, "o-"),
                        Curve("1.75 s", _AMPLITUDES, late, "--"),
                    ],
                ),
                plot_of("Displacement at 1.07 s", x_label, "m", _AMPLITUDES, sideways, "o-"),
            ],
            judged(not failed),
            "it overturned" if any(run.overturned for run in runs) else "",
        )

    def _run(self, trial: Trial, amplitude: float, unit: float) -> Ticks[_Run]:
        driver = yield from trial.cruise(self.speed)
        start, side = trial.car.position[1], math.copysign(1.0, unit)
        log = yield from trial.record(
            _END + max(_YAW_LIMITS) + 0.25,
            lambda time: trial.work(driver, amplitude * unit * steering_wave(time), (0.0, 0.0)),
            ["y", "yaw_rate"],
            may_overturn=True,
        )
        time, yaw_rate = log["time"], side * log["yaw_rate"]
        sideways = side * float(np.interp(_SIDEWAYS_TIME, time, log["y"]) - start)
        ratios = yaw_ratios(time, yaw_rate)
        return _Run(amplitude, time, yaw_rate, ratios, sideways, trial.is_overturned)
