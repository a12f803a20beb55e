"""The forces that pass through a linkage, by virtual work on its table's derivatives.

A wheel's mass still rises along the body's z. What the linkage changes is the path of the tread,
whose part beyond that axis is the `scrub`, and the stroke of the spring and damper. The tyre's
forces act along the same path that gives its slip, so the links do no net work.
"""

from physics.chassis.rigid_body import BodyState, mobility, response
from physics.numerics import (
    Rows,
    Vec3,
    clamp,
    copysign,
    cross,
    dot,
    kernel,
    to_local,
    to_world,
    where,
)
from physics.suspension.elements import damper_element, spring_element
from physics.suspension.impulses import contact_force
from physics.suspension.kinematics import side_load_of
from physics.suspension.linkage.rotation import heading_of
from physics.suspension.linkage.table import Node
from physics.suspension.linked_pose import Twist, linked_pose, tread_path
from physics.suspension.records import LinkSlopes, Suspension
from physics.tyre.records import Contact, Tyre

_UP = Vec3(0.0, 0.0, 1.0)


@kernel
def _keep(slopes: LinkSlopes, twist: Twist) -> None:
    slopes.hub, slopes.turn, slopes.spring, slopes.damper = twist


@kernel
def follow_linkage(
    suspension: Suspension, tyre: Tyre, opposite_travel: float, nodes: Rows[Node], is_seen: bool
) -> None:
    """Poses the wheel at its present travel and steer.

    No force needs the steer angle or the slopes by steer, so they wait until the wheel `is_seen`.
    """
    state, links = suspension.state, suspension.links
    pose = linked_pose(
        suspension.params,
        links.params,
        nodes,
        state.travel,
        state.steered_angle,
        opposite_travel,
        side_load_of(tyre),
    )
    state.hub, state.axle, links.state.spring_travel = pose.hub, pose.axle, pose.spring
    _keep(links.state.by_travel, pose.by_travel)
    _keep(links.state.by_opposite, pose.by_opposite)
    if is_seen:
        state.steer_angle = heading_of(pose.axle)
        _keep(links.state.by_steer, pose.by_steer)


@kernel
def _held(tyre: Tyre) -> float:
    """1 if the brake makes the wheel turn with its carrier."""
    return where(tyre.state.spin.locked & (tyre.state.spin.brake_torque > 0.0), 1.0, 0.0)


@kernel
def _carrier_torque(suspension: Suspension, tyre: Tyre) -> float:
    """N m on the carrier about the axle, beyond what `tread_path` carries.

    A slipping brake drags it forward, and a live axle's housing takes the drive's reaction. A held
    wheel passes a driveshaft's torque on to it. The spin is solved at the rolling radius, but the
    ground pushes at the loaded one, and only that moment reaches the carrier.
    """
    spin, live = tyre.state.spin, where(suspension.links.params.is_live, 1.0, 0.0)
    slipping = copysign(spin.brake_torque, spin.speed) - tyre.motor_torque
    torque = (
        where(_held(tyre) > 0.0, spin.driveline_torque, slipping) - live * spin.driveline_torque
    )
    return torque * (tyre.params.radius - tyre.state.contact.deflection) / tyre.rolling_radius


@kernel
def _path(suspension: Suspension, tyre: Tyre, slopes: LinkSlopes) -> Vec3:
    arm = tyre.state.contact.local_point - suspension.state.hub
    arm = arm * where(tyre.state.contact.touching, 1.0, 0.0)
    return tread_path(slopes.hub, slopes.turn, suspension.state.axle, arm, _held(tyre))


