"""The Magic Formula's forces, in the file's ISO axes and with the symbols of Pacejka's book.

The equations are those of MF 6.1, of which PAC2002 and MF 5.2 are nearly a special case. They are
for lanes and arrays. `alpha` is the tangent of the slip angle throughout.
"""

from typing import NamedTuple

from physics.ground.curve import magic_formula
from physics.numerics import (
    anywhere,
    atan,
    clamp,
    copysign,
    cos,
    exp,
    kernel,
    maximum,
    minimum,
    norm,
    ramp,
    sin,
    sqrt,
    where,
)
from physics.tyre.tir.coefficients import Coefficients

# Extrapolated far enough, a polynomial changes sign. Each such factor keeps at least this share.
_LEAST = 0.02


class Inputs(NamedTuple):
    """Load, inclination and pressure, each within the file's valid range."""

    fz: float  # N
    dfz: float  # load over nominal load, less 1
    dpi: float  # pressure over nominal pressure, less 1
    gamma: float  # rad
    sin_gamma: float
    load_share: float  # under FZMIN, forces fall in proportion to the load
    rolling: float  # 0 at rest and 1 from VXLOW: forces at zero slip need the tyre to roll


class PureSlip(NamedTuple):
    """One direction's curve: D sin(C atan(...)) of the slip plus S_H, and then plus S_V."""

    b: float
    c: float
    d: float  # N
    e_positive: float  # E for a positive shifted slip
    e_negative: float
    s_h: float
    s_v: float  # N
    k: float  # N per unit of slip: the slip stiffness B C D


class Weights(NamedTuple):
    """The rest of what combined slip needs, at the present load and inclination."""

    b_xa: float  # at zero slip ratio
    rbx2: float
    c_xa: float
    e_xa: float
    s_hxa: float
    b_yk: float  # at a slip angle of RBY3
    rby2: float
    rby3: float
    c_yk: float
    e_yk: float
    s_hyk: float
    d_vyk: float  # N, at zero slip angle
    rvy4: float
    rvy5: float
    rvy6: float
    kpumin: float
    kpumax: float
    tan_alpmin: float
    tan_alpmax: float
    alpha_sign: float
    peak_x: float  # the slips at which the two curves peak
    peak_y: float


class Curves(NamedTuple):
    """A tyre at one load, inclination and pressure: all that does not depend on the slip."""

    inputs: Inputs
    x: PureSlip
    y: PureSlip
    weights: Weights


class Combined(NamedTuple):
    fx: float  # N
    fy: float  # N
    secant_x: float  # N per unit of slip: the curve's own force, without S_V, over its slip
    secant_y: float
    slope_x: float  # N per unit of slip ratio, with the weighting held still
    g_yk: float  # the weighting of the lateral force
    s_vyk: float  # N of lateral force that the slip ratio brings about


@kernel
def inputs_of(
    p: Coefficients, load: float, sin_gamma: float, pressure: float, speed: float
) -> Inputs:
    fz0 = p.fnomin * p.lfzo
    fz = clamp(load, maximum(p.fzmin, 1e-3 * fz0), p.fzmax)
    has_pressure = p.nompres > 0.0
    dpi = clamp(pressure, p.presmin, p.presmax) / where(has_pressure, p.nompres, 1.0) - 1.0
    sine = clamp(sin_gamma, p.sin_cammin, p.sin_cammax)
    return Inputs(
        fz,
        fz / fz0 - 1.0,
        where(has_pressure, dpi, 0.0),
        atan(sine / sqrt(1.0 - sine * sine)),
        sine,
        clamp(load / fz, 0.0, 1.0),
        ramp(abs(speed), 0.0, p.vxlow),
    )


@kernel
def kept_positive(factor: float) -> float:
    return maximum(factor, _LEAST)


