"""Finds the axes of a wheel and its pedals, and their ends, by asking the driver to move each."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from game.console import syntax, values
from game.input.devices import Device
from game.input.wheel import PEDALS, wheel_buttons
from physics.settings import SettingError

Axis = tuple[str, int]  # device, axis

STEPS = {
    "rest": "Press each pedal once. Then centre the wheel and let go of everything.",
    "left": "Turn the wheel fully left, and hold it.",
    "right": "Turn the wheel fully right, and hold it.",
    "throttle": "Press the throttle fully, and hold it.",
    "brake": "Press the brake fully, and hold it.",
    "handbrake": "Pull the handbrake lever fully, and hold it.",
    "shift up": "Hold the paddle that shifts up.",
    "shift down": "Hold the paddle that shifts down.",
}
_REST_SAMPLES = 30  # frames over which a resting axis shows its noise
_MIN_TRAVEL = 0.25  # of the 2 from end to end
_MIN_DEAD_ZONE = 0.03


class Calibration:
    """Collects commands, to be run only at the end, so that cancelling changes nothing."""

    def __init__(self, devices: Mapping[str, Device]) -> None:
        self.commands: list[str] = []
        self._devices = devices
        self._steps = deque(STEPS)
        self._recent: deque[dict[Axis, float]] = deque(maxlen=_REST_SAMPLES)
        self._rest: dict[Axis, float] = {}
        self._noise: dict[Axis, float] = {}
        self._steering: Axis | None = None
        self._taken: set[tuple[Axis, bool]] = set()  # with its direction: two pedals can share one
        self._buttons_taken: set[str] = set()

    @property
    def step(self) -> str | None:
        return self._steps[0] if self._steps else None

    def watch(self) -> None:
        """Call it every frame."""
        self._recent.append(self._readings())

    def accept(self) -> None:
        """Takes what is being held as the answer to this step."""
        step = self._steps[0]
        if step == "rest":
            self._accept_rest()
        elif step in ("left", "right"):
            self._accept_steering(step)
        elif step in PEDALS:
            self._accept_pedal(step)
        else:
            self._accept_paddle(step)
        self._steps.popleft()

    def skip(self) -> None:
        step = self._steps[0]
        if step in ("rest", "right"):
            raise SettingError(f"this step is needed. {STEPS[step]}")
        self._steps.popleft()
        if step == "left":
            self._set("wheel", device="")
            self._steps = deque(PEDALS)
        elif step in PEDALS:
            self._set(f"pedal.{step}", device="")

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
        wheel = self._devices.get(self._steering[0]) if self._steering else None
        held = wheel_buttons(wheel) - self._buttons_taken if wheel else set()
        if len(held) != 1:
            raise SettingError(f"hold one button of the wheel. {STEPS[command]}")
        self._buttons_taken |= held
        self.commands.append(syntax.join(["bind", held.pop(), command]))

    def _set(self, group: str, **settings: Any) -> None:
        for key, value in settings.items():
            shown = values.show(round(value, 4) if isinstance(value, float) else value)
            self.commands.append(f"{group}.{key} {shown}")
