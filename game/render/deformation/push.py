"""Moves the drawn wheel off what would come too near its rim."""

import math

from game.render.deformation.state import NO_GRANT, Contact, Frame, Shortfall, Tyre
from game.render.deformation.wedge import towards
from physics.numerics import ZERO, Rows, Vec3, clamp, dot, kernel, length, to_world

SWEEPS = 4  # over the contacts, for a wheel that is pressed into a corner
NOTICEABLE = 0.001  # m


@kernel
def rim_of(tyre: Tyre) -> float:
    """0 if unknown."""
    override = tyre.profile.rim_radius_override
    return min(override, tyre.radius) if override > 0.0 else tyre.rim_radius


@kernel
def push_off(tyre: Tyre, contacts: Rows[Contact], frame: Frame) -> bool:
    """Sets the push, and leaves each contact the dent that remains. False while the push fades.

    The push answers to this frame's contacts at their full depth, so that neither the speed nor
    the limit of a dent holds it back.
    """
    if tyre.tier == NO_GRANT:
        fade = math.inf if tyre.fresh else tyre.profile.depth_fade_speed * frame.dt
        tyre.push = at_most(tyre.push, max(length(tyre.push) - fade, 0.0))
        return length(tyre.push) == 0.0
    wanted = clearing_push(tyre, contacts)
    push, cause = at_most(wanted, tyre.profile.max_push), Shortfall.PUSH_LIMIT
    if rim_of(tyre) == 0.0:
        push, cause = ZERO, Shortfall.NO_RIM
    elif not frame.may_push:
        push, cause = ZERO, Shortfall.DECLINED
    tyre.push = to_world(tyre.axes, push)

    missing, beyond = length(wanted - push), 0.0
    for contact in contacts:
        dent = contact.dent + dot(push, towards(contact))
        contact.dent = clamp(dent, 0.0, tyre.profile.max_deflection)
        beyond = max(beyond, dent - contact.dent)
    if missing > NOTICEABLE:
        note_shortfall(tyre, cause, missing)
    elif beyond > NOTICEABLE:
        note_shortfall(tyre, Shortfall.DENT_LIMIT, beyond)
    else:
        tyre.shortfall = Shortfall.NONE
    return True


@kernel
def clearing_push(tyre: Tyre, contacts: Rows[Contact]) -> Vec3:
    """In the wheel's frame: what leaves the rubber margin at every contact."""
    push, wall = ZERO, tyre.radius - rim_of(tyre)
    for _ in range(SWEEPS):
        for contact in contacts:
            room = max(wall * math.cos(contact.tilt) - tyre.profile.rubber_margin, 0.0)
            inwards = towards(contact)
            push -= inwards * max(contact.dent + dot(push, inwards) - room, 0.0)
    return push


@kernel
def at_most(vector: Vec3, size: float) -> Vec3:
    return vector * min(size / max(length(vector), 1e-30), 1.0)


@kernel
def note_shortfall(tyre: Tyre, cause: Shortfall, size: float) -> None:
    """A hit is over before anyone can ask about it, so its worst frame is kept."""
    is_same_hit = tyre.shortfall != Shortfall.NONE
    is_worse = (cause != Shortfall.DENT_LIMIT, size) > (
        tyre.worst_shortfall != Shortfall.DENT_LIMIT,
        tyre.worst_size,
    )
    if is_worse or not is_same_hit:
        tyre.worst_shortfall, tyre.worst_size = cause, size
    tyre.shortfall, tyre.since_shortfall = cause, 0.0
