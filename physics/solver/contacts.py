"""The first stage of a substep: each wheel's pose, and its contact at the end of the substep."""

from physics.chassis.rigid_body import BodyKind, BodyState, point_velocity, update_mobility
from physics.chassis.slide_stability import scale_inertia
from physics.ground.rumble import most_force
from physics.numerics import (
    Axes,
    Vec3,
    abreast,
    anywhere,
    cross,
    dot,
    each_where,
    is_not,
    kernel,
    length,
    only,
    splat,
    to_local,
    to_world,
    turned,
    where,
)
from physics.solver.group_row import GroupRow
from physics.solver.linkages import load_linkages, steer_linkages
from physics.solver.state import State, wheels_of
from physics.solver.wheel_row import WheelRow
from physics.suspension.impulses import body_speed, update_contact_mobility, update_spring_mobility
from physics.suspension.kinematics import side_load_of, sliding_pose, steering_of
from physics.suspension.records import Suspension
from physics.tyre.contact import ContactPoint, Nearby, find_contact
from physics.tyre.patch import add_rumble, choose_material, orient_contact
from physics.tyre.radial import follow_edge
from physics.tyre.records import Contact, Tyre
from physics.tyre.shape import tread_of
from physics.tyre.sinkage import follow_tyre, move_floor, unsunk

_UP = Vec3(0.0, 0.0, 1.0)
_MOST_DROP = 100.0  # m/s2, about, at which a spring can push a wheel down


