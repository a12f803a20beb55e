"""A closed, timed road with kerbs and gravel at its bends, one of which can be banked."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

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
from game.level.ground import SHOULDER_DROP, SHOULDER_WIDTH, PathPiece
from game.level.parts import BLACK, REACH, RED, WHITE, Lap, Part, Role, Surface, paint, painted_line
from game.level.paths import Path
from physics.settings import SettingError, setting

STEP = 2.0  # m between sections, and the length of a kerb's stripe
KERB_WIDTH = 1.1  # m
MAX_LENGTH = 30_000.0  # m
_SMOOTHING = 9  # sections over which curvature is averaged


@dataclass(frozen=True)
class Circuit(PathPiece):
    """Its start line lies about midway between its first two points."""

    closed: bool = True
    width: float = setting(11.0, "Width", "m", 3, 60)
    kerb_radius: float = setting(110.0, "Tighter bends get kerbs and gravel", "m", 0, 2000)
    run_off: float = setting(12.0, "Width of the gravel outside a bend", "m", 0, 100)
    bank: float = setting(0.0, "Angle of the banked turn", "deg", 0, 45)
    bank_at: tuple[float, float] = setting((0.0, 0.0), "A point by its middle", "m", -REACH, REACH)
    bank_length: float = setting(250.0, "Its length, with the way in and out", "m", 20, 5000)
    material: str = setting("asphalt", "Ground material")

    def shape(self) -> Iterator[Part]:
        if self.path.length > MAX_LENGTH:
            raise SettingError(f"points: the lap is over {MAX_LENGTH:g} m long. Shorten it.")
        plan = _Plan(self)
        edge, every = self.width / 2, np.arange(len(plan.along))
        yield Surface(plan.band(every, np.linspace(-edge, edge, 5)), self.material, Role.GROUND)
        for side in (-1, 1):
            edge_line = plan.band(every, side * np.array([edge - 0.4, edge - 0.25]), 0.008)
            yield painted_line(edge_line, WHITE)
            yield from self._verge(plan, side)
            for rows in _runs((abs(plan.curvature) * self.kerb_radius > 1) & (plan.tilt == 0)):
                yield from self._kerb(plan, rows, side)
                if self.run_off and side * plan.curvature[rows].mean() < 0:
                    yield self._gravel(plan, rows, side)
        yield from self._start_line(plan)
        yield Lap((0, 0, 0), 0.0, plan.grid(every, [0.0])[:, 0, :2], self.width)

    def _verge(self, plan: "_Plan", side: int) -> Iterator[Surface]:
        """A shoulder, and behind the banking a grass bank down to the ground."""
        every, edge = np.arange(len(plan.along)), self.width / 2
        offsets = side * np.array([edge, edge + SHOULDER_WIDTH, edge + 2 * SHOULDER_WIDTH])
        grid = plan.grid(every, offsets)
        height = grid[:, :1, 2].copy()
        grid[:, 1:, 2] = height - SHOULDER_DROP
        yield Surface(_facing_up(grid[:, :2], side), self.material, Role.GROUND)
        grid[:, 2] += (grid[:, 2] - grid[:, 1]) * 2.5 * height / SHOULDER_WIDTH
        grid[:, 2, 2] = -2 * SHOULDER_DROP
        for rows in _runs(height[:, 0] > 0):
            yield Surface(_facing_up(grid[rows, 1:], side), "grass", Role.GROUND)

    def _kerb(self, plan: "_Plan", rows: Indices, side: int) -> Iterator[Surface]:
        across = self.width / 2 + np.array([0, KERB_WIDTH, KERB_WIDTH + SHOULDER_WIDTH / 2])
        grid = plan.grid(rows, side * across)
        grid[:, 2, 2] = grid[[0, -1], :, 2] = -SHOULDER_DROP
        cells = grid_triangles(len(rows), 3).reshape(len(rows) - 1, -1, 3)[..., ::side]
        for first, colour in enumerate((RED, WHITE)):
            triangles = cells[first::2].reshape(-1, 3)
            mesh = faceted(grid.reshape(-1, 3), triangles)
            along = plan.along[rows].repeat(3)[triangles.ravel()]
            yield Surface(mesh, "kerb", Role.GROUND, colour, "paint", along)

    def _gravel(self, plan: "_Plan", rows: Indices, side: int) -> Surface:
        width = self.run_off * np.sin(np.linspace(0, np.pi, len(rows)))[:, None].clip(0) ** 0.5
        across = self.width / 2 + np.array([0.5, 1.2, 1.3, 2.1]) + width * [0, 0, 1, 1]
        grid = plan.grid(rows, side * across)
        grid[..., 2] = -SHOULDER_DROP
        grid[1:-1, 1:3, 2] = -SHOULDER_DROP / 4
        return Surface(_facing_up(grid, side), "gravel", Role.GROUND)

    def _start_line(self, plan: "_Plan") -> Iterator[Surface]:
        squares = 2 * round(self.width)
        across = np.linspace(-self.width / 2, self.width / 2, squares + 1)
        grid = plan.path.section_at(np.linspace(0, 1.5, 4), np.column_stack([across, 0 * across]))
        for parity, colour in enumerate((WHITE, BLACK)):
            cells = [(i, j) for i in range(3) for j in range(squares) if (i + j) % 2 == parity]
            faces = (polygon(grid[[i, i + 1, i + 1, i], [j, j, j + 1, j + 1]]) for i, j in cells)
            yield paint(merged(faces), colour)


class _Plan:
    """The circuit's sections: where each is, how it bends, and how it is tilted."""

    def __init__(self, circuit: Circuit) -> None:
        corners = np.array(circuit.points)
        self.path = path = Path(corners, closed=True, rounding=5)
        self.along = np.linspace(0, path.length, max(round(path.length / STEP), 2 * _SMOOTHING) + 1)
        self._edge = circuit.width / 2
        sections = path.section_at(self.along, [(0, 0), (1, 0)])
        self._middle, self._left = sections[:, 0], sections[:, 1] - sections[:, 0]
        turns = np.diff(np.unwrap(np.arctan2(self._left[:, 1], self._left[:, 0])))
        padded = np.pad(turns, (_SMOOTHING // 2 + 1, _SMOOTHING // 2), "wrap")
        self.curvature = np.convolve(padded, np.ones(_SMOOTHING), "valid")
        self.curvature /= _SMOOTHING * self.along[1]

        apex = np.linalg.norm(self._middle[:, :2] - circuit.bank_at, axis=1).argmin()
        away = abs(
            (self.along - self.along[apex] + path.length / 2) % path.length - path.length / 2
        )
        share = np.clip(1.5 - 3 * away / circuit.bank_length, 0, 1)
        self.tilt = np.tan(circuit.bank) * np.sin(np.pi / 2 * share) ** 2
        self._outside = -1.0 if self.curvature[apex] > 0 else 1.0

    def grid(self, rows: Indices, lefts: ArrayLike) -> Floats:
        """Points on the road's plane, (rows, lefts, 3)."""
        left = np.broadcast_to(lefts, (len(rows), np.shape(lefts)[-1]))
        points = self._middle[rows, None] + self._left[rows, None] * left[..., None]
        points[..., 2] = self.tilt[rows, None] * np.maximum(self._outside * left + self._edge, 0)
        return np.asarray(points)

    def band(self, rows: Indices, lefts: Floats, lift: float = 0.0) -> Mesh:
        return sheet(self.grid(rows, np.sort(lefts))).moved((0, 0, lift))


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
