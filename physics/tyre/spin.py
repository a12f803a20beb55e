"""Solves a wheel's spin together with its longitudinal force.

    I (spin - last spin) / h = drive - R F(spin) - resistance

Brakes and rolling resistance are dry friction: zero spin is tried first.
"""

import math

from physics.numerics import anywhere, clamp, is_not, kernel, only, where
from physics.tyre.records import Tyre, TyreState
from physics.tyre.relaxation import TransientForce, force_at, overshoot_of, present_camber_slip

# A locked wheel answers torque by this share of a free one's; at 0 a locked differential could
# not be solved.
_LOCKED_RESPONSE = 1e-3


@kernel
def resisting_torque(tyre: Tyre) -> float:
    """The most that brake and rolling resistance can hold, N m."""
    return tyre.state.spin.brake_torque + tyre.state.spin.rolling_torque


@kernel
def drive_torque(tyre: Tyre) -> float:
    """N m from the driveline and the caller's motor."""
    return tyre.state.spin.driveline_torque + tyre.motor_torque


@kernel
def accept(state: TyreState, force: TransientForce, speed: float, move: float) -> None:
    """Takes the force at a spin speed, carried along its slope by a last small move."""
    spin = state.spin
    spin.next_speed, spin.force_per_speed, spin.locked = speed + move, force.per_spin, False
    spin.next_longitudinal_force = force.longitudinal + force.per_spin * move
    spin.next_lateral_force = force.lateral
    state.slip.saturation, state.anchor.overloaded = force.saturation, force.overloaded


@kernel
def lock(state: TyreState, force: TransientForce, speed_per_torque: float) -> None:
    spin = state.spin
    accept(state, force, 0.0, 0.0)
    spin.locked, spin.force_per_speed, spin.iterations = True, 0.0, 0
    spin.speed_per_torque = speed_per_torque


@kernel
def solve_spin(tyre: Tyre, is_wanted: bool, step: float) -> None:
    """Newton's method, inside a bracket that shrinks at each try; outside it, bisection."""
    state, spin, solver, radius = tyre.state, tyre.state.spin, tyre.params.spin, tyre.rolling_radius
    impedance = tyre.params.inertia * (1.0 / step)  # N m per rad/s
    # The torque left over at zero spin, before the tyre's force and dry friction.
    surplus = impedance * spin.speed + spin.driveline_torque + tyre.motor_torque
    surplus -= radius * present_camber_slip(tyre) * state.slip.lateral.force
    most_tyre = radius * state.slip.longitudinal.limit * overshoot_of(tyre)

    # A light brake is viscous below `fade_speed`, so that it does not chatter.
    dry, viscous, fade_speed = resisting_torque(tyre), 0.0, 1.0
    if anywhere(spin.brake_torque > 0.0):
        is_light = (spin.brake_torque < solver.brake_lock_threshold) & is_not(state.anchor.holds)
        is_light &= solver.brake_blend_threshold > 0.0
        viscous = where(is_light, spin.brake_torque, 0.0)
        dry, fade_speed = dry - viscous, where(is_light, solver.brake_blend_threshold, 1.0)

    at_zero, is_unsolved = surplus, is_wanted
    may_lock = is_wanted & (abs(surplus) <= dry + most_tyre)
    if anywhere(may_lock):
        force = force_at(tyre, 0.0)
        at_zero -= where(may_lock, radius * force.longitudinal, 0.0)
        is_locked = may_lock & (abs(at_zero) <= dry)
        if anywhere(is_locked):
            lock(only(state, is_locked), force, _LOCKED_RESPONSE / impedance)
        is_unsolved &= is_not(is_locked)
    surplus -= math.copysign(dry, at_zero)
    low = (surplus - most_tyre - viscous) * (1.0 / impedance)
    high = (surplus + most_tyre + viscous) * (1.0 / impedance)
    low, high = where(at_zero > 0.0, max(low, 0.0), low), where(at_zero > 0.0, high, min(high, 0.0))

    speed, iterations = clamp(spin.next_speed, low, high), 0
    last_move, last_speed, last_residual = high - low, speed, 0.0
    while anywhere(is_unsolved):
        iterations += 1
        force = force_at(tyre, speed)
        residual = impedance * speed + radius * force.longitudinal - surplus
        residual += viscous * clamp(speed / fade_speed, -1.0, 1.0)
        slope = max(impedance + radius * force.per_spin, 0.25 * impedance)
        speed_per_torque = 1.0 / (slope + where(abs(speed) < fade_speed, viscous / fade_speed, 0.0))
        low, high = where(residual > 0.0, low, speed), where(residual > 0.0, speed, high)
        move = -residual * speed_per_torque
        is_far = is_not(abs(residual) <= solver.convergence_threshold * impedance)
        goes_on = is_far & (iterations < solver.max_iterations)
        if anywhere(is_unsolved & is_not(goes_on)):
            solved = only(tyre, is_unsolved & is_not(goes_on))
            accept(solved.state, force, speed, clamp(move, low - speed, high - speed))
            solved.state.spin.speed_per_torque = speed_per_torque
            solved.state.spin.iterations = iterations
            solved.unconverged += where(is_far, 1, 0)
        is_unsolved &= goes_on
        if not anywhere(is_unsolved):
            return

        if iterations > 2:  # in combined slip the slope is only estimated; the secant is better
            has_secant = (residual - last_residual) * (speed - last_speed) > 0.0
            rise = where(has_secant, residual - last_residual, 1.0)
            move = where(has_secant, -residual * (speed - last_speed) / rise, move)
        last_speed, last_residual = speed, residual
        is_inside = (low <= speed + move) & (speed + move <= high)
        move = where(is_inside & (abs(move) <= 0.7 * last_move), move, 0.5 * (low + high) - speed)
        speed, last_move = speed + move, abs(move)
