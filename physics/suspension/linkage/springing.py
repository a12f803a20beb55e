"""Where a linkage's spring and damper are: between the body and a seat, or on a rocker."""

from typing import Any, NamedTuple

import numpy as np

from physics.numerics import ZERO, Vec3, cross, dot, length, unit
from physics.settings import SettingError
from physics.suspension.linkage.mechanism import Frame, Member
from physics.suspension.linkage.settings import Hardpoints

_ROCKER = ("push_rod_outer", "push_rod_inner", "rocker_pivot")


class Sprung(NamedTuple):
    points: dict[str, Vec3]
    spring: Any  # m of length, or None
    damper: Any
    is_solved: Any


class Springing:
    def __init__(self, given: Hardpoints, takes_rocker: bool = False) -> None:
        has_rocker = takes_rocker and given.has(*_ROCKER)
        names = [*_ROCKER] if has_rocker else []
        self.members: tuple[Member, ...] = ()
        if has_rocker or given.has("spring_inner", "spring_outer"):
            names += ["spring_inner", "spring_outer"]
        if given.has("damper_inner", "damper_outer"):
            names += ["damper_inner", "damper_outer"]
        self._points = points = {name: given[name] for name in names}
        self._elements = [name for name in ("spring", "damper") if f"{name}_inner" in points]
        for name in self._elements:
            self.members += (Member(name, f"{name}_inner", f"{name}_outer"),)
        if self._elements == ["spring"]:
            self.members += (Member("damper", "spring_inner", "spring_outer"),)
        self._axis = self._rocker_axis(given) if has_rocker else None
        if has_rocker:
            corners = ["rocker_pivot", "push_rod_inner", *(f"{e}_outer" for e in self._elements)]
            self.members += (Member("rod", "push_rod_inner", "push_rod_outer"),)
            self.members += tuple(
                Member("rocker", corners[index - 1], corner) for index, corner in enumerate(corners)
            )

    @property
    def foot(self) -> Vec3 | None:
        """The point that stands on the seat."""
        feet = ("push_rod_outer", "spring_outer", "damper_outer")
        return next((self._points[name] for name in feet if name in self._points), None)

    def place(self, seat: Frame) -> Sprung:
        points, is_solved = dict(self._points), True
        if self._axis is not None:
            points["push_rod_outer"] = seat.moved(points["push_rod_outer"])
            seat, is_solved = self._rocker(self._axis, points["push_rod_outer"])
            points["push_rod_inner"] = seat.moved(points["push_rod_inner"])
        lengths = {}
        for name in self._elements:
            points[f"{name}_outer"] = outer = seat.moved(points[f"{name}_outer"])
            lengths[name] = length(outer - points[f"{name}_inner"])
        return Sprung(points, lengths.get("spring"), lengths.get("damper"), is_solved)

    def _rocker_axis(self, given: Hardpoints) -> Vec3:
        pivot = given["rocker_pivot"]
        if given.has("rocker_axis"):
            axis = given["rocker_axis"] - pivot
        else:
            axis = cross(given["push_rod_inner"] - pivot, given["spring_outer"] - pivot)
        if length(axis) < 1e-6:
            raise SettingError(
                "linkage.rocker_axis: the rocker has no axis. Give a second point on it, away "
                "from rocker_pivot."
            )
        return unit(axis)

    def _rocker(self, axis: Vec3, foot: Vec3) -> tuple[Frame, Any]:
        """Keeping the rod's length is a quadratic in the tangent of half the rocker's turn."""
        outer, inner, pivot = (self._points[name] for name in _ROCKER)
        tangent = cross(axis, inner - pivot)
        radial, rod = cross(tangent, axis), foot - inner
        c = dot(rod, rod) - dot(outer - inner, outer - inner)
        a, b = c + 4 * dot(rod + radial, radial), -2 * dot(rod, tangent)
        branch = np.sign(dot(inner - outer, tangent))
        discriminant = b * b - a * c
        with np.errstate(all="ignore"):
            half_tangent = np.nan_to_num(-c / (b + branch * np.sqrt(np.abs(discriminant))))
        return Frame(ZERO, axis * half_tangent, pivot), discriminant > 0
