"""Drives legs of a log, with a car for each, all at once in one world."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import physics
from game.formats.log import Signal
from game.formats.mesh import polygon
from game.lab import course
from game.lab.signals import moving_mean
from game.lab.trial import Rig, Ticks, Trial
from game.level.parts import Role, Surface
from physics.numerics import Floats

# Controls that are set as logged, whenever they change.
SWITCHES = (
    "handbrake",
    "clutch",
    "selector",
    "gear",
    "starter",
    "low_range",
    "centre_lock",
    "axle_lock",
)
STARTING = ("speed", "lateral_speed", "sideslip", "yaw_rate", "engine_speed", "x", "y", "heading")

_SPACING = 500.0  # m between the cars' starts, so that few are ever neighbours
_TOP_SPEED = 120.0  # m/s, which sizes the ground
_SMOOTHING = 0.25  # s over which a logged speed is averaged
_SPEED_GAIN = 5.0  # m/s2 asked for, per m/s too slow
_TRIM_RATE = 6.0  # the same, per m fallen behind
_MOST_ERROR = 0.4  # m/s that count, so that catching up after a gear change spins no wheel
_FAR_BEHIND, _CATCHING_UP = 5.0, 3.0  # m/s, as after a spin; and the m/s2 then asked for
_MOST_TRACTION = 8.0  # m/s2 expected of full throttle at a crawl
_BRAKING = 14.0  # m/s2 expected of the full brake pedal
_SLIDE, _SLIDE_SPEED = 0.1, 0.3  # rad and m/s at the rear axle, from which the throttle is eased
_STOPPED = 0.15  # m/s


class Leg(NamedTuple):
    """In s of the log. The car is put down at `start`, and has settled by `counted`."""

    start: float
    counted: float
    end: float


@dataclass(frozen=True)
class Following:
    """Steers open loop, and works the logged pedals if there are any, or else holds the speed."""

    rig: Rig
    signals: Mapping[str, Signal]  # true values: the inputs, and the state in which to start
    legs: Sequence[Leg]
    channels: Sequence[str]  # to record

    def start(self) -> tuple[Trial, Ticks[list[dict[str, Signal]]]]:
        reach = _TOP_SPEED * self._duration + _SPACING * len(self.legs)
        corners = [(x * reach, y * reach, 0.0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        ground = Surface(polygon(corners), self.rig.materials[0], Role.GROUND)
        trial = Trial(self.rig, course.course([ground]))
        return trial, self._drive(trial)

    def run(self) -> list[dict[str, Signal]]:
        """Each leg's channels."""
        trial, ticks = self.start()
        return trial.finish(ticks)

    @property
    def _duration(self) -> float:
        return max(leg.end - leg.start for leg in self.legs)

    def _drive(self, trial: Trial) -> Ticks[list[dict[str, Signal]]]:
        world, tick = trial.world, trial.world.tick_length
        cars = [trial.car, *(self._add_ghost(world, index) for index in range(1, len(self.legs)))]
        trial.car.teleport((0, 0, 1), *self._heading_and_speed(self.legs[0].start))
        for car, leg in zip(cars, self.legs, strict=True):
            self._set_going(car, leg.start)
        # A fleet reads every body's motion for less than one car's telemetry costs.
        others = [name for name in self.channels if name not in physics.MOTION_CHANNELS]
        trial.logs += [physics.Telemetry(car, others) for car in cars if others]

        count = max(math.ceil(self._duration / tick - 1e-6), 2)
        ends = np.add.outer(tick * np.arange(1, count + 1), [leg.start for leg in self.legs])
        controls, switchings = self._controls(ends, tick), self._switchings(ends)
        fleet, has_pedals = physics.Fleet(cars), "throttle" in self.signals
        holder = None if has_pedals else _SpeedHolder(fleet, *self._velocity(ends))
        motions = [fleet.motion()]
        for index in range(count):
            for leg_index, name, value in switchings.get(index, ()):
                _switch(cars[leg_index], name, value)
            if holder:
                holder.work_pedals(index, motions[-1], controls[index])
            fleet.control(controls[index])
            yield
            motions.append(fleet.motion())
            for log in trial.logs:
                log.sample()

        motion, followed = [np.array(part) for part in zip(*motions, strict=True)], []
        for index, (leg, time) in enumerate(zip(self.legs, ends.T, strict=True)):
            position, *rest = (part[:, index] for part in motion)
            position[:, :2] += [self._value(axis, leg.start) for axis in "xy"] - position[0, :2]
            own = physics.motion_channels(np.append(leg.start, time), position, *rest)
            own |= {name: trial.logs[index][name] for name in others}
            followed.append({name: Signal(time, own[name]) for name in self.channels})
        return followed

    def _value(self, name: str, time: float) -> float:
        return float(self.signals[name].at(time)) if name in self.signals else 0.0

    def _heading_and_speed(self, time: float) -> tuple[float, float]:
        return self._value("heading", time), self._value("speed", time)

    def _add_ghost(self, world: physics.World, index: int) -> physics.Vehicle:
        pace = self._heading_and_speed(self.legs[index].start)
        return world.add_vehicle(self.rig.vehicle, (index * _SPACING, 0, 1), *pace, ghost=True)

    def _velocity(self, time: Floats) -> tuple[Floats, Floats]:
        """Forward and to the left, as far as the log says."""
        speed, sideways, sideslip = (
            self.signals[name].at(time) if name in self.signals else np.zeros_like(time)
            for name in ("speed", "lateral_speed", "sideslip")
        )
        if "lateral_speed" not in self.signals:
            sideways = speed * np.clip(np.tan(sideslip), -2.0, 2.0)
        return speed, sideways

    def _set_going(self, car: physics.Vehicle, time: float) -> None:
        car.velocity += car.rotation[:, 1] * self._velocity(np.array(time))[1]
        car.angular_velocity = car.rotation[:, 2] * self._value("yaw_rate", time)
        if "gear" in self.signals:
            _switch(car, "gear", self._value("gear", time))
        if car.powertrain.has_engine:  # this also ends the change into that gear
            logged = self._value("engine_speed", time) * 30 / math.pi
            car.engine_rpm = min(logged, car.redline_rpm) if logged > 0 else car.engine_rpm

    def _controls(self, ends: Floats, tick: float) -> Floats:
        """Throttle, brake and steer, by tick and leg."""
        if "steer" in self.signals:  # Skidpad's own log has a tick's controls at its end
            times, steer = ends, self.signals["steer"].at(ends)
        else:
            times = ends - tick / 2
            steer = np.interp(self.signals["steer_angle"].at(times), *steering(self.rig.vehicle))
        pedals = [
            self.signals[name].at(times) if name in self.signals else np.zeros_like(times)
            for name in ("throttle", "brake")
        ]
        return np.stack([*pedals, steer], axis=-1)

    def _switchings(self, ends: Floats) -> dict[int, list[tuple[int, str, float]]]:
        """By tick: the leg, the switch and its new value."""
        signals, found = dict(self.signals), dict[int, list[tuple[int, str, float]]]()
        if "speed" in signals and not signals.keys() & {"selector", "gear"}:
            time, speed = signals["speed"]
            signals["selector"] = Signal(time, np.where(speed < -2 * _STOPPED, -1.0, 1.0))
        for name in filter(signals.__contains__, SWITCHES):
            time, values = signals[name]
            held = values[np.maximum(np.searchsorted(time, ends + 1e-6) - 1, 0)]
            for index, leg in np.argwhere(np.diff(held, axis=0, prepend=np.nan) != 0).tolist():
                found.setdefault(index, []).append((leg, name, float(held[index, leg])))
        return found


