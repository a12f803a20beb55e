"""The commands that change a level. The mouse and the panels give these too."""

import itertools
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.console import Console, values
from game.editor.document import Document
from game.editor.draft import Draft
from game.editor.selection import Selection, tidy, whole
from game.editor.starters import KINDS, STARTERS
from game.editor.variables import variables_of
from game.formats.files import path_from
from game.level.file_piece import FilePiece
from game.level.parts import REACH
from game.level.standing import unburied
from game.session import Clock, Sandbox
from game.session.listeners import Listeners, notify
from physics.settings import (
    SettingError,
    Table,
    declared,
    is_file,
    normal_name,
    setting,
    suggestion,
)

AHEAD = 12.0  # m from the car's nose at which a piece is placed
_COPY_GAP = 1.0  # m
_FILE_KEYS = "file", "model", "vehicle", "trailer"


@dataclass(frozen=True)
class EditorSettings:
    grid: float = setting(0.0, "The mouse places and moves in these steps; 0: freely", "m", 0, 100)
    grid_turn: float = setting(15.0, "With a grid, the mouse turns in these steps", "deg", 0.1, 90)


class Editor:
    def __init__(self, console: Console, sandbox: Sandbox, clock: Clock, folder: Path) -> None:
        """Edits that were not saved go to `folder` when their level is left."""
        self.is_open = False
        self.after_switch: Listeners = []  # it opened or closed, or has another level
        self.selection: Selection | None = None
        self.settings = console.registry.declare("edit", EditorSettings)
        self._console, self._sandbox, self._clock, self._folder = console, sandbox, clock, folder
        self._draft: Draft | None = None
        self._was_paused = False
        sandbox.after_level.append(self._level_changed)
        clock.each_tick.append(self._close_if_running)

        def command(
            usage: str,
            meaning: str,
            run: Callable[..., str | None],
            complete: Callable[[], Iterable[str]] = tuple,
        ) -> None:
            name, _, arguments = usage.partition(" ")
            console.registry.command(name, arguments, meaning, run, complete)

        command(
            "edit [on|off]",
            "Pause and open the level editor, or leave it",
            self._edit,
            lambda: ["on", "off"],
        )
        usage = "place PIECE [X Y [Z]] [KEY=VALUE...]"
        command(usage, "Add a piece there, or ahead of the car", self._place, lambda: KINDS)
        meaning = "Choose what to edit, as in ramp[2], a station, spawn or none; or show it"
        command("select [NAME]", meaning, self._select, lambda: [*self._names(), "none"])
        command("move X Y [Z]", "Move what is selected", self._move)
        command("turn DEG", "Turn what is selected, positive left", self._turn)
        command("duplicate", "Copy what is selected, to its left", self._duplicate)
        command("delete", "Take what is selected out of the level", self._delete)
        command("move_point N X Y", "Move one of its points, counted from 1", self._move_point)
        command("add_point N X Y", "Give it a point that becomes the Nth", self._add_point)
        command("delete_point N", "Take one of its points away", self._delete_point)
        command("undo", "Take back the last edit of the level", lambda: self._step(Draft.undo))
        command("redo", "Make that edit again", lambda: self._step(Draft.redo))
        command("save_level [FILE [overwrite]]", "Save the edited level", self._save)

    @property
    def draft(self) -> Draft:
        if self._sandbox.director:
            raise SettingError("a replay or a test is on show. 'end_replay' leaves a replay.")
        if not self._sandbox.level.pieces:
            raise SettingError("this course has no file. Load a level to edit: level NAME.")
        self._draft = self._draft or Draft(self._sandbox)
        return self._draft

    def add(self, kind: str, table: Table) -> str:
        """Selects the new piece, and returns its key."""
        document = self.draft.state.document
        if kind == "spawn" and kind in document.entries:
            self._commit(document.changed(kind, table), kind)
            return kind
        if kind == "station" and "name" not in table:
            table = {"name": self._free_name("station")} | table
        document, key = document.added(kind, table)
        self._commit(document, key)
        return key

    def snapped(self, length: float) -> float:
        step = self.settings.value.grid or 0.01
        return round(round(length / step) * step, 3)

    def close(self) -> None:
        """Leaves the draft. Whatever is unsaved is kept in a file."""
        draft, self._draft = self._draft, None
        self._show_selection()
        if draft and draft.is_unsaved:
            try:
                path = draft.set_aside(self._folder)
            except SettingError as error:
                self._console.fail(f"the unsaved edits of {draft.level.name} are lost: {error}")
            else:
                self._console.print(f"The unsaved edits of {draft.level.name} are kept as {path}")

    def _level_changed(self) -> None:
        """A replay or a test closes the editor, and the draft waits for its end."""
        level = self._sandbox.level
        is_same = self._draft and level is self._draft.level
        if self._sandbox.director or is_same or not level.pieces:
            self._switch(False)
        else:
            self.close()
            notify(self.after_switch)

    def _edit(self, state: str = "") -> None:
        was_open = self.is_open
        self._switch(values.switch(state, "the state") if state else not was_open)
        if was_open and not self.is_open:
            self._dig_the_car_out()

    def _switch(self, is_open: bool) -> None:
        if is_open == self.is_open:
            return
        if draft := self.draft if is_open else self._draft:
            draft.hold(False)
        if is_open:
            self._was_paused, self._clock.paused = self._clock.paused, True
        else:
            self._clock.paused &= self._was_paused
        self.is_open = is_open
        notify(self.after_switch)

    def _close_if_running(self) -> None:
        if self.is_open and not self._clock.paused:
            self._edit("off")

    def _dig_the_car_out(self) -> None:
        car, pieces = self._sandbox.car, list(self._sandbox.level.pieces.values())
        hubs = np.reshape([wheel.hub_position for wheel in car.wheels], (-1, 3))
        tops = unburied(hubs, pieces)
        if (tops > hubs[:, 2]).any():
            x, y, _ = car.position.tolist()
            self._sandbox.teleport((x, y, float(tops.max())), car.heading, car.speed)

    def _commit(self, document: Document, selected: str) -> None:
        self._step(lambda draft: draft.commit(document, selected))

    def _step(self, step: Callable[[Draft], None]) -> None:
        draft = self.draft
        try:
            step(draft)
        except SettingError as error:  # the file's name would only mislead: it has not changed
            raise SettingError(str(error).replace(f"{draft.level.path}: ", "")) from None
        self._show_selection()
        if not self.is_open:
            self._dig_the_car_out()

    def _show_selection(self) -> None:
        self.selection, draft = None, self._draft
        if draft and (key := draft.state.selected):
            entry = draft.state.document.entries.get(key)
            self.selection = Selection(draft.level, key, entry.table if entry else {})
        variables = variables_of(self.selection, self._change) if self.selection else ()
        self._console.registry.replace_family("piece", variables)

    def _selected(self) -> Selection:
        if not (self.draft and self.selection):
            raise SettingError("nothing is selected. Click a piece in the editor, or: select NAME.")
        return self.selection

    def _change(self, changes: Table) -> None:
        chosen, document = self._selected(), self.draft.state.document
        if chosen.key in document.entries:
            self._commit(document.changed(chosen.key, changes), chosen.key)
        else:  # the spawn of a file that gives none
            place = {"position": tidy(chosen.thing.position)} | chosen.turned(0.0)
            self.add("spawn", {k: v for k, v in (place | changes).items() if v is not None})

    def _place(self, piece: str, *words: str) -> str:
        kind = normal_name(piece)
        if kind not in KINDS:
            cure = suggestion(kind, KINDS) or f" Give one of: {', '.join(KINDS)}."
            raise SettingError(f"{piece}: no such piece.{cure}")
        numbers = [word for word in words if "=" not in word]
        if len(numbers) not in (0, 2, 3):
            raise SettingError("write it as: place PIECE [X Y [Z]] [KEY=VALUE...].")
        table: Table = {"position": _position(*numbers)} if numbers else self._ahead_of_the_car()
        table |= STARTERS.get(kind, {})
        table |= dict(self._assignment(kind, word) for word in words if "=" in word)
        if issubclass(KINDS[kind], FilePiece) and "file" not in table:
            raise SettingError(f"type its file under the palette, or give: place {kind} file=FILE.")
        if table.get("heading_deg") == 0 and kind != "spawn":
            del table["heading_deg"]
        return f"Placed {self.add(kind, table)}"

    def _ahead_of_the_car(self) -> Table:
        car = self._sandbox.car
        reach = AHEAD + car.spec.body.size[0] / 2
        x, y = car.position[:2] + reach * np.array([math.cos(car.heading), math.sin(car.heading)])
        heading = whole(round(math.degrees(car.heading), 1))
        return {"position": tidy([self.snapped(x), self.snapped(y)]), "heading_deg": heading}

    def _assignment(self, kind: str, word: str) -> tuple[str, object]:
        name, _, text = word.partition("=")
        key, settings = normal_name(name), declared(KINDS[kind])
        if key not in settings:
            cure = suggestion(key, settings) or f" The settings are: {', '.join(settings)}."
            raise SettingError(f"{name}: no such setting.{cure}")
        if key in _FILE_KEYS and "." in text and is_file(Path(text)):  # from the working folder
            return key, path_from(self._sandbox.level.path, Path(text))
        is_whole = settings[key].kind is str or text.startswith(("[", "{"))
        words = [text] if is_whole else text.split(",")
        return key, whole(values.read(settings[key], words))

    def _names(self) -> dict[str, str]:
        """The key for each name that `select` takes."""
        level = self._sandbox.level
        names = {name: station.key for name, station in level.stations.items()}
        keys = ["spawn", *(key for key in level.pieces if "." not in key), *names.values()]
        return names | {key: key for key in keys}

    def _select(self, name: str = "") -> str | None:
        if not name:
            return f"select {self.selection.key if self.selection else 'none'}"
        names = self._names() | {"none": ""}
        wanted = re.sub(r"^[^[]*", lambda kind: normal_name(kind[0]), name)
        if wanted not in names:
            cure = suggestion(wanted, names) or " Give a kind and its number, as in ramp[1]."
            raise SettingError(f"{name}: the level has no such piece or station.{cure}")
        self.draft.select(names[wanted])
        self._show_selection()
        return None

    def _move(self, x: str, y: str, z: str = "") -> None:
        chosen, position = self._selected(), _position(*filter(None, (x, y, z)))
        self._change({"position": position if z else chosen.position_at(*position)})

    def _turn(self, degrees: str) -> None:
        self._change(self._selected().turned(values.number(degrees, "DEG", -360, 360, "deg")))

    def _duplicate(self) -> str:
        chosen = self._selected()
        if chosen.key == "spawn":
            raise SettingError("a level has one spawn. Place a station for another start.")
        thing, surfaces = chosen.thing, chosen.built.surfaces if chosen.built else []
        left = np.array([-math.sin(thing.heading), math.cos(thing.heading)])
        across = [each.mesh.vertices[:, :2] @ left for each in surfaces]
        gap = _COPY_GAP + (np.ptp(np.concatenate(across)) if across else 2.0)
        x, y = (self.snapped(each) for each in gap * left)
        position = chosen.position_at(thing.position[0] + x, thing.position[1] + y)
        table: Table = chosen.table | {"position": position}
        if chosen.kind == "station":
            table["name"] = self._free_name(normal_name(table["name"]))
        return f"Placed {self.add(chosen.kind, table)}"

    def _free_name(self, stem: str) -> str:
        stem = re.sub(r"_\d+$", "", stem)
        names = (f"{stem}_{number}" for number in itertools.count(1))
        return next(name for name in names if name not in self._sandbox.level.stations)

    def _delete(self) -> None:
        key, document = self._selected().key, self.draft.state.document
        if key not in document.entries:
            raise SettingError("the file gives no spawn to delete. Move it instead.")
        self._commit(document.removed(key), "")

    def _move_point(self, number: str, x: str, y: str) -> None:
        self._splice(number, 1, [self._selected().point_for(*_position(x, y))])

    def _add_point(self, number: str, x: str, y: str) -> None:
        self._splice(number, 0, [self._selected().point_for(*_position(x, y))])

    def _delete_point(self, number: str) -> None:
        self._splice(number, 1, [])

    def _splice(self, number: str, dropped: int, added: list[list[float]]) -> None:
        chosen = self._selected()
        key = chosen.points_key
        if key not in chosen.settings or (dropped and not len(chosen.points)):
            raise SettingError(f"{chosen.key} has no points. Select a road, a barrier or the like.")
        points = values.plain(chosen.table.get(key, chosen.settings[key].default))
        index = values.count(number, "N", 1, len(points) + 1 - dropped) - 1
        if not points and not chosen.built:  # a route of one point is no route
            points, index = [tidy(chosen.thing.position[:2])], 1
        self._change({key: points[:index] + added + points[index + dropped :]})

    def _save(self, name: str = "", overwrite: str = "") -> str:
        path = self.draft.save(name, overwrite)
        self._show_selection()
        return f"Saved {path.resolve()}"


def _position(*words: str) -> list[float]:
    names = zip(words, "XYZ", strict=False)
    return tidy([values.number(word, name, -REACH, REACH, "m") for word, name in names])
