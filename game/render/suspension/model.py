"""A vehicle's whole suspension as one mesh, and the table from which its joints are placed."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from panda3d.core import BoundingSphere, GeomNode

from game.formats.body_style import Finished
from game.formats.mesh import Floats, unit
from game.render.body.assembly import finished_node
from game.render.detail import Detail
from game.render.suspension.layout import Corner, Layout
from game.render.suspension.meshes import MEMBERS, Piece, Size, leaf_bend
from physics.numerics import Rows, entry_kernel, kernel, lerp, new_rows

_SAMPLES = (9, 5, 13)  # of travel, the opposite wheel's travel, and steer
_SIDES = {Detail.FINE: 8, Detail.COARSE: 5}
_SHORTEST = 1e-3  # m, of a member that is drawn


class CornerRow:
    first: int  # of its joints
    end: int
    opposite: int  # the index of the wheel across from it, or its own
    lowest: float  # m, the hub's height in the vehicle's frame at the first sample of travel
    stroke: float  # m from there to the last


class SuspensionModel:
    def __init__(self, corners: tuple[Corner, ...], strut_height: float) -> None:
        self.rows = new_rows(CornerRow, len(corners))
        self._members: list[tuple[str, int, int, float]] = []  # kind, start, end and scale
        self.names: list[tuple[int, str]] = []  # each joint's wheel, and its name there
        points, headings, is_hardpoint = [], [], []
        mirrors = {(each.hub[0], -each.hub[1]): index for index, each in enumerate(corners)}
        for index, corner in enumerate(corners):
            layout = Layout(corner, strut_height, *_poses(corner))
            joints = {name: len(self.names) + n for n, name in enumerate(layout.points)}
            self._members += [
                (kind, joints[start], joints[end], corner.scale)
                for kind, start, end in layout.members
            ]
            row = self.rows[index]
            row.first, row.end = len(self.names), len(self.names) + len(joints)
            row.opposite = mirrors.get(corner.hub[:2], index)
            row.lowest, row.stroke = corner.hub[2] - corner.travels[0], sum(corner.travels)
            self.names += [(index, name) for name in joints]
            is_hardpoint += [name in layout.hardpoints for name in joints]
            points += [each + corner.hub for each in layout.points.values()]
            headings.append(layout.headings[1:].reshape(_SAMPLES))
        self.at_rest = np.array([each[0] for each in points])
        self.samples = np.array([each[1:].reshape(*_SAMPLES, 3) for each in points], np.float32)
        self.headings, self.is_hardpoint = np.array(headings), np.array(is_hardpoint)
        self.is_fixed = np.array([np.ptp(each, axis=0).max() < 1e-6 for each in points])
        self.links = [  # the joints of each rigid member between two hardpoints
            (start, end)
            for kind, start, end, _ in self._members
            if kind in ("arm", "rod", "rocker") and self.is_hardpoint[[start, end]].all()
        ]

    @functools.cached_property
    def nodes(self) -> dict[Detail, GeomNode]:
        return {detail: self._node(detail) for detail in Detail}

    def _node(self, detail: Detail) -> GeomNode:
        """Its vertices are at ride height, in the vehicle's frame."""
        if detail not in _SIDES:
            return GeomNode("suspension")
        parts, bindings = zip(*self._parts(_SIDES[detail]), strict=True)
        node = finished_node("suspension", list(parts), binding=np.vstack(bindings))
        reach = math.hypot(*np.abs(self.samples).reshape(-1, 3).max(axis=0))
        node.set_bounds(BoundingSphere((0, 0, 0), 1.2 * reach))
        node.set_final(True)
        return node

    def _parts(self, sides: int) -> Iterator[tuple[Finished, Floats]]:
        """Each with its vertices' `binding`, for shaders/include/suspension.glsl."""
        for kind, start, end, scale in self._members:
            origin, span = self.at_rest[start], self.at_rest[end] - self.at_rest[start]
            if np.linalg.norm(span) < _SHORTEST:
                continue
            is_leaf = kind == "leaf"  # it lies level, and is bent up or down to its seat
            line = span * (1, 1, 0) if is_leaf else span
            size = Size(round(float(np.linalg.norm(line)), 4), scale, sides)
            for mesh, finish, share in _pieces(kind, size):
                placed = mesh.transformed(_frame(unit(line)), origin)
                if is_leaf:
                    bend = leaf_bend(mesh.vertices[:, 2:] / size.length)
                    placed = placed.moved(bend * (span - line))
                binding = np.tile([start, end, 0.0, not is_leaf], (len(mesh.vertices), 1))
                binding[:, 2] = share
                yield Finished(placed, finish), binding


