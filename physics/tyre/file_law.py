"""The tyre law of a .tir file: from the wheel's axes to the file's and back. It takes arrays too.

A tyre on the other side from the file's is its mirror image: its slip angle and inclination go in
with their signs changed, and so its Fy, Mx and Mz come out.
"""

from physics.ground.curve import Friction
from physics.numerics import anywhere, clamp, copysign, kernel, maximum, minimum, norm, where
from physics.numerics.kernels import shared_kernel
from physics.tyre.records import Condition, TyreParams
from physics.tyre.steady import TINY, Grip, Rolling, SlipDamping, reference_speed
from physics.tyre.tir.coefficients import Coefficients
from physics.tyre.tir.forces import (
    Combined,
    Curves,
    PureSlip,
    combined_forces,
    inputs_of,
    lateral_curve,
    longitudinal_curve,
    weights_of,
)
from physics.tyre.tir.moments import aligning_moment, overturning_moment, rolling_resistance_moment
from physics.tyre.tir.structure import carcass_stiffnesses

_LEAST_DAMPING = 1e-4  # of the slip stiffness, for where the other slip takes all the grip


@kernel
def friction_by_speed(p: Coefficients, slip_speed: float) -> float:
    return 1.0 / (1.0 + p.lmuv * slip_speed / p.longvl)


@kernel
def file_curves(
    params: TyreParams,
    p: Coefficients,
    load: float,
    sin_inclination: float,
    pressure: float,
    speed: float,
    slip_speed: float,
) -> Curves:
    at = inputs_of(p, load, params.mirror * sin_inclination, pressure, speed)
    friction = friction_by_speed(p, slip_speed)
    x, y = longitudinal_curve(p, at, friction), lateral_curve(p, at, at.sin_gamma, friction)
    # The peak comes at the same B x as on the nominal curve.
    nominal_x, nominal_y = params.friction.longitudinal, params.friction.lateral
    peak_x = nominal_x.peak_slip * nominal_x.b / abs(x.b)
    peak_y = nominal_y.peak_slip * nominal_y.b / abs(y.b)
    return Curves(at, x, y, weights_of(p, at, y, peak_x, peak_y))


@kernel
def peak_force(curve: PureSlip) -> float:
    return abs(curve.d) + abs(curve.s_v)


@kernel
def file_grips(
    params: TyreParams,
    p: Coefficients,
    curves: Curves,
    friction: Friction,
    condition: Condition,
    grip: float,
) -> tuple[Grip, Grip]:
    """`friction` is the tyre's nominal curves, scaled for the ground. They scale its forces so."""
    own, at, x, y = params.friction, curves.inputs, curves.x, curves.y
    scale_x = params.longitudinal_grip * condition.longitudinal_grip * grip
    scale_y = params.lateral_grip * condition.lateral_grip * grip
    carcass_x, carcass_y = carcass_stiffnesses(
        p, at, x, y, params.longitudinal_relaxation, params.lateral_relaxation
    )
    carcass_x = carcass_x * condition.longitudinal_carcass
    carcass_y = carcass_y * condition.lateral_carcass
    ground_x = friction.longitudinal.capacity / own.longitudinal.capacity
    ground_y = friction.lateral.capacity / own.lateral.capacity
    return (
        Grip(
            scale_x * at.load_share * peak_force(x) / own.longitudinal.capacity,
            params.longitudinal_stiffness * abs(x.b) / own.longitudinal.b,
            carcass_x * scale_x * ground_x * params.longitudinal_stiffness,
        ),
        Grip(
            scale_y * at.load_share * peak_force(y) / own.lateral.capacity,
            params.lateral_stiffness * abs(y.b) / own.lateral.b,
            carcass_y * scale_y * ground_y * params.lateral_stiffness,
        ),
    )


@kernel
def file_rolling_torque(
    params: TyreParams, p: Coefficients, curves: Curves, load: float, fx: float, speed: float
) -> float:
    """N m against the spin. A file that gives none takes the setting's."""
    at = curves.inputs
    of_file = rolling_resistance_moment(p, at, fx, speed) * at.load_share
    return where(
        p.has_rolling_resistance, of_file, params.rolling_resistance * load * params.radius
    )


