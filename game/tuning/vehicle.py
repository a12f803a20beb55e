"""The `car.` variables, two set-ups to compare, saving, and reloading of edited files."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import physics
from game.console import Console, Variable, values
from game.formats import user_files
from game.lab.preset_notes import PRESET_KEYS, file_note, preset_note
from game.session import Sandbox
from game.tuning import setup_files
from game.tuning.kept_setups import KeptSetups
from game.tuning.setup_files import bare
from game.tuning.setups import Pair, Setup, Setups, as_past, made_again, unchanged
from physics import assets, vehicle_keys
from physics.settings import SettingError, Table

PREFIX = "car."
_WATCH_INTERVAL = 0.3  # s


@dataclass(frozen=True, kw_only=True)
class _CarVariable(Variable):
    """Its default is what the vehicle's file says."""

    tuning: VehicleTuning
    key: str

    @property
    def default(self) -> Any:
        return values.plain(self.tuning.lookup(self.tuning.original, self.key)[0])

    @property
    def is_changed(self) -> bool:
        tuning = self.tuning
        if tuning.lookup(tuning.spec, self.key) == tuning.lookup(tuning.original, self.key):
            return False
        # A value that came with another .tir file is no change of its own: no reset undoes it.
        edits = tuning.spec.values.items() ^ tuning.original.values.items()
        alike = {bare(self.key), *vehicle_keys.rivals_of(self.key)}
        return any(bare(key) in alike for key, _ in edits)

    @property
    def remark(self) -> str:
        _, by_wheel = self.tuning.lookup(self.tuning.spec, self.key)
        if len(set(by_wheel)) < 2:
            return ""
        return (
            f"The wheels differ: {', '.join(map(values.show, by_wheel))}. A change sets them all."
        )

    @property
    def why_unused(self) -> str:
        return self.tuning.spec.why_unused(self.key)

    @property
    def general(self) -> str:
        return PREFIX + bare(self.key)

    def restore(self) -> None:
        self.tuning.restore(self.key)


