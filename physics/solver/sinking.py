"""Keeps bodies from going through the ground, which to Bullet is a sheet with no inside.

A hull presses a cone through it, a fast crate passes it between two steps, and a car that was put
down astride a wall is pushed out by the shortest way, which can be down.
"""

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.collision.tree import gather_static
from physics.collision.triangles import OrientedBox, Triangle, inner_margin, swept
from physics.numerics import ZERO, absolute, dot, entry_kernel, kernel
from physics.numerics.kernels import with_fixed_types
from physics.solver.state import State, triangle_range

_LOOSE_CORE = 0.6  # of a body's inner radius
_VEHICLE_CORE = 0.9  # of the way to its box's nearest face, so that its hubs stay above ground


@kernel
def inner_radius(body: BodyState, state: State) -> float:
    """The radius of the largest ball about the body's centre that fits in it."""
    radius = body.reach
    for face in state.body_triangles[triangle_range(body)]:
        radius = min(radius, abs(dot(face.normal, face.a)))
    return radius


@kernel
def core_radius(body: BodyState, state: State) -> float:
    """The radius of the sphere about the centre of mass that must stay above the ground."""
    if body.kind == BodyKind.DYNAMIC:
        return _LOOSE_CORE * inner_radius(body, state)
    room = body.box_half - absolute(body.box_centre)
    return _VEHICLE_CORE * max(min(room.x, room.y, room.z), 0.0)


@kernel
def lift_out(body: BodyState, core: float, triangle: Triangle) -> bool:
    """Puts the body's core back on the side of the triangle on which it began the tick."""
    before = dot(triangle.normal, body.start_position - triangle.a)
    outward = triangle.normal * (1.0 if before >= 0.0 else -1.0)
    before, after = abs(before), dot(outward, body.position - triangle.a)
    is_astride = body.kind == BodyKind.WHEELED and before < 0.5 * core  # either way out will do
    if after >= min(core, before) or is_astride:
        return False
    share = max(before - core, 0.0) / (before - after)
    entry = body.start_position + (body.position - body.start_position) * share
    if max(inner_margin(triangle, entry), inner_margin(triangle, body.position)) < 0.0:
        return False
    body.position += outward * (min(core, before) - after)
    body.velocity -= outward * min(dot(body.velocity, outward), 0.0)
    return True


@with_fixed_types
@entry_kernel
def lift_sunken(state: State) -> int:
    """After Bullet's step. Lists the loose bodies that it moves in `members`, and counts them."""
    count = 0
    for row in range(1, state.tick[0].body_count):
        body = state.bodies[row]
        is_loose = body.kind == BodyKind.DYNAMIC
        if (is_loose or (body.kind == BodyKind.WHEELED and body.hull_near)) and not body.asleep:
            core, is_lifted = core_radius(body, state), False
            start = OrientedBox(body.start_position, body.start_axes, ZERO)
            path = swept(start, body.position - body.start_position, core)
            found = gather_static(state.tree, body.ground_cache, path, state.near, 0)
            for near in state.near[:found]:
                is_lifted |= lift_out(body, core, near.world)
            state.members[count] = row
            count += is_lifted and is_loose
    return count
