"""Lists the names that a release promises to keep, by looking at the installed Skidpad.

Each function in `SURVEYS` gives a mapping from a name to what must stay the same about it: a unit,
a function's parameters, or "" if it only has to exist.
"""

import argparse
import contextlib
import enum
import importlib.util
import inspect
import io
import json
import pkgutil
import re
from collections.abc import Mapping
from pathlib import Path
from unittest import mock

import physics
from game.cli import main
from tests.released.game_run import living, observe

MADE_BY_A_WORLD = {
    *("Assists", "Body", "Box", "Controls", "Hitch", "Mesh", "Snapshot"),
    *("Trigger", "Vehicle", "VehicleSpec", "Wheel", "WheelGroup"),
    *("Frame", "Frames", "Ground", "Readout", "Touches"),
}
# Classes whose members are listed under their own name, and not by the way to reach them.
SAMPLED = {
    *("Assists", "Body", "Box", "Controls", "Fleet", "GroundHit", "Hitch", "Material", "Mesh"),
    *("RayHits", "Resolver", "Rumble", "Snapshot", "Telemetry", "Trigger", "Vehicle"),
    *("VehicleSpec", "Wheel", "WheelGroup", "World"),
}

# What the docs use from `game`, with the members that they use.
DOCUMENTED = {
    "game.effects:Effects.switch": "",
    "game.lab.driver:Driver": "update offset speed distance finished",
    "game.lab.driver:Route": "circle line place",
    "game.lab.driver:Traffic": "update",
    "game.lab.manoeuvres:MANOEUVRES": "",
    "game.lab.manoeuvres:Manoeuvre": "ground drive",
    "game.lab.runner:Setup": "",
    "game.lab.runner:measure": "",
    "game.level.loader:PIECES": "",
    "game.level.parts:Piece": "shape",
    "game.level:Machinery": "update",
    "game.level:load_level": "",
    "game.render.deformation.tyres:Tyres": "strain",
}
DOCUMENTED_PROGRAMS = ("game.console.reference", "game.lab.reference", "game.lab.soak")

# The tables of each kind of file, as messages name them.
LEVEL_TABLES = ("spawn", "sun", "station[1]", "station[1].drive[1]")
BODY_TABLES = ("drawing", "wheels", "shell[1]", "patch[1]")
MODEL_TABLES = ("model", "wheel[1]")
MATERIAL_TABLES = ("material.a", "rumble.a", "marks.a", "particles.a", "lookup[1]")


def parameters(function):
    """As "(a, b=, *, c=)", where = marks one that has a default."""
    blank = mock.Mock(__repr__=lambda _: "")
    bare = [
        each.replace(
            annotation=each.empty, default=each.empty if each.default is each.empty else blank
        )
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(bare))


def takes_the_same_calls(released, present):
    """Whether every call that suits the released parameters suits the present ones."""

    def split(text):
        ordered, _, named = text.strip("()").partition("*, ")
        return re.findall(r"[*\w]+=?", ordered), re.findall(r"[*\w]+=?", named)

    (was, was_named), (now, now_named) = split(released), split(present)
    old, new = {*was, *was_named}, {*now, *now_named}
    return (
        [each.rstrip("=") for each in was] == [each.rstrip("=") for each in now[: len(was)]]
        and all(each in new or f"{each}=" in new for each in old)
        and all(each in old or each.endswith("=") or each.startswith("*") for each in new)
    )


def library(folder):
    found = {}
    for name in physics.__all__:
        thing = getattr(physics, name)
        is_called = not isinstance(thing, type) or not issubclass(thing, enum.Enum | Exception)
        found[name] = (
            parameters(thing)
            if is_called and callable(thing) and name not in MADE_BY_A_WORLD
            else ""
        )
        if isinstance(thing, enum.EnumType):
            found |= {f"{name}.{member.name}": str(member.value) for member in thing}
    for name, sample in _samples():
        _add_members(found, name, sample)
    return found


