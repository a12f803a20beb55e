"""Shapes the axes of an analogue device."""

import math

from physics.numerics import ramp


def shape(value: float, dead_zone: float, curve: float, end_zone: float = 0.0) -> float:
    """Zero inside the dead zone, rising from its edge as a power, full inside the end zone."""
    travel = ramp(abs(value), dead_zone, 1 - end_zone)
    return math.copysign(travel**curve, value) if travel else 0.0
