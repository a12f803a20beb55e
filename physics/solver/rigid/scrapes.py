"""Tells a vehicle what its body and its stand have borne."""

import math

from physics.chassis.rigid_body import BodyKind
from physics.chassis.skid import note_scrape
from physics.numerics import kernel, length, to_local
from physics.numerics.kernels import shared_kernel
from physics.solver.constraint import Constraint, ConstraintKind, PartKind
from physics.solver.rigid.rows import speed_of, total_impulse
from physics.solver.state import State, skid_range


@kernel
def report_contact(contact: Constraint, state: State, step: float) -> None:
    bodies, wheels = state.bodies, state.wheel_speeds
    impulse = contact.normal.impulse
    along = speed_of(contact.tangent, contact, bodies, wheels)
    across = speed_of(contact.bitangent, contact, bodies, wheels)
    slide = contact.tangent.direction * along + contact.bitangent.direction * across
    for end, other, sign in ((contact.one, contact.two, 1.0), (contact.two, contact.one, -1.0)):
        body, group = bodies[end.body], state.groups[end.body]
        if body.kind != BodyKind.WHEELED:
            continue
        body.hull_near = True
        if end.kind == PartKind.FOOT:
            group.coupling.force += total_impulse(contact) * (sign / step)
        if end.kind != PartKind.HULL:
            continue
        points, place = state.skid_points[skid_range(group)], to_local(body.axes, end.arm)
        nearest, least = 0, math.inf
        for index, each in enumerate(points):
            if not each.is_stand and length(each.local - place) < least:
                nearest, least = index, length(each.local - place)
        point, group.scraping = points[nearest], True
        note_scrape(point, place, impulse, contact.approach_speed, slide * sign, other.tag)


@shared_kernel
def report_contacts(state: State, step: float) -> None:
    """Each scrape goes to the nearest skid point."""
    for contact in state.constraints[: state.tick[0].constraint_count]:
        if contact.kind == ConstraintKind.CONTACT and contact.normal.impulse > 0.0:
            report_contact(contact, state, step)
