"""The tyre law: steady forces and moments from load and slip, by the four-coefficient presets.

`steady_forces` is the whole law. The substeps call its parts, since the load is known before the
spin is solved and the aligning moment is needed only after. All of them take arrays too.
"""

import math
from typing import NamedTuple

from physics.ground.curve import Curve, Friction, friction_and_slope
from physics.numerics import (
    anywhere,
    atan,
    clamp,
    copysign,
    exp,
    kernel,
    lerp,
    log,
    maximum,
    minimum,
    norm,
    sin,
    tan,
    where,
)
from physics.tyre.records import TyreParams

TINY = 1e-9  # keeps divisors off zero


class OperatingPoint(NamedTuple):
    load: float  # N
    slip_ratio: float = 0.0  # positive when the tread runs ahead of the ground
    slip_angle: float = 0.0  # rad, positive when the hub moves to the wheel's left
    inclination: float = 0.0  # rad, positive with the top to the left
    pressure: float = math.nan  # Pa; the presets do not depend on it
    speed: float = 20.0  # m/s of the hub along the wheel
    grip: float = 1.0  # the ground's factor on friction


class TyreForces(NamedTuple):
    """From the ground on the tyre, at the contact: x along the wheel, y to its left, z up."""

    fx: float  # N
    fy: float  # N
    mx: float  # N m, overturning; the presets have none
    my: float  # N m, rolling resistance
    mz: float  # N m, aligning, with the mechanical trail
    fx_slope: float  # N per unit of slip ratio; an estimate in combined slip
    saturation: float  # combined slip, 1 at the peak


class Rolling(NamedTuple):
    """What stays fixed while the spin is solved."""

    longitudinal_scale: float  # N per unit of friction
    lateral_scale: float  # N per unit of friction
    speed: float  # m/s of the hub along the wheel
    is_creeping: bool  # slower over the ground than the anchor's entry speed


class SlipDamping(NamedTuple):
    """The steady force over the slip speed, which is how the tread enters the relaxation."""

    longitudinal: float  # N s/m
    lateral: float  # N s/m
    slope: float  # N s/m, the derivative of the longitudinal force by its slip speed
    saturation: float  # combined slip, 1 at the peak


@kernel
def force_scales(params: TyreParams, load: float, grip: float) -> tuple[float, float]:
    """Longitudinal and lateral N per unit of friction. They rise as a power of the load."""
    is_loaded = load > 0.0
    log_load = log(where(is_loaded, load / params.nominal_load, 1.0))
    nominal = where(is_loaded, grip * params.nominal_load, 0.0)
    return (
        params.longitudinal_grip * nominal * exp(log_load * params.longitudinal_load_sensitivity),
        params.lateral_grip * nominal * exp(log_load * params.lateral_load_sensitivity),
    )


@kernel
def reference_speed(params: TyreParams, speed: float) -> float:
    """The m/s by which slip speeds are divided to give slip ratio and slip angle."""
    return maximum(abs(speed), params.spin.slip_denominator_floor)