def _samples():
    """An object of each public class, and of what the public functions return."""
    world = physics.World()
    corners = [(-50, -50, 0), (50, -50, 0), (50, 50, 0), (-50, 50, 0)]
    mesh = world.add_mesh(corners, [(0, 1, 2), (0, 2, 3)], material="gravel")
    box = world.add_box((1, 1, 1), (20, 0, 0.5), mass=10)
    hull = world.add_hull(box.shape.vertices, box.shape.triangles, position=(20, 9, 0.5), mass=10)
    spec = physics.load_vehicle("sedan")
    car, wreck = world.add_vehicle(spec), world.add_vehicle(spec, position=(0, 20, 0), speed=9)
    hitch = world.hitch(car, world.add_vehicle(physics.load_vehicle("trailer"), (-5, 0, 0)))
    wreck.rotation = [(1, 0, 0), (0, -1, 0), (0, 0, -1)]
    wreck.position = (0, 20, 0.95)
    hits = []
    world.resolver = physics.Resolver(lambda _, hit: hits.append(hit) or "gravel")
    while not wreck.scrapes:
        world.step()
        assert world.time < 1, "the car on its roof never scraped"
    materials = list(world.ground.library.materials.values())
    cart = world.add_wheel(box, (0, 0, -0.5)).group
    samples = [
        *(world, mesh, box, hull, spec, car, wreck, hitch, hits[0], world.resolver, cart),
        *(car.wheels[0], car.controls, car.assists, *materials),
        *(material.rumble for material in materials if material.rumble),
        *(world.snapshot(), world.add_trigger((1, 1, 1), (0, 0, 0)), physics.Fleet([car])),
        *(world.cast_rays([(0, 0, 9)], [(0, 0, -9)]), physics.Telemetry(car)),
    ]
    yield from ((type(each).__name__, each) for each in samples)
    yield "Vehicle.group", car.group
    yield "load_preset()", physics.load_preset("ice")
    yield "VehicleSpec.settings()[]", spec.settings()["body.mass"]


def _is_ours(kind):
    return kind.__module__.partition(".")[0] in ("physics", "game")


def _add_members(found, path, thing):
    kinds = [kind for kind in type(thing).__mro__ if _is_ours(kind)]
    names = {name for each in [*kinds, thing] for name in getattr(each, "__dict__", ())}
    if isinstance(thing, Mapping):
        names |= {"keys", "values", "items"}
    for name in sorted(each for each in names if not each.startswith("_")):
        value, member = getattr(thing, name), f"{path}.{name}"
        found[member] = parameters(value) if inspect.isroutine(value) else ""
        if getattr(inspect.getattr_static(thing, name), "fset", None):
            found[f"{member} = ..."] = ""
        _add_handed_out(found, member, value)


def _add_handed_out(found, path, value):
    """The members of an object that has no public class of its own, by the way to reach it."""
    if isinstance(value, enum.Enum) or inspect.isroutine(value):
        return
    if _is_ours(type(value)):
        if not any(kind.__name__ in SAMPLED for kind in type(value).__mro__):
            _add_members(found, path, value)
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            _add_handed_out(found, f"{path}[]", item)


def documented(folder):
    found = {}
    for name, members in DOCUMENTED.items():
        thing = pkgutil.resolve_name(name)
        found[name] = parameters(thing) if callable(thing) else ""
        for member in members.split():
            value = getattr(thing, member)
            found[f"{name}.{member}"] = parameters(value) if callable(value) else ""
    runner, levels = map(importlib.import_module, ("game.lab.runner", "game.level"))
    result = runner.measure("braking", runner.Setup("sedan"))
    level = levels.load_level("off_road")
    station = level.stations["mud"]
    for path, thing, members in (
        ("measure()", result, "verdict __getitem__"),
        ("load_level()", level, "add_to stations"),
        ("load_level().stations[]", station, "position heading"),
    ):
        for member in members.split():
            value = getattr(thing, member)
            found[f"{path}.{member}"] = parameters(value) if callable(value) else ""
    for module in DOCUMENTED_PROGRAMS:
        spec = importlib.util.find_spec(module)
        if spec and '__name__ == "__main__"' in Path(spec.origin).read_text("utf-8"):
            found[f"python -m {module}"] = ""
    return found


def command_line(folder):
    driving = _parser_of()
    found = _arguments("skidpad", driving)
    for name in re.findall(r"^  ([a-z][a-z-]*)  ", driving.format_help(), re.MULTILINE):
        found |= _arguments(f"skidpad {name}", _parser_of(name))
    manoeuvres = pkgutil.resolve_name("game.lab.manoeuvres:MANOEUVRES")
    for name, manoeuvre in manoeuvres.items():
        found[f"skidpad test {name}"] = ""
        for key, setting in manoeuvre.settings().items():
            found |= _setting(f"skidpad test {name} --set test.{key}", setting.allowed)
    return found


def _parser_of(*words):
    parse = mock.patch.object(
        argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit
    )
    with parse as called, contextlib.suppress(SystemExit):
        main(words)
    return called.call_args.args[0]


