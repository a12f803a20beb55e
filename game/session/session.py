"""A world, its level and the driven vehicle, with the clock and the console that run them.

It needs no window. All that changes the simulation happens between ticks, so a script gives the
same states at any frame rate.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import physics
from game.console import Console
from game.level import Level, Machinery, Place
from game.level.parts import Triple
from game.session import commands
from game.session.driver_input import DriverInput
from game.session.loop import FixedStep
from game.session.rescue import Rescue
from game.session.stopwatch import Stopwatch
from game.tuning.ground import GroundTuning
from game.tuning.vehicle import VehicleTuning
from physics.settings import SettingError, setting

Listeners = list[Callable[[], None]]


@dataclass(frozen=True)
class Pace:
    time_scale: float = setting(1.0, "Simulated seconds per real second", "", 0.01, 8)


class Session:
    def __init__(self, level: Level, spec: physics.VehicleSpec) -> None:
        self.console = Console(lambda: self.paused)
        self.driver = DriverInput(self.console.registry)
        self.stopwatch = Stopwatch()
        self.paused = False
        self.station = "start"  # the last one gone to
        self.after_step: Listeners = []
        self.after_level: Listeners = []  # there is a new `world`
        self.after_vehicle: Listeners = []  # there is a new `car`
        self.after_placing: Listeners = []  # something jumped, came or went
        self.after_time_jump: Listeners = []  # a rewind, or a seek in a replay
        self.each_tick: Listeners = []  # paused or not
        # While a test or a replay is on show, this takes each tick in place of the driver.
        self.director: Callable[[], None] | None = None
        # Each raises `SettingError` for a vehicle that cannot be used, before anything changes.
        self.spec_checks: list[Callable[[physics.VehicleSpec], object]] = []
        self.level = level
        self.world, self.car = _populate(physics.World(), level, spec)
        self._machinery, self._rescue = Machinery(self.world), Rescue(self)
        self._pace = self.console.registry.declare("", Pace, saved=False)
        self._clock = FixedStep(self._tick, lambda: self.world.tick_length)
        commands.declare(self)
        self.tuning = VehicleTuning(self)
        self._ground_tuning = GroundTuning(self)

    @property
    def time_scale(self) -> float:
        return self._pace.value.time_scale

    @property
    def blend(self) -> float:
        return 1.0 if self.paused else self._clock.blend

    @property
    def trailers(self) -> list[physics.Vehicle]:
        """What the car tows, from front to back."""
        towed = {hitch.tractor: hitch.trailer for hitch in self.world.hitches}
        rig = [self.car]
        while rig[-1] in towed:
            rig.append(towed[rig[-1]])
        return rig[1:]

    def advance(self, seconds: float) -> None:
        """Runs the commands and ticks that are due after a frame of this length."""
        self.console.run_due()
        self._clock.advance(seconds, self.time_scale)

    def step(self) -> None:
        """One tick, paused or not, and then the commands that were waiting for it."""
        if self.director:
            with self.stopwatch.stage("physics"):
                self.director()
        else:
            self._drive()
        _tell(self.after_step)
        self.console.advance(self.world.tick_length)

    def change_level(self, level: Level) -> None:
        self._refuse_if_directed()
        old = self.world
        world = physics.World(
            tick_rate=old.tick_rate, wheel_rate=old.wheel_rate, gravity=old.gravity
        )
        self.show(level, *_populate(world, level, self.car.spec))

    def show(
        self,
        level: Level,
        world: physics.World,
        car: physics.Vehicle,
        director: Callable[[], None] | None = None,
    ) -> None:
        """Turns to a world that already holds the level and the car."""
        self.level, self.world, self.car, self.director = level, world, car, director
        self.station, self._machinery = "start", Machinery(world)
        _tell(self.after_level + self.after_vehicle)
        self.cut()

    def follow(self, car: physics.Vehicle) -> None:
        self.car = car
        _tell(self.after_vehicle)
        self.cut()

    def cut(self) -> None:
        """After the car has jumped."""
        self.driver.reset(self.car)
        _tell(self.after_placing)

    def time_jumped(self) -> None:
        _tell(self.after_time_jump + self.after_placing)

    def check(self, spec: physics.VehicleSpec) -> None:
        for check in self.spec_checks:
            check(spec)

    def change_vehicle(self, spec: physics.VehicleSpec) -> None:
        self._refuse_if_directed()
        self.check(spec)
        position, heading = self.footing()
        for vehicle in [self.car, *self.trailers]:
            self.world.remove(vehicle)
        self.follow(self.world.add_vehicle(spec, position=position, heading=heading))

    def spawn(self, spec: physics.VehicleSpec, position: Triple, heading: float) -> physics.Vehicle:
        self.check(spec)
        vehicle = self.world.add_vehicle(spec, position=position, heading=heading)
        vehicle.controls.brake = 1.0
        _tell(self.after_placing)
        return vehicle

    def hitch(self, trailer: physics.Vehicle) -> None:
        self.world.hitch([self.car, *self.trailers][-1], trailer)
        _tell(self.after_placing)

    def teleport(self, position: Triple, heading: float, speed: float = 0.0) -> None:
        self.car.teleport(position, heading, speed)
        self.cut()

    def footing(self) -> tuple[Triple, float]:
        """Where the car can be stood: where it is, or at its last station if it left the level."""
        position = self.car.position
        above, below = position + np.array([0, 0, 0.3]), position - np.array([0, 0, 200.0])
        if self.world.cast_rays(above[None], below[None], ignore=self.car).hit[0]:
            x, y, z = above.tolist()
            return (x, y, z), self.car.heading
        place = self.places[self.station]
        return place.position, place.heading

    @property
    def places(self) -> dict[str, Place]:
        return {"start": self.level.spawn, **self.level.stations}

    def _refuse_if_directed(self) -> None:
        if self.director:
            raise SettingError("a replay or a test is on show. 'end_replay' leaves a replay.")

    def _drive(self) -> None:
        self.driver.drive(self.car, self.world.tick_length)
        for trailer in self.trailers:
            trailer.controls.brake = self.car.controls.brake
            trailer.controls.handbrake = self.car.controls.handbrake
        with self.stopwatch.stage("machinery"):
            self._machinery.update()
        with self.stopwatch.stage("physics"):
            self.world.step()
        self._rescue.update()

    def _tick(self) -> None:
        _tell(self.each_tick)
        if self.paused:
            self.console.advance(self.world.tick_length, was_skipped=True)
        else:
            self.step()


def _populate(
    world: physics.World, level: Level, spec: physics.VehicleSpec
) -> tuple[physics.World, physics.Vehicle]:
    level.add_to(world)
    return world, world.add_vehicle(
        spec, position=level.spawn.position, heading=level.spawn.heading
    )


def _tell(listeners: Listeners) -> None:
    for listener in listeners:
        listener()
