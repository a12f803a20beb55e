"""Remembers the level, the vehicle, the camera and the layout, from one start to the next."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from game.formats import user_files
from game.formats.toml import write_toml
from game.session import Session
from game.tuning.vehicle import VehicleTuning
from game.ui.docking import Arrangement
from game.ui.interface import Interface
from game.ui.layouts import LAYOUTS, REMEMBERED
from game.ui.view import View
from physics.settings import SettingError, Table

VERSION = 1
_MOST_FILES = 40
_SHAPE = {"panels": list, "vehicle_files": list, "arrangement": dict}
_HEADING = "Where Skidpad was left. It rewrites this."


class LastTime:
    def __init__(self, folder: Path | None, warn: Callable[[str], None]) -> None:
        """With no folder, as for a capture, nothing is read or written."""
        self._path = folder and folder / "last_time.toml"
        self._table: Table = {}
        self._written: Table = {}
        try:
            if self._path:
                self._table = user_files.read_or_set_aside(self._path, VERSION, _SHAPE, warn)
        except SettingError as error:
            warn(str(error))
            self._path = None
        self._files = [each for each in self._table.get("vehicle_files", []) if type(each) is str]

    def name_of(self, what: str) -> str:
        """Of the "level", "vehicle", "camera" or "layout"; empty if there was none."""
        name = self._table.get(what)
        return name if isinstance(name, str) else ""

    def vehicle_files(self) -> list[Path]:
        """The user's own, which were driven or saved."""
        return list(map(Path, self._files))

    def add_vehicle_file(self, path: Path) -> None:
        if user_files.name_of(path, "models") == str(path) and str(path) not in self._files:
            self._files = [*self._files, str(path)][-_MOST_FILES:]

    def restore(self, session: Session, interface: Interface) -> None:
        """The camera and the layout."""
        if self._path is None:
            return
        registry = session.console.registry
        with contextlib.suppress(SettingError):  # a later release may have more cameras
            registry.find("camera")([self.name_of("camera")])
        for panel in REMEMBERED:
            is_shown = panel in self._table.get("panels", LAYOUTS["drive"].panels)
            registry.variable(f"show.{panel}").set(is_shown)
        if self.name_of("layout") in LAYOUTS:
            interface.layouts.name = self.name_of("layout")
        match self._table.get("arrangement"):
            # ImGui trusts its own text, so it gets none that has been altered.
            case {"imgui": str(text), "size": [int(width), int(height)], "digest": digest}:
                if digest == user_files.digest(kept := (text, width, height)):
                    interface.docking.arrangement = Arrangement(*kept)

    def keep(
        self, session: Session, tuning: VehicleTuning, view: View, interface: Interface
    ) -> None:
        """What a replay or a test has put on show is not the user's choice."""
        sandbox, registry, table = session.sandbox, session.console.registry, self._table
        self.add_vehicle_file(tuning.own.file)
        if sandbox.usher or not sandbox.director:  # a guided test is of the user's level
            table["level"] = user_files.name_of(sandbox.level.path.resolve(), "levels")
        if not (sandbox.director or sandbox.usher):
            table["camera"] = view.cameras.name
        table["vehicle"] = tuning.own.name
        table["layout"], table["vehicle_files"] = interface.layouts.name, self._files
        table["panels"] = [each for each in REMEMBERED if registry.variable(f"show.{each}").get()]
        table["arrangement"] = {}
        if kept := interface.docking.arrangement:
            digest = user_files.digest(tuple(kept))
            table["arrangement"] = {"size": kept[1:], "digest": digest, "imgui": kept.text}
        if self._path and table != self._written:
            self._written = dict(table)
            try:
                write_toml(self._path, {"version": VERSION} | table, _HEADING)
            except SettingError as error:
                session.console.warn(f"The next start will not know of this one: {error}")
                self._path = None
