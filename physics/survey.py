"""The first half of a tick: what is near what, what steps together, and which rays are due."""

from physics.chassis.links import hub_arm
from physics.chassis.rigid_body import BodyKind, BodyState, swept, swept_shape
from physics.collision.neighbours import find_neighbours, touches_body
from physics.collision.sinking import inner_radius
from physics.collision.tree import gather_static
from physics.collision.triangles import OrientedBox
from physics.kernel import entry_kernel, kernel
from physics.records import Rows
from physics.state import State, Turn, wheel_rows
from physics.tyre.settings import Contact
from physics.vector import ZERO, Vec3, length

_RESTING_GAP = 0.05  # m
_LIGHT_SHARE = 0.01  # of the vehicle's mass
_TALL_RADIUS = 0.07  # m
_KNOCKING_SPEED = 0.5  # m/s


@kernel
def island_of(bodies: Rows[BodyState], row: int) -> int:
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
    tick = state.clock[0].tick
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
    path = swept(box, vehicle.velocity * state.clock[0].tick, 0.0)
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
        for wheel in state.wheels[wheel_rows(state.groups[row])]:
            carrier = bodies[wheel.now.ground]
            if wheel.now.touching and carrier.kind == BodyKind.WHEELED and carrier.island:
                join(bodies, row, wheel.now.ground)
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
    for wheel in state.wheels[wheel_rows(group)]:
        radius = wheel.settings.tyre.radius
        reach = 1.5 * radius + wheel.settings.suspension.droop_travel + wheel.now.travel
        wheel.ray_start = body.position + hub_arm(body, wheel)
        wheel.ray_end = wheel.ray_start - body.axes.up * reach
        wheel.wants_ray = wheel.settings.tyre.contact == Contact.RAY
        for other_row in body.neighbours[: body.neighbour_count]:
            other = state.bodies[other_row]
            if other.kind == BodyKind.WHEELED and not wheel.wants_ray:
                middle = (wheel.ray_start + wheel.ray_end) * 0.5
                ray = OrientedBox(middle, body.axes, Vec3(0.0, 0.0, 0.5 * reach))
                wheel.wants_ray = touches_body(ray, other, state)
        group.wants_rays |= wheel.wants_ray
    return group.wants_rays


@kernel
def is_beside_a_resting_body(row: int, bodies: Rows[BodyState]) -> bool:
    for other in bodies[row].neighbours[: bodies[row].neighbour_count]:
        if bodies[other].kind == BodyKind.DYNAMIC and bodies[other].island != bodies[row].island:
            return True
    return False


@entry_kernel
def survey(state: State) -> bool:
    """Returns whether any wheel wants a ray."""
    clock = state.clock[0]
    clock.turn, clock.row, clock.end_row = Turn.APART, 1, clock.body_count
    clock.substep, clock.paused = 0, False
    for body in state.bodies[1 : clock.body_count]:
        body.clock, body.start_position, body.start_axes = 0.0, body.position, body.axes
        body.neighbour_count = body.island = body.next_in_island = 0
        body.hull_near, body.is_apart = False, True
        body.mean_velocity = body.mean_angular_velocity = ZERO
        body.reaction = body.reaction_moment = ZERO
    find_neighbours(state.sweep[: clock.sweep_count], state.bodies, clock.tick)
    wake_hitched(state, clock.body_count)
    form_islands(state, clock.body_count)
    wants_rays = False
    for row in range(1, clock.body_count):
        if state.bodies[row].kind == BodyKind.WHEELED and not state.bodies[row].asleep:
            rays = request_rays(row, state)
            wants_rays |= rays
            if rays or state.groups[row].hooked or is_beside_a_resting_body(row, state.bodies):
                state.bodies[state.bodies[row].island].is_apart = False
    return wants_rays
