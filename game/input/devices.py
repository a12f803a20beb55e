"""Gamepads, wheels and pedals through SDL, which has the mappings and force that Panda3D lacks."""

import contextlib
import ctypes
import importlib
import warnings
from collections.abc import Callable, Iterator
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

# A force lapses after this unless renewed, so a wheel lets go of a hung or killed program. SDL
# itself times a rumble, and only while it is polled.
EFFECT_MS = 200

_AXIS_FULL = 32767
_CURE = "Close other programs that use it, check its driver, and plug it in again."


class DeviceError(Exception):
    """SDL has refused a call. The message is its reason."""

    def __init__(self) -> None:
        super().__init__(_text(sdl2.SDL_GetError()).rstrip(".") or "no reason was given")


class Device:
    """One open device. Axes run from -1 to 1."""

    def __init__(self, index: int, name: str, warn: Callable[[str], None]) -> None:
        self.name = name
        self._warn = warn
        self._refused: set[str] = set()
        self._joystick = _opened(sdl2.SDL_JoystickOpen(index))
        vendor = sdl2.SDL_JoystickGetVendor(self._joystick)
        self.usb_id = f"{vendor:04x}:{sdl2.SDL_JoystickGetProduct(self._joystick):04x}"
        kind = sdl2.SDL_JoystickGetDeviceType(index)
        self._pad = None
        if sdl2.SDL_IsGameController(index) and kind != sdl2.SDL_JOYSTICK_TYPE_WHEEL:
            with self._asking("to open as a gamepad"):
                self._pad = _opened(sdl2.SDL_GameControllerOpen(index))
        self._motor: ForceMotor | None = None
        self._motor_was_sought = False

    @property
    def is_pad(self) -> bool:
        return bool(self._pad)

    @property
    def kind(self) -> str:
        return "gamepad" if self.is_pad else "wheel or pedals"

    @property
    def has_motor(self) -> bool:
        if not self._motor_was_sought:
            self._motor_was_sought = True
            with self._asking("force feedback"):
                if _checked(sdl2.SDL_JoystickIsHaptic(self._joystick)):
                    self._motor = ForceMotor(self._joystick)
            if self._motor:
                with self._asking("to turn off its centring spring"):
                    self._motor.end_centring()
        return self._motor is not None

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
        if sdl2.SDL_JoystickHasRumble(self._joystick):
            strengths = round(heavy * 0xFFFF), round(light * 0xFFFF)
            with self._asking("to rumble"):
                _checked(sdl2.SDL_JoystickRumble(self._joystick, *strengths, EFFECT_MS))

    def push(self, force: float) -> None:
        """A share of the motor's strength. Which way is positive differs among wheels."""
        if self.has_motor and self._motor:
            with self._asking("a force"):
                self._motor.push(force)

    def close(self) -> None:
        self._warn = lambda _: None  # an unplugged device refuses everything
        self.rumble(0, 0)
        if self._motor:
            self.push(0.0)
            self._motor.close()
        if self._pad:
            sdl2.SDL_GameControllerClose(self._pad)
        sdl2.SDL_JoystickClose(self._joystick)

    @contextlib.contextmanager
    def _asking(self, request: str) -> Iterator[None]:
        """Tells the user of each kind of refusal once."""
        try:
            yield
        except DeviceError as error:
            if request not in self._refused:
                self._refused.add(request)
                self._warn(f"{self.name} refused {request}: {error}. {_CURE}")


