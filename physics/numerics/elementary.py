"""Elementary functions as plain arithmetic, so that they run in lanes. Errors are about 1e-12."""

import math

import numpy as np

from physics.numerics.kernels import kernel, kernel_with
from physics.numerics.lanes.values import anywhere, copysign, maximum, minimum, sqrt, where
from physics.numerics.layout import Floats
from physics.numerics.vector import clamp, lerp, ramp

_TAN_22_5, _TAN_67_5 = math.sqrt(2.0) - 1.0, math.sqrt(2.0) + 1.0
_ROUNDER = 1.5 * 2.0**52  # adding it leaves no bits for a fraction

# Each is a polynomial in x squared. The first interpolates atan(x) / x at Chebyshev's points.
_ATAN = (
    *(0.9999999999999732, -0.3333333333080049, 0.19999999604493085, -0.14285690403489937),
    *(0.11110384540111885, -0.09078385282293623, 0.07563653341872165, -0.058743132097436965),
    0.030659457175384073,
)
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(9))
_ATANH = tuple(1 / (2 * n + 1) for n in range(9))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in range(9))
_EXP = tuple(1 / math.factorial(n) for n in range(9))  # in x itself


@kernel
def polynomial(x: float, c: tuple[float, ...]) -> float:
    """Of nine terms, in Estrin's order, whose steps need not wait for each other."""
    x2 = x * x
    x4 = x2 * x2
    low = c[0] + c[1] * x + (c[2] + c[3] * x) * x2
    high = c[4] + c[5] * x + (c[6] + c[7] * x) * x2
    return low + (high + c[8] * x4) * x4


@kernel_with(np.arctan)
def atan(x: float) -> float:
    """The angle is measured from the nearest multiple of 45 degrees."""
    size = abs(x)
    start, rest = 0.0, size
    if anywhere(size > _TAN_22_5):
        is_flat, is_steep = size <= _TAN_22_5, size > _TAN_67_5
        start = where(is_flat, 0.0, where(is_steep, 0.5 * math.pi, 0.25 * math.pi))
        rest = where(is_steep, -1.0, size - 1.0) / where(is_steep, size, size + 1.0)
        rest = where(is_flat, size, rest)
    return copysign(start + rest * polynomial(rest * rest, _ATAN), x)


@kernel
def atan2(y: float, x: float) -> float:
    angle = atan(y / maximum(abs(x), 1e-30))
    return where(x < 0.0, copysign(math.pi, y) - angle, angle)


@kernel_with(lambda angle: (np.sin(angle), np.cos(angle)))
def sin_cos(angle: float) -> tuple[float, float]:
    sign = 1.0
    if anywhere(abs(angle) > 0.5 * math.pi):
        half_turns = angle * (1.0 / math.pi) + _ROUNDER - _ROUNDER
        angle -= half_turns * math.pi
        turns = 0.5 * half_turns
        sign = where(turns + _ROUNDER - _ROUNDER == turns, 1.0, -1.0)
    squared = angle * angle
    return sign * angle * polynomial(squared, _SINE), sign * polynomial(squared, _COSINE)


@kernel
def sin(angle: float) -> float:
    return sin_cos(angle)[0]


@kernel
def cos(angle: float) -> float:
    return sin_cos(angle)[1]


@kernel
def tan(angle: float) -> float:
    sine, cosine = sin_cos(angle)
    return sine / cosine


@kernel_with(np.log)
def log(x: float) -> float:
    """Each square root halves the logarithm, until the series is short enough."""
    scale = 2.0
    while anywhere(((x < 0.65) & (x > 0.0)) | ((x > 1.55) & (x < math.inf))):
        x, scale = sqrt(x), 2.0 * scale
    ratio = (x - 1.0) / (x + 1.0)
    return scale * ratio * polynomial(ratio * ratio, _ATANH)


@kernel_with(np.exp)
def exp(x: float) -> float:
    """The series at a small fraction of x, squared once for each halving."""
    halvings = 2
    x *= 0.25
    while anywhere(abs(x) > 0.12) and halvings < 16:
        x, halvings = 0.5 * x, halvings + 1
    result = polynomial(x, _EXP)
    for _ in range(halvings):
        result *= result
    return result


@kernel
def power(base: float, exponent: float) -> float:
    """For a base of 0 or more."""
    at_zero = where(exponent > 0.0, 0.0, where(exponent < 0.0, math.inf, 1.0))
    return where(base == 0.0, at_zero, exp(exponent * log(where(base == 0.0, 1.0, base))))


@kernel
def tanh(x: float) -> float:
    growth = exp(2.0 * clamp(x, -20.0, 20.0))  # beyond that it is 1 to the last bit
    return (growth - 1.0) / (growth + 1.0)


@kernel
def interpolate(knots: Floats, values: Floats, first: int, count: int, x: float) -> float:
    """Table look-up: linear between `count` rising knots from index `first`, and level beyond.

    Each lane can have a table of its own within the two arrays.
    """
    last = first + count - 1
    upper = minimum(first + 1, last)
    while anywhere((upper < last) & (x >= knots[upper])):
        upper = upper + where((upper < last) & (x >= knots[upper]), 1, 0)
    lower = maximum(upper - 1, first)
    between = lerp(values[lower], values[upper], ramp(x, knots[lower], knots[upper]))
    return where(x >= knots[upper], values[upper], between)
