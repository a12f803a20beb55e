"""The range of torque that an engine or motor can give in a substep."""

import math

from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.settings import EngineKind
from physics.vector import clamp, lerp, ramp

_IDLE_RESPONSE = 0.05  # s
_REGENERATION_FADE = 0.05  # share of the redline below which regeneration fades to nothing


@kernel
def full_torque(group: GroupState, speed: float) -> float:
    """N m at full throttle, less the gearbox's losses."""
    powertrain = group.powertrain
    speeds, torques = powertrain.curve_speeds, powertrain.curve_torques
    torque = float(torques[powertrain.curve_count - 1])
    for index in range(1, powertrain.curve_count):
        if speed < speeds[index]:
            share = ramp(speed, speeds[index - 1], speeds[index])
            torque = lerp(torques[index - 1], torques[index], share)
            break
    return torque * group.settings.gearbox.efficiency


@kernel
def drag_torque(group: GroupState, speed: float) -> float:
    """N m of braking with the throttle shut. None at idle, so the pedal has no dead travel."""
    engine = group.settings.engine
    if engine.kind == EngineKind.ELECTRIC:
        share = clamp(speed / (_REGENERATION_FADE * engine.redline), -1.0, 1.0)
    else:
        share = math.sqrt(max(speed - engine.idle, 0.0) / (engine.redline - engine.idle))
    return share * engine.braking * engine.torque


@kernel
def pedal_torque(group: GroupState, throttle: float, speed: float) -> float:
    """A small opening of the throttle fills a slow engine better than a fast one."""
    engine = group.settings.engine
    if engine.kind == EngineKind.COMBUSTION:
        throttle += throttle * (1.0 - throttle) * (1.0 - ramp(speed, 0.0, engine.redline))
    return lerp(-drag_torque(group, speed), full_torque(group, speed), throttle)


@kernel
def open_throttle(group: GroupState, throttle: float, step: float) -> None:
    """Sets the most and least torque, in the direction that the selected gear drives."""
    powertrain, engine = group.powertrain, group.settings.engine
    speed = powertrain.engine_speed
    drag, asked = drag_torque(group, speed), pedal_torque(group, throttle, speed)
    torque = min(asked, max(powertrain.torque_cap, -drag))
    torque = max(torque, powertrain.torque_floor)
    if engine.kind == EngineKind.COMBUSTION:
        idling = engine.inertia * (engine.idle - speed) / max(_IDLE_RESPONSE, step)
        torque = max(torque, min(idling, full_torque(group, speed)))
    powertrain.most_torque, powertrain.least_torque = torque, min(-drag, torque)
