"""A linkage's motion as a quadratic B-spline in travel, steer and the opposite wheel's travel.

The slopes that carry the forces are the spline's own derivatives, so they agree exactly with the
motion, and the linkage can neither store nor make energy.
"""

import copy
import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from physics.numerics import Floats, Rows, Vec3, anywhere, clamp, kernel, splat, where, whole


class Node:
    """A coefficient of the spline."""

    place: Vec3  # m: the hub's shift forward and left, and the spring's travel as at the wheel
    rotation: Vec3  # Gibbs vector of the carrier
    damper: float  # m of its travel, as at the wheel


class Motion(NamedTuple):
    """A `Node`'s fields, for the spline's value or for one of its derivatives."""

    place: Vec3
    rotation: Vec3
    damper: float


@dataclass(frozen=True)
class GridAxis:
    """Evenly spaced samples. With a stride of 0, nothing depends on this input."""

    start: float = 0.0
    density: float = 0.0  # samples per unit of the input
    last: float = 0.0  # index of the last sample
    stride: int = 0  # nodes from one sample to the next


@dataclass(frozen=True)
class Grid:
    travel: GridAxis = GridAxis()
    steer: GridAxis = GridAxis()
    opposite: GridAxis = GridAxis()


@kernel
def basis(axis: GridAxis, value: float) -> tuple[int, Vec3, Vec3]:
    """The first of the three nodes that bear on a value, their weights, and the weights' slopes."""
    place = clamp((value - axis.start) * axis.density, -0.5, axis.last + 0.499)
    cell = whole(where(place > 0.0, place + 0.5, 0.0))  # NaN must not become an index
    after = place - cell + 0.5
    before = 1.0 - after
    weights = Vec3(0.5 * before * before, 0.5 + before * after, 0.5 * after * after)
    return cell * axis.stride, weights, Vec3(-before, before - after, after) * axis.density


@kernel
def _mixed(one: Motion, two: Motion, three: Motion, weights: Vec3) -> Motion:
    return Motion(
        one.place * weights.x + two.place * weights.y + three.place * weights.z,
        one.rotation * weights.x + two.rotation * weights.y + three.rotation * weights.z,
        one.damper * weights.x + two.damper * weights.y + three.damper * weights.z,
    )


@kernel
def _added(total: Motion, more: Motion, weight: float) -> Motion:
    return Motion(
        total.place + more.place * weight,
        total.rotation + more.rotation * weight,
        total.damper + more.damper * weight,
    )


@kernel
def _node(nodes: Rows[Node], index: int) -> Motion:
    node = nodes[index]
    return Motion(node.place, node.rotation, node.damper)


@kernel
def look_up(
    nodes: Rows[Node], first: int, grid: Grid, travel: float, steered: float, opposite: float
) -> tuple[Motion, Motion, Motion, Motion]:
    """The value, and its derivatives by travel, steer and the opposite wheel's travel."""
    row, along, along_slopes = basis(grid.travel, travel)
    column, steer, steer_slopes = basis(grid.steer, steered)
    layer, across, across_slopes = basis(grid.opposite, opposite)
    zero = splat(0.0 * along.x)
    value = by_travel = by_steer = by_opposite = Motion(zero, zero, zero.x)
    layers = 3
    if not anywhere(grid.opposite.stride > 0):
        layers, across = 1, splat(zero.x + 1.0)
    for k in range(layers):
        for j in range(3):
            at = first + row + column + layer + j * grid.steer.stride + k * grid.opposite.stride
            one, two, three = _node(nodes, at), _node(nodes, at + 1), _node(nodes, at + 2)
            line, slope = _mixed(one, two, three, along), _mixed(one, two, three, along_slopes)
            value = _added(value, line, steer[j] * across[k])
            by_travel = _added(by_travel, slope, steer[j] * across[k])
            by_steer = _added(by_steer, line, steer_slopes[j] * across[k])
            by_opposite = _added(by_opposite, line, steer[j] * across_slopes[k])
    return value, by_travel, by_steer, by_opposite


class Table:
    """Made from samples, as (opposite travels, steers, travels, values), at those inputs."""

    def __init__(self, samples: Floats, travels: Floats, steers: Floats, opposites: Floats) -> None:
        axes, stride = [], 1
        for dimension, inputs in ((2, travels), (1, steers), (0, opposites)):
            if len(inputs) == 1:
                axes.append(GridAxis())
                continue
            density = float((len(inputs) - 1) / (inputs[-1] - inputs[0]))
            axes.append(GridAxis(float(inputs[0]), density, len(inputs) - 1.0, stride))
            fitted = np.tensordot(_fitting(len(inputs)), samples, (1, dimension))
            samples, stride = np.moveaxis(fitted, 0, dimension), stride * len(fitted)
        self.grid, self.coefficients = Grid(*axes), samples.reshape(stride, -1)

    def __getitem__(self, index: Any) -> Motion:
        """Lets `look_up` take this table, and arrays, from Python."""
        values = np.moveaxis(self.coefficients[index], -1, 0)
        return Motion(Vec3(*values[:3]), Vec3(*values[3:6]), values[6])

    def mirrored(self, signs: Floats) -> "Table":
        """For the other side: the steer runs the other way, and each column takes its sign."""
        other, steer = copy.copy(self), self.grid.steer
        lines = self.coefficients.reshape(-1, steer.stride or len(self.coefficients), len(signs))
        other.coefficients = (lines[::-1] * signs).reshape(-1, len(signs))
        return other

    def values(self, travel: Any, steered: Any, opposite: Any) -> Floats:
        """All the columns at once, with no slopes; they are the result's last dimension."""
        index, weight = np.zeros((), np.int64), np.ones(())
        inputs = np.broadcast_arrays(travel, steered, opposite)
        for axis, value in zip(vars(self.grid).values(), inputs, strict=True):
            first, weights, _ = basis(axis, value[..., None, None])  # type: ignore[arg-type]
            shape = (*value.shape, -1, 1)
            index = (index + first + np.arange(3) * axis.stride).reshape(shape)
            weight = (weight * np.concatenate(weights, axis=-1)).reshape(shape)  # type: ignore[arg-type]
        mixed: Floats = (self.coefficients[index[..., 0]] * weight).sum(axis=-2)
        return mixed


@functools.cache
def _fitting(count: int) -> Floats:
    """From samples to coefficients. The two spare ones keep the ends' fourth differences zero."""
    rows = [np.pad(np.array([1, 6, 1]) / 8, (index, count - 1 - index)) for index in range(count)]
    end = np.pad([1, -4, 6, -4, 1], (0, count - 3))
    return np.linalg.inv(np.array([*rows, end, end[::-1]]))[:, :count].astype(np.float64)
