"""How forces pass between a body and its wheels.

Each substep starts from the last one's forces and corrects them. All of a group's wheels are
corrected from the same velocities, so that left and right are treated exactly alike. That is Jacobi
iteration, kept stable by mass splitting: each of n wheels sees 1/n of the body's mass.

The part of a tyre's force along the travel axis goes to the wheel, and the rest to the body.
"""

from physics.chassis.rigid_body import BodyState, mobility, point_velocity
from physics.numerics import (
    Vec3,
    anywhere,
    cross,
    dot,
    kernel,
    only,
    total,
    transformed,
    where,
)
from physics.suspension.records import Suspension
from physics.tyre.records import Contact


@kernel
def body_speed(suspension: Suspension, body: BodyState) -> float:
    """m/s of the body at the wheel, along the travel axis."""
    state = suspension.state
    return dot(body.velocity, state.travel_axis) + dot(body.angular_velocity, state.travel_lever)


@kernel
def contact_velocity(suspension: Suspension, contact: Contact, body: BodyState) -> Vec3:
    """m/s of the wheel over the ground through the substep, at the contact, less its spin."""
    velocity = point_velocity(body, contact.arm)
    travel_speed = suspension.state.wheel_speed - body_speed(suspension, body)
    velocity += suspension.state.travel_axis * travel_speed
    if anywhere(suspension.params.has_linkage):
        links = suspension.links.state
        velocity += links.scrub * travel_speed + links.opposite_velocity
    if anywhere(contact.ground > 0):
        velocity -= contact.ground_velocity * where(contact.ground > 0, 1.0, 0.0)
    return velocity + contact.chord_velocity


@kernel
def update_spring_mobility(suspension: Suspension, body: BodyState, wheel_count: int) -> None:
    lever = suspension.state.travel_lever
    of_body = mobility(body, suspension.state.travel_axis, lever)
    suspension.state.mobility = wheel_count * of_body + 1.0 / suspension.params.mass


@kernel
def update_contact_mobility(
    suspension: Suspension,
    contact: Contact,
    body: BodyState,
    wheel_count: int,
) -> None:
    """Works out how the contact yields along each of its three axes."""
    up, arm = suspension.state.travel_axis, contact.arm
    lever, per_wheel_mass = suspension.state.travel_lever, 1.0 / suspension.params.mass
    for axis in (contact.normal, contact.longitudinal, contact.lateral):
        to_wheel = dot(axis.direction, up)
        moment = cross(arm, axis.direction) - lever * to_wheel
        of_body = dot(moment, transformed(body.inverse_inertia, moment))
        of_body += (1.0 - to_wheel * to_wheel) * (1.0 / body.mass)
        axis.mobility = wheel_count * of_body + to_wheel * to_wheel * per_wheel_mass

    normal = contact.normal.direction
    to_wheel = dot(normal, up)
    turn_by_spring = transformed(body.inverse_inertia, lever) + body.heave_coupling
    of_body = dot(turn_by_spring, cross(arm, normal) - lever * to_wheel)
    suspension.state.shared_mobility = wheel_count * of_body - to_wheel * per_wheel_mass


@kernel
def contact_force(contact: Contact) -> Vec3:
    """N on the tyre, as applied so far."""
    longitudinal, lateral, normal = contact.longitudinal, contact.lateral, contact.normal
    friction = longitudinal.direction * longitudinal.force + lateral.direction * lateral.force
    return friction + normal.direction * normal.force


@kernel
def share_impulses(
    suspension: Suspension,
    contact: Contact,
    on_tyre: Vec3,
    in_spring: float,
) -> tuple[Vec3, Vec3]:
    """Gives the wheel its part of two impulses. Returns the body's, and its moment."""
    up = suspension.state.travel_axis
    to_wheel = dot(on_tyre, up) - in_spring
    suspension.state.wheel_speed += to_wheel / suspension.params.mass
    moment = cross(contact.arm, on_tyre) - suspension.state.travel_lever * to_wheel
    return total(contact, on_tyre - up * to_wheel), total(contact, moment)


@kernel
def jack_by_friction(suspension: Suspension, on_tyre: Vec3, step: float) -> float:
    """Adds to the suspension's force what its links take of a friction impulse. Returns that."""
    in_spring = 0.0 * on_tyre.x
    if anywhere(suspension.params.has_linkage):
        in_spring = -dot(on_tyre, suspension.links.state.scrub)
        only(suspension.state, suspension.params.has_linkage).force += in_spring / step
    return in_spring
