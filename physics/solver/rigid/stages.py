"""The rigid solver's three stages in a substep.

Impacts are resolved first, by themselves, so that the tyres look for the ground along a path that
the wheels can really take, and so that no impact's impulse is carried into the next substep.
"""

import math

from physics.chassis.hitch import solve_hitch
from physics.chassis.rigid_body import BodyKind, update_mobility
from physics.chassis.skid import is_on_stand
from physics.chassis.slide_stability import scale_inertia
from physics.numerics import ZERO, abreast, kernel, length, turned
from physics.numerics.kernels import shared_kernel
from physics.solver.constraint import REMEMBERED, ConstraintKind
from physics.solver.contacts import pose_wheel
from physics.solver.rigid.detection import contact_margin, find_rigid_contacts
from physics.solver.rigid.rows import resist_rolling, shortfall, solve_constraint
from physics.solver.rigid.scrapes import report_contacts
from physics.solver.rigid.treads import (
    MAX_TREADS,
    add_second_treads,
    add_treads,
    correct_tyre,
    push_grounds,
)
from physics.solver.rigid.warm_start import recall, remember, warm_start_contacts
from physics.solver.rigid.wheels import add_travel_stops, read_wheels, write_wheels
from physics.solver.state import Phase, State, skid_range, wheels_of

_IMPACT_SPEED = 0.1  # m/s of approach, from which a contact is an impact
_IMPACT_ROUNDS = 4  # of looking again for contacts, after an impact has changed the velocities
_IMPACT_SWEEPS, _IMPACT_TOLERANCE = 100, 1e-3  # m/s
_FORCE_SWEEPS, _FORCE_TOLERANCE = 30, 1e-6  # m/s
_RECOVERY_SWEEPS, _RECOVERY_TOLERANCE = 8, 1e-3  # m/s
_LAST_SWEEPS = 30  # over the static contacts alone, when all together do not converge
_SLOP = 0.001  # m of overlap that is left alone
_RECOVERY_SHARE = 0.2  # of the rest, undone in a substep
_MOST_SINKING = 0.005  # m of a loose body into a mesh, beyond which it is undone at once
_MOST_RECOVERY_SPEED = 0.3  # m/s


@shared_kernel
def sweep(state: State, sweeps: int, tolerance: float, step: float, with_hitches: bool) -> None:
    """Gauss-Seidel iteration, to and fro so that no side is always first.

    The static world has the last word, so that a body that is crushed is not forced through it.
    """
    tick, bodies, wheels = state.tick[0], state.bodies, state.wheel_speeds
    constraints = state.constraints[: tick.constraint_count]
    for iteration in range(sweeps + _LAST_SWEEPS):
        change, is_last = 0.0, iteration >= sweeps
        for row in state.members[: tick.wheeled_count if with_hitches and not is_last else 0]:
            coupling = state.groups[row].coupling
            if coupling.tractor:
                change = max(
                    change, solve_hitch(coupling, bodies[row], bodies[coupling.tractor], step)
                )
        for is_static in (False, True):
            for index in range(len(constraints)):
                constraint = constraints[len(constraints) - 1 - index if iteration % 2 else index]
                is_on_static = bodies[constraint.two.body].kind < BodyKind.KINEMATIC
                if is_on_static == is_static and (is_static or not is_last):
                    change = max(change, solve_constraint(constraint, bodies, wheels))
        if not change > tolerance:
            return


@kernel
def note_velocities(state: State) -> None:
    for row in state.members[: state.tick[0].member_count]:
        body = state.bodies[row]
        body.noted_velocity, body.noted_angular_velocity = body.velocity, body.angular_velocity


@kernel
def is_jolted(state: State, step: float) -> bool:
    """Whether a body has left the noted velocities' path by more than the contacts allow for."""
    for row in state.members[: state.tick[0].member_count]:
        body = state.bodies[row]
        turn = length(body.angular_velocity - body.noted_angular_velocity) * body.reach
        if (length(body.velocity - body.noted_velocity) + turn) * step > contact_margin(step):
            return True
    return False


@kernel
def has_impact(state: State) -> bool:
    for contact in state.constraints[: state.tick[0].constraint_count]:
        if shortfall(contact.normal, contact, state.bodies, state.wheel_speeds) > _IMPACT_SPEED:
            return True
    return False


@kernel
def pose_island(state: State, step: float) -> None:
    for row in state.members[: state.tick[0].member_count]:
        body, group = state.bodies[row], state.groups[row]
        if body.kind == BodyKind.WHEELED:
            scale_inertia(body, group.slide_stability, group.base_inertia)
            wheels = wheels_of(group, state)
            for wheel in abreast(wheels):
                pose_wheel(wheel.suspension, wheel.tyre, body.axes, step)
        update_mobility(body)


