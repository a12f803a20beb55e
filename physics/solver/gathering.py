"""Gathers the triangles near a group for one tick, and keeps the moving ones in place."""

import math

from physics.chassis.rigid_body import (
    BodyKind,
    BodyState,
    box_seen_from,
    point_velocity,
    pose_at,
    swept_shape,
)
from physics.chassis.skid import is_on_stand
from physics.collision.tree import gather_static, next_near, refresh
from physics.collision.triangles import (
    NearTriangle,
    OrientedBox,
    box_touches,
    boxes_touch,
    swept,
    world_extent,
)
from physics.numerics import (
    ZERO,
    Axes,
    Rows,
    Vec3,
    abreast,
    anywhere,
    as_bits,
    cross,
    dot,
    each_where,
    kernel,
    length,
    lerp,
    to_local,
    to_world,
    unit,
)
from physics.solver.group_row import GroupRow
from physics.solver.hull_in_soil import find_soil_under_corners, forget_soil, hull_sinkage
from physics.solver.linkages import steer_linkages
from physics.solver.neighbours import path_in_tick
from physics.solver.rigid.detection import contact_margin
from physics.solver.rigid.rows import any_tangent
from physics.solver.state import State, neighbour_range, skid_range, triangle_range, wheels_of
from physics.solver.wheel_row import WheelRow
from physics.suspension.kinematics import steering_of
from physics.tyre.settings import ContactKind
from physics.tyre.sinkage import unsunk

_UNFORESEEN = 60.0  # m/s2 of unforeseen acceleration that the gathered region allows for
_TREAD_MARGIN = 0.03  # m within which a tyre that is not closing still gets a contact
_MOST_TRAVEL_SPEED = 6.0  # m/s of suspension travel that it allows for
_SIDE_ON = 0.5  # cosine between a face and the axle, from which a sidewall may meet it
_NEAR_RIM = 0.6  # of the sidewall's height: the deflection from which the rim may be met
_STEEP = 0.7  # cosine between a tyre's normal and up, below which it may be pinched
_CACHE_TIME, _CACHE_DISTANCE = 0.5, 2.0  # s and m that the cache of triangles looks ahead, at most


@kernel
def carrier_of(row: int, state: State) -> int:
    return row if state.bodies[row].kind >= BodyKind.DYNAMIC else 0


@kernel
def gather(box: OrientedBox, body: BodyState, state: State, count: int) -> int:
    """Adds static triangles, and those of the body's neighbours."""
    count = gather_static(state.tree, body.ground_cache, box, state.near, count)
    for row in state.neighbours[neighbour_range(body)]:
        owner = state.bodies[row]
        if owner.is_skittle:
            continue
        local_box = box_seen_from(owner, box, state.tick[0].length)
        for triangle in state.body_triangles[triangle_range(owner)]:
            lanes = as_bits(box_touches(local_box, triangle))
            if lanes and count < len(state.near):
                near = state.near[count]
                near.local, near.world.tag = triangle, triangle.tag
                near.owner, near.carrier, near.lanes = row, carrier_of(row, state), lanes
            count += lanes != 0
    return count


@kernel
def add_ray_plane(near: NearTriangle, wheel: WheelRow, body: BodyState, state: State) -> None:
    """A ray's hit stands for a plane: a triangle too large to leave in a tick."""
    owner = state.bodies[wheel.ray.body]
    shift = (
        point_velocity(body, to_world(body.axes, wheel.suspension.state.hub)) * state.tick[0].length
    )
    size = 10.0 * wheel.tyre.params.radius + 2.0 * length(shift)
    point = to_local(owner.start_axes, wheel.ray.point - owner.start_position)
    normal = to_local(owner.start_axes, wheel.ray.normal)
    tangent_x = any_tangent(normal)
    tangent_y = cross(tangent_x, normal)
    plane = near.local
    plane.a = point + tangent_y * (2.0 * size)
    plane.b = point + (tangent_x * -1.8 - tangent_y) * size
    plane.c = point + (tangent_x * 1.8 - tangent_y) * size
    plane.normal, plane.tag, plane.distance_gradient = normal, wheel.ray.tag, ZERO
    near.world, near.owner, near.carrier = plane, wheel.ray.body, carrier_of(wheel.ray.body, state)


