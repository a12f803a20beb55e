"""The force of a slipping tyre.

In each direction the carcass is a spring in series with the tread, which slips like a damper
whose rate is the steady force over the slip speed. So force builds over a relaxation length,
settles on the curve, and can return no more energy than the spring holds.
"""

import math
from typing import NamedTuple

from physics.elementary import atan
from physics.kernel import kernel
from physics.lanes import anywhere, everywhere, is_not, where
from physics.tyre.curve import friction_and_slope
from physics.vector import clamp, lerp, norm
from physics.wheel_state import Grip, WheelState

_TINY = 1e-9


class SteadySlip(NamedTuple):
    long_rate: float  # N s/m: force over slip speed
    side_rate: float
    slope: float  # N s/m, of the force along the wheel against its slip speed
    saturation: float  # combined slip, 1 at the peak


class TyreForce(NamedTuple):
    along: float  # N, at the end of the substep
    across: float
    per_spin: float  # N along the wheel per rad/s
    saturation: float
    overloaded: bool  # the force needed was outside the limit


@kernel
def steady_slip(wheel: WheelState, along: float, across: float) -> SteadySlip:
    """What the force settles on when the tread outruns the ground by these speeds, in m/s.

    Slips are measured in their peaks' and combined. Past the peak, and as the wheel locks or
    spins, the force swings round to oppose the sliding.
    """
    now, tyre = wheel.now, wheel.settings.tyre
    long_curve, side_curve = now.friction.longitudinal, now.friction.lateral
    long_skew = tyre.longitudinal_asymmetry * math.copysign(1.0, along * now.along.speed)
    side_skew = tyre.lateral_asymmetry * wheel.fit.side * math.copysign(1.0, -across)
    along, across = max(abs(along), _TINY), max(abs(across), _TINY)
    per_speed = 1.0 / max(abs(now.along.speed), wheel.settings.spin.slip_denominator_floor)
    ratio = along * per_speed
    long_share = ratio * (tyre.longitudinal_stiffness / long_curve.peak_slip)
    side_share = atan(across * per_speed) * (tyre.lateral_stiffness / side_curve.peak_slip)
    is_slow = norm(now.along.speed, now.across.speed) < wheel.settings.anchor.entry_speed
    if anywhere(is_slow):
        is_limited = is_slow & wheel.settings.low_speed.lateral_slip_at_peak
        side_share = where(is_limited, min(side_share, 1.0), side_share)
    combined = norm(long_share, side_share)

    long_friction, long_slope = friction_and_slope(
        long_curve, combined * long_curve.peak_slip, long_skew
    )
    side_friction, _ = friction_and_slope(side_curve, combined * side_curve.peak_slip, side_skew)
    long_axis = max(long_friction * now.along.scale, _TINY * _TINY)
    side_axis = max(side_friction * now.across.scale, _TINY * _TINY)

    x, y = long_axis * long_share, side_axis * side_share
    sliding = clamp(max(0.5 * (combined - 1.0), ratio * ratio), 0.0, 1.0)
    swing = norm(x, y) * (sliding / norm(along, across))
    x, y = x * (1.0 - sliding) + along * swing, y * (1.0 - sliding) + across * swing
    long_part, side_part = x * (1.0 / long_axis), y * (1.0 / side_axis)
    to_ellipse = 1.0 / norm(long_part, side_part)
    long_rate, side_rate = x / along * to_ellipse, y / across * to_ellipse

    pure_slope = long_slope * now.along.scale * tyre.longitudinal_stiffness * per_speed
    purity = long_part * to_ellipse
    return SteadySlip(long_rate, side_rate, lerp(long_rate, pure_slope, purity * purity), combined)


@kernel
def camber_slip(wheel: WheelState) -> float:
    """Sideways tread speed per forward tread speed: a leaning tyre rolls toward its lean."""
    return wheel.settings.tyre.camber_thrust * wheel.now.lean * math.copysign(1.0, wheel.now.spin)


@kernel
def carcass_force(grip: Grip, tread_speed: float, fluidity: float) -> tuple[float, float]:
    """Force at the end of the substep, and the divisor in it. An anchor has no fluidity."""
    divisor = 1.0 + grip.stiffness * (grip.give + fluidity)
    return (grip.carcass + grip.stiffness * (tread_speed - grip.free_speed)) / divisor, divisor


@kernel
def ellipse_usage(wheel: WheelState, along: float, across: float) -> float:
    """1 on the friction ellipse."""
    now = wheel.now
    per_along, per_across = 1.0 / max(now.along.limit, _TINY), 1.0 / max(now.across.limit, _TINY)
    return norm(along * per_along, across * per_across)


@kernel
def force_at(wheel: WheelState, spin: float) -> TyreForce:
    """For a spin at the end of the substep."""
    now, radius = wheel.now, wheel.settings.tyre.radius
    is_loaded = now.normal.force > 0.0
    is_slipping = is_loaded & is_not(now.anchored)
    tread = spin * radius
    side_tread = camber_slip(wheel) * now.spin * radius
    long_fluidity, side_fluidity, curvature, saturation = 0.0, 0.0, 0.0, 0.0
    if anywhere(is_slipping):
        slip = tread - now.along.speed
        steady = steady_slip(wheel, slip, side_tread - now.across.speed)
        long_fluidity = where(is_slipping, 1.0 / steady.long_rate, 0.0)
        side_fluidity = where(is_slipping, 1.0 / steady.side_rate, 0.0)
        saturation = where(is_slipping, steady.saturation, 0.0)
        per_slip = 1.0 / where(abs(slip) > 1e-6, slip, math.inf)
        bend = where(is_slipping, steady.slope - steady.long_rate, 0.0)
        curvature = bend * per_slip * long_fluidity * long_fluidity

    along, divisor = carcass_force(now.along, tread, long_fluidity)
    across, _ = carcass_force(now.across, side_tread, side_fluidity)
    per_spin = now.along.stiffness * radius * (1.0 + along * curvature) / divisor
    usage = ellipse_usage(wheel, along, across)
    if not everywhere(is_loaded & (usage <= 1.0)):
        share = where(is_loaded, 1.0 / max(usage, 1.0), 0.0)
        sideways = where(usage > 1.0, ellipse_usage(wheel, 0.0, across) * share, 1.0)
        along, across, per_spin = (
            along * share,
            across * share,
            per_spin * sideways * sideways * share,
        )
    return TyreForce(along, across, per_spin, saturation, is_loaded & (usage > 1.0))
