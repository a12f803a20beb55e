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
from physics.chassis.steering import steered_angle
from physics.collision.tree import gather_static, refresh
from physics.collision.triangles import NearTriangle, OrientedBox, box_touches, world_extent
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.lanes import abreast, anywhere, as_bits, each_where
from physics.records import Rows
from physics.state import State, wheel_rows
from physics.tyre.settings import Contact
from physics.vector import (
    ZERO,
    Axes,
    Vec3,
    cross,
    length,
    to_local,
    to_world,
    unit,
)
from physics.wheel_state import WheelState

_SURPRISE = 60.0  # m/s2 of unforeseen acceleration that the gathered region allows for
_CACHE_TIME, _CACHE_DISTANCE = 0.5, 2.0  # s and m that the cache of triangles looks ahead, at most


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
            lanes = as_bits(box_touches(local_box, triangle))
            if lanes and count < len(state.near):
                near = state.near[count]
                near.local, near.world.tag = triangle, triangle.tag
                near.owner, near.lanes = row, lanes
            count += lanes != 0
    return count


@kernel
def add_ray_plane(near: NearTriangle, wheel: WheelState, body: BodyState, state: State) -> None:
    """A ray's hit stands for a plane: a triangle too large to leave in a tick."""
    owner = state.bodies[wheel.ray_body]
    shift = point_velocity(body, hub_arm(body, wheel)) * state.clock[0].tick
    size = 10.0 * wheel.settings.tyre.radius + 2.0 * length(shift)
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
def wheel_path(wheel: WheelState, body: BodyState, turn: float, tick: float) -> OrientedBox:
    """Holds the tyre through the tick, if the steering turns it by up to `turn` radians."""
    tyre, suspension, arm = wheel.settings.tyre, wheel.settings.suspension, hub_arm(body, wheel)
    axle = to_world(body.axes, wheel.now.axle)
    forward = unit(cross(axle, body.axes.up))
    stroke = min(suspension.bump_travel + suspension.droop_travel, 6.0 * tick)
    reach = max(tyre.radius, 0.5 * tyre.width)
    turn += length(body.angular_velocity) * tick
    half = Vec3(
        min(tyre.radius + reach * turn, reach),
        min(0.5 * tyre.width + reach * turn, reach),
        tyre.radius + stroke,
    )
    box = OrientedBox(body.position + arm, Axes(forward, axle, cross(forward, axle)), half)
    return swept(box, point_velocity(body, arm) * tick, 0.03 + 0.5 * _SURPRISE * tick * tick)


@kernel
def list_candidates(wheel: WheelState, lane: int, first: int, last: int, state: State) -> None:
    """Lists the wheel's own among these rows of gathered triangles."""
    count = state.clock[0].candidate_count
    for row in range(first, last):
        state.candidates[count].triangle = row
        count += (state.near[row].lanes >> lane) & 1
    wheel.candidate_count += count - state.clock[0].candidate_count
    state.clock[0].candidate_count = count


@kernel
def gather_for_wheels(body: BodyState, group: GroupState, state: State, count: int) -> int:
    clock = state.clock[0]
    for wheel in abreast(state.wheels[wheel_rows(group)]):
        steered, first = steered_angle(wheel, group.steer), count
        turn = 1.0 if clock.hooked else abs(steered - wheel.now.steer_angle)
        wheel.now.steered = steered
        if anywhere(wheel.settings.tyre.contact == Contact.SHAPE):
            count = gather(wheel_path(wheel, body, turn, clock.tick), body, True, state, count)
        last = count
        for lane, one in enumerate(each_where(wheel, True)):
            has_plane = one.wants_ray and one.ray_hit
            count += has_plane
            if count > len(state.near):
                continue
            one.first_candidate, one.candidate_count = clock.candidate_count, 0
            if one.settings.tyre.contact == Contact.SHAPE:
                list_candidates(one, lane, first, last, state)
            if has_plane:
                add_ray_plane(state.near[count - 1], one, body, state)
                state.near[count - 1].lanes = 1
                list_candidates(one, 0, count - 1, count, state)
    return count


@kernel
def gather_group(body: BodyState, group: GroupState, state: State, count: int) -> int:
    """Returns the new count of near triangles, which can exceed the room for them."""
    tick = state.clock[0].tick
    margin = SKIN + 0.02 + 0.5 * _SURPRISE * tick * tick
    path = swept(OrientedBox(body.position, body.axes, body.extent), body.velocity * tick, margin)
    low, high = path.centre - world_extent(path), path.centre + world_extent(path)
    ahead = body.velocity * min(_CACHE_TIME, _CACHE_DISTANCE / max(length(body.velocity), 1e-9))
    refresh(body.ground_cache, state.tree, low, high, ahead)
    first = count = gather_for_wheels(body, group, state, count)
    box = swept_shape(body, body.velocity * tick, body.angular_velocity * tick, margin)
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
