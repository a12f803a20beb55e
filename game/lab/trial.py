"""One vehicle on one course, and the steps from which manoeuvres are written.

A manoeuvre is a generator that yields whenever the world should take a tick. So the same code runs
flat out with no window, and in real time in the game.
"""

import math
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from typing import TypeVar

from numpy.typing import ArrayLike

import physics
from game.driving.driver import Driver, Route
from game.lab.results import KMH
from game.lab.setup import Rates
from game.level import Level
from physics import Telemetry
from physics.numerics import Floats

Outcome = TypeVar("Outcome")
Ticks = Generator[None, None, Outcome]

_OVERTURNED = 0.5  # the cosine of the tilt
_SETTLING = 4.0  # s at least, for the pedal and the gearbox
_LONGEST_SETTLING = 30.0  # s
_SPEED_TOLERANCE = 0.05  # m/s


class IncompleteError(Exception):
    """The vehicle could not do the manoeuvre. The message says why."""


class OverturnedError(IncompleteError):
    pass


class UnsuitedError(IncompleteError):
    """The manoeuvre does not apply to this kind of vehicle."""


class TooFastError(UnsuitedError):
    pass


@dataclass(frozen=True)
class Rig:
    vehicle: physics.VehicleSpec
    trailer: physics.VehicleSpec | None
    materials: tuple[str, str]
    rates: Rates
    level: Level | None = None  # from `course.circuit_level`, for a manoeuvre that takes one


class Trial:
    def __init__(self, rig: Rig, level: Level) -> None:
        self.rig, self.level = rig, level
        self.world = physics.World(rig.rates.tick_rate, rig.rates.wheel_rate, sleep=False)
        level.add_to(self.world)
        self.car = self.world.add_vehicle(rig.vehicle, (0, 0, 1))
        self.vehicles = [self.car]
        if rig.trailer:
            self.vehicles.append(self.world.add_vehicle(rig.trailer, (-50, 0, 1)))
            self.world.hitch(*self.vehicles)
        self.logs: list[Telemetry] = []

    def finish(self, ticks: Ticks[Outcome]) -> Outcome:
        """Runs a manoeuvre to its end at once."""
        while True:
            try:
                next(ticks)
            except StopIteration as end:
                outcome: Outcome = end.value
                return outcome
            self.world.step()

    def rehearse(self, attempt: Callable[["Trial"], Ticks[Outcome]]) -> Outcome:
        """Runs an attempt unseen in a fresh world. Driven first in this one, it ends the same."""
        trial = Trial(self.rig, self.level)
        return trial.finish(attempt(trial))

    def place(self, position: ArrayLike = (0, 0, 1), heading: float = 0, speed: float = 0) -> None:
        controls = self.car.controls
        controls.throttle = controls.brake = controls.handbrake = controls.steer = 0.0
        self.car.teleport(position, heading, speed)

    def driver(self, speed: float, route: Route | None = None, preview: float = 0.7) -> Driver:
        """One who never slows for a bend; by default, along the X axis."""
        try:
            return Driver(self.car, route or Route.line((-1000, 0)), speed, math.inf, preview)
        except ValueError as error:
            raise UnsuitedError(str(error)) from None

    def need_steered_wheels(self) -> None:
        if not self.car.steer_lock:
            raise UnsuitedError("it needs steered wheels")

    def work(
        self,
        driver: Driver,
        steer_angle: float | None = None,
        pedals: tuple[float, float] | None = None,
    ) -> None:
        """The driver works the controls, but for those that are given."""
        controls, (throttle, brake, steer) = self.car.controls, driver.decide()[0].tolist()
        controls.throttle, controls.brake = pedals or (throttle, brake)
        controls.steer = steer if steer_angle is None else steer_angle / self.car.steer_lock

    def run(self, seconds: float, act: Callable[[float], object]) -> Ticks[None]:
        """Calls `act` with the time at the middle of each tick, until it returns true."""
        for tick in range(round(seconds * self.world.tick_rate)):
            if act((tick + 0.5) * self.world.tick_length):
                return
            yield
            for log in self.logs:
                log.sample()
            if self.is_overturned:
                raise OverturnedError("it overturned")

    def record(
        self,
        seconds: float,
        act: Callable[[float], object],
        channels: Iterable[str],
        substeps: bool = False,
        may_overturn: bool = False,
    ) -> Ticks[dict[str, Floats]]:
        """As `run`, and returns the channels, with "time" counted from its start."""
        start, log = self.world.time, Telemetry(self.car, channels, substeps)
        self.logs.append(log)
        try:
            yield from self.run(seconds, act)
        except OverturnedError:
            if not may_overturn:
                raise
        finally:
            self.logs = [each for each in self.logs if each is not log]
            log.close()
        if len(log["time"]) < 2:
            raise IncompleteError("it was over as soon as it began")
        return dict(log) | {"time": log["time"] - start}

    @property
    def is_overturned(self) -> bool:
        return any(vehicle.rotation[2, 2] < _OVERTURNED for vehicle in self.vehicles)

    def cruise(self, speed: float) -> Ticks[Driver]:
        """Starts again, and drives straight until the speed is steady."""
        self.place(speed=speed)
        driver = self.driver(speed)

        def act(time: float) -> bool:
            if time > _SETTLING and abs(self.car.speed - speed) < _SPEED_TOLERANCE:
                return True
            self.work(driver)
            return False

        yield from self.run(_LONGEST_SETTLING, act)
        if abs(self.car.speed - speed) >= _SPEED_TOLERANCE:
            raise TooFastError(
                f"it cannot hold {speed * KMH:.0f} km/h, and fell to {self.car.speed * KMH:.0f}"
            )
        return driver
