"""Brake torque at a wheel, and ABS."""

import math

from physics.kernel import kernel
from physics.tyre.slip import steady_slip
from physics.wheel_state import WheelState

_MOST_USEFUL_SLIP = 0.3  # for curves that peak late, or never


@kernel
def peak_slip_speed(wheel: WheelState) -> float:
    """Tread speed over the ground at which longitudinal force peaks, m/s."""
    now, tyre = wheel.now, wheel.settings.tyre
    ratio = min(
        now.friction.longitudinal.peak_slip / tyre.longitudinal_stiffness, _MOST_USEFUL_SLIP
    )
    return ratio * max(abs(now.along.speed), wheel.settings.spin.slip_denominator_floor)


@kernel
def peak_torque(wheel: WheelState) -> float:
    """What the tyre holds at that slip, at its present slip angle, N m."""
    if wheel.now.normal.force <= 0.0:
        return 0.0
    slip = peak_slip_speed(wheel)
    rate, _, _ = steady_slip(wheel, slip, wheel.now.across.speed)
    return rate * slip * wheel.settings.tyre.radius


@kernel
def apply_brake(
    wheel: WheelState, pedal: float, handbrake: float, abs_on: bool, step: float
) -> None:
    """ABS holds a torque limit that brings the wheel to its peak slip by the next sample."""
    now, fit, radius = wheel.now, wheel.fit, wheel.settings.tyre.radius
    torque = pedal * fit.brake_torque + now.stability_torque + wheel.extra_brake_torque
    now.abs_active = False
    is_fast = abs(now.along.speed) > wheel.settings.low_speed.surface_lock_speed
    if abs_on and wheel.settings.brakes.abs and torque > 0.0 and is_fast:
        now.abs_timer -= step
        if now.abs_timer < 1e-9:
            interval = max(wheel.settings.spin.abs_pulse_interval, step)
            ahead = math.copysign(1.0, now.along.speed)
            excess = ahead * now.spin - (abs(now.along.speed) - peak_slip_speed(wheel)) / radius
            limit = peak_torque(wheel) + fit.inertia * excess / interval
            now.abs_limit = max(limit + ahead * (now.driveline_torque + wheel.motor_torque), 0.0)
            now.abs_timer = interval
        now.abs_active = now.abs_limit < torque
        torque = min(torque, now.abs_limit)
    else:
        now.abs_timer = 0.0
    now.brake_torque = torque + handbrake * fit.handbrake_torque
