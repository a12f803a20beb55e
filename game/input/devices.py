"""Gamepads, wheels and pedals through SDL, which has the mappings and force that Panda3D lacks."""

import ctypes
import importlib
import warnings
from collections.abc import Callable
from typing import Any


class _Sdl:
    """The `sdl2` module, imported at its first use: a capture never pays the 0.2 s."""

    def __getattr__(self, name: str) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it announces which library it loaded
            value = getattr(importlib.import_module("sdl2"), name)
        setattr(self, name, value)
        return value


sdl2 = _Sdl()

# Every force and rumble lapses after this unless renewed, so a hung or killed program lets go.
EFFECT_MS = 200

_AXIS_FULL = 32767


class Device:
    """One open device. Axes run from -1 to 1."""

    def __init__(self, index: int, name: str) -> None:
        self.name = name
        self._joystick = sdl2.SDL_JoystickOpen(index)
        kind = sdl2.SDL_JoystickGetDeviceType(index)
        is_pad = sdl2.SDL_IsGameController(index) and kind != sdl2.SDL_JOYSTICK_TYPE_WHEEL
        self._pad = sdl2.SDL_GameControllerOpen(index) if is_pad else None
        self._motor: ForceMotor | None = None
        self._motor_was_sought = False

    @property
    def is_pad(self) -> bool:
        return bool(self._pad)

    @property
    def motor(self) -> "ForceMotor | None":
        if not self._motor_was_sought:
            self._motor, self._motor_was_sought = ForceMotor.open(self._joystick), True
        return self._motor

    def axes(self) -> list[float]:
        count = sdl2.SDL_JoystickNumAxes(self._joystick)
        return [_unit(sdl2.SDL_JoystickGetAxis(self._joystick, axis)) for axis in range(count)]

    def buttons(self) -> set[int]:
        count = sdl2.SDL_JoystickNumButtons(self._joystick)
        return {each for each in range(count) if sdl2.SDL_JoystickGetButton(self._joystick, each)}

    def hat(self) -> int:
        """Bits for up, right, down and left."""
        has_hat = sdl2.SDL_JoystickNumHats(self._joystick) > 0
        return int(sdl2.SDL_JoystickGetHat(self._joystick, 0)) if has_hat else 0

    def pad_axis(self, axis: int) -> float:
        return _unit(sdl2.SDL_GameControllerGetAxis(self._pad, axis))

    def pad_button(self, button: int) -> bool:
        return bool(sdl2.SDL_GameControllerGetButton(self._pad, button))

    def rumble(self, heavy: float, light: float) -> None:
        strengths = round(heavy * 0xFFFF), round(light * 0xFFFF)
        sdl2.SDL_JoystickRumble(self._joystick, *strengths, EFFECT_MS)

    def close(self) -> None:
        self.rumble(0, 0)
        if self._motor:
            self._motor.close()
        if self._pad:
            sdl2.SDL_GameControllerClose(self._pad)
        sdl2.SDL_JoystickClose(self._joystick)


class ForceMotor:
    """A wheel's constant-force effect."""

    def __init__(self, haptic: object) -> None:
        self._haptic = haptic
        self._effect = sdl2.SDL_HapticEffect()
        self._effect.type = sdl2.SDL_HAPTIC_CONSTANT
        self._effect.constant.direction.type = sdl2.SDL_HAPTIC_STEERING_AXIS
        self._effect.constant.length = EFFECT_MS
        self._id = sdl2.SDL_HapticNewEffect(haptic, ctypes.byref(self._effect))

    @classmethod
    def open(cls, joystick: object) -> "ForceMotor | None":
        haptic = sdl2.SDL_HapticOpenFromJoystick(joystick)
        if not haptic:
            return None
        if sdl2.SDL_HapticQuery(haptic) & sdl2.SDL_HAPTIC_CONSTANT:
            sdl2.SDL_HapticSetAutocenter(haptic, 0)
            motor = cls(haptic)
            if motor._id >= 0:
                return motor
        sdl2.SDL_HapticClose(haptic)
        return None

    def push(self, force: float) -> None:
        """A share of the motor's strength. Positive turns the wheel to the left."""
        self._effect.constant.level = round(force * _AXIS_FULL)
        sdl2.SDL_HapticUpdateEffect(self._haptic, self._id, ctypes.byref(self._effect))
        sdl2.SDL_HapticRunEffect(self._haptic, self._id, 1)

    def close(self) -> None:
        self.push(0.0)
        sdl2.SDL_HapticClose(self._haptic)


class Devices:
    """What is plugged in now, by name. Until `start`, nothing is."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self.by_name: dict[str, Device] = {}
        self._by_instance: dict[int, Device] = {}
        self._tell = tell
        self._started: list[int] = []  # subsystems

    def start(self) -> None:
        try:
            sdl2.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")
        except (ImportError, RuntimeError) as error:
            self._tell(f"Controllers are unavailable: {error}")
            return
        sdl2.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")  # SDL has no window
        # Force feedback is optional: some systems have pads and no haptic driver.
        wanted = sdl2.SDL_INIT_GAMECONTROLLER, sdl2.SDL_INIT_HAPTIC
        self._started = [each for each in wanted if sdl2.SDL_InitSubSystem(each) == 0]
        if sdl2.SDL_INIT_GAMECONTROLLER not in self._started:
            self._tell(f"Controllers are unavailable: {_text(sdl2.SDL_GetError())}")

    def poll(self) -> None:
        if not self._started:
            return
        sdl2.SDL_JoystickUpdate()
        sdl2.SDL_FlushEvents(sdl2.SDL_FIRSTEVENT, sdl2.SDL_LASTEVENT)  # only state is read
        indices = range(sdl2.SDL_NumJoysticks())
        present = {sdl2.SDL_JoystickGetDeviceInstanceID(index): index for index in indices}
        for instance in self._by_instance.keys() - present.keys():
            self._tell(f"Unplugged: {self._close(instance)}")
        for instance in sorted(present.keys() - self._by_instance.keys()):
            self._open(instance, present[instance])

    def close(self) -> None:
        for instance in list(self._by_instance):
            self._close(instance)
        while self._started:
            sdl2.SDL_QuitSubSystem(self._started.pop())

    def _open(self, instance: int, index: int) -> None:
        model = name = _text(sdl2.SDL_JoystickNameForIndex(index)) or "Controller"
        twins = 1
        while name in self.by_name:
            twins += 1
            name = f"{model} ({twins})"
        self._by_instance[instance] = self.by_name[name] = Device(index, name)
        self._tell(f"Plugged in: {name}")

    def _close(self, instance: int) -> str:
        device = self._by_instance.pop(instance)
        device.close()
        del self.by_name[device.name]
        return device.name


def _unit(reading: int) -> float:
    return max(reading / _AXIS_FULL, -1.0)


def _text(raw: bytes | None) -> str:
    return (raw or b"").decode(errors="replace").strip()
