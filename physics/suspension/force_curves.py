"""Tables of force against deflection or speed, in a form that four wheels can read at once.

A table is a straight line, plus a change of slope at each hinge. That takes no search, and it
carries on in a straight line past either end.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from physics.numerics import everywhere, kernel, maximum, where
from physics.settings import SettingError
from physics.tyre.radial import ForceAndSlope

Points = tuple[tuple[float, float], ...]
MOST_POINTS = 500
_THINNING_ERROR = 0.01  # of the table's peak


class Hinges(NamedTuple):
    """A number for each hinge. A row of wheels can hold a named tuple, but not an array."""

    hinge0: float = 0.0
    hinge1: float = 0.0
    hinge2: float = 0.0
    hinge3: float = 0.0
    hinge4: float = 0.0
    hinge5: float = 0.0
    hinge6: float = 0.0
    hinge7: float = 0.0
    hinge8: float = 0.0
    hinge9: float = 0.0
    hinge10: float = 0.0
    hinge11: float = 0.0
    hinge12: float = 0.0
    hinge13: float = 0.0
    hinge14: float = 0.0
    hinge15: float = 0.0


MOST_HINGES = len(Hinges._fields)


@dataclass(frozen=True)
class ForceCurve:
    """Ahead of its first hinge, force = intercept + slope * x."""

    intercept: float
    slope: float
    places: Hinges  # the x of each, rising
    bends: Hinges  # the slope after each, less the slope before; 0 only for the spare ones


NO_CURVE = ForceCurve(0.0, 0.0, Hinges(), Hinges())


@kernel
def curve_force(curve: ForceCurve, x: float) -> ForceAndSlope:
    force, slope = curve.intercept + curve.slope * x, curve.slope + 0.0 * x
    places, bends = curve.places, curve.bends
    for hinge in range(MOST_HINGES):
        place, bend = places[hinge], bends[hinge]
        if everywhere(bend == 0.0):
            break
        force = force + bend * maximum(x - place, 0.0)
        slope = slope + where(x > place, bend, 0.0)
    return ForceAndSlope(force, slope)


@kernel
def implicit_secant(curve: ForceCurve, free_x: float, mobility: float) -> float:
    """Force over x, at the x that solves x + mobility * force(x) = free_x.

    The curve passes through zero and never falls, so the left side rises with x, and the solution
    lies past each hinge at which that side is still below `free_x`.
    """
    intercept, slope = curve.intercept + 0.0 * free_x, curve.slope + 0.0 * free_x
    places, bends = curve.places, curve.bends
    for hinge in range(MOST_HINGES):
        place, bend = places[hinge], bends[hinge]
        if everywhere(bend == 0.0):
            break
        is_past = place + mobility * (intercept + slope * place) < free_x
        intercept = intercept - where(is_past, bend * place, 0.0)
        slope = slope + where(is_past, bend, 0.0)
    x = (free_x - mobility * intercept) / (1.0 + mobility * slope)
    is_moving = abs(x) > 1e-9
    return maximum(slope + where(is_moving, intercept, 0.0) / where(is_moving, x, 1.0), 0.0)


def force_curve(points: Sequence[tuple[float, float]]) -> ForceCurve:
    """From points that one of the functions below has checked; `NO_CURVE` for none."""
    if not points:
        return NO_CURVE
    slopes = [(f1 - f0) / (x1 - x0) for (x0, f0), (x1, f1) in itertools.pairwise(points)]
    changes = zip(points[1:-1], itertools.pairwise(slopes), strict=True)
    bends = {x: after - before for (x, _), (before, after) in changes if after != before}
    intercept = points[0][1] - slopes[0] * points[0][0]
    return ForceCurve(intercept, slopes[0], Hinges(*bends), Hinges(*bends.values()))


def spring_points(table: Points) -> Points:
    """A spring's table, in order. A single row is a line from zero."""
    points = _ordered([(0.0, 0.0), *table] if len(table) == 1 else table)
    if any(f1 <= f0 for (_, f0), (_, f1) in itertools.pairwise(points)):
        raise SettingError("each force must be above the one at the deflection before it.")
    return thinned(points)


def damper_points(table: Points) -> Points:
    """Both directions of a damper's table, through zero. Rebound that is left out is as bump.

    Sheets print rebound forces with either sign, so each takes the sign of its speed.
    """
    if any(speed == 0 and force for speed, force in table):
        raise SettingError("a damper gives no force at a speed of 0. Take out the gas force.")
    moving = [(speed, float(np.copysign(force, speed))) for speed, force in table if speed]
    if len({speed > 0 for speed, _ in moving}) == 1:
        moving += [(-speed, -force) for speed, force in moving]
    return thinned(_never_falling(_ordered([(0.0, 0.0), *moving])))


def stop_points(table: Points) -> Points:
    """A stop's table, which has no force until it is touched."""
    if any(crush < 0 or (crush == 0 and force) for crush, force in table):
        raise SettingError("count the crush from first touch, where the force is 0.")
    crushed = _ordered([(0.0, 0.0), *(row for row in table if row[0])])
    return thinned(_never_falling(((-1.0, 0.0), *crushed)))


def _ordered(rows: Sequence[tuple[float, float]]) -> Points:
    points = tuple(sorted(rows))
    if not 2 <= len(points) <= 2 * MOST_POINTS + 1:
        raise SettingError(f"give 1 to {MOST_POINTS} rows besides zero.")
    for (x0, _), (x1, _) in itertools.pairwise(points):
        if x1 - x0 < 1e-7:
            raise SettingError(f"two rows start with {x0:g}. Keep one.")
    return points


def _never_falling(points: Points) -> Points:
    for (x0, f0), (x1, f1) in itertools.pairwise(points):
        if f1 < f0:
            raise SettingError(f"the force must not fall, as it does between {x0:g} and {x1:g}.")
    return points


def thinned(points: Points, most: int = MOST_HINGES + 2) -> Points:
    """At most that many of the points: each next is the farthest from the line so far."""
    if len(points) <= most:
        return points
    xs, ys = np.array(points).T
    is_kept = xs == 0
    is_kept[[0, -1]] = True
    while True:
        errors = np.abs(ys - np.interp(xs, xs[is_kept], ys[is_kept]))
        if is_kept.sum() == most or not errors.any():
            break
        is_kept[errors.argmax()] = True
    if errors.max() > _THINNING_ERROR * np.abs(ys).max():
        raise SettingError(
            f"{most} of its rows must describe it to {_THINNING_ERROR:.0%} of its peak. "
            "Smooth it, or give fewer."
        )
    return tuple(itertools.compress(points, is_kept))
