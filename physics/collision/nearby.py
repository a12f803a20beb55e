"""Gathers the triangles near a group for one tick, and keeps the moving ones in place."""

from physics.chassis.links import hub_arm
from physics.chassis.rigid_body import (
    BodyKind,
    BodyState,
    point_velocity,
    pose_at,
    swept,
    swept_shape,
)
from physics.chassis.skid import SKIN
from physics.chassis.stand import reaching_foot
from physics.collision.tree import gather_static, refresh
from physics.collision.triangles import NearTriangle, OrientedBox, box_touches
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.records import Rows
from physics.state import State, wheel_rows
from physics.tyre.settings import Contact
from physics.vector import (
    ZERO,
    Axes,
    Vec3,
    absolute,
    cross,
    length,
    splat,
    to_local,
    to_world,
    unit,
)
from physics.wheel_state import WheelState

_SURPRISE = 60.0  # m/s2 of unforeseen acceleration that the gathered region allows for


@kernel
def seen_from(body: BodyState, box: OrientedBox, tick: float) -> OrientedBox:
    """The box in the body's start frame, swept by the body's own motion through the tick."""
    arm = box.centre - body.start_position
    frame = body.start_axes
    axes = Axes(
        to_local(frame, box.axes.forward),
        to_local(frame, box.axes.left),
        to_local(frame, box.axes.up),
    )
    shift = to_local(frame, point_velocity(body, arm)) * -tick
    wobble = length(body.angular_velocity) * tick * length(box.half)
    return swept(OrientedBox(to_local(frame, arm), axes, box.half), shift, wobble)


@kernel
def gather(box: OrientedBox, body: BodyState, loose_too: bool, state: State, count: int) -> int:
    """Adds static triangles, and those of the body's neighbours that have no wheels."""
    count = gather_static(state.tree, body.ground_cache, box, state.near, count)
    for row in body.neighbours[: body.neighbour_count]:
        owner = state.bodies[row]
        if owner.kind == BodyKind.WHEELED or (owner.kind == BodyKind.DYNAMIC and not loose_too):
            continue
        local_box = seen_from(owner, box, state.clock[0].tick)
        first = owner.first_triangle
        for triangle in state.body_triangles[first : first + owner.triangle_count]:
            if box_touches(local_box, triangle):
                if count < len(state.near):
                    near = state.near[count]
                    near.local, near.owner, near.world.tag = triangle, row, triangle.tag
                count += 1
    return count


@kernel
def add_ray_plane(near: NearTriangle, wheel: WheelState, owner: BodyState, size: float) -> None:
    """A ray's hit stands for a plane: a triangle too large to leave in a tick."""
    point = to_local(owner.start_axes, wheel.ray_point - owner.start_position)
    normal = to_local(owner.start_axes, wheel.ray_normal)
    across = unit(
        cross(normal, Vec3(1.0, 0.0, 0.0) if abs(normal.x) < 0.7 else Vec3(0.0, 1.0, 0.0))
    )
    along = cross(across, normal)
    plane = near.local
    plane.a = point + along * (2.0 * size)
    plane.b = point + (across * -1.8 - along) * size
    plane.c = point + (across * 1.8 - along) * size
    plane.normal, plane.tag, plane.run = normal, wheel.ray_tag, ZERO
    near.world, near.owner = plane, wheel.ray_body


@kernel
def gather_group(body: BodyState, group: GroupState, state: State, count: int) -> int:
    tick = state.clock[0].tick
    slack = 0.5 * _SURPRISE * tick * tick
    reach = splat(body.reach + 0.3) + absolute(body.velocity) * tick
    refresh(body.ground_cache, state.tree, body.position - reach, body.position + reach)
    for wheel in state.wheels[wheel_rows(group)]:
        first, tyre, suspension = count, wheel.settings.tyre, wheel.settings.suspension
        arm = hub_arm(body, wheel)
        shift = point_velocity(body, arm) * tick
        if tyre.contact == Contact.SHAPE:
            axle = to_world(body.axes, wheel.now.axle)
            forward = unit(cross(axle, body.axes.up))
            stroke = min(suspension.bump_travel + suspension.droop_travel, 6.0 * tick)
            # The steering can turn the wheel to any angle within the tick.
            width = (
                tyre.radius if wheel.settings.steering.share or group.hooked else 0.5 * tyre.width
            )
            half = Vec3(tyre.radius, max(width, 0.5 * tyre.width), tyre.radius + stroke)
            box = OrientedBox(body.position + arm, Axes(forward, axle, cross(forward, axle)), half)
            count = gather(swept(box, shift, 0.03 + slack), body, True, state, count)
        if wheel.wants_ray and wheel.ray_hit:
            if count < len(state.near):
                size = 10.0 * tyre.radius + 2.0 * length(shift)
                add_ray_plane(state.near[count], wheel, state.bodies[wheel.ray_body], size)
            count += 1
        wheel.first_near, wheel.near_count = first, count - first

    first = count
    box = swept_shape(body, body.velocity * tick, body.angular_velocity * tick, SKIN + 0.02 + slack)
    count = gather(reaching_foot(box, body, group, state), body, False, state, count)
    group.first_near, group.near_count = first, count - first
    return count


@kernel
def place_moving(triangles: Rows[NearTriangle], bodies: Rows[BodyState], time: float) -> None:
    placed, position, axes = 0, ZERO, bodies[0].axes
    for near in triangles:
        if near.owner:
            if near.owner != placed:
                placed = near.owner
                position, axes = pose_at(bodies[placed], time)
            near.world.a = position + to_world(axes, near.local.a)
            near.world.b = position + to_world(axes, near.local.b)
            near.world.c = position + to_world(axes, near.local.c)
            near.world.normal = to_world(axes, near.local.normal)
