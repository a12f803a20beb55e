"""Decides, after the substeps, what Bullet must see and in how many steps it must take the tick."""

import math

from physics.chassis.rigid_body import (
    BodyKind,
    BodyState,
    pose_at,
    swept_shape,
)
from physics.collision.triangles import OrientedBox, box_touches
from physics.numerics import kernel, length, orthonormalised
from physics.solver.group_row import GroupRow
from physics.solver.neighbours import touches_body
from physics.solver.reaction import sleep_if_settled, take_reaction
from physics.solver.state import State, near_range

_HULL_MARGIN = 0.015  # m, a little more than Bullet's own round the hull
_MOST_CLOSING = 0.2  # m in one of Bullet's steps; deeper overlaps throw cars into the air
_MOST_STEPS = 32


@kernel
def hull_path(body: BodyState, tick: float) -> OrientedBox:
    shift, turn = body.mean_velocity * tick, body.mean_angular_velocity * tick
    return swept_shape(body, shift, turn, _HULL_MARGIN)


@kernel
def check_hull_on_ground(body: BodyState, group: GroupRow, state: State) -> None:
    """Uses the triangles gathered for the skid points, so it must run before they are replaced."""
    if group.near_count:
        box = hull_path(body, state.tick[0].length)
        for near in state.near[near_range(group)]:
            if near.owner == 0 and box_touches(box, near.world):
                body.hull_near = True
                return


@kernel
def closing_speed(row: int, state: State) -> float:
    """Marks hulls that may meet a neighbour in this tick, and returns how fast they close."""
    body, tick = state.bodies[row], state.tick[0].length
    speed = length(body.mean_velocity) if body.hull_near else 0.0
    for other_row in body.neighbours[: body.neighbour_count]:
        other = state.bodies[other_row]
        is_hitched = state.groups[row].coupling.tractor == other_row
        is_hitched |= state.groups[other_row].coupling.tractor == row
        if is_hitched or (body.asleep and (other.asleep or other.kind == BodyKind.STATIC)):
            continue
        if touches_body(hull_path(body, tick), other, state):
            body.hull_near = other.hull_near = True
            speed = max(speed, length(body.mean_velocity - other.velocity))
    return speed


@kernel
def hand_over(state: State) -> None:
    tick = state.tick[0]
    is_needed, speed = False, 0.0
    for row in range(1, tick.body_count):
        if state.bodies[row].kind == BodyKind.WHEELED:
            speed = max(speed, closing_speed(row, state))
    for body in state.bodies[1 : tick.body_count]:
        if body.kind == BodyKind.KINEMATIC:
            position, axes = pose_at(body, tick.length)
            body.position, body.axes = position, orthonormalised(axes)
        elif body.kind >= BodyKind.DYNAMIC:
            if length(body.reaction) > 0.0:
                take_reaction(body, tick.gravity, tick.length)
            elif tick.may_sleep and body.kind == BodyKind.DYNAMIC and not body.asleep:
                sleep_if_settled(body, tick.length)
            if body.kind == BodyKind.DYNAMIC:
                for row in body.neighbours[: body.neighbour_count]:
                    state.bodies[row].hull_near |= state.bodies[row].kind == BodyKind.KINEMATIC
            is_needed |= body.hull_near if body.kind == BodyKind.WHEELED else not body.asleep
    steps = min(max(math.ceil(speed * tick.length / _MOST_CLOSING), 1), _MOST_STEPS)
    tick.bullet_steps = steps if is_needed else 0