suspension_model = functools.lru_cache(maxsize=16)(SuspensionModel)


@functools.lru_cache(maxsize=256)
def _pieces(kind: str, size: Size) -> list[Piece]:
    return list(MEMBERS[kind](size))


def _poses(corner: Corner) -> tuple[Floats, Floats, Floats]:
    """Ride height, and then every sample: travel, steer and the opposite wheel's travel."""
    droop, bump = corner.travels
    travel, opposite, steer = np.meshgrid(
        np.linspace(-droop, bump, _SAMPLES[0]),
        np.linspace(-droop, bump, _SAMPLES[1]),
        np.linspace(-1, 1, _SAMPLES[2]),
        indexing="ij",
    )
    return np.append(0.0, travel), np.append(0.0, steer), np.append(0.0, opposite)


def _frame(along: Floats) -> Floats:
    """Its columns: as near to up as can be, across, and along."""
    guide = np.array([0.0, 0.0, 1.0] if abs(along[2]) < 0.9 else [1.0, 0.0, 0.0])
    up = unit(guide - along * (guide @ along))
    return np.column_stack([up, np.cross(along, up), along])


@entry_kernel
def place_joints(
    corners: Rows[CornerRow],
    samples: NDArray[np.float32],
    headings: Floats,
    hubs: Floats,
    wheel_axes: Floats,
    position: Floats,
    axes: Floats,
    centre_height: float,
    joints: NDArray[np.float32],
) -> None:
    """Interpolates each joint from how its wheel is drawn, which a replay knows too.

    The wheels' and the body's poses are as in a `Pose`. `centre_height` is that of the centre of
    mass in the vehicle's frame.
    """
    for wheel in range(len(corners)):
        corner = corners[wheel]
        own = centre_height + _along(hubs[wheel], axes[2]) - _along(position, axes[2])
        other = own + _along(hubs[corner.opposite], axes[2]) - _along(hubs[wheel], axes[2])
        row, by_travel = _cell((own - corner.lowest) / corner.stroke, samples.shape[1])
        layer, by_opposite = _cell((other - corner.lowest) / corner.stroke, samples.shape[2])
        axle = wheel_axes[wheel, 1]
        heading = math.atan2(-_along(axle, axes[0]), _along(axle, axes[1]))

        steers, column, low, high = headings[wheel], -1, 0.0, -math.inf
        while column < steers.shape[2] - 2 and high < heading:
            column += 1
            low = _bilinear(steers[:, :, column], row, layer, by_travel, by_opposite)
            high = _bilinear(steers[:, :, column + 1], row, layer, by_travel, by_opposite)
        by_steer = min(max((heading - low) / max(high - low, 1e-9), 0.0), 1.0)

        for joint in range(corner.first, corner.end):
            for axis in range(3):
                grid = samples[joint, :, :, :, axis]
                low = _bilinear(grid[:, :, column], row, layer, by_travel, by_opposite)
                high = _bilinear(grid[:, :, column + 1], row, layer, by_travel, by_opposite)
                joints[joint, axis] = lerp(low, high, by_steer)


@kernel
def _along(vector: Floats, axis: Floats) -> float:
    return float(vector[0] * axis[0] + vector[1] * axis[1] + vector[2] * axis[2])


@kernel
def _cell(share: float, count: int) -> tuple[int, float]:
    """The sample before a place, and the way on to the next. The end cells extend outward."""
    place = share * (count - 1)
    cell = int(min(place, count - 2.0)) if place > 0.0 else 0
    return cell, place - cell


@kernel
def _bilinear(grid: NDArray[Any], row: int, column: int, down: float, across: float) -> float:
    first = lerp(grid[row, column], grid[row, column + 1], across)
    return lerp(first, lerp(grid[row + 1, column], grid[row + 1, column + 1], across), down)
