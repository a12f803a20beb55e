"""The range of torque that an engine or motor can give. Its curves take arrays too."""

from physics.numerics import clamp, interpolate, kernel, lerp, maximum, minimum, ramp, sqrt
from physics.powertrain.records import Powertrain, PowertrainParams
from physics.powertrain.settings import ClutchKind, EngineKind, EngineSettings
from physics.powertrain.turbo import pressure_ratio, spool_turbo, steady_boost

_IDLE_RESPONSE = 0.05  # s in which the idle control takes out an error of speed
_REGENERATION_FADE = 0.05  # share of the redline below which regeneration fades to nothing
_IDLE_AUTHORITY = 0.6  # of full throttle: all that idle control has against a manual clutch


@kernel
def crank_torque(params: PowertrainParams, speed: float) -> float:
    """N m at full throttle and steady boost, at a speed in rad/s."""
    torque = interpolate(params.curve_speeds, params.curve_torques, 0, params.curve_count, speed)
    if params.turbo.boost > 0.0 and not params.turbo.in_curve:
        torque = torque * pressure_ratio(steady_boost(params, speed))
    if params.engine.power > 0.0:
        torque = minimum(torque, params.engine.power / maximum(abs(speed), 1e-9))
    return torque


@kernel
def regeneration_share(speed: float, redline: float) -> float:
    """Of a motor's braking torque, with the sign of its speed. It fades to nothing at rest."""
    return clamp(speed / (_REGENERATION_FADE * redline), -1.0, 1.0)


@kernel
def full_torque(params: PowertrainParams, speed: float) -> float:
    """N m at full throttle, less the gearbox's losses."""
    return crank_torque(params, speed) * params.gearbox.efficiency


@kernel
def drag_torque(engine: EngineSettings, speed: float) -> float:
    """N m of braking with the throttle shut. None at idle, so the pedal has no dead travel."""
    if engine.kind == EngineKind.ELECTRIC:
        share = regeneration_share(speed, engine.redline)
    else:
        share = sqrt(maximum(speed - engine.idle, 0.0) / (engine.redline - engine.idle))
    return share * engine.braking * engine.torque


@kernel
def pedal_torque(params: PowertrainParams, throttle: float, speed: float) -> float:
    """N m after losses. A small opening of the throttle fills a slow engine better than a fast."""
    engine, filling = params.engine, throttle
    if engine.kind == EngineKind.COMBUSTION:
        filling = throttle + throttle * (1.0 - throttle) * (1.0 - ramp(speed, 0.0, engine.redline))
    return lerp(-drag_torque(engine, speed), full_torque(params, speed), filling)


@kernel
def open_throttle(powertrain: Powertrain, throttle: float, step: float) -> None:
    """Sets the most and least torque, in the direction that the selected gear drives."""
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    speed = state.engine_speed
    drag, demanded = drag_torque(engine, speed), pedal_torque(params, throttle, speed)
    torque = min(demanded, max(state.torque_cap, -drag))
    torque = max(torque, state.torque_floor)
    if engine.kind == EngineKind.COMBUSTION:
        idling = engine.inertia * (engine.idle - speed) / max(_IDLE_RESPONSE, step)
        full = most = full_torque(params, speed)
        if params.gearbox.clutch == ClutchKind.CONVERTER:
            idling += state.fluid_damping * max(speed - state.wheel_spin * state.ratio, 0.0)
        elif params.gearbox.clutch == ClutchKind.MANUAL:
            most *= _IDLE_AUTHORITY
        torque = max(torque, min(idling, most))
        if params.turbo.boost > 0.0:
            torque = spool_turbo(powertrain, torque, full, step)
    state.most_torque, state.least_torque = torque, min(-drag, torque)
    state.governed_speed = engine.redline
