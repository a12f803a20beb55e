"""A turbocharger: torque is in proportion to the manifold's pressure, which lags the pedal."""

from physics.numerics import clamp, exp, kernel, lerp, ramp
from physics.powertrain.records import Powertrain, PowertrainParams

_ATMOSPHERE = 101_325.0  # Pa
_BLOW_OFF_TIME = 0.15  # s, the time constant with which boost is let go


@kernel
def pressure_ratio(boost: float) -> float:
    return 1.0 + boost / _ATMOSPHERE


@kernel
def steady_boost(params: PowertrainParams, speed: float) -> float:
    """Pa at full throttle. It grows as the square of the flow, until the wastegate opens."""
    flow = ramp(speed, params.engine.idle, params.turbo.spool)
    return params.turbo.boost * flow * flow


@kernel
def spool_turbo(powertrain: Powertrain, demanded: float, full: float, step: float) -> float:
    """Moves the boost toward what the demanded torque needs. Returns the N m that it allows.

    `full` is the torque at full throttle and steady boost.
    """
    params, state = powertrain.params, powertrain.state
    most = steady_boost(params, state.engine_speed)
    unboosted = full / pressure_ratio(most)
    needed = clamp(_ATMOSPHERE * (demanded / max(unboosted, 1e-9) - 1.0), 0.0, most)
    lag = params.turbo.lag if needed > state.boost else min(params.turbo.lag, _BLOW_OFF_TIME)
    state.boost = lerp(needed, state.boost, exp(-step / max(lag, 0.1 * step)))
    return min(demanded, unboosted * pressure_ratio(state.boost))