def _arguments(command, parser):
    found = {command: ""}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                found |= _arguments(f"{command} {name}", inner)
        for flag in action.option_strings:
            found[f"{command} {flag}"] = "" if action.nargs == 0 else "takes a value"
            found |= {f"{command} {flag} {choice}": "" for choice in action.choices or ()}
    return found


def _setting(name, allowed):
    """A setting with its unit, and its choices, from the words that say what it allows."""
    unit = re.search(r"number (?:from \S+ to \S+|in) (.+)", allowed)
    choices = re.findall(r'"(\w+)"', allowed.partition("one of")[2])
    return {name: unit[1] if unit else ""} | {f"{name} = {choice}": "" for choice in choices}


def console(folder):
    commands = 'find ""; find car.axle.; echo @listed; run help.cfg; echo @explained'
    return observe(_read_help, folder, commands)["explained"]


def _read_help(label, lines):
    if label == "listed":
        names = dict.fromkeys(line.split()[0] for line in lines if not line[0].isupper())
        # The variables of each axle and wheel repeat those of the whole vehicle.
        kept = [
            name
            for name in names
            if not re.match(r"car\.axle\..*\.(?!tyre\.radius)\w+\.\w+$", name)
        ]
        Path("help.cfg").write_text("\n".join(f"help {name}" for name in kept))
        return None
    found = {}
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if allowed := re.match(r" +Give (.*)\. The default", following):
            found |= _setting(line.split()[0], allowed[1])
        elif not line.startswith(" "):
            found.setdefault(line.split()[0], "")
    tyres = living(pkgutil.resolve_name("game.render.deformation.tyres:Tyres"))[0]
    return found | {f"Tyres.{name}": "" for name in ("buffers", "pushes") if hasattr(tyres, name)}


def vehicle_settings(folder):
    found = {}
    for key, setting in physics.load_vehicle("sedan").settings().items():
        if key.count(".") == 1 or key in ("axle.front.position", "axle.front.track"):
            found |= _setting(key, setting.allowed)
    return found


def level_settings(folder):
    pieces = pkgutil.resolve_name("game.level.loader:PIECES")
    return _file_settings(folder, "level", [*LEVEL_TABLES, *(f"{name}[1]" for name in pieces)])


def body_settings(folder):
    return _file_settings(folder, "body", BODY_TABLES) | _file_settings(
        folder, "body", MODEL_TABLES
    )


def material_settings(folder):
    return _file_settings(folder, "materials", MATERIAL_TABLES)


def _file_settings(folder, kind, tables):
    """`skidpad check` lists a table's keys when given an unknown one, and then what each allows."""
    errors = _errors(folder, kind, {table: ["zzzzzz"] for table in tables})
    listed = re.findall(r"(\S+)\.zzzzzz: no such setting\. The settings are: (.*)\.", errors)
    keys = {table: names.split(", ") for table, names in listed}
    assert keys.keys() == set(tables), errors
    found = {f"{table}.{key}": "" for table in tables for key in keys[table]}
    nested = ("drive", "set", "expect", "custom")
    plain = {table: [key for key in keys[table] if key not in nested] for table in tables}
    for name, allowed in re.findall(
        r"(\S+): datetime.* is not allowed\. Give (.*)\.", _errors(folder, kind, plain)
    ):
        found |= _setting(name, allowed)
    return {name.replace("[1]", "").replace(".a.", ".NAME."): unit for name, unit in found.items()}


def _errors(folder, kind, keys):
    """Of a file that gives each key a date, which no setting takes."""
    lines = []
    for table, names in keys.items():
        lines.append(f"[[{table.replace('[1]', '')}]]" if table.endswith("]") else f"[{table}]")
        lines += [f"{name} = 2000-01-01" for name in names]
    path = folder / "wrong.toml"
    path.write_text("\n".join(lines))
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(["check", str(path), "--as", kind, "--json"])
    return "\n".join(json.loads(printed.getvalue())["files"][0]["errors"])


def telemetry_channels(folder):
    world = physics.World()
    car = world.add_vehicle(physics.load_vehicle("sedan"))
    world.hitch(car, world.add_vehicle(physics.load_vehicle("trailer"), (-5, 0, 0)))
    return dict(physics.Telemetry(car).units)


SURVEYS = {
    survey.__name__: survey
    for survey in (
        *(library, documented, command_line, console, telemetry_channels),
        *(vehicle_settings, body_settings, level_settings, material_settings),
    )
}
