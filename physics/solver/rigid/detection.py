"""Finds the rigid contacts that an island may make in this substep."""

import math

from physics.chassis.rigid_body import BodyKind, pose_at
from physics.collision.manifold import ManifoldPoint, add_points, is_nearly_full, thin_out
from physics.collision.separation import Separation, first_meeting, separation_along
from physics.collision.solid import Solid, SolidKind, face_normal, face_towards, path_of
from physics.collision.tree import next_near
from physics.collision.triangles import (
    OrientedBox,
    box_touches,
    boxes_touch,
    nearest_to_origin,
    world_extent,
)
from physics.numerics import ZERO, Vec3, dot, kernel, length, splat, to_local, unit
from physics.numerics.kernels import shared_kernel
from physics.solver.constraint import REMEMBERED, Constraint, ConstraintKind, End, Part, PartKind
from physics.solver.hull_in_soil import hull_sinkage
from physics.solver.rigid.parts import part_count, pose_part, pose_triangle, set_radius
from physics.solver.rigid.rows import any_tangent, set_rows, speed_of
from physics.solver.rigid.skittles import let_yield
from physics.solver.rigid.wheels import set_end
from physics.solver.state import Phase, State, neighbour_range, triangle_range
from physics.tyre.shape import SIDEWALL_RADIUS

_LATERAL = 0.75  # cosine to the axle, above which a contact is the sidewall's and not the tread's
_STILL_LATERAL = 0.4
_UNDERFOOT = 0.7  # cosine to the body's up, above which a stand's foot bears
_BURIED = 1.0 - 2e-6  # the cosine of 0.1 degrees
_RUBBER_FRICTION = 1.0  # as a material's `sliding_friction`


@kernel
def contact_margin(step: float) -> float:
    """m within which solids that are not closing still get a contact, as forces may close them."""
    return 0.01 + 100.0 * step * step


@kernel
def is_buried(probe: Vec3, radius: float, row: int, state: State) -> bool:
    """Whether a ball reaches into the static ground, or into a body that is not free."""
    body, low, high = state.bodies[row], probe - splat(radius), probe + splat(radius)
    found, cursor = next_near(state.tree, body.ground_cache, low, high, -1)
    while found >= 0:
        triangle = state.tree.triangles[found]
        a, b, c = triangle.a - probe, triangle.b - probe, triangle.c - probe
        if length(nearest_to_origin(a, b, c)) < radius:
            return True
        found, cursor = next_near(state.tree, body.ground_cache, low, high, cursor)
    for other_row in state.neighbours[neighbour_range(body)]:
        other = state.bodies[other_row]
        if other.kind < BodyKind.DYNAMIC:
            position, axes = pose_at(other, body.clock)
            local = to_local(axes, probe - position)
            if length(local) > other.reach + radius:
                continue
            for triangle in state.body_triangles[triangle_range(other)]:
                a, b, c = triangle.a - local, triangle.b - local, triangle.c - local
                if length(nearest_to_origin(a, b, c)) < radius:
                    return True
    return False


@kernel
def stays_clear(one: Solid, two: Solid, found: Separation, step: float) -> bool:
    closing = max(-dot(one.velocity - two.velocity, found.normal), 0.0)
    closing += length(one.angular_velocity - two.angular_velocity) * length(one.half)
    closing += length(two.angular_velocity) * length(one.centre - two.position)
    return found.gap > contact_margin(step) + closing * step


@kernel
def least_lateral(wheel: Part, other: Part, state: State) -> float:
    """A sidewall that bears keeps bearing further round its shoulder, or it would chatter there."""
    remembered = state.memory[wheel.body * REMEMBERED :][: state.bodies[wheel.body].remembered]
    for kept in remembered:
        is_same = kept.wheel == wheel.wheel and kept.other == other.body
        if is_same and abs(dot(kept.normal, wheel.solid.axes.left)) > _STILL_LATERAL:
            return _STILL_LATERAL
    return _LATERAL


