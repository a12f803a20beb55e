"""A wheel's linkage, checked through all its travel and lock, and solved into tables."""

import functools
import math
from typing import Any

import numpy as np

from physics.numerics import Floats, Rows, Vec3, new_rows
from physics.settings import SettingError
from physics.suspension.linkage.beam import Beam
from physics.suspension.linkage.independent import Independent
from physics.suspension.linkage.measured import Measured
from physics.suspension.linkage.mechanism import Assembly, Mechanism
from physics.suspension.linkage.rotation import heading_of, rotated
from physics.suspension.linkage.settings import Hardpoints, LinkageKind, LinkageSettings
from physics.suspension.linkage.table import Node, Table

_BEAMS = (LinkageKind.BEAM_LINKS, LinkageKind.BEAM_LEAVES)
_SAMPLES = (21, 21, 1)  # of travel, steer and the opposite wheel's travel
_BEAM_SAMPLES = (9, 17, 9)
_LEAST_TRAVEL = 0.005  # m each way that a table covers, so that it has slopes
_LONGEST_RACK = 0.4  # m each way
_STEEPEST = 4.0  # m across per m of rise, beyond which a link is as good as straight
_LEAST_RATIO = 0.02  # of a spring's travel to the wheel's
_NUDGE = 1e-4  # m


