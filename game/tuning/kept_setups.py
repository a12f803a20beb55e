"""Keeps each vehicle's unsaved set-ups in the user's folder, from one start to the next."""

from collections.abc import Callable
from pathlib import Path

import physics
from game.console.values import plain
from game.formats import user_files
from game.formats.toml import write_toml
from game.tuning import setup_files
from game.tuning.setups import Pair, Setup, Setups, unchanged
from physics.settings import SettingError, Table, flattened

VERSION = 1
_HEADING = "The set-ups of a vehicle, with the one that was driven first. Skidpad rewrites this."


class KeptSetups:
    def __init__(
        self,
        folder: Path,
        warn: Callable[[str], None],
        check: Callable[[physics.VehicleSpec], None],
    ) -> None:
        """`check` raises `SettingError` for a set-up that loads but cannot be driven."""
        self._folder, self._warn, self._check = folder, warn, check
        self._written: dict[Path, Pair] = {}
        self._newer: set[Path] = set()  # a later release wrote their files

    def read(self, spec: physics.VehicleSpec) -> Pair:
        """The set-ups as they were left. A file that no longer fits is set aside."""
        file, pair = spec.path.resolve(), unchanged(spec)
        path = self._path(file)
        try:
            table = user_files.read_or_set_aside(path, VERSION, {"setup": list}, self._warn)
            pair = self._restored(table, path, spec) if table else pair
        except SettingError as error:
            self._warn(str(error))
            self._newer.add(file)
        self._written[file] = pair
        return pair

    def write(self, setups: Setups) -> None:
        """If they have changed since the last time."""
        file, pair = setups.file, setups.pair
        if self._written.get(file) == pair or file in self._newer:
            return
        self._written[file] = pair
        tables = [_table(each) for each in pair]
        try:
            write_toml(self._path(file), {"version": VERSION, "setup": tables}, _HEADING)
        except SettingError as error:
            self._warn(f"The tuning will not be there at the next start: {error}")

    def _path(self, file: Path) -> Path:
        digest = user_files.digest(user_files.name_of(file, "models"))
        return self._folder / f"{file.stem[:40]}-{digest}.toml"

    def _restored(self, table: Table, path: Path, spec: physics.VehicleSpec) -> Pair:
        try:
            first, second = (_setup(each, spec) for each in table["setup"])
            for each in (first, second):
                self._check(each.spec)
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            aside = user_files.set_aside(path)
            self._warn(f"The unsaved tuning of {spec.name} no longer fits: {error} See {aside}")
            return unchanged(spec)
        return first, second


def _table(setup: Setup) -> Table:
    changes = {key: plain(setup_files.absolute(each)) for key, each in setup.changes.items()}
    return {
        "label": setup.label,
        "vehicle": user_files.name_of(setup.file, "models"),
        "changes": changes,
    }


def _setup(table: Table, spec: physics.VehicleSpec) -> Setup:
    is_own = table["vehicle"] == user_files.name_of(spec.path.resolve(), "models")
    original = spec if is_own else physics.load_vehicle(table["vehicle"])
    changes = dict(flattened(table["changes"]))
    return Setup(str(table["label"]), original, original.changed(changes) if changes else original)
