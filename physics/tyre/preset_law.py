"""The presets' tyre law: a four-coefficient curve for each direction. It takes arrays too."""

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
    where,
)
from physics.tyre.records import Condition, TyreParams
from physics.tyre.steady import TINY, Grip, Rolling, SlipDamping, reference_speed

_LEAST_GRIP = 0.3  # share that inclination leaves, for a wheel that runs on its shoulder
_TRAIL_REVERSAL = 0.5  # m/s of reversing, by which the trail has moved to the patch's other side


@kernel
def slip_stiffness(curve: Curve) -> float:
    """Friction per unit of the curve's slip, at its origin: B C D."""
    return curve.b * curve.c * curve.d


@kernel
def saturating(load: float, stiffest_load: float) -> float:
    """Pacejka's sin(2 atan(load / stiffest load)), held at 1 from there on."""
    share = minimum(load / maximum(stiffest_load, TINY), 1.0)
    return 2.0 * share / (1.0 + share * share)


@kernel
def preset_grips(
    params: TyreParams,
    friction: Friction,
    condition: Condition,
    load: float,
    sin_inclination: float,
    fy: float,
    grip: float,
) -> tuple[Grip, Grip]:
    """Only the sign of `fy` counts: a tyre grips best when it leans a little toward its force.

    Peak forces rise as a power of the load. Cornering stiffness has its own law, so the lateral
    curve is stretched along the slip by the peak's factor over the stiffness's.
    """
    is_loaded = load > 0.0
    share = where(is_loaded, load / params.nominal_load, 1.0)
    log_load, nominal = log(share), grip * params.nominal_load
    lean = -sin_inclination * copysign(1.0, fy)
    camber_x = maximum(1.0 - params.longitudinal_camber_loss * lean * lean, _LEAST_GRIP)
    camber_y = 1.0 + lean * (params.camber_grip - params.lateral_camber_loss * lean)
    by_load = exp(log_load * params.lateral_load_sensitivity)
    peak_x = (
        exp(log_load * params.longitudinal_load_sensitivity)
        * camber_x
        * condition.longitudinal_grip
    )
    peak_y = by_load * maximum(camber_y, _LEAST_GRIP) * condition.lateral_grip
    saturated = saturating(share, condition.stiffest_load) / maximum(
        saturating(1.0, params.stiffest_load), TINY
    )
    cornering = (
        where(params.stiffest_load > 0.0, saturated, by_load) * condition.cornering_stiffness
    )

    scale_x, scale_y = params.longitudinal_grip * nominal, params.lateral_grip * nominal
    stiffness_x = slip_stiffness(friction.longitudinal) * scale_x * params.longitudinal_stiffness
    stiffness_y = slip_stiffness(friction.lateral) * scale_y * params.lateral_stiffness
    return (
        Grip(
            where(is_loaded, scale_x * peak_x, 0.0),
            params.longitudinal_stiffness,
            stiffness_x / params.longitudinal_relaxation * condition.longitudinal_carcass,
        ),
        Grip(
            where(is_loaded, scale_y * peak_y, 0.0),
            params.lateral_stiffness * cornering / peak_y,
            stiffness_y / params.lateral_relaxation * condition.lateral_carcass,
        ),
    )


@kernel
def preset_damping(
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
    s_x = slip_ratio * (rolling.longitudinal.slip_gain / curve_x.peak_slip)
    s_y = atan(v_y * per_speed) * (rolling.lateral.slip_gain / curve_y.peak_slip)
    if anywhere(rolling.is_creeping):
        is_limited = rolling.is_creeping & params.low_speed.lateral_slip_at_peak
        s_y = where(is_limited, minimum(s_y, 1.0), s_y)
    s = norm(s_x, s_y)

    mu_x, mu_x_slope = friction_and_slope(curve_x, s * curve_x.peak_slip, asymmetry_x)
    mu_y, _ = friction_and_slope(curve_y, s * curve_y.peak_slip, asymmetry_y)
    f_x0 = maximum(mu_x * rolling.longitudinal.force_scale, TINY * TINY)
    f_y0 = maximum(mu_y * rolling.lateral.force_scale, TINY * TINY)

    a_x, a_y = f_x0 * s_x, f_y0 * s_y
    w = clamp(maximum(0.5 * (s - 1.0), slip_ratio * slip_ratio), 0.0, 1.0)
    v_weight = norm(a_x, a_y) * (w / norm(v_x, v_y))
    x, y = a_x * (1.0 - w) + v_x * v_weight, a_y * (1.0 - w) + v_y * v_weight
    x_share, y_share = x * (1.0 / f_x0), y * (1.0 / f_y0)
    to_ellipse = 1.0 / norm(x_share, y_share)
    damping_x, damping_y = x / v_x * to_ellipse, y / v_y * to_ellipse

    # The slope is the curve's in pure longitudinal slip. In pure lateral slip the longitudinal
    # force grows in proportion to its slip, so the slope is the damping. (F_x / F_x0)^2 blends.
    pure_slope = (
        mu_x_slope * rolling.longitudinal.force_scale * rolling.longitudinal.slip_gain * per_speed
    )
    x_usage = x_share * to_ellipse
    slope = lerp(damping_x, pure_slope, x_usage * x_usage)
    return SlipDamping(damping_x, damping_y, 0.0 * s, 0.0 * s, slope, s)


@kernel
def camber_slip(params: TyreParams, sin_inclination: float, spin: float) -> float:
    """Lateral tread speed per forward tread speed: an inclined tyre rolls toward its lean."""
    thrust = where(params.has_file, 0.0, params.camber_thrust)
    return -thrust * sin_inclination * copysign(1.0, spin)


@kernel
def preset_rolling_torque(params: TyreParams, condition: Condition, load: float) -> float:
    """N m, against the spin."""
    return params.rolling_resistance * load * params.radius * condition.rolling_resistance


@kernel
def steady_sliding_share(saturation: float) -> float:
    """The share of the pneumatic trail that is lost: level at first, and all of it at the peak.

    It follows the slip and not the force, which is near its peak long before. That is why the
    steering goes light while there is still grip to come.
    """
    slip = minimum(saturation, 1.0)
    return slip * slip * (3.0 - 2.0 * slip)


@kernel
def pneumatic_moment(params: TyreParams, fy: float, sliding_share: float, speed: float) -> float:
    """Mz in N m: the lateral force acts behind the contact's centre, as the wheel travels."""
    behind = clamp(1.0 + 2.0 * speed / _TRAIL_REVERSAL, -1.0, 1.0)
    return -fy * params.radius * params.pneumatic_trail * (1.0 - sliding_share) * behind
