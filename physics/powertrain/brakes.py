"""Brake torque at a wheel, and ABS."""

import math

from physics.numerics import anywhere, kernel, only, where
from physics.powertrain.records import Brake, BrakeState
from physics.tyre.law import slip_damping
from physics.tyre.records import Spin, Tyre
from physics.tyre.spin import drive_torque
from physics.tyre.steady import reference_speed

_NO_LIMIT = 1e30  # N m
_MOST_USEFUL_SLIP = 0.3  # slip ratio, for curves that peak late, or never
_SPLIT = 0.7  # of a wheel's friction: with less on the opposite one, the grip is split
_LEAST_SPARE = 0.35  # share of the peak slip that is allowed however hard the tyre corners


@kernel
def peak_slip_speed(tyre: Tyre) -> float:
    """Tread speed over the ground at which longitudinal force peaks, m/s."""
    params, slip = tyre.params, tyre.state.slip
    ratio = slip.friction.longitudinal.peak_slip / max(slip.longitudinal.slip_gain, 1e-9)
    return min(ratio, _MOST_USEFUL_SLIP) * reference_speed(params, slip.longitudinal.speed)


@kernel
def spare_slip_speed(tyre: Tyre) -> float:
    """The part of `peak_slip_speed` that cornering leaves before the combined slip peaks."""
    slip = tyre.state.slip
    used = slip.angle * slip.lateral.slip_gain / max(slip.friction.lateral.peak_slip, 1e-9)
    return peak_slip_speed(tyre) * math.sqrt(max(1.0 - used * used, _LEAST_SPARE**2))


@kernel
def held_torque(tyre: Tyre, slip_speed: float) -> float:
    """N m that the tyre holds at its present slip angle. Braking has a negative slip speed."""
    slip = tyre.state.slip
    slip_x = slip_speed * math.copysign(1.0, slip.longitudinal.speed)
    damping = slip_damping(tyre, slip_x, -slip.lateral.speed)
    force = damping.longitudinal * abs(slip_x + damping.longitudinal_shift)
    return where(tyre.state.contact.normal.force > 0.0, force * tyre.rolling_radius, 0.0)


@kernel
def demanded_torque(brake: Brake, pedal: float) -> float:
    stability = max(brake.state.stability_torque, 0.0)
    friction = (pedal * brake.params.pedal_torque + stability) * (1.0 - brake.fade)
    return friction + brake.extra_torque


@kernel
def sample_abs(brake: Brake, tyre: Tyre, step: float) -> None:
    """Sets a torque limit that brings the wheel to its best slip by the next sample.

    A wheel that does not steer keeps the vehicle straight, so its cornering comes first.
    """
    params, speed = tyre.params, tyre.state.slip.longitudinal.speed
    brake.state.abs_timer = interval = max(params.spin.abs_pulse_interval, step)
    slip_speed = where(brake.params.is_steered, peak_slip_speed(tyre), spare_slip_speed(tyre))
    ahead = math.copysign(1.0, speed)
    excess_spin = ahead * tyre.state.spin.speed - (abs(speed) - slip_speed) / tyre.rolling_radius
    limit = held_torque(tyre, -slip_speed) + params.inertia * excess_spin / interval
    brake.state.abs_limit = max(limit + ahead * drive_torque(tyre) + brake.state.regeneration, 0.0)
    load = tyre.state.contact.normal.force
    brake.state.abs_friction = where(
        load > 0.0, tyre.state.slip.longitudinal.limit / max(load, 1e-9), math.inf
    )


@kernel
def control_abs(brake: Brake, tyre: Tyre, pedal: float, abs_on: bool, step: float) -> None:
    state, is_working = brake.state, demanded_torque(brake, pedal) > 0.0
    if abs_on and anywhere(is_working):
        is_fast = abs(tyre.state.slip.longitudinal.speed) > tyre.params.low_speed.surface_lock_speed
        is_working &= brake.params.abs & is_fast
    is_working &= abs_on
    state.abs_timer = where(is_working, state.abs_timer - step, 0.0)
    state.abs_limit = where(is_working, state.abs_limit, _NO_LIMIT)
    is_due = is_working & (state.abs_timer < 1e-9)
    if anywhere(is_due):
        sample_abs(only(brake, is_due), tyre, step)


@kernel
def paired_limit(brake: Brake, partner: BrakeState, is_paired: bool) -> float:
    """The ABS limit, once it heeds the opposite wheel's.

    On split grip the yaw moment builds slowly enough for a driver to steer against it. A wheel
    that does not steer must hold that moment by cornering, so it takes less. The fourth power
    makes its share small, and keeps a share of 1 as no limit at all.
    """
    params, state = brake.params, brake.state
    built = min(state.split_time / max(params.split_time, 1e-9), 1.0)
    squared = params.split_share * params.split_share
    most = where(params.is_steered, params.split_share, squared * squared)
    share = where(state.split_time > 0.0, most * built, 1.0)
    share = where(is_paired & params.select_low, 0.0, share)
    lowest = min(state.abs_limit, partner.abs_limit)
    return where(share < 1.0, lowest + share * (state.abs_limit - lowest), state.abs_limit)


@kernel
def apply_brake(
    brake: Brake,
    partner: BrakeState,
    has_partner: bool,
    spin: Spin,
    pedal: float,
    handbrake: float,
    step: float,
) -> None:
    """Sets the torque that the brake can hold."""
    state, torque = brake.state, demanded_torque(brake, pedal)
    limit = state.abs_limit
    is_paired = (state.abs_timer > 0.0) & (partner.abs_timer > 0.0) & has_partner
    is_split = is_paired & (partner.abs_friction < _SPLIT * state.abs_friction)
    state.split_time = where(is_split, state.split_time + step, 0.0)
    if anywhere(is_paired):
        limit = paired_limit(brake, partner, is_paired)
    state.abs_active = limit < torque
    torque = max(min(torque, limit) + min(state.stability_torque, 0.0), 0.0)
    spin.brake_torque = torque + handbrake_torque(brake, handbrake)


@kernel
def handbrake_torque(brake: Brake, handbrake: float) -> float:
    return handbrake * brake.params.handbrake_torque * (1.0 - brake.fade)


@kernel
def service_torque(brake: Brake, spin: Spin, handbrake: float) -> float:
    """N m of the friction that a motor may stand in for: all but the handbrake's."""
    return max(spin.brake_torque - handbrake_torque(brake, handbrake), 0.0)


@kernel
def hand_to_motor(brake: Brake, spin: Spin, torque: float) -> None:
    brake.state.regeneration += torque
    spin.brake_torque = max(spin.brake_torque - torque, 0.0)
