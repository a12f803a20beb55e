"""The surfaces of a circuit: its road, edge lines, verges, kerbs, gravel and start line."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from game.driving.track import SIDES, Track
from game.formats.mesh import (
    Flags,
    Floats,
    Indices,
    Mesh,
    faceted,
    grid_triangles,
    merged,
    polygon,
    sheet,
)
from game.level.ground import SHOULDER_DROP, SHOULDER_WIDTH
from game.level.parts import BLACK, RED, WHITE, Lap, Part, Role, Surface, paint, painted_line
from game.level.paths import Path

STEP = 2.0  # m between sections, and the length of a kerb's stripe
KERB_WIDTH = 1.1  # m
MAX_LENGTH = 30_000.0  # m
_SMOOTHING = 9  # sections over which curvature is averaged
_BATCH = 50  # sections whose surroundings are searched at once
_ELSEWHERE = 40.0  # m along the lap, beyond which a section belongs to another part of it


class Roadway:
    """A circuit's sections: where each is, how wide it is, how it bends, and how it is tilted.

    Inside a bend that is tighter than the road is wide, sections end where they meet. Where the
    road crosses itself, its lines and kerbs stop.
    """

    def __init__(self, path: Path, widths: Floats) -> None:
        """`widths` are to the right edge and to the left, at each of the path's points."""
        self._path, count = path, max(round(path.length / STEP), 2 * _SMOOTHING) + 1
        self._along, self._every = np.linspace(0, path.length, count), np.arange(count)
        self._widths = np.column_stack(
            [np.interp(self._along, path.distances, each) for each in widths.T]
        )
        sections = path.section_at(self._along, [(0, 0), (1, 0)])
        self._middle, self._left = sections[:, 0], sections[:, 1] - sections[:, 0]
        turns = np.diff(np.unwrap(np.arctan2(self._left[:, 1], self._left[:, 0])))
        padded = np.pad(turns, (_SMOOTHING // 2 + 1, _SMOOTHING // 2), "wrap")
        self._curvature = np.convolve(padded, np.ones(_SMOOTHING), "valid")
        self._curvature /= _SMOOTHING * self._along[1]
        folds = Track(self._middle[:-1, :2], self._widths[:-1], 0 * self._widths[:-1]).fold_widths()
        self._folds = np.vstack([folds, folds[:1]])
        self._tilt, self._outside = np.zeros(count), 1

    def bank(self, angle: float, near: tuple[float, float], length: float) -> None:
        """Raises the outside of the turn whose middle is nearest to a point."""
        apex, lap = np.linalg.norm(self._middle[:, :2] - near, axis=1).argmin(), self._path.length
        away = abs((self._along - self._along[apex] + lap / 2) % lap - lap / 2)
        share = np.clip(1.5 - 3 * away / length, 0, 1)
        self._tilt = np.tan(angle) * np.sin(np.pi / 2 * share) ** 2
        self._outside = -1 if self._curvature[apex] > 0 else 1

    def parts(self, material: str, kerb_radius: float, run_off: float) -> Iterator[Part]:
        right, left = (self._widths * SIDES).T
        road = self._grid(self._every, np.linspace(right, left, 5, axis=1))
        yield Surface(sheet(road), material, Role.GROUND)
        is_bend = (abs(self._curvature) * kerb_radius > 1) & (self._tilt == 0)
        for side in (-1, 1):
            is_edge = ~self._is_on_the_road(road[:, 0 if side < 0 else -1])
            for rows in _runs(is_edge):
                line = self._beside(rows, side, [-0.4, -0.25])
                yield painted_line(_facing_up(line, side).moved((0, 0, 0.008)), WHITE)
            yield from self._verge(side, material)
            for rows in _runs(is_bend & is_edge & np.roll(is_edge, 1) & np.roll(is_edge, -1)):
                yield from self._kerb(rows, side)
                if run_off and side * self._curvature[rows].mean() < 0:
                    yield self._gravel(rows, side, run_off)
        yield from self._start_line()
        widest, heights = 2 * float(self._widths.max()), road[:, [0, -1], 2]
        yield Lap((0, 0, 0), 0.0, self._middle[:, :2], widest, self._widths, heights, material)

    def _grid(self, rows: Indices, lefts: Floats) -> Floats:
        """Points on the road's plane, (rows, lefts, 3)."""
        lefts = np.clip(lefts, -self._folds[rows, :1], self._folds[rows, 1:])
        points = self._middle[rows, None] + self._left[rows, None] * lefts[..., None]
        from_inside = self._outside * lefts + self._edge(rows, -self._outside)
        points[..., 2] = self._tilt[rows, None] * np.maximum(from_inside, 0)
        return np.asarray(points)

    def _edge(self, rows: Indices, side: int) -> Floats:
        return self._widths[rows, max(side, 0), None]

    def _beside(self, rows: Indices, side: int, outward: ArrayLike) -> Floats:
        """A grid of points that lie so far out from an edge."""
        return self._grid(rows, side * (self._edge(rows, side) + np.asarray(outward, float)))

    def _is_on_the_road(self, edge: Floats) -> Flags:
        """Whether each point of an edge lies on another part of the lap."""
        middles = (self._middle + self._left * np.diff(self._widths) / 2)[:, :2] @ (1, 1j)
        points, radii, lap = edge[:, :2] @ (1, 1j), self._widths.mean(axis=1), self._path.length
        found = []
        for rows in np.array_split(self._every, len(points) // _BATCH + 1):
            reach = abs(points[rows] - points[rows[0]]).max() + radii
            near = np.flatnonzero(abs(middles - points[rows[0]]) < reach)
            apart = abs((self._along[rows, None] - self._along[near] + lap / 2) % lap - lap / 2)
            is_within = abs(points[rows, None] - middles[near]) < radii[near] - 0.1
            found.append((is_within & (apart > _ELSEWHERE)).any(axis=1))
        return np.concatenate(found)

    def _verge(self, side: int, material: str) -> Iterator[Surface]:
        """A shoulder, and behind the banking a grass bank down to the ground."""
        grid = self._beside(self._every, side, [0, SHOULDER_WIDTH, 2 * SHOULDER_WIDTH])
        height = grid[:, :1, 2].copy()
        grid[:, 1:, 2] = height - SHOULDER_DROP
        yield Surface(_facing_up(grid[:, :2], side), material, Role.GROUND)
        grid[:, 2] += (grid[:, 2] - grid[:, 1]) * 2.5 * height / SHOULDER_WIDTH
        grid[:, 2, 2] = -2 * SHOULDER_DROP
        for rows in _runs(height[:, 0] > 0):
            yield Surface(_facing_up(grid[rows, 1:], side), "grass", Role.GROUND)

    def _kerb(self, rows: Indices, side: int) -> Iterator[Surface]:
        grid = self._beside(rows, side, [0, KERB_WIDTH, KERB_WIDTH + SHOULDER_WIDTH / 2])
        grid[:, 2, 2] = grid[[0, -1], :, 2] = -SHOULDER_DROP
        cells = grid_triangles(len(rows), 3).reshape(len(rows) - 1, -1, 3)[..., ::side]
        for first, colour in enumerate((RED, WHITE)):
            triangles = cells[first::2].reshape(-1, 3)
            mesh = faceted(grid.reshape(-1, 3), triangles)
            along = self._along[rows].repeat(3)[triangles.ravel()]
            yield Surface(mesh, "kerb", Role.GROUND, colour, "paint", along)

    def _gravel(self, rows: Indices, side: int, run_off: float) -> Surface:
        width = run_off * np.sin(np.linspace(0, np.pi, len(rows)))[:, None].clip(0) ** 0.5
        grid = self._beside(rows, side, np.array([0.5, 1.2, 1.3, 2.1]) + width * [0, 0, 1, 1])
        grid[..., 2] = -SHOULDER_DROP
        grid[1:-1, 1:3, 2] = -SHOULDER_DROP / 4
        return Surface(_facing_up(grid, side), "gravel", Role.GROUND)

    def _start_line(self) -> Iterator[Surface]:
        right, left = self._widths[0] * SIDES
        squares = 2 * round(left - right)
        across = np.linspace(right, left, squares + 1)
        grid = self._path.section_at(np.linspace(0, 1.5, 4), np.column_stack([across, 0 * across]))
        for parity, colour in enumerate((WHITE, BLACK)):
            cells = [(i, j) for i in range(3) for j in range(squares) if (i + j) % 2 == parity]
            faces = (polygon(grid[[i, i + 1, i + 1, i], [j, j, j + 1, j + 1]]) for i, j in cells)
            yield paint(merged(faces), colour)


def _facing_up(grid: Floats, side: int) -> Mesh:
    return sheet(grid[:, ::side])


def _runs(chosen: Flags) -> list[Indices]:
    """The stretches of chosen sections, each with a section to spare at both ends."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
    return [
        np.arange(max(start - 1, 0), min(end + 1, len(chosen)))
        for start, end in edges
        if end - start > 4
    ]
