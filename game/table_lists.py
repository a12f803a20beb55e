"""Reads files that are lists of tables, such as [[ramp]], into declared settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from physics.settings import SettingError, Table, build, suggestion

Section = TypeVar("Section")


def refuse_unknown_tables(table: Table, known: Sequence[str], path: Path) -> None:
    listing = f" The tables are: {', '.join(known)}."
    problems = [
        f"{path}: {name}: no such table.{suggestion(name, known) or listing}"
        for name in table
        if name not in known
    ]
    if problems:
        raise SettingError("\n".join(problems))


def build_each(section: type[Section], table: Table, name: str, path: Path) -> dict[str, Section]:
    """Every [[name]] of a file, by the key that messages use: `name[1]` is the first."""
    entries = table.get(name, [])
    if not isinstance(entries, list):
        raise SettingError(f"{path}: {name}: must be a list of tables. Head each with [[{name}]].")
    keyed = {f"{name}[{number}]": entry for number, entry in enumerate(entries, start=1)}
    return {key: build(section, entry, path, f"{key}.") for key, entry in keyed.items()}
