"""Connects whatever is plugged in to the driver and the bindings, and sends the feel back."""

from game.console import Console
from game.input.bindings import Bindings
from game.input.calibration import STEPS, Calibration
from game.input.devices import Device, Devices
from game.input.force_feedback import GENTLE, ForceFeedback
from game.input.gamepad import PadSettings, pad_buttons, read_pad
from game.input.rumble import Rumble
from game.input.wheel import WheelRig, shifter_buttons, wheel_buttons
from game.session import Clock, Sandbox
from game.session.driver_input import Demand, DriverInput
from physics.settings import SettingError

_CALIBRATE = ("start", "next", "skip", "cancel", "force", "manual")
_CALIBRATED = (
    "wheel pedal shifter bindings feedback.invert feedback.checked_wheel feedback.checked_sign"
)
UNCHECKED = (
    f"The force is held to {GENTLE:.0%} until its direction has been checked. "
    "Choose Check the force in Controls, or type 'calibrate force'."
)


class Controllers:
    def __init__(
        self,
        console: Console,
        sandbox: Sandbox,
        clock: Clock,
        driver: DriverInput,
        bindings: Bindings,
    ) -> None:
        registry = console.registry
        self.devices = Devices(console.print, console.warn)
        self.rig = WheelRig(registry)
        self.feedback = ForceFeedback(registry, self.rig.settings, self.devices.by_name)
        self.calibration: Calibration | None = None
        self._pad_settings = registry.declare("pad", PadSettings)
        self._rumble = Rumble()
        self._console, self._sandbox, self._clock, self._driver = console, sandbox, clock, driver
        self._bindings = bindings
        self._buttons: set[str] = set()
        self._pad: Device | None = None  # the one that was used last
        self._known: set[str] = set()
        self._pushed: list[Device] = []  # each gets a zero once it is no longer the wheel
        self._was_unchecked = False
        clock.after_step.append(self._feel)
        sandbox.after_placing.append(self._rumble.reset)
        registry.command("controllers", "", "List the controllers and their axes", self._list)
        registry.command(
            "calibrate",
            f"[{'|'.join(_CALIBRATE)}]",
            "Set up a wheel and pedals, step by step; 'manual' is for a clutch and a shifter",
            self._calibrate,
            lambda: _CALIBRATE,
        )

    @property
    def wheel(self) -> Device | None:
        return self.devices.by_name.get(self.rig.settings.value.device)

    @property
    def is_force_unchecked(self) -> bool:
        return bool(self.wheel and self.wheel.has_motor and not self.feedback.is_checked)

    def read(self, has_focus: bool) -> None:
        """Call it every frame, before the ticks."""
        self.devices.poll()
        self._greet()
        if self.calibration:
            self.calibration.watch()
        driver, devices = self._driver, self.devices.by_name
        driver.pad = driver.wheel = Demand()
        buttons: set[str] = set()
        if has_focus and not self.calibration:
            driver.wheel = self.rig.read(devices)
            driver.pad, buttons = self._read_pads()
            buttons |= wheel_buttons(self.wheel) if self.wheel else set()
            if shifter := devices.get(self.rig.shifter.value.device):
                buttons |= shifter_buttons(shifter)
        for button in sorted(self._buttons - buttons):
            self._bindings.release(button)
        for button in sorted(buttons - self._buttons):
            self._bindings.press(button)
        self._buttons = buttons

    def write(self, has_focus: bool, dt: float) -> None:
        """Call it every frame, after the ticks."""
        self._warn_of_the_limit()
        is_driving = has_focus and not self._clock.paused and not self.calibration
        if self._pad:
            strength = self._pad_settings.value.rumble * is_driving
            self._pad.rumble(strength * self._rumble.heavy, strength * self._rumble.light)
        wheel = self.wheel
        if wheel and is_driving:
            self.feedback.update(self._sandbox.car, self.rig.steer(self.devices.by_name), dt)
        else:
            self.feedback.release()
        forces = {device: 0.0 for device in self._pushed if device in self.devices.by_name.values()}
        if wheel:
            forces[wheel] = self.feedback.motor_force
        if calibration := self.calibration:
            self._pulse(calibration, has_focus, dt)
            if calibration.wheel:
                forces[calibration.wheel] = calibration.force
        for device, force in forces.items():
            device.push(force)
        self._pushed = [device for device, force in forces.items() if force]

    def close(self) -> None:
        self.devices.close()

    def _read_pads(self) -> tuple[Demand, set[str]]:
        pads = [
            device
            for device in self.devices.by_name.values()
            if device.is_pad and not self.rig.uses(device)
        ]
        demands = {pad: read_pad(pad, self._pad_settings.value) for pad in pads}
        if self._pad not in demands or demands[self._pad] == Demand():
            in_use = (pad for pad in pads if demands[pad] != Demand())
            self._pad = next(in_use, self._pad if self._pad in demands else next(iter(pads), None))
        buttons = {button for pad in pads for button in pad_buttons(pad)}
        return (demands[self._pad] if self._pad else Demand()), buttons

    def _feel(self) -> None:
        if self._pad:
            world = self._sandbox.world
            self._rumble.feel(self._sandbox.car, world.time, world.tick_length)

    def _greet(self) -> None:
        for name, device in self.devices.by_name.items():
            if name not in self._known and not device.is_pad and not self.rig.uses(device):
                self._console.print(f"To drive with {name}, choose Controls in the menu.")
        self._known = set(self.devices.by_name)

    def _warn_of_the_limit(self) -> None:
        is_unchecked = self.is_force_unchecked and not self.calibration
        if is_unchecked and not self._was_unchecked:
            self._console.warn(UNCHECKED)
        self._was_unchecked = is_unchecked

    def _list(self) -> str:
        rows = [
            f"{name} ({device.kind}): " + " ".join(f"{reading:+.2f}" for reading in device.axes())
            for name, device in self.devices.by_name.items()
        ]
        return "\n".join(rows) or "No controller is plugged in."

    def _calibrate(self, action: str = "start") -> str | None:
        action = action.lower()
        if action not in _CALIBRATE:
            raise SettingError(f"'{action}' is not allowed. Give one of: {', '.join(_CALIBRATE)}.")
        if action == "cancel":
            self.calibration = None
            return None
        if action == "start":
            self.calibration = Calibration(self.devices.by_name)
        elif action == "manual":
            self.calibration = Calibration.of_manual(self.devices.by_name, self.rig.settings.value)
        elif action == "force":
            self.calibration = Calibration.of_force(self.devices.by_name, self.rig.settings.value)
            # Whoever asks doubts the last result, so it must not outlast a check that fails.
            self._console.submit("feedback.checked_sign 0; save feedback.checked_sign")
        elif self.calibration is None:
            raise SettingError("no calibration is under way. Begin with 'calibrate'.")
        elif action == "next":
            self.calibration.accept()
        else:
            self.calibration.skip()
        if self.calibration.is_pulsing:
            return None
        step = self.calibration.step
        return STEPS[step] if step else self._finish(self.calibration)

    def _pulse(self, calibration: Calibration, has_focus: bool, dt: float) -> None:
        try:
            calibration.pulse(has_focus, dt)
        except SettingError as error:
            self._console.warn(f"calibrate: {error} Next tries again.")
        if calibration.step is None:
            self._console.print(self._finish(calibration))

    def _finish(self, calibration: Calibration) -> str:
        self.calibration = None
        self._console.submit("\n".join([*calibration.commands, f"save {_CALIBRATED}"]))
        return "Calibrated."