@kernel
def unforeseen_distance(body: BodyState, tick: float) -> float:
    """m by which a body may leave its straight path in a tick."""
    return (body.knock_speed + 0.5 * _UNFORESEEN * tick) * tick


@kernel
def wheel_path(
    wheel: WheelRow, body: BodyState, turn: float, lift: float, tick: float
) -> OrientedBox:
    """A box round the tyre through the tick, if it is steered by up to `turn` radians.

    A rumble may hold it `lift` metres above the triangles.
    """
    tyre, suspension, pose = wheel.tyre.params, wheel.suspension.params, wheel.suspension.state
    arm, axle = to_world(body.axes, pose.hub), to_world(body.axes, pose.axle)
    forward = unit(cross(axle, body.axes.up))
    stroke = min(suspension.bump_travel + suspension.droop_travel, _MOST_TRAVEL_SPEED * tick)
    reach = max(tyre.radius, 0.5 * tyre.width)
    turn += length(body.angular_velocity) * tick
    half = Vec3(
        min(tyre.radius + reach * turn, reach),
        min(0.5 * tyre.width + reach * turn, reach),
        tyre.radius + stroke + lift,
    )
    box = OrientedBox(
        unsunk(wheel.tyre.state.contact, body.position + arm),
        Axes(forward, axle, cross(forward, axle)),
        half,
    )
    margin = _TREAD_MARGIN + unforeseen_distance(body, tick)
    return swept(box, point_velocity(body, arm) * tick, margin)


@kernel
def is_obstructed(wheel: WheelRow, body: BodyState, first: int, last: int, state: State) -> bool:
    """Whether any of these gathered triangles may reach a sidewall or rim, or pinch a tyre."""
    pose, contact = wheel.suspension.state, wheel.tyre.state.contact
    is_near = anywhere(contact.touching & (dot(contact.normal.direction, body.axes.up) < _STEEP))
    arm, axle = to_world(body.axes, pose.hub), to_world(body.axes, pose.axle)
    shift, tyre = point_velocity(body, arm) * state.tick[0].length, wheel.tyre.params
    reach = lerp(tyre.radius, tyre.rim_radius, _NEAR_RIM)
    for near in state.near[first:last]:
        normal, corner, path = near.world.normal, near.world.a, shift
        if near.owner:
            owner = state.bodies[near.owner]
            normal = to_world(owner.axes, near.local.normal)
            corner = owner.position + to_world(owner.axes, near.local.a)
            path -= (
                point_velocity(owner, body.position + arm - owner.position) * state.tick[0].length
            )
        height = dot(normal, unsunk(contact, body.position + arm) - corner)
        least = abs(height) + min(dot(normal, path) * math.copysign(1.0, height), 0.0)
        may_meet = (least < reach) | (abs(dot(normal, axle)) > _SIDE_ON)
        is_near |= as_bits(may_meet) & near.lanes != 0
    return is_near


@kernel
def list_candidates(wheel: WheelRow, lane: int, first: int, last: int, state: State) -> None:
    """Lists the wheel's own among these rows of gathered triangles."""
    count = state.tick[0].candidate_count
    for row in range(first, last):
        candidate = state.candidates[count]
        candidate.triangle, candidate.carrier = row, state.near[row].carrier
        count += (state.near[row].lanes >> lane) & 1
    wheel.candidate_count += count - state.tick[0].candidate_count
    state.tick[0].candidate_count = count


