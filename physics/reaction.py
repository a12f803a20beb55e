"""Gives a body that the substeps treated as immovable what the wheels did to it.

Bullet's resting contacts shiver and creep under a load, and a car on top would feel that. So a
loose body that has stayed put under a steady load is held still, as static friction would hold
it, until that load changes or something hits it.
"""

from physics.chassis.rigid_body import BodyKind, BodyState, push, update_mobility
from physics.kernel import kernel
from physics.vector import ZERO, Vec3, length

_SMOOTHING_TIME = 0.1  # s
_LOAD_CHANGE = 0.03  # of the body's weight
_SEATING_TIME = 0.4  # s
_SLEEP_TIME = 1.0  # s
_SEATING_DISTANCE = 0.005  # m
_JUST_HIT_SPEED = 0.05  # m/s


@kernel
def take_reaction(body: BodyState, gravity: Vec3, tick: float) -> None:
    seat = body.seat
    share = min(tick / _SMOOTHING_TIME, 1.0)
    seat.reaction += (body.reaction - seat.reaction) * share
    seat.moment += (body.reaction_moment - seat.moment) * share
    change = length(seat.reaction - seat.held_reaction)
    change += length(seat.moment - seat.held_moment) / body.reach
    is_steady = change <= _LOAD_CHANGE * body.mass * length(gravity) * tick
    if body.asleep and is_steady and body.kind == BodyKind.DYNAMIC:
        return

    if not is_steady:
        seat.time = 0.0
    if body.asleep or seat.time == 0.0:
        seat.held_reaction, seat.held_moment = seat.reaction, seat.moment
    body.asleep = False
    if body.kind == BodyKind.DYNAMIC and has_stayed(body, tick, _SEATING_TIME):
        hold_still(body)
    else:
        update_mobility(body)
        push(body, body.reaction, body.reaction_moment)
        body.velocity_changed = True


@kernel
def has_stayed(body: BodyState, tick: float, duration: float) -> bool:
    """By how far it has got, as its speed from tick to tick is mostly Bullet's shivering."""
    seat = body.seat
    turn = length(body.axes.up - seat.axes.up) + length(body.axes.left - seat.axes.left)
    seat.time += tick
    if length(body.position - seat.position) + turn > _SEATING_DISTANCE:
        seat.position, seat.axes, seat.time = body.position, body.axes, 0.0
    return seat.time > duration and length(body.velocity) < _JUST_HIT_SPEED


@kernel
def hold_still(body: BodyState) -> None:
    seat = body.seat
    body.asleep, body.velocity_changed = True, False
    body.velocity = body.angular_velocity = ZERO
    seat.held_reaction, seat.held_moment, seat.time = seat.reaction, seat.moment, 0.0


@kernel
def settle(body: BodyState, tick: float) -> None:
    """Puts an unloaded body to sleep. Its shivering can keep Bullet from ever doing so."""
    if body.island == 0 and has_stayed(body, tick, _SLEEP_TIME):
        hold_still(body)
