"""Sizes one corner's spring, damper, stop and bar, from ratios or from absolute figures."""

import math
from typing import NamedTuple

import numpy as np

from physics.settings import SettingError
from physics.suspension.force_curves import (
    NO_CURVE,
    ForceCurve,
    Points,
    curve_force,
    damper_points,
    force_curve,
    spring_points,
    stop_points,
)
from physics.suspension.settings import SuspensionSettings

_LEAST_SHARE = 0.05  # of a rate, that sizing takes to be left whatever the linkage's geometry does
_USUAL_SPEED = 0.1  # m/s of a damper, at which one rate stands for its table


class Springing(NamedTuple):
    """At the wheel. The figures of a table are those where the empty vehicle rests."""

    preload: float  # N at zero travel
    spring_rate: float  # N/m
    geometric_rate: float  # N/m more, from a motion ratio that changes with travel
    bump_damping: float  # N s/m
    rebound_damping: float  # N s/m
    anti_roll: float  # N/m
    bump_stop_force: float  # N at full crush
    rest_travel: float  # m at which the spring carries the empty vehicle


def size_springing(
    settings: SuspensionSettings,
    weight: float,
    sprung_mass: float,
    static_load: float,
    track: float,
    clearance: float,
    ratio_gain: float,
) -> Springing:
    """`weight` is the force that the spring carries at rest, in N at the wheel.

    `ratio_gain` is the share by which the motion ratio grows in a metre of travel.
    """
    ratio, geometric = settings.motion_ratio, weight * ratio_gain
    rest_travel = _travel_for_height(settings, clearance)
    if settings.spring_curve:
        preload, rate, rest_travel = _seated_table(settings, weight, rest_travel)
    else:
        rate = settings.spring_rate * ratio**2
        for_frequency = sprung_mass * (2 * math.pi * settings.frequency) ** 2
        rate = rate or max(for_frequency - geometric, _LEAST_SHARE * for_frequency)
        geometric = max(geometric, (_LEAST_SHARE - 1) * rate)
        preload = settings.preload * ratio or weight - (rate + geometric) * rest_travel
        rest_travel = (weight - preload) / (rate + geometric)
    has_frequency = not (settings.spring_rate or settings.spring_curve)
    geometric = max(geometric, (_LEAST_SHARE - 1) * rate)
    omega = math.sqrt((rate + geometric) / sprung_mass)
    omega = 2 * math.pi * settings.frequency if has_frequency else omega
    bump, rebound = settings.bump_damper_rate, settings.rebound_damper_rate
    if settings.damper_curve:
        bump, rebound = usual_damper_rates(settings.damper_curve)
    to_wheel = damper_ratio(settings) ** 2
    stop_force = settings.bump_stop_force or settings.bump_stop_load * static_load
    if settings.bump_stop_curve:
        stop_force = float(curve_force(stop_table(settings), _stop_length(settings)).force)
    return Springing(
        preload=preload,
        spring_rate=rate,
        geometric_rate=geometric,
        bump_damping=bump * to_wheel or 2 * settings.bump_damping * sprung_mass * omega,
        rebound_damping=rebound * to_wheel or 2 * settings.rebound_damping * sprung_mass * omega,
        anti_roll=settings.anti_roll_bar / track**2
        if settings.anti_roll_bar and track
        else settings.anti_roll,
        bump_stop_force=stop_force,
        rest_travel=min(max(rest_travel, -settings.droop_travel), settings.bump_travel),
    )


def damper_ratio(settings: SuspensionSettings) -> float:
    return settings.damper_motion_ratio or settings.motion_ratio


def usual_damper_rates(table: Points) -> tuple[float, float]:
    """N s/m at the damper, in bump and in rebound; never quite zero, which means not given."""
    curve = force_curve(damper_points(table))
    bump, rebound = (
        max(float(curve_force(curve, speed).force) / speed, 1e-9)
        for speed in (_USUAL_SPEED, -_USUAL_SPEED)
    )
    return bump, rebound


def spring_table(settings: SuspensionSettings, preload: float) -> ForceCurve:
    """Against deflection from zero travel, where the spring's own force is `preload`."""
    if not settings.spring_curve:
        return NO_CURVE
    points = spring_points(settings.spring_curve)
    seat = _deflection_under(points, preload)
    return force_curve([(deflection - seat, force) for deflection, force in points])


def damper_table(settings: SuspensionSettings) -> ForceCurve:
    return force_curve(settings.damper_curve and damper_points(settings.damper_curve))


def stop_table(settings: SuspensionSettings) -> ForceCurve:
    """At the wheel, for a stop that is on the damper's rod."""
    ratio = damper_ratio(settings)
    points = settings.bump_stop_curve and stop_points(settings.bump_stop_curve)
    return force_curve([(crush / ratio, force * ratio) for crush, force in points])


def _stop_length(settings: SuspensionSettings) -> float:
    return min(settings.bump_stop_length, settings.bump_travel)


def _travel_for_height(settings: SuspensionSettings, clearance: float) -> float:
    if not settings.ride_height:
        return 0.0
    low = clearance - settings.bump_travel + _stop_length(settings)
    high = clearance + settings.droop_travel
    if not low - 1e-9 <= settings.ride_height <= high + 1e-9:
        raise SettingError(
            f"suspension.ride_height: {settings.ride_height:g} m is beyond the suspension's free "
            f"travel from body.clearance. Give {max(low, 0):.4g} to {high:.4g} m, or change "
            "body.clearance."
        )
    return clearance - settings.ride_height


def _seated_table(
    settings: SuspensionSettings, weight: float, rest_travel: float
) -> tuple[float, float, float]:
    """The preload, the rate at rest and the travel at rest, at the wheel."""
    points, ratio = spring_points(settings.spring_curve), settings.motion_ratio
    curve, at_rest = force_curve(points), _deflection_under(points, weight / ratio)
    seat = at_rest - ratio * rest_travel
    if settings.preload:
        seat = _deflection_under(points, settings.preload)
    preload, rate = curve_force(curve, seat).force, curve_force(curve, at_rest).slope
    return float(preload) * ratio, float(rate) * ratio**2, (at_rest - seat) / ratio


def _deflection_under(points: Points, force: float) -> float:
    """The inverse of a rising table is a table too."""
    return float(curve_force(force_curve(np.fliplr(points).tolist()), force).force)
