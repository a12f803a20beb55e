"""Reads a vehicle file, and those that it extends."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from physics import assets
from physics.settings import SettingError, check_version, read_toml
from physics.spec import keys
from physics.spec.vehicle_spec import VehicleSpec, checked_values, make_spec

FORMAT_VERSION = 1
_MOST_EXTENDS = 32
_PATH_KEYS = ("tyre.preset", "look.body")
_TABLE_KEY = "tyre.surface_presets"


def load_vehicle(name_or_path: str | Path) -> VehicleSpec:
    """A shipped vehicle by name, or a vehicle file. Raises `SettingError` if it is wrong."""
    path = assets.find("models", name_or_path)
    name, values = _read(path, ())
    return make_spec(name, path, values)


def _read(path: Path, extended_by: tuple[Path, ...]) -> tuple[str, dict[str, Any]]:
    table = read_toml(path)
    check_version(table, path, FORMAT_VERSION)
    name, parent = table.pop("name", path.stem), table.pop("extends", None)
    for key, text in (("name", name), ("extends", parent or "")):
        if not isinstance(text, str):
            raise SettingError(f"{path}: {key}: {text!r} is not allowed. Give text in quotes.")
    own = checked_values(dict(_flattened(table, "", path)), path)
    if parent is None:
        return name, own

    try:
        parent_path = assets.find("models", parent.replace("\\", "/"), path)
    except SettingError as error:
        raise SettingError(f"{path}: extends: {error}") from None
    chain = (*extended_by, path.resolve())
    if parent_path.resolve() in chain or len(chain) > _MOST_EXTENDS:
        raise SettingError(
            f"{path}: extends: {parent!r} leads back to a file that extends it, or through more "
            f"than {_MOST_EXTENDS} files. Extend a shipped vehicle or a complete file."
        )
    return name, keys.overlaid(_read(parent_path, chain)[1], own)


def _flattened(table: Mapping[str, Any], prefix: str, path: Path) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = prefix + name
        if isinstance(value, Mapping) and key.endswith(_TABLE_KEY):
            yield key, {material: assets.anchored(each, path) for material, each in value.items()}
        elif isinstance(value, Mapping):
            yield from _flattened(value, f"{key}.", path)
        else:
            yield key, assets.anchored(value, path) if key.endswith(_PATH_KEYS) else value
