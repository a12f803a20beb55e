"""Looks at a wheel from all round: the outline that it sweeps, and what shows at each place on it.

A row is a line of sight in the wheel's section: from the hub out over the right face, across the
tread, and in over the left face. A column is that row, turned about the axle.
"""

import math
from typing import NamedTuple

import numpy as np

from game.formats.mesh import Floats, Indices, Mesh, box
from physics.numerics import Ints, entry_kernel, kernel

COLUMNS = 256
FACE_ROWS, SHOULDER_ROWS, TREAD_ROWS = 52, 4, 16
_SHOULDER = 0.06  # of the radius


class Unwrapped(NamedTuple):
    outline: Floats  # (rows, 2) m: the radius and y of the outermost hit in each row
    directions: Floats  # (rows, 2), unit: outwards along each line of sight
    depths: Floats  # (rows, COLUMNS) m below the outline; infinite where nothing shows
    triangles: Indices  # (rows, COLUMNS), the one that shows
    weights: Floats  # (rows, COLUMNS, 3) of that triangle's corners


def unwrap(mesh: Mesh) -> Unwrapped:
    """The mesh's axle is y. Column n is (n + 0.5) / COLUMNS of a turn from +z towards +x."""
    origins, directions = _sights(mesh.vertices)
    shape = len(origins), COLUMNS
    heights, triangles = np.full(shape, -np.inf), np.zeros(shape, np.int64)
    weights = np.zeros((*shape, 3))
    corners = np.ascontiguousarray(mesh.vertices[mesh.triangles], float)
    find_outermost(corners, origins, directions, heights, triangles, weights, np.zeros((2, 5)))
    highest = heights.max(axis=1)
    seen, rows = np.flatnonzero(np.isfinite(highest)), np.arange(len(origins))
    highest = np.interp(rows, seen, highest[seen]) if len(seen) else np.zeros(len(rows))
    outline = origins + directions * highest[:, None]
    return Unwrapped(outline, directions, highest[:, None] - heights, triangles, weights)


def compile_kernels() -> None:
    unwrap(box((1, 1, 1)))


def _sights(vertices: Floats) -> tuple[Floats, Floats]:
    """Each row's origin and outward direction, as (radius, y): normals of a rounded rectangle."""
    radius = np.hypot(vertices[:, 0], vertices[:, 2]).max()
    right, left = vertices[:, 1].min(), vertices[:, 1].max()
    shoulder = min(_SHOULDER * radius, (left - right) / 2)
    corner, right, left = radius - shoulder, right + shoulder, left - shoulder
    stations = [(0, right, -1), (corner, right, -1), (corner, right, 0)]
    stations += [(corner, left, 0), (corner, left, 1), (0, left, 1)]
    starts = np.cumsum([0, FACE_ROWS, SHOULDER_ROWS, TREAD_ROWS - 1, SHOULDER_ROWS, FACE_ROWS])
    rows = np.arange(starts[-1] + 1)
    radii, ys, quarters = (np.interp(rows, starts, each) for each in np.array(stations).T)
    turns = quarters * np.pi / 2
    origins = np.column_stack([np.maximum(radii, 1e-4 * radius), ys])
    return origins, np.column_stack([np.cos(turns), np.sin(turns)])


@entry_kernel
def find_outermost(
    corners: Floats,
    origins: Floats,
    directions: Floats,
    heights: Floats,
    triangles: Ints,
    weights: Floats,
    ends: Floats,  # scratch
) -> None:
    """Cuts each triangle with each column's half-plane, and meets the cut with every row."""
    for index in range(len(corners)):
        first, last = columns_of(corners[index])
        for unwound in range(first, last + 1):
            column = unwound % COLUMNS
            if not cut(corners[index], (column + 0.5) * math.tau / COLUMNS, ends):
                continue
            for row in range(len(origins)):
                out_r, out_y = directions[row, 0], directions[row, 1]
                r0, y0 = ends[0, 0] - origins[row, 0], ends[0, 1] - origins[row, 1]
                r1, y1 = ends[1, 0] - origins[row, 0], ends[1, 1] - origins[row, 1]
                aside0, aside1 = r0 * out_y - y0 * out_r, r1 * out_y - y1 * out_r
                if (aside0 > 0.0) == (aside1 > 0.0):
                    continue
                share = aside0 / (aside0 - aside1)
                r, y = r0 + (r1 - r0) * share, y0 + (y1 - y0) * share
                height = r * out_r + y * out_y
                if height > heights[row, column] and r + origins[row, 0] > 0.0:
                    heights[row, column], triangles[row, column] = height, index
                    for corner in range(3):
                        start, end = ends[0, 2 + corner], ends[1, 2 + corner]
                        weights[row, column, corner] = start + (end - start) * share


@kernel
def columns_of(corners: Floats) -> tuple[int, int]:
    """The first and last that a triangle may lie in, which can be outside 0 to COLUMNS."""
    low = high = start = math.atan2(corners[0, 0], corners[0, 2])
    for corner in (1, 2):
        turn = math.atan2(corners[corner, 0], corners[corner, 2]) - start
        angle = start + (turn + math.pi) % math.tau - math.pi
        low, high = min(low, angle), max(high, angle)
    if high - low > 3.0:  # it is round the axle
        return 0, COLUMNS - 1
    return math.ceil(low * COLUMNS / math.tau - 0.5), math.floor(high * COLUMNS / math.tau - 0.5)


@kernel
def cut(corners: Floats, angle: float, ends: Floats) -> bool:
    """Fills each end of the cut with its radius, its y and the weights of the three corners."""
    sine, cosine, count = math.sin(angle), math.cos(angle), 0
    for one in range(3):
        two = (one + 1) % 3
        aside_one = corners[one, 0] * cosine - corners[one, 2] * sine
        aside_two = corners[two, 0] * cosine - corners[two, 2] * sine
        if (aside_one > 0.0) != (aside_two > 0.0):
            share = aside_one / (aside_one - aside_two)
            ends[count, :] = 0.0
            for corner, weight in ((one, 1.0 - share), (two, share)):
                ends[count, 0] += weight * (corners[corner, 0] * sine + corners[corner, 2] * cosine)
                ends[count, 1] += weight * corners[corner, 1]
                ends[count, 2 + corner] = weight
            count += 1
    return count == 2
