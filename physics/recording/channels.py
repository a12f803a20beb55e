"""The quantities of a body that telemetry records: names, units, and how each is worked out.

Each is worked out for many samples at once, from copies of its `BodyOutput` and `VehicleOutput`.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from physics.numerics import Floats
from physics.objects.powertrain import coupling_ratios
from physics.objects.wheel_channels import Channel

_CRAWL = 0.5  # m/s, below which sideslip means nothing


class Samples:
    """A body's rows, one for each sample. The first only serves to give rates of change."""

    def __init__(self, times: Floats, body: NDArray[Any], vehicle: NDArray[Any], jumps: Floats):
        self.times, self.body, self.vehicle, self._jumps = times, body, vehicle, jumps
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


def _of_vehicle(name: str, unit: str = "") -> Channel:
    return Channel(name, unit, lambda samples: samples.vehicle[name])


def _vector(names: str, unit: str, read: Callable[[Any], NDArray[Any]]) -> Iterator[Channel]:
    def component(axis: int) -> Callable[[Any], NDArray[Any]]:
        return lambda source: read(source)[:, axis]

    return (Channel(name, unit, component(axis)) for axis, name in enumerate(names.split()))


def _hitch_angle(pair: tuple[Samples, Samples]) -> Floats:
    tractor, trailer = pair
    sine, cosine = ((tractor.forward * axis).sum(1) for axis in (trailer.left, trailer.forward))
    return np.asarray(np.arctan2(sine, cosine))


def _hitch_force(pair: tuple[Samples, Samples]) -> Floats:
    """On the trailer, in its own frame."""
    trailer = pair[1]
    return np.asarray(
        np.einsum("nij,nj->ni", trailer.body["axes"], trailer.vehicle["coupling_force"])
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
    _of_vehicle(name) for name in ("throttle", "brake", "handbrake", "clutch", "steer", "selector")
)
_POWERTRAIN_FIELDS = tuple(
    _of_vehicle(name, unit)
    for name, unit in {
        "gear": "",
        "engine_speed": "rad/s",
        "engine_torque": "N m",
        "clutch_torque": "N m",
        "tcs_active": "",
        "esc_active": "",
        "ratio": "",
        "lockup": "",
        "boost": "Pa",
        "starter": "",
        "stalled": "",
        "low_range": "",
        "centre_lock": "",
        "axle_lock": "",
        "hill_hold_active": "",
        "cruise_active": "",
        "applied_throttle": "",
        "assist_brake": "",
        "fuel_energy": "J",
        "battery_energy": "J",
        "powertrain_loss": "J",
    }.items()
)
POWERTRAIN = (
    *_POWERTRAIN_FIELDS,
    Channel("speed_ratio", "", lambda each: coupling_ratios(each.vehicle)[0]),
    Channel("torque_ratio", "", lambda each: coupling_ratios(each.vehicle)[1]),
)

# These read the `Samples` of a tractor and its trailer.
HITCH = (
    Channel("angle", "rad", _hitch_angle),
    *_vector("longitudinal_force lateral_force vertical_force", "N", _hitch_force),
    Channel("roll_torque", "N m", lambda pair: pair[1].vehicle["coupling_roll_torque"]),
)