@kernel
def longitudinal_curve(p: Coefficients, at: Inputs, friction: float) -> PureSlip:
    """`friction` scales LMUX, as a fall of friction with sliding speed does."""
    fz, dfz, dpi, gamma = at.fz, at.dfz, at.dpi, at.gamma * p.lgax
    lmux = p.lmux * friction
    mu = p.pdx1 * kept_positive(1.0 + p.pdx2 / p.pdx1 * dfz) * lmux
    mu = mu * kept_positive(1.0 + dpi * (p.ppx3 + p.ppx4 * dpi))
    d, c = fz * mu * kept_positive(1.0 - p.pdx3 * gamma * gamma), p.pcx1 * p.lcx
    k = fz * maximum(p.pkx1 + p.pkx2 * dfz, _LEAST * p.pkx1) * exp(clamp(p.pkx3 * dfz, -5.0, 5.0))
    k = k * kept_positive(1.0 + dpi * (p.ppx1 + p.ppx2 * dpi)) * p.lkx
    e = (p.pex1 + dfz * (p.pex2 + p.pex3 * dfz)) * p.lex
    s_h = (p.phx1 + p.phx2 * dfz) * p.lhx * at.rolling
    s_v = fz * (p.pvx1 + p.pvx2 * dfz) * p.lvx * lmux * at.rolling
    e_positive, e_negative = minimum(e * (1.0 - p.pex4), 1.0), minimum(e * (1.0 + p.pex4), 1.0)
    return PureSlip(k / (c * d), c, d, e_positive, e_negative, s_h, s_v, k)


@kernel
def lateral_curve(p: Coefficients, at: Inputs, sin_gamma: float, friction: float) -> PureSlip:
    fz, dfz, dpi, gamma = at.fz, at.dfz, at.dpi, sin_gamma * p.lgay
    lmuy = p.lmuy * friction
    mu = p.pdy1 * kept_positive(1.0 + p.pdy2 / p.pdy1 * dfz) * lmuy
    mu = mu * kept_positive(1.0 + dpi * (p.ppy3 + p.ppy4 * dpi))
    d, c = fz * mu * kept_positive(1.0 - p.pdy3 * gamma * gamma), p.pcy1 * p.lcy
    stiffest = (p.pky2 + p.pky5 * gamma * gamma) * kept_positive(1.0 + p.ppy2 * dpi)
    load_angle = minimum(p.pky4 * atan((1.0 + dfz) / maximum(abs(stiffest), 1e-6)), 3.1)
    k = -p.alpha_sign * abs(p.pky1) * p.fnomin * p.lfzo * sin(load_angle) * p.lky
    k = k * kept_positive(1.0 + p.ppy1 * dpi) * kept_positive(1.0 - p.pky3 * abs(gamma))

    s_v_gamma = fz * (p.pvy3 + p.pvy4 * dfz) * gamma * p.lkyc * lmuy
    k_gamma = fz * (p.pky6 + p.pky7 * dfz) * (1.0 + p.ppy5 * dpi) * p.lkyc
    s_h_gamma = where(p.is_mf6, (k_gamma * gamma - s_v_gamma) / k, p.phy3 * gamma * p.lkyc)
    s_h = ((p.phy1 + p.phy2 * dfz) * p.lhy + s_h_gamma) * at.rolling
    s_v = (fz * (p.pvy1 + p.pvy2 * dfz) * p.lvy * lmuy + s_v_gamma) * at.rolling
    e, e_even = (p.pey1 + p.pey2 * dfz) * p.ley, 1.0 + p.pey5 * gamma * gamma
    e_odd = p.pey3 + p.pey4 * gamma
    e_positive, e_negative = minimum(e * (e_even - e_odd), 1.0), minimum(e * (e_even + e_odd), 1.0)
    return PureSlip(k / (c * d), c, d, e_positive, e_negative, s_h, s_v, k)


@kernel
def pure_force(curve: PureSlip, shifted: float) -> tuple[float, float]:
    """The force without S_V, and its slope, at a slip to which S_H has been added."""
    e = where(shifted > 0.0, curve.e_positive, curve.e_negative)
    return magic_formula(curve.b, curve.c, curve.d, e, shifted)


@kernel
def cosine_formula(b: float, c: float, e: float, x: float) -> float:
    bx = b * x
    return cos(c * atan(bx - e * (bx - atan(bx))))


