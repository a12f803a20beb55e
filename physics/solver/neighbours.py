"""Finds which bodies are near each other: sweep and prune along x."""

from physics.chassis.rigid_body import (
    MAX_NEIGHBOURS,
    BodyKind,
    BodyState,
    box_seen_from,
    is_moving,
    swept_shape,
)
from physics.collision.tree import overlaps
from physics.collision.triangles import OrientedBox, box_touches, world_extent
from physics.numerics import Rows, absolute, kernel, length, splat
from physics.solver.state import State, SweepEntry, triangle_range

_MARGIN = 0.1  # m


@kernel
def update_bounds(entry: SweepEntry, body: BodyState, tick: float) -> None:
    shift = body.velocity * tick
    if body.kind == BodyKind.WHEELED:
        centre = body.position + shift * 0.5
        extent = splat(body.reach + _MARGIN) + absolute(shift) * 0.5
    else:
        box = swept_shape(body, shift, body.angular_velocity * tick, _MARGIN)
        centre, extent = box.centre, world_extent(box)
    entry.bounds.low, entry.bounds.high = centre - extent, centre + extent
    entry.moving = is_moving(body) if body.kind <= BodyKind.KINEMATIC else not body.asleep


@kernel
def sort_by_low_x(entries: Rows[SweepEntry]) -> None:
    """Insertion sort: the order hardly changes from tick to tick."""
    for index in range(1, len(entries)):
        while index > 0 and entries[index - 1].bounds.low.x > entries[index].bounds.low.x:
            one, two = entries[index - 1], entries[index]
            one.bounds.low, two.bounds.low = two.bounds.low, one.bounds.low
            one.bounds.high, two.bounds.high = two.bounds.high, one.bounds.high
            one.body, two.body = two.body, one.body
            one.moving, two.moving = two.moving, one.moving
            index -= 1


@kernel
def add_neighbour(body: BodyState, row: int, other: BodyState, other_moves: bool) -> None:
    """Lists a neighbour, in row order so that results do not depend on the sweep's."""
    if body.kind <= BodyKind.KINEMATIC:
        return
    # Bullet wakes its own bodies on contact, but is not stepped while they all sleep.
    is_pushed = other.kind == BodyKind.KINEMATIC or body.kind == BodyKind.WHEELED
    if body.asleep and other_moves and is_pushed and other.kind != BodyKind.WHEELED:
        body.asleep, body.velocity_changed = False, True
    index = body.neighbour_count
    if index < MAX_NEIGHBOURS:
        body.neighbour_count += 1
        while index > 0 and body.neighbours[index - 1] > row:
            body.neighbours[index] = body.neighbours[index - 1]
            index -= 1
        body.neighbours[index] = row


@kernel
def find_neighbours(entries: Rows[SweepEntry], bodies: Rows[BodyState], tick: float) -> None:
    for entry in entries:
        update_bounds(entry, bodies[entry.body], tick)
    sort_by_low_x(entries)
    for index, one in enumerate(entries):
        low, high = one.bounds.low, one.bounds.high
        for two in entries[index + 1 :]:
            if two.bounds.low.x > high.x:
                break
            if overlaps(two.bounds, low, high):
                add_neighbour(bodies[one.body], two.body, bodies[two.body], two.moving)
                add_neighbour(bodies[two.body], one.body, bodies[one.body], one.moving)


@kernel
def touches_body(box: OrientedBox, other: BodyState, state: State) -> bool:
    """Whether a box meets another body's shape at any time in the tick."""
    local_box = box_seen_from(other, box, state.tick[0].length)
    if length(local_box.centre) > other.reach + length(local_box.half):
        return False
    for triangle in state.body_triangles[triangle_range(other)]:
        if box_touches(local_box, triangle):
            return True
    return False
