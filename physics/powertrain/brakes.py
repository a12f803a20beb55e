"""Brake torque at a wheel, and ABS."""

import math

from physics.kernel import kernel
from physics.lanes import anywhere, only, where
from physics.tyre.slip import steady_slip
from physics.wheel_state import WheelState

_NO_LIMIT = 1e30  # N m
_MOST_USEFUL_SLIP = 0.3  # for curves that peak late, or never
_LEAST_SPARE = 0.35  # of the peak slip, that is allowed however hard the tyre corners


@kernel
def peak_slip_speed(wheel: WheelState) -> float:
    """Tread speed over the ground at which longitudinal force peaks, m/s."""
    now, tyre = wheel.now, wheel.settings.tyre
    ratio = min(
        now.friction.longitudinal.peak_slip / tyre.longitudinal_stiffness, _MOST_USEFUL_SLIP
    )
    return ratio * max(abs(now.along.speed), wheel.settings.spin.slip_denominator_floor)


@kernel
def spare_slip_speed(wheel: WheelState) -> float:
    """The part of that which cornering leaves before the combined slip passes its peak."""
    now, tyre = wheel.now, wheel.settings.tyre
    used = now.slip_angle * tyre.lateral_stiffness / max(now.friction.lateral.peak_slip, 1e-9)
    return peak_slip_speed(wheel) * math.sqrt(max(1.0 - used * used, _LEAST_SPARE**2))


@kernel
def held_torque(wheel: WheelState, slip_speed: float) -> float:
    """N m that the tyre holds at its present slip angle. Braking has a negative slip speed."""
    now = wheel.now
    tread = slip_speed * math.copysign(1.0, now.along.speed)
    force = steady_slip(wheel, tread, -now.across.speed).long_rate * abs(slip_speed)
    return where(now.normal.force > 0.0, force * wheel.settings.tyre.radius, 0.0)


@kernel
def asked_torque(wheel: WheelState, pedal: float) -> float:
    stability = max(wheel.now.stability_torque, 0.0)
    return pedal * wheel.fit.brake_torque + stability + wheel.extra_brake_torque


@kernel
def sample_abs(wheel: WheelState, step: float) -> None:
    """Sets a torque limit that brings the wheel to its best slip by the next sample.

    A wheel that does not steer keeps the vehicle straight, so its cornering comes first.
    """
    now, settings = wheel.now, wheel.settings
    now.abs_timer = interval = max(settings.spin.abs_pulse_interval, step)
    slip = where(settings.steering.share != 0.0, peak_slip_speed(wheel), spare_slip_speed(wheel))
    ahead = math.copysign(1.0, now.along.speed)
    excess = ahead * now.spin - (abs(now.along.speed) - slip) / settings.tyre.radius
    limit = held_torque(wheel, -slip) + wheel.fit.inertia * excess / interval
    now.abs_limit = max(limit + ahead * (now.driveline_torque + wheel.motor_torque), 0.0)


@kernel
def work_abs(wheel: WheelState, pedal: float, abs_on: bool, step: float) -> None:
    now, settings = wheel.now, wheel.settings
    is_working = asked_torque(wheel, pedal) > 0.0
    if not (abs_on and anywhere(is_working)):
        now.abs_timer, now.abs_limit = 0.0, _NO_LIMIT
        return
    is_working &= settings.brakes.abs & (
        abs(now.along.speed) > settings.low_speed.surface_lock_speed
    )
    now.abs_timer = where(is_working, now.abs_timer - step, 0.0)
    now.abs_limit = where(is_working, now.abs_limit, _NO_LIMIT)
    is_due = is_working & (now.abs_timer < 1e-9)
    if anywhere(is_due):
        sample_abs(only(wheel, is_due), step)


@kernel
def apply_brake(wheel: WheelState, partner: WheelState, pedal: float, handbrake: float) -> None:
    now, torque = wheel.now, asked_torque(wheel, pedal)
    limit = now.abs_limit
    if anywhere(now.abs_timer > 0.0):
        is_paired = wheel.settings.brakes.select_low & (now.abs_timer > 0.0) & partner.enabled
        limit = where(is_paired, min(limit, partner.now.abs_limit), limit)
    now.abs_active = limit < torque
    torque = max(min(torque, limit) + min(now.stability_torque, 0.0), 0.0)
    now.brake_torque = torque + handbrake * wheel.fit.handbrake_torque
