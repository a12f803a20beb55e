"""What every kind of linkage gives, and the Newton solve of its constraints.

Vectors here have arrays for components, with an element for each pose that is asked for.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from physics.numerics import Floats, Vec3, length
from physics.settings import SettingError
from physics.suspension.linkage.rotation import mirrored, rotated

_NUDGE = 1e-7  # of an unknown, for the Jacobian
_STAGES = 4  # on the way from ride height, so that the solve stays on the assembled branch
_CLOSED = 1e-7  # m: the error of a constraint that is met
_BUSH_TRAVEL = 0.006  # m that the bushes of a linkage with a spare link can give
_LOOSE = 1e-4  # the Jacobian's least singular value, below which the links do not hold the wheel

Constraints = Callable[[Any, Any], Sequence[Any]]  # from unknowns and inputs to errors in m


class Member(NamedTuple):
    """A straight part between two named points, for drawing."""

    kind: str  # arm, rod, upright, spring, damper, rocker, beam or leaf
    start: str
    end: str


class Frame(NamedTuple):
    """A rigid part's move from where it is at ride height."""

    shift: Vec3  # m, of its origin
    rotation: Vec3  # Gibbs vector
    origin: Vec3 = Vec3(0.0, 0.0, 0.0)

    def moved(self, point: Vec3) -> Vec3:
        return self.origin + self.shift + rotated(self.rotation, point - self.origin)


class Assembly(NamedTuple):
    """One wheel's linkage in some poses, from its hub at ride height, in the body's axes."""

    hub: Vec3  # m
    rotation: Vec3  # Gibbs vector of the carrier
    seat: Any  # m of rise of a point that steering does not move
    spring: Any  # m of length; None if the linkage does not place it
    damper: Any
    points: dict[str, Vec3]
    is_solved: Any

    def mirrored(self) -> "Assembly":
        points = {name: mirrored(point) for name, point in self.points.items()}
        return self._replace(
            hub=mirrored(self.hub), rotation=-mirrored(self.rotation), points=points
        )


class Mechanism(Protocol):
    """One wheel's linkage."""

    members: tuple[Member, ...]
    used: set[str]  # the names of the settings that it reads

    def assemble(self, travel: Floats, rack: Floats, opposite_travel: Floats) -> Assembly:
        """In m, as flat arrays of one length. The rack moves to the left."""


def stretch(inner: Vec3, outer: Vec3, moved: Vec3, slide: Vec3 | None = None) -> Any:
    """m by which a rod would grow if its outer end moved there, and its inner end slid."""
    return length(moved - (inner + slide if slide else inner)) - length(outer - inner)


def solve(constraints: Constraints, count: int, inputs: Floats) -> tuple[Floats, Any]:
    """The unknowns, as (count, poses), which are zero where the inputs are; and where it closes.

    With more constraints than unknowns it is a least-squares solve, as equal bushes would make it.
    """
    at_rest, _ = _linearised(constraints, np.zeros((count, 1)), np.zeros((len(inputs), 1)))
    if not np.isfinite(at_rest).all() or np.linalg.svd(at_rest[0])[1].min() < _LOOSE:
        raise SettingError(
            "linkage.kind: these links do not hold the wheel, or do not let it rise. Look for "
            "points that are in one place, or for links that lie in one line."
        )
    unknowns = np.zeros((count, inputs.shape[1]))
    with np.errstate(all="ignore"):
        for stage in range(1, _STAGES + 1):
            unknowns *= stage / max(stage - 1, 1)
            for _ in range(2 if stage < _STAGES else 12):
                jacobian, errors = _linearised(constraints, unknowns, inputs * stage / _STAGES)
                transposed = jacobian.swapaxes(1, 2)
                normal = transposed @ jacobian + 1e-13 * np.eye(count)
                step = np.linalg.solve(normal, transposed @ errors[..., None])[..., 0].T
                unknowns -= np.clip(np.nan_to_num(step), -0.1, 0.1)
                if np.abs(step).max() < 1e-9:
                    break
        if errors.shape[1] > count:
            return unknowns, np.abs(errors).max(axis=1) < _BUSH_TRAVEL
        same_branch = np.linalg.det(jacobian) * np.linalg.det(at_rest) > 0
    return unknowns, same_branch & (np.abs(errors).max(axis=1) < _CLOSED)


def _linearised(
    constraints: Constraints, unknowns: Floats, inputs: Floats
) -> tuple[Floats, Floats]:
    """As (poses, constraints, unknowns) and (poses, constraints)."""
    count = len(unknowns)
    nudged = unknowns[:, None] + _NUDGE * np.eye(count, count + 1)[..., None]
    errors = np.array(constraints(nudged, inputs)).transpose(2, 0, 1)
    return (errors[..., :-1] - errors[..., -1:]) / _NUDGE, errors[..., -1]
