"""A level file's text, changed a table at a time. Every other line stays as it was.

tomlkit edits the text of one table. Given the whole file it would gather each kind of table in
one place, and take longer than an edit may.
"""

import contextlib
import itertools
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from game.formats.files import path_beside, path_from
from game.formats.toml import toml_item, toml_value
from physics.settings import Table, is_file, normal_name

_HEADER = re.compile(r"""^[ \t]*\[\[?[ \t]*[a-zA-Z_"'][^\]\n]*\]\]?[ \t]*(#.*)?$""", re.MULTILINE)
_IS_BETWEEN_TABLES = re.compile(r"\s*(#.*)?\s*")
_PROSE = "name", "text", "sign", "instruction", "look_for"  # keys that never name a file


@dataclass(frozen=True, eq=False)
class Block:
    """A table with its subtables, or what comes before the first."""

    body: str
    tail: str  # the blank lines and comments that follow

    @cached_property
    def table(self) -> Table:
        return tomllib.loads(self.body)

    @cached_property
    def entries(self) -> list["Entry"]:
        return [
            Entry(self, name, index, _normalised(table))
            for name, value in self.table.items()
            for index, table in (enumerate(value) if isinstance(value, list) else [(None, value)])
            if isinstance(table, dict)
        ]

    def edited(self, edit: Callable[[Any], object]) -> "Block":
        import tomlkit

        document = tomlkit.parse(self.body)
        edit(document)
        return Block(tomlkit.dumps(document), self.tail)


@dataclass(frozen=True, eq=False)
class Entry:
    """One piece, station or other table."""

    block: Block
    spelling: str  # of its kind, in the file
    index: int | None  # among those of its block; none: it is not in a list
    table: Table  # with every key in its normal spelling

    @cached_property
    def kind(self) -> str:
        return normal_name(self.spelling)

    def within(self, document: Any) -> Any:
        found = document[self.spelling]
        return found if self.index is None else found[self.index]


@dataclass(frozen=True, eq=False)
class Document:
    blocks: tuple[Block, ...]
    newline: str = "\n"

    @staticmethod
    def of(text: str) -> "Document":
        """The text must be valid TOML."""
        newline = re.search(r"\r\n?|\n|$", text)
        text = re.sub(r"\r\n?", "\n", text)
        blocks = tuple(map(_block, _tables(text)))
        return Document(blocks, (newline and newline[0]) or "\n")

    @property
    def text(self) -> str:
        return "".join(each.body + each.tail for each in self.blocks).replace("\n", self.newline)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By the key that messages use: `spawn`, `ramp[1]`."""
        spelled: dict[str, list[Entry]] = {}
        for block in self.blocks:
            for entry in block.entries:
                spelled.setdefault(entry.spelling, []).append(entry)
        keyed, counts = {}, dict[str, int]()
        for entry in (each for alike in spelled.values() for each in alike):
            counts[entry.kind] = number = counts.get(entry.kind, 0) + 1
            keyed[entry.kind if entry.index is None else f"{entry.kind}[{number}]"] = entry
        return keyed

    def changed(self, key: str, values: Mapping[str, object]) -> "Document":
        """A value of None takes its key away."""
        entry = self.entries[key]
        values = {name: each for name, each in values.items() if each != entry.table.get(name)}

        def edit(document: Any) -> None:
            table = entry.within(document)
            spellings = {normal_name(name): name for name in table}
            for name, value in values.items():
                if value is None:
                    del table[spellings[name]]
                else:
                    _assign(table, spellings.get(name, name), value)

        return self._swapped(entry.block, entry.block.edited(edit)) if values else self

    def added(self, kind: str, table: Table) -> tuple["Document", str]:
        """With a new table at the end, and that table's key."""
        alike = [each for each in self.entries.values() if each.kind == kind]
        spelling = alike[-1].spelling if alike else kind
        first = self.blocks[0]
        inline = [name for name in first.table if normal_name(name) == kind]
        if inline:  # ramp = [{ ... }], which TOML does not let a [[ramp]] continue
            longer = first.edited(lambda document: document[inline[-1]].append(toml_item(table)))
            return self._swapped(first, longer), f"{kind}[{len(alike) + 1}]"
        if kind == "spawn":
            return self._appended(f"[spawn]\n{_lines(table)}"), kind
        return self._appended(f"[[{spelling}]]\n{_lines(table)}"), f"{kind}[{len(alike) + 1}]"

    def removed(self, key: str) -> "Document":
        """Comments above the table stay: they may head a whole group."""
        entry = self.entries[key]
        block = entry.block
        if len(block.entries) == 1 and block is not self.blocks[0]:
            index = self.blocks.index(block)
            before = self.blocks[index - 1]
            if not block.tail and not before.tail.strip():  # the last one leaves no blank line
                return replace(self, blocks=_without(self._swapped(before, _closed(before)), block))
            is_after_a_gap = (before.body + before.tail).endswith("\n\n")
            tail = block.tail.lstrip("\n") if is_after_a_gap else block.tail
            joined = self._swapped(before, Block(before.body, before.tail + tail))
            return replace(self, blocks=_without(joined, block))
        if entry.index is None:
            return self._swapped(block, block.edited(lambda each: each.pop(entry.spelling)))
        return self._swapped(block, block.edited(lambda d: d[entry.spelling].pop(entry.index)))

    def moved(self, old: Path, new: Path) -> "Document":
        """For saving as `new`: the files that it names from `old` are still found."""
        if old.resolve().parent == new.resolve().parent:
            return self

        def edit(document: Any) -> None:
            for holder, key in list(_file_names(document, old)):
                holder[key] = path_from(new, path_beside(old, str(holder[key])))

        blocks = (b.edited(edit) if any(_file_names(b.table, old)) else b for b in self.blocks)
        return replace(self, blocks=tuple(blocks))

    def _swapped(self, old: Block, new: Block) -> "Document":
        return replace(self, blocks=tuple(new if each is old else each for each in self.blocks))

    def _appended(self, body: str) -> "Document":
        last = self.blocks[-1]
        text = last.body + last.tail
        gap = "\n" * max(2 - (len(text) - len(text.rstrip("\n"))), 0) if text else ""
        return replace(
            self, blocks=(*self.blocks[:-1], Block(last.body, last.tail + gap), Block(body, ""))
        )