@kernel
def force_factors(curves: Curves, friction: Friction, rolling: Rolling) -> tuple[float, float]:
    """What the file's two forces are multiplied by, for the settings, the ground and the wear."""
    return (
        rolling.longitudinal.force_scale * friction.longitudinal.capacity / peak_force(curves.x),
        rolling.lateral.force_scale * friction.lateral.capacity / peak_force(curves.y),
    )


@kernel
def share_within(slip: float, low: float, high: float) -> float:
    """For a range with zero inside it."""
    return (abs(clamp(slip, low, high)) + TINY) / (abs(slip) + TINY)


@kernel
def file_slips(
    params: TyreParams, curves: Curves, rolling: Rolling, slip_x: float, slip_y: float
) -> tuple[float, float, float, float]:
    """The file's kappa and tan(alpha) for these slip speeds, and then each within its range."""
    weights, per_speed = curves.weights, 1.0 / reference_speed(params, rolling.speed)
    kappa = slip_x * per_speed * params.longitudinal_stiffness
    alpha = -slip_y * per_speed * params.lateral_stiffness * params.mirror * weights.alpha_sign
    # One factor brings both into range, so that a sliding tyre's force keeps its direction.
    within = minimum(
        share_within(kappa, weights.kpumin, weights.kpumax),
        share_within(alpha, weights.tan_alpmin, weights.tan_alpmax),
    )
    used = alpha * within
    if anywhere(rolling.is_creeping):
        is_limited = rolling.is_creeping & params.low_speed.lateral_slip_at_peak
        used = where(is_limited, clamp(used, -weights.peak_y, weights.peak_y), used)
    return kappa, alpha, kappa * within, used


@shared_kernel
def forces_at(curves: Curves, kappa: float, alpha: float) -> Combined:
    return combined_forces(curves, kappa, alpha)


@kernel
def file_damping(
    params: TyreParams,
    curves: Curves,
    friction: Friction,
    rolling: Rolling,
    slip_x: float,
    slip_y: float,
) -> SlipDamping:
    """Each damping is the secant of its shifted curve, and the shift makes up the file's force."""
    kappa, alpha, used_kappa, used_alpha = file_slips(params, curves, rolling, slip_x, slip_y)
    forces = forces_at(curves, used_kappa, used_alpha)
    factor_x, factor_y = force_factors(curves, friction, rolling)
    per_speed = 1.0 / reference_speed(params, rolling.speed)
    rate_x = maximum(factor_x, TINY) * per_speed * params.longitudinal_stiffness
    rate_y = maximum(factor_y, TINY) * per_speed * params.lateral_stiffness
    within_x = (abs(used_kappa) + TINY) / (abs(kappa) + TINY)
    within_y = (abs(used_alpha) + TINY) / (abs(alpha) + TINY)
    damping_x = rate_x * within_x * maximum(abs(forces.secant_x), _LEAST_DAMPING * curves.x.k)
    damping_y = rate_y * within_y * maximum(abs(forces.secant_y), _LEAST_DAMPING * abs(curves.y.k))
    return SlipDamping(
        damping_x,
        damping_y,
        factor_x * forces.fx / damping_x - slip_x,
        factor_y * params.mirror * forces.fy / damping_y - slip_y,
        where(used_kappa == kappa, rate_x * forces.slope_x, 0.0),
        norm(kappa / curves.weights.peak_x, alpha / curves.weights.peak_y),
    )


@kernel
def file_moments(
    params: TyreParams,
    p: Coefficients,
    curves: Curves,
    friction: Friction,
    rolling: Rolling,
    slips: tuple[float, float],
    fy: float,
) -> tuple[float, float]:
    """Mx and Mz at these slip speeds, for a lateral force that may still be building."""
    _, _, kappa, alpha = file_slips(params, curves, rolling, slips[0], slips[1])
    forces, at = forces_at(curves, kappa, alpha), curves.inputs
    by_speed = friction_by_speed(p, norm(slips[0], slips[1]))
    factor_x, factor_y = force_factors(curves, friction, rolling)
    by_fy, by_fx, trail = aligning_moment(p, curves, forces, kappa, alpha, by_speed)
    file_fy = params.mirror * fy
    # In reverse, the trail lies on the other side of the contact's centre.
    by_fy = factor_y * by_fy - trail * (file_fy - factor_y * forces.fy)
    mz = copysign(1.0, rolling.speed) * by_fy + factor_x * by_fx
    mx = overturning_moment(p, at, file_fy / maximum(at.load_share, TINY)) * at.load_share
    return params.mirror * mx, params.mirror * mz
