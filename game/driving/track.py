"""A closed track, as evenly spaced sections across its centre line."""

from dataclasses import dataclass

import numpy as np

from physics.numerics import Floats

SIDES = np.array([-1.0, 1.0])  # right and left, the order of the columns of a track's arrays
_NEIGHBOURHOOD = 60.0  # m along the line; a part of the track that is farther on may cross it


@dataclass(frozen=True, eq=False)
class Track:
    """The last section is followed by the first, which is the start line."""

    centre: Floats  # (n, 2) m
    widths: Floats  # (n, 2) m from the centre line to the right edge and to the left
    heights: Floats  # (n, 2) m, of those edges

    @property
    def spacing(self) -> float:
        return float(step_lengths(self.centre).mean())

    @property
    def lefts(self) -> Floats:
        """Unit vectors across it."""
        ahead = np.roll(self.centre, -1, axis=0) - np.roll(self.centre, 1, axis=0)
        return np.asarray(ahead[:, ::-1] * SIDES / np.linalg.norm(ahead, axis=1, keepdims=True))

    def points_at(self, offsets: Floats) -> Floats:
        """(n, 2), for a distance to the left in each section."""
        return self.centre + offsets[:, None] * self.lefts

    def fold_widths(self) -> Floats:
        """How far each section reaches to the right and left before it meets its neighbours.

        That is the medial axis: a point t along the unit vector n is as near to a section at d as
        to its own when t = |d|^2 / (2 d.n). Inside a bend, t is the radius.
        """
        nearness, lefts = np.full(self.widths.shape, 1e-9), self.lefts
        count = min(round(_NEIGHBOURHOOD / self.spacing), len(lefts) // 8) + 1
        for shift in (*range(1, count + 1), *range(-count, 0)):
            away = np.roll(self.centre, shift, axis=0) - self.centre
            bend = 2 * (away * lefts).sum(axis=1) / np.maximum((away * away).sum(axis=1), 1e-12)
            nearness = np.maximum(nearness, bend[:, None] * SIDES)
        return np.asarray(1 / nearness)


def step_lengths(points: Floats) -> Floats:
    """From each point of a loop to the next."""
    return np.asarray(np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=1))


def curvatures(points: Floats) -> Floats:
    """1/m at each point of a loop, positive left."""
    steps, lengths = np.roll(points, -1, axis=0) - points, step_lengths(points)
    ahead = steps[:, 0] + 1j * steps[:, 1]
    return np.asarray(2 * np.angle(ahead / np.roll(ahead, 1)) / (lengths + np.roll(lengths, 1)))


def smoothed(values: Floats, spread: float) -> Floats:
    """Round a loop, by a Gaussian whose standard deviation is `spread` samples."""
    from scipy.ndimage import gaussian_filter1d  # here, to keep it out of start-up

    return np.asarray(gaussian_filter1d(values, spread, mode="wrap"))
