"""From the driver's controls to the torques and limits that a substep solves with."""

from physics.chassis.rigid_body import BodyState
from physics.numerics import Packs, Rows, abreast, kernel
from physics.powertrain.brakes import apply_brake, control_abs
from physics.powertrain.clutch import control_clutch, is_handbrake_turn
from physics.powertrain.driveline import warm_start_driveline
from physics.powertrain.engine import open_throttle
from physics.powertrain.gearbox import choose_gear
from physics.powertrain.motors import blend_engine, control_motors, warm_start_motors
from physics.powertrain.pedal_assists import hold_on_hill, hold_speed
from physics.powertrain.records import RIGID, DriverInputs, Powertrain
from physics.powertrain.settings import ClutchKind, EngineKind
from physics.powertrain.stability import control_stability
from physics.powertrain.starter import stall_or_start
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
    pedal = max(group.inputs.brake, group.powertrain.state.assist_brake)
    handbrake, tractor = group.inputs.handbrake, group.coupling.tractor
    while tractor:
        pedal = max(
            pedal, groups[tractor].inputs.brake, groups[tractor].powertrain.state.assist_brake
        )
        handbrake = max(handbrake, groups[tractor].inputs.handbrake)
        tractor = groups[tractor].coupling.tractor
    for wheel in abreast(wheels):
        control_abs(wheel.brake, wheel.tyre, pedal, group.powertrain.params.assists.abs, step)
    for wheel in abreast(wheels):
        partner, spin = wheels[wheel.suspension.params.partner], wheel.tyre.state.spin
        apply_brake(
            wheel.brake, partner.brake.state, partner.tyre.enabled, spin, pedal, handbrake, step
        )
        wheel.brake.state.regeneration = 0.0


@kernel
def read_controls(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    """The pedals as hill hold and cruise control leave them, and the differentials' locks."""
    powertrain, inputs = group.powertrain, group.inputs
    params, running = powertrain.params, powertrain.state
    running.throttle, running.assist_brake = inputs.throttle, 0.0
    running.tcs_active = running.esc_active = False
    running.hill_hold_active = running.cruise_active = False
    running.torque_cap, running.torque_floor, running.power_share = RIGID, -RIGID, 1.0
    running.is_centre_locked = inputs.centre_lock and params.driveline.centre_locker
    running.is_axle_locked = inputs.axle_lock
    if params.assists.hill_hold:
        tyres = wheels_of(group, state).tyre
        hold_on_hill(powertrain, inputs, body, state.tick[0].gravity, tyres, step)
    if params.assists.cruise > 0.0:
        hold_speed(powertrain, inputs, body, step)
    running.is_pulling = running.throttle > 0.0


@kernel
def control_engine(body: BodyState, group: GroupRow, wheels: Packs[WheelRow], step: float) -> None:
    powertrain, inputs = group.powertrain, group.inputs
    params, running = powertrain.params, powertrain.state
    drives, brakes, tyres = wheels.drive, wheels.brake, wheels.tyre
    choose_gear(powertrain, inputs, body.mass, drives, tyres, step)
    must_open = is_handbrake_turn(inputs.handbrake, drives, brakes, tyres)
    throttle = control_clutch(powertrain, inputs, must_open, step)
    if params.assists.tcs and running.gear and running.clutch_limit + running.fluid_damping > 0.0:
        limit_engine_braking(running, drives, tyres)
        if running.throttle > 0.0:
            control_traction(powertrain, running.throttle, drives, brakes, tyres, step)
    open_throttle(powertrain, throttle, step)
    if params.engine.kind == EngineKind.ELECTRIC:
        if params.engine.regeneration > 0.0:
            blend_engine(powertrain, inputs.handbrake, drives, brakes, tyres.state.spin)
    elif params.gearbox.clutch != ClutchKind.AUTOMATIC:
        if params.gearbox.clutch == ClutchKind.MANUAL:
            stall_or_start(powertrain, inputs.starter, step)
        running.is_pulling |= inputs.starter or not running.is_stalled
    if params.driveline.track_steer_speed > 0.0:
        mounts = wheels.suspension.params
        steer_tracks(params.driveline.track_steer_speed, inputs, drives, tyres, mounts)
    warm_start_driveline(powertrain, drives, tyres.state.spin)


@kernel
def set_torques(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    wheels, powertrain, inputs = wheels_of(group, state), group.powertrain, group.inputs
    drives, brakes, tyres = wheels.drive, wheels.brake, wheels.tyre
    read_controls(body, group, state, step)
    for wheel in abreast(wheels):
        wheel.brake.state.stability_torque = 0.0
    if powertrain.params.assists.esc:
        control_stability(powertrain, inputs, body, brakes, tyres, wheels.suspension.params, step)
    set_brakes(group, wheels, state.groups, step)
    if powertrain.params.present:
        control_engine(body, group, wheels, step)
    elif powertrain.fitted.has_motors:
        powertrain.state.gear, powertrain.state.ratio = inputs.selector, 0.0
        for spin in abreast(tyres.state.spin):
            spin.driveline_torque = 0.0
    if powertrain.fitted.has_motors:
        control_motors(powertrain, inputs, wheels.motor, drives, brakes, tyres, step)
        warm_start_motors(powertrain, wheels.motor, drives, tyres.state.spin)


@kernel
def is_at_work(powertrain: Powertrain, inputs: DriverInputs) -> bool:
    """Whether anything in it would change while its vehicle stands still."""
    params, state = powertrain.params, powertrain.state
    if state.hill_hold_active or state.cruise_active or powertrain.fitted.has_hot_brakes:
        return True
    if not (params.present and params.engine.kind == EngineKind.COMBUSTION):
        return False
    if state.is_stalled:
        return inputs.starter or abs(state.engine_speed) > 1e-3
    return abs(state.engine_speed - params.engine.idle) > 0.01 * params.engine.idle
