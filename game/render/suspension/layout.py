"""The points and members that are drawn for one wheel, sampled through its travel and lock."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import physics
from game.formats.mesh import Floats

_CAR_RADIUS = 0.32  # m of tyre, for which the members' thicknesses are given
_MOST_STEER = 1.4  # rad that a plain strut's steering arm follows
_OVERSTEER = 1.5  # an inner wheel's angle over the lock, at most


class Member(NamedTuple):
    kind: str  # a key of `meshes.MEMBERS`
    start: str
    end: str


@dataclass(frozen=True)
class Corner:
    """All that shapes the drawing of one wheel's suspension."""

    hub: tuple[float, float, float]  # m, at ride height in the vehicle's frame
    radius: float  # m
    width: float  # m
    travels: tuple[float, float]  # m, the limits in droop and bump
    lock: float  # rad
    is_driven: bool

    @staticmethod
    def of(wheel: physics.Wheel) -> "Corner":
        suspension, steering = wheel.settings.suspension, wheel.settings.steering
        x, y, z = np.round(wheel.rest_position, 4).tolist()
        travels = max(suspension.droop_travel, 0.01), max(suspension.bump_travel, 0.01)
        lock = abs(steering.share * steering.lock)
        return Corner((x, y, z), wheel.radius, wheel.width, travels, lock, wheel.powered)

    @property
    def side(self) -> float:
        return 1.0 if self.hub[1] >= 0 else -1.0

    @property
    def scale(self) -> float:
        return self.radius / _CAR_RADIUS


class Layout:
    """Its inputs are arrays of one shape: travel and the opposite's in m, and steer from -1 to 1.

    Each point has that shape by 3, in m from the hub at ride height, in the body's axes. The first
    pose must be ride height. `headings` are the wheel's, in radians.
    """

    def __init__(
        self, corner: Corner, strut_height: float, travel: Floats, steer: Floats, opposite: Floats
    ) -> None:
        self._corner = corner
        self.members: list[Member] = []
        self.points: dict[str, Floats] = {"wheel_centre": np.outer(travel, (0, 0, 1))}
        self.headings = steer * min(_OVERSTEER * corner.lock, _MOST_STEER)
        self._add_strut_and_arm(strut_height)
        if corner.is_driven:
            self._add_driveshaft()

    def _add_strut_and_arm(self, height: float) -> None:
        """They only follow the wheel, so the arm gives a little in length."""
        corner = self._corner
        r, inside = corner.radius, corner.width / 2
        reach = max(min(inside + 1.15 * r, 0.8 * abs(corner.hub[1])), inside + 0.5 * r)
        foot = min(0.0, height - 1.0) * r
        self._fix("strut_top", (0, inside + 0.33 * r, height * r))
        self._fix("lower_front", (0.45 * r, reach, -0.25 * r))
        self._fix("lower_rear", (-0.45 * r, reach, -0.25 * r))
        self._carry("strut_bottom", (0, inside + 0.16 * r, foot))
        self._carry("lower_outer", (0, inside + 0.06 * r, -0.36 * r))
        self._join("arm", ("lower_front", "lower_outer"), ("lower_rear", "lower_outer"))
        self._join("upright", ("wheel_centre", "strut_bottom"), ("strut_bottom", "lower_outer"))
        self._join("spring", ("strut_top", "strut_bottom"))
        self._join("damper", ("strut_top", "strut_bottom"))
        if corner.lock:
            self._carry("tie_rod_outer", (-0.36 * r, inside + 0.1 * r, -0.12 * r), is_steered=True)
            self._fix("tie_rod_inner", (-0.36 * r, reach, -0.05 * r))
            self.points["tie_rod_inner"][:, 1] -= 0.36 * r * np.sin(self.headings)
            self._join("upright", ("wheel_centre", "tie_rod_outer"))
            self._join("rod", ("tie_rod_inner", "tie_rod_outer"))

    def _add_driveshaft(self) -> None:
        corner = self._corner
        half_track, half_width = abs(corner.hub[1]), 0.11 * corner.scale
        if half_track < corner.width / 2 + 2 * half_width:
            return
        self._fix("output", (0, half_track - half_width, 0))
        self._join("driveshaft", ("output", "wheel_centre"))
        if corner.side > 0:
            self._fix("opposite_output", (0, half_track + half_width, 0))
            self._join("differential", ("output", "opposite_output"))

    def _fix(self, name: str, place: tuple[float, float, float]) -> None:
        """On the body. `place` is forward, inward and up from the hub."""
        self.points[name] = np.tile(self._offset(place), (len(self.headings), 1))

    def _carry(
        self, name: str, place: tuple[float, float, float], is_steered: bool = False
    ) -> None:
        """With the hub."""
        x, y, z = self._offset(place)
        turned = complex(x, y) * np.exp(1j * self.headings * is_steered)
        offsets = np.column_stack([turned.real, turned.imag, np.full(len(turned), z)])
        self.points[name] = self.points["wheel_centre"] + offsets

    def _offset(self, place: tuple[float, float, float]) -> Floats:
        return np.multiply(place, (1.0, -self._corner.side, 1.0))

    def _join(self, kind: str, *pairs: tuple[str, str]) -> None:
        self.members += [Member(kind, *pair) for pair in pairs]
