"""What a leg of a drive, or a tester, can do to the vehicle, by name."""

import math
from collections.abc import Callable

import numpy as np

import physics
from game.formats.mesh import about_z
from game.level.stations import Station
from physics.settings import SettingError, suggestion

_NUDGE, _SHOVE = 0.2, 4.0  # m/s
_DROP = 5.0  # m
_TIP = math.radians(70)
_BROKEN_FOR = 400  # units of 5 ms


def _push_left(car: physics.Vehicle, speed: float) -> None:
    car.apply_impulse(car.mass * speed * car.rotation[:, 1])


def _drop(car: physics.Vehicle, station: Station) -> None:
    car.position = np.add(car.position, (0, 0, _DROP))
    car.group.reset()


def _tip(car: physics.Vehicle, station: Station) -> None:
    cos, sin = math.cos(_TIP), math.sin(_TIP)
    car.rotation = about_z(car.heading) @ np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    car.position = np.add(car.position, (0, 0, car.spec.body.size[1] / 2))
    car.group.reset()


def _toggle_wheel(car: physics.Vehicle, station: Station) -> None:
    car.wheels[-1].enabled = not car.wheels[-1].enabled


def _add_wheel(car: physics.Vehicle, station: Station) -> None:
    last = car.wheels[-1]
    x, _, z = last.rest_position - car.centre_of_mass
    size = {"tyre.radius": last.radius, "tyre.width": last.width}
    car.world.add_wheel(car, (x - 2.2 * last.radius, 0, z), settings=size)


def _remove_wheel(car: physics.Vehicle, station: Station) -> None:
    if len(car.wheels) > 1:
        car.world.remove(car.wheels[-1])


def _toggle(car: physics.Vehicle, *levers: str) -> None:
    for lever in levers:
        setattr(car.controls, lever, not getattr(car.controls, lever))


ACTIONS: dict[str, Callable[[physics.Vehicle, Station], None]] = {
    "reset": lambda car, _: car.group.reset(),
    "teleport": lambda car, station: car.teleport(station.position, station.heading),
    "break_hold": lambda car, _: car.group.break_hold(_BROKEN_FOR),
    "nudge": lambda car, _: _push_left(car, _NUDGE),
    "shove": lambda car, _: _push_left(car, _SHOVE),
    "drop": _drop,
    "tip": _tip,
    "puncture": lambda car, _: car.wheels[0].puncture(),
    "new_tyre": lambda car, _: car.wheels[0].renew_tyre(),
    "toggle_wheel": _toggle_wheel,
    "add_wheel": _add_wheel,
    "remove_wheel": _remove_wheel,
    "low_range": lambda car, _: _toggle(car, "low_range"),
    "locks": lambda car, _: _toggle(car, "centre_lock", "axle_lock"),
    "first_gear": lambda car, _: setattr(car, "gear", 1),
    "top_gear": lambda car, _: setattr(car, "gear", len(car.get("gearbox.ratios"))),
}


def act(name: str, car: physics.Vehicle, station: Station) -> None:
    if name not in ACTIONS:
        cure = suggestion(name, ACTIONS) or f" Give one of: {', '.join(ACTIONS)}."
        raise SettingError(f"{name}: no such action.{cure}")
    try:
        ACTIONS[name](car, station)
    except ValueError as error:  # how the physics refuses one wheel too many
        raise SettingError(f"{name}: {error}.") from None
