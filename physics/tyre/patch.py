"""Sets up a wheel's contact for one substep: its place, directions and material."""

import math

from physics.chassis.links import aim_links, hub_arm
from physics.chassis.rigid_body import BodyState, point_velocity, pose_at
from physics.ground.rumble import rumble_height
from physics.kernel import kernel
from physics.lanes import anywhere, each_where, everywhere, only, where
from physics.state import State
from physics.tyre.contact import Tyre, find_contact
from physics.vector import Axes, Vec3, clamp, cross, dot, length, to_local, to_world, unit
from physics.wheel_state import WheelState


@kernel
def touch_ground(
    wheel: WheelState, body: BodyState, end_axes: Axes, sharers: int, state: State, step: float
) -> None:
    """Finds the contact at the hub's predicted end-of-substep position, and aims its links."""
    now, size, mount = wheel.now, wheel.settings.tyre, wheel.fit.mount
    start = hub_arm(body, wheel)
    raised = Vec3(mount.x, mount.y, mount.z + now.travel + now.travel_speed * step)
    end = body.velocity * step + to_world(end_axes, raised)
    axle = to_world(end_axes, now.axle)
    tyre = Tyre(body.position + end, axle, size.radius, 2.0 * size.radius / size.width)
    contact = find_contact(wheel, tyre, end - start, state, step)

    # A spring can push a wheel down at about 100 m/s2, so one this near may touch in time.
    reach = 0.02 + 100.0 * step * step + state.materials[now.material].rumble.amplitude
    is_touching = (contact.depth >= -reach) & (dot(contact.normal, contact.normal) > 0.25)
    now.touching = is_touching = is_touching & wheel.enabled
    if not anywhere(is_touching):
        return
    wheel = only(wheel, is_touching)
    now, arm = wheel.now, start + contact.arm
    now.triangle, now.depth, now.firmness = contact.triangle, contact.depth, contact.firmness
    now.arm, now.local_point = arm, to_local(body.axes, arm)
    for one in each_where(wheel, True):
        choose_material(one, state)

    velocity = (end - start) * (1.0 / step)
    if anywhere(now.ground > 0):
        ground = state.bodies[now.ground]
        centre = ground.position + ground.velocity * (body.clock - ground.clock)
        now.ground_arm = body.position + arm - centre
        velocity -= point_velocity(ground, now.ground_arm)
    now.predicted_parting = dot(velocity, contact.normal)
    turn_contact(wheel, body, contact.normal, state, step)
    aim_links(wheel, body, state.bodies, sharers, step)
    rumbles = state.materials[now.material].rumble.amplitude > 0.0
    if anywhere(rumbles):
        now.predicted_velocity = velocity
        for one in each_where(wheel, rumbles):
            add_rumble(one, body, state, step)


@kernel
def choose_material(wheel: WheelState, state: State) -> None:
    now, resolved = wheel.now, wheel.resolved_material
    near = state.near[now.triangle]
    now.ground, now.tag = near.owner, near.world.tag
    now.material = resolved if resolved >= 0 else state.tag_materials[now.tag]
    row = state.materials[now.material].friction
    for index in range(wheel.surface_count):
        if wheel.surface_materials[index] == now.material:
            row = wheel.surface_frictions[index]
    now.friction = wheel.own_friction if row < 0 else state.frictions[row]


@kernel
def turn_contact(
    wheel: WheelState, body: BodyState, normal: Vec3, state: State, step: float
) -> None:
    """Sets the directions in which the wheel rolls and slides on the ground."""
    now = wheel.now
    axle = to_world(body.axes, now.axle)
    forward = cross(axle, normal)
    is_upright = dot(forward, forward) > 1e-12
    if not everywhere(is_upright):
        forward = where(is_upright, forward, cross(body.axes.up, normal))
    forward = unit(forward)
    left = cross(normal, forward)

    if anywhere(now.anchored):  # its pull keeps its direction on the ground as the wheel steers
        before, held = now.rolling.direction, only(now, now.anchored)
        before += cross(state.bodies[now.ground].angular_velocity, before) * step
        cosine, sine = dot(before, forward), dot(before, left)
        along, across = now.along.carcass, now.across.carcass
        held.along.carcass = along * cosine - across * sine
        held.across.carcass = along * sine + across * cosine
    now.normal.direction, now.rolling.direction, now.sideways.direction = normal, forward, left
    now.lean = -dot(axle, normal)


@kernel
def add_rumble(wheel: WheelState, body: BodyState, state: State, step: float) -> None:
    now, rumble = wheel.now, state.materials[wheel.now.material].rumble
    triangle, place = state.near[now.triangle].world, body.position + now.arm
    sliding = now.predicted_velocity - now.normal.direction * now.predicted_parting
    if now.ground:
        _, axes = pose_at(state.bodies[now.ground], body.clock)
        triangle = state.near[now.triangle].local
        place, sliding = to_local(axes, now.ground_arm), to_local(axes, sliding)
    run = dot(triangle.run, place) + triangle.run_offset if length(triangle.run) else math.nan
    most = rumble.force_limit * max(now.spring.force, 0.0) / wheel.fit.tyre_rate
    now.depth += clamp(rumble_height(rumble, place, run, sliding, step), -most, most)