@kernel
def load_links(
    suspension: Suspension,
    tyre: Tyre,
    opposite_speed: float,
    shaft_torque: float,
    body: BodyState,
    wheel_count: int,
    step: float,
) -> None:
    """Once the contact is found: the paths and mobilities, and the forces that are known by then.

    `shaft_torque` is this wheel's part of what a live axle's pinion takes, in N m about x.
    """
    params, state, contact = suspension.params, suspension.state, tyre.state.contact
    links = suspension.links.state
    own, opposite = links.by_travel, links.by_opposite
    links.scrub = scrub = to_world(body.axes, _path(suspension, tyre, own) - _UP)
    across = to_world(body.axes, _path(suspension, tyre, opposite))
    links.opposite_velocity = across * opposite_speed
    links.normal_jacking = dot(contact.normal.direction, scrub)
    _update_mobility(suspension, contact, across, body, wheel_count)

    on_tyre = contact_force(contact) * where(contact.touching, 1.0, 0.0)
    friction = on_tyre - contact.normal.direction * dot(on_tyre, contact.normal.direction)
    torque = state.axle * _carrier_torque(suspension, tyre)
    torque = Vec3(torque.x + shaft_torque, torque.y, torque.z)

    # The spring is taken at mid-substep. Only this wheel's change of speed is implicit.
    speed = own.spring * state.travel_speed + opposite.spring * opposite_speed
    stroke = links.spring_travel - state.equaliser + 0.5 * step * speed
    spring, rate = spring_element(params, params.motion_ratio * stroke)
    links.spring_force = spring = spring * params.motion_ratio
    links.slope = slope = (
        0.5 * step * rate * (params.motion_ratio * own.spring) * (params.motion_ratio * own.spring)
    )
    through_links = dot(friction, scrub) + dot(torque, own.turn)
    links.force = spring * own.spring - slope * state.travel_speed - through_links

    links.damper_offset = opposite_speed * opposite.damper / clamp(own.damper, 1e-3, 1e3)
    speed = params.damper_motion_ratio * own.damper * (state.travel_speed + links.damper_offset)
    damper = damper_element(params, speed).force * params.damper_motion_ratio
    through_links = dot(on_tyre, across) + dot(torque, opposite.turn)
    links.opposite_force = spring * opposite.spring + damper * opposite.damper - through_links


@kernel
def _update_mobility(
    suspension: Suspension, contact: Contact, across: Vec3, body: BodyState, wheel_count: int
) -> None:
    """As `update_contact_mobility`, on the linkage's path.

    The two tyres of a beam push on both travels at once, so each counts both paths in full.
    """
    state, per_wheel_mass = suspension.state, 1.0 / suspension.params.mass
    up, lever = state.travel_axis, state.travel_lever
    path = up + suspension.links.state.scrub
    for axis in (contact.longitudinal, contact.lateral, contact.normal):
        to_wheel = dot(axis.direction, path)
        moment = cross(contact.arm, axis.direction) - lever * to_wheel
        of_body = mobility(body, axis.direction - up * to_wheel, moment)
        reach = abs(to_wheel) + abs(dot(axis.direction, across))
        axis.mobility = wheel_count * of_body + reach * reach * per_wheel_mass

    normal = contact.normal.direction
    to_wheel = dot(normal, path)
    by_spring, turn_by_spring = response(body, up, lever)
    of_body = dot(by_spring, normal - up * to_wheel)
    of_body += dot(turn_by_spring, cross(contact.arm, normal) - lever * to_wheel)
    state.shared_mobility = wheel_count * of_body - to_wheel * per_wheel_mass


@kernel
def steering_moment(suspension: Suspension, tyre: Tyre, body: BodyState) -> float:
    """N m per radian of nominal steer: the work of the tyre and the spring as the rack moves.

    That holds the trail, the scrub radius, and the lift that caster and kingpin inclination give.
    """
    links, contact, slip = suspension.links.state, tyre.state.contact, tyre.state.slip
    by_steer = links.by_steer
    moment = contact.normal.direction * slip.mz + contact.longitudinal.direction * slip.mx
    of_ground = dot(to_local(body.axes, contact_force(contact)), _path(suspension, tyre, by_steer))
    of_ground += dot(to_local(body.axes, moment), by_steer.turn)
    of_carrier = _carrier_torque(suspension, tyre) * dot(suspension.state.axle, by_steer.turn)
    return of_ground + of_carrier - links.spring_force * by_steer.spring
