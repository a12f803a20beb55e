"""The first half of a tick: what is near what, what steps together, and which rays are due."""

from physics.chassis.rigid_body import BodyKind, BodyState, swept_shape
from physics.collision.tree import gather_static
from physics.collision.triangles import OrientedBox, swept
from physics.numerics import ZERO, Rows, Vec3, entry_kernel, kernel, length, to_world
from physics.numerics.kernels import with_fixed_types
from physics.solver.neighbours import find_neighbours, touches_body
from physics.solver.sinking import inner_radius
from physics.solver.state import Phase, State, wheels_of
from physics.tyre.settings import ContactKind

_RESTING_GAP = 0.05  # m, within which other things may be holding a body up
# A prop is knocked away if it is this light and this thick, and the vehicle this fast.
_LIGHT_SHARE = 0.01  # of the vehicle's mass
_TALL_RADIUS = 0.07  # m, of the largest ball inside it
_KNOCKING_SPEED = 0.5  # m/s


@kernel
def island_of(bodies: Rows[BodyState], row: int) -> int:
    """The root, in a union-find forest whose roots are the lowest rows."""
    while bodies[row].island != row:
        row = bodies[row].island
    return row


@kernel
def join(bodies: Rows[BodyState], one: int, two: int) -> None:
    one, two = island_of(bodies, one), island_of(bodies, two)
    bodies[max(one, two)].island = min(one, two)


@kernel
def is_resting(body: BodyState, state: State) -> bool:
    """Whether anything but wheels may be holding a loose body up."""
    tick = state.tick[0].length
    box = swept_shape(body, body.velocity * tick, body.angular_velocity * tick, _RESTING_GAP)
    if body.asleep or gather_static(state.tree, body.ground_cache, box, state.near[:0], 0):
        return True
    for row in body.neighbours[: body.neighbour_count]:
        other = state.bodies[row]
        if other.kind != BodyKind.WHEELED and touches_body(box, other, state):
            return True
    return False


@kernel
def is_knocked_away(loose: BodyState, vehicle: BodyState, state: State) -> bool:
    """Something light and tall, such as a cone, gives way to a tyre. A plank bears it."""
    if loose.mass > _LIGHT_SHARE * vehicle.mass or length(vehicle.velocity) < _KNOCKING_SPEED:
        return False
    box = OrientedBox(vehicle.position, vehicle.axes, vehicle.extent)
    path = swept(box, vehicle.velocity * state.tick[0].length, 0.0)
    return inner_radius(loose, state) > _TALL_RADIUS and touches_body(path, loose, state)


@kernel
def wake_hitched(state: State, count: int) -> None:
    woke = True
    while woke:
        woke = False
        for row in range(1, count):
            tractor = state.groups[row].coupling.tractor
            if tractor and state.bodies[row].asleep != state.bodies[tractor].asleep:
                state.bodies[row].asleep = state.bodies[tractor].asleep = False
                woke = True


@kernel
def form_islands(state: State, count: int) -> None:
    """Hitched or stacked vehicles step together, as does a free body with those near it."""
    bodies = state.bodies
    for row in range(1, count):
        if bodies[row].kind == BodyKind.WHEELED and not bodies[row].asleep:
            bodies[row].island = row
    for row in range(1, count):
        body = bodies[row]
        if body.kind != BodyKind.WHEELED or body.asleep:
            continue
        if state.groups[row].coupling.tractor:
            join(bodies, row, state.groups[row].coupling.tractor)
        if body.neighbour_count == 0:
            continue
        for contact in wheels_of(state.groups[row], state).tyre.state.contact:
            under = bodies[contact.ground]
            if contact.touching and under.kind == BodyKind.WHEELED and under.island:
                join(bodies, row, contact.ground)
        for other_row in body.neighbours[: body.neighbour_count]:
            other = bodies[other_row]
            if other.kind != BodyKind.DYNAMIC:
                continue
            if other.island or is_knocked_away(other, body, state) or not is_resting(other, state):
                other.island, other.asleep = other.island or other_row, False
                join(bodies, row, other_row)
    for row in range(count - 1, 0, -1):  # backward, so that each list ends up in row order
        if bodies[row].island:
            first = island_of(bodies, row)
            bodies[row].island = first
            if first != row:
                bodies[row].next_in_island = bodies[first].next_in_island
                bodies[first].next_in_island = row


@kernel
def request_rays(row: int, state: State) -> bool:
    """A wheel needs Bullet's ray if its tyre says so, or if it may be over another vehicle."""
    body, group = state.bodies[row], state.groups[row]
    if not (group.has_ray_tyres or group.wants_rays or body.neighbour_count):
        return False
    group.wants_rays = False
    for wheel in wheels_of(group, state):
        ray, suspension, tyre = wheel.ray, wheel.suspension, wheel.tyre.params
        reach = 1.5 * tyre.radius + suspension.params.droop_travel + suspension.state.travel
        ray.start = body.position + to_world(body.axes, suspension.state.hub)
        ray.end = ray.start - body.axes.up * reach
        ray.is_wanted = tyre.contact == ContactKind.RAY
        for other_row in body.neighbours[: body.neighbour_count]:
            other = state.bodies[other_row]
            if other.kind == BodyKind.WHEELED and not ray.is_wanted:
                middle = (ray.start + ray.end) * 0.5
                line = OrientedBox(middle, body.axes, Vec3(0.0, 0.0, 0.5 * reach))
                ray.is_wanted = touches_body(line, other, state)
        group.wants_rays |= ray.is_wanted
    return group.wants_rays


@kernel
def is_beside_a_resting_body(row: int, bodies: Rows[BodyState]) -> bool:
    for other in bodies[row].neighbours[: bodies[row].neighbour_count]:
        if bodies[other].kind == BodyKind.DYNAMIC and bodies[other].island != bodies[row].island:
            return True
    return False


@with_fixed_types
@entry_kernel
def survey(state: State) -> bool:
    """Returns whether any wheel wants a ray."""
    tick = state.tick[0]
    tick.phase, tick.row, tick.end_row = Phase.INDEPENDENT, 1, tick.body_count
    tick.substep, tick.paused = 0, False
    for body in state.bodies[1 : tick.body_count]:
        body.clock, body.start_position, body.start_axes = 0.0, body.position, body.axes
        body.neighbour_count = body.island = body.next_in_island = 0
        body.hull_near, body.is_independent = False, True
        body.mean_velocity = body.mean_angular_velocity = ZERO
        body.reaction = body.reaction_moment = ZERO
    find_neighbours(state.sweep[: tick.sweep_count], state.bodies, tick.length)
    wake_hitched(state, tick.body_count)
    form_islands(state, tick.body_count)
    wants_rays = False
    for row in range(1, tick.body_count):
        if state.bodies[row].kind == BodyKind.WHEELED and not state.bodies[row].asleep:
            rays = request_rays(row, state)
            wants_rays |= rays
            if rays or state.groups[row].hooked or is_beside_a_resting_body(row, state.bodies):
                state.bodies[state.bodies[row].island].is_independent = False
    return wants_rays