@kernel
def find_contacts(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    scale_inertia(body, group.slide_stability, group.base_inertia)
    update_mobility(body)
    end_axes = turned(body.axes, body.angular_velocity * step)
    wheels = wheels_of(group, state)
    if group.has_linkage and state.tick[0].hooked:
        steer_linkages(group, wheels, state.linkage_nodes, True)
    for wheel in abreast(wheels):
        suspension = wheel.suspension
        if state.tick[0].hooked:  # otherwise the steering holds for the tick
            suspension.state.steered_angle = steering_of(suspension, group.inputs.steer)
        end_hub = pose_wheel(suspension, wheel.tyre, body.axes, step)
        fall = dot(state.tick[0].gravity, suspension.state.travel_axis) * step
        update_spring_mobility(suspension, body, group.wheel_count)
        suspension.state.wheel_speed = (
            suspension.state.travel_speed + body_speed(suspension, body) + fall
        )
        touch_ground(wheel, end_hub, body, end_axes, group.wheel_count, state, step)
    if group.has_linkage:
        load_linkages(body, group, wheels, step)


@kernel
def pose_wheel(suspension: Suspension, tyre: Tyre, axes: Axes, step: float) -> Vec3:
    """Points the wheel, and returns where its hub will be in the body at the substep's end."""
    params, state = suspension.params, suspension.state
    zero = splat(0.0 * params.mass)  # in lanes
    slope = zero + _UP
    if anywhere(is_not(params.has_linkage)):
        pose = sliding_pose(params, state.travel, state.steered_angle, side_load_of(tyre))
        sliding = only(state, is_not(params.has_linkage))
        sliding.steer_angle, sliding.axle = pose.steer_angle, pose.axle
    state.travel_axis = zero + axes.up
    state.travel_lever = axes.forward * params.mount.y - axes.left * params.mount.x
    if anywhere(params.has_linkage):
        slope = where(params.has_linkage, suspension.links.state.by_travel.hub, slope)
    return state.hub + slope * (state.travel_speed * step)


@kernel
def touch_ground(
    wheel: WheelRow,
    end_hub: Vec3,
    body: BodyState,
    end_axes: Axes,
    wheel_count: int,
    state: State,
    step: float,
) -> None:
    """Finds the contact where the hub will be at the end of the substep, and sets it up."""
    suspension, tyre = wheel.suspension, wheel.tyre
    start = to_world(body.axes, suspension.state.hub)
    end = body.velocity * step + to_world(end_axes, end_hub)
    axle = to_world(end_axes, suspension.state.axle)
    first, count = wheel.first_candidate, wheel.candidate_count
    nearby = Nearby(first, count, state.candidates, state.near, state.bodies)
    is_sunk = tyre.state.contact.is_sunk
    if anywhere(is_sunk):
        move_floor(only(tyre, is_sunk), step)
        state.ground.soil_is_due[0] = 1
    tread = tread_of(
        tyre.params, unsunk(tyre.state.contact, body.position + end), axle, body.axes.up
    )
    found = find_contact(tread, nearby, end - start, step)
    if anywhere(is_sunk):
        follow_tyre(only(tyre, is_sunk), found.depth, end.z - start.z, step)

    last_material = state.ground.materials[tyre.state.contact.material]
    reach = 0.02 + _MOST_DROP * step * step + last_material.rumble.amplitude
    is_touching = (found.depth >= -reach) & (dot(found.normal, found.normal) > 0.25) & tyre.enabled
    tyre.state.contact.touching = is_touching
    if anywhere(is_touching):
        velocity = (end - start) * (1.0 / step)
        set_up_contact(
            only(wheel, is_touching), found, start, velocity, body, wheel_count, state, step
        )


@kernel
def set_up_contact(
    wheel: WheelRow,
    found: ContactPoint,
    hub_arm: Vec3,
    hub_velocity: Vec3,
    body: BodyState,
    wheel_count: int,
    state: State,
    step: float,
) -> None:
    suspension, tyre, contact = wheel.suspension, wheel.tyre, wheel.tyre.state.contact
    last_share = contact.stiffness_share
    contact.triangle, contact.depth = found.triangle, found.depth
    contact.stiffness_share, contact.arm = found.stiffness_share, hub_arm + found.arm
    contact.local_point = to_local(body.axes, contact.arm)
    choose_material(tyre, state.near[found.triangle], state.ground)
    velocity = follow_ground(contact, hub_velocity, body, state, step)
    contact.predicted_separation_speed = dot(velocity, found.normal)
    follow_edge(contact, found.normal, last_share, step)
    axle = to_world(body.axes, suspension.state.axle)
    orient_contact(tyre.state, axle, found.normal, body.axes.up, state.bodies, step)
    slides = is_not(suspension.params.has_linkage)  # `load_links` does it for the others
    if anywhere(slides):
        update_contact_mobility(only(suspension, slides), only(contact, slides), body, wheel_count)
    rumbles = state.ground.materials[contact.material].rumble.amplitude > 0.0
    if anywhere(rumbles):
        only(contact, rumbles).predicted_velocity = velocity
        for one in each_where(wheel, rumbles):
            rumble_wheel(one, body, state, step)


@kernel
def follow_ground(
    contact: Contact, hub_velocity: Vec3, body: BodyState, state: State, step: float
) -> Vec3:
    """Takes in the motion of the ground's body. Returns the hub's velocity over the ground.

    A point of a turning body moves along a chord, not along its velocity. Without that
    second-order term, a car parked on a turntable creeps outward. A free ground is loaded
    where the tyre will be at the end of the substep: its present place may be off the edge.
    """
    centripetal = cross(body.angular_velocity, cross(body.angular_velocity, contact.arm))
    velocity = hub_velocity
    if anywhere(contact.ground > 0):
        ground = state.bodies[contact.ground]
        centre = ground.position + ground.velocity * (body.clock - ground.clock)
        arm = body.position + contact.arm - centre
        velocity -= point_velocity(ground, arm)
        centripetal -= cross(ground.angular_velocity, cross(ground.angular_velocity, arm))
        arm += velocity * where(ground.kind >= BodyKind.DYNAMIC, step, 0.0)
        on_body = only(contact, contact.ground > 0)
        on_body.ground_arm, on_body.ground_velocity = arm, point_velocity(ground, arm)
    contact.chord_velocity = centripetal * (0.5 * step)
    return velocity


@kernel
def rumble_wheel(wheel: WheelRow, body: BodyState, state: State, step: float) -> None:
    contact = wheel.tyre.state.contact
    rumble = state.ground.materials[contact.material].rumble
    weight = wheel.suspension.params.mass * length(state.tick[0].gravity)
    spring = wheel.suspension.state
    most = most_force(rumble, spring.force, spring.mean_force, weight)
    near, ground = state.near[contact.triangle], state.bodies[contact.ground]
    add_rumble(contact, rumble, most / wheel.tyre.condition.radial_rate, near, body, ground, step)
