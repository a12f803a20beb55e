"""Turns the controls into brake and drive torques, once a substep."""

from physics.chassis.rigid_body import BodyState
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.assists import control_stability, control_traction
from physics.powertrain.brakes import apply_brake
from physics.powertrain.driveline import restate_torques
from physics.powertrain.engine import open_throttle
from physics.powertrain.gearbox import choose_gear, work_clutch
from physics.records import Rows
from physics.state import State, wheel_rows
from physics.wheel_state import WheelState


@kernel
def run_powertrain(group: GroupState, wheels: Rows[WheelState], step: float) -> None:
    powertrain = group.powertrain
    wheel_spin, road_spin = 0.0, 0.0
    for wheel in wheels:
        wheel_spin += wheel.fit.drive_share * wheel.now.spin
        on_road = wheel.now.along.speed / wheel.settings.tyre.radius
        road_spin += wheel.fit.drive_share * (on_road if wheel.now.touching else wheel.now.spin)
    choose_gear(group, wheel_spin, road_spin, step)
    throttle = work_clutch(group, wheel_spin)
    if group.settings.assists.tcs and throttle > 0.0 and powertrain.gear:
        control_traction(group, wheels, step)
    open_throttle(group, throttle, step)
    restate_torques(group, wheels)


@kernel
def set_torques(body: BodyState, group: GroupState, state: State, step: float) -> None:
    wheels, powertrain = state.wheels[wheel_rows(group)], group.powertrain
    powertrain.tcs_active = powertrain.esc_active = False
    powertrain.torque_cap = 1e9
    for wheel in wheels:
        wheel.now.stability_torque = 0.0
    if group.settings.assists.esc:
        control_stability(group, body, wheels)

    pedal, tractor = group.brake, group.coupling.tractor
    while tractor:
        pedal = max(pedal, state.groups[tractor].brake)
        tractor = state.groups[tractor].coupling.tractor
    for wheel in wheels:
        apply_brake(wheel, pedal, group.handbrake, group.settings.assists.abs, step)
    if powertrain.present:
        run_powertrain(group, wheels, step)
