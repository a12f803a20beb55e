"""A tyre's temperatures, air and wear.

The tread is three strips side by side, on a carcass that holds the air. Slip heats the strips, and
flexing heats strips and carcass alike. The strips lose heat to the air, the road and the carcass.
"""

import math

from physics.numerics import (
    Vec3,
    anywhere,
    clamp,
    dot,
    exp,
    kernel,
    length,
    log,
    only,
    splat,
    times,
    where,
)
from physics.tyre.condition import condition_of
from physics.tyre.law import ground_speed
from physics.tyre.records import HeatState, Tyre
from physics.tyre.settings import HeatSettings

ATMOSPHERE = 101_325.0  # Pa
ZERO_CELSIUS = 273.15  # K
_STILL_AIR = 0.1  # of the air's cooling at 25 m/s, that is left at rest
_MOST_PATCH = 0.2  # of the tread's area
_SETTLED = 0.002  # K/s, under which a parked vehicle may sleep
_FLAT = 1e-3  # of its air, at which a punctured tyre has none left to lose

# How the load moves across the tread. 4.6 degrees of lean evens out a side force equal to the load.
_SHIFT_BY_LEAN = 5.0  # per unit of the inclination's sine
_SHIFT_BY_FORCE = 0.4  # per unit of side force over load
_CROWN_BY_PRESSURE = 0.5  # per unit of pressure over nominal pressure


@kernel
def strip_shares(tyre: Tyre) -> Vec3:
    """Of the load, on the inner, middle and outer strips."""
    contact, params = tyre.state.contact, tyre.params
    side_load = tyre.state.slip.lateral.force / max(contact.normal.force, 1.0)
    to_right = _SHIFT_BY_LEAN * contact.sin_inclination + _SHIFT_BY_FORCE * side_load
    outward = clamp(where(params.side < 0.0, to_right, -to_right), -1.0, 1.0)
    crown = _CROWN_BY_PRESSURE * (tyre.condition.pressure / params.nominal_pressure - 1.0)
    shoulder = (1.0 - 0.5 * clamp(crown, -0.9, 0.9)) * (1.0 / 3.0)
    return Vec3(shoulder * (1.0 - outward), 1.0 - 2.0 * shoulder, shoulder * (1.0 + outward))


@kernel
def heat_and_wear(tyre: Tyre, shares: Vec3, step: float) -> None:
    params, state, slip, spin = tyre.heat.params, tyre.heat.state, tyre.state.slip, tyre.state.spin
    area = 2.0 * math.pi * tyre.params.radius * tyre.params.width  # m2 of tread
    slip_x = spin.speed * tyre.rolling_radius - slip.longitudinal.speed
    slip_power = max(
        slip.longitudinal.force * slip_x - slip.lateral.force * slip.lateral.speed, 0.0
    )
    flex_power = spin.rolling_torque * abs(spin.speed)
    flex_power /= max(tyre.state.contact.rolling_factor, 1.0)  # the rest heats the ground

    # Conductances in W/K. Forced convection goes as the speed to the power 0.8.
    pace = max(ground_speed(slip), abs(spin.speed) * tyre.rolling_radius, 0.01) * (1.0 / 25.0)
    by_air = (
        params.air_cooling
        * area
        * (_STILL_AIR + (1.0 - _STILL_AIR) * exp(0.8 * log(min(pace, 5.0))))
    )
    patch = min(
        tyre.state.contact.normal.force / max(tyre.condition.pressure, 1.0), _MOST_PATCH * area
    )
    to_air = (state.tread - splat(params.air_temperature)) * (by_air / 3.0)
    to_road = times(state.tread - splat(params.road_temperature), shares) * (
        params.road_cooling * patch
    )
    to_carcass = (state.tread - splat(state.carcass)) * (params.conduction * area / 3.0)

    into_tread = shares * (params.slip_share * slip_power + 0.5 * flex_power)
    into_carcass = 0.5 * flex_power + to_carcass.x + to_carcass.y + to_carcass.z
    tread_rate = (into_tread - to_air - to_road - to_carcass) * (
        3.0 / (params.tread_capacity * area)
    )
    carcass_rate = into_carcass - by_air * (state.carcass - params.air_temperature)
    carcass_rate /= params.carcass_capacity * area
    state.tread += tread_rate * step
    state.carcass += carcass_rate * step
    state.wear = min(state.wear + slip_power * step / (params.tread_life * 1e6 * area), 1.0)
    state.is_settling = length(tread_rate) + abs(carcass_rate) > _SETTLED


@kernel
def grip_factor(params: HeatSettings, state: HeatState, shares: Vec3) -> float:
    """Friction is best at one temperature of the loaded tread, and falls with wear."""
    off = (dot(state.tread, shares) - params.best_temperature) / params.temperature_window
    by_temperature = 1.0 - params.temperature_loss * off * off / (1.0 + off * off)
    return by_temperature * (1.0 - params.wear_loss * state.wear)


@kernel
def update_condition(tyre: Tyre) -> None:
    """The pressure was set at the air's temperature, and follows the gas law at constant volume."""
    params, state = tyre.heat.params, tyre.heat.state
    warming = (state.carcass + ZERO_CELSIUS) / (params.air_temperature + ZERO_CELSIUS)
    hot = tyre.params.pressure + (tyre.params.pressure + ATMOSPHERE) * (warming - 1.0)
    grip = where(params.enabled, grip_factor(params, state, strip_shares(tyre)), 1.0)
    tyre.condition = condition_of(tyre.params, max(hot, 0.0) * state.air, state.air, grip)
    tyre.is_changing = params.enabled | is_leaking(state)


@kernel
def is_leaking(state: HeatState) -> bool:
    return (state.leak_rate > 0.0) & (state.air > 0.0)


@kernel
def let_air_out(state: HeatState, step: float) -> None:
    air = state.air / (1.0 + state.leak_rate * step)
    state.air = where(air < _FLAT, 0.0, air)


@kernel
def age_tyre(tyre: Tyre, step: float) -> None:
    """Only a pack of wheels with heat or a leak pays for this."""
    if anywhere(tyre.is_changing):
        changing = only(tyre, tyre.is_changing)
        if anywhere(tyre.heat.params.enabled):
            heat_and_wear(only(tyre, tyre.heat.params.enabled), strip_shares(tyre), step)
        let_air_out(changing.heat.state, step)
        update_condition(changing)


@kernel
def renew(tyre: Tyre) -> None:
    """A new tyre: unworn, whole, and at its starting temperature."""
    state = tyre.heat.state
    state.wear, state.air, state.leak_rate = 0.0, 1.0, 0.0
    restart_temperatures(tyre)
    update_condition(tyre)


@kernel
def restart_temperatures(tyre: Tyre) -> None:
    params, state = tyre.heat.params, tyre.heat.state
    state.carcass = params.air_temperature + where(params.enabled, params.preheat, 0.0)
    state.tread, state.is_settling = splat(state.carcass), params.enabled
