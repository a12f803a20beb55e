"""Traction control."""

import math

from physics.group_state import GroupState
from physics.kernel import kernel
from physics.lanes import abreast, anywhere, only, total, where
from physics.powertrain.brakes import held_torque, spare_slip_speed
from physics.powertrain.clutch import clutch_slip
from physics.powertrain.engine import pedal_torque
from physics.powertrain.settings import Differential, EngineKind
from physics.records import Rows
from physics.tyre.spin import resisting_torque
from physics.vector import clamp, ramp
from physics.wheel_state import WheelState

_RESPONSE = 0.06  # s in which excess spin is taken out
_LEAST_SLIP_SPEED = 0.3  # m/s that is always allowed, so that a car can pull away
_MOST_ENGINE_BRAKING = 0.7  # of the driven tyres' grip
_EASY_SHARE, _EASY_SLIP = 0.6, 0.3  # of the grip, and of the slip at its peak
_BRAKING_SPEEDS = (12.0, 20.0)  # m/s over which braking one wheel fades out: it also steers


@kernel
def limit_engine_braking(group: GroupState, wheels: Rows[WheelState]) -> None:
    grip = 0.0
    for wheel in wheels:
        if wheel.fit.drive_share > 0.0:
            grip += wheel.now.along.limit * wheel.settings.tyre.radius
    group.powertrain.torque_floor = -_MOST_ENGINE_BRAKING * grip / abs(group.powertrain.ratio)


@kernel
def spin_brake(wheel: WheelState, partner: WheelState, surplus: float) -> float:
    """Brake torque on a spinning wheel, for the differential to pass to one with more grip."""
    now = wheel.now
    spare_grip = (partner.now.along.limit - now.along.limit) * wheel.settings.tyre.radius
    fade = 1.0 - ramp(abs(now.along.speed), _BRAKING_SPEEDS[0], _BRAKING_SPEEDS[1])
    most = clamp(spare_grip * fade, 0.0, wheel.fit.brake_torque)
    is_locked = wheel.settings.drive.differential == Differential.LOCKED
    return where(is_locked, 0.0, clamp(surplus, 0.0, most))


@kernel
def is_well_within_grip(group: GroupState, wheels: Rows[WheelState]) -> bool:
    """Whether neither slip nor the pedal is near enough the tyres' limit to need working out."""
    powertrain = group.powertrain
    asked = pedal_torque(group, group.throttle, powertrain.engine_speed) * abs(powertrain.ratio)
    for wheel in wheels:
        if wheel.fit.drive_share > 0.0:
            now = wheel.now
            torque = max(asked * wheel.fit.drive_share, abs(now.driveline_torque))
            most = now.along.limit * wheel.settings.tyre.radius
            has_landed = now.saturation == 0.0  # so its slip is not known yet
            if torque >= _EASY_SHARE * most or now.saturation > _EASY_SLIP or has_landed:
                return False
    return True


@kernel
def control_traction(group: GroupState, wheels: Rows[WheelState], step: float) -> None:
    """Caps the drive at what the tyres hold, less what takes out their excess spin."""
    powertrain, engine = group.powertrain, group.settings.engine
    ahead, gearing = math.copysign(1.0, powertrain.ratio), abs(powertrain.ratio)
    response = max(_RESPONSE, 2.0 * step)
    is_slipping = engine.kind == EngineKind.COMBUSTION and clutch_slip(group) > 1.0
    if not is_slipping and is_well_within_grip(group, wheels):
        return
    inertia = 0.0 if is_slipping else engine.inertia * gearing * gearing
    grip, mean_excess = 0.0, 0.0
    for wheel in abreast(wheels):
        if anywhere(wheel.fit.drive_share > 0.0):
            wheel = only(wheel, wheel.fit.drive_share > 0.0)
            now, slip = wheel.now, spare_slip_speed(wheel)
            allowed = ahead * now.along.speed + max(slip, _LEAST_SLIP_SPEED)
            excess = ahead * now.spin - allowed / wheel.settings.tyre.radius
            held = held_torque(wheel, slip) + resisting_torque(wheel)
            surplus = ahead * now.driveline_torque - held + wheel.fit.inertia * excess / response
            brake = spin_brake(wheel, wheels[wheel.fit.partner], surplus)
            now.brake_torque += brake
            powertrain.tcs_active |= total(wheel, brake) > 0.0
            grip += total(wheel, held + brake)
            mean_excess += total(wheel, wheel.fit.drive_share * excess)
            inertia += total(wheel, wheel.fit.inertia)
    cap = (grip - inertia * mean_excess / response) / gearing
    powertrain.torque_cap = min(powertrain.torque_cap, cap)
    powertrain.tcs_active |= pedal_torque(group, group.throttle, powertrain.engine_speed) > cap
    if is_slipping:
        powertrain.clutch_limit = clamp(cap, 0.0, powertrain.clutch_limit)
