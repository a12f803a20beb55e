"""Starts each contact from the force that it had in the last substep."""

from physics.chassis.rigid_body import BodyState
from physics.numerics import Rows, clamp, dot, kernel, length, norm, to_local
from physics.solver.constraint import (
    REMEMBERED,
    Constraint,
    ConstraintKind,
    Remembered,
    WheelSpeeds,
)
from physics.solver.rigid.rows import set_impulse, speed_of, total_impulse

_SAME_PLACE = 0.1  # m
_SAME_NORMAL = 0.9  # cosine


@kernel
def is_remembered(constraint: Constraint) -> bool:
    """The tyre itself remembers its forces."""
    return constraint.kind != ConstraintKind.TREAD and constraint.kind != ConstraintKind.TRAVEL_STOP


@kernel
def remember(contact: Constraint, body: BodyState, memory: Rows[Remembered], step: float) -> None:
    if is_remembered(contact) and contact.normal.impulse > 0.0 and body.remembered < REMEMBERED:
        kept = memory[contact.one.body * REMEMBERED + body.remembered]
        kept.other, kept.wheel = contact.two.body, contact.one.wheel
        kept.local_point, kept.normal = (
            to_local(body.axes, contact.one.arm),
            contact.normal.direction,
        )
        kept.force = total_impulse(contact) * (1.0 / step)
        body.remembered += 1


@kernel
def recall(
    contacts: Rows[Constraint], kept: Remembered, row: int, body: BodyState, step: float
) -> None:
    """Notes a remembered force on the nearest like contact, as its `first_guess`."""
    best, least = -1, _SAME_PLACE
    for index, contact in enumerate(contacts):
        if (contact.one.body, contact.one.wheel, contact.two.body) == (row, kept.wheel, kept.other):
            distance = length(to_local(body.axes, contact.one.arm) - kept.local_point)
            is_like = (
                is_remembered(contact) and dot(contact.normal.direction, kept.normal) > _SAME_NORMAL
            )
            if is_like and distance < least:
                best, least = index, distance
    if best >= 0:
        contacts[best].first_guess += kept.force * step


@kernel
def apply_guesses(
    contacts: Rows[Constraint], share: float, bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> None:
    for contact in contacts:
        guess = contact.first_guess * share
        if length(contact.first_guess) > 0.0:
            load = max(dot(guess, contact.normal.direction), 0.0)
            x, y = dot(guess, contact.tangent.direction), dot(guess, contact.bitangent.direction)
            grip = min(1.0, contact.friction * load / max(norm(x, y), 1e-300))
            for row, impulse in (
                (contact.normal, load),
                (contact.tangent, x * grip),
                (contact.bitangent, y * grip),
            ):
                set_impulse(row, contact, impulse, bodies, wheels)


@kernel
def guessed_power(
    contacts: Rows[Constraint], bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> float:
    """J: the guessed impulses, times the speeds by which their rows exceed their targets."""
    work = 0.0
    for contact in contacts:
        if length(contact.first_guess) > 0.0:
            for row in (contact.normal, contact.tangent, contact.bitangent):
                excess = speed_of(row, contact, bodies, wheels) + row.softness * row.impulse
                work += dot(contact.first_guess, row.direction) * (excess - row.target)
    return work


@kernel
def warm_start_contacts(
    contacts: Rows[Constraint], bodies: Rows[BodyState], wheels: Rows[WheelSpeeds]
) -> None:
    """Applies the guesses, scaled down to where they would begin to add energy.

    The kinetic energy is a parabola in that scale, so two of its slopes give its lowest point. At
    rest the scale is 1.
    """
    share, before = 1.0, 0.0
    for attempt in range(2):
        slope = guessed_power(contacts, bodies, wheels)
        if attempt:
            if not slope > 0.0:
                return
            share = clamp(before / min(before - slope, -1e-300), 0.0, 1.0)
        before = slope
        apply_guesses(contacts, share, bodies, wheels)
