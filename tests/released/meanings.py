"""What the installed Skidpad makes of a release's files, as plain values by dotted name.

Each function in `READERS` is given a copy of the release's folder, and runs inside it.
"""

import contextlib
import dataclasses
import enum
import importlib
import io
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

import game
import physics
from game.cli import main
from game.level import load_level
from tests.released.game_run import living, observe

GAME_FLAGS = ("--level", "level.toml", "--vehicle", "vehicle.toml")
REPLAY_TIMES = (0.05, 0.4, 0.8, 1.15)  # s
BODY_STATE = ("position", "rotation", "velocity", "angular_velocity", "sleeping")
VEHICLE_STATE = ("speed", "heading", "gear", "engine_rpm", "engine_torque", "clutch_torque")
CONTROLS = ("throttle", "brake", "handbrake", "steer", "clutch", "selector")
WHEEL_STATE = (
    *("hub_position", "axle", "travel", "travel_speed", "steer_angle", "spin", "spin_angle"),
    *("load", "suspension_force", "deflection", "contact_point", "contact_normal", "force"),
    *("longitudinal_force", "lateral_force", "capacity", "aligning_moment", "slip_ratio"),
    *("slip_angle", "slip_speed", "saturation", "mode", "anchor", "release_reason", "radius"),
    *("applied_drive_torque", "applied_brake_torque", "abs_active", "iterations"),
)


def flat(value, name=""):
    """Nested data as {dotted name: a value, or a list of numbers}."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.ravel().tolist() if value.ndim else value.item()
    if dataclasses.is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    elif isinstance(value, enum.Enum):
        value = value.name.lower()
    elif isinstance(value, list | tuple):
        is_numbers = all(isinstance(each, int | float) for each in value)
        value = list(value) if is_numbers else dict(enumerate(value))
    elif isinstance(value, Path | str):
        value = portable(str(value))
    if not isinstance(value, Mapping):
        return {name: value}
    parts = (flat(each, f"{name}.{key}".lstrip(".")) for key, each in value.items())
    return {key: each for part in parts for key, each in part.items()}


def portable(text):
    """With "." for the working folder."""
    return text.replace(f"{Path.cwd()}{os.sep}", "./")


def skidpad(*words):
    """What the command prints."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(words)
    return printed.getvalue()


def _picked(thing, names):
    return {name: getattr(thing, name) for name in names}


def _internal(function):
    """A function of `game` that has no public path, from whichever module defines it."""
    root = Path(game.__file__).parent
    [source] = (p for p in root.rglob("*.py") if f"\ndef {function}(" in p.read_text("utf-8"))
    module = ".".join(source.relative_to(root.parent).with_suffix("").parts)
    return getattr(importlib.import_module(module), function)


def _vehicle(name):
    spec = physics.load_vehicle(name)
    whole = ("name", "axles", "body", "look", "hitch", "coupling", "cargo", "group", "laden")
    car = physics.World().add_vehicle(spec)
    sizes = ("rest_position", "radius", "width", "rim_radius", "nominal_load", "mass", "inertia")
    return _picked(spec, whole) | {
        "wheels": [_picked(wheel, sizes) for wheel in car.wheels],
        "first_wheel": spec.wheels[0],
        "last_wheel": spec.wheels[-1],
    }


def vehicle(folder):
    return _vehicle("vehicle.toml")


def saved_vehicle(folder):
    return _vehicle("saved_vehicle.toml")


def imported_vehicle(folder):
    return _vehicle("imported.toml")


def body(folder):
    return _internal("load_style")(folder / "body.toml")


def imported_body(folder):
    return _internal("load_model_file")(folder / "imported.body.toml")


def preset(folder):
    return physics.load_preset("preset.toml")


def materials(folder):
    world = physics.World()
    world.ground.library = physics.load_materials("materials.toml")
    tags = ("pit_lane", "Old_Road", "ice", "unheard_of", None)
    return {
        "old_road": world.ground.named("old_road"),
        "sand_drag": world.ground.named("sand").drag,
        "lookup": {str(tag): world.ground.material_for(tag).name for tag in tags},
    }


