"""The force of a slipping tyre.

In each direction the carcass is a spring in series with the tread, which slips like a damper
whose rate is the steady force over the slip speed. So force builds over a relaxation length,
settles on the curve, and can return no more energy than the spring holds.
"""

import math

from physics.kernel import kernel
from physics.trig import atan
from physics.tyre.curve import friction_and_slope
from physics.vector import clamp, lerp, norm
from physics.wheel_state import Grip, WheelState

_TINY = 1e-9


@kernel
def steady_slip(wheel: WheelState, along: float, across: float) -> tuple[float, float, float]:
    """For slip speeds in m/s: force over slip speed in each direction, and dF/ds along.

    Slips are measured in their peaks' and combined. Past the peak, and as the wheel locks or
    spins, the force swings round to oppose the sliding.
    """
    now, tyre = wheel.now, wheel.settings.tyre
    long_curve, side_curve = now.friction.longitudinal, now.friction.lateral
    along, across = max(abs(along), _TINY), max(abs(across), _TINY)
    speed = max(abs(now.along.speed), wheel.settings.spin.slip_denominator_floor)
    ratio = along / speed
    long_share = ratio * tyre.longitudinal_stiffness / long_curve.peak_slip
    side_share = atan(across / speed) * tyre.lateral_stiffness / side_curve.peak_slip
    is_slow = norm(now.along.speed, now.across.speed) < wheel.settings.anchor.entry_speed
    if is_slow and wheel.settings.low_speed.lateral_slip_at_peak:
        side_share = min(side_share, 1.0)
    combined = norm(long_share, side_share)
    now.saturation = combined

    long_friction, long_slope = friction_and_slope(long_curve, combined * long_curve.peak_slip)
    side_friction, _ = friction_and_slope(side_curve, combined * side_curve.peak_slip)
    long_axis = max(long_friction * now.along.scale, _TINY * _TINY)
    side_axis = max(side_friction * now.across.scale, _TINY * _TINY)

    x, y = long_axis * long_share, side_axis * side_share
    sliding = clamp(max(0.5 * (combined - 1.0), ratio * ratio), 0.0, 1.0)
    gripping_scale, sliding_scale = (1.0 - sliding) / norm(x, y), sliding / norm(along, across)
    x, y = x * gripping_scale + along * sliding_scale, y * gripping_scale + across * sliding_scale
    to_ellipse = 1.0 / norm(x / long_axis, y / side_axis)
    long_rate, side_rate = x * to_ellipse / along, y * to_ellipse / across

    pure_slope = long_slope * now.along.scale * tyre.longitudinal_stiffness / speed
    return long_rate, side_rate, lerp(long_rate, pure_slope, (x * to_ellipse / long_axis) ** 2)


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
    return norm(along / max(now.along.limit, _TINY), across / max(now.across.limit, _TINY))


@kernel
def force_at(wheel: WheelState, spin: float) -> float:
    """Sets both next forces for an end-of-substep spin, and returns dF/dspin along the wheel."""
    now, radius = wheel.now, wheel.settings.tyre.radius
    if now.normal.force <= 0.0:
        now.along.next_force, now.across.next_force, now.overloaded = 0.0, 0.0, False
        return 0.0
    tread = spin * radius
    side_tread = camber_slip(wheel) * now.spin * radius
    long_fluidity, side_fluidity, curvature = 0.0, 0.0, 0.0
    if not now.anchored:
        slip = tread - now.along.speed
        long_rate, side_rate, slope = steady_slip(wheel, slip, side_tread - now.across.speed)
        long_fluidity, side_fluidity = 1.0 / long_rate, 1.0 / side_rate
        if abs(slip) > 1e-6:
            curvature = (slope - long_rate) * long_fluidity * long_fluidity / slip

    along, divisor = carcass_force(now.along, tread, long_fluidity)
    across, _ = carcass_force(now.across, side_tread, side_fluidity)
    derivative = now.along.stiffness * radius * (1.0 + along * curvature) / divisor
    usage = ellipse_usage(wheel, along, across)
    now.overloaded = usage > 1.0
    if now.overloaded:
        derivative *= (ellipse_usage(wheel, 0.0, across) / usage) ** 2 / usage
        along, across = along / usage, across / usage
    now.along.next_force, now.across.next_force = along, across
    return derivative
