"""Constraints as rows of a Jacobian, and their solve by sequential impulses (Catto)."""

import math

from physics.chassis.rigid_body import BodyKind, BodyState, apply_impulse, point_velocity, response
from physics.numerics import ZERO, Rows, Vec3, clamp, cross, dot, kernel, length, norm, unit
from physics.numerics.kernels import shared_kernel
from physics.solver.constraint import (
    Constraint,
    ConstraintKind,
    End,
    Jacobian,
    Row,
    Side,
    WheelSpeeds,
)

_ROLLING_LEVER = 0.0005  # m by which the load leads a rolling body's contact, as of wood on a road


@kernel
def product(one: Jacobian, two: Jacobian) -> float:
    of_body = dot(one.linear, two.linear) + dot(one.angular, two.angular)
    return of_body + one.travel * two.travel + one.spin * two.spin


@kernel
def coupling(one: Row, two: Row) -> float:
    """1/kg: the speed along one row per N s along another of the same constraint."""
    return product(one.one.jacobian, two.one.response) + product(one.two.jacobian, two.two.response)


@shared_kernel
def set_side(
    side: Side, body: BodyState, wheel: WheelSpeeds, linear: Vec3, angular: Vec3, travel: float
) -> None:
    """`linear` and `angular` act on body and wheel together. The wheel takes `travel` of them."""
    spin = 0.0
    if wheel.inverse_inertia > 0.0:
        spin = dot(wheel.axle, angular - cross(wheel.hub - body.position, linear))
    jacobian, change = side.jacobian, side.response
    jacobian.linear = linear - wheel.travel_axis * travel
    jacobian.angular = angular - wheel.travel_lever * travel - wheel.axle * spin
    jacobian.travel, jacobian.spin = travel, spin
    change.linear, change.angular = ZERO, ZERO
    if body.kind >= BodyKind.DYNAMIC:
        change.linear, change.angular = response(body, jacobian.linear, jacobian.angular)
    change.travel, change.spin = travel * wheel.inverse_mass, spin * wheel.inverse_inertia


@shared_kernel
def set_rows(
    constraint: Constraint,
    normal: Vec3,
    tangent: Vec3,
    bodies: Rows[BodyState],
    wheels: Rows[WheelSpeeds],
) -> None:
    """For a constraint whose ends are set. Its rows are left rigid, with no target or impulse."""
    other = bodies[constraint.two.body]
    constraint.is_pair = other.kind >= BodyKind.DYNAMIC
    constraint.most_friction = constraint.most_impulse = math.inf
    for row, direction in (
        (constraint.normal, normal),
        (constraint.tangent, tangent),
        (constraint.bitangent, cross(normal, tangent)),
    ):
        row.direction, row.drift = direction, 0.0
        for side, end, way in (
            (row.one, constraint.one, direction),
            (row.two, constraint.two, -direction if constraint.is_pair else ZERO),
        ):
            wheel = wheels[end.speeds]
            travel = dot(way, wheel.travel_axis)
            set_side(side, bodies[end.body], wheel, way, cross(end.arm, way), travel)
        if not constraint.is_pair:
            row.drift = -dot(point_velocity(other, constraint.two.arm), direction)
        row.mobility, row.target, row.softness, row.impulse = coupling(row, row), 0.0, 0.0, 0.0
    constraint.tangent_coupling = coupling(constraint.tangent, constraint.bitangent)


@kernel
def any_tangent(normal: Vec3) -> Vec3:
    return unit(cross(normal, Vec3(1.0, 0.0, 0.0) if abs(normal.x) < 0.7 else Vec3(0.0, 1.0, 0.0)))


@kernel
def side_speed(side: Side, end: End, bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]) -> float:
    jacobian, body, wheel = side.jacobian, bodies[end.body], wheels[end.speeds]
    of_body = dot(jacobian.linear, body.velocity) + dot(jacobian.angular, body.angular_velocity)
    return of_body + jacobian.travel * wheel.travel + jacobian.spin * wheel.spin