@kernel
def meet(one: Part, two: Part, state: State, step: float) -> Separation:
    """A wheel meets another, or a skittle, with its whole tyre; the rest, with sidewall or rim.

    The tread between them is a spring, which `tyre/contact.py` finds.
    """
    is_whole = one.kind == two.kind
    is_whole |= state.bodies[one.body].is_skittle or state.bodies[two.body].is_skittle
    for part in (one, two):
        if part.kind == PartKind.WHEEL:
            sidewall = max(SIDEWALL_RADIUS * part.tyre_radius, part.rim_radius)
            set_radius(part, part.tyre_radius if is_whole else sidewall)
    if two.kind == PartKind.GROUND:  # most are clear of the whole plane, which is quick to find
        normal = face_normal(two.solid, state.hulls, 0, one.solid.centre)
        over_plane = separation_along(one.solid, two.solid, state.hulls, ZERO, normal)
        if stays_clear(one.solid, two.solid, over_plane, step):
            return over_plane
    found = first_meeting(one.solid, two.solid, state.hulls, step)
    wheel, other = (one, two) if one.kind == PartKind.WHEEL else (two, one)
    if wheel.kind != PartKind.WHEEL or is_whole:
        return found
    lateral = abs(dot(found.normal, wheel.solid.axes.left))
    if found.is_deep or lateral < least_lateral(wheel, other, state):
        set_radius(wheel, wheel.rim_radius)
        return first_meeting(one.solid, two.solid, state.hulls, step)
    return found


@shared_kernel
def collide(one: Part, two: Part, state: State, count: int, step: float) -> int:
    """Adds to the manifold's points, and returns their new count.

    A contact on an edge of the fixed world is real only if a small ball that touches the edge there
    is clear of the rest. If not, the edge lies inside a surface, and only the face counts.
    """
    first, second, manifold = one.solid, two.solid, state.manifold
    found, margin = meet(one, two, state, step), contact_margin(step)
    if stays_clear(first, second, found, step):
        return count
    for part, normal in ((one, found.normal), (two, -found.normal)):
        if part.kind == PartKind.FOOT:
            is_under = dot(normal, part.solid.axes.up) > _UNDERFOOT
            if not is_under or dot(normal, state.tick[0].gravity) > 0.0:
                return count

    has_witness = True
    if state.bodies[two.body].kind < BodyKind.DYNAMIC:
        normal, _ = face_towards(second, state.hulls, found.normal, manifold.face)
        is_edge = dot(normal, found.normal) < _BURIED
        radius = 0.5 * first.skin
        if is_edge and is_buried(
            found.point + found.normal * radius, radius * _BURIED, one.body, state
        ):
            if found.is_deep and second.kind == SolidKind.TRIANGLE:
                normal *= math.copysign(1.0, dot(normal, first.centre - found.point))
            found = Separation(found.gap, normal, found.point, found.shift, found.is_deep)
            has_witness = False
    count = add_points(
        manifold, count, first, second, state.hulls, found, has_witness, step, margin
    )
    if is_nearly_full(manifold, count):
        return thin_out(manifold.points, count, length(first.half))
    return count


@kernel
def sliding_friction(end: End, state: State) -> float:
    if end.kind == PartKind.WHEEL:
        return _RUBBER_FRICTION
    return state.ground.materials[int(state.ground.tag_materials[end.tag])].sliding_friction


@kernel
def friction_between(one: End, two: End, state: State) -> float:
    """A vehicle's body has its own, whatever it scrapes. Other pairs multiply their materials'."""
    friction = math.inf
    for end in (one, two):
        if end.kind != PartKind.WHEEL and state.bodies[end.body].kind == BodyKind.WHEELED:
            friction = min(friction, state.groups[end.body].scrape_friction)
    if friction == math.inf:
        return sliding_friction(one, state) * sliding_friction(two, state)
    return friction


