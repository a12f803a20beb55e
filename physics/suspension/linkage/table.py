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


class Basis(NamedTuple):
    """The three nodes that bear on one input."""

    offset: int  # of the first
    weights: Vec3
    slopes: Vec3  # of the weights, by the input


@kernel
def basis(axis: GridAxis, value: float) -> Basis:
    place = clamp((value - axis.start) * axis.density, -0.5, axis.last + 0.499)
    cell = whole(where(place > 0.0, place + 0.5, 0.0))  # NaN must not become an index
    after = place - cell + 0.5
    before = 1.0 - after
    weights = Vec3(0.5 * before * before, 0.5 + before * after, 0.5 * after * after)
    return Basis(cell * axis.stride, weights, Vec3(-before, before - after, after) * axis.density)


@kernel
def _mixed(one: Motion, two: Motion, three: Motion, weights: Vec3) -> Motion:
    return Motion(
        one.place * weights.x + two.place * weights.y + three.place * weights.z,
        one.rotation * weights.x + two.rotation * weights.y + three.rotation * weights.z,
        one.damper * weights.x + two.damper * weights.y + three.damper * weights.z,
    )


@kernel
def _scaled(motion: Motion, weight: float) -> Motion:
    return Motion(motion.place * weight, motion.rotation * weight, motion.damper * weight)


@kernel
def _added(total: Motion, more: Motion, weight: float) -> Motion:
    place, rotation, damper = _scaled(more, weight)
    return Motion(total.place + place, total.rotation + rotation, total.damper + damper)


@kernel
def _motion(node: Node) -> Motion:
    return Motion(node.place, node.rotation, node.damper)


@kernel
def _curve(nodes: Rows[Node], at: int, travel: Basis) -> tuple[Motion, Motion]:
    """The value along one line of nodes, and its derivative by travel."""
    one, two, three = _motion(nodes[at]), _motion(nodes[at + 1]), _motion(nodes[at + 2])
    return _mixed(one, two, three, travel.weights), _mixed(one, two, three, travel.slopes)


@kernel
def _surface(
    nodes: Rows[Node], first: int, travel: Basis, second: Basis, stride: int
) -> tuple[Motion, Motion, Motion]:
    """The value over travel and a second input, and its derivative by each."""
    at = first + travel.offset + second.offset
    one, one_slope = _curve(nodes, at, travel)
    two, two_slope = _curve(nodes, at + stride, travel)
    three, three_slope = _curve(nodes, at + 2 * stride, travel)
    return (
        _mixed(one, two, three, second.weights),
        _mixed(one_slope, two_slope, three_slope, second.weights),
        _mixed(one, two, three, second.slopes),
    )


@kernel
def look_up(
    nodes: Rows[Node], first: int, grid: Grid, travel: float, steered: float, opposite: float
) -> tuple[Motion, Motion, Motion, Motion]:
    """The value, and its derivatives by travel, steer and the opposite wheel's travel.

    Only a steered beam depends on all three. Any other wheel reads one surface.
    """
    along, steer = basis(grid.travel, travel), basis(grid.steer, steered)
    across, is_beam = basis(grid.opposite, opposite), grid.opposite.stride > 0
    if not anywhere(is_beam & (grid.steer.stride > 0)):
        weights = where(is_beam, across.weights, steer.weights)
        second = Basis(steer.offset + across.offset, weights, steer.slopes + across.slopes)
        stride, beam = grid.steer.stride + grid.opposite.stride, where(is_beam, 1.0, 0.0)
        value, by_travel, by_second = _surface(nodes, first, along, second, stride)
        return value, by_travel, _scaled(by_second, 1.0 - beam), _scaled(by_second, beam)

    zero = splat(0.0 * along.weights.x)
    value = by_travel = by_steer = by_opposite = Motion(zero, zero, zero.x)
    for layer in range(3):
        at = first + across.offset + layer * grid.opposite.stride
        own, own_by_travel, own_by_steer = _surface(nodes, at, along, steer, grid.steer.stride)
        value = _added(value, own, across.weights[layer])
        by_travel = _added(by_travel, own_by_travel, across.weights[layer])
        by_steer = _added(by_steer, own_by_steer, across.weights[layer])
        by_opposite = _added(by_opposite, own, across.slopes[layer])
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
        inputs: Any = np.broadcast_arrays(travel, steered, opposite)
        for axis, value in zip(vars(self.grid).values(), inputs, strict=True):
            first, weights, _ = basis(axis, value[..., None, None])
            shape = (*value.shape, -1, 1)
            index = (index + first + np.arange(3) * axis.stride).reshape(shape)
            weight = (weight * np.concatenate(weights, axis=-1)).reshape(shape)
        mixed: Floats = (self.coefficients[index[..., 0]] * weight).sum(axis=-2)
        return mixed


@functools.cache
def _fitting(count: int) -> Floats:
    """From samples to coefficients. The two spare ones keep the ends' fourth differences zero."""
    rows = [np.pad(np.array([1, 6, 1]) / 8, (index, count - 1 - index)) for index in range(count)]
    end = np.pad([1, -4, 6, -4, 1], (0, count - 3))
    return np.linalg.inv(np.array([*rows, end, end[::-1]]))[:, :count].astype(np.float64)