@shared_kernel
def speed_of(
    row: Row, constraint: Constraint, bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> float:
    """m/s of the first body over the second, along the row."""
    speed = side_speed(row.one, constraint.one, bodies, wheels)
    if constraint.is_pair:
        return speed + side_speed(row.two, constraint.two, bodies, wheels)
    return speed + row.drift


@kernel
def push_side(
    side: Side, end: End, impulse: float, bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> None:
    change, body, wheel = side.response, bodies[end.body], wheels[end.speeds]
    body.velocity += change.linear * impulse
    body.angular_velocity += change.angular * impulse
    wheel.travel += change.travel * impulse
    wheel.spin += change.spin * impulse


@shared_kernel
def set_impulse(
    row: Row,
    constraint: Constraint,
    impulse: float,
    bodies: Rows[BodyState],
    wheels: Rows[WheelSpeeds],
) -> float:
    """Applies the change of the accumulated impulse, and returns the m/s that it is worth."""
    change, row.impulse = impulse - row.impulse, impulse
    push_side(row.one, constraint.one, change, bodies, wheels)
    if constraint.is_pair:
        push_side(row.two, constraint.two, change, bodies, wheels)
    return abs(change) * row.mobility


@kernel
def shortfall(
    row: Row, constraint: Constraint, bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> float:
    return row.target - row.softness * row.impulse - speed_of(row, constraint, bodies, wheels)


@kernel
def solve_friction(
    constraint: Constraint, bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> float:
    """Sticks if it can. If not, both tangents take the same step, so friction opposes the slide."""
    first, second, shared = constraint.tangent, constraint.bitangent, constraint.tangent_coupling
    x, y = (
        shortfall(first, constraint, bodies, wheels),
        shortfall(second, constraint, bodies, wheels),
    )
    xx, yy = first.mobility + first.softness, second.mobility + second.softness
    scale = 1.0 / (xx * yy - shared * shared)
    along = first.impulse + (yy * x - shared * y) * scale
    across = second.impulse + (xx * y - shared * x) * scale
    most = min(constraint.friction * constraint.normal.impulse, constraint.most_friction)
    if not norm(along, across) <= most:
        mass = 1.0 / (max(xx, yy) + abs(shared))
        along, across = first.impulse + x * mass, second.impulse + y * mass
        scale = min(1.0, most / max(norm(along, across), 1e-300))
        along, across = along * scale, across * scale
    change = set_impulse(first, constraint, along, bodies, wheels)
    return change + set_impulse(second, constraint, across, bodies, wheels)


@shared_kernel
def solve_constraint(
    constraint: Constraint, bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> float:
    """Returns the change of speed that it made, in m/s."""
    row = constraint.normal
    needed = shortfall(row, constraint, bodies, wheels) / (row.mobility + row.softness)
    if row.impulse == 0.0 and not needed > 0.0:
        return 0.0
    impulse = clamp(row.impulse + needed, 0.0, constraint.most_impulse)
    change = set_impulse(row, constraint, impulse, bodies, wheels)
    if constraint.kind != ConstraintKind.TRAVEL_STOP:
        change += solve_friction(constraint, bodies, wheels)
    return change


@kernel
def resist_rolling(contact: Constraint, bodies: Rows[BodyState]) -> None:
    """For a loose body. Without it, a cone would rock on its rim for minutes."""
    one, two = bodies[contact.one.body], bodies[contact.two.body]
    if one.kind == BodyKind.DYNAMIC and contact.normal.impulse > 0.0:
        spin = one.angular_velocity - two.angular_velocity
        inertia = min(one.inertia.x, one.inertia.y, one.inertia.z)
        if contact.is_pair:
            inertia = 0.5 * min(inertia, two.inertia.x, two.inertia.y, two.inertia.z)
        moment = unit(spin) * min(_ROLLING_LEVER * contact.normal.impulse, inertia * length(spin))
        apply_impulse(one, ZERO, -moment)
        if contact.is_pair:
            apply_impulse(two, ZERO, moment)


@kernel
def total_impulse(constraint: Constraint) -> Vec3:
    """N s on the first body."""
    normal, first, second = constraint.normal, constraint.tangent, constraint.bitangent
    friction = first.direction * first.impulse + second.direction * second.impulse
    return friction + normal.direction * normal.impulse
