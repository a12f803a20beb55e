"""Friction against slip, by Pacejka's Magic Formula with four coefficients."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.numerics import Floats, atan, kernel, maximum, minimum, sin_cos, where


@dataclass(frozen=True)
class Curve:
    """Friction against slip from 0 to 1. Make one with `presets.make_curve`."""

    b: float  # stiffness factor: how early the peak comes
    c: float  # shape factor: how sharp the knee is
    d: float  # peak factor
    e: float  # curvature factor: how little is lost past the peak
    capacity: float  # the highest friction, which can be less than d
    peak_slip: float  # the slip at which the friction is highest

    def sample(self, slip: ArrayLike) -> Floats:
        """The friction at each slip, of either sign."""
        sizes: Any = np.abs(slip)
        return np.asarray(friction_and_slope(self, sizes)[0])


@dataclass(frozen=True)
class Friction:
    longitudinal: Curve
    lateral: Curve


@kernel
def magic_formula(b: Any, c: Any, d: Any, e: Any, x: Any) -> tuple[Any, Any]:
    """y = D sin(C atan(phi)), with phi = B x - E (B x - atan(B x)); and dy/dx. It takes arrays."""
    bx = b * x
    phi = bx - e * (bx - atan(bx))
    sine, cosine = sin_cos(c * atan(phi))
    phi_slope = b * (1.0 - e + e / (1.0 + bx * bx))
    return d * sine, d * cosine * c * phi_slope / (1.0 + phi * phi)


@kernel
def friction_and_slope(curve: Curve, slip: float, asymmetry: float = 0.0) -> tuple[float, float]:
    """Friction at a slip of 0 or more, and its derivative. It holds its end value beyond 1.

    `asymmetry` is added to E, but does not raise it above 1, where the curve would fold back.
    """
    e = minimum(curve.e + asymmetry, maximum(curve.e, 1.0))
    friction, slope = magic_formula(curve.b, curve.c, curve.d, e, minimum(slip, 1.0))
    return maximum(friction, 0.0), where((friction < 0.0) | (slip >= 1.0), 0.0, slope)
