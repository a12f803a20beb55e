"""How pressure, temperature and wear change a tyre. It takes arrays too."""

import math

from physics.numerics import exp, kernel, lerp, log, maximum, minimum, where
from physics.tyre.records import Condition, TyreParams

_FLAT_SHARE = 0.05  # of the nominal pressure: the carcass alone is about as stiff as this much air
# In nominal pressures. Below that range a tyre only gets softer, and above it its grip stays.
_LOWEST_MEASURED, _HIGHEST_MEASURED = 0.75, 1.55


@kernel
def radial_share(pressure_ratio: float, air_share: float) -> float:
    """Radial stiffness over that at nominal pressure, when the air gives that share of it."""
    return maximum(lerp(1.0, pressure_ratio, air_share), 0.01)


@kernel
def condition_of(params: TyreParams, pressure: float, air: float, grip: float) -> Condition:
    """At a pressure in Pa, with the share `air` of its air left, and a factor on its friction.

    A .tir file has its own pressure terms, within its valid range. So it takes the presets' only
    for the air that a puncture has let out.
    """
    ratio = maximum(pressure / params.nominal_pressure, _FLAT_SHARE * (1.0 - air))
    cold_ratio = params.pressure / params.nominal_pressure
    radial = radial_share(ratio, params.air_share) / radial_share(cold_ratio, params.air_share)
    ratio = maximum(where(params.has_file, air, ratio), _FLAT_SHARE)
    log_ratio, dpi = log(ratio), minimum(ratio, _HIGHEST_MEASURED) - 1.0
    lateral = dpi * (params.lateral_pressure_grip - params.lateral_pressure_loss * dpi)
    return Condition(
        pressure,
        params.radial_rate * radial,
        grip * maximum(1.0 - params.longitudinal_pressure_loss * dpi * dpi, 0.1),
        grip * maximum(1.0 + lateral, 0.1),
        exp(log_ratio * params.pressure_stiffness),
        params.stiffest_load
        * exp(maximum(log_ratio, math.log(_LOWEST_MEASURED)) * params.pressure_stiffest_load),
        exp(log_ratio * params.longitudinal_pressure_carcass),
        exp(log_ratio * params.lateral_pressure_carcass),
        exp(log_ratio * params.pressure_rolling_resistance),
    )
