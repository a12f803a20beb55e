"""Vehicles that belong to a level: parked ones, and those that drive themselves round a loop."""

import itertools
import math
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import physics
from game.driving.route import Route
from game.level.ground import PathPiece
from game.level.parts import Convoy, Parked, Part, Piece, Triple
from physics.settings import REQUIRED, Problems, SettingError, prefixed, setting

HEADROOM = 1.0  # m; a vehicle is stood on the ground below this
_OFFSTAGE = -20_000.0  # m, a height with nothing near it
LEAST_GAP = 2.0  # m between vehicles at the start

# The route and the speed of each vehicle that is traffic.
_duties: weakref.WeakKeyDictionary[physics.Vehicle, tuple[Route, float]]
_duties = weakref.WeakKeyDictionary()


def add_offstage(world: physics.World, spec: physics.VehicleSpec) -> physics.Vehicle:
    """Adds a vehicle that is about to be moved, where it is in nothing's way."""
    return world.add_vehicle(spec, (50.0 * len(world.bodies), 0, _OFFSTAGE))


@dataclass(frozen=True)
class Vehicle(Piece):
    """A parked vehicle or trailer."""

    model: str = setting(REQUIRED, "A shipped name, or a file beside the level")

    def shape(self) -> Iterator[Part]:
        with prefixed("model: "):
            spec = physics.load_vehicle(self.model)
        yield Parked((0, 0, 0), 0.0, spec)


@dataclass(frozen=True)
class Traffic(PathPiece):
    """Vehicles that follow each other round a level loop."""

    closed: bool = True
    models: tuple[str, ...] = setting(("sedan",), "Shipped names or files, taken in turn")
    count: int = setting(10, "Number of vehicles", "", 1, 2000)
    speed: float = setting(50.0, "Their speed on a straight", "km/h", 1, 300)
    offset: float = setting(0.0, "From the line to their lane, positive left", "m", -100, 100)
    colours: tuple[Triple, ...] = setting((), "Paints, taken in turn; none: their own", "", 0, 1)

    def shape(self) -> Iterator[Part]:
        if not self.models:
            raise SettingError('models: name at least one, as in ["sedan"].')
        specs, path = _load_steerable(self.models), self.path
        room = int(path.length / (max(spec.body.size[0] for spec in specs) + LEAST_GAP))
        if self.count > room:
            raise SettingError(f"count: the loop has room for {room}. Give fewer, or lengthen it.")
        turns = min(self.count, math.lcm(len(specs), len(self.colours) or 1))
        specs = [specs[number % len(specs)] for number in range(turns)]
        if self.colours:
            paints = itertools.cycle(self.colours)
            specs = [spec.changed({"look.colour": next(paints)}) for spec in specs]
        lane = (path.points + self.offset * path.lefts)[:-1]
        chosen = tuple(itertools.islice(itertools.cycle(specs), self.count))
        yield Convoy((0, 0, 0), 0.0, lane, chosen, self.speed)


def add_parked(world: physics.World, parked: Parked) -> physics.Vehicle:
    vehicle = world.add_vehicle(parked.spec, parked.position, parked.heading)
    vehicle.controls.brake = vehicle.controls.handbrake = 1.0
    return vehicle


def add_convoy(world: physics.World, convoy: Convoy) -> list[physics.Vehicle]:
    route = Route(convoy.in_world(convoy.points), closed=True)
    spacing, height = route.length / len(convoy.specs), convoy.position[2] + HEADROOM
    vehicles = [
        world.add_vehicle(spec, *route.place(number * spacing, height))
        for number, spec in enumerate(convoy.specs)
    ]
    _duties.update(dict.fromkeys(vehicles, (route, convoy.speed)))
    return vehicles


def drivers_of(vehicles: list[physics.Vehicle]) -> list[Callable[[], None]]:
    """What sets the controls of those that are traffic, for the next tick."""
    convoys: dict[tuple[Route, float], list[physics.Vehicle]] = {}
    for vehicle in vehicles:
        if vehicle in _duties:
            convoys.setdefault(_duties[vehicle], []).append(vehicle)
    if not convoys:
        return []
    from game.driving import driver

    return [
        driver.Traffic(
            members, *duty, others=[each for each in vehicles if _duties.get(each) != duty]
        ).update
        for duty, members in convoys.items()
    ]


def can_steer(spec: physics.VehicleSpec) -> bool:
    is_steered = any(wheel.settings.steering.share for wheel in spec.wheels)
    return is_steered or spec.group.driveline.track_steer_speed > 0


def _load_steerable(names: Sequence[str]) -> list[physics.VehicleSpec]:
    from game.driving.driver import for_a_driver

    specs = []
    with Problems() as problems:
        for name in names:
            with problems.gathering("models: "):
                specs.append(for_a_driver(physics.load_vehicle(name)))
                if not can_steer(specs[-1]):
                    raise SettingError(f"{name} does not steer. Name one that does.")
    return specs
