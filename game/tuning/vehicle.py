"""The `car.` variables, two set-ups to compare, saving, and reloading of edited files."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import physics
from game.console import Console, Variable, values
from game.formats import user_files
from game.lab.preset_notes import PRESET_KEYS, file_note, preset_note
from game.session import Sandbox
from game.tuning import setup_files
from game.tuning.setup_files import bare
from physics import assets, vehicle_keys

PREFIX = "car."
_WATCH_INTERVAL = 0.3  # s


@dataclass
class _Setup:
    label: str
    original: physics.VehicleSpec  # as its file has it
    spec: physics.VehicleSpec
    stamps: dict[Path, tuple[int, int] | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.stamp_files()

    def stamp_files(self) -> None:
        self.stamps = {
            path: user_files.stamp(path) for path in setup_files.source_files(self.original)
        }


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
        return any(bare(key) == bare(self.key) for key, _ in edits)

    @property
    def remark(self) -> str:
        _, by_wheel = self.tuning.lookup(self.tuning.spec, self.key)
        if len(set(by_wheel)) < 2:
            return ""
        return (
            f"The wheels differ: {', '.join(map(values.show, by_wheel))}. A change sets them all."
        )

    def restore(self) -> None:
        self.tuning.restore(self.key)


class VehicleTuning:
    def __init__(self, console: Console, sandbox: Sandbox) -> None:
        self._console, self._sandbox = console, sandbox
        self._since_watch = 0.0
        self._looked_up: dict[tuple[int, str], tuple[object, tuple[Any, list[Any]]]] = {}
        self._car, spec = sandbox.car, sandbox.car.spec
        # A car that waits through a replay gets its set-ups back.
        self._set_aside = WeakKeyDictionary[physics.Vehicle, tuple[_Setup, _Setup]]()
        self._setup, self._other = _Setup("A", spec, spec), _Setup("B", spec, spec)
        self._declare_variables()
        sandbox.after_vehicle.append(self._follow_car)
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
        return self._setup.label

    @property
    def original(self) -> physics.VehicleSpec:
        return self._setup.original

    @property
    def spec(self) -> physics.VehicleSpec:
        return self._sandbox.car.spec

    def lookup(self, spec: physics.VehicleSpec, key: str) -> tuple[Any, list[Any]]:
        """The key's value, and that of each wheel which it covers. A panel asks in every frame."""
        if (id(spec), key) not in self._looked_up:
            found = spec.get(key), setup_files.by_wheel(spec, key)
            self._looked_up[id(spec), key] = spec, found  # holding the spec keeps its id its own
        return self._looked_up[id(spec), key][1]

    def restore(self, key: str) -> None:
        """Back to the file, with any values that the file gives to single axles and wheels."""
        scope, rest = vehicle_keys.split(key)
        narrower = {
            other: value
            for other, value in self.original.values.items()
            if bare(other) == rest and other.startswith(scope)
        }
        self._apply(self.spec.changed({key: self.original.get(key)} | narrower))

    def watch_files(self, dt: float) -> None:
        self._since_watch += dt
        if self._since_watch < _WATCH_INTERVAL:
            return
        self._since_watch = 0.0
        setup = self._setup
        if any(user_files.stamp(path) != stamp for path, stamp in setup.stamps.items()):
            setup.stamp_files()
            try:
                self._reload()
            except ValueError as error:
                self._console.warn(f"{error}\nThe vehicle stays as it was.")

    def _reload(self) -> None:
        """Changes from the console stay, except to the settings that the edit touched."""
        setup = self._setup
        fresh = physics.load_vehicle(setup.original.path)
        edited = {bare(key) for key, _ in fresh.values.items() ^ setup.original.values.items()}
        own, known = setup_files.changes(setup.original, self.spec), fresh.settings()
        kept = {
            key: value for key, value in own.items() if bare(key) not in edited and key in known
        }
        self._apply(fresh.changed(kept))
        setup.original = fresh
        setup.stamp_files()
        self._console.print(f"Reloaded {fresh.path}")

    def _follow_car(self) -> None:
        self._set_aside[self._car], self._car = (self._setup, self._other), self._sandbox.car
        self._looked_up.clear()
        spec = self.spec
        if spec is not self._setup.spec:  # a new level keeps both
            fresh = _Setup("A", spec, spec), _Setup("B", spec, spec)
            self._setup, self._other = self._set_aside.get(self._car, fresh)
        self._declare_variables()

    def _declare_variables(self) -> None:
        def get(key: str) -> Any:
            return self.lookup(self.spec, key)[0]

        def assign(key: str, value: object) -> None:
            self._apply(self.spec.changed({key: value}))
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

    def _apply(self, spec: physics.VehicleSpec) -> None:
        self._sandbox.check(spec)
        car = self._sandbox.car
        wheels = car.wheels
        car.spec = self._setup.spec = spec
        self._looked_up.clear()
        if car.wheels != wheels:
            self._sandbox.change_vehicle(spec)  # stands it on its new wheels

    def _swap(self, name: str = "") -> str:
        if name:
            spec = physics.load_vehicle(name)
            self._sandbox.check(spec)
            self._other = _Setup(self._other.label, spec, spec)
        self._setup.spec = self.spec
        self._setup, self._other = self._other, self._setup
        self._apply(self._setup.spec)
        count = len(setup_files.changes(self.original, self._setup.spec))
        return f"Set-up {self.label}: {self.original.name}" + (
            f", {count} changed" if count else ""
        )

    def _revert(self) -> None:
        self._apply(self.original)

    def _list_changes(self) -> str:
        changes = setup_files.changes(self.original, self.spec)
        lines = [f"{PREFIX}{key} {values.show(value)}" for key, value in changes.items()]
        return "\n".join(lines) or f"Set-up {self.label} is as its file has it."

    def _save_vehicle(self, name: str, overwrite: str = "") -> str:
        path = user_files.named(name, ".toml")
        user_files.refuse_replacing(path, overwrite)
        setup_files.save_vehicle(self.spec, path)
        return f"Saved {path.resolve()}"

    def _save_preset(self, name: str, wheel: str = "1", overwrite: str = "") -> str:
        if wheel == "overwrite" and not overwrite:
            wheel, overwrite = "1", wheel
        wheels, path = self._sandbox.car.wheels, user_files.named(name, ".toml")
        friction = wheels[values.count(wheel, "WHEEL", 1, len(wheels)) - 1].spec.friction
        user_files.refuse_replacing(path, overwrite)
        setup_files.save_preset(friction, path)
        return f"Saved {path.resolve()}"
