"""How each kind of file is checked: by the reader that the game itself uses.

A check returns a summary, raises `SettingError` for problems, and warns of likely slips.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from game.formats.body_style import find_style, load_style
from game.formats.crg import read_road
from game.formats.files import warn
from game.formats.gltf import read_scene
from game.imports import slips, tyre, vehicle
from game.imports.measuring import measure
from game.imports.model_file import is_model_file
from game.imports.model_parts import load_parts
from game.imports.tyre_fit import fit_tyre
from game.level.height_map import read_shares
from game.level.loader import build_level, read_level_file
from game.level.model import is_model
from game.level.stations import Station, specs_of
from physics import (
    ChassisSettings,
    VehicleContent,
    VehicleSpec,
    load_materials,
    load_preset,
    make_spec,
    read_vehicle_content,
    vehicle_keys,
)
from physics.settings import Problems, SettingError

# Checks the names in stations that only the layers above know: overlays, cameras and actions.
StationCheck = Callable[[Path, Iterable[Station], Problems], None]


def _vehicle(path: Path) -> str:
    if is_model(path):
        return vehicle.summary(measure(read_scene(path)))
    with Problems() as problems:
        name, values, refused = read_vehicle_content(path, problems)
        with problems.gathering():
            make_spec(name, path, values, refused)
        if "look.body" not in refused:
            with problems.gathering():
                _body(find_style(vehicle_keys.assemble(ChassisSettings, values).look.body, path))
        spec = _warn_of_slips(path, VehicleContent(name, values, refused), problems)
    wheelbase = spec.wheels[0].x - spec.wheels[-1].x
    return f"{spec.body.mass:g} kg, {len(spec.wheels)} wheels, wheelbase {wheelbase:.3f} m"


def _warn_of_slips(path: Path, content: VehicleContent, problems: Problems) -> VehicleSpec:
    """In what is left of a vehicle once the settings that have problems are dropped."""
    told = "\n".join(problems.lines)
    kept = {key: value for key, value in content.values.items() if f": {key}" not in told}
    try:
        spec = make_spec(content.name, path, kept)
    except SettingError:
        problems.give_up()
    unknown = content.refused | (content.values.keys() - kept.keys())
    for slip in slips.vehicle_slips(spec):
        if not any(key in slip for key in unknown):
            warn(f"{path}: {slip}")
    return spec


def _body(path: Path) -> str:
    if is_model_file(path):
        return f"a model with {len(load_parts(path).wheels)} wheels"
    return f"{len(load_style(path).shells)} shells"


def _level(path: Path, check_stations: StationCheck) -> str:
    with Problems() as problems:
        file = read_level_file(path, problems)
        check_stations(path, file.stations, problems)
        told = [
            slip
            for key, piece in file.pieces.items()
            for slip in slips.piece_slips(key, piece, file.materials, problems)
        ]
        for slip in told:
            warn(f"{path}: {slip}")
        level = build_level(file, problems)
        specs = [each.spec for each in level.parked] + [s for c in level.convoys for s in c.specs]
        specs += [spec for station in file.stations for spec in specs_of(station)]
        for body, vehicle_file in dict.fromkeys((spec.look.body, spec.path) for spec in specs):
            with problems.gathering():
                _body(find_style(body, vehicle_file))
    for slip in slips.level_slips(level, told):
        warn(f"{path}: {slip}")
    solid = [surface for surface in level.surfaces if surface.solid]
    triangles: Counter[str] = Counter()
    for surface in solid:
        triangles[surface.material] += len(surface.mesh.triangles)
    size = np.ptp(np.concatenate([surface.mesh.vertices for surface in solid]), axis=0)
    return (
        "{:.1f} x {:.1f} x {:.1f} m".format(*size)
        + ", spawn at [{:.1f}, {:.1f}, {:.1f}]\ntriangles: ".format(*level.spawn.position)
        + ", ".join(f"{count:,} {tag}" for tag, count in triangles.items())
    )


def _materials(path: Path) -> str:
    return f"{len(load_materials(path).materials)} materials, with the shipped ones"


def _preset(path: Path) -> str:
    friction = load_preset(path)
    return (
        f"peak friction {friction.longitudinal.capacity:.3f} along "
        f"and {friction.lateral.capacity:.3f} across"
    )


def _tir(path: Path) -> str:
    model, file = tyre.load_tir(path)
    return tyre.summary(file, fit_tyre(model, file))


def _crg(path: Path) -> str:
    grid, along = read_road(path)
    return (
        f"{along[-1]:.2f} m long, {grid.shape[0]:,} x {grid.shape[1]:,} points, "
        f"heights {grid[..., 2].min():.3f} to {grid[..., 2].max():.3f} m"
    )


def _height_map(path: Path) -> str:
    shares, steps = read_shares(path)
    return f"{shares.shape[1]} x {shares.shape[0]} pixels of {steps.bit_length()} bits"


KINDS = ("vehicle", "level", "materials", "preset", "body", "tir", "crg", "height_map")


def check_as(kind: str, path: Path, check_stations: StationCheck) -> str:
    checks: dict[str, Callable[[Path], str]] = {
        "vehicle": _vehicle,
        "level": partial(_level, check_stations=check_stations),
        "materials": _materials,
        "preset": _preset,
        "body": _body,
        "tir": _tir,
        "crg": _crg,
        "height_map": _height_map,
    }
    return checks[kind](path)
