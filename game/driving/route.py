"""A line on the ground for a driver to follow, seen from above."""

import math

import numpy as np
from numpy.typing import ArrayLike

from physics.numerics import Floats, new_rows

_LEAST_SPACING = 1e-6  # m; points closer than this count as one
_STRAIGHT = 1e-9  # 1/m


class Waypoint:
    x: float
    y: float
    distance: float  # m along the route
    heading: float  # rad; it does not wrap
    curvature: float  # 1/m, positive left
    room: float  # m: the square of the highest speed here, per m/s2 of grip


class Route:
    """Points in order, (n, 2) or (n, 3), close enough together to trace its bends."""

    def __init__(self, points: ArrayLike, closed: bool = False) -> None:
        plan = np.asarray(points, float)
        if plan.ndim != 2 or plan.shape[1] not in (2, 3) or not np.isfinite(plan).all():
            raise ValueError("a route needs rows of finite x and y, with or without z")
        plan = np.vstack([plan, plan[:1]])[:, :2] if closed else plan[:, :2]
        moves = np.linalg.norm(np.diff(plan, axis=0, prepend=np.inf), axis=1) > _LEAST_SPACING
        plan = plan[moves]
        if len(plan) < (4 if closed else 2):
            raise ValueError("a route needs two different points, or three if it is closed")

        steps = np.diff(plan, axis=0)
        lengths = np.hypot(*steps.T)
        before, after = (-1, 0) if closed else (0, -1)
        around = np.concatenate([[before], np.arange(len(steps)), [after]])
        directions, spans = np.unwrap(np.arctan2(steps[:, 1], steps[:, 0])[around]), lengths[around]
        turns, span = np.diff(directions), spans[:-1] + spans[1:]

        self.closed = closed
        self.waypoints = rows = new_rows(Waypoint, len(plan))
        rows["x"][:], rows["y"][:] = plan.T
        rows["distance"][1:] = np.cumsum(lengths)
        rows["heading"][:] = directions[:-1] + turns * spans[:-1] / span
        rows["curvature"][:] = 2 * turns / span
        self.length = float(rows["distance"][-1])
        rows["room"][:] = self._room()

    @classmethod
    def line(
        cls, start: ArrayLike = (0, 0), heading: float = 0.0, length: float = 100_000.0
    ) -> "Route":
        first = np.asarray(start, float)[:2]
        return cls([first, first + length * np.array([math.cos(heading), math.sin(heading)])])

    @classmethod
    def circle(cls, radius: float, centre: ArrayLike = (0, 0), clockwise: bool = False) -> "Route":
        """It starts where it heads along +X."""
        angles = np.linspace(0, 2 * math.pi, 720, endpoint=False)
        unit = np.column_stack([np.sin(angles), np.cos(angles) * (1 if clockwise else -1)])
        return cls(np.asarray(centre, float)[:2] + radius * unit, closed=True)

    @property
    def points(self) -> Floats:
        return np.column_stack([self.waypoints["x"], self.waypoints["y"]])

    def place(self, distance: float, height: float = 0.0) -> tuple[Floats, float]:
        """The position and heading at `distance` along it, as `add_vehicle` takes them."""
        rows, along = self.waypoints, distance % self.length if self.closed else distance
        x, y, heading = (
            float(np.interp(along, rows["distance"], rows[name])) for name in ("x", "y", "heading")
        )
        return np.array([x, y, height]), heading

    def _room(self) -> Floats:
        """v2 = a r in a bend, and v2 grows by 2 a s back from it. An open route ends at rest."""
        distance = self.waypoints["distance"]
        radius = 1 / np.maximum(np.abs(self.waypoints["curvature"]), _STRAIGHT)
        if self.closed:
            distance, radius = np.append(distance, distance + self.length), np.tile(radius, 2)
        else:
            radius[-1] = 0.0
        room = np.minimum.accumulate((radius + 2 * distance)[::-1])[::-1] - 2 * distance
        return np.asarray(np.maximum(room[: len(self.waypoints)], 0.0))
