"""How a trailer's swing dies away, or grows, as speed rises."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import DEG, KMH, Figure, Result, plot_of
from game.lab.signals import Mode, crossing, modes
from game.lab.trial import IncompleteError, Ticks, TooFastError, Trial, UnsuitedError
from physics.numerics import Floats
from physics.settings import setting

_PULSE = 0.5  # s
_WATCH = 8.0  # s
_LINEAR = math.radians(5.0)  # a larger swing is no longer that of a linear system
_INTERVAL = 0.05  # s between the samples that are fitted
_ORDER = 6  # the trailer's swing, the tractor's yaw, and roll
_HIGHEST_FREQUENCY = 3.0  # Hz


@dataclass(frozen=True)
class TrailerSway(Manoeuvre):
    """A steering pulse at rising speeds, with a trailer."""

    figures = (
        "frequency",
        "damping_at_first_speed",
        "least_damping",
        "highest_speed",
        "critical_speed",
    )

    tows: ClassVar[bool] = True

    first_speed: float = setting(60.0, "Of the first run", "km/h", 20, 300)
    last_speed: float = setting(160.0, "The most that is tried", "km/h", 20, 300)
    speed_step: float = setting(10.0, "Between runs", "km/h", 1, 100)
    pulse: float = setting(2.0, "Its peak, as a lateral acceleration by geometry", "m/s2", 0.1, 10)

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        if len(trial.vehicles) < 2:
            raise UnsuitedError("it needs a hitch")
        swings: dict[float, Mode] = {}
        end = max(self.last_speed, self.first_speed) + 1e-6
        for speed in np.arange(self.first_speed, end, self.speed_step).tolist():
            try:
                time, angle = yield from self._pulse(trial, speed)
            except TooFastError:
                if not swings:
                    raise
                break
            swings[speed * KMH] = _swing(time, angle)
            if swings[speed * KMH].damping < 0:
                break
        speeds, damping = np.array(list(swings)), np.array([s.damping for s in swings.values()])
        critical, note = crossing(speeds, -damping, 0.0), ""
        if critical is None:
            note = f"it is stable up to {speeds[-1]:.0f} km/h"
        elif len(speeds) == 1:
            critical, note = None, "it sways even in the first run; lower test.first_speed_kmh"
        return Result(
            [
                Figure("frequency", swings[speeds[0]].frequency, "Hz"),
                Figure("damping_at_first_speed", damping[0]),
                Figure("least_damping", damping.min()),
                Figure("highest_speed", speeds[-1], "km/h"),
                Figure("critical_speed", critical, "km/h"),
            ],
            [
                plot_of("Damping of the hitch angle", "km/h", "ratio", speeds, damping, "o-"),
                plot_of("Hitch angle in the fastest run", "time, s", "deg", time, angle * DEG),
            ],
            note=note,
        )

    def _pulse(self, trial: Trial, speed: float) -> Ticks[tuple[Floats, Floats]]:
        driver, hitch = (yield from trial.cruise(speed)), trial.world.hitches[0]
        peak = self.pulse * trial.car.wheelbase / speed**2

        def act(time: float) -> bool:
            trial.work(driver, peak * math.sin(math.pi * time / _PULSE) * (time < _PULSE))
            return time > _PULSE + 2 and abs(hitch.angle) > _LINEAR

        log = yield from trial.record(_PULSE + _WATCH, act, ["hitch1.angle"])
        return log["time"], log["hitch1.angle"]


def _swing(time: Floats, angle: Floats) -> Mode:
    """The least damped of the modes that make up much of the motion."""
    free = np.interp(np.arange(_PULSE + 0.1, time[-1], _INTERVAL), time, angle)
    found = [each for each in modes(free, _INTERVAL, _ORDER) if each.frequency < _HIGHEST_FREQUENCY]
    if not found:
        raise IncompleteError("the trailer does not swing; raise test.first_speed_kmh")
    strong = [each for each in found if each.energy > 0.1 * found[0].energy]
    return min(strong, key=lambda each: each.damping)