@kernel
def weighting(b: float, c: float, e: float, slip: float, s_h: float) -> float:
    """The share of a force that the other direction's slip leaves."""
    share = maximum(cosine_formula(b, c, e, slip + s_h), 0.0)
    if anywhere(s_h != 0.0):
        share = share / kept_positive(cosine_formula(b, c, e, s_h))
    return share


@kernel
def cos_atan(x: float) -> float:
    return 1.0 / sqrt(1.0 + x * x)


@kernel
def off_zero(slip: float) -> float:
    return copysign(maximum(abs(slip), 1e-9), slip)


@kernel
def weights_of(p: Coefficients, at: Inputs, y: PureSlip, peak_x: float, peak_y: float) -> Weights:
    """A file with no combined-slip coefficients gets a `c_xa` of 0."""
    dfz, gamma = at.dfz, at.sin_gamma
    d_vyk = y.d * (p.rvy1 + p.rvy2 * dfz + p.rvy3 * gamma * p.lgay) * p.lvyka * at.rolling
    return Weights(
        (p.rbx1 + p.rbx3 * gamma * gamma) * p.lxal,
        p.rbx2,
        where(p.has_combined_slip, p.rcx1, 0.0),
        minimum(p.rex1 + p.rex2 * dfz, 1.0),
        p.rhx1,
        (p.rby1 + p.rby4 * gamma * gamma) * p.lyka,
        p.rby2,
        p.rby3,
        p.rcy1,
        minimum(p.rey1 + p.rey2 * dfz, 1.0),
        p.rhy1 + p.rhy2 * dfz,
        where(p.has_combined_slip, d_vyk, 0.0),
        p.rvy4,
        p.rvy5,
        p.rvy6,
        p.kpumin,
        p.kpumax,
        p.tan_alpmin,
        p.tan_alpmax,
        p.alpha_sign,
        peak_x,
        peak_y,
    )


@kernel
def combined_forces(curves: Curves, kappa: float, alpha: float) -> Combined:
    """Slips must be within the file's ranges.

    A file with no combined-slip coefficients gets a friction ellipse. Each curve is read at the
    combined slip, and its force is weighted by its own slip's share of that.
    """
    _, x, y, w = curves
    kappa_x, alpha_y = off_zero(kappa + x.s_h), off_zero(alpha + y.s_h)
    g_xa = weighting(w.b_xa * cos_atan(w.rbx2 * kappa), w.c_xa, w.e_xa, alpha, w.s_hxa)
    g_yk = weighting(w.b_yk * cos_atan(w.rby2 * (alpha - w.rby3)), w.c_yk, w.e_yk, kappa, w.s_hyk)
    s_vyk = 0.0 * g_yk
    if anywhere(w.d_vyk != 0.0):
        s_vyk = w.d_vyk * cos_atan(w.rvy4 * alpha) * sin(w.rvy5 * atan(w.rvy6 * kappa))

    read_x, read_y, share_x, share_y = kappa_x, alpha_y, g_xa, g_yk
    uses_ellipse = w.c_xa == 0.0
    if anywhere(uses_ellipse):
        s_x, s_y = abs(kappa_x) / w.peak_x, abs(alpha_y) / w.peak_y
        s = norm(s_x, s_y)
        share_x, share_y = where(uses_ellipse, s_x / s, g_xa), where(uses_ellipse, s_y / s, g_yk)
        read_x = where(uses_ellipse, kappa_x * (s / s_x), kappa_x)
        read_y = where(uses_ellipse, alpha_y * (s / s_y), alpha_y)
        g_xa = where(uses_ellipse, cos_atan(s_y), g_xa)
        g_yk = where(uses_ellipse, cos_atan(s_x), g_yk)
    f_x, slope_x = pure_force(x, read_x)
    f_y, _ = pure_force(y, read_y)
    f_x, f_y = f_x * share_x, f_y * share_y
    secant_x, secant_y = f_x / kappa_x, f_y / alpha_y
    usage = share_x * share_x
    slope_x = where(uses_ellipse, secant_x + (slope_x - secant_x) * usage, slope_x * g_xa)
    fx, fy = f_x + g_xa * x.s_v, f_y + g_yk * y.s_v + s_vyk
    return Combined(fx, fy, secant_x, secant_y, slope_x, g_yk, s_vyk)