@kernel
def gather_for_wheels(body: BodyState, group: GroupRow, state: State, count: int) -> int:
    tick = state.tick[0]
    if group.has_linkage:
        steer_linkages(group, wheels_of(group, state), state.linkage_nodes, tick.hooked)
    for wheel in abreast(wheels_of(group, state)):
        steered, first = steering_of(wheel.suspension, group.inputs.steer), count
        turn = 1.0 if tick.hooked else abs(steered - wheel.suspension.state.steer_angle)
        wheel.suspension.state.steered_angle = steered
        if anywhere(wheel.tyre.params.contact == ContactKind.SHAPE):
            lift = state.ground.materials[wheel.tyre.state.contact.material].rumble.amplitude
            path = wheel_path(wheel, body, turn, lift, tick.length)
            count = gather(path, body, state, count)
            tick.is_rigid = tick.is_rigid or is_obstructed(wheel, body, first, count, state)
        last = count
        for lane, one in enumerate(each_where(wheel, True)):
            has_plane = group.wants_rays and one.ray.is_wanted and one.ray.hit
            count += has_plane
            if count > len(state.near):
                continue
            one.first_candidate, one.candidate_count = tick.candidate_count, 0
            if one.tyre.params.contact == ContactKind.SHAPE:
                list_candidates(one, lane, first, last, state)
            if has_plane:
                add_ray_plane(state.near[count - 1], one, body, state)
                state.near[count - 1].lanes = 1
                list_candidates(one, 0, count - 1, count, state)
    return count


@kernel
def gather_soil(
    box: OrientedBox, margin: float, body: BodyState, group: GroupRow, state: State
) -> bool:
    """Finds the soil in the hull's path. Returns whether anything rigid is in it too."""
    extent = world_extent(box)
    low, high, is_rigid = box.centre - extent, box.centre + extent, False
    found, cursor = next_near(state.tree, body.ground_cache, low, high, -1)
    while found >= 0:
        triangle = state.tree.triangles[found]
        if box_touches(box, triangle):
            sinkage = hull_sinkage(body, triangle, state.ground)
            if sinkage > 0.0:
                find_soil_under_corners(body, group, triangle, margin, state)
            raised = OrientedBox(box.centre + Vec3(0.0, 0.0, sinkage), box.axes, box.half)
            is_rigid = is_rigid or box_touches(raised, triangle)
        found, cursor = next_near(state.tree, body.ground_cache, low, high, cursor)
    return is_rigid


@kernel
def gather_for_hull(body: BodyState, group: GroupRow, state: State) -> bool:
    """Returns whether anything rigid is near it."""
    tick = state.tick[0].length
    shift, turn = body.velocity * tick, body.angular_velocity * tick
    margin = contact_margin(tick / state.tick[0].substeps) + unforeseen_distance(body, tick)
    box = swept_shape(body, shift, turn, margin)
    forget_soil(group, state.skid_points[skid_range(group)])
    if gather_soil(box, margin, body, group, state):
        return True
    for row in state.neighbours[neighbour_range(body)]:
        if carrier_of(row, state) or boxes_touch(box, path_in_tick(state.bodies[row], tick)):
            return True
    return False


@kernel
def refresh_cache(body: BodyState, state: State) -> None:
    path = path_in_tick(body, state.tick[0].length)
    low, high = path.centre - world_extent(path), path.centre + world_extent(path)
    ahead = body.velocity * min(_CACHE_TIME, _CACHE_DISTANCE / max(length(body.velocity), 1e-9))
    refresh(body.ground_cache, state.tree, low, high, ahead)


@kernel
def gather_group(body: BodyState, group: GroupRow, state: State, count: int) -> int:
    """Also says whether the rigid solver is needed.

    Returns the new count of near triangles, which can exceed the room for them.
    """
    tick = state.tick[0]
    tick.is_rigid = (
        gather_for_hull(body, group, state)
        or tick.is_rigid
        or group.has_ray_tyres
        or is_on_stand(group.coupling, state.skid_points[skid_range(group)])
    )
    return gather_for_wheels(body, group, state, count)


@kernel
def place_moving(triangles: Rows[NearTriangle], bodies: Rows[BodyState], time: float) -> None:
    """Puts bodies' triangles where they will be at a time within the tick."""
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
