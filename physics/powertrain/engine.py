"""The range of torque that an engine or motor can give in a substep."""

from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.settings import EngineKind
from physics.powertrain.state import PowertrainState
from physics.vector import clamp, lerp, ramp

_IDLE_RESPONSE = 0.05  # s
_REGENERATION_FADE = 0.05  # share of the redline below which regeneration fades to nothing


@kernel
def full_torque(powertrain: PowertrainState, speed: float) -> float:
    speeds, torques = powertrain.curve_speeds, powertrain.curve_torques
    for index in range(1, powertrain.curve_count):
        if speed < speeds[index]:
            share = ramp(speed, speeds[index - 1], speeds[index])
            return lerp(torques[index - 1], torques[index], share)
    return float(torques[powertrain.curve_count - 1])


@kernel
def open_throttle(group: GroupState, throttle: float, step: float) -> None:
    """Sets the most and least torque, in the direction that the selected gear drives."""
    powertrain, engine = group.powertrain, group.settings.engine
    speed = powertrain.engine_speed
    if engine.kind == EngineKind.ELECTRIC:
        drag = clamp(speed / (_REGENERATION_FADE * engine.redline), -1.0, 1.0)
    else:
        drag = 0.25 + 0.75 * speed / engine.redline
    drag *= engine.braking * engine.torque
    full = full_torque(powertrain, speed) * group.settings.gearbox.efficiency
    torque = min(lerp(-drag, full, throttle), max(powertrain.torque_cap, -drag))
    if engine.kind == EngineKind.COMBUSTION:
        idling = engine.inertia * (engine.idle - speed) / max(_IDLE_RESPONSE, step)
        torque = max(torque, min(idling, full))
    powertrain.most_torque, powertrain.least_torque = torque, min(-drag, torque)
