"""The force on a steering wheel, from the aligning moment of the steered tyres."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass

import physics
from game.console import Live, Registry
from game.input.devices import Device
from game.input.wheel import WheelSettings
from physics import STANDARD_GRAVITY
from physics.numerics import clamp
from physics.settings import setting

GENTLE = 0.18  # of the motor's strength: the most that is used in an unchecked direction

_TRAIL = 0.12  # of the wheel's radius: the lever at which a tyre's moment peaks
_FADE_IN = 0.5  # s; after a pause the wheel must not be snatched from the hands
_STOP_STIFFNESS = 15.0  # full force this far past the car's lock: 1/15 of it
_CLIPPING_MEMORY = 3.0  # s


@dataclass(frozen=True)
class FeedbackSettings:
    gain: float = setting(0.7, "Share of the motor's strength at the limit of grip", "", 0, 5)
    cap: float = setting(0.8, "The most of the motor's strength that is ever used", "", 0, 1)
    damping: float = setting(0.05, "Force against turning, per lock a second", "", 0, 1)
    invert: bool = setting(False, "For a wheel that pulls into turns and not back to centre")
    checked_wheel: str = setting("", "The wheel whose direction of force calibration has found")
    checked_sign: int = setting(
        0, "1 if a positive force raises that wheel's reading, -1 if it lowers it", "", -1, 1
    )


def wheel_identity(device: Device, axis: int) -> str:
    """What a check holds for. Models can share a name, and each system has its own driver."""
    return f"{device.name} ({device.usb_id}), axis {axis}, on {sys.platform}"


class ForceFeedback:
    def __init__(
        self, registry: Registry, wheel: Live[WheelSettings], devices: Mapping[str, Device]
    ) -> None:
        self._wheel, self._devices = wheel, devices
        self.settings = registry.declare("feedback", FeedbackSettings)
        self.force = 0.0  # share of the motor's strength, positive left
        self.clipping = 0.0  # share of recent time in which the cap hid detail
        self._faded_in = 0.0
        self._steer: float | None = None

    @property
    def is_checked(self) -> bool:
        """Whether what calibration found shows that the force now acts the right way round."""
        settings, wheel = self.settings.value, self._wheel.value
        device = self._devices.get(wheel.device)
        if device is None or settings.checked_wheel != wheel_identity(device, wheel.axis):
            return False
        leftward = settings.checked_sign * (wheel.left - wheel.centre)
        return leftward < 0 if settings.invert else leftward > 0

    def release(self) -> None:
        self.force = self._faded_in = 0.0
        self._steer = None

    def update(self, car: physics.Vehicle, steer: float, dt: float) -> None:
        """`steer` is the rim's place as a share of the car's lock; past the lock it exceeds 1."""
        settings = self.settings.value
        steered = [wheel for wheel in car.wheels if wheel.steered]
        static_load = car.mass * STANDARD_GRAVITY / max(len(car.wheels), 1)
        full_scale = sum(static_load * _TRAIL * wheel.radius for wheel in steered) or math.inf
        road = settings.gain * sum(wheel.aligning_moment for wheel in steered) / full_scale
        cap = settings.cap if self.is_checked else min(settings.cap, GENTLE)
        is_clipping = abs(road) > cap
        self.clipping += (is_clipping - self.clipping) * (1 - math.exp(-dt / _CLIPPING_MEMORY))

        turning = (steer - self._steer) / dt if self._steer is not None and dt > 0 else 0.0
        self._steer = steer
        stop = _STOP_STIFFNESS * (clamp(steer, -1.0, 1.0) - steer)
        self._faded_in = min(self._faded_in + dt / _FADE_IN, 1.0)
        wanted = road + stop - settings.damping * turning
        force = clamp(wanted, -cap, cap) * self._faded_in
        self.force = force if math.isfinite(force) else 0.0

    @property
    def motor_force(self) -> float:
        return -self.force if self.settings.value.invert else self.force