@shared_kernel
def resolve_impacts(state: State, step: float) -> bool:
    """Finds the contacts, and stops what approaches, inelastically. False if it wants more room."""
    tick = state.tick[0]
    pose_island(state, step)
    for _ in range(_IMPACT_ROUNDS):
        read_wheels(state, False)
        note_velocities(state)
        count = find_rigid_contacts(state, step)
        tick.constraint_count = count + (2 + MAX_TREADS) * tick.speeds_count
        if tick.constraint_count > len(state.constraints):
            return False
        tick.constraint_count = count = add_travel_stops(state, count, step)
        if tick.phase == Phase.PROBE or not has_impact(state):
            break
        for row in state.members[: tick.wheeled_count]:
            coupling = state.groups[row].coupling
            coupling.steady_force, coupling.steady_roll_torque = (
                coupling.force,
                coupling.roll_torque,
            )
        sweep(state, _IMPACT_SWEEPS, _IMPACT_TOLERANCE, step, True)
        report_contacts(state, step)
        write_wheels(state, False)
        for row in state.members[: tick.wheeled_count]:
            coupling = state.groups[row].coupling
            coupling.force, coupling.roll_torque = (
                coupling.steady_force,
                coupling.steady_roll_torque,
            )
        for contact in state.constraints[:count]:
            contact.normal.impulse = contact.tangent.impulse = contact.bitangent.impulse = 0.0
        if not is_jolted(state, step):
            break
    return True


@kernel
def solve_hitches(state: State, step: float) -> None:
    """For a rig with nothing near it. A sweep solves one hitch exactly, but not a train."""
    tick = state.tick[0]
    tick.constraint_count = 0
    sweep(state, 1 if tick.wheeled_count == 2 else _FORCE_SWEEPS, _FORCE_TOLERANCE, step, True)


@shared_kernel
def meet_treads(state: State, step: float) -> None:
    tick = state.tick[0]
    for row in state.members[: tick.wheeled_count]:
        tick.constraint_count = add_second_treads(row, state, tick.constraint_count, step)


@shared_kernel
def carry_forces(state: State, step: float) -> None:
    """Applies the last substep's contact forces, or the tyres would be solved on a falling body."""
    tick, bodies = state.tick[0], state.bodies
    contacts = state.constraints[: tick.constraint_count]
    for row in state.members[: tick.wheeled_count]:
        push_grounds(row, state, step, True)
    for contact in contacts:
        contact.first_guess = ZERO
    first = 0  # each body's contacts are together, in the members' order, but for the treads'
    for row in state.members[: tick.member_count]:
        body, last = bodies[row], first
        while last < len(contacts) and contacts[last].one.body == row:
            last += 1
        for kept in state.memory[row * REMEMBERED :][: body.remembered]:
            recall(contacts if kept.wheel >= 0 else contacts[first:last], kept, row, body, step)
        first, body.remembered = last, 0
    read_wheels(state, True)
    warm_start_contacts(contacts, bodies, state.wheel_speeds)
    write_wheels(state, True)
    for contact in contacts:
        resist_rolling(contact, bodies)


@kernel
def recover_overlaps(state: State, step: float) -> None:
    """Moves overlapping bodies apart by split impulses, which leave them no speed."""
    tick, bodies, wheels = state.tick[0], state.bodies, state.wheel_speeds
    members, contacts = (
        state.members[: tick.member_count],
        state.constraints[: tick.constraint_count],
    )
    overlap = 0.0
    for contact in contacts:
        overlap = max(overlap, -contact.gap)
    if overlap < 2.0 * _SLOP:
        return
    note_velocities(state)
    for row in members:
        bodies[row].velocity = bodies[row].angular_velocity = ZERO
    for wheel in wheels[: tick.speeds_count]:
        wheel.travel = wheel.spin = 0.0
    for contact in contacts:
        depth = -contact.gap - _SLOP
        speed = min(_RECOVERY_SHARE * depth / step, _MOST_RECOVERY_SPEED)
        if bodies[contact.one.body].kind == BodyKind.DYNAMIC and contact.two.body == 0:
            speed = max(speed, (depth - _MOST_SINKING) / step)  # a fast spin digs a prop in
        row, contact.friction = contact.normal, 0.0
        row.target = speed if depth > 0.0 else depth / step
        if contact.kind != ConstraintKind.CONTACT or contact.most_impulse < math.inf:
            row.target = -1e9
        row.drift = row.impulse = contact.tangent.impulse = contact.bitangent.impulse = 0.0
    sweep(state, _RECOVERY_SWEEPS, _RECOVERY_TOLERANCE, step, False)
    for row in members:
        body = bodies[row]
        body.position += body.velocity * step
        body.axes = turned(body.axes, body.angular_velocity * step)
        body.velocity, body.angular_velocity = body.noted_velocity, body.noted_angular_velocity


@shared_kernel
def solve_forces(state: State, step: float) -> bool:
    """After the tyres' solve. Returns whether impacts must be looked for again."""
    tick, bodies = state.tick[0], state.bodies
    wheeled = state.members[: tick.wheeled_count]
    read_wheels(state, True)
    for row in wheeled:
        push_grounds(row, state, step, False)
    for row in wheeled:
        tick.constraint_count = add_treads(row, state, tick.constraint_count, step)
        group = state.groups[row]
        if is_on_stand(group.coupling, state.skid_points[skid_range(group)]):
            group.coupling.force = ZERO
    sweep(state, _FORCE_SWEEPS, _FORCE_TOLERANCE, step, True)
    write_wheels(state, False)
    report_contacts(state, step)
    for contact in state.constraints[: tick.constraint_count]:
        remember(contact, bodies[contact.one.body], state.memory, step)
        if contact.kind == ConstraintKind.TREAD:
            correct_tyre(contact, state, step)
    looks_again = is_jolted(state, step)
    recover_overlaps(state, step)
    return looks_again
