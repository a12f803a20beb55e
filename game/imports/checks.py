"""How each kind of file is checked: by the reader that the game itself uses.

A check returns a summary, raises `SettingError` for problems, and warns of likely slips.
"""

import difflib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from game.imports import slips, tyre, vehicle
from game.imports.crg import read_road
from game.imports.files import warn
from game.imports.gltf import read_scene
from game.imports.measuring import NoWheelsError, measure
from game.imports.model_file import is_model_file
from game.imports.model_parts import load_parts
from game.imports.tir import read_tir
from game.imports.tyre_fit import fit_tyre, tyre_settings
from game.level.height_map import read_shares
from game.level.loader import PIECES, build_level, read_level_file
from game.level.model import is_model
from game.qa.validation import check_stations
from game.render.body.style import find_style, load_style
from physics.ground import materials
from physics.settings import Problems, SettingError, read_toml
from physics.spec import keys
from physics.spec.vehicle_file import read_content
from physics.spec.vehicle_spec import make_spec
from physics.tyre.presets import load_preset

_BY_SUFFIX = {".tir": "tir", ".crg": "crg", ".png": "height_map"}
_VEHICLE_TABLES = {key.partition(".")[0] for key in keys.settings_in("")}
_TOP_KEYS = {  # where two kinds match equally, the earlier is taken
    "preset": {"longitudinal", "lateral"},
    "materials": set(materials.TABLES),
    "vehicle": {"name", "extends", "axle", *_VEHICLE_TABLES},
    "level": {"spawn", "sun", "station", *PIECES, *materials.TABLES},
    "body": {"drawing", "wheels", "shell", "patch"},
}


def kind_of(path: Path) -> str:
    if is_model(path):
        scene = read_scene(path)
        try:
            measure(scene)
        except NoWheelsError:
            return "level"
        except SettingError as error:
            raise SettingError(f"{error} If it is a level, give --as level.") from None
        return "vehicle"
    if path.suffix.lower() in _BY_SUFFIX:
        return _BY_SUFFIX[path.suffix.lower()]
    table = read_toml(path, Problems())  # its check tells of them
    names = table.keys() - {"version"}
    if isinstance(table.get("model"), dict) and "wheel" in names:
        return "body"
    scores = {
        kind: sum((n in known) + bool(difflib.get_close_matches(n, known, 1, 0.75)) for n in names)
        for kind, known in _TOP_KEYS.items()
    }
    kind = max(scores, key=lambda each: scores[each])
    if not scores[kind]:
        raise SettingError(f"{path}: no key tells what it is. Give --as {'|'.join(_TOP_KEYS)}.")
    return kind


def _vehicle(path: Path) -> str:
    if is_model(path):
        return vehicle.summary(measure(read_scene(path)))
    with Problems() as problems:
        name, values, refused = read_content(path, problems)
        with problems.gathering():
            make_spec(name, path, values, refused)
        if "look.body" not in refused:
            with problems.gathering():
                _body(find_style(keys.assemble(keys.ChassisSettings, values).look.body, path))
        # Slips are sought in what is left once the wrong settings are dropped.
        wrong = refused | {key for key in values if f": {key}" in "\n".join(problems.lines)}
        try:
            spec = make_spec(
                name, path, {k: v for k, v in values.items() if k not in wrong - refused}
            )
        except SettingError:
            problems.give_up()
        for slip in slips.vehicle_slips(spec):
            if not any(key in slip for key in wrong):
                warn(f"{path}: {slip}")
    wheelbase = spec.wheels[0].x - spec.wheels[-1].x
    return f"{spec.body.mass:g} kg, {len(spec.wheels)} wheels, wheelbase {wheelbase:.3f} m"


def _body(path: Path) -> str:
    if is_model_file(path):
        return f"a model with {len(load_parts(path).wheels)} wheels"
    return f"{len(load_style(path).shells)} shells"


def _level(path: Path) -> str:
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
    return f"{len(materials.load_materials(path).materials)} materials, with the shipped ones"


def _preset(path: Path) -> str:
    friction = load_preset(path)
    return (
        f"peak friction {friction.longitudinal.capacity:.3f} along "
        f"and {friction.lateral.capacity:.3f} across"
    )


def _tir(path: Path) -> str:
    properties = read_tir(path)
    fits = fit_tyre(properties)
    tyre_settings(properties, fits)
    return tyre.summary(properties, fits)


def _crg(path: Path) -> str:
    grid, along = read_road(path)
    return (
        f"{along[-1]:.2f} m long, {grid.shape[0]:,} x {grid.shape[1]:,} points, "
        f"heights {grid[..., 2].min():.3f} to {grid[..., 2].max():.3f} m"
    )


def _height_map(path: Path) -> str:
    shares, steps = read_shares(path)
    return f"{shares.shape[1]} x {shares.shape[0]} pixels of {steps.bit_length()} bits"


CHECKS: dict[str, Callable[[Path], str]] = {
    "vehicle": _vehicle,
    "level": _level,
    "materials": _materials,
    "preset": _preset,
    "body": _body,
    "tir": _tir,
    "crg": _crg,
    "height_map": _height_map,
}