def level(folder):
    level, world = load_level("level.toml"), physics.World()
    level.add_to(world)
    surfaces = {}
    for surface in level.surfaces:
        corners = surface.mesh.vertices[surface.mesh.triangles]
        surfaces.setdefault(f"{surface.role.name.lower()} {surface.material}", []).append(corners)
    return _picked(level, ("spawn", "sun", "stations", "lettering")) | {
        "surfaces": {name: _extent(np.concatenate(each)) for name, each in surfaces.items()},
        "bodies": [_picked(each, ("position", "rotation", "material")) for each in world.bodies],
        "masses": [each.mass for each in world.bodies],
        "yard_grip": world.ground.named("yard").grip,
    }


def _extent(triangles):
    a, b, c = triangles.transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    return {
        "area": areas.sum(),
        "centre": areas @ triangles.mean(axis=1) / areas.sum(),
        "lowest": triangles.min(axis=(0, 1)),
        "highest": triangles.max(axis=(0, 1)),
    }


def telemetry(folder):
    channels, units = physics.read_telemetry("telemetry.csv")
    return {"channels": channels, "units": units}


def in_the_game(folder):
    """The formats that only the game reads. One start serves them all."""
    variables = tomllib.loads((folder / "config/settings.toml").read_text("utf-8"))["variables"]
    commands = [
        *flat(variables),
        "bind; echo @settings",
        "run script.cfg; echo @script",
        "replay drive.replay",
        *(f"seek {time}; echo '@replay at {time} s'" for time in REPLAY_TIMES),
        "end_replay; qa; qa.skip resumed; echo @guided_test",
    ]
    return observe(_look, folder, "\n".join(commands), *GAME_FLAGS)


def _look(label, lines):
    if label == "settings":
        return dict(line.removeprefix("bind ").split(maxsplit=1) for line in lines)
    if label == "script":
        [world] = _worlds_with_the_car()
        car = world.vehicles[0]
        state = _picked(world, ("time", "gravity")) | _picked(car.controls, CONTROLS)
        state["rear_pressure"] = car.get("axle.rear.tyre.pressure_kpa")
        state["place_to_a_metre"] = car.position.round()
        return flat(state | {"printed": lines})
    if label == "guided_test":
        report = Path("config/qa/level/report.toml")
        page = report.with_suffix(".html").read_text("utf-8")
        rows = re.findall(r"<b>(\w+)</b>.*?<td.*?>(.*?)<td>(.*?)<td>", page)
        saved = tomllib.loads(report.read_text("utf-8"))
        saved["detail"] = saved["detail"][:1]  # the next is of this run, on this machine
        return flat({"file": saved, "page": rows})
    [world] = (each for each in _worlds_with_the_car() if each.hitches)
    return flat(_frame(world))


def _worlds_with_the_car():
    name = physics.load_vehicle("vehicle.toml").name
    return [w for w in living(physics.World) if any(car.spec.name == name for car in w.vehicles)]


def _frame(world):
    vehicles = [
        _picked(car, VEHICLE_STATE)
        | _picked(car.controls, CONTROLS)
        | {"name": car.spec.name, "mass": car.mass, "wheels": list(map(_wheel, car.wheels))}
        for car in world.vehicles
    ]
    return {
        "time": world.time,
        "bodies": [_picked(each, BODY_STATE) for each in world.bodies],
        "hitches": [_picked(each, ("position", "angle", "force")) for each in world.hitches],
        "vehicles": vehicles,
    }


def _wheel(wheel):
    return _picked(wheel, WHEEL_STATE) | {
        "material": wheel.material and wheel.material.name,
        "longitudinal_curve": dataclasses.astuple(wheel.friction.longitudinal),
        "lateral_curve": dataclasses.astuple(wheel.friction.lateral),
    }


READERS = {
    reader.__name__: reader
    for reader in (
        *(vehicle, saved_vehicle, imported_vehicle, body, imported_body),
        *(preset, materials, level, telemetry, in_the_game),
    )
}

# The files that Skidpad writes for other programs to read, and the command that prints each.
REPORTS = {
    "export.json": ("export", "vehicle.toml"),
    "qa.json": ("qa", "level.toml", "--json"),
    "lab.json": ("test", "braking", "--vehicle", "vehicle.toml", "--jobs", "1", "--json"),
    "check.json": ("check", "preset.toml", "--json"),
}


def report(name):
    return json.loads(skidpad(*REPORTS[name]))
