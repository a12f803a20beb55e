"""The temperature of a brake's disc, and the fade of its friction."""

from physics.numerics import anywhere, kernel, ramp, where
from physics.powertrain.records import Brake, Disc
from physics.tyre.records import Tyre

_COOLED = 1.0  # K above the air, below which a vehicle may sleep
_RATED_SPEED = 100 / 3.6  # m/s at which `cooling_time` holds
_STILL_COOLING = 0.2  # share of that cooling which is left at rest


@kernel
def heat_brake(disc: Disc, brake: Brake, tyre: Tyre, step: float) -> bool:
    """Takes in the substep's friction work, and cools by Newton's law. True while it is warm."""
    params, spin, air = disc.params, tyre.state.spin, tyre.heat.params.air_temperature
    work = spin.brake_torque * abs(0.5 * (spin.speed + spin.next_speed)) * step
    airflow = abs(tyre.state.slip.longitudinal.speed) / _RATED_SPEED
    cooling = (_STILL_COOLING + (1.0 - _STILL_COOLING) * airflow) * step / params.cooling_time
    excess = (disc.temperature - air + work / disc.heat_capacity) / (1.0 + cooling)
    disc.temperature = air + where(params.enabled, excess, 0.0)
    faded = ramp(disc.temperature, params.fade_start, params.fade_start + params.fade_span)
    brake.fade = faded * (1.0 - params.faded_friction)
    return anywhere(disc.temperature > air + _COOLED)
