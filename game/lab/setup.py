"""What is tested, and on what: the vehicle, its trailer, the ground and the world's rates."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import physics
from game.formats.user_files import stamp
from game.lab.course import circuit_level
from game.level import Level
from physics import HitchKind, assets, shipped_materials
from physics.settings import SettingError, build, normal_name, setting, suggestion

TEST, TRAILER, WORLD, SENSOR = "test.", "trailer.", "world.", "sensor."
COMPONENTS = ("x", "y", "z")


@dataclass(frozen=True)
class Rates:
    tick_rate: float = setting(60.0, "Ticks a second", "Hz", 20, 1000)
    wheel_rate: float = setting(200.0, "Substeps a second", "Hz", 20, 8000)


@dataclass(frozen=True)
class Setup:
    """Names and paths, as the user gives them.

    `changes` has a vehicle's dotted keys, and keys that start with `test.`, `trailer.`, `world.`
    or `sensor.`.
    `material` is one name, or "left,right" for ground that is split along the course.
    """

    vehicle: str = "sedan"
    material: str = "asphalt"
    trailer: str | None = None
    changes: Mapping[str, Any] = field(default_factory=dict)
    level: str | None = None  # with the circuit, for a manoeuvre that takes one

    def changed(self, changes: Mapping[str, Any]) -> "Setup":
        return replace(self, changes={**self.changes, **changes})

    def section(self, prefix: str) -> dict[str, Any]:
        return {
            key.removeprefix(prefix): value
            for key, value in self.changes.items()
            if key.startswith(prefix)
        }

    def vehicle_spec(self) -> physics.VehicleSpec:
        others = (TEST, TRAILER, WORLD, SENSOR)
        own = {key: value for key, value in self.changes.items() if not key.startswith(others)}
        return _changed(physics.load_vehicle(self.vehicle), own)

    def trailer_spec(self, tractor: physics.VehicleSpec) -> physics.VehicleSpec | None:
        """The one named, or else a shipped one that fits; None if the tractor has no hitch."""
        kind = tractor.hitch.kind
        if self.trailer is not None:
            spec = _changed(physics.load_vehicle(self.trailer), self.section(TRAILER))
            if kind == HitchKind.NONE or spec.coupling.kind != kind:
                raise SettingError(
                    f"{tractor.path}: hitch.kind: {tractor.name} cannot tow {spec.name}. Give it a "
                    "hitch of the same kind as the trailer's coupling.kind."
                )
            return spec
        shipped = map(physics.load_vehicle, assets.shipped_names("models"))
        fitting = (each for each in shipped if each.coupling.kind == kind)
        found = None if kind == HitchKind.NONE else next(fitting, None)
        return found and _changed(found, self.section(TRAILER))

    def circuit(self) -> Level:
        name = self.level or "proving_ground"
        return _circuit(name, stamp(Path(name)))

    def rates(self) -> Rates:
        return build(Rates, self.section(WORLD), "--set", WORLD)

    def materials(self) -> tuple[str, str]:
        """On the left and on the right."""
        names, known = normal_name(self.material).split(","), shipped_materials().materials
        for name in names:
            if name not in known or len(names) > 2:
                raise SettingError(
                    f"--material: '{self.material}' is not allowed.{suggestion(name, known)} "
                    f"Give one, or LEFT,RIGHT, of: {', '.join(known)}."
                )
        return names[0], names[-1]


@functools.lru_cache(maxsize=1)
def _circuit(name: str, file_stamp: object) -> Level:
    """Loaded once for all the runs of a study, and again if its file changes."""
    return circuit_level(name)


def _changed(spec: physics.VehicleSpec, changes: Mapping[str, Any]) -> physics.VehicleSpec:
    """A key that ends in .x, .y or .z changes one number of a vector."""
    whole: dict[str, Any] = {}
    for key, value in changes.items():
        vector, _, component = key.rpartition(".")
        if component not in COMPONENTS:
            whole[key] = value
            continue
        old = whole.get(vector, spec.get(vector))
        if not isinstance(old, tuple | list) or len(old) != 3:
            raise SettingError(f"{spec.path}: {key}: is not a vector. Leave out '.{component}'.")
        whole[vector] = [value if a == component else b for a, b in zip("xyz", old, strict=True)]
    return spec.changed(whole) if whole else spec
