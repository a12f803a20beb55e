"""The quantities of a wheel that a fleet reads and telemetry records, with their units."""

import re
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.objects.wheel import Wheel


class Channel(NamedTuple):
    name: str
    unit: str
    read: Callable[[Any], NDArray[Any]]


def wheel_name(wheel: Wheel, index: int) -> str:
    """Such as "front.left". A wheel that a program added, or with an odd name, is its index."""
    name = wheel.spec.scope.removeprefix("axle.").removesuffix(".")
    return name if re.fullmatch(r"[\w.-]+", name) else str(index)


# Each reads a table of `WheelOutput`.
WHEEL = (
    Channel("load", "N", attrgetter("load")),
    Channel("longitudinal_force", "N", attrgetter("longitudinal_force")),
    Channel("lateral_force", "N", attrgetter("lateral_force")),
    Channel("longitudinal_capacity", "N", attrgetter("longitudinal_capacity")),
    Channel("lateral_capacity", "N", attrgetter("lateral_capacity")),
    Channel("aligning_moment", "N m", attrgetter("aligning_moment")),
    Channel("overturning_moment", "N m", attrgetter("mx")),
    Channel("rolling_moment", "N m", attrgetter("my")),
    Channel("tyre_aligning_moment", "N m", attrgetter("mz")),
    Channel("slip_ratio", "", attrgetter("slip_ratio")),
    Channel("slip_angle", "rad", attrgetter("slip_angle")),
    Channel("slip_speed", "m/s", attrgetter("slip_speed")),
    Channel("saturation", "", attrgetter("saturation")),
    Channel("spin", "rad/s", attrgetter("spin")),
    Channel("spin_angle", "rad", attrgetter("spin_angle")),
    Channel("steer_angle", "rad", attrgetter("steer_angle")),
    Channel("inclination", "rad", lambda wheels: np.arcsin(np.clip(wheels.sin_inclination, -1, 1))),
    Channel("travel", "m", attrgetter("travel")),
    Channel("travel_speed", "m/s", attrgetter("travel_speed")),
    Channel("suspension_force", "N", attrgetter("suspension_force")),
    Channel("deflection", "m", attrgetter("deflection")),
    Channel("drive_torque", "N m", lambda wheels: wheels.driveline_torque + wheels.motor_torque),
    Channel("brake_torque", "N m", attrgetter("brake_torque")),
    Channel("abs_active", "", attrgetter("abs_active")),
    Channel("grounded", "", lambda wheels: wheels.load > 0),
    Channel("anchored", "", attrgetter("anchored")),
    Channel("iterations", "", attrgetter("iterations")),
    Channel("rolling_radius", "m", attrgetter("rolling_radius")),
    Channel("pressure", "Pa", attrgetter("pressure")),
    Channel("inner_temperature", "degC", attrgetter("tread_temperatures.x")),
    Channel("middle_temperature", "degC", attrgetter("tread_temperatures.y")),
    Channel("outer_temperature", "degC", attrgetter("tread_temperatures.z")),
    Channel("carcass_temperature", "degC", attrgetter("carcass_temperature")),
    Channel("wear", "", attrgetter("wear")),
    Channel("sinkage", "m", attrgetter("sinkage")),
    Channel("aquaplaning", "", attrgetter("aquaplaning")),
    Channel("ground_resistance", "N", lambda each: each.longitudinal_force - each.forward_force),
    Channel("brake_temperature", "degC", attrgetter("brake_temperature")),
    Channel("brake_fade", "", attrgetter("brake_fade")),
    Channel("regeneration", "N m", attrgetter("regeneration")),
    Channel("rotor_speed", "rad/s", attrgetter("rotor_speed")),
    Channel("rotor_torque", "N m", attrgetter("rotor_torque")),
)