def _switch(car: physics.Vehicle, name: str, value: float) -> None:
    if name == "gear" and car.powertrain.has_engine and car.get("gearbox.kind") != "cvt":
        car.gear = min(max(round(value), -1), len(car.get("gearbox.ratios")))
    elif name in ("selector", "gear"):
        car.controls.selector = "NDR"[int(np.sign(value))]
    else:
        setattr(car.controls, name, value)


def steering(spec: physics.VehicleSpec) -> tuple[Floats, Floats]:
    """Rising mean road-wheel angles of the axle that steers most, and the control for each."""
    rack = np.linspace(-1.0, 1.0, 201)
    turns = [each.settings.steering.share * each.settings.steering.lock for each in spec.wheels]
    most = spec.wheels[int(np.argmax(np.abs(turns)))]
    angles = np.mean(
        [
            physics.steered_angle(params[0], rack)  # type: ignore[arg-type]
            for wheel, params in zip(spec.wheels, spec.wheel_params, strict=True)
            if wheel.x == most.x
        ],
        axis=0,
    )
    return angles[np.argsort(angles)], rack[np.argsort(angles)]


class _SpeedHolder:
    """Asks for the log's acceleration, corrected by a PI controller on the speed.

    It eases the throttle in a slide that the log does not have, so that a spin comes to an end.
    """

    def __init__(self, fleet: physics.Fleet, speeds: Floats, sideways: Floats) -> None:
        car, tick = fleet.vehicles[0], fleet.world.tick_length
        count, self._sideways = round(_SMOOTHING / tick), np.abs(sideways)
        self._rear = car.spec.wheels[-1].x - car.centre_of_mass[0]  # m ahead of the centre of mass
        self._tick, self._trim = tick, np.zeros(speeds.shape[1])
        self._direction = np.where(speeds < -2 * _STOPPED, -1.0, 1.0)
        rates = np.gradient(np.abs(speeds), tick, axis=0)
        self._rates = np.column_stack([moving_mean(each, count) for each in rates.T])
        self._speeds = np.abs(speeds) - self._rates * tick  # as a tick starts
        peak = car.powertrain.peak_torque * car.redline_rpm * math.pi / 30
        self._power = max(0.7 * peak / car.mass, 1.0)  # W/kg

    def work_pedals(self, index: int, motion: Sequence[Floats], controls: Floats) -> None:
        _, rotation, velocity, angular_velocity = motion
        forward, left, _ = np.matmul(velocity[:, None], rotation)[:, 0].T
        speed = forward * self._direction[index]
        sliding = np.abs(left + self._rear * angular_velocity[:, 2]) - self._sideways[index]
        slide = sliding / (_SLIDE * np.abs(speed) + _SLIDE_SPEED)
        most_throttle = np.minimum(2.0 - slide, 1.0)
        shortfall = self._speeds[index] - speed
        error = np.minimum(np.maximum(shortfall, -_MOST_ERROR), _MOST_ERROR)
        wanted = self._rates[index] + _SPEED_GAIN * error + self._trim
        if (is_lost := shortfall > _FAR_BEHIND).any():
            wanted[is_lost], self._trim[is_lost] = _CATCHING_UP, 0.0
        traction = np.minimum(self._power / np.maximum(speed, 1.0), _MOST_TRACTION)
        is_stopped = self._speeds[index] < _STOPPED
        throttle, brake = wanted / traction, -wanted / _BRAKING
        controls[:, 0] = np.where(is_stopped, 0.0, np.minimum(throttle, most_throttle))
        controls[:, 1] = np.where(is_stopped, 0.5, brake)
        is_free = ~is_stopped & (throttle < most_throttle) & (brake < 1.0)
        self._trim += is_free * _TRIM_RATE * self._tick * error
