"""A steer and a counter-steer timed to the roll, in the style of NHTSA's fishhook."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.manoeuvres.step_steer import StepSteer
from game.lab.results import DEG, KMH, Curve, Figure, G, Plot, Result, judged, plot_of
from game.lab.trial import Ticks, Trial
from physics import Vehicle, Wheel
from physics.numerics import Floats
from physics.settings import setting

TIP_UP = 0.05  # m of lift, under every wheel of one side at once
_SPEEDS = np.array([35, 40, 45, 47.5, 50]) / 50  # shares of the highest; NHTSA's are in mph
_ROLL_PEAK = math.radians(1.5)  # rad/s of roll rate, under which the steering is reversed
_LONGEST_DWELL = 1.0  # s, for a body that rolls on, or hardly at all
_HOLD, _RETURN = 3.0, 2.0  # s of counter-steer, and of straightening


class _Run(NamedTuple):
    speed: float
    log: dict[str, Floats]
    wheel_lift: float  # m, of any wheel
    side_lift: float  # m, of all the wheels of one side
    overturned: bool

    @property
    def tipped(self) -> bool:
        return self.overturned or self.side_lift >= TIP_UP


@dataclass(frozen=True)
class Fishhook(Manoeuvre):
    """A hard steer, reversed at the peak of the roll, coasting, ever faster (NHTSA style)."""

    figures = (
        "steer_angle",
        "peak_lateral_acceleration",
        "peak_roll",
        "wheel_lift",
        "two_wheel_lift",
        "tip_up_speed",
        "rollover_speed",
    )

    speed: float = setting(80.0, "The highest entry speed", "km/h", 20, 200)
    amplitude: float = setting(6.5, "Times the steer that gives a steady 0.3 g", "", 1, 20)
    steer_rate: float = setting(45.0, "At the road wheels, in a second", "deg", 5, 360)

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        unit = StepSteer(self.speed, 0.3 * G).sized_angle(trial)
        angle, runs = min(self.amplitude * unit, trial.car.steer_lock), list[_Run]()
        for speed in (_SPEEDS * self.speed).tolist():
            for side in (1, -1):
                runs.append((yield from self._run(trial, speed, side * angle)))
            if any(run.overturned for run in runs):
                break
        tipped, rolled = [run for run in runs if run.tipped], [r for r in runs if r.overturned]
        shown = (rolled or runs[-2:])[0].log
        lifts = 1000 * np.reshape([(r.wheel_lift, r.side_lift) for r in runs], (-1, 2, 2)).max(1)
        speeds = KMH * np.array([run.speed for run in runs[::2]])
        values = [
            (angle * DEG, "deg"),
            (max(abs(run.log["lateral_acceleration"]).max() for run in runs) / G, "g"),
            (max(abs(run.log["roll"]).max() for run in runs) * DEG, "deg"),
            *((each, "mm") for each in lifts.max(axis=0)),
            *((each[0].speed * KMH if each else None, "km/h") for each in (tipped, rolled)),
        ]
        curves = [
            Curve("one wheel", speeds, lifts[:, 0], "--"),
            Curve("a whole side", speeds, lifts[:, 1], "o-"),
        ]
        return Result(
            [Figure(name, *value) for name, value in zip(self.figures, values, strict=True)],
            [
                *(
                    plot_of(f"{title}, last speed", "time, s", "deg", shown["time"], each * DEG)
                    for title, each in (
                        ("Steer", shown["steer"] * trial.car.steer_lock),
                        ("Roll", shown["roll"]),
                    )
                ),
                Plot("Wheel lift", "entry speed, km/h", "mm", curves),
            ],
            judged(not tipped),
            "it overturned" if rolled else "",
        )

    def _run(self, trial: Trial, speed: float, angle: float) -> Ticks[_Run]:
        car, driver = trial.car, (yield from trial.cruise(speed))
        ramp, reversal = abs(angle) / self.steer_rate, math.inf
        lifts, end = [], 3 * ramp + _LONGEST_DWELL + _HOLD + _RETURN

        def act(time: float) -> None:
            nonlocal reversal
            roll_rate = math.copysign(1.0, angle) * car.angular_velocity @ car.rotation[:, 0]
            if time > ramp and (roll_rate < _ROLL_PEAK or time > ramp + _LONGEST_DWELL):
                reversal = min(reversal, time)
            share = min(time / ramp, 1.0)
            if time > reversal:
                moments = np.cumsum([0, 2 * ramp, _HOLD, _RETURN])
                share = float(np.interp(time - reversal, moments, [1, -1, -1, 0]))
            trial.work(driver, share * angle, (0.0, 0.0))
            lifts.append(np.max([_lifts(each) for each in trial.vehicles], axis=0))

        channels = ["steer", "roll", "lateral_acceleration"]
        log = yield from trial.record(end, act, channels, may_overturn=True)
        wheel_lift, side_lift = np.max(lifts, axis=0).tolist()
        return _Run(speed, log, wheel_lift, side_lift, trial.is_overturned)


def _lifts(vehicle: Vehicle) -> tuple[float, float]:
    """The lift of its highest wheel, and of the lowest wheel of its higher side."""
    sides: dict[bool, list[float]] = {True: [], False: []}
    if all(wheel.load > 0.0 for wheel in vehicle.wheels):
        return 0.0, 0.0
    for wheel in vehicle.wheels:
        sides[bool(wheel.rest_position[1] > 0)].append(_clearance(wheel))
    return max(sides[True] + sides[False]), max(min(each, default=0.0) for each in sides.values())


def _clearance(wheel: Wheel) -> float:
    """m under a cylinder of the tyre's size, on the level ground at z = 0."""
    lean = abs(float(wheel.axle[2]))
    drop = wheel.radius * math.sqrt(max(1 - lean**2, 0.0)) + wheel.width / 2 * lean
    return 0.0 if wheel.load > 0.0 else max(float(wheel.hub_position[2]) - drop, 0.0)
