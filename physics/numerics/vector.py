"""Vectors and frames that kernels keep in registers. Write `vector * scalar`, in that order."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from numba.extending import overload

from physics.numerics.kernels import INLINED, kernel
from physics.numerics.lanes.values import maximum, minimum, sqrt, where


class Vec3(NamedTuple):
    x: float
    y: float
    z: float

    def __add__(self, other: "Vec3") -> "Vec3":  # type: ignore[override]
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec3") -> "Vec3":
        return Vec3(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, scale: float) -> "Vec3":  # type: ignore[override]
        return Vec3(self.x * scale, self.y * scale, self.z * scale)

    def __neg__(self) -> "Vec3":
        return Vec3(-self.x, -self.y, -self.z)


class Axes(NamedTuple):
    """A frame's axes in world terms: the columns of its rotation matrix."""

    forward: Vec3
    left: Vec3
    up: Vec3


class Matrix3(NamedTuple):
    """A 3x3 matrix, by its columns."""

    x: Vec3
    y: Vec3
    z: Vec3


ZERO = Vec3(0.0, 0.0, 0.0)


def _compile_operator(symbol: Callable[..., Any], method: Callable[..., Vec3]) -> None:
    @overload(symbol, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
    def choose(*operands: object) -> Any:
        return method if getattr(operands[0], "instance_class", None) is Vec3 else None


for _symbols, _method in (
    ((operator.add, operator.iadd), Vec3.__add__),
    ((operator.sub, operator.isub), Vec3.__sub__),
    ((operator.mul, operator.imul), Vec3.__mul__),
    ((operator.neg,), Vec3.__neg__),
):
    for _symbol in _symbols:
        _compile_operator(_symbol, _method)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return minimum(maximum(value, low), high)


@kernel
def ramp(value: float, start: float, end: float) -> float:
    """0 up to `start`, 1 from `end`, and linear between."""
    return where(value >= end, 1.0, maximum(0.0, (value - start) / maximum(end - start, 1e-300)))


@kernel
def lerp(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


@kernel
def norm(x: float, y: float) -> float:
    return sqrt(x * x + y * y)  # several times faster than hypot


@kernel
def dot(a: Vec3, b: Vec3) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@kernel
def cross(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@kernel
def length(a: Vec3) -> float:
    return sqrt(dot(a, a))


@kernel
def unit(a: Vec3) -> Vec3:
    """The zero vector stays zero."""
    return a * (1.0 / maximum(length(a), 1e-30))


@kernel
def times(a: Vec3, b: Vec3) -> Vec3:
    """The product of each pair of components."""
    return Vec3(a.x * b.x, a.y * b.y, a.z * b.z)


@kernel
def absolute(a: Vec3) -> Vec3:
    return Vec3(abs(a.x), abs(a.y), abs(a.z))


@kernel
def splat(value: float) -> Vec3:
    """The vector with that value in each component."""
    return Vec3(value, value, value)


@kernel
def to_world(axes: Axes, local: Vec3) -> Vec3:
    return axes.forward * local.x + axes.left * local.y + axes.up * local.z


@kernel
def to_local(axes: Axes, world: Vec3) -> Vec3:
    return Vec3(dot(axes.forward, world), dot(axes.left, world), dot(axes.up, world))


@kernel
def transformed(matrix: Matrix3, vector: Vec3) -> Vec3:
    return matrix.x * vector.x + matrix.y * vector.y + matrix.z * vector.z


@kernel
def turned(axes: Axes, rotation: Vec3) -> Axes:
    """The frame after a turn by a rotation vector (Rodrigues' formula)."""
    squared = dot(rotation, rotation)
    if squared == 0.0:
        return axes
    if squared < 1e-3:  # the series is exact to rounding here
        sine = 1.0 - squared * (1 / 6 - squared * (1 / 120 - squared * (1 / 5040)))
        versine = 0.5 - squared * (1 / 24 - squared * (1 / 720 - squared * (1 / 40320)))
    else:
        angle = math.sqrt(squared)
        sine, versine = math.sin(angle) / angle, (1.0 - math.cos(angle)) / squared
    tangent = cross(rotation, axes.forward)
    forward = axes.forward + tangent * sine + cross(rotation, tangent) * versine
    tangent = cross(rotation, axes.left)
    left = axes.left + tangent * sine + cross(rotation, tangent) * versine
    return Axes(forward, left, cross(forward, left))


@kernel
def orthonormalised(axes: Axes) -> Axes:
    """The frame with rounding errors taken out of its lengths and right angles."""
    forward = unit(axes.forward)
    up = unit(cross(forward, axes.left))
    return Axes(forward, cross(up, forward), up)
