"""The quantities of a body that a fleet reads and telemetry records, with their units.

Each is worked out for many samples at once, from columns of `BodyOutput` and `VehicleOutput`.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.numerics import ZERO, Floats, Ints, Rows
from physics.objects.powertrain import coupling_ratios
from physics.objects.wheel_channels import Channel
from physics.solver.tables import Outputs

_CRAWL = 0.5  # m/s, below which sideslip means nothing


class Samples:
    """Rows of bodies. A subclass knows how their velocities have changed."""

    def __init__(self, body: Any, vehicle: Any, wind: ArrayLike) -> None:
        """`wind` is in m/s in the world frame: one vector, or one for each row."""
        self.body, self.vehicle, self.wind = body, vehicle, np.asarray(wind)

    @cached_property
    def axes(self) -> Floats:
        return np.asarray(self.body["axes"])

    @property
    def forward(self) -> Floats:
        return self.axes[:, 0]

    @property
    def left(self) -> Floats:
        return self.axes[:, 1]

    @property
    def up(self) -> Floats:
        return self.axes[:, 2]

    def local(self, field: str) -> Floats:
        return np.asarray(np.einsum("nij,nj->ni", self.axes, self.body[field]))

    @cached_property
    def heading(self) -> Floats:
        return np.asarray(np.arctan2(self.forward[:, 1], self.forward[:, 0]))

    @cached_property
    def acceleration(self) -> Floats:
        """A mean over some time, in level axes that turn with the heading (ISO 8855)."""
        acceleration, earlier_forward = self._change()
        (x, y, z), middle = acceleration.T, self.forward + earlier_forward
        heading = np.arctan2(middle[:, 1], middle[:, 0])
        cos, sin = np.cos(heading), np.sin(heading)
        return np.column_stack([x * cos + y * sin, y * cos - x * sin, z])

    def _change(self) -> tuple[Floats, Floats]:
        """That mean in the world frame, and the forward axis when that time began."""
        raise NotImplementedError

    @property
    def sideslip(self) -> Floats:
        forward, left, _ = self.local("velocity").T
        return np.where(np.hypot(forward, left) > _CRAWL, np.arctan2(left, forward), 0.0)


class Series(Samples):
    """One body at several times. The first only serves to give rates of change."""

    def __init__(
        self, times: Floats, body: Any, vehicle: Any, jumps: Floats, wind: ArrayLike = ZERO
    ) -> None:
        super().__init__(body, vehicle, wind)
        self.times, self._jumps = times, jumps

    def _change(self) -> tuple[Floats, Floats]:
        before = np.maximum(np.arange(len(self.times)) - 1, 0)
        span, velocity = self.times - self.times[before], self.body["velocity"]
        is_smooth = (span > 0) & (self._jumps == self._jumps[before])
        rate = (velocity - velocity[before]) / np.where(is_smooth, span, np.inf)[:, None]
        return rate, self.forward[before]


class Instant(Samples):
    """Several bodies at the end of a tick."""

    def __init__(self, outputs: Outputs, rows: Ints, tick_length: float, wind: ArrayLike) -> None:
        super().__init__(_Columns(outputs.bodies, rows), _Columns(outputs.vehicles, rows), wind)
        self._tick_length = tick_length

    def _change(self) -> tuple[Floats, Floats]:
        change = self.body["velocity"] - self.body["start_velocity"]
        return change / self._tick_length, self.body["start_axes"][:, 0]


class _Columns:
    """Some rows of a table, of which only the fields that are read are copied."""

    def __init__(self, table: Rows[Any], rows: Ints) -> None:
        self._table, self._rows = table, rows

    def __getitem__(self, field: str) -> NDArray[Any]:
        return self._table[field][self._rows]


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
    return np.asarray(np.einsum("nij,nj->ni", trailer.axes, trailer.vehicle["coupling_force"]))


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
WIND = (
    Channel("headwind", "m/s", lambda each: 0.0 - (each.forward * each.wind).sum(1)),
    Channel("crosswind", "m/s", lambda each: (each.left * each.wind).sum(1)),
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
