"""The shapes of bodies and of the static ground, as triangles."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from physics.collision.triangles import Triangle
from physics.numerics import Floats, Ints, Rows, new_rows
from physics.settings import checks

MAX_TRIANGLES = 10_000_000

# Corner 4x + 2y + z of a box, where each of x, y and z is 0 or 1; anticlockwise from outside.
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


@dataclass(frozen=True, eq=False)
class Shape:
    vertices: Floats
    triangles: Ints
    pieces: tuple[Ints, ...] = ()  # the vertices of each convex part; none if it is convex

    @property
    def corners(self) -> Floats:
        return self.vertices[self.triangles]

    def inset(self, distance: float) -> Floats:
        """The vertices of the shape shrunk by that distance on each side."""
        low, high = self.vertices.min(axis=0), self.vertices.max(axis=0)
        middle, half = (low + high) / 2, (high - low) / 2
        shrunk: Floats = middle + (self.vertices - middle) * np.maximum(1 - distance / half, 0.2)
        return shrunk


def checked_shape(vertices: ArrayLike, triangles: ArrayLike) -> tuple[Shape, np.ndarray]:
    """A shape without the triangles that have no area, and which of those given it kept."""
    points = checks.points("vertices", vertices).copy()
    indices = np.asarray(triangles)
    if indices.size == 0:
        indices = np.zeros((0, 3), np.int64)
    if indices.ndim != 2 or indices.shape[1] != 3 or np.any(indices % 1 != 0):
        raise ValueError("triangles must be an (m, 3) array of whole numbers")
    if len(indices) > MAX_TRIANGLES:
        raise ValueError(f"a mesh holds at most {MAX_TRIANGLES} triangles, not {len(indices)}")
    if indices.size and (indices.min() < 0 or indices.max() >= len(points)):
        raise ValueError(f"triangles must index the vertices, from 0 to {len(points) - 1}")
    indices = indices.astype(np.int64)
    a, b, c = (points[indices[:, corner]] for corner in range(3))
    kept = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12
    return Shape(points, indices[kept]), kept


def triangle_rows(
    shape: Shape, tags: Ints | int, distances: Floats | None = None
) -> Rows[Triangle]:
    """`distances` gives each vertex's place along its piece, for ribs that follow bends."""
    rows = new_rows(Triangle, len(shape.triangles))
    a, b, c = (shape.vertices[shape.triangles[:, corner]] for corner in range(3))
    normals = np.cross(b - a, c - a)
    doubled_area = np.linalg.norm(normals, axis=1, keepdims=True)
    normals /= doubled_area
    rows["a"][:], rows["b"][:], rows["c"][:], rows["normal"][:] = a, b, c, normals
    rows["tag"][:] = tags
    if distances is not None:
        at = distances[shape.triangles]
        rise = (a - c) * (at[:, 1:2] - at[:, :1]) + (b - a) * (at[:, 2:] - at[:, :1])
        rows["distance_gradient"][:] = np.cross(normals, rise) / doubled_area
        rows["distance_offset"][:] = at[:, 0] - np.einsum("ij,ij->i", rows["distance_gradient"], a)
    return rows


def wound_outward(shape: Shape) -> Shape:
    """A convex shape, with each triangle anticlockwise from outside."""
    is_inward = np.linalg.det(shape.corners - shape.corners.mean(axis=(0, 1))) < 0
    triangles = np.where(is_inward[:, None], shape.triangles[:, ::-1], shape.triangles)
    return Shape(shape.vertices, triangles)


def box_shape(size: Floats) -> Shape:
    vertices = np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * size
    triangles = [(a, b, c) for a, *rest in _BOX_FACES for b, c in itertools.pairwise(rest)]
    return Shape(vertices, np.array(triangles))


def solid_inertia(shape: Shape, mass: float) -> Floats:
    """Of the closed shape as a uniform solid, about its own axes through its origin."""
    corners = shape.corners
    volumes = np.abs(np.linalg.det(corners))
    squares = (corners**2).sum(axis=1) + corners.sum(axis=1) ** 2
    mean_squares = volumes @ squares / (20 * volumes.sum())
    inertia: Floats = mass * (mean_squares.sum() - mean_squares)
    return inertia
