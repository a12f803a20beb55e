"""Sets a station up, and runs its scripted drive a tick at a time."""

import warnings
from dataclasses import dataclass
from warnings import WarningMessage

import numpy as np

import physics
from game.driving.driver import Driver, Route
from game.formats.mesh import about_z
from game.lab.manoeuvres.drift import Drifter
from game.level import Level, Machinery
from game.level.laps import LapTimer
from game.level.paths import Path
from game.level.stations import Expected, Leg, Station, specs_of
from game.level.traffic import add_offstage
from game.qa.actions import act
from game.qa.demonstrations import DEMONSTRATIONS
from game.qa.measures import Probe
from physics.settings import SettingError, normal_name, suggestion

_FAULTS_SHOWN = 3  # of a station, which can have one in every tick
_PREVIEW = 0.5  # s
_TRIGGER_AHEAD, _TRIGGER_SECTION = 10.0, (8.0, 8.0)  # m
_DRIFT_RADIUS = 20.0  # m
_DRIFT_SPIN = 1.4  # tread speed over the speed at which a drift is entered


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

    @property
    def measured(self) -> str:
        return self.value if isinstance(self.value, str) else f"{self.value:.4g}"

    @property
    def limits(self) -> str:
        wanted = self.expected
        return wanted if isinstance(wanted, str) else f"{wanted[0]:g} to {wanted[1]:g}"

    def __str__(self) -> str:
        return f"leg {self.leg}: {self.name} is {self.measured}, expected {self.limits}"


@dataclass(frozen=True)
class Outcome:
    station: Station
    checks: list[Check]
    faults: list[str]  # what the simulation warned of
    excuse: str = "nothing is measured"  # why it is skipped, if it is
    seconds: float = 0.0  # by the clock

    @staticmethod
    def of(station: Station, checks: list[Check], caught: list[WarningMessage]) -> "Outcome":
        faults = [each for each in caught if issubclass(each.category, physics.SimulationWarning)]
        return Outcome(station, checks, [str(each.message) for each in faults])

    @property
    def failures(self) -> list[str]:
        lines = [str(check) for check in self.checks if not check.passed]
        more = len(self.faults[_FAULTS_SHOWN:])
        return lines + self.faults[:_FAULTS_SHOWN] + [f"and {more} more warnings"] * bool(more)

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
        self.library: physics.MaterialLibrary | None = None  # in place of the world's own
        self.trigger: physics.Trigger | None = None
        self._untouched = self.world.snapshot()

    def place(self, station: Station, speed: float = 0.0) -> physics.Vehicle:
        """The station must have passed `check_stations`."""
        spec, *trailers = specs_of(station)
        world = self.world
        self._clear()
        world.wheel_rate = 1  # or the last station's would be weighed against this tick rate
        world.tick_rate, world.wheel_rate = station.tick_rate, station.wheel_rate
        car = world.add_vehicle(spec, station.position, station.heading, speed)
        for trailer in trailers:
            world.hitch(car, add_offstage(world, trailer))
            car.teleport(station.position, station.heading, speed)
        if station.trigger:
            turn = about_z(station.heading)
            centre = turn @ (_TRIGGER_AHEAD + station.trigger / 2, 0, 0) + station.position
            self.trigger = world.add_trigger((station.trigger, *_TRIGGER_SECTION), centre, turn)
        if station.demonstration:
            DEMONSTRATIONS[station.demonstration](car, station)
        return car

    def _clear(self) -> None:
        """A snapshot holds neither the resolver nor the triggers."""
        self.world.restore(self._untouched)
        self.world.resolver = None
        if self.library and self.library is not self.world.ground.library:
            self.world.ground.library = self.library
        if self.trigger:
            self.world.remove(self.trigger)
            self.trigger = None


class Drive:
    def __init__(self, stage: Stage, station: Station) -> None:
        self.car, self._station = stage.place(station, station.speed), station
        self._trigger = stage.trigger
        self.checks: list[Check] = []
        self._legs, self._number = station.drive, 0
        if station.route:
            route = Route(Path(station.route, station.closed).points, station.closed)
        else:
            route = Route.line(station.position, station.heading)
        self._driver = Driver(self.car, route, station.speed, station.grip, _PREVIEW)
        self._rig = [
            body for body in stage.world.rig_of(self.car) if isinstance(body, physics.Vehicle)
        ]
        self._timer, self._machinery = LapTimer(stage.level.laps), Machinery(stage.world)
        self._probe: Probe | None = None
        self._drifter: Drifter | None = None

    @property
    def finished(self) -> bool:
        return self._number == len(self._legs)

    def tick(self) -> None:
        """Sets the controls, steps the world and measures."""
        leg, world = self._legs[self._number], self.car.world
        probe = self._probe = self._probe or self._begin(leg)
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

    def _begin(self, leg: Leg) -> Probe:
        if leg.changes:
            self.car.update(leg.changes)
        if leg.action:
            act(leg.action, self.car, self._station)
        return Probe(self._driver, self._timer, self._trigger, leg.expect)

    def _drift(self, angle: float) -> None:
        car = self.car
        self._drifter = self._drifter or Drifter(car, _DRIFT_RADIUS, _DRIFT_SPIN * car.speed, 1.0)
        car.controls.selector, car.controls.brake, car.controls.handbrake = "D", 0.0, 0.0
        self._drifter.update(angle)

    def _control(self, leg: Leg) -> None:
        if leg.drift:
            self._drift(leg.drift)
            return
        self._drifter = None
        if leg.holds_speed:
            self._driver.speed = leg.speed
        throttle, brake, steer = np.asarray(self._driver.decide()[0]).tolist()
        controls = self.car.controls
        controls.selector, controls.clutch, controls.starter = leg.selector, leg.clutch, leg.starter
        controls.throttle = throttle if leg.holds_speed else leg.throttle
        controls.steer = leg.steer if leg.holds_steer else steer
        for vehicle in self._rig:
            vehicle.controls.brake = brake if leg.holds_speed else leg.brake
            vehicle.controls.handbrake = leg.handbrake


def driven(stage: Stage, station: Station) -> Outcome:
    """The whole of its scripted drive, with nothing drawn."""
    if not station.drive:
        return Outcome(station, [], [])
    with warnings.catch_warnings(record=True, action="always") as caught:
        drive = Drive(stage, station)
        try:
            while not drive.finished:
                drive.tick()
        except SettingError as error:  # an action that this vehicle cannot take
            return Outcome(station, drive.checks, [str(error)])
    return Outcome.of(station, drive.checks, caught or [])


def find_station(level: Level, name: str) -> Station:
    station = level.stations.get(normal_name(name))
    if station is None:
        listed = ", ".join(level.stations) or "none: add a [[station]]"
        raise SettingError(
            f"{name}: no such station.{suggestion(name, level.stations)} {level.name} has {listed}."
        )
    return station
