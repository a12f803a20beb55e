"""The lines typed into the console, kept from one start to the next."""

from collections.abc import Callable
from pathlib import Path

from game.formats import user_files
from game.formats.toml import write_toml
from physics.settings import SettingError

VERSION = 1
MAX_LINES = 200


class CommandHistory:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._path = folder / "history.toml"
        self._warn = warn
        self._may_write = True
        self.is_first_start = not self._path.exists()
        try:
            table = user_files.read_or_set_aside(self._path, VERSION, {"lines": list}, warn)
        except SettingError as error:
            warn(str(error))
            table, self._may_write = {}, False
        self.lines = [line for line in table.get("lines", []) if isinstance(line, str)]
        self._cursor = len(self.lines)
        self._draft = ""

    def add(self, line: str) -> None:
        self.lines = [*(each for each in self.lines if each != line), line][-MAX_LINES:]
        self._cursor = len(self.lines)

    def step(self, direction: int, typed: str) -> str:
        """The older (-1) or newer (+1) line. Past the newest comes what was being typed."""
        if self._cursor == len(self.lines):
            self._draft = typed
        self._cursor = min(max(self._cursor + direction, 0), len(self.lines))
        return [*self.lines, self._draft][self._cursor]

    def save(self) -> None:
        if self._may_write:
            try:
                write_toml(self._path, {"version": VERSION, "lines": self.lines})
            except SettingError as error:
                self._warn(str(error))
