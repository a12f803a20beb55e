"""A level that is being edited: its text, the history of that, and saving."""

import codecs
import itertools
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from game.editor.document import Document, Entry
from game.formats import user_files
from game.formats.toml import rounded, toml_text
from game.level import Level
from game.level.centre_line import circuit_table, is_centre_line
from game.level.loader import PIECES, LevelFile, build_level, is_imported, piece_from, station_from
from game.level.model import is_model
from game.level.stations import read_spawn
from game.qa.launching import is_shipped
from game.qa.validation import check_stations
from game.session import Sandbox
from physics.settings import Problems, SettingError, decoded, is_file, read_bytes, write_atomically

MAX_UNDOS = 500
_ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


@dataclass(frozen=True)
class State:
    document: Document
    selected: str  # an entry's key; empty: none


class Draft:
    def __init__(self, sandbox: Sandbox) -> None:
        self.level = level = sandbox.level
        self.state = State(Document.of(level.text or _text_for_import(level)), "")
        self.undos: list[State] = []
        self.redos: list[State] = []
        self._sandbox, self._saved = sandbox, self.state.document
        self._gesture: int | None = None  # the number of undos as it began
        self._read: dict[tuple[Entry, str], Any] = {}
        self._read = self._read_all(self.state.document, is_checked=False)

    @property
    def is_unsaved(self) -> bool:
        document = self.state.document
        return document is not self._saved and document.text != self._saved.text

    @property
    def own_file(self) -> Path | None:
        """None for a shipped level or an imported file, which are not saved over."""
        path = self.level.path
        return None if is_shipped("levels", path) or is_imported(path) else path

    def select(self, key: str) -> None:
        self.state = replace(self.state, selected=key)

    def commit(self, document: Document, selected: str) -> None:
        """Raises `SettingError`, and changes nothing, if the level would be wrong."""
        before = self.state
        if document is before.document:
            return
        self._turn_to(State(document, selected))
        if self._gesture is None or self._gesture == len(self.undos):
            self.undos.append(before)
        if self._gesture is None:
            del self.undos[:-MAX_UNDOS]
        self.redos.clear()

    def hold(self, is_held: bool) -> None:
        """The edits made while it is held, as by one drag, are undone together."""
        if not is_held:
            self._gesture = None
        elif self._gesture is None:
            self._gesture = len(self.undos)

    def undo(self) -> None:
        self._step(self.undos, self.redos, "undo")

    def redo(self) -> None:
        self._step(self.redos, self.undos, "redo")

    def save(self, name: str, overwrite: str) -> Path:
        old = self.level.path
        path = user_files.named(name, ".toml") if name else self.own_file
        if path is None or is_shipped("levels", path):
            what = "a model" if is_model(old) else "a centre line"
            what = what if path is None and is_imported(old) else "the shipped levels"
            raise SettingError(
                f"{path or old}: {what} cannot be saved over. Give a file of your own: "
                "save_level FILE."
            )
        is_own = path.resolve() == old.resolve()
        present = read_bytes(path) if is_own and is_file(path) else None
        if not is_own or overwrite:
            user_files.refuse_replacing(path, overwrite)
        elif present is not None and decoded(present, "replace") != self.level.text:
            raise SettingError(
                f"{path}: was changed outside the game. Give another name, or add 'overwrite'."
            )
        document = self.state.document.moved(old, path)
        write_atomically(path, _encoded_like(present or b"", document.text), make_folder=True)
        for states in (self.undos, self.redos):
            states[:] = [State(each.document.moved(old, path), each.selected) for each in states]
        self.state, self._saved = replace(self.state, document=document), document
        self.level = replace(self.level, path=path, text=document.text)
        self._sandbox.level = self.level
        self._sandbox.edit(self.level)
        return path

    def set_aside(self, folder: Path) -> Path:
        """Saves a copy under a new name."""
        names = (folder / f"{self.level.name}-{number}.toml" for number in itertools.count(1))
        path = next(each for each in names if not each.exists())
        write_atomically(path, self.state.document.moved(self.level.path, path).text, True)
        return path

    def _step(self, source: list[State], sink: list[State], verb: str) -> None:
        if not source:
            raise SettingError(f"there is nothing to {verb}.")
        before, self._gesture = self.state, None
        self._turn_to(source[-1])
        source.pop()
        sink.append(before)

    def _turn_to(self, state: State) -> None:
        level, entries = self.level, state.document.entries
        read = self._read_all(state.document, is_checked=True)
        values = {key: read.get(_address(key, entry)) for key, entry in entries.items()}
        by_kind: dict[str, dict[str, Any]] = {kind: {} for kind in (*PIECES, "station")}
        for key, entry in entries.items():
            by_kind.get(entry.kind, {})[key] = values[key]
        stations = list(by_kind.pop("station").values())
        pieces = {key: piece for alike in by_kind.values() for key, piece in alike.items()}
        spawn = values.get("spawn")
        file = LevelFile(
            level.path, spawn, level.sun, stations, pieces, level.materials, level.text, level.wind
        )
        with Problems() as problems:
            edited = build_level(file, problems, level)
        self._sandbox.edit(edited)
        self.level, self.state, self._read = edited, state, read

    def _read_all(self, document: Document, is_checked: bool) -> dict[tuple[Entry, str], Any]:
        """The settings of each piece and place. Only tables that are new are read."""
        read, path = {}, self.level.path
        with Problems() as problems:
            for key, entry in document.entries.items():
                address = _address(key, entry)
                if address in self._read:
                    read[address] = self._read[address]
                elif entry.kind == "spawn":
                    read[address] = read_spawn(entry.table, path, problems)
                elif entry.kind in PIECES:
                    read[address] = piece_from(entry.kind, entry.table, key, path, problems)
                elif entry.kind == "station":
                    read[address] = station = station_from(entry.table, key, path, problems)
                    if is_checked and not self._has_station(entry):
                        check_stations(path, [station], problems)
        return read

    def _has_station(self, entry: Entry) -> bool:
        """But for its place. A fault that the file came with does not stop other edits."""
        placing = {"position": None, "heading_deg": None}
        return any(
            each.kind == "station" and each.table | placing == entry.table | placing
            for each in self.state.document.entries.values()
        )


def _address(key: str, entry: Entry) -> tuple[Entry, str]:
    """A station holds its own key, which changes when one before it goes."""
    return entry, key if entry.kind == "station" else ""


def _encoded_like(content: bytes, text: str) -> bytes:
    """With the byte-order mark, and so the encoding, that `content` has."""
    mark = next(each for each in _ENCODINGS if content.startswith(each))
    return mark + text.encode(_ENCODINGS[mark])


def _text_for_import(level: Level) -> str:
    if is_centre_line(level.path):
        return toml_text({"version": 1, **circuit_table(level.path)})
    heading = round(math.degrees(level.spawn.heading), 2)
    spawn = {"position": rounded(level.spawn.position), "heading_deg": heading}
    return toml_text({"version": 1, "spawn": spawn, "model": [{"file": level.path.name}]})
