"""`skidpad absolute`: a vehicle's file with absolute figures in place of its ratios."""

import argparse
import sys
from pathlib import Path
from typing import Any

import physics
from game.formats.files import path_from
from game.formats.toml import toml_text, write_toml
from physics import VEHICLE_FORMAT_VERSION, vehicle_keys
from physics.settings import SettingError, Table

_HEADING = "Its springs, dampers, tyres and brakes stay as they are when its mass changes."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("vehicle", help="a shipped name, or a vehicle file")
    add("-o", "--output", type=Path, help="the file to write; default: print it")
    add("--force", action="store_true", help="replace the file if it exists")


def run(arguments: argparse.Namespace) -> int:
    spec, path = physics.load_vehicle(arguments.vehicle), arguments.output
    if path is None:
        sys.stdout.write(toml_text(_table(spec, Path("printed.toml")), _HEADING))
        return 0
    if not path.name or (path.exists() and not arguments.force):
        raise SettingError(f"{path}: already exists. Give another --output, or add --force.")
    write_toml(path, _table(spec, path), _HEADING)
    print(f"Saved {path}")
    return 0


def _table(spec: physics.VehicleSpec, path: Path) -> Table:
    """A whole file, which extends no other: a section for each part, and then for each axle."""
    sections: dict[str, Table] = {}
    for key, value in physics.absolute_values(spec).items():
        depth = 2 if vehicle_keys.split(key)[0] else 1
        *section, name = key.split(".", depth)
        if key.endswith("surface_presets"):
            value = {material: _relative(preset, path) for material, preset in value}
        sections.setdefault(".".join(section), {})[name] = _relative(value, path)
    in_order = sorted(sections, key=lambda name: name.startswith("axle."))
    head = {"version": VEHICLE_FORMAT_VERSION, "name": spec.name}
    return head | {name: _grouped(sections[name]) for name in in_order}


def _grouped(values: Table) -> Table:
    return dict(sorted(values.items(), key=lambda item: item[0].rpartition(".")[0]))


def _relative(value: Any, file: Path) -> Any:
    """Loading made the paths of other files absolute."""
    is_path = isinstance(value, str) and Path(value).is_absolute()
    return path_from(file, Path(value)) if is_path else value
