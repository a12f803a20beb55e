"""How the tyre's force builds up towards the law's steady value.

In each direction the carcass is a spring in series with the tread, which slips like a damper
whose rate is the steady force over the slip speed. So force builds over a relaxation length,
settles on the curve, and can return no more energy than the spring holds.
"""

import math
from typing import NamedTuple

from physics.numerics import anywhere, everywhere, is_not, kernel, norm, where
from physics.tyre.law import slip_damping
from physics.tyre.preset_law import camber_slip
from physics.tyre.records import Slip, SlipAxis, Tyre
from physics.tyre.steady import TINY


class TransientForce(NamedTuple):
    longitudinal: float  # N, at the end of the substep
    lateral: float  # N
    per_spin: float  # N of the longitudinal force per rad/s
    saturation: float  # combined slip, 1 at the peak
    overloaded: bool  # the force needed was outside the friction ellipse


@kernel
def present_camber_slip(tyre: Tyre) -> float:
    return camber_slip(tyre.params, tyre.state.contact.sin_inclination, tyre.state.spin.speed)


@kernel
def set_carcass(axis: SlipAxis, stiffness: float, damping: float, step: float) -> None:
    """For one substep, from a stiffness in N/m and a damping in N s/m."""
    impedance = stiffness * step + damping
    axis.impedance, axis.spring_share = impedance, stiffness * step / max(impedance, 1e-30)


@kernel
def series_force(
    axis: SlipAxis, tread_speed: float, inverse_slip_damping: float
) -> tuple[float, float]:
    """The force at the end of the substep, by implicit Euler, and that equation's divisor.

    An anchored tread does not slip, so its `inverse_slip_damping` is 0.
    """
    divisor = 1.0 + axis.impedance * (axis.compliance + inverse_slip_damping)
    force = axis.carcass_force + axis.impedance * (tread_speed - axis.free_speed)
    return force / divisor, divisor


@kernel
def ellipse_usage(slip: Slip, fx: float, fy: float) -> float:
    """1 on the friction ellipse."""
    per_x, per_y = 1.0 / max(slip.longitudinal.limit, TINY), 1.0 / max(slip.lateral.limit, TINY)
    return norm(fx * per_x, fy * per_y)


@kernel
def bound_usage(tyre: Tyre, fx: float, fy: float) -> float:
    """1 on the bound of the force. A file's own combined slip can pass the friction ellipse."""
    return ellipse_usage(tyre.state.slip, fx, fy) / overshoot_of(tyre)


@kernel
def overshoot_of(tyre: Tyre) -> float:
    return where(tyre.state.anchor.holds, 1.0, tyre.params.overshoot)


@kernel
def force_at(tyre: Tyre, spin: float) -> TransientForce:
    """The force if the wheel ends the substep at this spin, kept within its bound."""
    state, slip, radius = tyre.state, tyre.state.slip, tyre.rolling_radius
    is_loaded = state.contact.normal.force > 0.0
    is_slipping = is_loaded & is_not(state.anchor.holds)
    tread_x, tread_y = spin * radius, present_camber_slip(tyre) * state.spin.speed * radius
    inverse_x, inverse_y, curvature, saturation = 0.0, 0.0, 0.0, 0.0
    if anywhere(is_slipping):
        slip_x = tread_x - slip.longitudinal.speed
        damping = slip_damping(tyre, slip_x, tread_y - slip.lateral.speed)
        slip_x += damping.longitudinal_shift
        tread_x += where(is_slipping, damping.longitudinal_shift, 0.0)
        tread_y += where(is_slipping, damping.lateral_shift, 0.0)
        inverse_x = where(is_slipping, 1.0 / damping.longitudinal, 0.0)
        inverse_y = where(is_slipping, 1.0 / damping.lateral, 0.0)
        saturation = where(is_slipping, damping.saturation, 0.0)
        # `curvature` is minus the derivative of `inverse_x` by the slip speed.
        per_slip = 1.0 / where(abs(slip_x) > 1e-6, slip_x, math.inf)
        excess_slope = where(is_slipping, damping.slope - damping.longitudinal, 0.0)
        curvature = excess_slope * per_slip * inverse_x * inverse_x

    fx, divisor = series_force(slip.longitudinal, tread_x, inverse_x)
    fy, _ = series_force(slip.lateral, tread_y, inverse_y)
    per_spin = slip.longitudinal.impedance * radius * (1.0 + fx * curvature) / divisor
    usage = bound_usage(tyre, fx, fy)
    if not everywhere(is_loaded & (usage <= 1.0)):
        share = where(is_loaded, 1.0 / max(usage, 1.0), 0.0)
        lateral_usage = where(usage > 1.0, bound_usage(tyre, 0.0, fy) * share, 1.0)
        fx, fy = fx * share, fy * share
        per_spin = per_spin * lateral_usage * lateral_usage * share
    return TransientForce(fx, fy, per_spin, saturation, is_loaded & (usage > 1.0))
