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
_SEATING_DISTANCE = 0.005  # m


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

    turn = length(body.axes.up - seat.axes.up) + length(body.axes.left - seat.axes.left)
    seat.time += tick
    if not is_steady or length(body.position - seat.position) + turn > _SEATING_DISTANCE:
        seat.position, seat.axes, seat.time = body.position, body.axes, 0.0
        seat.held_reaction, seat.held_moment = seat.reaction, seat.moment
    body.asleep = body.kind == BodyKind.DYNAMIC and seat.time > _SEATING_TIME
    if body.asleep:
        body.velocity = body.angular_velocity = ZERO
        seat.held_reaction, seat.held_moment, seat.time = seat.reaction, seat.moment, 0.0
    else:
        update_mobility(body)
        push(body, body.reaction, body.reaction_moment)
    body.velocity_changed = not body.asleep
