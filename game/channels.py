"""The quantities that can be plotted, and a recorder of their recent past."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import physics
from game.session import Session

MAX_SAMPLES = 30_000


@dataclass(frozen=True)
class Channel:
    unit: str
    read: Callable[[physics.Vehicle], list[float]]  # one value, or one for each wheel


def wheel_name(wheel: physics.Wheel) -> str:
    """Such as "front left"."""
    axle, side = wheel.spec.scope.split(".")[1:3]
    return f"{axle} {side}" if wheel.spec.y else axle


def sideslip(car: physics.Vehicle) -> float:
    """rad, positive when it moves to the left of its nose; 0 at a crawl."""
    forward, left, _ = (car.velocity @ car.rotation).tolist()
    return math.atan2(left, abs(forward)) if math.hypot(forward, left) > 0.5 else 0.0


def tyre_acceleration(car: physics.Vehicle) -> NDArray[np.float64]:
    """m/s² in the body frame from the tyres alone, which is what an accelerometer would read."""
    return np.asarray(
        np.sum([wheel.force for wheel in car.wheels], axis=0) @ car.rotation / car.mass
    )


def _of_car(unit: str, read: Callable[[physics.Vehicle], float]) -> Channel:
    return Channel(unit, lambda car: [read(car)])


def _of_wheels(unit: str, attribute: str, factor: float = 1.0) -> Channel:
    return Channel(unit, lambda car: [factor * getattr(wheel, attribute) for wheel in car.wheels])


_DEG = math.degrees(1)
CHANNELS = {
    "speed_kmh": _of_car("km/h", lambda car: 3.6 * car.speed),
    "sideslip_deg": _of_car("deg", lambda car: _DEG * sideslip(car)),
    "yaw_rate_deg": _of_car("deg/s", lambda car: _DEG * (car.angular_velocity @ car.rotation)[2]),
    "roll_deg": _of_car("deg", lambda car: _DEG * math.atan2(*car.rotation[2, 1:])),
    "pitch_deg": _of_car("deg", lambda car: -_DEG * math.asin(np.clip(car.rotation[2, 0], -1, 1))),
    "height": _of_car("m", lambda car: car.position[2]),
    "longitudinal_acceleration": _of_car("m/s²", lambda car: tyre_acceleration(car)[0]),
    "lateral_acceleration": _of_car("m/s²", lambda car: tyre_acceleration(car)[1]),
    "vertical_acceleration": _of_car("m/s²", lambda car: tyre_acceleration(car)[2]),
    "throttle": _of_car("", lambda car: car.controls.throttle),
    "brake": _of_car("", lambda car: car.controls.brake),
    "handbrake": _of_car("", lambda car: car.controls.handbrake),
    "steer": _of_car("", lambda car: car.controls.steer),
    "gear": _of_car("", lambda car: car.gear),
    "engine_rpm": _of_car("rpm", lambda car: car.engine_rpm),
    "engine_torque": _of_car("N m", lambda car: car.engine_torque),
    "clutch_torque": _of_car("N m", lambda car: car.clutch_torque),
    "tcs_active": _of_car("", lambda car: car.tcs_active),
    "esc_active": _of_car("", lambda car: car.esc_active),
    "load": _of_wheels("N", "load"),
    "longitudinal_force": _of_wheels("N", "longitudinal_force"),
    "lateral_force": _of_wheels("N", "lateral_force"),
    "aligning_moment": _of_wheels("N m", "aligning_moment"),
    "slip_ratio": _of_wheels("", "slip_ratio"),
    "slip_angle_deg": _of_wheels("deg", "slip_angle", _DEG),
    "slip_speed": _of_wheels("m/s", "slip_speed"),
    "saturation": _of_wheels("peaks", "saturation"),
    "spin": _of_wheels("rad/s", "spin"),
    "steer_angle_deg": _of_wheels("deg", "steer_angle", _DEG),
    "travel": _of_wheels("m", "travel"),
    "travel_speed": _of_wheels("m/s", "travel_speed"),
    "suspension_force": _of_wheels("N", "suspension_force"),
    "deflection": _of_wheels("m", "deflection"),
    "drive_torque": _of_wheels("N m", "applied_drive_torque"),
    "brake_torque": _of_wheels("N m", "applied_brake_torque"),
    "abs_active": _of_wheels("", "abs_active"),
    "iterations": _of_wheels("", "iterations"),
}


class Recorder:
    """While it is on, it samples its channels at the end of every substep of the driven car."""

    def __init__(self, session: Session, names: list[str]) -> None:
        self.names = names
        self._session = session
        self._group: physics.WheelGroup | None = None
        self._substep = 0
        self._clear()
        session.after_step.append(self._after_tick)
        session.after_vehicle.append(self._follow_car)

    def switch(self, is_on: bool) -> None:
        if is_on and self._group is None:
            self._group = self._session.car.group
            self._group.attach(self._before_substep)
            self._clear()
        elif not is_on and self._group is not None:
            self._group.detach(self._before_substep)
            self._group = None

    def choose(self, names: list[str]) -> None:
        self.names = names
        self._clear()

    def recent(self, seconds: float) -> tuple[NDArray[np.float64], dict[str, NDArray[np.float64]]]:
        """Times in s, and for each channel a row of samples for each of its values."""
        rows = self._rows[: self._count]
        rows = rows[np.searchsorted(rows[:, 0], self._session.world.time - seconds) :]
        columns = np.ascontiguousarray(rows.T)
        blocks = np.split(columns[1:], np.cumsum(self._widths)[:-1])
        return columns[0], dict(zip(self.names, blocks, strict=False))

    def _clear(self) -> None:
        self._wheel_count = len(self._session.car.wheels)
        self._widths = [len(CHANNELS[name].read(self._session.car)) for name in self.names]
        self._rows = np.empty((MAX_SAMPLES, 1 + sum(self._widths)))
        self._count = 0

    def _follow_car(self) -> None:
        if self._group is not None:
            with contextlib.suppress(RuntimeError):  # the old car may have gone, hook and all
                self._group.detach(self._before_substep)
            self._group = None
            self.switch(True)

    def _before_substep(self, group: physics.WheelGroup) -> None:
        if self._substep:
            self._sample(self._session.world.time + self._substep * group.step_length)
        self._substep += 1

    def _after_tick(self) -> None:
        if self._group is not None:
            self._substep = 0
            self._sample(self._session.world.time)

    def _sample(self, time: float) -> None:
        car = self._session.car
        if len(car.wheels) != self._wheel_count:
            self._clear()
        if self._count and time <= self._rows[self._count - 1, 0]:  # it was rewound
            self._count = int(np.searchsorted(self._rows[: self._count, 0], time))
        if self._count == MAX_SAMPLES:
            self._count //= 2
            self._rows[: self._count] = self._rows[self._count :]
        self._rows[self._count] = [
            time,
            *(x for name in self.names for x in CHANNELS[name].read(car)),
        ]
        self._count += 1
