"""From the driver's controls to the torques and limits that a substep solves with."""

from physics.chassis.rigid_body import BodyState
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.lanes import abreast
from physics.powertrain.brakes import apply_brake, work_abs
from physics.powertrain.clutch import RIGID, work_clutch
from physics.powertrain.driveline import restate_torques
from physics.powertrain.engine import open_throttle
from physics.powertrain.gearbox import choose_gear
from physics.powertrain.stability import control_stability
from physics.powertrain.traction import control_traction, limit_engine_braking
from physics.records import Rows
from physics.state import State, wheel_rows
from physics.wheel_state import WheelState


@kernel
def work_brakes(
    group: GroupState, wheels: Rows[WheelState], groups: Rows[GroupState], step: float
) -> None:
    """A trailer brakes with whatever tows it."""
    pedal, handbrake, tractor = group.brake, group.handbrake, group.coupling.tractor
    while tractor:
        pedal = max(pedal, groups[tractor].brake)
        handbrake = max(handbrake, groups[tractor].handbrake)
        tractor = groups[tractor].coupling.tractor
    for wheel in abreast(wheels):
        work_abs(wheel, pedal, group.settings.assists.abs, step)
    for wheel in abreast(wheels):
        apply_brake(wheel, wheels[wheel.fit.partner], pedal, handbrake)


@kernel
def set_torques(body: BodyState, group: GroupState, state: State, step: float) -> None:
    wheels = state.wheels[wheel_rows(group)]
    powertrain, assists = group.powertrain, group.settings.assists
    powertrain.tcs_active = powertrain.esc_active = False
    powertrain.torque_cap, powertrain.torque_floor = RIGID, -RIGID
    for wheel in abreast(wheels):
        wheel.now.stability_torque = 0.0
    if assists.esc:
        control_stability(group, body, wheels, step)
    work_brakes(group, wheels, state.groups, step)
    if not powertrain.present:
        return

    choose_gear(group, body, wheels, step)
    throttle = work_clutch(group, wheels)
    if assists.tcs and powertrain.gear and powertrain.clutch_limit > 0.0:
        limit_engine_braking(group, wheels)
        if group.throttle > 0.0:
            control_traction(group, wheels, step)
    open_throttle(group, throttle, step)
    restate_torques(group, wheels)
