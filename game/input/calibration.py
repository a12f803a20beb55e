"""Finds the axes of a wheel and its pedals, and their ends, by asking the driver to move each,
and then the direction of the wheel's force.
"""

from collections import deque
from collections.abc import Mapping
from typing import Any

from game.console import syntax, values
from game.input.bindings import SHIFTER_BUTTONS, WHEEL_BUTTONS
from game.input.devices import Device
from game.input.force_feedback import wheel_identity
from game.input.motor_check import MotorCheck
from game.input.wheel import PEDALS, WheelSettings, axis_reading, wheel_buttons
from physics.settings import SettingError

Axis = tuple[str, int]  # device, axis

_GEARS = {f"gear {gear}": f"gear {gear}" for gear in range(1, 8)} | {"gear r": "reverse"}
_MAIN_PEDALS = ("throttle", "brake", "handbrake")
_MAIN_STEPS = ("rest", "left", "right", *_MAIN_PEDALS, "shift up", "shift down")
STEPS = {
    "rest": "Press each pedal once. Then centre the wheel and let go of everything.",
    "left": "Turn the wheel fully left, and hold it.",
    "right": "Turn the wheel fully right, and hold it.",
    "throttle": "Press the throttle fully, and hold it.",
    "brake": "Press the brake fully, and hold it.",
    "handbrake": "Pull the handbrake lever fully, and hold it.",
    "shift up": "Hold the paddle that shifts up.",
    "shift down": "Hold the paddle that shifts down.",
    "force": "Centre the wheel and take your hands off it. Next turns it gently each way.",
    "clutch": "Press the clutch pedal fully, and hold it.",
    **{step: f"Put the H-pattern lever in {name}." for step, name in _GEARS.items()},
}
_REST_SAMPLES = 30  # frames over which a resting axis shows its noise
_MIN_TRAVEL = 0.25  # of the 2 from end to end
_MIN_DEAD_ZONE = 0.03


