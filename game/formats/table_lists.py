"""Reads files that are lists of tables, such as [[ramp]], into declared settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from physics.settings import Problems, Table, build, suggestion

Section = TypeVar("Section")


def refuse_unknown_tables(
    table: Table, known: Sequence[str], path: Path, problems: Problems
) -> None:
    for name in table:
        if name not in known:
            cure = suggestion(name, known) or f" The tables are: {', '.join(known)}."
            problems.add(f"{path}: {name}: no such table.{cure}")


def entries_of(
    table: Table, heading: str, path: Path, problems: Problems, prefix: str = ""
) -> dict[str, object]:
    """Every [[heading]] of a file, by the key that messages use: `ramp[1]` is the first."""
    name = heading.rpartition(".")[2]
    entries = table.get(name, [])
    if not isinstance(entries, list):
        cure = f"must be a list of tables. Head each with [[{heading}]]."
        problems.add(f"{path}: {prefix}{name}: {cure}")
        entries = [entries] if isinstance(entries, dict) else []
    return {f"{prefix}{name}[{number}]": entry for number, entry in enumerate(entries, start=1)}


def build_each(
    section: type[Section], table: Table, name: str, path: Path, problems: Problems
) -> dict[str, Section]:
    entries = entries_of(table, name, path, problems)
    return {key: build(section, entry, path, f"{key}.", problems) for key, entry in entries.items()}
