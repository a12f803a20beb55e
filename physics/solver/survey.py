"""The first half of a tick: what is near what, what steps together, and which rays are due."""

from physics.chassis.rigid_body import BodyKind, BodyState, is_moving
from physics.numerics import Rows, entry_kernel, kernel, length, to_world
from physics.numerics.kernels import with_fixed_types
from physics.solver.neighbours import find_pairs, list_neighbours, may_touch
from physics.solver.state import Pair, Phase, Request, Stage, State, wheels_of
from physics.tyre.settings import ContactKind

_KNOCK_ROUNDS = 4  # bodies through which a blow is followed in one tick
_LEAST_KNOCK = 0.05  # m in a tick; the margins allow for less


@kernel
def island_of(bodies: Rows[BodyState], row: int) -> int:
    """The root, in a union-find forest whose roots are the lowest rows."""
    while bodies[row].island != row:
        bodies[row].island = bodies[bodies[row].island].island
        row = bodies[row].island
    return row


@kernel
def join(bodies: Rows[BodyState], one: int, two: int) -> None:
    one, two = island_of(bodies, one), island_of(bodies, two)
    bodies[max(one, two)].island = min(one, two)


@kernel
def is_active(body: BodyState) -> bool:
    return not body.asleep if body.kind >= BodyKind.DYNAMIC else is_moving(body)


@kernel
def wake_touched(pairs: Rows[Pair], state: State) -> None:
    """What an active body may touch or is hitched to wakes, and then what that may touch."""
    tick, bodies, woke = state.tick[0], state.bodies, True
    while woke:
        woke = False
        for row in range(1, tick.body_count):
            tractor = state.groups[row].coupling.tractor
            if tractor and bodies[row].asleep != bodies[tractor].asleep:
                bodies[row].asleep = bodies[tractor].asleep = False
                woke = True
        for pair in pairs:
            one, two = bodies[pair.one], bodies[pair.two]
            if (is_active(one) or is_active(two)) and may_touch(pair, bodies, tick.length):
                woke |= one.asleep or two.asleep
                one.asleep = two.asleep = False


@kernel
def pass_on_knocks(pairs: Rows[Pair], bodies: Rows[BodyState], tick: float) -> bool:
    """Raises the speed that each free body could get from a blow. Returns whether any rose."""
    rose = False
    for pair in pairs:
        one, two = bodies[pair.one], bodies[pair.two]
        if pair.is_tested and pair.may_touch and min(one.kind, two.kind) >= BodyKind.DYNAMIC:
            for hitter, hit in ((one, two), (two, one)):
                speed = max(length(one.velocity - two.velocity), hitter.knock_speed)
                speed *= hitter.mass / (one.mass + two.mass)
                if (speed - hit.knock_speed) * tick > _LEAST_KNOCK:
                    hit.next_knock_speed, rose = max(hit.next_knock_speed, speed), True
    for pair in pairs[: len(pairs) if rose else 0]:
        for row in (pair.one, pair.two):
            bodies[row].knock_speed = bodies[row].next_knock_speed
    return rose


@kernel
def form_islands(pairs: Rows[Pair], state: State) -> None:
    """Free bodies that are hitched or may touch step together."""
    bodies, count = state.bodies, state.tick[0].body_count
    for row in range(1, count):
        if bodies[row].kind >= BodyKind.DYNAMIC and not bodies[row].asleep:
            bodies[row].island = row
    for row in range(1, count):
        if bodies[row].island and state.groups[row].coupling.tractor:
            join(bodies, row, state.groups[row].coupling.tractor)
    for pair in pairs:
        if bodies[pair.one].island and bodies[pair.two].island and pair.may_touch:
            join(bodies, pair.one, pair.two)
    for row in range(count - 1, 0, -1):  # backward, so that each list ends up in row order
        if bodies[row].island:
            first = island_of(bodies, row)
            bodies[row].island = first
            if first != row:
                bodies[row].next_in_island = bodies[first].next_in_island
                bodies[first].next_in_island = row


@kernel
def request_rays(row: int, state: State) -> bool:
    """For the wheels whose tyres meet the ground by a ray."""
    body, group = state.bodies[row], state.groups[row]
    if not (group.has_ray_tyres or group.wants_rays):
        return False
    group.wants_rays = group.has_ray_tyres
    for wheel in wheels_of(group, state):
        ray, suspension, tyre = wheel.ray, wheel.suspension, wheel.tyre.params
        reach = 1.5 * tyre.radius + suspension.params.droop_travel + suspension.state.travel
        ray.start = body.position + to_world(body.axes, suspension.state.hub)
        ray.end = ray.start - body.axes.up * reach
        ray.is_wanted = tyre.contact == ContactKind.RAY
    return group.wants_rays


@with_fixed_types
@entry_kernel
def survey(state: State) -> int:
    """Returns a `Request`. After one for room, call it again."""
    tick, bodies = state.tick[0], state.bodies
    tick.phase, tick.row, tick.end_row = Phase.INDEPENDENT, 1, tick.body_count
    tick.stage = Stage.GATHER
    for body in bodies[1 : tick.body_count]:
        body.start_position, body.start_axes = body.position, body.axes
        body.start_velocity = body.velocity
        body.first_neighbour = body.neighbour_count = body.island = body.next_in_island = 0
        body.hull_near, body.is_independent = False, True
        body.knock_speed = body.next_knock_speed = 0.0
    for attempt in range(_KNOCK_ROUNDS):
        tick.pair_count = find_pairs(state)
        if tick.pair_count > len(state.pairs):
            return Request.ROOM.value
        pairs = state.pairs[: tick.pair_count]
        wake_touched(pairs, state)
        if attempt == _KNOCK_ROUNDS - 1 or not pass_on_knocks(pairs, bodies, tick.length):
            break
    form_islands(state.pairs[: tick.pair_count], state)
    list_neighbours(state.pairs[: tick.pair_count], state)
    request = Request.DONE
    for row in range(1, tick.body_count):
        if bodies[row].kind == BodyKind.WHEELED and not bodies[row].asleep:
            wants_rays = request_rays(row, state)
            request = Request.RAYS if wants_rays else request
            if wants_rays or state.groups[row].hooked:
                bodies[bodies[row].island].is_independent = False
    return request.value
