"""Manoeuvres in a straight line: acceleration, braking and hill hold."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from game.lab import course
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import DEG, KMH, Figure, G, Result, Verdict, judged, plot_of
from game.lab.signals import crossing, moving_mean
from game.lab.trial import IncompleteError, Rig, Ticks, Trial
from game.level.parts import Surface
from physics.settings import setting

_TOP_SPEED_WINDOW = 5.0  # s in which a vehicle at its top speed gains less than:
_TOP_SPEED_GAIN = 0.02  # m/s
_LONGEST_RUN = 300.0  # s
_STOPPED, _ROCKING = 0.05, 0.5  # m/s
_SPUN = 45.0  # degrees of yaw
_HILL_SETTLING = 5.0  # s
_MOST_CREEP = 0.001  # m
_RUNAWAY = 10.0  # m


@dataclass(frozen=True)
class Acceleration(Manoeuvre):
    """Full throttle from rest, up to the top speed."""

    figures = ("time_to_100_kmh", "time_to_400_m", "speed_at_400_m", "top_speed")

    def drive(self, trial: Trial) -> Ticks[Result]:
        car, driver = trial.car, trial.driver(0.0)
        best = deque([0.0], maxlen=round(_TOP_SPEED_WINDOW * trial.world.tick_rate))

        def act(time: float) -> bool:
            trial.work(driver, pedals=(1.0, 0.0))
            best.append(max(best[-1], car.speed))
            is_flat_out = time > _TOP_SPEED_WINDOW and best[-1] - best[0] < _TOP_SPEED_GAIN
            is_done = is_flat_out and (car.position[0] > 400 or best[-1] < 1)
            return is_done or car.position[0] > course.LENGTH - 100

        log = yield from trial.record(
            _LONGEST_RUN, act, ["x", "speed", "sideslip", "*_acceleration"]
        )
        time, speed = log["time"], log["speed"]
        if speed.max() < 1:
            raise IncompleteError("it did not move off")
        if np.abs(log["sideslip"][speed > 5]).max(initial=0) > 1:
            raise IncompleteError("it spun at full throttle; try --set assists.tcs=true")
        quarter = crossing(time, log["x"], 400)
        pull = moving_mean(log["longitudinal_acceleration"], 9) / G
        return Result(
            [
                Figure("time_to_100_kmh", crossing(time, speed, 100 / KMH), "s"),
                Figure("time_to_400_m", quarter, "s"),
                Figure("speed_at_400_m", quarter and np.interp(quarter, time, speed) * KMH, "km/h"),
                Figure("top_speed", speed.max() * KMH, "km/h"),
            ],
            [
                plot_of("Speed", "time, s", "km/h", time, speed * KMH),
                plot_of("Acceleration", "speed, km/h", "g", speed * KMH, pull),
            ],
        )


@dataclass(frozen=True)
class Braking(Manoeuvre):
    """A stop at full pedal."""

    figures = ("distance", "time", "mean_deceleration", "largest_yaw", "largest_offset")

    speed: float = setting(100.0, "At the start", "km/h", 5, 400)
    steer: bool = setting(
        True, "The driver keeps to the line; otherwise the wheel is held straight"
    )

    def drive(self, trial: Trial) -> Ticks[Result]:
        car, driver = trial.car, trial.driver(self.speed)
        trial.place(speed=self.speed)

        def act(time: float) -> bool:
            trial.work(driver, pedals=(0.0, 1.0))
            car.controls.steer *= self.steer
            # The body rocks back on its tyres, and can pass through zero between two ticks.
            return math.hypot(*car.velocity[:2]) < (_STOPPED if car.speed > 0 else _ROCKING)

        log = yield from trial.record(_LONGEST_RUN, act, ["x", "y", "heading", "*speed"])
        speed = np.hypot(log["speed"], log["lateral_speed"])
        if speed[-1] > 1:
            raise IncompleteError(f"it had not stopped after {_LONGEST_RUN:g} s")
        travelled = np.cumsum(np.hypot(*np.diff([log["x"], log["y"]], prepend=0.0)))
        yaw = np.unwrap(log["heading"]) * DEG
        has_spun = np.abs(yaw).max() > _SPUN
        return Result(
            [
                Figure("distance", travelled[-1], "m"),
                Figure("time", log["time"][-1], "s"),
                Figure("mean_deceleration", self.speed**2 / (2 * travelled[-1] * G), "g"),
                Figure("largest_yaw", np.abs(yaw).max(), "deg"),
                Figure("largest_offset", np.abs(log["y"]).max(), "m"),
            ],
            [
                plot_of("Speed", "distance, m", "km/h", travelled, speed * KMH),
                plot_of("Yaw", "distance, m", "deg", travelled, yaw.round(3)),
            ],
            Verdict.FAILED if has_spun else Verdict.MEASURED,
            "it spun" if has_spun else "",
        )


@dataclass(frozen=True)
class HillHold(Manoeuvre):
    """Parked on a grade. It passes if it drifts less than 1 mm."""

    figures = ("drift",)

    grade: float = setting(0.3, "Rise over run", "", 0, 1)
    heading: float = setting(0.0, "0 faces uphill", "deg", -180, 180)
    handbrake: bool = setting(False, "Hold by the handbrake, not by the pedal")
    duration: float = setting(60.0, "After 5 s of settling", "s", 1, 3600)

    def ground(self, rig: Rig) -> list[Surface]:
        return course.plain(rig.materials, self.grade)

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.place(heading=self.heading)
        for vehicle in trial.vehicles:
            vehicle.controls.handbrake = float(self.handbrake)
            vehicle.controls.brake = float(not self.handbrake)

        def has_run_away(time: float) -> bool:
            return math.hypot(*trial.car.position[:2]) > _RUNAWAY

        log = yield from trial.record(_HILL_SETTLING + self.duration, has_run_away, ["x", "y", "z"])
        time, places = log["time"], np.column_stack([log["x"], log["y"], log["z"]])
        first = 0 if has_run_away(0.0) else int(np.searchsorted(time, _HILL_SETTLING))
        drift = np.linalg.norm(places[first:] - places[first], axis=1)
        return Result(
            [Figure("drift", 1000 * drift.max(), "mm")],
            [plot_of("Drift", "time, s", "mm", time[first:], (1000 * drift).round(3))],
            judged(drift.max() < _MOST_CREEP),
            f"it ran {_RUNAWAY:g} m in {time[-1]:.1f} s" if has_run_away(0.0) else "",
        )
