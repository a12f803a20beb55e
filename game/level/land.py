"""The height of a level's terrain, height maps and models, on which other pieces stand."""

import math

import numpy as np

from game.formats.mesh import Floats, Indices, Mesh, area_vectors

_STEEPEST = 0.1  # the least upward share of a normal; nothing stands on a wall
_ON_EDGE = 1e-9


class Land:
    def __init__(self) -> None:
        self._meshes: list[Mesh] = []
        self._faces: list[tuple[Indices, Floats, Floats]] = []  # of each mesh, once asked for

    def add(self, mesh: Mesh) -> None:
        self._meshes.append(mesh)

    def heights(self, points: Floats) -> Floats:
        """Of the highest face over or under each of (n, 2) points; NaN where there is none."""
        self._faces += map(_faces_of, self._meshes[len(self._faces) :])
        heights, least, most = np.full(len(points), np.nan), points.min(axis=0), points.max(axis=0)
        for mesh, (triangles, low, high) in zip(self._meshes, self._faces, strict=True):
            near = np.flatnonzero(((low <= most) & (high >= least)).all(axis=1))
            if len(near):
                face, point = _pairs(low[near], high[near], points)
                a, b, c = mesh.vertices[triangles[near[face]].T]
                np.fmax.at(heights, point, _height_in(a, b, c, points[point]))
        return heights


def _faces_of(mesh: Mesh) -> tuple[Indices, Floats, Floats]:
    """The triangles that face up, and the corners of their bounds in plan."""
    areas = area_vectors(mesh.vertices, mesh.triangles)
    triangles = mesh.triangles[areas[:, 2] > _STEEPEST * np.linalg.norm(areas, axis=1)]
    plan = mesh.vertices[:, :2][triangles.T]
    return triangles, plan.min(axis=0), plan.max(axis=0)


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
