"""Reads a gamepad through SDL's standard layout."""

import enum
from dataclasses import dataclass

from game.input.analogue import shape
from game.input.bindings import PAD_BUTTONS
from game.input.devices import Device
from game.session.driver_input import Demand
from physics.settings import setting

_END_ZONE = 0.02  # worn sticks and triggers stop short of their ends


class PadAxis(enum.IntEnum):
    """In SDL's order. A stick reads positive to the right and down."""

    NONE = -1
    LEFT_X = 0
    LEFT_Y = 1
    RIGHT_X = 2
    RIGHT_Y = 3
    LEFT_TRIGGER = 4
    RIGHT_TRIGGER = 5


@dataclass(frozen=True)
class PadSettings:
    steer_axis: PadAxis = setting(PadAxis.LEFT_X, "The axis that steers")
    throttle_axis: PadAxis = setting(PadAxis.RIGHT_TRIGGER, "Throttle; a stick is pushed up")
    brake_axis: PadAxis = setting(PadAxis.LEFT_TRIGGER, "Brake; a stick is pulled down")
    handbrake_axis: PadAxis = setting(PadAxis.NONE, "Handbrake; a stick is pulled down")
    steer_dead_zone: float = setting(
        0.12, "Share of the stick's travel that is ignored", "", 0, 0.8
    )
    steer_curve: float = setting(
        1.5, "Power of the response; over 1 is finer near centre", "", 0.2, 4
    )
    trigger_dead_zone: float = setting(
        0.05, "Share of a trigger's travel that is ignored", "", 0, 0.8
    )
    trigger_curve: float = setting(1.2, "Power of the triggers' response", "", 0.2, 4)
    rumble: float = setting(0.7, "Strength of the rumble", "", 0, 1)


def read_pad(pad: Device, settings: PadSettings) -> Demand:
    def reading(axis: PadAxis) -> float:
        return 0.0 if axis is PadAxis.NONE else pad.pad_axis(axis)

    def pedal(axis: PadAxis, stick_direction: int) -> float:
        is_stick = axis < PadAxis.LEFT_TRIGGER
        travel = max(reading(axis) * (stick_direction if is_stick else 1), 0.0)
        dead_zone = settings.steer_dead_zone if is_stick else settings.trigger_dead_zone
        return shape(travel, dead_zone, settings.trigger_curve, _END_ZONE)

    leftward = -reading(settings.steer_axis)
    return Demand(
        throttle=pedal(settings.throttle_axis, -1),
        brake=pedal(settings.brake_axis, 1),
        handbrake=pedal(settings.handbrake_axis, 1),
        steer=shape(leftward, settings.steer_dead_zone, settings.steer_curve, _END_ZONE),
    )


def pad_buttons(pad: Device) -> set[str]:
    return {name for button, name in enumerate(PAD_BUTTONS) if pad.pad_button(button)}
