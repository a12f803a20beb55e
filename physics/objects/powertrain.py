"""What a vehicle's powertrain and brakes are doing, as `car.powertrain`."""

from typing import Any

import numpy as np

from physics.numerics import Floats
from physics.objects.group import WheelGroup
from physics.solver.outputs import VehicleOutput


def coupling_ratios(output: Any) -> tuple[Floats, Floats]:
    """Speed and torque, out over in, across the clutch: of one `VehicleOutput`, or of a table."""
    speed, load = output["engine_speed"], output["engine_load"]
    has_load = np.abs(load) > 1e-9
    return (
        output["driven_spin"] * output["ratio"] / np.maximum(speed, 1e-9) * (speed > 1.0),
        np.where(has_load, output["clutch_torque"] / np.where(has_load, load, 1.0), 1.0),
    )


class PowertrainView:
    """Read-only, in SI units. A part that the vehicle lacks reads as 0 or false."""

    __slots__ = ("_group",)

    def __init__(self, group: WheelGroup) -> None:
        self._group = group

    @property
    def has_engine(self) -> bool:
        """Whether an `[engine]`, of either kind, drives any wheel."""
        return bool(self._group._state.powertrain.params.present)

    @property
    def has_motors(self) -> bool:
        """Whether an axle or a wheel has a `[motor]`."""
        return bool(self._group._state.powertrain.fitted.has_motors)

    @property
    def peak_torque(self) -> float:
        """N m of the engine with its turbo; with no engine, of all the motors."""
        powertrain = self._group._state.powertrain
        if self.has_motors and not self.has_engine:
            return float(powertrain.fitted.motor_torque)
        return float(powertrain.params.engine.torque)

    @property
    def stalled(self) -> bool:
        return bool(self._output.stalled)

    @property
    def boost(self) -> float:
        """Pa above the air's pressure."""
        return float(self._output.boost)

    @property
    def ratio(self) -> float:
        """Turns of the gearbox's input per turn of the wheels; negative in reverse."""
        return float(self._output.ratio)

    @property
    def speed_ratio(self) -> float:
        """Across the clutch or converter: the gearbox's input speed over the engine's."""
        return float(coupling_ratios(self._output)[0])

    @property
    def torque_ratio(self) -> float:
        """Across the clutch or converter: the torque out over the torque in."""
        return float(coupling_ratios(self._output)[1])

    @property
    def lockup(self) -> float:
        """How far the converter's lock-up clutch has closed, 0 to 1."""
        return float(self._output.lockup)

    @property
    def low_range(self) -> bool:
        """Whether it is engaged. `controls.low_range` waits for a speed that allows it."""
        return bool(self._output.low_range)

    @property
    def centre_lock(self) -> bool:
        return bool(self._output.centre_lock)

    @property
    def axle_lock(self) -> bool:
        lockers = self._group._wheel_rows().drive.params.locker
        return bool(self._output.axle_lock and np.any(lockers))

    @property
    def hill_hold_active(self) -> bool:
        return bool(self._output.hill_hold_active)

    @property
    def cruise_active(self) -> bool:
        return bool(self._output.cruise_active)

    @property
    def fuel_energy(self) -> float:
        """J in the fuel burned since the vehicle was made."""
        return float(self._output.fuel_energy)

    @property
    def battery_energy(self) -> float:
        """J drawn since then, less what regeneration gave back."""
        return float(self._output.battery_energy)

    @property
    def loss(self) -> float:
        """J of those two that became heat before reaching the wheels."""
        return float(self._output.powertrain_loss)

    @property
    def brake_temperatures(self) -> Floats:
        """degC, for each wheel."""
        return self._of_wheels("brake_temperature")

    @property
    def brake_fades(self) -> Floats:
        """The share of each brake's friction that heat has taken."""
        return self._of_wheels("brake_fade")

    @property
    def regeneration(self) -> Floats:
        """N m at each wheel that a motor brakes in place of friction."""
        return self._of_wheels("regeneration")

    @property
    def _output(self) -> VehicleOutput:
        return self._group._tables.outputs.vehicles[self._group.body._live_row]

    def _of_wheels(self, name: str) -> Floats:
        group = self._group
        return np.array([getattr(group._wheel_output(i), name) for i in range(len(group.wheels))])
