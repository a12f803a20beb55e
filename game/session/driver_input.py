"""Merges keys, gamepad, wheel and script into the car's controls, once a tick."""

import math
from dataclasses import dataclass
from functools import partial

import physics
from game.console import Registry
from game.session import steering
from physics.numerics import clamp
from physics.settings import setting

HELD_ACTIONS = {
    "throttle": "Accelerate; in reverse, brake",
    "brake": "Brake; at rest, reverse",
    "left": "Steer left",
    "right": "Steer right",
    "handbrake": "Pull the handbrake",
    "clutch": "Press the clutch pedal",
    "starter": "Crank a stalled engine",
}
_AT_REST = 0.5  # m/s
_PRESSED = 0.1
_CLUTCH_PRESS_TIME = 0.08  # s


@dataclass(frozen=True)
class Demand:
    """What a gamepad or a wheel asks of the car."""

    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
    steer: float = 0.0  # -1 to 1, positive left
    clutch: float = 0.0


@dataclass(frozen=True)
class ScriptedInputs:
    throttle: float = setting(0.0, "Throttle, held until changed", "", 0, 1)
    brake: float = setting(0.0, "Brake, held until changed; it never selects reverse", "", 0, 1)
    handbrake: float = setting(0.0, "Handbrake, held until changed", "", 0, 1)
    steer: float = setting(0.0, "Share of full lock, positive left, with no smoothing", "", -1, 1)
    clutch: float = setting(0.0, "Clutch pedal, held until changed; 1 opens it", "", 0, 1)
    starter: bool = setting(False, "Crank a stalled engine, until changed")


@dataclass(frozen=True)
class ClutchKeySettings:
    release_time: float = setting(1.2, "In which a manual clutch's pedal comes up", "s", 0.01, 5)


@dataclass(frozen=True)
class ReverseSettings:
    on_brake: bool = setting(True, "The brake key or trigger, held at rest, reverses")
    delay: float = setting(0.25, "How long it is held at rest first", "s", 0, 5)


class DriverInput:
    def __init__(self, registry: Registry) -> None:
        self.pad = Demand()
        self.wheel = Demand()
        self.held: set[str] = set()
        self._script = registry.declare("", ScriptedInputs, saved=False)
        self._steering = registry.declare("steering", steering.SteeringSettings)
        self._reverse = registry.declare("reverse", ReverseSettings)
        self._clutch_key = registry.declare("clutch_key", ClutchKeySettings)
        self._key_steer = self._key_clutch = 0.0
        self._assist_is_steering = False
        self._pedals_swapped = False
        self._time_at_rest = 0.0
        for action, meaning in HELD_ACTIONS.items():
            registry.command(f"+{action}", "", meaning, partial(self._hold, action))
            registry.command(f"-{action}", "", f"End +{action}", partial(self._let_go, action))

    def reset(self, car: physics.Vehicle) -> None:
        if self._pedals_swapped:
            car.controls.selector = "D"
        self._key_steer = self._key_clutch = self._time_at_rest = 0.0
        self._pedals_swapped = False

    def drive(self, car: physics.Vehicle, dt: float) -> None:
        script, wheel = self._script.value, self.wheel
        throttle, brake = self._pedals(car, dt)
        controls = car.controls
        controls.throttle = max(throttle, wheel.throttle, script.throttle)
        controls.brake = max(brake, wheel.brake, script.brake)
        controls.handbrake = max(
            float("handbrake" in self.held), self.pad.handbrake, wheel.handbrake, script.handbrake
        )
        controls.steer = self._steer(car, dt) + wheel.steer + script.steer
        controls.clutch = max(self._clutch(car, dt), wheel.clutch, script.clutch)
        controls.starter = "starter" in self.held or script.starter

    def _clutch(self, car: physics.Vehicle, dt: float) -> float:
        """The key lets a manual clutch in gently, and drops any other, for a clutch kick."""
        if "clutch" in self.held:
            self._key_clutch = min(self._key_clutch + dt / _CLUTCH_PRESS_TIME, 1.0)
        elif self._key_clutch:
            time = self._clutch_key.value.release_time if _has_clutch_pedal(car) else dt
            self._key_clutch = max(self._key_clutch - dt / time, 0.0)
        return self._key_clutch

    def _hold(self, action: str) -> None:
        self.held.add(action)

    def _let_go(self, action: str) -> None:
        self.held.discard(action)

    def _pedals(self, car: physics.Vehicle, dt: float) -> tuple[float, float]:
        """Throttle and brake from keys and pad, which swap jobs once the brake has reversed."""
        ahead = max(float("throttle" in self.held), self.pad.throttle)
        back = max(float("brake" in self.held), self.pad.brake)
        selector, reverse = car.controls.selector, self._reverse.value
        self._pedals_swapped &= selector == "R"
        if self._pedals_swapped:
            if ahead > _PRESSED >= back and (car.speed > _AT_REST or _is_at_rest(car)):
                car.controls.selector, self._pedals_swapped = "D", False
                self._time_at_rest = 0.0
        elif reverse.on_brake and selector == "D" and back > _PRESSED >= ahead:
            self._time_at_rest = self._time_at_rest + dt if _is_at_rest(car) else 0.0
            if self._time_at_rest > reverse.delay and not _has_clutch_pedal(car):
                car.controls.selector, self._pedals_swapped = "R", True
        else:
            self._time_at_rest = 0.0
        return (back, ahead) if self._pedals_swapped else (ahead, back)

    def _steer(self, car: physics.Vehicle, dt: float) -> float:
        settings = self._steering.value
        wanted = float("left" in self.held) - float("right" in self.held)
        self._key_steer = steering.smooth(self._key_steer, wanted, car.speed, dt, settings)
        # The assist belongs to keys and pads. A wheel or a script gets exactly what it asks for.
        if self.held or self.pad != Demand():
            self._assist_is_steering = True
        elif self.wheel.throttle or self.wheel.brake or self._script.value != ScriptedInputs():
            self._assist_is_steering = False
        if not self._assist_is_steering:
            return 0.0
        return steering.assisted(clamp(self._key_steer + self.pad.steer, -1.0, 1.0), car, settings)


def _has_clutch_pedal(car: physics.Vehicle) -> bool:
    return car.spec.group.gearbox.clutch.name == "MANUAL"


def _is_at_rest(car: physics.Vehicle) -> bool:
    """A car that slides sideways or spins has no forward speed, but is not."""
    speeds = [wheel.ground_speed for wheel in car.wheels if wheel.grounded]
    return max(speeds, default=math.hypot(*car.velocity)) < _AT_REST
