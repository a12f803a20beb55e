"""The Magic Formula."""

from dataclasses import dataclass

from physics.elementary import atan, sin_cos
from physics.kernel import kernel
from physics.lanes import where


@dataclass(frozen=True)
class Curve:
    """Friction against slip from 0 to 1. Make one with `presets.make_curve`."""

    b: float  # how early the peak comes
    c: float  # how sharp the knee is
    d: float  # the height
    e: float  # how little is lost past the peak
    capacity: float  # the highest friction, which can be less than d
    peak_slip: float  # where that is reached


@dataclass(frozen=True)
class Friction:
    longitudinal: Curve
    lateral: Curve


@kernel
def friction_and_slope(curve: Curve, slip: float, skew: float = 0.0) -> tuple[float, float]:
    """Friction at a slip of 0 or more, and its derivative. It holds its end value beyond 1.

    `skew` is added to E.
    """
    e = min(curve.e + skew, max(curve.e, 1.0))
    scaled = curve.b * min(slip, 1.0)
    bent = scaled - e * (scaled - atan(scaled))
    sine, cosine = sin_cos(curve.c * atan(bent))
    friction = curve.d * sine
    bent_slope = curve.b * (1.0 - e + e / (1.0 + scaled * scaled))
    slope = curve.d * cosine * curve.c * bent_slope / (1.0 + bent * bent)
    return max(friction, 0.0), where((friction < 0.0) | (slip >= 1.0), 0.0, slope)
