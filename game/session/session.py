"""Joins a sandbox to the clock, the console and the driver's input that run it.

It needs no window. All that changes the simulation happens between ticks, so a script gives the
same states at any frame rate.
"""

import physics
from game.console import Console
from game.level import Level, Machinery
from game.session.clock import Clock
from game.session.commands import declare_commands
from game.session.driver_input import DriverInput
from game.session.rescue import Rescue
from game.session.sandbox import Sandbox
from game.session.stopwatch import Stopwatch


class Session:
    """A feature takes the parts that it needs. Only what assembles features takes the whole."""

    def __init__(self, level: Level, spec: physics.VehicleSpec) -> None:
        self.console: Console = Console(lambda: self.clock.paused)
        self.driver = DriverInput(self.console.registry)
        self.stopwatch = Stopwatch()
        self.sandbox = Sandbox(level, spec)
        self.clock = Clock(self.console, self._simulate, lambda: self.world.tick_length)
        self._start_machinery()
        self.sandbox.after_level.append(self._start_machinery)
        self.sandbox.after_cut.append(lambda: self.driver.reset(self.car))
        self._rescue = Rescue(self.sandbox, self.console.print)
        declare_commands(self.console.registry, self.sandbox)

    @property
    def world(self) -> physics.World:
        return self.sandbox.world

    @property
    def car(self) -> physics.Vehicle:
        return self.sandbox.car

    def _start_machinery(self) -> None:
        self._machinery = Machinery(self.world)

    def _simulate(self) -> None:
        if self.sandbox.director:
            with self.stopwatch.stage("physics"):
                self.sandbox.director()
        else:
            self._drive()

    def _drive(self) -> None:
        car, world = self.car, self.world
        self.driver.drive(car, world.tick_length)
        for trailer in self.sandbox.trailers:
            trailer.controls.brake = car.controls.brake
            trailer.controls.handbrake = car.controls.handbrake
        with self.stopwatch.stage("machinery"):
            self._machinery.update()
        with self.stopwatch.stage("physics"):
            world.step()
        self._rescue.update()
