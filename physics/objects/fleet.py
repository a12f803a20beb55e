"""Many vehicles read and driven at once, as arrays with a row for each."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.numerics import Floats, Ints
from physics.numerics.records import as_bytes, field_at
from physics.objects.fleet_channels import read_channel, read_wheels
from physics.objects.fleet_rays import sight
from physics.objects.restart import restart
from physics.objects.standing import Start
from physics.objects.vehicle import Vehicle
from physics.objects.wheel import MOST_TORQUE
from physics.settings import checks

# Position, axes, velocity and angular velocity lie together, so one pass fetches them.
_MOTION = slice(field_at(BodyState, "position")[1], field_at(BodyState, "mass")[1])
_FARTHEST = 1e6  # m, of a ray


class Fleet:
    """Costs about as much for 200 vehicles as their own properties do for five.

    `which` chooses some of its vehicles, by their indices or by a mask. `None` is all of them.
    """

    def __init__(self, vehicles: Iterable[Vehicle]) -> None:
        self.vehicles = tuple(vehicles)
        if len({vehicle.world for vehicle in self.vehicles}) != 1:
            raise ValueError("a fleet needs at least one vehicle, and all in the same world")
        self.world, self._tables = self.vehicles[0].world, self.vehicles[0]._tables
        self._backend, self._rigs = self.vehicles[0]._backend, self.vehicles[0].group._rigs
        self._listed_at, self._listed = -1, np.zeros(0, np.int64)
        self._named_wheels: dict[tuple[str, bytes], Ints] = {}

    def motion(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Copies of `position`, `rotation`, `velocity` and `angular_velocity`."""
        copies = as_bytes(self._tables.state.bodies)[self._rows(), _MOTION]
        vectors = copies.view(np.float64).reshape(-1, 6, 3)
        position, velocity, angular_velocity = (vectors[:, index].copy() for index in (0, 4, 5))
        return position, vectors[:, 1:4].copy().transpose(0, 2, 1), velocity, angular_velocity

    def wheels(self, channel: str) -> Floats:
        """A telemetry channel such as "load", for each vehicle's wheels in turn."""
        return read_wheels(self._tables, self._tables.wheel_rows(self._rows()), channel)

    def read(self, channel: str) -> Floats:
        """Any telemetry channel, such as "yaw_rate" or "wheel.rear.left.load", for each vehicle."""
        return read_channel(self._backend, self._rows(), channel, self._named_wheels)

    def ranges(
        self,
        angles: ArrayLike,
        reach: float = 100.0,
        origin: ArrayLike = (0, 0, 0),
        elevations: ArrayLike = 0.0,
    ) -> Floats:
        """Metres to the first thing along each of a fan of rays, or `reach`: (vehicles, rays).

        The fan is fixed to the body at `origin`, from its centre of mass. Angles are from ahead,
        positive left, and elevations positive up. It sees all but its own vehicle, and ghosts.
        """
        angles = _numbers("angles", np.atleast_1d(angles), np.size(angles))
        elevations = _numbers("elevations", elevations, len(angles))
        level = np.cos(elevations)
        directions = np.c_[level * np.cos(angles), level * np.sin(angles), np.sin(elevations)]
        rows, reach = self._rows(), checks.finite("reach", reach, 0, _FARTHEST)
        origins = _numbers("origin", origin, len(rows), 3)
        directions = np.tile(directions, (len(rows), 1))
        seen = sight(self._backend, BodyKind.WHEELED, rows, origins, directions, reach)
        return np.array(seen["distance"]).reshape(len(rows), len(angles))

    def control(self, controls: ArrayLike) -> None:
        """Rows of throttle, brake and steer. They are clamped, and NaN raises `ValueError`."""
        values = np.asarray(controls, float)
        if values.shape != (len(self.vehicles), 3) or np.isnan(values).any():
            raise ValueError("give a throttle, a brake and a steer for each vehicle, and no NaN")
        values = np.minimum(np.maximum(values, (0.0, 0.0, -1.0)), 1.0)
        rows, tables = self._rows(), self._tables
        inputs, changed = tables.state.groups["inputs"], np.zeros(len(rows), bool)
        for name, column in zip(("throttle", "brake", "steer"), values.T, strict=True):
            changed |= inputs[name][rows] != column
            inputs[name][rows] = column
        tables.wake(rows[changed])

    def set_wheel_torques(
        self, motor: ArrayLike | None = None, brake: ArrayLike | None = None
    ) -> None:
        """Each wheel's `motor_torque` and `brake_torque` in N m, in the order of `wheels`.

        Rows of them, one for each vehicle, will do too. `None` leaves those as they are.
        """
        rows, tables = self._rows(), self._tables
        wheel_rows, wheels = tables.wheel_rows(rows), tables.state.wheels
        count = len(wheel_rows)
        changes = [
            (part, field, _numbers(name, np.ravel(given), count, limits=(low, MOST_TORQUE)))
            for name, given, low, part, field in (
                ("motor", motor, -MOST_TORQUE, wheels.tyre, "motor_torque"),
                ("brake", brake, 0.0, wheels.brake, "extra_torque"),
            )
            if given is not None
        ]
        owners = np.repeat(rows, tables.state.groups["wheel_count"][rows])
        lanes, wheel_of_lane = tables.wheel_lanes(rows)
        for part, field, torques in changes:
            column = getattr(part, field)
            tables.wake(owners[column[wheel_rows] != torques])
            column[lanes] = torques[wheel_of_lane]
            setattr(part, field, column)

    def get(self, key: str) -> list[Any]:
        """Each vehicle's value of a setting."""
        return [vehicle.get(key) for vehicle in self.vehicles]

    def update(self, changes: Mapping[str, Iterable[Any]], which: ArrayLike | None = None) -> None:
        """For each key, a value for each chosen vehicle. If one is refused, none changes."""
        vehicles = [self.vehicles[index] for index in self._chosen(which)]
        columns = {key: _one_each(key, values, len(vehicles)) for key, values in changes.items()}
        owns = [
            {key: each[index] for key, each in columns.items()} for index in range(len(vehicles))
        ]
        specs = [vehicle.spec.changed(own) for vehicle, own in zip(vehicles, owns, strict=True)]
        for vehicle, spec, own in zip(vehicles, specs, owns, strict=True):
            vehicle._take_changes(spec, own)

    def reset(
        self,
        positions: ArrayLike,
        headings: ArrayLike = 0.0,
        speeds: ArrayLike = 0.0,
        which: ArrayLike | None = None,
    ) -> None:
        """Stands the chosen vehicles at or below `positions`, as `add_vehicle` would new ones.

        Each argument is one for all, or one for each. Unlike `teleport`, it does not seek room.
        """
        rows = self._rows()[self._chosen(which)]
        start = Start(
            _numbers("positions", positions, len(rows), 3),
            _numbers("headings", headings, len(rows)),
            _numbers("speeds", speeds, len(rows), limits=(-1e3, 1e3)),
        )
        if not self._tables.state.groups["wheel_count"][rows].all():
            raise ValueError("a vehicle with no wheels cannot stand: assign its position instead")
        if len(rows):
            restart(self._backend, self._rigs, rows, start)

    def _chosen(self, which: ArrayLike | None) -> Ints:
        count = len(self._rows())
        if which is None:
            return np.arange(count)
        try:
            indices = np.arange(count)[np.atleast_1d(which)] if np.size(which) else np.arange(0)
        except IndexError:
            raise ValueError(f"which must be indices below {count}, or a mask of {count}") from None
        if indices.ndim != 1 or np.bincount(indices).max(initial=0) > 1:
            raise ValueError("which must be a flat list that names no vehicle twice")
        return indices

    def _rows(self) -> Ints:
        if self._listed_at != self._tables.changes:
            rows = [vehicle._row for vehicle in self.vehicles]
            if not all(rows):
                raise RuntimeError("a vehicle of this fleet has been removed from its world")
            self._listed_at, self._listed = self._tables.changes, np.array(rows)
            self._named_wheels.clear()
        return self._listed


def _numbers(
    name: str, given: ArrayLike, *shape: int, limits: tuple[float, float] = (-math.inf, math.inf)
) -> Floats:
    """The given numbers, checked, as an array of that shape. One value or vector serves for all."""
    values = np.asarray(given, float)
    if values.shape not in (shape, shape[1:], (1, *shape[1:])):
        raise ValueError(f"{name} must have the shape {shape} or {shape[1:]}, not {values.shape}")
    for extreme in (values.min(), values.max()) if values.size else ():
        checks.finite(f"each of {name}", float(extreme), *limits)
    return np.broadcast_to(values, shape).copy()


def _one_each(key: str, values: Iterable[Any], count: int) -> list[Any]:
    given = values if isinstance(values, Iterable) and not isinstance(values, str) else ()
    listed = [each.tolist() if hasattr(each, "tolist") else each for each in given]
    if len(listed) != count:
        raise ValueError(f"{key}: give a list of {count} values, one for each chosen vehicle")
    return listed
