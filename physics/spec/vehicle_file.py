"""Reads a vehicle file, and those that it extends."""

import contextlib
from pathlib import Path
from typing import Any, NamedTuple

from physics.settings import (
    Problems,
    SettingError,
    Table,
    assets,
    check_version,
    flattened,
    nearest,
    prefixed,
    read_toml,
)
from physics.spec import keys
from physics.spec.vehicle_spec import VehicleSpec, checked_values, make_spec

FORMAT_VERSION = 1
_MOST_EXTENDS = 32
_PATH_KEYS = ("tyre.preset", "tyre.file", "look.body")
_TABLE_KEY = "surface_presets"
_HEAD = ("version", "name", "extends")


class Content(NamedTuple):
    name: str
    values: dict[str, Any]  # those that are allowed, by dotted key
    refused: set[str]  # the settings, with no scope, whose values are unknown through a mistake


def load_vehicle(name_or_path: str | Path) -> VehicleSpec:
    """A shipped vehicle by name, or a vehicle file. Raises `SettingError` with every problem."""
    path = assets.find("models", name_or_path)
    with Problems() as problems:
        name, values, refused = read_content(path, problems)
        return make_spec(name, path, values, refused)


def read_content(path: Path, problems: Problems, extended_by: tuple[Path, ...] = ()) -> Content:
    table = read_toml(path, problems)
    check_version(table, path, FORMAT_VERSION, problems)
    head = _take_head(table, path, problems)
    given = dotted_values(table, path, f"{path}: ", problems)
    own = checked_values(given, path, problems)
    name, refused = head.get("name") or path.stem, keys.settings_meant(given.keys() - own.keys())
    if "extends" not in head:
        return Content(name, own, refused)
    with problems.gathering():
        chain = (*extended_by, path.resolve())
        if (parent := head["extends"]) is not None:
            base = read_content(_parent_path(parent, chain, path), problems, chain)
            values = keys.overlaid(base.values, _halves_kept(base, own, path) | own)
            return Content(name, values, refused | base.refused)
    inherited = {*keys.settings_in(""), *keys.settings_in("axle.any.")} - own.keys()
    return Content(name, own, refused | inherited)


def _halves_kept(base: Content, own: Table, path: Path) -> dict[str, Any]:
    """The extended vehicle's figures for `keys.halves_lost`, if it is a whole vehicle."""
    if (lost := keys.halves_lost(base.values, own)) and not base.refused:
        with contextlib.suppress(SettingError):
            spec = make_spec(base.name, path, base.values)
            return {key: spec.get(key) for key in lost}
    return {}


def dotted_values(table: Table, path: Path, where: str, problems: Problems) -> dict[str, Any]:
    """A file's vehicle settings by dotted key, with their paths made independent of that file."""
    values = {}
    for key, value in flattened(table, _TABLE_KEY):
        if key in values:
            problems.add(f"{where}{key}: given twice, once in quotes. Keep one.")
        if (key := keys.full_key(short := key, value)) != short and key in dict(flattened(table)):
            problems.add(f"{where}{short}: sets the same thing as {key}. Keep one.")
        if isinstance(value, dict):
            value = {material: assets.anchored(each, path) for material, each in value.items()}
        values[key] = assets.anchored(value, path) if key.endswith(_PATH_KEYS) else value
    return values


def _take_head(table: Table, path: Path, problems: Problems) -> dict[str, str | None]:
    """Takes out the keys that are not settings. A wrong one is None."""
    head: dict[str, str | None] = {}
    if isinstance(table.get("axle"), list):
        problems.add(f"{path}: axle: head each with its own name, as [axle.front], not [[axle]].")
        table["axle"] = {str(number): each for number, each in enumerate(table["axle"], start=1)}
    for key in [key for key, value in table.items() if key in _HEAD or not isinstance(value, dict)]:
        if key in _HEAD:
            head[key] = text = table.pop(key)
            if not isinstance(text, str):
                problems.add(f"{path}: {key}: {text!r:.60} is not allowed. Give text in quotes.")
                head[key] = None
        elif "." not in key and (meant := nearest(key, _HEAD)):
            problems.add(f"{path}: {key}: no such setting. Did you mean '{meant}'?")
            head.setdefault(meant, None)
            del table[key]
    return head


def _parent_path(parent: str, chain: tuple[Path, ...], path: Path) -> Path:
    with prefixed(f"{path}: extends: "):
        found = assets.find("models", parent.replace("\\", "/"), path)
        if found.resolve() in chain or len(chain) > _MOST_EXTENDS:
            raise SettingError(
                f"{parent!r} leads back to a file that extends it, or through more than "
                f"{_MOST_EXTENDS} files. Extend a shipped vehicle or a complete file."
            )
    return found
