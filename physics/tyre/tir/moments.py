"""The Magic Formula's moments, in the file's ISO axes. They are for lanes and arrays.

Where Pacejka's book and the reference solver differ, these follow the solver, with which files
are fitted. `alpha` is the tangent of the slip angle.
"""

import math

from physics.numerics import (
    anywhere,
    atan,
    copysign,
    cos,
    exp,
    kernel,
    log,
    maximum,
    minimum,
    norm,
    sin,
    tan,
    where,
)
from physics.tyre.tir.coefficients import Coefficients
from physics.tyre.tir.forces import (
    Combined,
    Curves,
    Inputs,
    cos_atan,
    cosine_formula,
    lateral_curve,
    pure_force,
)


@kernel
def overturning_moment(p: Coefficients, at: Inputs, fy: float) -> float:
    load, side_load, gamma = at.fz / p.fnomin, fy / p.fnomin, at.gamma
    arm = p.qsx1 * p.lvmx + p.qsx3 * side_load
    arm = arm - gamma * (p.qsx2 * (1.0 + p.ppmx1 * at.dpi) + p.qsx12 * abs(gamma))
    if anywhere((p.qsx4 != 0.0) | (p.qsx10 != 0.0)):
        by_load = p.qsx4 * cos(p.qsx5 * atan(p.qsx6 * load * p.qsx6 * load))
        arm = arm + by_load * sin(p.qsx7 * gamma + p.qsx8 * atan(p.qsx9 * side_load))
        arm = arm + p.qsx10 * atan(p.qsx11 * load) * gamma
    return p.unloaded_radius * p.lmx * (at.fz * arm + fy * (p.qsx13 + p.qsx14 * abs(gamma)))


@kernel
def rolling_resistance_moment(p: Coefficients, at: Inputs, fx: float, speed: float) -> float:
    """Its size: My is against the spin."""
    load, pace = at.fz / p.fnomin, abs(speed) / p.longvl
    share = p.qsy1 + p.qsy2 * fx / p.fnomin + pace * (p.qsy3 + p.qsy4 * pace * pace * pace)
    share = share + (p.qsy5 + p.qsy6 * load) * at.gamma * at.gamma
    if anywhere((p.qsy7 != 1.0) | (p.qsy8 != 0.0)):
        share = share * exp((p.qsy7 - 1.0) * log(load) + p.qsy8 * log(maximum(1.0 + at.dpi, 0.01)))
    return maximum(p.unloaded_radius * at.fz * p.lmy * share, 0.0)


@kernel
def equivalent_angle(shifted: float, kappa_as_angle: float) -> float:
    """The slip angle at which pure slip would slide as much of the patch."""
    return copysign(atan(norm(tan(minimum(abs(shifted), 1.55)), kappa_as_angle)), shifted)


@kernel
def aligning_moment(
    p: Coefficients,
    curves: Curves,
    forces: Combined,
    kappa: float,
    alpha: float,
    friction: float,
) -> tuple[float, float, float]:
    """Mz when rolling forward, as the part from slip angle and inclination and the part from Fx;
    and the pneumatic trail in m. `friction` scales LMUY."""
    at, x, y, _ = curves
    fz, dfz, dpi, radius = at.fz, at.dfz, at.dpi, p.unloaded_radius
    gamma, sin_gamma = at.gamma * p.lgaz, at.sin_gamma * p.lgaz
    lmuy, kappa_as_angle, cos_alpha = p.lmuy * friction, kappa * x.k / y.k, cos_atan(alpha)

    alpha_t = alpha + (p.qhz1 + p.qhz2 * dfz + (p.qhz3 + p.qhz4 * dfz) * sin_gamma) * at.rolling
    b_t = (p.qbz1 + dfz * (p.qbz2 + p.qbz3 * dfz)) * (1.0 + p.qbz4 * gamma + p.qbz5 * abs(gamma))
    b_t = b_t * p.lky / lmuy
    d_t = (p.qdz1 + p.qdz2 * dfz) * (1.0 - p.ppz1 * dpi) * (1.0 + gamma * (p.qdz3 + p.qdz4 * gamma))
    d_t = d_t * radius * fz / p.fnomin * p.ltr
    e_odd = (p.qez4 + p.qez5 * sin_gamma) * (2.0 / math.pi) * atan(b_t * p.qcz1 * alpha_t)
    e_t = minimum((p.qez1 + dfz * (p.qez2 + p.qez3 * dfz)) * (1.0 + e_odd), 1.0)
    trail = d_t * cosine_formula(b_t, p.qcz1, e_t, equivalent_angle(alpha_t, kappa_as_angle))
    trail = trail * cos_alpha

    by_camber = (p.qdz8 + p.qdz9 * dfz) * (1.0 + p.ppz2 * dpi)
    by_camber = by_camber + (p.qdz10 + p.qdz11 * dfz) * abs(sin_gamma)
    d_r = (p.qdz6 + p.qdz7 * dfz) * p.lres + by_camber * sin_gamma * p.lkzc
    d_r = d_r * fz * radius * lmuy * cos_alpha * at.rolling
    b_r = p.qbz9 * p.lky / lmuy + p.qbz10 * y.b * y.c
    alpha_r = alpha + y.s_h + y.s_v / y.k
    residual = d_r * cos_atan(b_r * equivalent_angle(alpha_r, kappa_as_angle))

    # The trail is the arm of the force that slip makes, which for MF 6 is an upright tyre's.
    fy_slip = forces.fy - forces.s_vyk
    if anywhere(p.is_mf6):
        upright = lateral_curve(p, at, 0.0 * gamma, friction)
        fy_upright = pure_force(upright, alpha + upright.s_h)[0] + upright.s_v
        fy_slip = where(p.is_mf6, forces.g_yk * fy_upright, fy_slip)
    arm = p.ssz1 + p.ssz2 * forces.fy / p.fnomin + (p.ssz3 + p.ssz4 * dfz) * gamma
    return residual - trail * fy_slip, arm * radius * p.ls * forces.fx, trail
