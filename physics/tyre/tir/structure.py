"""What a .tir file says of the tyre's structure: its rolling radius and its carcass's stiffness."""

from physics.numerics import anywhere, atan, clamp, exp, is_not, kernel, maximum, where
from physics.tyre.tir.coefficients import Coefficients
from physics.tyre.tir.forces import Inputs, PureSlip, kept_positive


@kernel
def rolling_radius(p: Coefficients, load: float, radial_rate: float, speed: float) -> float:
    """m of travel per radian of spin, when rolling freely."""
    share, pace = maximum(load, 0.0) / p.fnomin, speed / p.longvl
    shortening = p.fnomin / radial_rate * (p.dreff * atan(p.breff * share) + p.freff * share)
    radius = p.unloaded_radius * (p.q_re0 + p.q_v1 * pace * pace) - shortening
    return clamp(radius, 0.7 * p.unloaded_radius, 1.1 * p.unloaded_radius)


@kernel
def carcass_stiffnesses(
    p: Coefficients, at: Inputs, x: PureSlip, y: PureSlip, relaxation_x: float, relaxation_y: float
) -> tuple[float, float]:
    """N/m: each slip stiffness over its relaxation length.

    MF 6 gives the stiffnesses and older files the lengths. With neither, the lengths given apply.
    """
    dfz, dpi, radius = at.dfz, at.dpi, p.unloaded_radius
    has_x, has_y = p.longitudinal_stiffness > 0.0, p.lateral_stiffness > 0.0
    sigma_x, sigma_y = relaxation_x, relaxation_y
    if anywhere(is_not(has_x & has_y)):
        of_file = at.fz / p.fnomin * (p.ptx1 + p.ptx2 * dfz) * exp(clamp(-p.ptx3 * dfz, -5.0, 5.0))
        sigma_x = where(p.ptx1 > 0.0, of_file * radius * p.lsgkp, relaxation_x)
        load = (1.0 + dfz) / where(p.pty2 > 0.0, p.pty2, 1.0)
        of_file = p.pty1 * 2.0 * load / (1.0 + load * load) * (1.0 - p.pky3 * abs(at.gamma))
        sigma_y = where(p.pty1 * p.pty2 > 0.0, of_file * radius * p.lfzo * p.lsgal, relaxation_y)
    c_x = kept_positive(1.0 + dfz * (p.pcfx1 + p.pcfx2 * dfz)) * kept_positive(1.0 + p.pcfx3 * dpi)
    c_y = kept_positive(1.0 + dfz * (p.pcfy1 + p.pcfy2 * dfz)) * kept_positive(1.0 + p.pcfy3 * dpi)
    return (
        where(has_x, p.longitudinal_stiffness * c_x, x.k / maximum(sigma_x, 0.005)),
        where(has_y, p.lateral_stiffness * c_y, abs(y.k) / maximum(sigma_y, 0.005)),
    )