class Linkage:
    """`steered` is the steering's nominal angle: the rack's place, as the mean angle at lock."""

    def __init__(
        self,
        settings: LinkageSettings,
        side: float,
        half_track: float,
        travels: tuple[float, float],
        lock: float,
    ) -> None:
        """`travels` are the limits in droop and bump, in m, and `lock` is in radians."""
        self._arguments = settings, side, half_track, travels, lock
        self.kind, self.side, self.is_beam = settings.kind, side, settings.kind in _BEAMS
        self.is_live = self.is_beam and not settings.de_dion
        self._mechanism = _mechanism(settings, side, half_track, lock > 0)
        self.members, self.used = self._mechanism.members, self._mechanism.used

        low, high = (max(each, _LEAST_TRAVEL) for each in travels)
        self._check_travel(np.linspace(-low, high, 41))
        self.has_rack = lock > 0 and getattr(self._mechanism, "has_rack", True)
        self.lock = lock if self.has_rack else 0.0
        self.rack_travel = 0.0  # m, for a left turn
        if self.has_rack and side < 0:  # both wheels have one rack
            self.rack_travel = solved_linkage(settings, 1.0, half_track, travels, lock).rack_travel
        elif self.has_rack:
            self.rack_travel = self._rack_at(lock)
        self._find_ratios()

        counts = _BEAM_SAMPLES if self.is_beam else _SAMPLES
        inputs = (
            np.linspace(-low, high, counts[0]),
            np.linspace(-lock, lock, counts[1]) if self.has_rack else np.zeros(1),
            np.linspace(-low, high, counts[2]) if self.is_beam else np.zeros(1),
        )
        opposite, steered, travel = np.meshgrid(*inputs[::-1], indexing="ij")
        rack = steered * (self.rack_travel / lock if lock else 0.0)
        solved = self.assemble(travel, rack, opposite)
        self._check_grid(solved, travel.ravel(), steered.ravel(), opposite.ravel())

        def table(columns: list[Any]) -> Table:
            samples = np.stack(np.broadcast_arrays(travel.ravel(), *columns)[1:], axis=-1)
            return Table(samples.reshape(*travel.shape, -1), *inputs)

        springs, dampers = self._strokes(solved, travel.ravel(), opposite.ravel())
        self.table = table([*solved.hub[:2], springs, *solved.rotation, dampers, solved.seat])
        self.point_names = tuple(solved.points)
        self._points = table([each for point in solved.points.values() for each in point])

    def __reduce__(self) -> tuple[Any, ...]:
        return solved_linkage, self._arguments

    @functools.cached_property
    def _on_the_right(self) -> "Linkage":
        """Of an independent left wheel: quicker than a second solve."""
        other, (settings, _, half_track, travels, lock) = object.__new__(Linkage), self._arguments
        vars(other).update(vars(self))
        other._arguments, other.side = (settings, -1.0, half_track, travels, lock), -1.0
        other._mechanism = _mechanism(settings, -1.0, half_track, lock > 0)
        other.table = self.table.mirrored(np.array([1, -1, 1, -1, 1, -1, 1, 1]))
        other._points = self._points.mirrored(np.tile([1, -1, 1], len(self.point_names)))
        return other

    def assemble(self, travel: Any, rack: Any = 0.0, opposite_travel: Any = 0.0) -> Assembly:
        """The exact solve, with no table. Its inputs are in m, and its results are flat arrays."""
        inputs = np.broadcast_arrays(travel, rack, opposite_travel)
        with np.errstate(all="ignore"):  # a pose that cannot be reached may be NaN
            return self._mechanism.assemble(*(np.ravel(each).astype(np.float64) for each in inputs))

    def points(self, travel: Any, steered: Any = 0.0, opposite_travel: Any = 0.0) -> Floats:
        """m from the hub at ride height, in the body's axes, as (..., `point_names`, 3)."""
        values = self._points.values(travel, steered, opposite_travel)
        return values.reshape(*values.shape[:-1], -1, 3)

    def nodes(self) -> Rows[Node]:
        """The table, as kernels take it."""
        values = self.table.coefficients
        rows = new_rows(Node, len(values))
        rows["place"][:], rows["rotation"][:] = values[:, :3], values[:, 3:6]
        rows["damper"][:] = values[:, 6]
        return rows

    def _find_ratios(self) -> None:
        """At ride height. A ratio is None where the linkage does not place that element."""
        heave = np.array([-_NUDGE, 0.0, _NUDGE])
        solved = self.assemble(heave, 0.0, heave)
        self._at_rest, self._seat_ratio = solved, _slope(solved.seat)
        self.spring_ratio, self.damper_ratio = (
            None if lengths is None else -_slope(lengths)
            for lengths in (solved.spring, solved.damper)
        )
        self.ratio_gain = 0.0  # 1/m: how fast the spring's ratio rises, as a share of itself
        if self.spring_ratio:
            self.ratio_gain = -np.diff(solved.spring, 2)[0] / _NUDGE**2 / self.spring_ratio

    def _strokes(self, solved: Assembly, travel: Floats, opposite: Floats) -> tuple[Any, Any]:
        """The spring's and the damper's compression, each over its ratio at ride height."""
        if self.spring_ratio:
            spring = (self._at_rest.spring[1] - solved.spring) / self.spring_ratio
        elif self.has_rack:  # steering still lifts the seat, which is what centres it
            spring = travel + (solved.seat - self.assemble(travel, 0.0, opposite).seat) / (
                self._seat_ratio
            )
        else:
            spring = travel
        if not self.damper_ratio:
            return spring, spring
        return spring, (self._at_rest.damper[1] - solved.damper) / self.damper_ratio

    def _check_travel(self, travels: Floats) -> None:
        """Straight ahead, in heave."""
        if (problem := self._first_problem(travels)) is None:
            return
        fine = np.linspace(travels[0], travels[-1], 10 * len(travels) - 9)  # holds each of those
        travel, what = self._first_problem(fine) or problem
        way = "bump" if travel > 0 else "droop"
        limit = abs(travels[-1 if travel > 0 else 0])
        cure = f"Move its points, or cut suspension.{way}_travel, which is {limit:g} m."
        if abs(travel) < _LEAST_TRAVEL:
            raise SettingError(f"linkage.kind: {what} at ride height. Move its points.")
        raise SettingError(f"linkage.kind: {what} at {abs(travel):.3f} m of {way}. {cure}")

    def _first_problem(self, travels: Floats) -> tuple[float, str] | None:
        """The one nearest to ride height."""
        solved = self.assemble(travels, 0.0, travels)
        across = np.hypot(*(np.gradient(each, travels) for each in solved.hub[:2]))
        faults = {"the linkage binds or turns over": ~solved.is_solved | ~(across < _STEEPEST)}
        for name, lengths in (("spring", solved.spring), ("damper", solved.damper)):
            if lengths is not None:
                ratios = np.gradient(lengths, travels)
                ratios *= np.sign(ratios[np.abs(travels).argmin()])
                faults[f"the linkage turns over, and stops moving its {name},"] = ~(
                    ratios >= _LEAST_RATIO
                )
        found = [(travel, what) for what, at in faults.items() for travel in travels[at].tolist()]
        return min(found, key=lambda each: abs(each[0]), default=None)

    def _rack_at(self, lock: float) -> float:
        """The rack's travel at which the wheel's angles in and out average to the lock."""
        racks = np.linspace(0.0, 1.0, 81) ** 2 * _LONGEST_RACK
        for _ in range(2):
            solved = self.assemble(0.0, np.concatenate([racks, -racks]))
            headings = heading_of(rotated(solved.rotation, Vec3(0.0, 1.0, 0.0)))
            angles = np.subtract(*np.split(headings, 2)) / 2
            sizes = angles * np.sign(angles[-1] if racks[0] else angles[1])
            is_sound = solved.is_solved.reshape(2, -1).all(axis=0) & (
                np.diff(sizes, prepend=-1) > 0
            )
            sizes = sizes[np.logical_and.accumulate(is_sound)]
            if sizes.max(initial=0.0) < lock:
                raise SettingError(
                    f"steering.lock_deg: the linkage binds or turns over at "
                    f"{math.degrees(sizes.max(initial=0.0)):.1f} degrees of steer, short of "
                    f"{math.degrees(lock):g}. Give less, or move the tie rod's points."
                )
            beyond = int(np.searchsorted(sizes, lock))
            rack = float(np.interp(lock, sizes, racks[: len(sizes)]) * np.sign(angles[beyond]))
            racks = np.linspace(racks[max(beyond - 1, 1)] / 1.01, racks[beyond], 9)
        return rack

    def _check_grid(
        self, solved: Assembly, travel: Floats, steered: Floats, opposite: Floats
    ) -> None:
        if solved.is_solved.all():
            return
        distance = np.abs(steered) + np.abs(travel) + np.abs(opposite)
        first = np.where(solved.is_solved, np.inf, distance).argmin()
        place = f"{abs(travel[first]):.3f} m of {'bump' if travel[first] > 0 else 'droop'}"
        if self.is_beam:
            place += f", with the opposite wheel at {opposite[first]:+.3f} m"
        if steered[first]:
            place += f", and {abs(math.degrees(steered[first])):.1f} degrees of steer"
        raise SettingError(
            f"linkage.kind: the linkage binds or turns over at {place}. Move its points, or cut "
            "suspension.bump_travel, suspension.droop_travel or steering.lock_deg."
        )


_cached = functools.lru_cache(maxsize=64)(Linkage)


def solved_linkage(
    settings: LinkageSettings,
    side: float,
    half_track: float,
    travels: tuple[float, float],
    lock: float,
) -> Linkage:
    """Shared by all wheels that are alike. Each line of its error starts with a key."""
    if settings.kind in _BEAMS:
        return _cached(settings, side or 1.0, half_track, travels, lock)
    left = _cached(settings, 1.0, 0.0, travels, lock)
    return left._on_the_right if side < 0 else left


def _mechanism(
    settings: LinkageSettings, side: float, half_track: float, is_steered: bool
) -> Mechanism:
    if settings.kind == LinkageKind.TABLE:
        return Measured(settings, side)
    given = Hardpoints(settings)
    given.check_side()
    if settings.kind in _BEAMS:
        return Beam(given, side, is_steered, half_track)
    return Independent(given, side, is_steered)


def _slope(three: Floats) -> float:
    return float(three[2] - three[0]) / (2 * _NUDGE)
