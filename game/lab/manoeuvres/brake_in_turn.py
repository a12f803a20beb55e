"""Braking from a steady turn with the steering held, in the style of ISO 7975."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.driving.driver import Route
from game.lab import course
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import DEG, Figure, G, Result, judged, plot_of
from game.lab.trial import IncompleteError, Rig, Ticks, Trial
from game.level.parts import Surface
from physics.numerics import Floats
from physics.settings import setting

_SETTLING = 10.0  # s on the circle
_OFF_THE_CIRCLE, _TOO_SLOW = 0.5, 0.97  # m, and the share of its speed, when it should be steady
_FIRST, _STEP = 2.0, 1.0  # m/s2 of deceleration
_PEDAL_RATE = 0.8  # pedal a second, per m/s2 that is missing
_JUDGED_AT = 1.0  # s after the brakes are applied
_LONGEST = 4.0  # s
_STOPPED = 3.0  # m/s; slower, sideslip says little
_SPUN = math.radians(30)  # of sideslip


class _Run(NamedTuple):
    time: Floats
    yaw_ratio: Floats  # the yaw rate, over that which would keep it on the circle
    deceleration: float  # m/s2
    drift: float  # m outward of the circle
    sideslip: float  # rad, the largest
    is_flat_out: bool  # the pedal is on the floor
    overturned: bool


@dataclass(frozen=True)
class BrakeInTurn(Manoeuvre):
    """Ever harder braking from a steady turn, with the steering held (ISO 7975 style)."""

    figures = (
        "greatest_deceleration",
        "highest_yaw_ratio",
        "lowest_yaw_ratio",
        "largest_sideslip",
        "largest_drift",
        "spin_deceleration",
    )

    radius: float = setting(100.0, "Of the circle", "m", 20, 1000)
    lateral_acceleration: float = setting(5.0, "Before it brakes", "m/s2", 0.5, 30)
    clockwise: bool = setting(False, "Turn right")

    def ground(self, rig: Rig) -> list[Surface]:
        return [*course.plain(rig.materials), course.line(self._route().points)]

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        runs = [(yield from self._run(trial, _FIRST))]
        while not runs[-1].is_flat_out and not runs[-1].overturned:
            runs.append((yield from self._run(trial, _FIRST + _STEP * len(runs))))
        lost = [run for run in runs if run.sideslip > _SPUN or run.overturned]
        braking, drift, sideslip = np.transpose(
            [(run.deceleration / G, run.drift, run.sideslip * DEG) for run in runs]
        )
        ratios = np.array([np.interp(_JUDGED_AT, run.time, run.yaw_ratio) for run in runs])
        values = [
            (braking.max(), "g"),
            (ratios.max(), ""),
            (ratios.min(), ""),
            (sideslip.max(), "deg"),
            (drift[abs(drift).argmax()], "m"),
            (lost[0].deceleration / G if lost else None, "g"),
        ]
        x_label, last = "deceleration, g", runs[-1]
        return Result(
            [Figure(name, *value) for name, value in zip(self.figures, values, strict=True)],
            [
                plot_of(
                    "Yaw ratio at 1 s", x_label, "1 stays on the circle", braking, ratios, "o-"
                ),
                plot_of("Drift outward at 1 s", x_label, "m", braking, drift, "o-"),
                plot_of("Yaw ratio, hardest stop", "time, s", "", last.time, last.yaw_ratio),
            ],
            judged(not lost),
            "it overturned" if last.overturned else "it spun" if lost else "",
        )

    def _run(self, trial: Trial, deceleration: float) -> Ticks[_Run]:
        car, route, tick = trial.car, self._route(), trial.world.tick_length
        speed = math.sqrt(self.lateral_acceleration * self.radius)
        trial.place(*route.place(0.0, 1.0), speed)
        driver = trial.driver(speed, route)
        yield from trial.run(_SETTLING, lambda _: trial.work(driver))
        if abs(driver.offset) > _OFF_THE_CIRCLE or car.speed < _TOO_SLOW * speed:
            raise IncompleteError("it could not hold the circle; lower test.lateral_acceleration")
        start, before = math.hypot(*car.position[:2]), math.hypot(*car.velocity[:2])
        car.controls.throttle = 0.0

        def act(time: float) -> bool:
            nonlocal before
            now = math.hypot(*car.velocity[:2])
            car.controls.brake += _PEDAL_RATE * (deceleration * tick - (before - now))
            before = now
            return now < _STOPPED

        channels = ["x", "y", "speed", "lateral_speed", "yaw_rate", "sideslip", "brake"]
        log = yield from trial.record(_LONGEST, act, channels, may_overturn=True)
        time, speeds = log["time"], np.hypot(log["speed"], log["lateral_speed"])
        judged_at = min(_JUDGED_AT, time[-1])
        earlier, later = np.interp([judged_at / 2, judged_at], time, speeds)
        return _Run(
            time,
            (-1 if self.clockwise else 1) * log["yaw_rate"] * self.radius / speeds,
            (earlier - later) / (judged_at / 2),
            float(np.interp(judged_at, time, np.hypot(log["x"], log["y"]))) - start,
            float(abs(log["sideslip"]).max()),
            bool(np.interp(judged_at, time, log["brake"]) >= 1.0),
            trial.is_overturned,
        )

    def _route(self) -> Route:
        return Route.circle(self.radius, clockwise=self.clockwise)
