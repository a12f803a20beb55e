"""Independent linkages: a carrier with five constraints, whose sixth freedom is the travel."""

from typing import Any

import numpy as np

from physics.numerics import ZERO, Floats, Vec3, cross, dot, length, unit
from physics.settings import SettingError
from physics.suspension.linkage.mechanism import Assembly, Frame, Member, solve, stretch
from physics.suspension.linkage.rotation import rotated, swing, swing_about
from physics.suspension.linkage.settings import Hardpoints, LinkageKind, Seat
from physics.suspension.linkage.springing import Springing

_FORWARD = Vec3(1.0, 0.0, 0.0)


class Independent:
    """A double wishbone, a multi-link, a MacPherson strut or a trailing arm."""

    def __init__(self, given: Hardpoints, side: float, is_steered: bool) -> None:
        self._given, self._side, self._kind = given, side, given.settings.kind
        self._rods: list[tuple[str, str]] = []  # inner and outer point
        self._on_body: list[str] = []
        self._strut: tuple[Vec3, Vec3] | None = None  # its top and bottom
        members: list[Member] = []
        if self._kind == LinkageKind.TRAILING_ARM:
            if is_steered:
                raise SettingError(
                    "linkage.kind: a trailing arm cannot steer. Set steering.share to 0, or "
                    "choose another kind."
                )
            self._on_body = ["pivot_inboard", "pivot_outboard"]
            members += [Member("arm", pivot, "wheel_centre") for pivot in self._on_body]
        else:
            members += self._add_arms()
        self._on_carrier = list(dict.fromkeys(outer for _, outer in self._rods))
        if self._kind == LinkageKind.MACPHERSON:
            bottom = given.first("strut_bottom", "lower_outer")
            self._strut = given["strut_top"], given[bottom]
            self._on_body.append("strut_top")
            self._on_carrier = list(dict.fromkeys([*self._on_carrier, bottom]))
            members.append(Member("damper", "strut_top", bottom))
        members += [Member("upright", "wheel_centre", name) for name in self._on_carrier]
        self._points = {name: given[name] for name in self._on_body + self._on_carrier}

        self._springing = Springing(given, takes_rocker=True)
        own = self._springing.members
        if self._strut and not any(each.kind == "spring" for each in own):
            members.append(Member("spring", "strut_top", bottom))
        own = tuple(each for each in own if not (self._strut and each.kind == "damper"))
        self.members, self.used = (*members, *own), given.used | {"seat"}

    def _add_arms(self) -> list[Member]:
        arms = ["lower"] if self._kind == LinkageKind.MACPHERSON else ["lower", "upper"]
        for arm in arms:
            for inner in (f"{arm}_front", f"{arm}_rear"):
                own = [f"{inner}_outer"] * (self._kind != LinkageKind.DOUBLE_WISHBONE)
                self._rods.append((inner, self._given.first(*own, f"{arm}_outer")))
        members = [Member("arm", *rod) for rod in self._rods]
        self._rods.append(("tie_rod_inner", "tie_rod_outer"))
        self._on_body = [inner for inner, _ in self._rods]
        return [*members, Member("rod", *self._rods[-1])]

    def assemble(self, travel: Floats, rack: Floats, opposite_travel: Floats) -> Assembly:
        rack = rack * self._side
        unknowns, is_solved = solve(self._errors, 5, np.array([travel, rack]))
        carrier = _carrier(unknowns, travel)
        points = {"wheel_centre": carrier.shift, **self._points}
        points |= {name: carrier.moved(self._points[name]) for name in self._on_carrier}
        seat: Any = travel
        if self._rods:
            points["tie_rod_inner"] += _slide(rack)
            joints = [outer for _, outer in self._rods[:2]]
            seat = sum(points[name].z - self._points[name].z for name in joints) / 2
        sprung = self._springing.place(self._seat(carrier))
        spring, damper = sprung.spring, sprung.damper
        if self._strut:
            strut = length(carrier.moved(self._strut[1]) - self._strut[0])
            spring, damper = (strut if each is None else each for each in (spring, damper))
        is_solved &= sprung.is_solved
        left = Assembly(
            carrier.shift, carrier.rotation, seat, spring, damper, points | sprung.points, is_solved
        )
        return left if self._side > 0 else left.mirrored()

    def _errors(self, unknowns: Any, inputs: Any) -> list[Any]:
        carrier, points = _carrier(unknowns, inputs[0]), self._points
        errors = [
            stretch(
                points[inner],
                points[outer],
                carrier.moved(points[outer]),
                _slide(inputs[1]) if inner == "tie_rod_inner" else None,
            )
            for inner, outer in self._rods
        ]
        if self._strut:  # the top mount stays on the axis that the carrier holds
            top, bottom = self._strut
            along = top - carrier.moved(bottom)
            errors += [dot(along, rotated(carrier.rotation, way)) for way in _across(top - bottom)]
        if self._kind == LinkageKind.TRAILING_ARM:
            one, two = (points[name] for name in self._on_body)
            errors += carrier.moved(one) - one
            errors += [dot(carrier.moved(two) - two, way) for way in _across(two - one)]
        return errors

    def _seat(self, carrier: Frame) -> Frame:
        """The part that carries the spring. Of two separate rods, it is the nearer."""
        seat, foot = self._given.settings.seat, self._springing.foot
        rods = [rod for rod in self._rods if rod[0].startswith(seat.name.lower())]
        if foot is None or not rods or seat == Seat.CARRIER or self._is_on_strut(foot):
            return carrier
        ends = [(self._points[inner], self._points[outer]) for inner, outer in rods]
        (inner, outer), (other_inner, other_outer) = sorted(ends, key=lambda e: _gap(foot, *e))
        start, end = outer - inner, carrier.moved(outer) - inner
        if outer == other_outer:
            return Frame(ZERO, swing_about(unit(other_inner - inner), start, end), inner)
        return Frame(ZERO, swing(start, end), inner)

    def _is_on_strut(self, foot: Vec3) -> bool:
        """Whether a MacPherson's spring is nearer to its strut than to its arm."""
        if not self._strut:
            return False
        arms = [_gap(foot, *map(self._points.__getitem__, rod)) for rod in self._rods[:2]]
        return _gap(foot, *self._strut) <= min(arms)


def _carrier(unknowns: Any, travel: Any) -> Frame:
    return Frame(Vec3(unknowns[0], unknowns[1], travel + 0 * unknowns[0]), Vec3(*unknowns[2:]))


def _slide(rack: Any) -> Vec3:
    return Vec3(0.0, rack, 0.0)


def _across(axis: Vec3) -> tuple[Vec3, Vec3]:
    """Two unit vectors square to an axis, and to each other."""
    first = unit(cross(axis, _FORWARD if abs(unit(axis).x) < 0.9 else Vec3(0.0, 0.0, 1.0)))
    return first, unit(cross(axis, first))


def _gap(point: Vec3, start: Vec3, end: Vec3) -> float:
    """m from a point to the line through two others."""
    return length(cross(point - start, unit(end - start)))
