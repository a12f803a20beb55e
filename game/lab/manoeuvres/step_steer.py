"""The response to a step of steering, in the style of ISO 7401."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import DEG, Figure, G, Result, plot_of
from game.lab.signals import final_mean, step_response
from game.lab.trial import IncompleteError, Ticks, Trial
from physics.numerics import Floats
from physics.settings import setting

HOLD = 6.0  # s
_SIZING_TRIES = 10
_SIZING_TOLERANCE = 0.005
_STEADY = 0.03  # share by which the yaw rate may vary in the last second
_SPUN = 0.35  # rad of sideslip


@dataclass(frozen=True)
class StepSteer(Manoeuvre):
    """A step of steering at a held speed (ISO 7401 style)."""

    figures = (
        "steer_angle",
        "lateral_acceleration",
        "yaw_rate_gain",
        "response_time",
        "overshoot",
        "roll_gradient",
    )

    speed: float = setting(80.0, "Held throughout", "km/h", 10, 300)
    lateral_acceleration: float = setting(4.0, "The step is sized for this", "m/s2", 0.1, 30)
    steer: float = setting(0.0, "A road-wheel angle to use instead; 0 is none", "deg", -45, 45)
    ramp: float = setting(0.1, "Time that the step takes", "s", 0.01, 2)

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        angle = self.steer or self.sized_angle(trial)
        log = yield from self._step(angle, trial)
        time = log["time"] - self.ramp / 2
        ending = log["yaw_rate"][time > time[-1] - 1]
        if abs(log["sideslip"]).max() > _SPUN or np.ptp(ending) >= _STEADY * abs(ending.mean()):
            raise IncompleteError("it did not settle into a turn; try a smaller step")
        yaw = step_response(time, log["yaw_rate"])
        lateral, roll = (final_mean(time, log[name]) for name in ("lateral_acceleration", "roll"))
        angle = log["steer"][-1] * trial.car.steer_lock
        shown, x_label = time < 2.5, "time from half steer, s"
        return Result(
            [
                Figure("steer_angle", angle * DEG, "deg"),
                Figure("lateral_acceleration", lateral / G, "g"),
                Figure("yaw_rate_gain", yaw.steady / angle, "1/s"),
                Figure("response_time", yaw.response_time, "s"),
                Figure("overshoot", 100 * yaw.overshoot, "%"),
                Figure("roll_gradient", roll * DEG * G / lateral, "deg/g"),
            ],
            [
                plot_of(title, x_label, unit, time[shown], log[name][shown] * scale)
                for title, name, unit, scale in (
                    ("Yaw rate", "yaw_rate", "deg/s", DEG),
                    ("Lateral acceleration", "lateral_acceleration", "g", 1 / G),
                    ("Roll", "roll", "deg", DEG),
                )
            ],
        )

    def sized_angle(self, trial: Trial) -> float:
        """The road-wheel angle that gives the lateral acceleration, by the secant method."""
        wanted, lock = self.lateral_acceleration, trial.car.steer_lock
        angle = min(0.5 * wanted * trial.car.wheelbase / self.speed**2, lock)
        last_angle = last = 0.0
        for _ in range(_SIZING_TRIES):
            log = trial.rehearse(partial(self._step, angle))
            reached = final_mean(log["time"], log["lateral_acceleration"])
            if abs(reached - wanted) < _SIZING_TOLERANCE * wanted:
                return angle
            gain = (reached - last) / (angle - last_angle) if angle != last_angle else 0.0
            if gain <= 0:
                break
            last_angle, last = angle, reached
            angle = min(max(angle + (wanted - reached) / gain, angle / 2), 3 * angle, lock)
        raise IncompleteError(f"no steer angle gives a steady {wanted / G:.2f} g at this speed")

    def _step(self, angle: float, trial: Trial) -> Ticks[dict[str, Floats]]:
        driver = yield from trial.cruise(self.speed)
        return (
            yield from trial.record(
                HOLD,
                lambda time: trial.work(driver, angle * min(time / self.ramp, 1.0)),
                ["yaw_rate", "lateral_acceleration", "roll", "sideslip", "steer"],
            )
        )
