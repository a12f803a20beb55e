"""The settings of a linkage. An inner point is on the body, and an outer one moves with the wheel.

Points are those of the left side at ride height: x forward, y left and z up, from any origin.
"""

import enum
from dataclasses import dataclass
from typing import Any

from physics.numerics import Vec3
from physics.settings import SettingError, setting

Point = tuple[float, ...]  # x, y and z; empty where it is not given
Column = tuple[float, ...]
_ON_THE_FRAME = ("lower_rear", "pivot_inboard", "lower_inner", "leaf_eye")  # one for each kind
_MOST_OUTBOARD = 0.05  # m


class LinkageKind(enum.IntEnum):
    NONE = 0
    DOUBLE_WISHBONE = 1
    MACPHERSON = 2
    MULTI_LINK = 3
    TRAILING_ARM = 4
    BEAM_LINKS = 5
    BEAM_LEAVES = 6
    TABLE = 7


class Seat(enum.IntEnum):
    LOWER = 0
    UPPER = 1
    CARRIER = 2


def _point(help: str) -> Any:
    return setting((), help, "m", -30, 30)


@dataclass(frozen=True)
class LinkageSettings:
    kind: LinkageKind = setting(LinkageKind.NONE, 'With "none", the wheel slides up and down')
    wheel_centre: Point = _point("Goes to the axle's hub at ride height")

    upper_front: Point = _point("The upper arm's front pivot on the body")
    upper_rear: Point = _point("The upper arm's rear pivot on the body")
    upper_outer: Point = _point("The upper ball joint, or a beam's upper link on the axle")
    lower_front: Point = _point("The lower arm's front pivot on the body")
    lower_rear: Point = _point("The lower arm's rear pivot on the body")
    lower_outer: Point = _point("The lower ball joint, or a beam's lower link on the axle")
    tie_rod_inner: Point = _point("On the rack, or on the body if the axle is not steered")
    tie_rod_outer: Point = _point("On the steering arm")

    upper_front_outer: Point = _point("Multi-link: that rod's own joint, for upper_outer")
    upper_rear_outer: Point = _point("Multi-link: that rod's own joint, for upper_outer")
    lower_front_outer: Point = _point("Multi-link: that rod's own joint, for lower_outer")
    lower_rear_outer: Point = _point("Multi-link: that rod's own joint, for lower_outer")
    strut_top: Point = _point("MacPherson: the strut's mount on the body")
    strut_bottom: Point = _point("MacPherson: a lower point on its axis; else lower_outer")
    pivot_inboard: Point = _point("Trailing arm: the pivot nearer the car's middle")
    pivot_outboard: Point = _point("Trailing arm: the pivot nearer the wheel")

    upper_inner: Point = _point("Beam: the upper link on the body")
    lower_inner: Point = _point("Beam: the lower link on the body")
    panhard_inner: Point = _point("Beam: the Panhard rod on the body, on either side")
    panhard_outer: Point = _point("Beam: the Panhard rod on the axle")
    watts_pivot: Point = _point("Beam: the point that a Watt's linkage holds sideways")
    leaf_eye: Point = _point("Beam: the leaf's fixed eye on the body")
    leaf_seat: Point = _point("Beam: where the leaf is clamped to the axle")
    leaf_shackle: Point = _point("Beam: the leaf's eye at its shackle")
    kingpin_upper: Point = _point("Steered beam: the top of the kingpin")
    kingpin_lower: Point = _point("Steered beam: the foot of the kingpin")
    drag_link_inner: Point = _point("Steered beam: the drag link on the pitman arm")
    drag_link_outer: Point = _point("Steered beam: the drag link on the left knuckle")
    de_dion: bool = setting(False, "Beam: the differential is on the body, and not in the axle")

    spring_inner: Point = _point("The spring on the body")
    spring_outer: Point = _point("The spring on its seat, or on the rocker")
    damper_inner: Point = _point("The damper on the body; else as the spring")
    damper_outer: Point = _point("The damper on its seat, or on the rocker")
    seat: Seat = setting(Seat.LOWER, "What carries the spring and damper, or the push rod")
    push_rod_outer: Point = _point("A push or pull rod, on its seat")
    push_rod_inner: Point = _point("A push or pull rod, on the rocker")
    rocker_pivot: Point = _point("A point on the rocker's axis")
    rocker_axis: Point = _point("A second one; else the axis is square to the rocker")

    travel: Column = setting((), "Table: the wheel's rise in each row", "m", -1, 1)
    rack: Column = setting((), "Table: the rack's move to the left in each row", "m", -1, 1)
    camber: Column = setting((), "Table: negative leans the top in", "deg", -45, 45)
    toe: Column = setting((), "Table: positive points in", "deg", -80, 80)
    windup: Column = setting((), "Table: the carrier's turn, top forward", "deg", -60, 60)
    wheel_x: Column = setting((), "Table: the wheel centre, forward", "m", -30, 30)
    wheel_y: Column = setting((), "Table: the wheel centre, outward", "m", -30, 30)
    spring_length: Column = setting((), "Table: between the spring's ends", "m", 0, 5)
    damper_length: Column = setting((), "Table: between the damper's ends", "m", 0, 5)


class Hardpoints:
    """Reads a linkage's points, from its wheel centre, and notes which were read."""

    def __init__(self, settings: LinkageSettings) -> None:
        self.settings, self.used = settings, {"kind"}
        self._origin = self._given("wheel_centre")

    def __getitem__(self, name: str) -> Vec3:
        return self._given(name) - self._origin

    def has(self, *names: str) -> bool:
        """Whether any of them is given."""
        return any(getattr(self.settings, name) for name in names)

    def first(self, *names: str) -> str:
        """The first that is given, or else the last."""
        return next(filter(self.has, names), names[-1])

    def check_side(self) -> None:
        """The points of a right wheel would solve, with the links outside the car."""
        for name in filter(self.has, _ON_THE_FRAME):
            point = getattr(self.settings, name)
            if len(point) == 3 and point[1] - self._origin.y > _MOST_OUTBOARD:
                raise SettingError(
                    f"linkage.{name}: is outboard of wheel_centre. Give the left side, with y to "
                    "the left: for the right side's points, change the sign of each y."
                )

    def _given(self, name: str) -> Vec3:
        point = getattr(self.settings, name)
        if len(point) != 3:
            problem = "is not a point" if point else "missing"
            raise SettingError(
                f'linkage.{name}: {problem}. A linkage of kind "{self.settings.kind.name.lower()}" '
                "needs it as [x, y, z], in m."
            )
        self.used.add(name)
        return Vec3(*point)