class ForceMotor:
    """A wheel's constant-force effect."""

    def __init__(self, joystick: object) -> None:
        self._haptic = _opened(sdl2.SDL_HapticOpenFromJoystick(joystick))
        self._effect = sdl2.SDL_HapticEffect()
        self._effect.type = sdl2.SDL_HAPTIC_CONSTANT
        self._effect.constant.direction.type = sdl2.SDL_HAPTIC_STEERING_AXIS
        self._effect.constant.length = EFFECT_MS
        try:
            self._id = _checked(sdl2.SDL_HapticNewEffect(self._haptic, ctypes.byref(self._effect)))
        except DeviceError:
            self.close()
            raise

    def end_centring(self) -> None:
        if sdl2.SDL_HapticQuery(self._haptic) & sdl2.SDL_HAPTIC_AUTOCENTER:
            _checked(sdl2.SDL_HapticSetAutocenter(self._haptic, 0))

    def push(self, force: float) -> None:
        """If the new level is refused, the old one is not run again, and so it lapses."""
        self._effect.constant.level = round(force * _AXIS_FULL)
        _checked(sdl2.SDL_HapticUpdateEffect(self._haptic, self._id, ctypes.byref(self._effect)))
        _checked(sdl2.SDL_HapticRunEffect(self._haptic, self._id, 1))

    def close(self) -> None:
        sdl2.SDL_HapticClose(self._haptic)


class Devices:
    """What is plugged in now, by name. Until `start`, nothing is."""

    def __init__(self, tell: Callable[[str], None], warn: Callable[[str], None]) -> None:
        self.by_name: dict[str, Device] = {}
        self._by_instance: dict[int, Device | None] = {}  # None for one that would not open
        self._tell, self._warn = tell, warn
        self._started: list[int] = []  # subsystems

    @property
    def is_started(self) -> bool:
        return bool(self._started)

    def start(self) -> None:
        try:
            sdl2.SDL_SetHint(b"SDL_NO_SIGNAL_HANDLERS", b"1")
        except (ImportError, RuntimeError) as error:
            self._warn(f"Controllers are unavailable: {error}")
            return
        sdl2.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")  # SDL has no window
        # On Windows this driver can stop reporting an Xbox pad. XInput then reads them.
        sdl2.SDL_SetHint(b"SDL_JOYSTICK_RAWINPUT", b"0")
        for subsystem, subject in [
            (sdl2.SDL_INIT_GAMECONTROLLER, "Controllers are"),
            (sdl2.SDL_INIT_HAPTIC, "Force feedback is"),
        ]:
            try:
                _checked(sdl2.SDL_InitSubSystem(subsystem))
            except DeviceError as error:
                self._warn(f"{subject} unavailable: {error}.")
                return
            self._started.append(subsystem)

    def poll(self) -> None:
        if not self.is_started:
            return
        sdl2.SDL_JoystickUpdate()
        sdl2.SDL_FlushEvents(sdl2.SDL_FIRSTEVENT, sdl2.SDL_LASTEVENT)  # only state is read
        indices = range(sdl2.SDL_NumJoysticks())
        present = {sdl2.SDL_JoystickGetDeviceInstanceID(index): index for index in indices}
        for instance in self._by_instance.keys() - present.keys():
            if name := self._close(instance):
                self._tell(f"Unplugged: {name}")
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
        try:
            self._by_instance[instance] = self.by_name[name] = Device(index, name, self._warn)
        except DeviceError as error:
            self._by_instance[instance] = None
            self._warn(f"{name} cannot be opened: {error}. {_CURE}")
        else:
            self._tell(f"Plugged in: {name}")

    def _close(self, instance: int) -> str | None:
        device = self._by_instance.pop(instance)
        if device is None:
            return None
        device.close()
        del self.by_name[device.name]
        return device.name


def default_sound_device() -> str:
    """Its name, or none where the system gives none, as plain ALSA does."""
    name = ctypes.c_char_p()
    if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO) == 0:
        sdl2.SDL_GetDefaultAudioInfo(
            ctypes.byref(name), ctypes.byref(sdl2.SDL_AudioSpec(0, 0, 0, 0)), 0
        )
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
    return _text(name.value)


def _checked(code: int) -> int:
    if code < 0:
        raise DeviceError
    return code


def _opened(pointer: object) -> object:
    if not pointer:
        raise DeviceError
    return pointer


def _unit(reading: int) -> float:
    return max(reading / _AXIS_FULL, -1.0)


def _text(raw: bytes | None) -> str:
    return (raw or b"").decode(errors="replace").strip()
