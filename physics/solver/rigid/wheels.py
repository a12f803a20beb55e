"""The wheels' freedoms in the rigid solve: their copies, and the stops at the ends of travel."""

import math

from physics.numerics import ZERO, kernel, to_world
from physics.numerics.kernels import shared_kernel
from physics.solver.constraint import Constraint, ConstraintKind, End, PartKind
from physics.solver.rigid.rows import coupling, set_side
from physics.solver.state import Phase, State, wheels_of
from physics.suspension.impulses import body_speed


@shared_kernel
def read_wheels(state: State, is_in_substep: bool) -> None:
    """Between substeps a wheel's speed is kept over its body, and within one in the world."""
    for row in state.members[: state.tick[0].wheeled_count]:
        body, group = state.bodies[row], state.groups[row]
        for index, wheel in enumerate(wheels_of(group, state)):
            copy, pose = state.wheel_speeds[group.first_speeds + index], wheel.suspension.state
            spin = wheel.tyre.state.spin
            copy.travel, copy.spin = pose.wheel_speed, spin.speed
            if not is_in_substep:
                copy.travel = pose.travel_speed + body_speed(wheel.suspension, body)
                copy.hub = body.position + to_world(body.axes, pose.hub)
                copy.axle, copy.has_contact = to_world(body.axes, pose.axle), False
                copy.travel_axis, copy.travel_lever = pose.travel_axis, pose.travel_lever
                copy.inverse_mass = 1.0 / wheel.suspension.params.mass
                is_held = spin.locked and spin.brake_torque > 0.0
                copy.inverse_inertia = 0.0 if is_held else 1.0 / wheel.tyre.params.inertia


@shared_kernel
def write_wheels(state: State, is_in_substep: bool) -> None:
    for row in state.members[: state.tick[0].wheeled_count]:
        body, group = state.bodies[row], state.groups[row]
        for index, wheel in enumerate(wheels_of(group, state)):
            copy, pose = state.wheel_speeds[group.first_speeds + index], wheel.suspension.state
            pose.wheel_speed, wheel.tyre.state.spin.speed = copy.travel, copy.spin
            if not is_in_substep:
                pose.travel_speed = copy.travel - body_speed(wheel.suspension, body)


@kernel
def set_end(end: End, row: int, kind: PartKind, wheel: int, state: State) -> None:
    """A probe meets vehicles that are not in its island, whose wheels have no copies."""
    tick = state.tick[0]
    has_copy = wheel >= 0 and (tick.phase != Phase.PROBE or row == tick.row)
    end.body, end.kind, end.wheel = row, kind, wheel
    end.speeds = state.groups[row].first_speeds + wheel if has_copy else 0


@kernel
def set_stop(stop: Constraint, way: float, room: float, state: State, step: float) -> None:
    """`way` is 1 for the stop that pushes the wheel up, and `room` the metres left before it."""
    row = stop.normal
    stop.kind, stop.is_pair, stop.gap, stop.friction = ConstraintKind.TRAVEL_STOP, False, room, 0.0
    stop.two.body = 0
    set_side(
        row.one, state.bodies[stop.one.body], state.wheel_speeds[stop.one.speeds], ZERO, ZERO, way
    )
    set_side(row.two, state.bodies[0], state.wheel_speeds[0], ZERO, ZERO, 0.0)
    row.mobility, row.target = coupling(row, row), -max(room, 0.0) / step
    stop.most_impulse = math.inf
    row.drift = row.softness = row.impulse = stop.tangent.impulse = stop.bitangent.impulse = 0.0


@kernel
def add_travel_stops(state: State, count: int, step: float) -> int:
    """For the wheels that something rigid may push. Returns the new count of constraints."""
    for row in state.members[: state.tick[0].wheeled_count]:
        group = state.groups[row]
        for index, wheel in enumerate(wheels_of(group, state)):
            if state.wheel_speeds[group.first_speeds + index].has_contact:
                params, travel = wheel.suspension.params, wheel.suspension.state.travel
                for way, limit in ((1.0, params.droop_travel), (-1.0, params.bump_travel)):
                    stop = state.constraints[count]
                    set_end(stop.one, row, PartKind.WHEEL, index, state)
                    set_stop(stop, way, limit + way * travel, state, step)
                    count += 1
    return count
