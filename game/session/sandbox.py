"""A world, its level and the driven vehicle, and the ways in which they are exchanged."""

from collections.abc import Callable

import numpy as np

import physics
from game.level import Level, Place
from game.level.parts import Triple
from game.level.traffic import add_offstage
from game.session.listeners import Listeners, notify
from physics.settings import SettingError


class Sandbox:
    """`level`, `world` and `car` are replaced as the user goes: read them each time."""

    def __init__(self, level: Level, spec: physics.VehicleSpec) -> None:
        self.level = level
        self.world, self.car = _populate(physics.World(), level, spec)
        self.station = "start"  # the last one gone to
        # While a test or a replay is on show, this takes each tick in place of the driver.
        self.director: Callable[[], None] | None = None
        # During a guided test this takes `goto`, with a station or "next", and a speed.
        self.usher: Callable[[str, float], None] | None = None
        # Each raises `SettingError` for a vehicle that cannot be used, before anything changes.
        self.spec_checks: list[Callable[[physics.VehicleSpec], object]] = []
        # Gives the set-up in which a newly chosen vehicle is to be driven.
        self.set_up: Callable[[physics.VehicleSpec], physics.VehicleSpec] = lambda spec: spec
        self.after_level: Listeners = []  # there is a new `world`
        self.after_edit: Listeners = []  # there is a new `level`, in the same world
        self.after_vehicle: Listeners = []  # there is a new `car`
        self.after_cut: Listeners = []  # the car jumped, or is new
        self.after_placing: Listeners = []  # something jumped, came or went
        self.after_time_jump: Listeners = []  # a rewind, or a seek in a replay

    @property
    def places(self) -> dict[str, Place]:
        return {"start": self.level.spawn, **self.level.stations}

    @property
    def trailers(self) -> list[physics.Vehicle]:
        """What the car tows, from front to back."""
        towed = {hitch.tractor: hitch.trailer for hitch in self.world.hitches}
        rig = [self.car]
        while rig[-1] in towed:
            rig.append(towed[rig[-1]])
        return rig[1:]

    def change_level(self, level: Level) -> None:
        self._refuse_if_directed()
        old = self.world
        world = physics.World(
            tick_rate=old.tick_rate, wheel_rate=old.wheel_rate, gravity=old.gravity
        )
        self.show(level, *_populate(world, level, self.car.spec))

    def edit(self, level: Level) -> None:
        """Takes a level that shares pieces with this one. Only the others change in the world."""
        self._refuse_if_directed()
        level.replace_in(self.world, self.level)
        self.level = level
        if self.station not in self.places:
            self.station = "start"
        notify(self.after_edit + self.after_placing)

    def show(
        self,
        level: Level,
        world: physics.World,
        car: physics.Vehicle,
        director: Callable[[], None] | None = None,
    ) -> None:
        """Turns to a world that already holds the level and the car."""
        self.level, self.world, self.car, self.director = level, world, car, director
        self.station = "start"
        notify(self.after_level + self.after_vehicle)
        self.cut()

    def follow(self, car: physics.Vehicle) -> None:
        self.car = car
        notify(self.after_vehicle)
        self.cut()

    def cut(self) -> None:
        """After the car has jumped."""
        notify(self.after_cut + self.after_placing)

    def time_jumped(self) -> None:
        notify(self.after_time_jump + self.after_placing)

    def check(self, spec: physics.VehicleSpec) -> None:
        for check in self.spec_checks:
            check(spec)

    def change_vehicle(self, spec: physics.VehicleSpec) -> None:
        self._refuse_if_directed()
        self.check(spec)
        spec = self.set_up(spec)
        position, heading = self.footing()
        for vehicle in [self.car, *self.trailers]:
            self.world.remove(vehicle)
        self.follow(self.world.add_vehicle(spec, position=position, heading=heading))

    def spawn(self, spec: physics.VehicleSpec, position: Triple, heading: float) -> physics.Vehicle:
        self.check(spec)
        vehicle = self.world.add_vehicle(spec, position=position, heading=heading)
        vehicle.controls.brake = 1.0
        notify(self.after_placing)
        return vehicle

    def hitch(self, trailer: physics.Vehicle) -> None:
        self.world.hitch([self.car, *self.trailers][-1], trailer)
        notify(self.after_placing)

    def add_trailer(self, spec: physics.VehicleSpec) -> None:
        self.check(spec)
        trailer = add_offstage(self.world, spec)
        trailer.controls.brake = 1.0
        try:
            self.hitch(trailer)
        except ValueError:
            self.world.remove(trailer)
            raise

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

    def _refuse_if_directed(self) -> None:
        if self.director:
            raise SettingError("a replay or a test is on show. 'end_replay' leaves a replay.")


def _populate(
    world: physics.World, level: Level, spec: physics.VehicleSpec
) -> tuple[physics.World, physics.Vehicle]:
    level.add_to(world)
    return world, world.add_vehicle(
        spec, position=level.spawn.position, heading=level.spawn.heading
    )
