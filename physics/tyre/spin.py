"""Solves a wheel's spin together with its longitudinal force.

    I (spin - last spin) / h = drive - R F(spin) - resistance

Brakes and rolling resistance are dry friction: zero spin is tried first.
"""

import math

from physics.kernel import kernel
from physics.tyre.slip import camber_slip, force_at
from physics.vector import clamp
from physics.wheel_state import WheelState

_LOCKED_RESPONSE = 1e-3  # of a free wheel's; with none, a locked differential could not be solved


@kernel
def resisting_torque(wheel: WheelState) -> float:
    """The most that brake and rolling resistance can hold, N m."""
    tyre = wheel.settings.tyre
    return wheel.now.brake_torque + tyre.rolling_resistance * wheel.now.normal.force * tyre.radius


@kernel
def solve_spin(wheel: WheelState, step: float) -> None:
    """Newton's method, inside a bracket that shrinks at each try; outside it, bisection."""
    now, solver, radius = wheel.now, wheel.settings.spin, wheel.settings.tyre.radius
    resistance = wheel.fit.inertia / step  # N m per rad/s
    # All the torque, bar the tyre's and friction's, that would be left over at zero spin.
    surplus = resistance * now.spin + now.driveline_torque + wheel.motor_torque
    surplus -= radius * camber_slip(wheel) * now.across.force
    most_tyre = radius * now.along.limit

    dry, blended = resisting_torque(wheel), 0.0
    blend = solver.brake_blend_threshold
    if now.brake_torque < solver.brake_lock_threshold and not now.anchored and blend > 0.0:
        dry, blended = dry - now.brake_torque, now.brake_torque

    now.iterations = 0
    now.locked = False
    at_zero = surplus
    if abs(surplus) <= dry + most_tyre:
        force_at(wheel, 0.0)
        at_zero -= radius * now.along.next_force
        if abs(at_zero) <= dry:
            now.locked, now.next_spin, now.force_per_spin = True, 0.0, 0.0
            now.spin_per_torque = _LOCKED_RESPONSE / resistance
            return
    surplus -= math.copysign(dry, at_zero)
    low = (surplus - most_tyre - blended) / resistance
    high = (surplus + most_tyre + blended) / resistance
    low, high = (max(low, 0.0), high) if at_zero > 0.0 else (low, min(high, 0.0))

    spin = clamp(now.next_spin, low, high)
    last_move, last_spin, last_residual = high - low, spin, 0.0
    while True:
        now.iterations += 1
        now.force_per_spin = force_at(wheel, spin)
        residual = resistance * spin + radius * now.along.next_force - surplus
        slope = max(resistance + radius * now.force_per_spin, 0.25 * resistance)
        if blended > 0.0:
            residual += blended * clamp(spin / blend, -1.0, 1.0)
            slope += blended / blend if abs(spin) < blend else 0.0
        now.spin_per_torque = 1.0 / slope
        low, high = (low, spin) if residual > 0.0 else (spin, high)
        move = -residual / slope
        converged = abs(residual) <= solver.convergence_threshold * resistance
        if converged or now.iterations >= solver.max_iterations:
            wheel.unconverged += not converged
            move = clamp(move, low - spin, high - spin)
            now.next_spin = spin + move
            now.along.next_force += now.force_per_spin * move
            return
        if now.iterations > 2 and (residual - last_residual) * (spin - last_spin) > 0.0:
            # In combined slip the slope is only estimated; by now the secant is better.
            move = -residual * (spin - last_spin) / (residual - last_residual)
        last_spin, last_residual = spin, residual
        if not low <= spin + move <= high or abs(move) > 0.7 * last_move:
            move = 0.5 * (low + high) - spin
        spin, last_move = spin + move, abs(move)
