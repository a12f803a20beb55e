"""Turns a table from a file into a validated dataclass of settings."""

import functools
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from physics.settings.declare import REQUIRED, declared
from physics.settings.errors import SettingError, nearest, suggestion
from physics.settings.problems import Problems, partly

Table = dict[str, Any]
Section = TypeVar("Section")

_SPELLINGS = {"tire": "tyre", "tires": "tyres", "curb": "kerb", "curbs": "kerbs"}


@functools.lru_cache(maxsize=4096)
def normal_name(name: str) -> str:
    """A key or name in lower case, with accents composed and "tire" and "curb" spelled our way."""
    return ".".join(
        "_".join(_SPELLINGS.get(word, word) for word in part.split("_"))
        for part in unicodedata.normalize("NFC", name).lower().split(".")
    )


def flattened(table: Table, whole: str | None = None) -> Iterator[tuple[str, Any]]:
    """The values of nested tables, with dotted keys. A table whose key ends in `whole` is one."""
    for name, value in table.items():
        if isinstance(value, dict) and not (whole and name.endswith(whole)):
            yield from ((f"{name}.{key}", each) for key, each in flattened(value, whole))
        else:
            yield name, value


def build(
    section: type[Section],
    table: object,
    source: object,
    prefix: str = "",
    problems: Problems | None = None,
    also: Sequence[str] = (),
    **given: Any,
) -> Section:
    """Validates `table`, and reports all its problems as `source: prefix + key: cure`.

    A `source` of None is left out. With `problems`, it adds them there in place of raising, and
    builds the section `partly`. `also` are keys that the caller reads itself, and `given` are the
    fields that are not settings.
    """
    if problems is None:
        with Problems() as own:
            return build(section, table, source, prefix, own, also, **given)
    kind: type = section
    prefix = prefix if source is None else f"{source}: {prefix}"
    settings = declared(kind)
    if not isinstance(table, Mapping):
        problems.add(f"{prefix.rstrip('.: ')}: must be a table of settings.")
        return partly(section, given, (each.name for each in settings.values()))
    values: Table = {}
    refused = set()
    for key, value in table.items():
        where = f"{prefix}{key}: "
        if key in also:
            continue
        if key not in settings:
            known = [*settings, *also]
            cure = suggestion(key, known) or f" The settings are: {', '.join(known)}."
            problems.add(f"{where}no such setting.{cure}")
            refused |= {nearest(key, known)} & (settings.keys() - table.keys())
            continue
        try:
            values[settings[key].name] = settings[key].parse(value)
        except SettingError as error:
            problems.add(f"{where}{error}")
            refused.add(key)
    for key, each in settings.items():
        if each.default is REQUIRED and key not in table:
            problems.add(f"{prefix}{key}: missing. Give {each.allowed}.")
            refused.add(key)
    return partly(section, values | given, (settings[key].name for key in refused))
