"""Writes TOML, through tomlkit. Each function imports it, to keep it out of start-up."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from physics.settings import SettingError, Table, write_atomically

if TYPE_CHECKING:
    from tomlkit import TOMLDocument, items


@dataclass(frozen=True)
class Commented:
    """A value with a comment at the end of its line, or on the line above."""

    value: object
    beside: str = ""
    above: str = ""


def write_toml(path: Path, table: Table, heading: str = "") -> None:
    from tomlkit.exceptions import TOMLKitError

    try:
        text = toml_text(table, heading)
    except TOMLKitError as error:
        raise SettingError(f"{path}: cannot be written as TOML: {error}") from None
    write_atomically(path, text, make_folder=True)


def toml_text(table: Table, heading: str = "") -> str:
    """Plain values first, then a `[section]` for each table and `[[section]]` for a list of them.

    A name such as "tyre.radius" is a dotted key. A table inside a section is written inline, with
    its names taken whole.
    """
    import tomlkit

    document = tomlkit.document()
    for line in heading.splitlines():
        document.add(tomlkit.comment(line))
    sections = {name: value for name, value in table.items() if _is_section(value)}
    _fill(document, {key: value for key, value in table.items() if key not in sections})
    for name, content in sections.items():
        if content:
            *parents, last = _parts(name)
            outer: Any = document
            for parent in parents:
                if parent not in outer:
                    outer.add(parent, tomlkit.table(is_super_table=True))
                outer = outer[parent]
            outer.add(last, _section(content))
    return tomlkit.dumps(document)


def toml_value(value: object) -> str:
    """One value, as it stands after the = sign."""
    return toml_item(value).as_string()


def in_sections(values: Table) -> Table:
    """{"a.b.c": 1} as {"a.b": {"c": 1}}. tomlkit takes quadratic time over many dotted keys."""
    sections: Table = {}
    for key, value in values.items():
        section, _, name = key.rpartition(".")
        sections.setdefault(section, {})[name] = value
    return sections


def rounded(numbers: Iterable[float], digits: int = 3) -> list[float]:
    """Plain floats to `digits` decimal places, with no negative zero."""
    return [round(float(number), digits) + 0.0 for number in numbers]


def _is_section(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(isinstance(each, dict) for each in value)
    return isinstance(value, dict)


def _section(content: Table | list[Table]) -> "items.Item":
    import tomlkit
    from tomlkit.items import AoT

    tables = []
    for each in content if isinstance(content, list) else [content]:
        tables.append(tomlkit.table(is_super_table=False))
        _fill(tables[-1], each)
    return AoT(tables) if isinstance(content, list) else tables[0]


def _fill(container: "TOMLDocument | items.Table", table: Table) -> None:
    import tomlkit

    for name, value in table.items():
        entry = value if isinstance(value, Commented) else Commented(value)
        item = toml_item(entry.value)
        if entry.above:
            container.add(tomlkit.comment(entry.above))
        if entry.beside:
            item.comment(entry.beside).trivia.comment_ws = "  "
        container.append(tomlkit.key(_parts(name)), item)


def _parts(name: str) -> list[str]:
    is_dotted = re.fullmatch(r"[\w-]+(\.[\w-]+)*", name, re.ASCII)
    return name.split(".") if is_dotted else [_encodable(name)]


def toml_item(value: Any) -> "items.Item":
    import tomlkit

    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({_encodable(key): toml_item(each) for key, each in value.items()})
        return inline
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(toml_item, value))
        return array
    item: items.Item = tomlkit.item(_encodable(value) if isinstance(value, str) else value)
    return item


def _encodable(text: str) -> str:
    """With ? for each byte of a file's name that was not UTF-8."""
    return text.encode(errors="replace").decode()
