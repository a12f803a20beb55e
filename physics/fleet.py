"""Many vehicles read and driven at once, as arrays with a row for each."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from physics import channels
from physics.chassis.rigid_body import BodyState
from physics.records import Floats, Ints, as_bytes, offset_of
from physics.settings import suggestion
from physics.vehicle import Vehicle

# Position, axes, velocity and angular velocity lie together, so one pass fetches them.
_MOTION = slice(offset_of(BodyState, "position"), offset_of(BodyState, "mass"))
_WHEEL_CHANNELS = {each.name: each for each in channels.WHEEL}


class Fleet:
    """Costs about as much for 200 vehicles as their own properties do for five."""

    def __init__(self, vehicles: Iterable[Vehicle]) -> None:
        self.vehicles = tuple(vehicles)
        if len({vehicle.world for vehicle in self.vehicles}) != 1:
            raise ValueError("a fleet needs at least one vehicle, and all in the same world")
        self.world = self.vehicles[0].world
        self._listed_at, self._listed = -1, np.zeros(0, np.int64)

    def motion(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Copies of `position`, `rotation`, `velocity` and `angular_velocity`."""
        copies = as_bytes(self.world._tables.state.bodies)[self._rows(), _MOTION]
        vectors = copies.view(np.float64).reshape(-1, 6, 3)
        position, velocity, angular_velocity = (vectors[:, index].copy() for index in (0, 4, 5))
        return position, vectors[:, 1:4].copy().transpose(0, 2, 1), velocity, angular_velocity

    def wheels(self, channel: str) -> Floats:
        """A telemetry channel such as "load", for each vehicle's wheels in turn."""
        if channel not in _WHEEL_CHANNELS:
            names = ", ".join(_WHEEL_CHANNELS)
            hint = suggestion(str(channel), _WHEEL_CHANNELS) or f" There are: {names}."
            raise ValueError(f"a wheel has no channel {channel!r}.{hint}")
        rows, state = self._rows(), self.world._tables.state
        firsts, counts = state.groups["first_wheel"][rows], state.groups["wheel_count"][rows]
        wheel_rows = np.repeat(firsts + counts - counts.cumsum(), counts) + np.arange(counts.sum())
        return np.asarray(
            _WHEEL_CHANNELS[channel].read(np.asarray(state.wheels))[wheel_rows], float
        )

    def control(self, controls: ArrayLike) -> None:
        """Rows of throttle, brake and steer. They are clamped, and NaN raises `ValueError`."""
        values = np.asarray(controls, float)
        if values.shape != (len(self.vehicles), 3) or np.isnan(values).any():
            raise ValueError("give a throttle, a brake and a steer for each vehicle, and no NaN")
        values = np.minimum(np.maximum(values, (0.0, 0.0, -1.0)), 1.0)
        rows, tables = self._rows(), self.world._tables
        groups, changed = np.asarray(tables.state.groups), np.zeros(len(rows), bool)
        for name, column in zip(("throttle", "brake", "steer"), values.T, strict=True):
            changed |= groups[name][rows] != column
            groups[name][rows] = column
        tables.wake(rows[changed])

    def _rows(self) -> Ints:
        if self._listed_at != self.world._changes:
            rows = [vehicle._row for vehicle in self.vehicles]
            if not all(rows):
                raise RuntimeError("a vehicle of this fleet has been removed from its world")
            self._listed_at, self._listed = self.world._changes, np.array(rows)
        return self._listed
