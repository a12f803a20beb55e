"""One substep of a group, as a table of contents."""

import math

from physics.chassis.aero import apply_aero
from physics.chassis.links import aim_spring, apply_link, mount_speed
from physics.chassis.rigid_body import BodyState, push, update_mobility
from physics.chassis.slide_stability import steady_slide
from physics.chassis.steering import point_wheel
from physics.chassis.suspension import solve_corner
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.driveline import couple
from physics.state import State, wheel_rows
from physics.tyre.anchor import relax_anchors, settle_breaks, update_anchor
from physics.tyre.friction import commit_friction, measure_grip, tune_carcass
from physics.tyre.patch import touch_ground
from physics.tyre.spin import solve_spin
from physics.vector import ZERO, clamp, to_world, turned

_MAX_DRIVELINE_ROUNDS = 12
_STEP_PER_SWEEP = 0.009  # s; one sweep of a longer substep lags, which takes away damping


@kernel
def find_contacts(body: BodyState, group: GroupState, state: State, step: float) -> None:
    steady_slide(body, group)
    update_mobility(body)
    end_axes = turned(body.axes, body.angular_velocity * step)
    for wheel in state.wheels[wheel_rows(group)]:
        point_wheel(wheel, group.steer)
        aim_spring(body, wheel, group.wheel_count)
        touch_ground(wheel, body, end_axes, group.wheel_count, state, step)
        wheel.now.lift_speed = wheel.now.travel_speed + mount_speed(body, wheel)


@kernel
def repeat_forces(body: BodyState, group: GroupState, state: State, step: float) -> None:
    """Applies the last substep's forces along the new directions; the solves correct them."""
    apply_aero(body, group.settings.aero, step)
    for wheel in state.wheels[wheel_rows(group)]:
        now = wheel.now
        now.spring.force = 0.0
        apply_link(now.spring, body, wheel, state.bodies[0], step)
        for link in (now.normal, now.rolling, now.sideways):
            link.force = 0.0
            if now.touching:
                apply_link(link, body, wheel, state.bodies[now.ground], step)
            else:
                link.next_force = 0.0


@kernel
def solve_corners(body: BodyState, group: GroupState, state: State, step: float) -> None:
    wheels, still = state.wheels[wheel_rows(group)], state.bodies[0]
    for _ in range(math.ceil(step / _STEP_PER_SWEEP)):
        for wheel in wheels:
            ground = state.bodies[wheel.now.ground]
            solve_corner(wheel, wheels[wheel.fit.partner], body, ground, still, len(wheels), step)
        for wheel in wheels:
            apply_link(wheel.now.spring, body, wheel, still, step)
            if wheel.now.touching:
                apply_link(wheel.now.normal, body, wheel, state.bodies[wheel.now.ground], step)


@kernel
def measure_grips(body: BodyState, group: GroupState, state: State, step: float) -> None:
    for wheel in state.wheels[wheel_rows(group)]:
        material = state.materials[wheel.now.material]
        measure_grip(wheel, body, state.bodies[wheel.now.ground], material, step)


@kernel
def solve_friction(body: BodyState, group: GroupState, state: State, step: float) -> None:
    wheels, gravity = state.wheels[wheel_rows(group)], state.clock[0].gravity
    drive, brake, tolerance = 0.0, 0.0, 1e9
    for wheel in wheels:
        now = wheel.now
        drive += abs(wheel.motor_torque + (now.driveline_torque if group.throttle > 0.0 else 0.0))
        brake += now.brake_torque
        threshold = wheel.settings.spin.convergence_threshold
        tolerance = min(tolerance, threshold * wheel.fit.inertia / step)
    for wheel in wheels:
        if wheel.now.normal.force > 0.0:
            update_anchor(wheel, drive, brake, gravity)
        tune_carcass(wheel, state.materials[wheel.now.material], gravity, step)
        wheel.now.next_spin = wheel.now.spin + wheel.now.spin_change

    for attempt in range(_MAX_DRIVELINE_ROUNDS + 1):
        for wheel in wheels:
            if attempt == 0 or wheel.fit.drive_share > 0.0:
                solve_spin(wheel, step)
        is_last = attempt == _MAX_DRIVELINE_ROUNDS or not group.powertrain.present
        if is_last or couple(group, wheels, tolerance, step):
            break
    group.powertrain.engine_speed = group.powertrain.next_engine_speed

    spin_up = ZERO
    for wheel in wheels:
        now, ground = wheel.now, state.bodies[wheel.now.ground]
        commit_friction(wheel, state.materials[now.material], step)
        spin_up += now.axle * (wheel.fit.inertia * now.spin_change)
        if now.touching:
            for link in (now.normal, now.rolling, now.sideways):
                apply_link(link, body, wheel, ground, step)
                if now.ground and ground.island != body.island:
                    share = link.force * step * min(1.0, ground.mass / body.mass)
                    ground.reaction -= link.direction * share
                    ground.reaction_moment -= link.ground_angular * share
    push(body, ZERO, -to_world(body.axes, spin_up))
    settle_breaks(wheels)
    relax_anchors(wheels, body, gravity, step)


@kernel
def move_wheels(body: BodyState, group: GroupState, state: State, step: float) -> None:
    for wheel in state.wheels[wheel_rows(group)]:
        now, suspension = wheel.now, wheel.settings.suspension
        now.travel_speed = now.lift_speed - mount_speed(body, wheel)
        travel = now.travel + now.travel_speed * step
        now.travel = clamp(travel, -suspension.droop_travel, suspension.bump_travel)
