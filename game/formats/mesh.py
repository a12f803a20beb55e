"""Triangle meshes as arrays, and the few ways of making them that levels and vehicles share."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.numerics import Floats as Floats

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats  # (n, 3)
    normals: Floats  # (n, 3), unit
    triangles: Indices  # (m, 3), counter-clockwise seen from outside

    def transformed(self, matrix: ArrayLike, offset: ArrayLike = (0, 0, 0)) -> "Mesh":
        """The mesh under any invertible 3x3 matrix, a mirror included."""
        linear = np.asarray(matrix, float)
        triangles = self.triangles if np.linalg.det(linear) > 0 else self.triangles[:, ::-1]
        normals = unit(self.normals @ np.linalg.inv(linear))
        return Mesh(self.vertices @ linear.T + np.asarray(offset), normals, triangles)

    def moved(self, offset: ArrayLike) -> "Mesh":
        return Mesh(self.vertices + np.asarray(offset), self.normals, self.triangles)

    def only(self, rows: Flags | Indices) -> tuple["Mesh", Indices]:
        """These triangles alone, and the vertices that they use."""
        used, corners = np.unique(self.triangles[rows], return_inverse=True)
        return Mesh(self.vertices[used], self.normals[used], corners.reshape(-1, 3)), used

    def mirrored(self) -> "Mesh":
        """Left for right."""
        return self.transformed(np.diag([1.0, -1.0, 1.0]))


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return np.asarray(vectors / np.maximum(lengths, 1e-30))


def about_z(angle: float) -> Floats:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def about_y(angle: float) -> Floats:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


def merged(meshes: Iterable[Mesh]) -> Mesh:
    parts = list(meshes)
    starts = np.cumsum([0] + [len(part.vertices) for part in parts[:-1]])
    return Mesh(
        np.concatenate([part.vertices for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)]),
    )


def smooth(vertices: Floats, triangles: Indices) -> Mesh:
    """Shares normals, by area, among the triangles at a vertex. Drops triangles with no area."""
    areas = area_vectors(vertices, triangles)
    corners = triangles.ravel()
    sums = [np.bincount(corners, axis.repeat(3), len(vertices)) for axis in areas.T]
    return Mesh(vertices, unit(np.stack(sums, axis=1)), triangles[_has_area(areas)])


def faceted(vertices: Floats, triangles: Indices) -> Mesh:
    """Gives each triangle its own normal. Drops triangles with no area."""
    areas = area_vectors(vertices, triangles)
    kept = _has_area(areas)
    corners = vertices[triangles[kept].ravel()]
    normals = unit(areas[kept]).repeat(3, axis=0)
    return Mesh(corners, normals, np.arange(len(corners)).reshape(-1, 3))


def grid_triangles(rows: int, columns: int, closed: bool = False) -> Indices:
    """Covers a grid of vertices, facing along (down the rows) x (across the columns).

    `closed` joins the last row to the first.
    """
    index = np.arange(rows * columns).reshape(rows, columns)
    if closed:
        index = np.vstack([index, index[:1]])
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def sheet(points: Floats, rounded: bool = True, closed: bool = False) -> Mesh:
    """A surface through a (rows, columns, 3) grid of points."""
    triangles = grid_triangles(points.shape[0], points.shape[1], closed)
    return (smooth if rounded else faceted)(points.reshape(-1, 3), triangles)


def polygon(outline: ArrayLike) -> Mesh:
    """A flat convex face."""
    points = np.asarray(outline, float)
    second = np.arange(1, len(points) - 1)
    return faceted(points, np.stack([0 * second, second, second + 1], axis=1))


def box(size: ArrayLike, centre: ArrayLike = (0, 0, 0)) -> Mesh:
    corners = (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * np.asarray(size, float)
    quads = np.array(
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    )
    return faceted(corners + np.asarray(centre), quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


def extruded(profile: ArrayLike, right: float, left: float, rounded: bool = False) -> Mesh:
    """An (x, z) profile drawn across y. Its outside is up where it runs towards +x."""
    x, z = np.asarray(profile, float).T
    rails = [np.stack([x, np.full_like(x, y), z], axis=1) for y in (right, left)]
    return sheet(np.stack(rails, axis=1), rounded)


def side_walls(profile: ArrayLike, right: float, left: float) -> Mesh:
    """The two walls from an extruded profile down to z = 0."""
    x, z = np.asarray(profile, float).T
    rails = [np.stack([x, np.zeros_like(x), height], axis=1) for height in (0 * z, z)]
    wall = sheet(np.stack(rails, axis=1), rounded=False)
    return merged([wall.moved((0, right, 0)), wall.mirrored().moved((0, left, 0))])


def turned(profile: ArrayLike, segments: int) -> Mesh:
    """A (radius, y) profile turned about y. Its outside faces away where it runs towards +y.

    A point given twice makes a crease.
    """
    radius, y = np.asarray(profile, float).T
    angle = np.linspace(0, 2 * np.pi, segments, endpoint=False)[:, None]
    points = np.broadcast_arrays(radius * np.sin(angle), y, radius * np.cos(angle))
    return sheet(np.stack(points, axis=-1), closed=True)


def column(profile: ArrayLike, segments: int) -> Mesh:
    """A (radius, z) profile, from the bottom up, turned about z."""
    return turned(profile, segments).transformed([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def corners_cut(points: Floats, times: int, closed: bool) -> Floats:
    """Rounds a line by Chaikin's rule. An open line keeps its ends."""
    for _ in range(times):
        start, end = (points, np.roll(points, -1, axis=0)) if closed else (points[:-1], points[1:])
        cuts = np.stack([0.75 * start + 0.25 * end, 0.25 * start + 0.75 * end], axis=1)
        cuts = cuts.reshape(-1, points.shape[1])
        points = cuts if closed else np.vstack([points[:1], cuts[1:-1], points[-1:]])
    return points


def area_vectors(vertices: Floats, triangles: Indices) -> Floats:
    """Each triangle's normal, as long as twice its area."""
    a, b, c = vertices[triangles.T]
    (x, y, z), (u, v, w) = (b - a).T, (c - a).T  # `np.cross` is slow on the many small meshes
    return np.array([y * w - z * v, z * u - x * w, x * v - y * u], float).T


def _has_area(areas: Floats) -> Flags:
    return np.asarray((areas * areas).sum(axis=1) > 1e-22)
