"""The points and members that are drawn for one wheel, sampled through its travel and lock."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

import physics
from game.formats.mesh import Floats, unit

_CAR_RADIUS = 0.32  # m of tyre, for which the members' thicknesses are given
_LEAST_TRAVEL = 0.005  # m each way that is sampled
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
    linkage: physics.Linkage | None = None
    toe: float = 0.0  # rad, set on top of the linkage's
    params: physics.SuspensionParams | None = field(default=None, compare=False)

    @staticmethod
    def of(wheel: physics.Wheel) -> "Corner":
        params = wheel.suspension_params
        x, y, z = np.round(wheel.rest_position, 4).tolist()
        travels = max(params.droop_travel, _LEAST_TRAVEL), max(params.bump_travel, _LEAST_TRAVEL)
        lock = abs(params.steering.share * params.steering.lock)
        size = wheel.radius, wheel.width
        return Corner(
            (x, y, z), *size, travels, lock, wheel.powered, params.linkage, params.toe, params
        )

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
        linkage = corner.linkage
        if linkage and corner.params:
            inputs: Any = travel, steer * linkage.lock, opposite
            solved = linkage.points(*inputs).swapaxes(0, 1)
            self.points |= dict(zip(linkage.point_names, solved, strict=True))
            if linkage.has_rack:
                self.headings = np.asarray(physics.carrier_pose(corner.params, *inputs).steer_angle)
        self.hardpoints = set(self.points)  # the others are only for show
        if linkage and linkage.members:
            self.members += map(Member._make, linkage.members)
            self.hardpoints = {name for name in self.points if not _is_derived(name)}
            self._complete(linkage.is_beam, strut_height)
        else:
            self._add_strut_and_arm(strut_height)
        if corner.lock and "tie_rod_inner" in self.points:
            self._add_rack()
        if corner.is_driven:
            (self._add_live_axle if linkage and linkage.is_live else self._add_driveshaft)()

    def _complete(self, is_beam: bool, height: float) -> None:
        """Adds the springs and dampers that a linkage does not place, and a leaf's shackle."""
        kinds, r = {member.kind for member in self.members}, self._corner.radius
        if "leaf" in kinds:
            self.points["shackle_pivot"] = self.points["leaf_shackle"] + (0, 0, 0.22 * r)
            self._join("arm", ("shackle_pivot", "leaf_shackle"))
            kinds.add("spring")
        if not (missing := [kind for kind in ("spring", "damper") if kind not in kinds]):
            return
        arm = next((member for member in self.members if member.kind == "arm"), None)
        ends = ("opposite_beam_end", "beam_end") if is_beam or not arm else arm[1:]
        inner, outer = (self.points[name] for name in ends)
        clear = self._corner.width / 2 + 0.25 * r  # of the tyre
        inward = [-self._corner.side * each[0, 1] for each in (outer, inner)]
        share = np.clip((clear - inward[0]) / max(inward[1] - inward[0], 1e-6), 0.0, 0.6)
        self.points["strut_foot"] = foot = outer + (inner - outer) * share
        self._fix(
            "strut_mount", (foot[0, 0], clear + 0.25 * r, max(height * r, foot[0, 2] + r / 2))
        )
        for kind in missing:
            self._join(kind, ("strut_mount", "strut_foot"))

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
        for end, x in (("front", 0.45 * r), ("rear", -0.45 * r)):  # up into a tall body's floor
            self._fix(f"{end}_mount", (x, reach, 0.4 * r))
            self._join("upright", (f"{end}_mount", f"lower_{end}"))
        self._join("upright", ("wheel_centre", "strut_bottom"), ("strut_bottom", "lower_outer"))
        self._join("spring", ("strut_top", "strut_bottom"))
        self._join("damper", ("strut_top", "strut_bottom"))
        if corner.lock:
            self._carry("tie_rod_outer", (-0.36 * r, inside + 0.1 * r, -0.12 * r), is_steered=True)
            self._fix("tie_rod_inner", (-0.36 * r, reach, -0.05 * r))
            self.points["tie_rod_inner"][:, 1] -= 0.36 * r * np.sin(self.headings)
            self._join("upright", ("wheel_centre", "tie_rod_outer"))
            self._join("rod", ("tie_rod_inner", "tie_rod_outer"))

    def _add_rack(self) -> None:
        """This wheel's half of it."""
        end = self.points["tie_rod_inner"]
        self.points["rack_middle"] = end - (0, end[0, 1] + self._corner.hub[1], 0)
        self._join("rack", ("rack_middle", "tie_rod_inner"))

    def _add_live_axle(self) -> None:
        """The differential in the beam, and the propeller shaft toward the vehicle's middle."""
        corner, points = self._corner, self.points
        if corner.side < 0:
            return
        middle = (points["beam_end"] + points["opposite_beam_end"]) / 2
        half = 0.13 * corner.scale * unit(points["beam_end"] - middle)
        way = 1.0 if corner.hub[0] < 0 else -1.0
        points["housing"], points["opposite_housing"] = middle + half, middle - half
        points["pinion"] = middle + np.array([0.07 * way * corner.scale, 0, 0])
        self._fix("gearbox", (3.5 * way * corner.radius, corner.hub[1], 0.15 * corner.radius))
        self._join("differential", ("housing", "opposite_housing"))
        self._join("driveshaft", ("gearbox", "pinion"))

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


def _is_derived(name: str) -> bool:
    """Whether a linkage's point is one that its file does not give, or is the other wheel's."""
    return name.startswith("opposite_") or name.endswith(("_root", "beam_end"))
