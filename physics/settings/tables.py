"""Turns a table from a file into a validated dataclass of settings."""

from collections.abc import Mapping
from typing import Any, TypeVar

from physics.settings.declare import REQUIRED, SettingError, declared, suggestion

Table = dict[str, Any]
Section = TypeVar("Section")

_SPELLINGS = {"tire": "tyre", "tires": "tyres", "curb": "kerb", "curbs": "kerbs"}


def normal_name(name: str) -> str:
    """A key or name in lower case, with "tire" and "curb" in this project's spelling."""
    return ".".join(
        "_".join(_SPELLINGS.get(word, word) for word in part.split("_"))
        for part in name.lower().split(".")
    )


def build(section: type[Section], table: object, source: object, prefix: str = "") -> Section:
    """Validates `table`, and reports all its problems as `source: prefix + key: cure`."""
    if not isinstance(table, Mapping):
        raise SettingError(f"{source}: {prefix.rstrip('.')}: must be a table of settings.")
    kind: type = section
    settings = declared(kind)
    values: Table = {}
    problems: list[str] = []
    for key, value in table.items():
        if key not in settings:
            cure = suggestion(key, settings) or f" The settings are: {', '.join(settings)}."
            problems.append(f"{prefix}{key}: no such setting.{cure}")
            continue
        try:
            values[settings[key].name] = settings[key].parse(value)
        except SettingError as error:
            problems.append(f"{prefix}{key}: {error}")
    problems += [
        f"{prefix}{key}: missing. Give {each.allowed}."
        for key, each in settings.items()
        if each.default is REQUIRED and key not in table
    ]
    if problems:
        raise SettingError("\n".join(f"{source}: {problem}" for problem in problems))
    return section(**values)