@kernel
def set_contact(
    contact: Constraint, point: ManifoldPoint, one: Part, two: Part, state: State, step: float
) -> None:
    """A speculative contact: it lets the gap close in this substep, and no more."""
    bodies, wheels = state.bodies, state.wheel_speeds
    time = bodies[one.body].clock
    for end, part, at in ((contact.one, one, point.on_one), (contact.two, two, point.on_two)):
        body = bodies[part.body]
        set_end(end, part.body, part.kind, part.wheel, state)
        end.arm = at - body.position - body.velocity * (time - body.clock)
        wheels[end.speeds].has_contact = True
    contact.one.tag, contact.two.tag = one.solid.triangle.tag, point.tag
    set_rows(contact, point.normal, any_tangent(point.normal), bodies, wheels)
    contact.kind, contact.gap = (
        ConstraintKind.CONTACT,
        dot(point.normal, point.on_one - point.on_two),
    )
    contact.normal.target = -max(contact.gap, 0.0) / step
    contact.friction = friction_between(contact.one, contact.two, state)
    contact.approach_speed = -speed_of(contact.normal, contact, bodies, wheels)
    for end, other, sign in ((contact.one, contact.two, 1.0), (contact.two, contact.one, -1.0)):
        if bodies[end.body].is_skittle:
            is_hull = other.kind == PartKind.HULL and bodies[other.body].kind == BodyKind.WHEELED
            downward = dot(point.normal, unit(state.tick[0].gravity)) * sign if is_hull else 0.0
            let_yield(contact, bodies[end.body], downward, step)


@shared_kernel
def keep_points(one: Part, two: Part, state: State, points: int, count: int, step: float) -> int:
    """Makes contacts of a manifold. The new count can exceed the room for them."""
    for index in range(thin_out(state.manifold.points, points, length(one.solid.half))):
        if count < len(state.constraints):
            point = state.manifold.points[index]
            set_contact(state.constraints[count], point, one, two, state, step)
        count += 1
    return count


@kernel
def meet_ground(one: Part, path: OrientedBox, state: State, count: int, step: float) -> int:
    two, cache, extent = state.parts[1], state.bodies[one.body].ground_cache, world_extent(path)
    low, high, points = path.centre - extent, path.centre + extent, 0
    solid, position, centre = one.solid, one.solid.position, one.solid.centre
    found, cursor = next_near(state.tree, cache, low, high, -1)
    while found >= 0:
        triangle = state.tree.triangles[found]
        if box_touches(path, triangle):
            if one.kind == PartKind.HULL:  # raised, as a sunk wheel is, to meet the mesh as it lies
                lift = Vec3(0.0, 0.0, hull_sinkage(state.bodies[one.body], triangle, state.ground))
                solid.position, solid.centre = position + lift, centre + lift
            pose_triangle(two, triangle)
            points = collide(one, two, state, points, step)
        found, cursor = next_near(state.tree, cache, low, high, cursor)
    return keep_points(one, two, state, points, count, step) if points else count


@kernel
def meet_neighbours(one: Part, path: OrientedBox, state: State, count: int, step: float) -> int:
    """Of two free bodies, the smaller finds their contacts, and remembers them."""
    body, two = state.bodies[one.body], state.parts[1]
    for row in state.neighbours[neighbour_range(body)]:
        other = state.bodies[row]
        is_others = other.kind >= BodyKind.DYNAMIC and (other.reach, row) < (body.reach, one.body)
        if is_others and state.tick[0].phase != Phase.PROBE:
            continue
        for index in range(part_count(row, state)):
            is_solid = pose_part(two, row, index, body.clock, state)
            if is_solid and boxes_touch(path, path_of(two.solid, step, 0.0)):
                points = collide(one, two, state, 0, step)
                if points:
                    count = keep_points(one, two, state, points, count, step)
    return count


@kernel
def find_rigid_contacts(state: State, step: float) -> int:
    """Fills the first rows of the constraints. The count can exceed the room for them."""
    one, count = state.parts[0], 0
    for row in state.members[: state.tick[0].member_count]:
        for index in range(part_count(row, state)):
            if pose_part(one, row, index, state.bodies[row].clock, state):
                path = path_of(one.solid, step, contact_margin(step))
                count = meet_neighbours(one, path, state, count, step)
                count = meet_ground(one, path, state, count, step)
    return count
