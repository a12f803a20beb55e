"""Beam axles, on links or on leaves: one rigid part with two freedoms, and two knuckles on it.

The work is done from the middle of the axle, and the results are given from one wheel's hub.
"""

from typing import Any

import numpy as np

from physics.numerics import ZERO, Floats, Vec3, length, unit
from physics.settings import SettingError
from physics.suspension.linkage.mechanism import Assembly, Frame, Member, solve, stretch
from physics.suspension.linkage.rotation import composed, mirrored, rotated
from physics.suspension.linkage.settings import Hardpoints, LinkageKind
from physics.suspension.linkage.springing import Springing

_EXACT = 300.0  # the weight of the constraints that no bush softens, in a least-squares solve
_LEAF_ARC = 0.75  # a cantilever's tip moves on an arc of this share of its length
_ON_CENTRE = 0.02  # m from the middle, within which a link's two ends make it a single link
_SIDES = (1.0, -1.0)


class Beam:
    def __init__(self, given: Hardpoints, side: float, is_steered: bool, half_track: float) -> None:
        if not half_track:
            raise SettingError("linkage.kind: a beam needs two wheels. Give its axle a track.")
        self._given, self._side, self._half_track = given, side, half_track
        self._is_steered, self._has_leaves = (
            is_steered,
            given.settings.kind == LinkageKind.BEAM_LEAVES,
        )
        self._has_drag_link = is_steered and given.has("drag_link_inner", "drag_link_outer")
        self._rods: list[tuple[Vec3, Vec3]] = []  # inner and outer end
        self._on_body: list[str] = []  # names of the points that each side has
        self._on_beam: list[str] = []
        self._has_panhard = given.has("panhard_inner", "panhard_outer")
        members = self._add_leaves() if self._has_leaves else self._add_links()
        shared = [Member("beam", "beam_end", "opposite_beam_end")]
        self._held = self._at("watts_pivot") if given.has("watts_pivot") else None
        if self._has_panhard:
            self._rods.append((self._at("panhard_inner"), self._at("panhard_outer")))
            shared.append(Member("rod", "panhard_inner", "panhard_outer"))
        elif self._has_leaves and self._held is None:
            eyes = (self._at("leaf_eye") + self._at("leaf_shackle")) * 0.5
            self._held = Vec3(self._at("leaf_seat").x, 0.0, eyes.z)
        if is_steered and not given.has("kingpin_upper", "kingpin_lower"):
            raise SettingError(
                "linkage.kingpin_upper: missing. A beam that steers needs it, with kingpin_lower "
                "and tie_rod_outer. Give them, or set steering.share to 0."
            )
        if is_steered:
            self._on_beam += ["kingpin_upper", "kingpin_lower"]
            members += [Member("upright", "kingpin_upper", "kingpin_lower")]
            members += [Member("upright", "kingpin_lower", "tie_rod_outer")]
            shared.append(Member("rod", "tie_rod_outer", "opposite_tie_rod_outer"))
        if self._has_drag_link:
            shared.append(Member("rod", "drag_link_inner", "drag_link_outer"))
        self._springing = Springing(given)
        self.members = (*members, *self._springing.members, *(shared if side > 0 else ()))
        if len(self._errors(np.zeros(8), np.zeros(3))) < self._unknown_count:
            raise SettingError(
                "linkage.panhard_inner: missing. Nothing holds this beam sideways: give a Panhard "
                "rod, a watts_pivot, or a pair of upper links at an angle."
            )
        for name in self._on_body + self._on_beam:
            self._at(name)
        self.used = given.used | {"de_dion"}

    @property
    def _unknown_count(self) -> int:
        return 8 if self._is_steered else 6

    def _at(self, name: str, side: float = 1.0) -> Vec3:
        point = self._given[name] + Vec3(0.0, self._half_track, 0.0)
        return point if side > 0 else mirrored(point)

    def _add_links(self) -> list[Member]:
        members = []
        for inner, outer in (("lower_inner", "lower_outer"), ("upper_inner", "upper_outer")):
            is_single = max(abs(self._at(name).y) for name in (inner, outer)) < _ON_CENTRE
            sides = _SIDES[: 2 - is_single]
            self._rods += [(self._at(inner, side), self._at(outer, side)) for side in sides]
            self._on_body.append(inner)
            self._on_beam.append(outer)
            members += [Member("arm", inner, outer), Member("upright", outer, f"{outer}_root")]
        return members

    def _add_leaves(self) -> list[Member]:
        """A leaf guides its seat as three links would: the SAE's construction."""
        for side in _SIDES:
            eye, seat = self._at("leaf_eye", side), self._at("leaf_seat", side)
            self._rods.append((seat + (eye - seat) * _LEAF_ARC, seat))
        to_eye, to_shackle = (self._at(name).x - seat.x for name in ("leaf_eye", "leaf_shackle"))
        if to_eye * to_shackle >= 0:
            raise SettingError(
                "linkage.leaf_seat: must be between leaf_eye and leaf_shackle, along the car."
            )
        self._tilt = 1 / to_eye + 1 / to_shackle  # rad/m, toward the shorter half
        self._on_body += ["leaf_eye", "leaf_shackle"]
        self._on_beam.append("leaf_seat")
        return [
            Member("leaf", "leaf_eye", "leaf_seat"),
            Member("leaf", "leaf_shackle", "leaf_seat"),
        ]

    def _knuckle(self, beam: Frame, unknowns: Any, side: float) -> Frame:
        if not self._is_steered:
            return beam
        top, foot = self._at("kingpin_upper", side), self._at("kingpin_lower", side)
        turn = unit(top - foot) * unknowns[6 if side > 0 else 7]
        return Frame(beam.moved(foot) - foot, composed(beam.rotation, turn), foot)

    def _errors(self, unknowns: Any, inputs: Any) -> list[Any]:
        beam = Frame(Vec3(*unknowns[:3]), Vec3(*unknowns[3:6]))
        knuckles = [self._knuckle(beam, unknowns, side) for side in _SIDES]
        exact = [
            knuckle.moved(self._at("wheel_centre", side)).z - travel
            for knuckle, side, travel in zip(knuckles, _SIDES, inputs[:2], strict=True)
        ]
        if self._is_steered:
            exact += self._steering_errors(beam, knuckles, inputs[2])
        errors = [stretch(inner, outer, beam.moved(outer)) for inner, outer in self._rods]
        if self._held is not None:
            errors.append(beam.moved(self._held).y - self._held.y)
        if self._has_leaves:
            middle = self._at("leaf_seat")._replace(y=0.0)
            nose = rotated(beam.rotation, Vec3(1.0, 0.0, 0.0))
            errors.append(nose.z + self._tilt * (beam.moved(middle).z - middle.z))
        weight = _EXACT if len(errors) > 4 else 1.0
        return errors + [error * weight for error in exact]

    def _steering_errors(self, beam: Frame, knuckles: list[Frame], rack: Any) -> list[Any]:
        """The track rod's length; and the drag link's, or else the track rod's place."""
        arms = [self._at("tie_rod_outer", side) for side in _SIDES]
        left, right = (knuckle.moved(arm) for knuckle, arm in zip(knuckles, arms, strict=True))
        track_rod = length(left - right) - length(arms[0] - arms[1])
        if self._has_drag_link:
            inner, outer = self._at("drag_link_inner"), self._at("drag_link_outer")
            slide = unit(outer - inner) * rack
            return [track_rod, stretch(inner, outer, knuckles[0].moved(outer), slide)]
        middle = rotated(-beam.rotation, (left + right) * 0.5 - beam.shift)
        return [track_rod, middle.y - rack]

    def assemble(self, travel: Floats, rack: Floats, opposite_travel: Floats) -> Assembly:
        side = self._side
        travels = [travel, opposite_travel][:: int(side)]
        unknowns, is_solved = solve(self._errors, self._unknown_count, np.array([*travels, rack]))
        beam = Frame(Vec3(*unknowns[:3]), Vec3(*unknowns[3:6]))
        knuckle, home = self._knuckle(beam, unknowns, side), self._at("wheel_centre", side)
        points = self._points(beam, unknowns, rack)
        points = {name: point - home for name, point in points.items()}

        # The springing is that of the left side, so the right's beam is mirrored for it.
        seat = Frame(beam.moved(home) - home, beam.rotation)
        if side < 0:
            seat = Frame(mirrored(seat.shift), -mirrored(seat.rotation))
        sprung = self._springing.place(seat)
        points |= {name: p if side > 0 else mirrored(p) for name, p in sprung.points.items()}
        spring = sprung.spring
        if self._has_leaves and spring is None:
            spring = -points["leaf_seat"].z
        hub = points["wheel_centre"]
        return Assembly(
            hub, knuckle.rotation, seat.shift.z, spring, sprung.damper, points, is_solved
        )

    def _points(self, beam: Frame, unknowns: Any, rack: Any) -> dict[str, Vec3]:
        side = self._side
        points = {name: self._at(name, side) for name in self._on_body}
        for name in self._on_beam:
            point = self._at(name, side)
            points[name] = beam.moved(point)
            if name.endswith("outer"):
                points[f"{name}_root"] = beam.moved(ZERO._replace(y=point.y))
        for prefix, end in (("", side), ("opposite_", -side)):
            knuckle, hub = self._knuckle(beam, unknowns, end), self._at("wheel_centre", end)
            points[f"{prefix}wheel_centre"] = knuckle.moved(hub)
            if self._is_steered:
                points[f"{prefix}tie_rod_outer"] = knuckle.moved(self._at("tie_rod_outer", end))
                hub = (self._at("kingpin_upper", end) + self._at("kingpin_lower", end)) * 0.5
            points[f"{prefix}beam_end"] = beam.moved(hub)
        if self._has_panhard:
            points["panhard_inner"] = self._at("panhard_inner")
            points["panhard_outer"] = beam.moved(self._at("panhard_outer"))
        if self._has_drag_link:
            inner, outer = self._at("drag_link_inner"), self._at("drag_link_outer")
            points["drag_link_inner"] = inner + unit(outer - inner) * rack
            points["drag_link_outer"] = self._knuckle(beam, unknowns, 1.0).moved(outer)
        return points
