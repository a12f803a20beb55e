"""A measured road from an OpenCRG file."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.formats.crg import read_road
from game.formats.files import warn
from game.formats.mesh import Floats, sheet
from game.level.file_piece import FilePiece
from game.level.parts import REACH, Part, Role, Surface
from physics.settings import setting


@dataclass(frozen=True)
class Crg(FilePiece):
    """Starts at its position and runs along its heading, unless the file's modifiers move it."""

    spacing: float = setting(0.0, "Least distance between points; 0 keeps them all", "m", 0, 100)
    apron: float = setting(2.0, "Length of a ramp from each end to z = 0; 0: none", "m", 0, 1000)
    material: str = setting("asphalt", "Ground material")

    def read(self, path: Path) -> Iterator[Part]:
        grid, along = read_road(path, self.spacing)
        if abs(grid).max() > REACH:
            warn(f"{path}: lies at map coordinates, so its start is moved to the piece's position.")
            grid -= grid[0].mean(axis=0)
        yield Surface(
            sheet(grid), self.material, Role.GROUND, distances=along.repeat(grid.shape[1])
        )
        if self.apron:
            for rows in ([self._foot(grid[0], -1), grid[0]], [grid[-1], self._foot(grid[-1], 1)]):
                yield Surface(sheet(np.array(rows)), self.material, Role.GROUND)

    def _foot(self, end: Floats, way: int) -> Floats:
        x, y, _ = end[-1] - end[0]  # to the left
        ahead = np.array([y, -x, 0]) / math.hypot(x, y)
        return np.asarray(end * (1, 1, 0) + way * self.apron * ahead)
