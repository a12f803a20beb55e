"""Sets up a wheel's contact for one substep: its place, directions and material."""

import math

from physics.chassis.links import aim_at_ground, hub_arm, include_ground
from physics.chassis.rigid_body import BodyState, point_velocity, pose_at
from physics.collision.triangles import NearTriangle
from physics.ground.material_state import MaterialState
from physics.ground.rumble import rumble_height
from physics.kernel import kernel
from physics.state import State
from physics.tyre.contact import find_contact, measure
from physics.vector import Axes, Vec3, clamp, cross, dot, length, to_local, to_world, unit
from physics.wheel_state import WheelState


@kernel
def choose_material(wheel: WheelState, state: State) -> MaterialState:
    now = wheel.now
    resolved = wheel.resolved_material
    now.material = resolved if resolved >= 0 else state.tag_materials[now.tag]
    material = state.materials[now.material]
    row = material.friction
    for index in range(wheel.surface_count):
        if wheel.surface_materials[index] == now.material:
            row = wheel.surface_frictions[index]
    now.friction = wheel.own_friction if row < 0 else state.frictions[row]
    return material


@kernel
def touch_ground(
    wheel: WheelState, body: BodyState, end_axes: Axes, sharers: int, state: State, step: float
) -> None:
    """Finds the contact at the hub's predicted end-of-substep position, and aims its links."""
    now, tyre = wheel.now, wheel.settings.tyre
    now.touching = False
    if wheel.near_count == 0 or not wheel.enabled:
        return
    triangles = state.near[wheel.first_near : wheel.first_near + wheel.near_count]
    start = body.position + hub_arm(body, wheel)
    raised = wheel.fit.mount + Vec3(0.0, 0.0, now.travel + now.travel_speed * step)
    hub = body.position + body.velocity * step + to_world(end_axes, raised)
    axle = to_world(end_axes, now.axle)
    for near in triangles:
        shift = hub - start
        if near.owner:
            owner = state.bodies[near.owner]
            shift -= point_velocity(owner, hub - owner.position) * step
        measure(near, hub, shift, axle, 2.0 * tyre.radius / tyre.width, tyre.radius)
    deepest, normal, arm = find_contact(wheel, triangles, hub, axle)

    # A spring can push a wheel down at about 100 m/s2, so one this near may touch in time.
    reach = 0.02 + 100.0 * step * step + state.materials[now.material].rumble.amplitude
    if now.depth < -reach or length(normal) < 0.5:
        return
    now.touching = True
    now.point = start + arm
    now.local_point = to_local(body.axes, now.point - body.position)
    now.ground, now.tag = triangles[deepest].owner, triangles[deepest].world.tag
    ground = state.bodies[now.ground]
    ground_position, ground_axes = ground.position, ground.axes
    if now.ground:
        ground_position, ground_axes = pose_at(ground, body.clock)
    ground_arm = now.point - ground_position

    relative = (hub - start) * (1.0 / step) - point_velocity(ground, ground_arm)
    now.predicted_parting = dot(relative, normal)
    place = to_local(ground_axes, ground_arm)
    now.run = run_along(triangles[deepest], place)
    material = choose_material(wheel, state)
    if material.rumble.amplitude > 0.0:
        sliding = to_local(ground_axes, relative - normal * now.predicted_parting)
        height = rumble_height(material.rumble, place, now.run, sliding, step)
        most = material.rumble.force_limit * max(now.spring.force, 0.0) / wheel.fit.tyre_rate
        now.depth += clamp(height, -most, most)
    aim_links(wheel, body, ground, normal, ground_arm, sharers, step)


@kernel
def run_along(near: NearTriangle, place: Vec3) -> float:
    triangle = near.local if near.owner else near.world
    return dot(triangle.run, place) + triangle.run_offset if length(triangle.run) else math.nan


@kernel
def aim_links(
    wheel: WheelState,
    body: BodyState,
    ground: BodyState,
    normal: Vec3,
    ground_arm: Vec3,
    sharers: int,
    step: float,
) -> None:
    now = wheel.now
    axle = to_world(body.axes, now.axle)
    now.lean = -dot(axle, normal)
    forward = cross(axle, normal)
    forward = unit(forward if length(forward) > 1e-6 else cross(body.axes.up, normal))
    left = cross(normal, forward)

    if now.anchored:  # the anchor's pull keeps its direction on the ground as the wheel steers
        before = now.rolling.direction
        before += cross(ground.angular_velocity, before) * step
        cosine, sine = dot(before, forward), dot(before, left)
        along, across = now.along.carcass, now.across.carcass
        now.along.carcass = along * cosine - across * sine
        now.across.carcass = along * sine + across * cosine

    # A point of a turning body moves along a chord, not along its velocity. Without this
    # second-order term a car parked on a turntable creeps outward.
    turn, ground_turn = body.angular_velocity, ground.angular_velocity
    bend = cross(turn, cross(turn, now.point - body.position))
    bend -= cross(ground_turn, cross(ground_turn, ground_arm))
    for link, direction in ((now.normal, normal), (now.rolling, forward), (now.sideways, left)):
        aim_at_ground(link, direction, body, wheel, sharers)
        link.bias = 0.5 * step * dot(bend, direction)
        if now.ground:
            include_ground(link, ground_arm, ground, sharers if ground.island == body.island else 0)