@kernel
def slip_damping(
    params: TyreParams, friction: Friction, rolling: Rolling, slip_x: float, slip_y: float
) -> SlipDamping:
    """Combined slip, when the tread outruns the ground by these speeds in m/s.

    Each slip is divided by the slip at its curve's peak, and the combined slip s is the length of
    that vector (s_x, s_y). Each curve, read at s times its peak slip, gives a semi-axis of an
    ellipse, F_x0 and F_y0. The force lies on that ellipse, so pure slip gives the pure curve.

    Its direction blends two limits. While the tread adheres it is a = (F_x0 s_x, F_y0 s_y). For
    small s, F_x0 is the slip stiffness times s times the peak slip, so the force is each stiffness
    times its own slip, as in the linear tyre. In full sliding, Coulomb friction acts along the
    slip velocity v. The direction is (1 - w) a + w |a| v / |v|, where w rises from 0 at the peak
    to 1 at s = 3. And w is at least the slip ratio squared, so that a locked wheel cannot steer
    even on a curve that peaks late. Both limits lie in v's quadrant, so slip never adds energy.
    """
    curve_x, curve_y = friction.longitudinal, friction.lateral
    asymmetry_x = params.longitudinal_asymmetry * copysign(1.0, slip_x * rolling.speed)
    asymmetry_y = params.lateral_asymmetry * params.side * copysign(1.0, -slip_y)
    v_x, v_y = maximum(abs(slip_x), TINY), maximum(abs(slip_y), TINY)
    per_speed = 1.0 / reference_speed(params, rolling.speed)
    slip_ratio = v_x * per_speed
    s_x = slip_ratio * (params.longitudinal_stiffness / curve_x.peak_slip)
    s_y = atan(v_y * per_speed) * (params.lateral_stiffness / curve_y.peak_slip)
    if anywhere(rolling.is_creeping):
        is_limited = rolling.is_creeping & params.low_speed.lateral_slip_at_peak
        s_y = where(is_limited, minimum(s_y, 1.0), s_y)
    s = norm(s_x, s_y)

    mu_x, mu_x_slope = friction_and_slope(curve_x, s * curve_x.peak_slip, asymmetry_x)
    mu_y, _ = friction_and_slope(curve_y, s * curve_y.peak_slip, asymmetry_y)
    f_x0 = maximum(mu_x * rolling.longitudinal_scale, TINY * TINY)
    f_y0 = maximum(mu_y * rolling.lateral_scale, TINY * TINY)

    a_x, a_y = f_x0 * s_x, f_y0 * s_y
    w = clamp(maximum(0.5 * (s - 1.0), slip_ratio * slip_ratio), 0.0, 1.0)
    v_weight = norm(a_x, a_y) * (w / norm(v_x, v_y))
    x, y = a_x * (1.0 - w) + v_x * v_weight, a_y * (1.0 - w) + v_y * v_weight
    x_share, y_share = x * (1.0 / f_x0), y * (1.0 / f_y0)
    to_ellipse = 1.0 / norm(x_share, y_share)
    damping_x, damping_y = x / v_x * to_ellipse, y / v_y * to_ellipse

    # The slope is the curve's in pure longitudinal slip. In pure lateral slip the longitudinal
    # force grows in proportion to its slip, so the slope is the damping. (F_x / F_x0)^2 blends.
    pure_slope = mu_x_slope * rolling.longitudinal_scale * params.longitudinal_stiffness * per_speed
    x_usage = x_share * to_ellipse
    return SlipDamping(damping_x, damping_y, lerp(damping_x, pure_slope, x_usage * x_usage), s)


@kernel
def slip_stiffness(curve: Curve, grip: float, load: float) -> float:
    """N per unit of the curve's slip, at its origin: B C D."""
    return curve.b * curve.c * curve.d * grip * load


@kernel
def camber_slip(params: TyreParams, sin_inclination: float, spin: float) -> float:
    """Lateral tread speed per forward tread speed: an inclined tyre rolls toward its lean."""
    return params.camber_thrust * sin_inclination * copysign(1.0, spin)


@kernel
def rolling_resistance_torque(params: TyreParams, load: float) -> float:
    """N m, against the spin."""
    return params.rolling_resistance * load * params.radius


@kernel
def steady_sliding_share(
    friction: Friction, rolling: Rolling, fx: float, fy: float, saturation: float
) -> float:
    """The share of the contact patch that slides: 1 when the force or the slip is at its peak."""
    usage = norm(
        fx / maximum(rolling.longitudinal_scale * friction.longitudinal.capacity, TINY),
        fy / maximum(rolling.lateral_scale * friction.lateral.capacity, TINY),
    )
    return minimum(maximum(usage, saturation), 1.0)


@kernel
def aligning_moment(params: TyreParams, fy: float, sliding_share: float) -> float:
    """N m. The pneumatic trail shrinks to nothing as the patch slides."""
    trail = params.pneumatic_trail * (1.0 - sliding_share) + params.mechanical_trail
    return -fy * (params.radius * trail)


@kernel
def steady_forces(params: TyreParams, friction: Friction, point: OperatingPoint) -> TyreForces:
    """What a rolling tyre settles on. `friction` is the ground's curves, or `params.friction`."""
    reference = reference_speed(params, point.speed)
    slip_x, lateral_speed = point.slip_ratio * reference, tan(point.slip_angle) * reference
    tread_speed = point.speed + slip_x
    slip_y = camber_slip(params, sin(point.inclination), tread_speed) * tread_speed - lateral_speed
    scale_x, scale_y = force_scales(params, point.load, point.grip)
    is_creeping = norm(point.speed, lateral_speed) < params.anchor.entry_speed
    rolling = Rolling(scale_x, scale_y, point.speed, is_creeping)
    damping = slip_damping(params, friction, rolling, slip_x, slip_y)
    fx, fy = damping.longitudinal * slip_x, damping.lateral * slip_y
    my = -copysign(rolling_resistance_torque(params, maximum(point.load, 0.0)), tread_speed)
    sliding_share = steady_sliding_share(friction, rolling, fx, fy, damping.saturation)
    mz = aligning_moment(params, fy, sliding_share)
    return TyreForces(fx, fy, 0.0 * fy, my, mz, damping.slope * reference, damping.saturation)
