"""What a gamepad's two motors should do about kerbs, rough ground, slip, ABS and impacts."""

import math

import numpy as np

import physics
from physics.numerics import ramp

# Each pair is where an effect starts and where it is at full strength.
_BUMP = (0.25, 2.0)  # m/s of suspension travel
_IMPACT = (40.0, 250.0)  # m/s² of the body; tyres alone stay under the first
_SLIP = (2.5, 14.0)  # m/s of tread over ground
_TEXTURE = (0.0, 0.008)  # m RMS of the ground's rumble
_TEXTURE_RATE = (4.0, 12.0)  # its bumps a second; slower ones are felt one by one
_ABS_HZ = 12.0
_FADE = 0.12  # s; a motor needs a moment to spin up, so a one-tick knock has to linger


class Rumble:
    def __init__(self) -> None:
        self.heavy = 0.0  # the low-frequency motor, 0 to 1
        self.light = 0.0
        self._before: tuple[np.ndarray, list[float]] | None = None

    def reset(self) -> None:
        self.heavy = self.light = 0.0
        self._before = None

    def feel(self, car: physics.Vehicle, time: float, dt: float) -> None:
        """Call it after every tick."""
        velocity, travels = car.velocity, [wheel.travel for wheel in car.wheels]
        old_velocity, old_travels = self._before or (velocity, travels)
        self._before = velocity, travels
        grounded = [wheel for wheel in car.wheels if wheel.grounded]
        # Only compression is a knock: a wheel that drops in the air is not felt.
        bump = max((new - old for new, old in zip(travels, old_travels, strict=False)), default=0.0)
        impact = math.dist(velocity, old_velocity) / dt
        slip = max((wheel.slip_speed for wheel in grounded), default=0.0)
        pulsing = any(wheel.abs_active for wheel in grounded) and time * _ABS_HZ % 1 < 0.5

        fade = math.exp(-dt / _FADE)
        heavy = max(ramp(bump / dt, *_BUMP), ramp(impact, *_IMPACT), 0.5 * pulsing)
        self.heavy = _noticeable(max(heavy, self.heavy * fade))
        texture = max((_texture(wheel, car.speed) for wheel in grounded), default=0.0)
        self.light = _noticeable(max(0.7 * ramp(slip, *_SLIP), texture, self.light * fade))


def _texture(wheel: physics.Wheel, speed: float) -> float:
    """Fast bumps shake the tyre, but hardly move the suspension."""
    rumble = wheel.material and wheel.material.rumble
    if not rumble:
        return 0.0
    rate = ramp(abs(speed) / rumble.period, *_TEXTURE_RATE)
    return rate * ramp(physics.rumble_rms(rumble, abs(speed)), *_TEXTURE)


def _noticeable(strength: float) -> float:
    return strength if strength > 0.01 else 0.0
