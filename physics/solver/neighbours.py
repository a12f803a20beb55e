"""Finds which bodies may touch in this tick: sweep and prune along x, then their boxes."""

from physics.chassis.rigid_body import BodyKind, BodyState, swept_shape
from physics.collision.tree import overlaps
from physics.collision.triangles import OrientedBox, boxes_touch, swept, world_extent
from physics.numerics import Rows, absolute, kernel, length, splat
from physics.solver.state import Pair, State, SweepEntry

_MARGIN = 0.1  # m


@kernel
def path_in_tick(body: BodyState, tick: float) -> OrientedBox:
    """A box round the body and its wheels, wherever it goes or is knocked to in this tick."""
    shift, margin = body.velocity * tick, 0.5 * _MARGIN + body.knock_speed * tick
    if body.kind != BodyKind.WHEELED:
        return swept_shape(body, shift, body.angular_velocity * tick, margin)
    margin += length(body.angular_velocity) * body.reach * tick
    return swept(OrientedBox(body.position, body.axes, body.extent), shift, margin)


@kernel
def update_bounds(entry: SweepEntry, body: BodyState, tick: float) -> None:
    if body.kind == BodyKind.WHEELED:
        shift = body.velocity * tick
        centre = body.position + shift * 0.5
        extent = splat(body.reach + _MARGIN + body.knock_speed * tick) + absolute(shift) * 0.5
    else:
        box = path_in_tick(body, tick)
        centre, extent = box.centre, world_extent(box)
    entry.bounds.low, entry.bounds.high = centre - extent, centre + extent


@kernel
def sort_by_low_x(entries: Rows[SweepEntry]) -> None:
    """Insertion sort: the order hardly changes from tick to tick."""
    for index in range(1, len(entries)):
        while index > 0 and entries[index - 1].bounds.low.x > entries[index].bounds.low.x:
            one, two = entries[index - 1], entries[index]
            one.bounds.low, two.bounds.low = two.bounds.low, one.bounds.low
            one.bounds.high, two.bounds.high = two.bounds.high, one.bounds.high
            one.body, two.body = two.body, one.body
            index -= 1


@kernel
def can_meet(one: int, two: int, state: State) -> bool:
    first, second = state.bodies[one], state.bodies[two]
    if min(first.kind, second.kind) < BodyKind.DYNAMIC:
        return max(first.kind, second.kind) >= BodyKind.DYNAMIC
    is_hitched = state.groups[one].coupling.tractor == two
    is_hitched |= state.groups[two].coupling.tractor == one
    return not (first.is_ghost or second.is_ghost or is_hitched)


@kernel
def add_pair(one: int, two: int, state: State, count: int) -> int:
    if not can_meet(one, two, state):
        return count
    if count < len(state.pairs):
        pair = state.pairs[count]
        pair.one, pair.two, pair.is_tested = one, two, False
    return count + 1


@kernel
def find_pairs(state: State) -> int:
    """Lists those whose bounds overlap. The count can exceed the room for them."""
    tick, bodies, count = state.tick[0], state.bodies, 0
    entries = state.sweep[: tick.sweep_count]
    for entry in entries:
        update_bounds(entry, bodies[entry.body], tick.length)
    sort_by_low_x(entries)
    following, has_ghosts = len(entries), False
    for index in range(len(entries) - 1, -1, -1):
        one, body = entries[index], bodies[entries[index].body]
        low, high, one.next_solid = one.bounds.low, one.bounds.high, following
        following = following if body.is_ghost else index
        has_ghosts |= body.is_ghost
        if has_ghosts and body.kind >= BodyKind.DYNAMIC:  # a crowd of them would cost its square
            later = one.next_solid
            while later < len(entries) and entries[later].bounds.low.x <= high.x:
                if overlaps(entries[later].bounds, low, high):
                    count = add_pair(one.body, entries[later].body, state, count)
                later = entries[later].next_solid
            continue
        for two in entries[index + 1 :]:
            if two.bounds.low.x > high.x:
                break
            if overlaps(two.bounds, low, high):
                count = add_pair(one.body, two.body, state, count)
    return count


@kernel
def may_touch(pair: Pair, bodies: Rows[BodyState], tick: float) -> bool:
    if not pair.is_tested:
        one, two = path_in_tick(bodies[pair.one], tick), path_in_tick(bodies[pair.two], tick)
        pair.is_tested, pair.may_touch = True, boxes_touch(one, two)
    return pair.may_touch


@kernel
def list_neighbours(pairs: Rows[Pair], state: State) -> None:
    """For the awake bodies. Each list is in row order, so results do not depend on the sweep's."""
    bodies, rows, total = state.bodies, state.neighbours, 0
    for is_counted in (False, True):
        for pair in pairs:
            for row, other in ((pair.one, pair.two), (pair.two, pair.one)):
                body = bodies[row]
                if not (body.island and pair.is_tested and pair.may_touch):
                    continue
                if not is_counted:
                    body.first_neighbour -= 1  # minus the count, until it has its place
                    continue
                if body.first_neighbour < 0:
                    body.first_neighbour, total = total, total - body.first_neighbour
                index = body.first_neighbour + body.neighbour_count
                body.neighbour_count += 1
                while index > body.first_neighbour and rows[index - 1] > other:
                    rows[index] = rows[index - 1]
                    index -= 1
                rows[index] = other