class Calibration:
    """Collects commands, to be run only at the end, so that cancelling changes nothing."""

    def __init__(self, devices: Mapping[str, Device]) -> None:
        self.commands: list[str] = []
        self._devices = devices
        self._steps = deque(_MAIN_STEPS)
        self._steps_done = 0
        self._motor_check: MotorCheck | None = None
        self._leftward = 0.0  # the change of the wheel's reading from centre to left
        self._recent: deque[dict[Axis, float]] = deque(maxlen=_REST_SAMPLES)
        self._rest: dict[Axis, float] = {}
        self._noise: dict[Axis, float] = {}
        self._steering: Axis | None = None
        self._taken: set[tuple[Axis, bool]] = set()  # with its direction: two pedals can share one
        self._buttons_taken: set[str] = set()
        self._held: set[tuple[str, int]] = set()  # device and button: at rest, or given a gear
        self._wheel_name = ""

    @classmethod
    def of_force(cls, devices: Mapping[str, Device], wheel: WheelSettings) -> "Calibration":
        """Only the last step, for a wheel whose axis is known."""
        if wheel.device not in devices:
            raise SettingError("no calibrated wheel is plugged in. Begin with 'calibrate'.")
        if not devices[wheel.device].has_motor:
            raise SettingError(f"{wheel.device} has no force feedback that SDL can drive.")
        calibration = cls(devices)
        calibration._steps = deque(["force"])
        calibration._steering = wheel.device, wheel.axis
        calibration._leftward = wheel.left - wheel.centre
        return calibration

    @classmethod
    def of_manual(cls, devices: Mapping[str, Device], wheel: WheelSettings) -> "Calibration":
        """The clutch pedal and an H-pattern shifter, which may be plugged into the wheel."""
        calibration = cls(devices)
        calibration._steps = deque(["rest", "clutch", *_GEARS])
        calibration._wheel_name = wheel.device
        return calibration

    @property
    def wheel(self) -> Device | None:
        return self._devices.get(self._steering[0]) if self._steering else None

    @property
    def is_pulsing(self) -> bool:
        return self._motor_check is not None

    @property
    def force(self) -> float:
        """For the motor of `wheel`."""
        return self._motor_check.force if self._motor_check else 0.0

    @property
    def progress(self) -> tuple[int, int]:
        """This step's number, and the last one's."""
        return self._steps_done + 1, self._steps_done + len(self._steps)

    @property
    def step(self) -> str | None:
        return self._steps[0] if self._steps else None

    def watch(self) -> None:
        """Call it every frame."""
        self._recent.append(self._readings())

    def pulse(self, has_focus: bool, dt: float) -> None:
        """Call it every frame. After a `SettingError` the step can be tried again."""
        check, self._motor_check = self._motor_check, None
        if check is None or self._steering is None:
            return
        reading = axis_reading(self._devices, *self._steering)
        if reading is None or not has_focus:
            raise SettingError("the wheel was unplugged, or the window lost focus.")
        check.update(reading, dt)
        if check.sign:
            name, axis = self._steering
            wheel = wheel_identity(self._devices[name], axis)
            invert = check.sign * self._leftward < 0
            self._set("feedback", invert=invert, checked_wheel=wheel, checked_sign=check.sign)
            self._end_step()
        else:
            self._motor_check = check

    def accept(self) -> None:
        """Takes what is being held as the answer to this step."""
        step = self._steps[0]
        if step == "force":  # `pulse` ends it
            self._motor_check = self._motor_check or MotorCheck()
            return
        if step == "rest":
            self._accept_rest()
        elif step in ("left", "right"):
            self._accept_steering(step)
        elif step in PEDALS:
            self._accept_pedal(step)
        elif step in _GEARS:
            self._accept_gear(step)
        else:
            self._accept_paddle(step)
        self._end_step()

    def skip(self) -> None:
        step = self._steps[0]
        if step in ("rest", "right"):
            raise SettingError(f"this step is needed. {STEPS[step]}")
        self._end_step()
        if step == "left":
            self._set("wheel", device="")
            self._steps = deque(_MAIN_PEDALS)
        elif step == "gear 1":
            self._steps.clear()
        elif step in PEDALS:
            self._set(f"pedal.{step}", device="")

    def _end_step(self) -> None:
        self._steps.popleft()
        self._steps_done += 1
        self._motor_check = None

    def _readings(self) -> dict[Axis, float]:
        return {
            (name, axis): reading
            for name, device in self._devices.items()
            for axis, reading in enumerate(device.axes())
        }

    def _accept_rest(self) -> None:
        now = self._readings()
        if not now:
            raise SettingError("no controller is plugged in. Plug in the wheel and the pedals.")
        for axis, reading in now.items():
            # Readings far from the present one are the last of a movement, not noise.
            seen = [frame[axis] for frame in self._recent if axis in frame]
            still = [reading, *(each for each in seen if abs(each - reading) < _MIN_TRAVEL / 2)]
            self._rest[axis] = sum(still) / len(still)
            self._noise[axis] = max(still) - min(still)
        self._buttons_taken = {
            name for each in self._devices.values() for name in wheel_buttons(each)
        }
        self._held = self._held_buttons()

    def _held_buttons(self) -> set[tuple[str, int]]:
        return {(name, button) for name, each in self._devices.items() for button in each.buttons()}

    def _accept_gear(self, command: str) -> None:
        held = self._held_buttons() - self._held
        if len(held) != 1:
            raise SettingError(f"one new button must be held. {STEPS[command]}")
        name, button = next(iter(held))
        is_on_wheel = name == self._wheel_name
        names = WHEEL_BUTTONS if is_on_wheel else SHIFTER_BUTTONS
        if button >= len(names):
            raise SettingError(f"only the first {len(names)} buttons of {name} can be bound.")
        self._held |= held
        self._set("shifter", device="" if is_on_wheel else name)
        self.commands.append(syntax.join(["bind", names[button], f"+{command}"]))

    def _moved(self, among: list[Axis]) -> tuple[Axis, float]:
        """The axis furthest from rest in a direction that has no job yet, and its reading."""
        now = self._readings()
        moves = {axis: now[axis] - self._rest[axis] for axis in among if axis in now}
        free = [axis for axis, move in moves.items() if (axis, move > 0) not in self._taken]
        axis = max(free, key=lambda each: abs(moves[each]), default=None)
        if axis is None or abs(moves[axis]) < _MIN_TRAVEL:
            raise SettingError(f"nothing new has moved. {STEPS[self._steps[0]]}")
        self._taken.add((axis, moves[axis] > 0))
        return axis, now[axis]

    def _accept_steering(self, side: str) -> None:
        axis, reading = self._moved([self._steering] if self._steering else list(self._rest))
        if self._steering is None:
            self._set("wheel", device=axis[0], axis=axis[1], centre=self._rest[axis])
            self._set("feedback", checked_wheel="", checked_sign=0)
            self._leftward = reading - self._rest[axis]
            if self._devices[axis[0]].has_motor:
                self._steps.append("force")
        self._steering = axis
        self._set("wheel", **{side: reading})

    def _accept_pedal(self, pedal: str) -> None:
        axis, full = self._moved(list(self._rest))
        rest = self._rest[axis]
        dead_zone = min(max(1.5 * self._noise[axis] / abs(full - rest), _MIN_DEAD_ZONE), 0.45)
        self._set(
            f"pedal.{pedal}",
            device=axis[0],
            axis=axis[1],
            rest=rest,
            full=full,
            dead_zone=dead_zone,
        )

    def _accept_paddle(self, command: str) -> None:
        held = wheel_buttons(self.wheel) - self._buttons_taken if self.wheel else set()
        if len(held) != 1:
            raise SettingError(f"hold one button of the wheel. {STEPS[command]}")
        self._buttons_taken |= held
        self.commands.append(syntax.join(["bind", held.pop(), command]))

    def _set(self, group: str, **settings: Any) -> None:
        for key, value in settings.items():
            shown = values.show(round(value, 4) if isinstance(value, float) else value)
            self.commands.append(f"{group}.{key} {shown}")
