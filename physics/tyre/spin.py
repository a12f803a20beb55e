"""Solves a wheel's spin together with its longitudinal force.

    I (spin - last spin) / h = drive - R F(spin) - resistance

Brakes and rolling resistance are dry friction: zero spin is tried first.
"""

import math

from physics.kernel import kernel
from physics.lanes import anywhere, is_not, only, where
from physics.tyre.slip import TyreForce, camber_slip, force_at
from physics.vector import clamp
from physics.wheel_state import WheelState

_LOCKED_RESPONSE = 1e-3  # of a free wheel's; with none, a locked differential could not be solved


@kernel
def resisting_torque(wheel: WheelState) -> float:
    """The most that brake and rolling resistance can hold, N m."""
    tyre = wheel.settings.tyre
    return wheel.now.brake_torque + tyre.rolling_resistance * wheel.now.normal.force * tyre.radius


@kernel
def accept(wheel: WheelState, force: TyreForce, spin: float, move: float) -> None:
    """Takes the force at a spin, carried along its slope by a last small move."""
    now = wheel.now
    now.next_spin, now.force_per_spin, now.locked = spin + move, force.per_spin, False
    now.along.next_force, now.across.next_force = force.along + force.per_spin * move, force.across
    now.saturation, now.overloaded = force.saturation, force.overloaded


@kernel
def lock(wheel: WheelState, force: TyreForce, spin_per_torque: float) -> None:
    now = wheel.now
    accept(wheel, force, 0.0, 0.0)
    now.locked, now.force_per_spin, now.iterations = True, 0.0, 0
    now.spin_per_torque = spin_per_torque


@kernel
def solve_spin(wheel: WheelState, is_wanted: bool, step: float) -> None:
    """Newton's method, inside a bracket that shrinks at each try; outside it, bisection."""
    now, solver, radius = wheel.now, wheel.settings.spin, wheel.settings.tyre.radius
    resistance = wheel.fit.inertia * (1.0 / step)  # N m per rad/s
    # All the torque, bar the tyre's and friction's, that would be left over at zero spin.
    surplus = resistance * now.spin + now.driveline_torque + wheel.motor_torque
    surplus -= radius * camber_slip(wheel) * now.across.force
    most_tyre = radius * now.along.limit

    dry, blended, blend = resisting_torque(wheel), 0.0, 1.0
    if anywhere(now.brake_torque > 0.0):
        is_light = (now.brake_torque < solver.brake_lock_threshold) & is_not(now.anchored)
        is_light &= solver.brake_blend_threshold > 0.0
        blended = where(is_light, now.brake_torque, 0.0)
        dry, blend = dry - blended, where(is_light, solver.brake_blend_threshold, 1.0)

    at_zero, is_unsolved = surplus, is_wanted
    may_lock = is_wanted & (abs(surplus) <= dry + most_tyre)
    if anywhere(may_lock):
        force = force_at(wheel, 0.0)
        at_zero -= where(may_lock, radius * force.along, 0.0)
        is_locked = may_lock & (abs(at_zero) <= dry)
        if anywhere(is_locked):
            lock(only(wheel, is_locked), force, _LOCKED_RESPONSE / resistance)
        is_unsolved &= is_not(is_locked)
    surplus -= math.copysign(dry, at_zero)
    low = (surplus - most_tyre - blended) * (1.0 / resistance)
    high = (surplus + most_tyre + blended) * (1.0 / resistance)
    low, high = where(at_zero > 0.0, max(low, 0.0), low), where(at_zero > 0.0, high, min(high, 0.0))

    spin, iterations = clamp(now.next_spin, low, high), 0
    last_move, last_spin, last_residual = high - low, spin, 0.0
    while anywhere(is_unsolved):
        iterations += 1
        force = force_at(wheel, spin)
        residual = resistance * spin + radius * force.along - surplus
        residual += blended * clamp(spin / blend, -1.0, 1.0)
        slope = max(resistance + radius * force.per_spin, 0.25 * resistance)
        spin_per_torque = 1.0 / (slope + where(abs(spin) < blend, blended / blend, 0.0))
        low, high = where(residual > 0.0, low, spin), where(residual > 0.0, spin, high)
        move = -residual * spin_per_torque
        is_far = is_not(abs(residual) <= solver.convergence_threshold * resistance)
        goes_on = is_far & (iterations < solver.max_iterations)
        if anywhere(is_unsolved & is_not(goes_on)):
            solved = only(wheel, is_unsolved & is_not(goes_on))
            accept(solved, force, spin, clamp(move, low - spin, high - spin))
            solved.now.spin_per_torque, solved.now.iterations = spin_per_torque, iterations
            if anywhere(is_far):
                solved.unconverged += where(is_far, 1, 0)
        is_unsolved &= goes_on
        if not anywhere(is_unsolved):
            return

        if iterations > 2:  # in combined slip the slope is only estimated; the secant is better
            has_secant = (residual - last_residual) * (spin - last_spin) > 0.0
            rise = where(has_secant, residual - last_residual, 1.0)
            move = where(has_secant, -residual * (spin - last_spin) / rise, move)
        last_spin, last_residual = spin, residual
        is_sound = (low <= spin + move) & (spin + move <= high) & (abs(move) <= 0.7 * last_move)
        move = where(is_sound, move, 0.5 * (low + high) - spin)
        spin, last_move = spin + move, abs(move)
