"""Lines on the ground, for the pieces that follow one."""

import numpy as np
from numpy.typing import ArrayLike

from game.formats.mesh import Floats, Mesh, corners_cut, grid_triangles, sheet, smooth, unit
from physics.settings import SettingError

Points = tuple[tuple[float, float], ...]

MAX_POINTS = 1000
MAX_DASHES = 20_000


class Path:
    """A line through points in plan, with its corners rounded."""

    def __init__(
        self, points: ArrayLike, closed: bool, rounding: int = 4, most: int = MAX_POINTS
    ) -> None:
        corners = np.asarray(points, float).reshape(-1, 2)
        fewest = 3 if closed else 2
        if not fewest <= len(corners) <= most:
            raise SettingError(f"points: give {fewest} to {most} points, each [x, y].")
        steps = np.diff(np.vstack([corners, corners[:1]]) if closed else corners, axis=0)
        if np.linalg.norm(steps, axis=1).min() < 1e-3:
            raise SettingError("points: two in a row are the same. Remove one.")
        line = corners_cut(corners, rounding, closed)
        self.points = np.vstack([line, line[:1]]) if closed else line
        steps = np.diff(self.points, axis=0)
        self.distances = np.concatenate([[0], np.cumsum(np.linalg.norm(steps, axis=1))])
        ahead = unit(steps)
        before, after = (ahead[-1:], ahead[:1]) if closed else (ahead[:1], ahead[-1:])
        tangents = unit(np.vstack([before, ahead]) + np.vstack([ahead, after]))
        self.lefts = np.stack([-tangents[:, 1], tangents[:, 0]], axis=1)

    @property
    def length(self) -> float:
        return float(self.distances[-1])

    def section_at(self, distances: Floats, profile: ArrayLike) -> Floats:
        """A (left, up) profile stood across the line at each distance: (distances, profile, 3)."""
        left, up = np.asarray(profile, float).T
        x, y, left_x, left_y = (
            np.interp(distances, self.distances, values)[:, None]
            for values in (*self.points.T, *self.lefts.T)
        )
        return np.stack(np.broadcast_arrays(x + left_x * left, y + left_y * left, up), axis=-1)

    def swept(self, profile: ArrayLike, rounded: bool = False) -> Mesh:
        """A (left, up) profile drawn along the line. Its outside is up where it runs leftwards."""
        return sheet(self.section_at(self.distances, profile), rounded)

    def stripe(self, offset: float, width: float, dash: float = 0.0, gap: float = 0.0) -> Mesh:
        """A flat band `offset` to the left of the line, dashed if `dash` and `gap` are given."""
        profile = [(offset - width / 2, 0), (offset + width / 2, 0)]
        if dash <= 0 or gap <= 0:
            return self.swept(profile, rounded=True)
        if self.length / (dash + gap) > MAX_DASHES:
            raise SettingError(f"dash: makes over {MAX_DASHES} dashes. Lengthen it, or the gap.")
        starts = np.arange(0, self.length, dash + gap)
        distances = (starts[:, None] + [0, dash / 2, dash]).ravel()
        triangles = grid_triangles(3, 2) + 6 * np.arange(len(starts))[:, None, None]
        return smooth(self.section_at(distances, profile).reshape(-1, 3), triangles.reshape(-1, 3))
