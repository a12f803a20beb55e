"""The commands and variables that change the world and the vehicles in it."""

import enum
import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

import physics
from game.console import values
from game.console.registry import Registry, Variable
from game.level import load_level
from game.session.powertrain_commands import declare_powertrain_commands
from game.session.sandbox import Sandbox
from game.session.tyre_commands import declare_tyre_commands
from physics import assets
from physics.settings import Setting, SettingError, normal_name, suggestion

Choices = Callable[[], Iterable[str]]
_REACH = 100_000  # m


class Selector(enum.Enum):
    D = "D"
    N = "N"
    R = "R"


def declare_commands(registry: Registry, sandbox: Sandbox) -> None:
    def command(
        usage: str, meaning: str, run: Callable[..., str | None], complete: Choices = tuple
    ) -> None:
        name, _, arguments = usage.partition(" ")
        registry.command(name, arguments, meaning, partial(run, sandbox), complete)

    def stations() -> list[str]:
        return [*sandbox.places, "next"]

    levels = partial(assets.shipped_names, "levels")
    cars = partial(assets.shipped_names, "models")
    command("level [NAME|FILE]", "Load a level", _level, levels)
    command("vehicle [NAME|FILE]", "Drive another vehicle, from here", _vehicle, cars)
    command("spawn NAME|FILE [AHEAD [LEFT]]", "Park a vehicle, metres from this one", _spawn, cars)
    command("despawn", "Remove every vehicle but the driven one", _despawn)
    command("hitch [NAME|FILE]", "Couple a new trailer, or the nearest one", _hitch, cars)
    command("unhitch", "Leave the last trailer behind", _unhitch)
    command("goto [STATION [KMH]]", "Go to a station or the 'next', or list them", _goto, stations)
    command("teleport X Y Z [DEG [KMH]]", "Go to the ground at or below a point", _teleport)
    command("reset", "Stand the vehicle on its wheels, at rest, where it is", _reset)
    command("status", "Print the time and the vehicle's state", _status)
    declare_powertrain_commands(registry, sandbox)
    declare_tyre_commands(registry, sandbox)
    _declare_variables(registry, sandbox)


def _declare_variables(registry: Registry, sandbox: Sandbox) -> None:
    add = registry.add
    for name, setting in {
        "gravity": Setting(
            (0.0, 0.0, -9.81), "x, y and z", "m/s²", -100, 100, kind=tuple[float, float, float]
        ),
        "wind": Setting(
            (0.0, 0.0, 0.0), "The air's velocity", "m/s", -100, 100, kind=tuple[float, float, float]
        ),
        "tick_rate": Setting(60.0, "Ticks per simulated second", "Hz", 5, 1000),
        "wheel_rate": Setting(200.0, "Wheel substeps per simulated second", "Hz", 1, 8000),
    }.items():
        add(
            Variable(
                name,
                setting,
                partial(lambda name: getattr(sandbox.world, name), name),
                partial(lambda name, value: setattr(sandbox.world, name, value), name),
            )
        )
    add(
        Variable(
            "selector",
            Setting(Selector.D, "Drive, neutral or reverse", kind=Selector),
            lambda: Selector(sandbox.car.controls.selector),
            lambda value: setattr(sandbox.car.controls, "selector", value.upper()),
        )
    )


def _level(sandbox: Sandbox, name: str = "") -> str | None:
    if not name:
        return f"level {sandbox.level.name}"
    sandbox.change_level(load_level(name))
    return None


def _vehicle(sandbox: Sandbox, name: str = "") -> str | None:
    if not name:
        return f"vehicle {sandbox.car.spec.name}"
    sandbox.change_vehicle(physics.load_vehicle(name))
    return None


def _spawn(sandbox: Sandbox, name: str, ahead: str = "", left: str = "0") -> None:
    spec = physics.load_vehicle(name)
    position, heading = sandbox.footing()
    cos, sin = math.cos(heading), math.sin(heading)
    sideways = values.number(left, "LEFT", -_REACH, _REACH, "m")

    def spot(forward: float) -> tuple[float, float, float]:
        x, y, z = position
        return x + forward * cos - sideways * sin, y + forward * sin + sideways * cos, z + 2

    def is_taken(forward: float) -> bool:
        return any(
            math.dist(spot(forward)[:2], other.position[:2])
            < (other.spec.body.size[0] + spec.body.size[0]) / 2 + 2
            for other in sandbox.world.vehicles
        )

    forward = values.number(ahead, "AHEAD", -_REACH, _REACH, "m") if ahead else 10.0
    while not ahead and is_taken(forward):
        forward += 2
    sandbox.spawn(spec, spot(forward), heading)


def _despawn(sandbox: Sandbox) -> None:
    for vehicle in [each for each in sandbox.world.vehicles if each is not sandbox.car]:
        sandbox.world.remove(vehicle)


def _hitch(sandbox: Sandbox, name: str = "") -> None:
    if name:
        sandbox.add_trailer(physics.load_vehicle(name))
        return
    rig = [sandbox.car, *sandbox.trailers]
    loose = [each for each in sandbox.world.vehicles if each not in rig and each.spec.coupling.kind]
    if not loose:
        raise SettingError("there is no loose trailer. Name one: hitch NAME.")
    sandbox.hitch(min(loose, key=lambda each: math.dist(each.position, sandbox.car.position)))


def _unhitch(sandbox: Sandbox) -> None:
    if not sandbox.trailers:
        raise SettingError("nothing is hitched.")
    last = sandbox.trailers[-1]
    sandbox.world.remove(next(each for each in sandbox.world.hitches if each.trailer is last))
    last.controls.brake = 1.0


def _goto(sandbox: Sandbox, station: str = "", speed: str = "0") -> str | None:
    names = list(sandbox.places)
    if not station:
        return f"The stations are: {', '.join(names)}."
    name = normal_name(station)
    if name not in (*names, "next"):
        raise SettingError(
            f"{station}: no such station.{suggestion(name, names)} Give one of: {', '.join(names)}."
        )
    if sandbox.usher:
        sandbox.usher(name, _speed(speed))
    else:
        following = names[(names.index(sandbox.station) + 1) % len(names)]
        chosen = following if name == "next" else name
        place = sandbox.places[chosen]
        sandbox.teleport(place.position, place.heading, _speed(speed))
        sandbox.station = chosen
    return sandbox.station if name == "next" else None


def _teleport(
    sandbox: Sandbox, x: str, y: str, z: str, heading: str = "0", speed: str = "0"
) -> None:
    metres = partial(values.number, low=-_REACH, high=_REACH, unit="m")
    sandbox.teleport(
        (metres(x, "X"), metres(y, "Y"), metres(z, "Z")),
        values.number(heading, "DEG", -360, 360, "deg"),
        _speed(speed),
    )


def _speed(word: str) -> float:
    return values.number(word, "KMH", -500, 500, "km/h")


def _reset(sandbox: Sandbox) -> None:
    sandbox.teleport(*sandbox.footing())


def _status(sandbox: Sandbox) -> str:
    car = sandbox.car
    x, y, z = car.position
    tilt = math.degrees(math.acos(np.clip(car.rotation[2, 2], -1, 1)))
    return (
        f"time {sandbox.world.time:.3f}  position {x:.3f} {y:.3f} {z:.3f}  "
        f"heading_deg {math.degrees(car.heading):.2f}  tilt_deg {tilt:.2f}  "
        f"speed_kmh {3.6 * car.speed:.2f}  gear {car.gear}  rpm {car.engine_rpm:.0f}"
    )
