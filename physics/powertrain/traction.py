"""Traction control."""

import math

from physics.numerics import Packs, abreast, anywhere, clamp, kernel, only, ramp, total, where
from physics.powertrain.brakes import held_torque, spare_slip_speed
from physics.powertrain.clutch import clutch_slip
from physics.powertrain.engine import pedal_torque
from physics.powertrain.records import Brake, Drive, Powertrain, PowertrainState
from physics.powertrain.settings import ClutchKind, Differential, EngineKind
from physics.tyre.records import Tyre
from physics.tyre.spin import resisting_torque

_RESPONSE = 0.06  # s in which excess spin is taken out
_LEAST_SLIP_SPEED = 0.3  # m/s that is always allowed, so that a car can pull away
MOST_ENGINE_BRAKING = 0.7  # of the driven tyres' grip
# Under these shares of its grip and of its peak slip, a tyre needs no control.
_EASY_SHARE, _EASY_SLIP = 0.6, 0.3
_BRAKING_SPEEDS = (12.0, 20.0)  # m/s over which braking one wheel fades out: it also steers


@kernel
def limit_engine_braking(state: PowertrainState, drives: Packs[Drive], tyres: Packs[Tyre]) -> None:
    grip = 0.0
    for index, tyre in enumerate(tyres):
        if drives[index].params.torque_share > 0.0:
            grip += tyre.state.slip.longitudinal.limit * tyre.rolling_radius
    state.torque_floor = -MOST_ENGINE_BRAKING * grip / abs(state.ratio)


@kernel
def spin_brake(drive: Drive, brake: Brake, tyre: Tyre, partner: Tyre, surplus: float) -> float:
    """Brake torque on a spinning wheel, for the differential to pass to one with more grip."""
    own = tyre.state.slip.longitudinal
    spare_grip = (partner.state.slip.longitudinal.limit - own.limit) * tyre.rolling_radius
    fade = 1.0 - ramp(abs(own.speed), _BRAKING_SPEEDS[0], _BRAKING_SPEEDS[1])
    most = clamp(spare_grip * fade, 0.0, brake.params.pedal_torque)
    return where(drive.params.differential == Differential.LOCKED, 0.0, clamp(surplus, 0.0, most))


@kernel
def response_time(step: float) -> float:
    return max(_RESPONSE, 2.0 * step)


@kernel
def grip_and_excess(tyre: Tyre, ahead: float) -> tuple[float, float]:
    """The N m that a wheel takes at its best slip, and the rad/s by which it spins faster."""
    slip_speed = spare_slip_speed(tyre)
    allowed = ahead * tyre.state.slip.longitudinal.speed + max(slip_speed, _LEAST_SLIP_SPEED)
    excess = ahead * tyre.state.spin.speed - allowed / tyre.rolling_radius
    return held_torque(tyre, slip_speed) + resisting_torque(tyre), excess


@kernel
def is_well_within_grip(
    powertrain: Powertrain, throttle: float, drives: Packs[Drive], tyres: Packs[Tyre]
) -> bool:
    """Whether neither slip nor the pedal is near enough the tyres' limit to need working out."""
    state = powertrain.state
    demanded = pedal_torque(powertrain.params, throttle, state.engine_speed) * abs(state.ratio)
    for drive, tyre in abreast(drives, tyres):
        share, slip = drive.params.torque_share, tyre.state.slip
        torque = max(demanded * share, abs(tyre.state.spin.driveline_torque))
        is_near = torque >= _EASY_SHARE * (slip.longitudinal.limit * tyre.rolling_radius)
        has_landed = slip.saturation == 0.0  # so its slip is not known yet
        if anywhere((share > 0.0) & (is_near | (slip.saturation > _EASY_SLIP) | has_landed)):
            return False
    return True


@kernel
def control_traction(
    powertrain: Powertrain,
    throttle: float,
    drives: Packs[Drive],
    brakes: Packs[Brake],
    tyres: Packs[Tyre],
    step: float,
) -> None:
    """Limits drive torque to the tyres' grip, less the torque that removes their excess spin."""
    state, engine = powertrain.state, powertrain.params.engine
    ahead, gearing = math.copysign(1.0, state.ratio), abs(state.ratio)
    response = response_time(step)
    is_slipping = engine.kind == EngineKind.COMBUSTION and clutch_slip(powertrain) > 1.0
    if not is_slipping and is_well_within_grip(powertrain, throttle, drives, tyres):
        return
    inertia = 0.0 if is_slipping else engine.inertia * gearing * gearing
    grip, mean_excess = 0.0, 0.0
    for drive, brake, tyre in abreast(drives, brakes, tyres):
        if anywhere(drive.params.torque_share > 0.0):
            driven = only(tyre, drive.params.torque_share > 0.0)
            spin = driven.state.spin
            held, excess = grip_and_excess(tyre, ahead)
            surplus = ahead * spin.driveline_torque - held + tyre.params.inertia * excess / response
            braking = spin_brake(drive, brake, tyre, tyres[drive.params.partner], surplus)
            spin.brake_torque += braking
            state.tcs_active |= total(driven, braking) > 0.0
            grip += total(driven, held + braking)
            mean_excess += total(driven, drive.params.torque_share * excess)
            inertia += total(driven, tyre.params.inertia)
    cap = (grip - inertia * mean_excess / response) / gearing
    if state.fluid_damping > 0.0:
        cap /= state.torque_ratio
    state.torque_cap = min(state.torque_cap, cap)
    state.tcs_active |= pedal_torque(powertrain.params, throttle, state.engine_speed) > cap
    if is_slipping and powertrain.params.gearbox.clutch == ClutchKind.AUTOMATIC:
        state.clutch_limit = clamp(cap, 0.0, state.clutch_limit)
