"""The difference between two set-ups, and the small files that keep it."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import physics
from game.formats import user_files
from game.formats.files import path_from
from game.formats.toml import in_sections, write_toml
from game.lab.preset_notes import PRESET_KEYS
from physics import (
    PRESET_FORMAT_VERSION,
    VEHICLE_FORMAT_VERSION,
    Friction,
    assets,
    vehicle_keys,
)
from physics.settings import SettingError, Table, read_toml


def bare(key: str) -> str:
    """The key without its axle and side."""
    return vehicle_keys.split(key)[1]


def by_wheel(spec: physics.VehicleSpec, key: str) -> list[Any]:
    """The value at each wheel that the key covers; none for a setting of the whole vehicle."""
    scope, rest = vehicle_keys.split(key)
    scopes = [wheel.scope for wheel in spec.wheels] if rest in vehicle_keys.CORNER_KEYS else []
    return [spec.get(each + rest) for each in scopes if each.startswith(scope)]


def changes(base: physics.VehicleSpec, spec: physics.VehicleSpec) -> Table:
    """The keys that a file which extends `base` needs in order to give `spec`."""
    suspects = {key for key, _ in base.values.items() ^ spec.values.items()}

    def differs(key: str) -> bool:
        if bare(key) in vehicle_keys.CORNER_KEYS:
            return by_wheel(base, key) != by_wheel(spec, key)
        return bool(base.get(key) != spec.get(key))

    differing = {bare(key) for key in suspects if differs(key)}
    if "tyre.file" in differing and "tyre.pressure_kpa" in map(bare, suspects):
        differing.add("tyre.pressure_kpa")  # left out, it would be the .tir file's
    wanted = {key: value for key, value in spec.values.items() if bare(key) in differing}
    for key in suspects - spec.values.keys():  # curves that a choice of preset has dropped
        if bare(key) in differing & set(PRESET_KEYS[1:]):
            wanted[key] = spec.get(key)
    # A wide key wipes the narrower ones of the file that it extends, so those are written again.
    for key in sorted(wanted, key=len):
        without = {other: value for other, value in wanted.items() if other != key}
        if vehicle_keys.overlaid(base.values, without) == vehicle_keys.overlaid(
            base.values, wanted
        ):
            wanted = without
    return wanted


def extension_chain(path: Path) -> list[Path]:
    """The file, then each that it extends, as far as they can be read."""
    chain = [path.resolve()]
    try:
        while isinstance(parent := read_toml(chain[-1]).get("extends"), str):
            found = assets.find("models", parent.replace("\\", "/"), chain[-1]).resolve()
            if found in chain:
                break
            chain.append(found)
    except SettingError:
        pass
    return chain


def source_files(spec: physics.VehicleSpec) -> list[Path]:
    named = [Path(value) for value in spec.values.values() if _is_file_name(value)]
    return extension_chain(spec.path) + named


def fingerprint(original: Mapping[str, Any], changed: Table) -> str:
    """The same for two set-ups that have the same settings and the same tyre files."""
    values = vehicle_keys.overlaid(original, changed)
    files = sorted(value for value in values.values() if _is_file_name(value))
    settings = sorted((key, _as_floats(value)) for key, value in values.items())
    return user_files.digest([settings, [user_files.stamp(Path(each)) for each in files]])


def absolute(value: Any) -> Any:
    """A file's name as its whole path. Other values stay."""
    is_file = _is_file_name(value) and Path(value).exists()
    return str(Path(value).resolve()) if is_file else value


def save_vehicle(spec: physics.VehicleSpec, path: Path, heading: str = "") -> None:
    chain = extension_chain(spec.path)
    is_own_file = path.resolve() == chain[0]
    parents = chain[1:] if is_own_file else chain
    if not parents or path.resolve() in parents:
        raise SettingError(f"{path}: the set-up extends this file. Give another name.")
    is_shipped = parents[0].parent == assets.folder("models").resolve()
    table: Table = {
        "version": VEHICLE_FORMAT_VERSION,
        "name": spec.name if is_own_file else path.stem,
        "extends": parents[0].stem if is_shipped else _relative(str(parents[0]), path),
    }
    values = {}
    for key, value in sorted(changes(physics.load_vehicle(parents[0]), spec).items()):
        if key.endswith("surface_presets"):
            value = {material: _relative(preset, path) for material, preset in value}
        values[key] = _relative(value, path)
    write_toml(path, table | in_sections(values), heading)


def save_preset(friction: Friction, path: Path) -> None:
    curves = {
        name: curve[:4]
        for name, curve in zip(
            ("longitudinal", "lateral"), dataclasses.astuple(friction), strict=True
        )
    }
    write_toml(path, {"version": PRESET_FORMAT_VERSION, **curves}, "B, C, D and E")


def _as_floats(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_floats, value))
    return float(value) if isinstance(value, int) else absolute(value)


def _is_file_name(value: object) -> bool:
    return isinstance(value, str) and bool(Path(value).suffix)


def _relative(value: Any, file: Path) -> Any:
    """A path as seen from `file`, so that the two can be moved together. Other values stay."""
    return path_from(file, Path(value)) if _is_file_name(value) else value
