"""One substep of a group, as a table of contents."""

import math

from physics.chassis.aero import apply_aero
from physics.chassis.links import aim_spring, exert, ground_force, mount_speed, note_reaction
from physics.chassis.rigid_body import BodyState, push, update_mobility
from physics.chassis.slide_stability import steady_slide
from physics.chassis.steering import point_wheel, steered_angle
from physics.chassis.suspension import solve_corner
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.lanes import abreast, each_where, is_not
from physics.powertrain.driveline import couple
from physics.state import State, wheel_rows
from physics.tyre.anchor import relax_anchors, settle_breaks, update_anchors
from physics.tyre.friction import commit_friction, measure_grip, report_slip, tune_carcass
from physics.tyre.patch import touch_ground
from physics.tyre.spin import solve_spin
from physics.vector import ZERO, clamp, dot, turned

_MAX_DRIVELINE_ROUNDS = 12
_STEP_PER_SWEEP = 0.009  # s; one sweep of a longer substep lags, which takes away damping


@kernel
def find_contacts(body: BodyState, group: GroupState, state: State, step: float) -> None:
    steady_slide(body, group)
    update_mobility(body)
    end_axes = turned(body.axes, body.angular_velocity * step)
    fall = dot(state.clock[0].gravity, body.axes.up) * step
    for wheel in abreast(state.wheels[wheel_rows(group)]):
        if state.clock[0].hooked:  # otherwise the steering holds for the tick
            wheel.now.steered = steered_angle(wheel, group.steer)
        point_wheel(wheel)
        aim_spring(wheel, body, group.wheel_count)
        wheel.now.lift_speed = wheel.now.travel_speed + mount_speed(body, wheel) + fall
        touch_ground(wheel, body, end_axes, group.wheel_count, state, step)


@kernel
def repeat_forces(body: BodyState, group: GroupState, state: State, step: float) -> None:
    """Applies the last substep's forces along the new directions; the solves correct them."""
    apply_aero(body, group.settings.aero, step)
    for wheel in abreast(state.wheels[wheel_rows(group)]):
        for airborne in each_where(wheel, is_not(wheel.now.touching)):
            now = airborne.now
            now.normal.force = now.rolling.force = now.sideways.force = 0.0
            now.ground = 0
        on_tyre, in_spring = ground_force(wheel) * step, wheel.now.spring.force * step
        impulse, moment = exert(wheel, body, state.bodies, on_tyre, in_spring)
        push(body, impulse, moment)


@kernel
def solve_corners(body: BodyState, group: GroupState, state: State, step: float) -> None:
    wheels = state.wheels[wheel_rows(group)]
    for _ in range(math.ceil(step / _STEP_PER_SWEEP)):
        impulse, moment = ZERO, ZERO
        for wheel in abreast(wheels):
            more = solve_corner(wheel, wheels[wheel.fit.partner], body, state.bodies, step)
            impulse, moment = impulse + more[0], moment + more[1]
        push(body, impulse, moment)


@kernel
def measure_grips(body: BodyState, group: GroupState, state: State, step: float) -> None:
    for wheel in abreast(state.wheels[wheel_rows(group)]):
        measure_grip(wheel, body, state.bodies, state.materials[wheel.now.material], step)


@kernel
def solve_spins(group: GroupState, state: State, step: float) -> None:
    """The wheels and the driveline in turn, until they agree."""
    wheels, tolerance = state.wheels[wheel_rows(group)], 1e9
    for one in wheels:
        tolerance = min(tolerance, one.settings.spin.convergence_threshold * one.fit.inertia)
        one.now.next_spin = one.now.spin + one.now.spin_change
    for attempt in range(_MAX_DRIVELINE_ROUNDS + 1):
        for wheel in abreast(wheels):
            solve_spin(wheel, (wheel.fit.drive_share > 0.0) | (attempt == 0), step)
        is_last = attempt == _MAX_DRIVELINE_ROUNDS or not group.powertrain.present
        if is_last or couple(group, wheels, tolerance / step, step):
            break
    group.powertrain.engine_speed = group.powertrain.next_engine_speed


@kernel
def solve_friction(body: BodyState, group: GroupState, state: State, step: float) -> None:
    wheels, gravity = state.wheels[wheel_rows(group)], state.clock[0].gravity
    may_be_anchored = update_anchors(wheels, group.throttle > 0.0, gravity)
    for wheel in abreast(wheels):
        tune_carcass(wheel, state.materials[wheel.now.material], gravity, step)
    solve_spins(group, state, step)
    for wheel in abreast(wheels):
        material = state.materials[wheel.now.material]
        impulse, moment = commit_friction(wheel, body, state.bodies, material, step)
        push(body, impulse, moment)
        report_slip(wheel, step)
        for one in each_where(wheel, wheel.now.ground > 0):
            note_reaction(one, body, state.bodies[one.now.ground], step)
    if may_be_anchored:
        settle_breaks(wheels)
        relax_anchors(wheels, body, gravity, step)


@kernel
def move_wheels(body: BodyState, group: GroupState, state: State, step: float) -> None:
    for wheel in abreast(state.wheels[wheel_rows(group)]):
        now, suspension = wheel.now, wheel.settings.suspension
        now.travel_speed = speed = now.lift_speed - mount_speed(body, wheel)
        travel = now.travel + speed * step
        now.travel = clamp(travel, -suspension.droop_travel, suspension.bump_travel)
