"""Sets a station up, and runs its scripted drive a tick at a time."""

import math
from dataclasses import dataclass
from warnings import WarningMessage

import numpy as np

import physics
from game.lab.driver import Driver, Route
from game.level import Level, Machinery
from game.level.laps import LapTimer
from game.level.machines import prop_of
from game.level.parts import Shuttle
from game.level.paths import Path
from game.level.stations import Expected, Leg, Station
from game.qa import measures
from game.qa.measures import Probe
from physics.settings import SettingError, normal_name, suggestion

_PREVIEW = 0.5  # s
_NEAR = 30.0  # m
_HARDEST = 12.0  # m/s2, more than full throttle gives
_SPARE_SPEED = 5.0  # m/s, for a hill or a deck


@dataclass(frozen=True)
class Check:
    leg: int  # from 1
    name: str
    value: float | str
    expected: Expected

    @property
    def passed(self) -> bool:
        if isinstance(self.expected, str) or isinstance(self.value, str):
            return self.value == self.expected
        return self.expected[0] <= self.value <= self.expected[1]

    def __str__(self) -> str:
        value = self.value if isinstance(self.value, str) else f"{self.value:.4g}"
        wanted = self.expected
        wanted = wanted if isinstance(wanted, str) else f"{wanted[0]:g} to {wanted[1]:g}"
        return f"leg {self.leg}: {self.name} is {value}, expected {wanted}"


@dataclass(frozen=True)
class Outcome:
    station: Station
    checks: list[Check]
    faults: list[str]  # what the simulation warned of

    @staticmethod
    def of(station: Station, checks: list[Check], caught: list[WarningMessage]) -> "Outcome":
        faults = [each for each in caught if issubclass(each.category, physics.SimulationWarning)]
        return Outcome(station, checks, [str(each.message) for each in faults])

    @property
    def verdict(self) -> str:
        if self.faults or not all(check.passed for check in self.checks):
            return "fail"
        return "pass" if self.checks else "skip"


class Stage:
    """A world with a level in it, which is put back as it began for each station."""

    def __init__(self, level: Level) -> None:
        self.level, self.world = level, physics.World()
        level.add_to(self.world)
        self._untouched = self.world.snapshot()

    def place(self, station: Station, speed: float = 0.0) -> physics.Vehicle:
        spec, trailer = specs_of(self.level, station)
        world = self.world
        world.restore(self._untouched)
        car = world.add_vehicle(spec, station.position, station.heading, speed)
        if trailer:
            try:
                world.hitch(car, world.add_vehicle(trailer, station.position, station.heading))
            except ValueError as error:
                raise SettingError(f"{self.level.path}: {station.key}.trailer: {error}.") from None
            car.teleport(station.position, station.heading, speed)
        return car


class Drive:
    def __init__(self, stage: Stage, station: Station) -> None:
        check_expectations(stage.level, station)
        self.car = stage.place(station, station.speed)
        self.checks: list[Check] = []
        self._legs, self._number = station.drive, 0
        if station.route:
            route = Route(Path(station.route, station.closed).points, station.closed)
        else:
            route = Route.line(station.position, station.heading)
        try:
            self._driver = Driver(self.car, route, station.speed, station.grip, _PREVIEW)
        except ValueError as error:
            raise SettingError(f"{stage.level.path}: {station.key}.vehicle: {error}.") from None
        self._rig = [
            body for body in stage.world.rig_of(self.car) if isinstance(body, physics.Vehicle)
        ]
        self._timer, self._machinery = LapTimer(stage.level.laps), Machinery(stage.world)
        self._probe: Probe | None = None

    @property
    def finished(self) -> bool:
        return self._number == len(self._legs)

    def clear_the_distance(self) -> None:
        """Removes the props that are beyond its reach, which would take most of each tick."""
        world, top, reach = self.car.world, abs(self.car.speed), _NEAR
        for leg in self._legs:
            top = max(top + leg.throttle * _HARDEST * leg.seconds, leg.speed)
            reach += min(leg.distance, (top + _SPARE_SPEED) * leg.seconds)
        for body in world.bodies:
            prop = prop_of(body)
            travel = prop.motion.travel if prop and isinstance(prop.motion, Shuttle) else (0, 0, 0)
            size = math.hypot(*travel) + float(np.abs(body.shape.vertices).max())
            is_far = math.dist(body.position, self.car.position) > reach + size
            if is_far and not isinstance(body, physics.Vehicle):
                world.remove(body)

    def tick(self) -> None:
        """Sets the controls, steps the world and measures."""
        leg, world = self._legs[self._number], self.car.world
        probe = self._probe = self._probe or Probe(self._driver, self._timer, leg.expect)
        self._control(leg)
        self._machinery.update()
        world.step()
        self._timer.update(world.time, *self.car.position[:2].tolist())
        probe.sample()
        if probe.seconds > leg.seconds - world.tick_length / 2 or probe.distance >= leg.distance:
            self._number, self._probe = self._number + 1, None
            self.checks += [
                Check(self._number, name, probe.value(name), expected)
                for name, expected in leg.expect.items()
            ]

    def _control(self, leg: Leg) -> None:
        if leg.holds_speed:
            self._driver.speed = leg.speed
        throttle, brake, steer = np.asarray(self._driver.decide()[0]).tolist()
        controls = self.car.controls
        controls.selector = leg.selector
        controls.throttle = throttle if leg.holds_speed else leg.throttle
        controls.steer = leg.steer if leg.holds_steer else steer
        for vehicle in self._rig:
            vehicle.controls.brake = brake if leg.holds_speed else leg.brake
            vehicle.controls.handbrake = leg.handbrake


def specs_of(
    level: Level, station: Station
) -> tuple[physics.VehicleSpec, physics.VehicleSpec | None]:
    key = "vehicle"
    try:
        spec = physics.load_vehicle(station.vehicle)
        key = "set"
        spec = spec.changed(station.changes) if station.changes else spec
        key = "trailer"
        return spec, physics.load_vehicle(station.trailer) if station.trailer else None
    except SettingError as error:
        raise SettingError(f"{level.path}: {station.key}.{key}: {error}") from None


def check_expectations(level: Level, station: Station) -> None:
    known = [*measures.NUMBERS, *measures.WORDS]
    for number, leg in enumerate(station.drive, start=1):
        for name, expected in leg.expect.items():
            where = f"{level.path}: {station.key}.drive[{number}].expect.{name}"
            if name not in known:
                cure = suggestion(name, known) or " 'skidpad qa --help' lists them."
                raise SettingError(f"{where}: no such measure.{cure}")
            if isinstance(expected, str) != (name in measures.WORDS):
                wanted = "a word in quotes" if name in measures.WORDS else "[lowest, highest]"
                raise SettingError(f"{where}: give {wanted}.")


def find_station(level: Level, name: str) -> Station:
    station = level.stations.get(normal_name(name))
    if station is None:
        listed = ", ".join(level.stations) or "none: add a [[station]]"
        raise SettingError(
            f"{name}: no such station.{suggestion(name, level.stations)} {level.name} has {listed}."
        )
    return station
