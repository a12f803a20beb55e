"""Decides which tyres deform, and in what detail."""

import enum
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.formats.mesh import Flags, Floats
from game.render.deformation.state import NO_GRANT
from physics.settings import setting

MOST_HYSTERESIS = 0.9


class Scope(enum.Enum):
    RIG_ONLY = 0
    BUDGETED = 1
    UNLIMITED = 2


class Refusal(enum.IntEnum):
    """Why a tyre has no grant."""

    NONE = 0
    DISABLED = 1
    NOT_THE_RIG = 2
    OUTSIDE_RADIUS = 3
    OVER_CAP = 4


@dataclass(frozen=True)
class BudgetSettings:
    enable: bool = setting(True, "Off: every tyre relaxes to round")
    scope: Scope = setting(Scope.BUDGETED, "Which tyres deform")
    max_wheels: int = setting(30, "Tyres deforming at once, the rig's included", "", 0, 10_000)
    radius: float = setting(40.0, "Only the rig deforms further from the camera", "m", 0, 10_000)
    lod1: float = setting(15.0, "Beyond this, 7 rays in one row", "m", 0, 10_000)
    lod2: float = setting(30.0, "Beyond this, 3 rays against the contact plane", "m", 0, 10_000)
    hysteresis: float = setting(
        0.15, "Leaving a tier or the radius takes this share more; 0 to 0.9"
    )
    update_interval: float = setting(0.25, "Between budget passes", "s", 0, 60)
    on_screen_tolerance: float = setting(0.5, "A tyre counts as seen for this long", "s", 0, 60)
    sleep_distance: float = setting(
        0.01, "A settled tyre traces again after this far; negative: always", "m", -1, 1
    )
    sleep_angle: float = setting(0.5, "Or after turning by this", "deg", 0, 45)
    trace_mask: int = setting(7, "What may dent; add 1 the level, 2 bodies, 4 vehicles", "", 0, 7)


class Budget:
    """Remembers which side of each distance every tyre was on, for the hysteresis."""

    def __init__(self, count: int) -> None:
        self.beyond = np.ones((count, 3), bool)  # lod1, lod2, the radius
        self.refusals = np.zeros(count, int)

    def grant(
        self, settings: BudgetSettings, distances: Floats, unseen_times: Floats, in_rig: Flags
    ) -> NDArray[np.int64]:
        """Each tyre's tier, or `NO_GRANT`."""
        limits = np.array([settings.lod1, settings.lod2, settings.radius])
        slack = 1 + min(max(settings.hysteresis, 0.0), MOST_HYSTERESIS)
        self.beyond = distances[:, None] > np.where(self.beyond, limits, limits * slack)
        tiers = np.where(self.beyond[:, 1], 2, self.beyond[:, 0])

        self.refusals = refusals = np.zeros(len(distances), int)
        if not settings.enable:
            refusals[:] = Refusal.DISABLED
        elif settings.scope is Scope.UNLIMITED:
            tiers[:] = 0
        elif settings.scope is Scope.RIG_ONLY:
            refusals[~in_rig] = Refusal.NOT_THE_RIG
        else:
            refusals[~in_rig & self.beyond[:, 2]] = Refusal.OUTSIDE_RADIUS
            others = np.flatnonzero(~in_rig & ~self.beyond[:, 2])
            is_hidden = unseen_times[others] > settings.on_screen_tolerance
            queue = others[np.lexsort((distances[others], is_hidden))]
            refusals[queue[max(settings.max_wheels - int(in_rig.sum()), 0) :]] = Refusal.OVER_CAP
        return np.where(refusals == Refusal.NONE, tiers, NO_GRANT)