class VehicleTuning:
    def __init__(self, console: Console, sandbox: Sandbox, kept: KeptSetups | None = None) -> None:
        """Without `kept`, the set-ups last only until exit."""
        self._console, self._sandbox = console, sandbox
        self.after_save: list[Callable[[Path], None]] = []
        self.note = ""  # what else the last change has resized
        self._since_watch = 0.0
        self._looked_up: dict[tuple[int, str], tuple[object, tuple[Any, list[Any]]]] = {}
        self._kept = kept
        self._by_file: dict[Path, Setups] = {}
        self._is_dragging = False
        self._dragged: tuple[str, ...] = ()  # the keys that the present drag has changed
        spec = self._set_up(sandbox.car.spec)
        # The user's own, and those of the car on show, which may be a replay's or a station's.
        self.own: Setups = self._by_file[sandbox.car.spec.path.resolve()]
        self.setups = self.own
        sandbox.set_up = self._set_up
        sandbox.after_vehicle.append(self._follow_car)
        if spec is not sandbox.car.spec:
            sandbox.change_vehicle(spec)
        self._follow_car()
        command = console.registry.command
        vehicles = partial(assets.shipped_names, "models")
        command(
            "swap_setup",
            "[NAME|FILE]",
            "Swap with the other set-up, or load a file as that",
            self._swap,
            vehicles,
        )
        command("revert_setup", "", "Drop every change to this set-up", self._revert)
        command("undo_setup", "", "Take back the last change of set-up", partial(self._step, True))
        command("redo_setup", "", "Make that change again", partial(self._step, False))
        command("both", "NAME VALUE", "Set a car. variable in both set-ups", self._set_in_both)
        command("changes", "", "List how this set-up differs from its file", self._list_changes)
        command(
            "save_vehicle",
            "FILE [overwrite]",
            "Save the changes as a file that extends the original",
            self._save_vehicle,
        )
        command(
            "save_preset",
            "FILE [WHEEL] [overwrite]",
            "Save a tyre's curves as a preset; wheels count from 1",
            self._save_preset,
        )

    def tyre_notes(self, scope: str = "") -> list[str]:
        """What takes the place of these tyres' preset, wherever the car is."""
        notes = file_note(self.spec, scope), preset_note(self.spec, self._materials, scope)
        return [note for note in notes if note]

    @property
    def _materials(self) -> Iterable[physics.Material]:
        return self._sandbox.world.ground.library.materials.values()

    @property
    def label(self) -> str:
        return self.setups.pair[0].label

    @property
    def original(self) -> physics.VehicleSpec:
        return self.setups.pair[0].original

    @property
    def spec(self) -> physics.VehicleSpec:
        return self._sandbox.car.spec

    def lookup(self, spec: physics.VehicleSpec, key: str) -> tuple[Any, list[Any]]:
        """The key's value, and that of each wheel which it covers. A panel asks in every frame."""
        if (id(spec), key) not in self._looked_up:
            found = spec.get(key), setup_files.by_wheel(spec, key)
            self._looked_up[id(spec), key] = spec, found  # holding the spec keeps its id its own
        return self._looked_up[id(spec), key][1]

    def hold(self, is_dragging: bool) -> None:
        """While a slider is dragged, its changes make one step to undo."""
        self._is_dragging, self._dragged = is_dragging, self._dragged if is_dragging else ()

    def restore(self, key: str) -> None:
        """Back to the file, with any values that the file gives to single axles and wheels."""
        scope, rest = vehicle_keys.split(key)
        alike = {rest, *vehicle_keys.rivals_of(key)}
        given = vehicle_keys.values_in(self.original.values, scope)
        narrower = {
            other: value
            for other, value in self.original.values.items()
            if bare(other) in alike and other.startswith(scope)
        }
        # Where the file sets the same thing by another key, that key comes back.
        rivals = [each for each in alike - {rest} if each in given]
        own = {scope + each: given[each] for each in rivals} or {key: self.original.get(key)}
        # A figure that the file leaves to follow from other keys must go on following them.
        others = setup_files.changes(self.original, self.spec.changed(own | narrower))
        self._apply(self.original.changed(others) if others else self.original)

    def watch_files(self, dt: float) -> None:
        """Reloads a file that was edited, and keeps what was changed."""
        self._since_watch += dt
        if self._since_watch < _WATCH_INTERVAL:
            return
        self._since_watch = 0.0
        self.take_back()
        if not self._is_dragging:
            self.keep()
        if any(user_files.stamp(path) != stamp for path, stamp in self._stamps.items()):
            self._stamp_files()
            try:
                self._reload()
            except ValueError as error:
                self._console.warn(f"{error}\nThe vehicle stays as it was.")

    def keep(self) -> None:
        for setups in self._by_file.values():
            if self._kept:
                self._kept.write(setups)

    def take_back(self) -> None:
        """Once a test is over, the user's own vehicle takes the place of the station's."""
        sandbox = self._sandbox
        if self.setups is not self.own and not (sandbox.director or sandbox.usher):
            sandbox.change_vehicle(self.own.pair[0].spec)

    def _stamp_files(self) -> None:
        files = setup_files.source_files(self.original)
        self._stamps = {path: user_files.stamp(path) for path in files}

    def _reload(self) -> None:
        fresh = physics.load_vehicle(self.original.path)
        self._drive(_rebased(self.setups.pair, fresh))
        self.setups.undos.clear()  # they would bring the old file back
        self.setups.redos.clear()
        self._console.print(f"Reloaded {fresh.path}")

    def _set_up(self, spec: physics.VehicleSpec) -> physics.VehicleSpec:
        """A vehicle that is chosen again has the set-ups that it was left with."""
        if self._owner(spec):
            return spec
        file = spec.path.resolve()
        setups = self._by_file.get(file)
        if setups is None:
            pair = self._kept.read(spec) if self._kept else unchanged(spec)
            setups = self._by_file[file] = Setups(file, pair)
        elif any(each.file == file and each.original != spec for each in setups.pair):
            setups.pair = self._rebased_or_dropped(setups.pair, spec)
            setups.undos.clear()
            setups.redos.clear()
        driven, other = setups.pair
        if driven.file != file:  # `swap_setup` loaded another vehicle
            setups.change((other if other.file == file else Setup(other.label, spec, spec), driven))
        driven = setups.pair[0]
        if count := len(driven.changes):
            self._console.print(
                f"{spec.name}, set-up {driven.label}, with {count} of your changes. "
                "'changes' lists them, and 'revert_setup' drops them."
            )
        elif driven.spec is not spec:  # the files that it names may have changed
            setups.pair = Setup(driven.label, spec, spec), setups.pair[1]
        return setups.pair[0].spec

    def _rebased_or_dropped(self, pair: Pair, spec: physics.VehicleSpec) -> Pair:
        try:
            return _rebased(pair, spec)
        except SettingError as error:
            lines = "; ".join(line for each in pair for line in _as_commands(each.changes))
            self._console.warn(f"{error}\nThese changes no longer fit the edited file: {lines}")
            return unchanged(spec)

    def _owner(self, spec: physics.VehicleSpec) -> Setups | None:
        known = [*self._by_file.values(), *([self.setups] if self._by_file else [])]
        return next((each for each in known if each.pair[0].spec is spec), None)

    def _follow_car(self) -> None:
        spec = self.spec
        self.setups = self._owner(spec) or Setups(spec.path.resolve(), unchanged(spec))
        if self.setups in self._by_file.values():
            self.own = self.setups
        self.note = ""
        self._looked_up.clear()
        self._stamp_files()
        self._declare_variables()

    def _declare_variables(self) -> None:
        def get(key: str) -> Any:
            return self.lookup(self.spec, key)[0]

        def assign(key: str, value: object) -> None:
            before = self.spec
            self._apply(self.spec.changed({key: value}), key)
            if (note := physics.resize_note(before, self.spec)) and not self._is_dragging:
                self._console.print(note)
            self.note = note
            scope, rest = vehicle_keys.split(key)
            if rest in (PRESET_KEYS[0], "tyre.file"):
                for note in self.tyre_notes(scope):
                    self._console.print(note)

        self._console.registry.replace_family(
            PREFIX,
            (
                _CarVariable(
                    PREFIX + key,
                    setting,
                    partial(get, key),
                    partial(assign, key),
                    tuning=self,
                    key=key,
                )
                for key, setting in self.spec.settings().items()
            ),
        )

    def _apply(self, spec: physics.VehicleSpec, key: str = "") -> None:
        driven, other = self.setups.pair
        if spec != self.spec:
            self._change((replace(driven, spec=spec), other), key in self._dragged)
            self._dragged = (key,) if key and self._is_dragging else ()

    def _change(self, pair: Pair, continues: bool = False) -> None:
        setups, before = self.setups, self.setups.pair
        self._drive(pair)
        setups.pair = before
        setups.change(pair, continues)

    def _drive(self, pair: Pair) -> None:
        """Whatever refuses the set-up does so before anything has changed."""
        spec, car, before = pair[0].spec, self._sandbox.car, self.original
        self._sandbox.check(spec)
        wheels = car.wheels
        car.spec = spec
        self.setups.pair, self.note = pair, ""
        self._looked_up.clear()
        if car.wheels != wheels:
            self._sandbox.change_vehicle(spec)  # stands it on its new wheels
        elif self.original is not before:
            self._stamp_files()
            self._declare_variables()

    def _swap(self, name: str = "") -> str:
        driven, other = self.setups.pair
        if name:
            spec = physics.load_vehicle(name)
            self._change((Setup(other.label, spec, spec), driven))
        else:
            self._drive((other, driven))
        count = len(self.setups.pair[0].changes)
        return f"Set-up {self.label}: {self.original.name}" + (
            f", {count} changed" if count else ""
        )

    def _set_in_both(self, name: str, word: str, *more: str) -> None:
        """For a driver's choice, such as an assist, which a swap should not take back."""
        variable = self._console.registry.variable(name)
        if not isinstance(variable, _CarVariable):
            raise SettingError(
                f"{name}: is not the vehicle's. Give a name that starts with {PREFIX}"
            )
        change = {variable.key: values.read(variable.setting, [word, *more])}
        first, second = (replace(each, spec=each.spec.changed(change)) for each in self.setups.pair)
        self._change((first, second))

    def _step(self, is_undo: bool) -> str:
        setups, before = self.setups, self.setups.pair
        source, target = (setups.undos, setups.redos) if is_undo else (setups.redos, setups.undos)
        if not source:
            raise SettingError(f"there is no change to {'undo' if is_undo else 'redo'}.")
        self._drive(made_again(source[-1]))
        source.pop()
        target.append(as_past(before))
        old = next(each for each in before if each.label == self.label)
        is_same_vehicle = old.original is self.original
        lines = _as_commands(setup_files.changes(old.spec, self.spec)) if is_same_vehicle else []
        return f"Set-up {self.label}: {', '.join(lines[:3]) or self.original.name}"

    def _revert(self) -> None:
        self._apply(self.original)

    def _list_changes(self) -> str:
        lines = _as_commands(setup_files.changes(self.original, self.spec))
        return "\n".join(lines) or f"Set-up {self.label} is as its file has it."

    def _save_vehicle(self, name: str, overwrite: str = "") -> str:
        path = user_files.named(name, ".toml")
        user_files.refuse_replacing(path, overwrite)
        setup_files.save_vehicle(self.spec, path)
        for listener in self.after_save:
            listener(path.resolve())
        return f"Saved {path.resolve()}"

    def _save_preset(self, name: str, wheel: str = "1", overwrite: str = "") -> str:
        if wheel == "overwrite" and not overwrite:
            wheel, overwrite = "1", wheel
        wheels, path = self._sandbox.car.wheels, user_files.named(name, ".toml")
        friction = wheels[values.count(wheel, "WHEEL", 1, len(wheels)) - 1].spec.friction
        user_files.refuse_replacing(path, overwrite)
        setup_files.save_preset(friction, path)
        return f"Saved {path.resolve()}"


def _rebased(pair: Pair, fresh: physics.VehicleSpec) -> Pair:
    file = fresh.path.resolve()
    first, second = (each.rebased(fresh) if each.file == file else each for each in pair)
    return first, second


def _as_commands(changes: Table) -> list[str]:
    return [f"{PREFIX}{key} {values.show(value)}" for key, value in changes.items()]
