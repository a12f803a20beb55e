"""Where many cars are on a track. Points of the map are complex numbers, x + iy."""

import numpy as np
from numpy.typing import NDArray

from game.driving.track import Track
from physics.numerics import Floats, Ints

Points = NDArray[np.complex128]
_SEARCHES = 2  # steps along the tangent, toward the nearest section


class Progress:
    """Each car is sought from where it last was, so the track may cross itself."""

    def __init__(self, track: Track, count: int) -> None:
        self._track, self._spacing = track, track.spacing
        self._centre: Points = track.centre @ np.array([1, 1j])
        self._tangents: Points = track.lefts @ np.array([-1j, 1])
        self.length = self._spacing * len(self._centre)
        self.along = np.zeros(count)  # m past the start line; it counts on from lap to lap
        self.offsets = np.zeros(count)  # m to the left of the centre line

    def places(self, along: Floats, across: Floats) -> tuple[Floats, Floats]:
        """Positions on the road, and its headings. `across` is -1 to 1, from right to left."""
        sections = self._sections(along)
        (right, left), (low, high) = self._track.widths[sections].T, self._track.heights[sections].T
        share = (across + 1) / 2
        tangents: Points = self._tangents[sections]
        points = self._point(along) + 1j * tangents * (share * (right + left) - right)
        heights = low + share * (high - low)
        return np.column_stack([points.real, points.imag, heights]), np.angle(tangents)

    def follow(self, points: Points) -> None:
        along = self.along
        for _ in range(_SEARCHES):
            sections, start = self._nearest(along)
            local = (points - self._centre[sections]) * self._tangents[sections].conj()
            along = start + local.real
        self.along, self.offsets = along, local.imag

    def room(self) -> Floats:
        """(cars, 2): metres to the right edge and to the left; negative beyond it."""
        return self._track.widths[self._sections(self.along)] + self.offsets[:, None] * (1, -1)

    def directions(self) -> Points:
        return self._tangents[self._sections(self.along)]

    def ahead(self, distances: Floats) -> Points:
        """(cars, distances): points of the centre line."""
        return self._point(self.along[:, None] + distances)

    def _nearest(self, along: Floats) -> tuple[Ints, Floats]:
        """The nearest sections, and how far along they are, on the same laps."""
        counts = np.rint(along / self._spacing)
        return counts.astype(np.int64) % len(self._centre), counts * self._spacing

    def _sections(self, along: Floats) -> Ints:
        return self._nearest(along)[0]

    def _point(self, along: Floats) -> Points:
        sections, start = self._nearest(along)
        return self._centre[sections] + self._tangents[sections] * (along - start)
