"""Many vehicles read and driven at once, as arrays with a row for each."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from physics.chassis.rigid_body import BodyState
from physics.numerics import Floats, Ints
from physics.numerics.records import as_bytes, field_at
from physics.objects.vehicle import Vehicle
from physics.objects.wheel_channels import WHEEL
from physics.settings import suggestion

# Position, axes, velocity and angular velocity lie together, so one pass fetches them.
_MOTION = slice(field_at(BodyState, "position")[1], field_at(BodyState, "mass")[1])
_WHEEL_CHANNELS = {each.name: each for each in WHEEL}


class Fleet:
    """Costs about as much for 200 vehicles as their own properties do for five."""

    def __init__(self, vehicles: Iterable[Vehicle]) -> None:
        self.vehicles = tuple(vehicles)
        if len({vehicle.world for vehicle in self.vehicles}) != 1:
            raise ValueError("a fleet needs at least one vehicle, and all in the same world")
        self.world, self._tables = self.vehicles[0].world, self.vehicles[0]._tables
        self._listed_at, self._listed = -1, np.zeros(0, np.int64)

    def motion(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Copies of `position`, `rotation`, `velocity` and `angular_velocity`."""
        copies = as_bytes(self._tables.state.bodies)[self._rows(), _MOTION]
        vectors = copies.view(np.float64).reshape(-1, 6, 3)
        position, velocity, angular_velocity = (vectors[:, index].copy() for index in (0, 4, 5))
        return position, vectors[:, 1:4].copy().transpose(0, 2, 1), velocity, angular_velocity

    def wheels(self, channel: str) -> Floats:
        """A telemetry channel such as "load", for each vehicle's wheels in turn."""
        if channel not in _WHEEL_CHANNELS:
            names = ", ".join(_WHEEL_CHANNELS)
            hint = suggestion(str(channel), _WHEEL_CHANNELS) or f" There are: {names}."
            raise ValueError(f"a wheel has no channel {channel!r}.{hint}")
        column = _WHEEL_CHANNELS[channel].read(self._tables.outputs.wheels)
        return np.asarray(column[self._tables.wheel_rows(self._rows())], float)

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

    def _rows(self) -> Ints:
        if self._listed_at != self._tables.changes:
            rows = [vehicle._row for vehicle in self.vehicles]
            if not all(rows):
                raise RuntimeError("a vehicle of this fleet has been removed from its world")
            self._listed_at, self._listed = self._tables.changes, np.array(rows)
        return self._listed
