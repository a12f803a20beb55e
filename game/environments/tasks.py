"""What each environment rewards."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from physics.numerics import Floats

# The share of its progress that a drift earns, against its sideslip.
_DRIFT_ANGLES, _DRIFT_SHARES = np.radians([5, 25, 50, 80]), (0.0, 1.0, 1.0, 0.0)


class Task(NamedTuple):
    vehicle: str
    settings: Mapping[str, object]
    steps: int  # in an episode, at most
    spun: float  # rad of sideslip that ends an episode
    reward: Callable[[Floats, Floats], Floats]  # from a step's metres of progress, and sideslip


def _progress(metres: Floats, sideslip: Floats) -> Floats:
    return metres


def _progress_sideways(metres: Floats, sideslip: Floats) -> Floats:
    shares = np.interp(np.abs(sideslip), _DRIFT_ANGLES, _DRIFT_SHARES)
    return np.where(metres > 0, metres * shares, metres)  # or going to and fro would pay


TASKS = {
    "lap": Task("sedan", {}, 3000, math.radians(60), _progress),
    "drift": Task(
        "coupe",
        {"assists.tcs": False, "assists.esc": False},
        1200,
        math.radians(100),
        _progress_sideways,
    ),
}
