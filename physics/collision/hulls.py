"""Bodies' shapes as convex pieces: each a core of flat faces, rounded by a skin."""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from physics.collision.shapes import Shape
from physics.numerics import Floats, Ints, Rows, Vec3, by_reference, new_rows

MAX_CORNERS = 24  # of a face; one with more keeps this many, evenly spread
_FEW_VERTICES = 24  # up to which every three of them are tried as a face
_FLAT = 1e-6  # of a piece's size: a vertex this near a face's plane lies in it


class Point:
    at: Vec3  # m


class Face:
    normal: Vec3  # unit, outward
    offset: float  # m from the origin, along the normal
    first_corner: int  # row among the points; they go round the face
    corner_count: int


class Piece:
    """In its body's frame."""

    first_vertex: int  # row among the points
    vertex_count: int
    first_face: int
    face_count: int
    skin: float  # m
    centre: Vec3  # m, of the box round it, skin included
    half: Vec3  # m, half that box's size


@by_reference
class Hulls(NamedTuple):
    pieces: Rows[Piece]
    faces: Rows[Face]
    points: Rows[Point]


def no_hulls() -> Hulls:
    return Hulls(new_rows(Piece, 1), new_rows(Face, 1), new_rows(Point, 1))


def hulls_of(shape: Shape, skin: float) -> Hulls:
    """A thin shape gets a thinner skin."""
    skin = min(skin, 0.2 * float(np.ptp(shape.vertices, axis=0).min()))
    pieces: list[tuple[object, ...]] = []
    faces: list[tuple[object, ...]] = []
    points: list[list[float]] = []
    for indices in shape.pieces or (np.unique(shape.triangles),):
        core = shape.vertices.copy()
        core[indices] = Shape(core[indices], shape.triangles).inset(skin)
        vertices = np.array(list(dict.fromkeys(map(tuple, core[indices].tolist()))))
        is_few = len(vertices) <= _FEW_VERTICES
        own = _faces(
            vertices, vertices[_triples(len(vertices))] if is_few else core[shape.triangles]
        )
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        blocks = len(points), len(vertices), len(faces), len(own)
        pieces.append((*blocks, skin, (low + high) / 2, (high - low) / 2 + skin))
        points += vertices.tolist()
        for normal, corners in own:
            faces.append((normal, corners[0] @ normal, len(points), len(corners)))
            points += corners.tolist()
    hulls = Hulls(
        new_rows(Piece, len(pieces)), new_rows(Face, len(faces)), new_rows(Point, len(points))
    )
    hulls.pieces[:], hulls.faces[:], hulls.points["at"][:] = pieces, faces, points
    return hulls


@functools.cache
def _triples(count: int) -> Ints:
    return np.array(list(itertools.combinations(range(count), 3)))


def _faces(vertices: Floats, triangles: Floats) -> list[tuple[Floats, Floats]]:
    """The normal and corners of each face of the convex hull in which a triangle lies."""
    middle, size = vertices.mean(axis=0), float(np.ptp(vertices, axis=0).max())
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    has_area = areas > 1e-12 * size**2
    normals = normals[has_area] / areas[has_area, None]
    offsets = np.einsum("ij,ij->i", normals, triangles[has_area, 0] - middle)
    normals[offsets < 0] *= -1
    faces: dict[bytes, tuple[Floats, Floats]] = {}
    for first in range(0, len(normals), 1024):  # in blocks, to bound the memory
        block = slice(first, first + 1024)
        heights = normals[block] @ (vertices - middle).T - np.abs(offsets[block, None])
        is_face = heights.max(axis=1) < _FLAT * size
        for normal, is_on in zip(
            normals[block][is_face], heights[is_face] > -_FLAT * size, strict=True
        ):
            if is_on.tobytes() not in faces:
                faces[is_on.tobytes()] = normal, _round_face(vertices[is_on], normal)
    return list(faces.values())


def _round_face(corners: Floats, normal: Floats) -> Floats:
    """In order, anticlockwise about the normal, less any vertex that makes no corner."""
    spokes = corners - corners.mean(axis=0)
    lengths = np.linalg.norm(spokes, axis=1)
    (x, y, z), first = normal, spokes[lengths.argmax()]
    second = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]) @ first
    flat = spokes @ first + 1j * (spokes @ second)
    order = np.angle(flat).argsort()
    while len(order) > 3:
        sides = flat[order] - flat[np.roll(order, 1)]
        turns = (sides.conj() * np.roll(sides, -1)).imag
        if turns.min() > _FLAT * _FLAT * np.abs(flat).max() ** 2:
            break
        order = np.delete(order, turns.argmin())
    count = min(len(order), MAX_CORNERS)
    ordered: Floats = corners[order[np.arange(count) * len(order) // count]]
    return ordered
