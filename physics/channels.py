"""Every quantity that telemetry records: its name, its unit, and how it follows from the tables.

Each is worked out for many samples at once, from copies of a body's rows.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.records import Floats

_CRAWL = 0.5  # m/s, below which sideslip means nothing


class Samples:
    """A body's rows, one for each sample. The first only serves to give rates of change."""

    def __init__(self, times: Floats, body: NDArray[Any], group: NDArray[Any], jumps: Floats):
        self.times, self.body, self.group, self._jumps = times, body, group, jumps
        self.forward, self.left, self.up = body["axes"].transpose(1, 0, 2)

    def local(self, field: str) -> Floats:
        return np.asarray(np.einsum("nij,nj->ni", self.body["axes"], self.body[field]))

    @cached_property
    def heading(self) -> Floats:
        return np.asarray(np.arctan2(self.forward[:, 1], self.forward[:, 0]))

    @cached_property
    def acceleration(self) -> Floats:
        """The mean since the last sample, in level axes that turn with the heading (ISO 8855)."""
        span, change = np.diff(self.times), np.diff(self.body["velocity"], axis=0)
        is_smooth = (span > 0) & (np.diff(self._jumps) == 0)
        x, y, z = np.where(is_smooth, change.T / np.where(is_smooth, span, 1.0), 0.0)
        middle = self.forward[1:] + self.forward[:-1]
        heading = np.arctan2(middle[:, 1], middle[:, 0])
        cos, sin = np.cos(heading), np.sin(heading)
        level = np.column_stack([x * cos + y * sin, y * cos - x * sin, z])
        return np.vstack([np.zeros(3), level])

    @property
    def sideslip(self) -> Floats:
        forward, left, _ = self.local("velocity").T
        return np.where(np.hypot(forward, left) > _CRAWL, np.arctan2(left, forward), 0.0)


class Channel(NamedTuple):
    name: str
    unit: str
    read: Callable[[Any], NDArray[Any]]


def _field(name: str, unit: str, path: str) -> Channel:
    return Channel(name, unit, lambda rows: reduce(getitem, path.split("."), rows))


def _of_group(name: str, unit: str, path: str) -> Channel:
    read = _field(name, unit, path).read
    return Channel(name, unit, lambda samples: read(samples.group))


def _vector(names: str, unit: str, read: Callable[[Any], NDArray[Any]]) -> Iterator[Channel]:
    def component(axis: int) -> Callable[[Any], NDArray[Any]]:
        return lambda source: read(source)[:, axis]

    return (Channel(name, unit, component(axis)) for axis, name in enumerate(names.split()))


def _hitch_angle(pair: tuple[Samples, Samples]) -> Floats:
    tractor, trailer = pair
    across, along = ((tractor.forward * axis).sum(1) for axis in (trailer.left, trailer.forward))
    return np.asarray(np.arctan2(across, along))


def _hitch_force(pair: tuple[Samples, Samples]) -> Floats:
    """On the trailer, in its own frame."""
    trailer = pair[1]
    return np.asarray(
        np.einsum("nij,nj->ni", trailer.body["axes"], trailer.group["coupling"]["force"])
    )


# These read `Samples`.
BODY = (
    *_vector("x y z", "m", lambda each: each.body["position"]),
    Channel("roll", "rad", lambda each: np.arctan2(each.left[:, 2], each.up[:, 2])),
    Channel("pitch", "rad", lambda each: -np.arcsin(np.clip(each.forward[:, 2], -1, 1))),
    Channel("heading", "rad", lambda each: each.heading),
    *_vector("speed lateral_speed vertical_speed", "m/s", lambda each: each.local("velocity")),
    *_vector("roll_rate pitch_rate yaw_rate", "rad/s", lambda each: each.local("angular_velocity")),
    *_vector(
        "longitudinal_acceleration lateral_acceleration vertical_acceleration",
        "m/s2",
        lambda each: each.acceleration,
    ),
    Channel("sideslip", "rad", lambda each: each.sideslip),
    Channel("sleeping", "", lambda each: each.body["asleep"]),
)
CONTROLS = tuple(
    _of_group(name, "", name)
    for name in ("throttle", "brake", "handbrake", "clutch", "steer", "selector")
)
POWERTRAIN = tuple(
    _of_group(name, unit, f"powertrain.{name}")
    for name, unit in {
        "gear": "",
        "engine_speed": "rad/s",
        "engine_torque": "N m",
        "clutch_torque": "N m",
        "tcs_active": "",
        "esc_active": "",
    }.items()
)

# These read the `Samples` of a tractor and its trailer.
HITCH = (
    Channel("angle", "rad", _hitch_angle),
    *_vector("longitudinal_force lateral_force vertical_force", "N", _hitch_force),
    Channel("roll_torque", "N m", lambda pair: pair[1].group["coupling"]["roll_torque"]),
)

# These read a wheel's rows.
WHEEL = (
    _field("load", "N", "now.normal.force"),
    _field("longitudinal_force", "N", "now.along.force"),
    _field("lateral_force", "N", "now.across.force"),
    _field("longitudinal_capacity", "N", "now.along.limit"),
    _field("lateral_capacity", "N", "now.across.limit"),
    _field("aligning_moment", "N m", "now.aligning_moment"),
    _field("slip_ratio", "", "now.slip_ratio"),
    _field("slip_angle", "rad", "now.slip_angle"),
    _field("slip_speed", "m/s", "now.slip_speed"),
    _field("saturation", "", "now.saturation"),
    _field("spin", "rad/s", "now.spin"),
    _field("spin_angle", "rad", "spin_angle"),
    _field("steer_angle", "rad", "now.steer_angle"),
    Channel("inclination", "rad", lambda rows: np.arcsin(np.clip(rows["now"]["lean"], -1, 1))),
    _field("travel", "m", "now.travel"),
    _field("travel_speed", "m/s", "now.travel_speed"),
    _field("suspension_force", "N", "now.spring.force"),
    _field("deflection", "m", "now.deflection"),
    Channel(
        "drive_torque", "N m", lambda rows: rows["now"]["driveline_torque"] + rows["motor_torque"]
    ),
    _field("brake_torque", "N m", "now.brake_torque"),
    _field("abs_active", "", "now.abs_active"),
    Channel("grounded", "", lambda rows: rows["now"]["normal"]["force"] > 0),
    _field("anchored", "", "now.anchored"),
    _field("iterations", "", "now.iterations"),
)
