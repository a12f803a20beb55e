"""A circuit from a CSV file of its centre line and widths, as a piece or as a whole level."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.formats.centre_line import read_centre_line
from game.formats.mesh import Floats
from game.level import paths
from game.level.file_piece import FilePiece
from game.level.parts import REACH, Part
from game.level.roadway import MAX_LENGTH, Roadway
from physics.settings import SettingError, Table, setting

_SHORTEST = 40.0  # m
_SPLINE_STEP = 1.0  # m
_LONGEST_SPAN = 3.0  # times a neighbouring step; a longer one is a straight
_GRID_PLACE = 20.0  # m behind the start line
_FIELD = 200.0  # m of level grass round it
_FARTHEST = REACH / 4  # m; a line that starts farther out has a map's coordinates


@dataclass(frozen=True)
class CentreLine(FilePiece):
    """A closed, timed, level road. Its start line is at the file's first point."""

    kerb_radius: float = setting(110.0, "Tighter bends get kerbs and gravel", "m", 0, 2000)
    run_off: float = setting(12.0, "Width of the gravel outside a bend", "m", 0, 100)
    material: str = setting("asphalt", "Ground material")

    def read(self, path: Path) -> Iterator[Part]:
        return Roadway(*_smooth_line(path)).parts(self.material, self.kerb_radius, self.run_off)


def is_centre_line(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


def circuit_table(path: Path) -> Table:
    """What a level file that holds only this circuit, in a field, would say."""
    line, widths = _smooth_line(path)
    grid = np.searchsorted(line.distances, line.length - _GRID_PLACE)
    (left_x, left_y), aside = line.lefts[grid], np.diff(widths[grid]) / 2
    start = {
        "position": (line.points[grid] + aside * line.lefts[grid]).round(2).tolist(),
        "heading_deg": round(math.degrees(math.atan2(-left_x, left_y)), 2),
    }
    low, high = line.points.min(axis=0), line.points.max(axis=0)
    plain = np.minimum(high - low + 2 * _FIELD, REACH).round()
    terrain = {
        "position": [*((low + high) / 2).round().tolist(), -0.04],
        "plain": plain.tolist(),
        "size": min(float(plain.max()) + 3000, REACH),
    }
    return {
        "spawn": start,
        "station": [{"name": "circuit", **start}],
        "terrain": [terrain],
        "centre_line": [{"file": path.name}],
    }


def _smooth_line(path: Path) -> tuple[paths.Path, Floats]:
    """A periodic cubic spline through the file's points, and the widths at each of its own."""
    from scipy.interpolate import CubicSpline  # here, to keep it out of start-up

    rows = read_centre_line(path)
    if abs(rows[0, :2]).max() > _FARTHEST:
        rows[:, :2] -= rows[0, :2]
    rows = np.vstack([rows, rows[:1]])
    steps = np.linalg.norm(np.diff(rows[:, :2], axis=0), axis=1)
    along = np.append(0.0, np.cumsum(steps))
    if not _SHORTEST <= along[-1] <= MAX_LENGTH:
        raise SettingError(
            f"{path}: the lap is {along[-1]:,.6g} m long. Give x and y in metres, for a lap of "
            f"{_SHORTEST:g} to {MAX_LENGTH:,g} m."
        )
    # A spline would bulge along a straight that is given only by its ends.
    shorter = np.minimum(np.roll(steps, 1), np.roll(steps, -1))
    counts = np.ceil(steps / np.maximum(_LONGEST_SPAN * shorter, _SPLINE_STEP)).astype(int)
    spans = zip(along[:-1], along[1:], counts, strict=True)
    knots = np.concatenate([*(np.linspace(*each, endpoint=False) for each in spans), along[-1:]])
    fine = np.linspace(0, along[-1], math.ceil(along[-1] / _SPLINE_STEP) + 1)
    corners = np.column_stack([np.interp(knots, along, each) for each in rows.T[:2]])
    points = CubicSpline(knots, corners, bc_type="periodic")(fine[:-1])
    widths = np.column_stack([np.interp(fine, along, each) for each in rows.T[2:]])
    return paths.Path(points, closed=True, rounding=0, most=len(points)), widths