def _closed(block: Block) -> Block:
    return Block(block.body, "" if block.body.endswith("\n") else block.tail[:1])


def _without(document: Document, block: Block) -> tuple[Block, ...]:
    return tuple(each for each in document.blocks if each is not block)


def _tables(text: str) -> list[str]:
    """The text before the first table, and then that of each table.

    A list's item has its subtables, such as [[station.drive]], even if others came between them.
    """
    starts = [0]
    for header in _HEADER.finditer(text):
        with contextlib.suppress(tomllib.TOMLDecodeError):  # it is inside a long string or a list
            tomllib.loads(text[starts[-1] : header.start()])
            starts.append(header.start())
    first, *headed = (text[a:b] for a, b in itertools.pairwise([*starts, len(text)]))
    tables, last_items = [first], dict[str, int]()  # by its list's name, an index of `tables`
    for table in headed:
        [(name, content)] = tomllib.loads(table.partition("\n")[0]).items()
        if content == [{}]:
            last_items[name] = len(tables)
        if content == [{}] or name not in last_items:
            tables.append(table)
        else:
            is_followed = last_items[name] < len(tables) - 1
            tables[last_items[name]] += table + "\n" * (is_followed and not table.endswith("\n"))
    return tables


def _block(text: str) -> Block:
    lines = re.findall(r".*\n|.+", text)
    end = len(lines)
    while end and _IS_BETWEEN_TABLES.fullmatch(lines[end - 1]):
        if lines[end - 1].rstrip().endswith(('"""', "'''")):  # the last line of a long string
            break
        end -= 1
    return Block("".join(lines[:end]), "".join(lines[end:]))


def _normalised(value: Any) -> Any:
    if isinstance(value, dict):
        return {normal_name(key): _normalised(item) for key, item in value.items()}
    return [_normalised(item) for item in value] if isinstance(value, list) else value


def _assign(table: Any, key: str, value: object) -> None:
    """Of a list, only the items that differ are replaced, so that its layout stays."""
    old = table.get(key)
    if not (isinstance(old, list) and isinstance(value, list)):
        table[key] = toml_item(value)
    elif len(old) == len(value):
        for index, item in enumerate(value):
            if old[index] != item:
                old[index] = toml_item(item)
    else:
        shared = min(len(old), len(value))
        start = next((index for index in range(shared) if old[index] != value[index]), shared)
        for _ in range(len(old) - shared):
            del old[start]
        for item in reversed(value[start : start + len(value) - shared]):
            old.insert(start, toml_item(item))
        _assign(table, key, value)


def _lines(table: Table) -> str:
    """A list of tables, such as a drive's legs, has a line for each."""
    lines = []
    for key, value in table.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            lines += [f"{key} = [", *(f"    {toml_value(each)}," for each in value), "]"]
        else:
            lines.append(f"{key} = {toml_value(value)}")
    return "".join(f"{line}\n" for line in lines)


def _file_names(holder: Any, level: Path) -> Iterator[tuple[Any, Any]]:
    """Each table or list, with its key, that holds the relative path of a file."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, dict | list):
            yield from _file_names(value, level)
        elif isinstance(value, str) and normal_name(str(key)) not in _PROSE:
            is_relative = re.search(r"[./\\]", value) and not Path(value).is_absolute()
            if is_relative and is_file(path_beside(level, str(value))):
                yield holder, key
