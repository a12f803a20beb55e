"""What an analogue device asks of the car, and the shaping of its axes."""

import math
from dataclasses import dataclass

from physics.vector import ramp


@dataclass(frozen=True)
class Demand:
    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
    steer: float = 0.0  # -1 to 1, positive left


def shape(value: float, dead_zone: float, curve: float, end_zone: float = 0.0) -> float:
    """Zero inside the dead zone, rising from its edge as a power, full inside the end zone."""
    travel = ramp(abs(value), dead_zone, 1 - end_zone)
    return math.copysign(travel**curve, value) if travel else 0.0
