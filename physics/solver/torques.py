"""From the driver's controls to the torques and limits that a substep solves with."""

from physics.chassis.rigid_body import BodyState
from physics.numerics import Packs, Rows, abreast, kernel
from physics.powertrain.brakes import apply_brake, control_abs
from physics.powertrain.clutch import control_clutch, is_handbrake_turn
from physics.powertrain.driveline import warm_start_driveline
from physics.powertrain.engine import open_throttle
from physics.powertrain.gearbox import choose_gear
from physics.powertrain.records import RIGID
from physics.powertrain.stability import control_stability
from physics.powertrain.tracks import steer_tracks
from physics.powertrain.traction import control_traction, limit_engine_braking
from physics.solver.group_row import GroupRow
from physics.solver.state import State, wheels_of
from physics.solver.wheel_row import WheelRow


@kernel
def set_brakes(
    group: GroupRow, wheels: Packs[WheelRow], groups: Rows[GroupRow], step: float
) -> None:
    """A trailer brakes with whatever tows it."""
    pedal, handbrake, tractor = group.inputs.brake, group.inputs.handbrake, group.coupling.tractor
    while tractor:
        pedal = max(pedal, groups[tractor].inputs.brake)
        handbrake = max(handbrake, groups[tractor].inputs.handbrake)
        tractor = groups[tractor].coupling.tractor
    for wheel in abreast(wheels):
        control_abs(wheel.brake, wheel.tyre, pedal, group.powertrain.params.assists.abs, step)
    for wheel in abreast(wheels):
        partner, spin = wheels[wheel.suspension.params.partner], wheel.tyre.state.spin
        apply_brake(
            wheel.brake, partner.brake.state, partner.tyre.enabled, spin, pedal, handbrake, step
        )


@kernel
def set_torques(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    wheels, powertrain, inputs = wheels_of(group, state), group.powertrain, group.inputs
    drives, brakes, tyres, mounts = (
        wheels.drive,
        wheels.brake,
        wheels.tyre,
        wheels.suspension.params,
    )
    params, running = powertrain.params, powertrain.state
    running.tcs_active = running.esc_active = False
    running.torque_cap, running.torque_floor = RIGID, -RIGID
    for wheel in abreast(wheels):
        wheel.brake.state.stability_torque = 0.0
    if params.assists.esc:
        control_stability(powertrain, inputs, body, brakes, tyres, mounts, step)
    set_brakes(group, wheels, state.groups, step)
    if not params.present:
        return

    choose_gear(powertrain, inputs, body.mass, drives, tyres, step)
    must_open = is_handbrake_turn(inputs.handbrake, drives, brakes, tyres)
    throttle = control_clutch(powertrain, inputs, must_open)
    if params.assists.tcs and running.gear and running.clutch_limit > 0.0:
        limit_engine_braking(running, drives, tyres)
        if inputs.throttle > 0.0:
            control_traction(powertrain, inputs.throttle, drives, brakes, tyres, step)
    open_throttle(powertrain, throttle, step)
    if params.driveline.track_steer_speed > 0.0:
        steer_tracks(params.driveline.track_steer_speed, inputs, drives, tyres, mounts)
    warm_start_driveline(powertrain, drives, tyres.state.spin)
