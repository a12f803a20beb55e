"""A torque converter and its lock-up clutch.

The pump takes `capacity(speed ratio) * speed^2`, and the turbine gives that times the torque ratio.
The solve sees it as a damper across the slip, sized to give that torque at the present speeds.
"""

from physics.numerics import clamp, interpolate, kernel
from physics.powertrain.records import ConverterParams, Powertrain
from physics.powertrain.settings import GearboxKind

_LOCK_SPEED, _UNLOCK_SPEED = 1.6, 1.25  # of the turbine, in idle speeds
_LEAST_SLIP = 1e-3  # of the faster side's speed


@kernel
def capacity_at(converter: ConverterParams, speed_ratio: float) -> float:
    """N m per (rad/s)^2 of the pump."""
    return interpolate(
        converter.capacity_knots, converter.capacities, 0, converter.capacity_count, speed_ratio
    )


@kernel
def torque_ratio_at(converter: ConverterParams, speed_ratio: float) -> float:
    return interpolate(
        converter.ratio_knots, converter.torque_ratios, 0, converter.ratio_count, speed_ratio
    )


@kernel
def fill_converter(powertrain: Powertrain) -> None:
    """When the wheels drive the engine, the turbine is the pump, and no torque is multiplied."""
    state, converter = powertrain.state, powertrain.params.converter
    pump, turbine = state.engine_speed, state.wheel_spin * state.ratio
    faster, slower = max(pump, turbine, 1e-9), min(pump, turbine)
    speed_ratio = min(slower / faster, 1.0 - _LEAST_SLIP)
    state.fluid_damping = capacity_at(converter, speed_ratio) * faster / (1.0 - speed_ratio)
    state.torque_ratio = torque_ratio_at(converter, speed_ratio) if pump > turbine else 1.0


@kernel
def control_lockup(powertrain: Powertrain, step: float) -> None:
    """Once it has begun to lock, only a gear change or low revs open it again."""
    params, state = powertrain.params, powertrain.state
    settings, turbine = params.converter.settings, state.wheel_spin * state.ratio
    is_in_gear = state.gear >= (
        1 if params.gearbox.kind == GearboxKind.CVT else settings.lockup_gear
    )
    may_lock = settings.lockup_gear > 0 and is_in_gear
    may_lock &= state.since_shift >= params.gearbox.shift_time
    if state.lockup > 0.0:
        may_lock &= turbine > _UNLOCK_SPEED * params.engine.idle
    else:
        may_lock &= turbine > _LOCK_SPEED * params.engine.idle
        may_lock &= turbine > settings.lockup_ratio * state.engine_speed
    closer = state.lockup + step / max(settings.lockup_time, step)
    state.lockup = clamp(closer, 0.0, 1.0) if may_lock else 0.0
