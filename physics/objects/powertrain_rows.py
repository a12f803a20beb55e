"""Writes the motors and brake discs into a group's rows, and clears what no longer applies."""

from collections.abc import Sequence

from physics.numerics import Packs
from physics.numerics.packs.table import words_of
from physics.powertrain.records import Powertrain
from physics.powertrain.settings import ClutchKind, MotorKind, MotorSettings
from physics.solver.wheel_row import WheelRow
from physics.spec.fit import GroupFit
from physics.spec.wheel_spec import WheelSpec

_IRON = 460.0  # J/(kg K)
_DISC_MASS = 0.003  # kg per N m of the brake at full pedal, which gives a saloon 8 kg in front
_LEAST_DISC_MASS = 0.05  # kg
_NO_MOTOR = MotorSettings()


def write_powertrain(
    powertrain: Powertrain, wheels: Packs[WheelRow], specs: Sequence[WheelSpec], fit: GroupFit
) -> None:
    """Call it once the group's own parameters are written."""
    fitted, params, state = powertrain.fitted, powertrain.params, powertrain.state
    if fitted.has_motors or any(spec.settings.motor.kind for spec in specs):
        _write_motors(powertrain, wheels, specs, fit)
    if fitted.has_brake_heat or any(spec.settings.brake_heat.enabled for spec in specs):
        _write_discs(powertrain, wheels, specs, fit)
    else:
        wheels.disc.temperature = wheels.tyre.heat.params.air_temperature

    state.is_stalled &= params.gearbox.clutch == ClutchKind.MANUAL
    state.lockup *= params.gearbox.clutch == ClutchKind.CONVERTER
    state.boost = min(state.boost, params.turbo.boost)
    if not params.present:
        state.clutch_torque = state.engine_load = 0.0
    if fitted.cruise_speed != params.assists.cruise:
        fitted.cruise_speed, state.cruise_cancelled = params.assists.cruise, False


def _write_motors(
    powertrain: Powertrain, wheels: Packs[WheelRow], specs: Sequence[WheelSpec], fit: GroupFit
) -> None:
    motors = []
    for index, (spec, corner) in enumerate(zip(specs, fit.corners, strict=True)):
        motor, left = wheels[index].motor, specs[min(index, corner.partner)].settings.motor
        is_shared = left.kind == MotorKind.AXLE and corner.partner != index
        own = left if is_shared else spec.settings.motor
        is_kept_here = own.kind != MotorKind.NONE and not (is_shared and corner.partner < index)
        motor.params = own if is_kept_here else _NO_MOTOR
        motor.other = corner.partner if is_shared else index
        motor.wheel_inertia = own.inertia * own.ratio**2 / (2 if is_shared else 1)
        motors += [own] * is_kept_here
    words_of(wheels.motor.state)[:] = 0.0
    fitted = powertrain.fitted
    fitted.has_motors = bool(motors)
    fitted.motor_redline = max((each.redline for each in motors), default=0.0)
    fitted.motor_torque = sum(each.torque for each in motors)


def _write_discs(
    powertrain: Powertrain, wheels: Packs[WheelRow], specs: Sequence[WheelSpec], fit: GroupFit
) -> None:
    for wheel, spec, corner in zip(wheels, specs, fit.corners, strict=True):
        settings, disc = spec.settings.brake_heat, wheel.disc
        if not (settings.enabled and disc.params.enabled):
            disc.temperature, wheel.brake.fade = spec.settings.heat.air_temperature, 0.0
        disc.params = settings
        mass = settings.mass or _DISC_MASS * corner.brake_torque
        disc.heat_capacity = _IRON * max(mass, _LEAST_DISC_MASS)
    powertrain.fitted.has_brake_heat = any(spec.settings.brake_heat.enabled for spec in specs)
    powertrain.fitted.has_hot_brakes &= powertrain.fitted.has_brake_heat
