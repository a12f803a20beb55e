"""Reads a calibrated steering wheel and its pedals, which may be separate devices."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from game.console import Live, Registry
from game.input.analogue import shape
from game.input.bindings import SHIFTER_BUTTONS, WHEEL_BUTTONS, WHEEL_HAT
from game.input.devices import Device
from game.session.driver_input import Demand
from physics.numerics import clamp
from physics.settings import setting

PEDALS = ("throttle", "brake", "handbrake", "clutch")


@dataclass(frozen=True)
class WheelSettings:
    device: str = setting("", "The steering wheel's name; empty for none")
    axis: int = setting(0, "Its axis, counted from 0", "", 0, 63)
    left: float = setting(-1.0, "The reading at the left stop", "", -1, 1)
    centre: float = setting(0.0, "The reading straight ahead", "", -1, 1)
    right: float = setting(1.0, "The reading at the right stop", "", -1, 1)
    range: float = setting(900.0, "Its rotation from stop to stop", "deg", 40, 2880)
    lock: float = setting(900.0, "Rotation from the car's lock to its other", "deg", 40, 2880)


@dataclass(frozen=True)
class PedalSettings:
    device: str = setting("", "The device's name; empty for none")
    axis: int = setting(0, "Its axis, counted from 0", "", 0, 63)
    rest: float = setting(-1.0, "The reading when released", "", -1, 1)
    full: float = setting(1.0, "The reading when fully pressed", "", -1, 1)
    dead_zone: float = setting(0.03, "Share of travel ignored at each end", "", 0, 0.45)
    curve: float = setting(1.0, "Power of the response", "", 0.2, 4)


@dataclass(frozen=True)
class ShifterSettings:
    device: str = setting("", "An H-pattern shifter that is a device of its own; empty for none")


class Pedal:
    def __init__(self, settings: Live[PedalSettings]) -> None:
        self.settings = settings
        self._seen_at_rest_on: Device | None = None

    def read(self, devices: Mapping[str, Device]) -> float:
        pedal = self.settings.value
        reading = axis_reading(devices, pedal.device, pedal.axis)
        if reading is None or pedal.full == pedal.rest:
            return 0.0
        travel = max((reading - pedal.rest) / (pedal.full - pedal.rest), 0.0)
        pressed = shape(travel, pedal.dead_zone, pedal.curve, pedal.dead_zone)
        # Many pedals read mid-travel from plugging in until they first move.
        if pressed == 0:
            self._seen_at_rest_on = devices[pedal.device]
        return pressed if self._seen_at_rest_on is devices[pedal.device] else 0.0


class WheelRig:
    def __init__(self, registry: Registry) -> None:
        self.settings = registry.declare("wheel", WheelSettings)
        self.shifter = registry.declare("shifter", ShifterSettings)
        self.pedals = {
            name: Pedal(registry.declare(f"pedal.{name}", PedalSettings)) for name in PEDALS
        }

    def uses(self, device: Device) -> bool:
        pedals = [pedal.settings.value.device for pedal in self.pedals.values()]
        return device.name in (self.settings.value.device, self.shifter.value.device, *pedals)

    def steer(self, devices: Mapping[str, Device]) -> float:
        """As a share of the car's lock, positive left. Past the lock it exceeds 1."""
        wheel = self.settings.value
        reading = axis_reading(devices, wheel.device, wheel.axis)
        if reading is None:
            return 0.0
        offset = reading - wheel.centre
        is_left = offset * (wheel.left - wheel.centre) > 0
        span = abs((wheel.left if is_left else wheel.right) - wheel.centre)
        turned = math.copysign(offset / span, 1 if is_left else -1) if span else 0.0
        return turned * wheel.range / min(wheel.lock, wheel.range)

    def read(self, devices: Mapping[str, Device]) -> Demand:
        pedals = {name: pedal.read(devices) for name, pedal in self.pedals.items()}
        return Demand(steer=clamp(self.steer(devices), -1.0, 1.0), **pedals)


def wheel_buttons(wheel: Device) -> set[str]:
    hat = wheel.hat()
    pressed = {WHEEL_BUTTONS[each] for each in wheel.buttons() if each < len(WHEEL_BUTTONS)}
    return pressed | {name for bit, name in enumerate(WHEEL_HAT) if hat >> bit & 1}


def shifter_buttons(shifter: Device) -> set[str]:
    return {SHIFTER_BUTTONS[each] for each in shifter.buttons() if each < len(SHIFTER_BUTTONS)}


def axis_reading(devices: Mapping[str, Device], name: str, axis: int) -> float | None:
    axes = devices[name].axes() if name in devices else []
    return axes[axis] if axis < len(axes) else None
