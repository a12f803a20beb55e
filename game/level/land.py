"""What lies over and under points of a level: the heights at which things stand."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from game.formats.mesh import Flags, Floats, Indices, Mesh, area_vectors, merged

_STEEPEST = 0.1  # the least vertical share of a normal; nothing stands on a wall
_ON_EDGE = 1e-9


class Faces:
    """Some meshes, as vertical lines cross them. There must be at least one."""

    def __init__(self, meshes: list[Mesh]) -> None:
        self._meshes = meshes
        vertices = np.concatenate([mesh.vertices for mesh in meshes]).T.copy()
        self.bounds = np.array([vertices.min(axis=1), vertices.max(axis=1)])

    def crossings(self, points: Floats) -> tuple[Indices, Floats, Flags]:
        """For each crossing by the line through one of (n, 2) points: that point's index, the
        height, and whether the face looks up."""
        corners, low, high, is_up = self._sloping
        (west, south), (east, north) = points.min(axis=0), points.max(axis=0)
        near = np.flatnonzero(
            (low[0] <= east) & (high[0] >= west) & (low[1] <= north) & (high[1] >= south)
        )
        box, point = _pairs(low[:, near].T, high[:, near].T, points)
        a, b, c = corners[:, near[box]]
        heights = _height_in(a, b, c, points[point])
        is_hit = ~np.isnan(heights)
        return point[is_hit], heights[is_hit], is_up[near[box]][is_hit]

    @cached_property
    def _sloping(self) -> tuple[Floats, Floats, Floats, Flags]:
        """The triangles that are not walls: their corners, bounds in plan, and which look up."""
        mesh = merged(self._meshes)
        areas = area_vectors(mesh.vertices, mesh.triangles)
        kept = abs(areas[:, 2]) > _STEEPEST * np.linalg.norm(areas, axis=1)
        corners = mesh.vertices[mesh.triangles[kept].T]
        low, high = corners[..., :2].min(axis=0).T.copy(), corners[..., :2].max(axis=0).T.copy()
        return corners, low, high, areas[kept, 2] > 0


class Land:
    def __init__(self, faces: Iterable[Faces | None] = ()) -> None:
        self.faces = [each for each in faces if each]

    def heights(self, points: Floats) -> Floats:
        """Of the highest face over or under each of (n, 2) points; NaN where there is none."""
        heights = np.full(len(points), np.nan)
        for point, height, is_up in self._crossings(points, np.full(len(points), -np.inf)):
            np.fmax.at(heights, point[is_up], height[is_up])
        return heights

    def cover(self, points: Floats) -> Floats:
        """The height of the ground that buries each of (n, 3) points; NaN where none does.

        A point is buried if the first face over it is seen from behind. Under a roof it is not.
        """
        tops, ceilings = np.full((2, len(points)), np.inf)
        for point, height, is_up in self._crossings(points[:, :2], points[:, 2]):
            is_over = height > points[point, 2]
            for lowest, chosen in ((tops, is_over & is_up), (ceilings, is_over & ~is_up)):
                np.minimum.at(lowest, point[chosen], height[chosen])
        return np.where(tops < ceilings, tops, np.nan)

    def _crossings(self, points: Floats, floors: Floats) -> Iterator[tuple[Indices, Floats, Flags]]:
        """Faces that are all under a point's floor may be passed over."""
        low, high = np.reshape([each.bounds for each in self.faces], (-1, 2, 3)).transpose(1, 2, 0)
        x, y = points.T[:, None]
        is_within = (low[0, :, None] <= x) & (x <= high[0, :, None]) & (floors < high[2, :, None])
        is_within &= (low[1, :, None] <= y) & (y <= high[1, :, None])
        for number in np.flatnonzero(is_within.any(axis=1)):
            chosen = np.flatnonzero(is_within[number])
            point, heights, is_up = self.faces[number].crossings(points[chosen])
            yield chosen[point], heights, is_up


def _pairs(low: Floats, high: Floats, points: Floats) -> tuple[Indices, Indices]:
    """Each box with every point that may be in it, found through a grid over the points."""
    side, origin = math.isqrt(4 * len(points)), points.min(axis=0)
    cell = np.maximum(np.ptp(points, axis=0), 1e-6) / side
    own, first, last = (
        ((each - origin) // cell).clip(0, side - 1).astype(np.intp) for each in (points, low, high)
    )
    keys = own @ (side, 1)
    order = keys.argsort()
    box, row = _ranges(first[:, 0], last[:, 0] + 1)
    starts = keys[order].searchsorted(row * side + first[box, 1])
    run, place = _ranges(starts, keys[order].searchsorted(row * side + last[box, 1] + 1))
    return box[run], order[place]


def _ranges(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Every number in each range, after the index of its range."""
    counts = ends - starts
    which = np.arange(len(starts)).repeat(counts)
    return which, np.arange(len(which)) + (ends - counts.cumsum())[which]


def _height_in(a: Floats, b: Floats, c: Floats, points: Floats) -> Floats:
    """NaN for a point outside its triangle."""
    (x, y, z), (u, v, w), (east, north) = (b - a).T, (c - a).T, (points - a[:, :2]).T
    to_b, to_c = np.array([east * v - north * u, north * x - east * y]) / (x * v - y * u)
    is_inside = np.minimum(np.minimum(to_b, to_c), 1 - to_b - to_c) > -_ON_EDGE
    return np.where(is_inside, a[:, 2] + to_b * z + to_c * w, np.nan)
