"""Gives a body that the substeps treated as immovable what the wheels did to it.

Bullet's resting contacts shiver and creep under a load, and a car on top would feel that. So a
loose body that has stayed put under a steady load is held still, as static friction would hold
it, until that load changes or something hits it.
"""

from physics.chassis.rigid_body import BodyKind, BodyState, apply_impulse, update_mobility
from physics.numerics import ZERO, Vec3, kernel, length

_SMOOTHING_TIME = 0.1  # s, the time constant of the smoothed load
_LOAD_CHANGE = 0.03  # of the body's weight: a smaller change counts as steady
_HOLD_TIME = 0.4  # s that a loaded body must stay put to be held still
_SLEEP_TIME = 1.0  # s that an unloaded body must stay put to sleep
_REST_DISTANCE = 0.005  # m, within which a body counts as staying put
_JUST_HIT_SPEED = 0.05  # m/s, above which it has just been hit


@kernel
def take_reaction(body: BodyState, gravity: Vec3, tick: float) -> None:
    rest = body.rest
    share = min(tick / _SMOOTHING_TIME, 1.0)
    rest.reaction += (body.reaction - rest.reaction) * share
    rest.moment += (body.reaction_moment - rest.moment) * share
    change = length(rest.reaction - rest.held_reaction)
    change += length(rest.moment - rest.held_moment) / body.reach
    is_steady = change <= _LOAD_CHANGE * body.mass * length(gravity) * tick
    if body.asleep and is_steady and body.kind == BodyKind.DYNAMIC:
        return

    if not is_steady:
        rest.time = 0.0
    if body.asleep or rest.time == 0.0:
        rest.held_reaction, rest.held_moment = rest.reaction, rest.moment
    body.asleep = False
    if body.kind == BodyKind.DYNAMIC and has_stayed(body, tick, _HOLD_TIME):
        hold_still(body)
    else:
        update_mobility(body)
        apply_impulse(body, body.reaction, body.reaction_moment)
        body.velocity_changed = True


@kernel
def has_stayed(body: BodyState, tick: float, duration: float) -> bool:
    """Judged by the distance moved, as a body's speed at rest is mostly Bullet's jitter."""
    rest = body.rest
    turn = length(body.axes.up - rest.axes.up) + length(body.axes.left - rest.axes.left)
    rest.time += tick
    if length(body.position - rest.position) + turn > _REST_DISTANCE:
        rest.position, rest.axes, rest.time = body.position, body.axes, 0.0
    return rest.time > duration and length(body.velocity) < _JUST_HIT_SPEED


@kernel
def hold_still(body: BodyState) -> None:
    rest = body.rest
    body.asleep, body.velocity_changed = True, False
    body.velocity = body.angular_velocity = ZERO
    rest.held_reaction, rest.held_moment, rest.time = rest.reaction, rest.moment, 0.0


@kernel
def sleep_if_settled(body: BodyState, tick: float) -> None:
    """Puts an unloaded body to sleep. Its shivering can keep Bullet from ever doing so."""
    if body.island == 0 and has_stayed(body, tick, _SLEEP_TIME):
        hold_still(body)
