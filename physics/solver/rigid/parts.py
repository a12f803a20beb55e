"""A body's solids: the pieces of its hull, then its wheels, then the foot of its stand."""

from physics.chassis.rigid_body import BodyKind, point_velocity, pose_at
from physics.chassis.skid import FOOT_RADIUS, is_on_stand
from physics.collision.solid import SolidKind
from physics.collision.triangles import Triangle
from physics.numerics import ZERO, Axes, Vec3, cross, kernel, splat, to_world, unit
from physics.numerics.kernels import shared_kernel
from physics.solver.constraint import Part, PartKind
from physics.solver.state import State, skid_range, wheels_of
from physics.tyre.shape import shoulder_width
from physics.tyre.sinkage import unsunk


@kernel
def part_count(row: int, state: State) -> int:
    body, group = state.bodies[row], state.groups[row]
    if body.kind != BodyKind.WHEELED:
        return body.piece_count
    has_foot = is_on_stand(group.coupling, state.skid_points[skid_range(group)])
    return body.piece_count + group.wheel_count + has_foot


@kernel
def set_radius(part: Part, radius: float) -> None:
    """Of a wheel's solid, skin included."""
    part.solid.radius = max(radius - part.solid.skin, 0.0)


@shared_kernel
def pose_part(part: Part, row: int, index: int, time: float, state: State) -> bool:
    """Sets it up at a time within the tick. Returns False for a wheel that is disabled."""
    body, group, solid = state.bodies[row], state.groups[row], part.solid
    solid.position, solid.axes = pose_at(body, time)
    solid.velocity, solid.angular_velocity = body.velocity, body.angular_velocity
    solid.triangle.tag = state.body_triangles[body.first_triangle].tag
    part.body, part.wheel = row, -1
    if index < body.piece_count:
        part.kind, solid.kind, solid.piece = PartKind.HULL, SolidKind.HULL, body.first_piece + index
        piece = state.hulls.pieces[solid.piece]
        solid.centre = solid.position + to_world(solid.axes, piece.centre)
        solid.half, solid.skin = piece.half, piece.skin
        return True

    solid.kind, index = SolidKind.CYLINDER, index - body.piece_count
    if index == group.wheel_count:
        arm = to_world(body.axes, state.skid_points[skid_range(group).stop - 1].local)
        part.kind, solid.skin, solid.half = PartKind.FOOT, FOOT_RADIUS, splat(FOOT_RADIUS)
        solid.radius = solid.half_width = 0.0
        solid.position = solid.centre = body.position + arm
        solid.velocity = point_velocity(body, arm)
        return True

    wheel = wheels_of(group, state)[index]
    tyre, pose = wheel.tyre.params, wheel.suspension.state
    arm, axle = to_world(body.axes, pose.hub), to_world(body.axes, pose.axle)
    forward = unit(cross(axle, body.axes.up))
    part.kind, part.wheel = PartKind.WHEEL, index
    part.tyre_radius, part.rim_radius = tyre.radius, tyre.rim_radius
    solid.position = solid.centre = unsunk(wheel.tyre.state.contact, body.position + arm)
    solid.axes = Axes(forward, axle, cross(forward, axle))
    solid.velocity = point_velocity(body, arm) + pose.travel_axis * pose.travel_speed
    solid.skin = min(shoulder_width(tyre.width), tyre.rim_radius)
    solid.half = Vec3(tyre.radius, 0.5 * tyre.width, tyre.radius)
    solid.half_width = solid.half.y - solid.skin
    return wheel.tyre.enabled


@kernel
def pose_triangle(part: Part, triangle: Triangle) -> None:
    solid = part.solid
    part.kind, part.body, part.wheel = PartKind.GROUND, 0, -1
    solid.kind, solid.triangle, solid.skin = SolidKind.TRIANGLE, triangle, 0.0
    solid.position = solid.centre = (triangle.a + triangle.b + triangle.c) * (1.0 / 3.0)
    solid.velocity = solid.angular_velocity = ZERO
