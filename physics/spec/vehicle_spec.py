"""A validated, immutable description of a vehicle."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from physics.chassis.fit import GroupFit, MassProperties, fit_group
from physics.chassis.settings import AxleSettings, HitchKind
from physics.collision.shapes import Shape, vehicle_shape
from physics.group_state import GroupSettings
from physics.powertrain.settings import MAX_CURVE_POINTS, MAX_GEARS, EngineKind
from physics.settings import Setting, SettingError, build, declared, normal_name, suggestion
from physics.spec import keys
from physics.spec.keys import ChassisSettings
from physics.spec.wheel_spec import WheelSpec, make_wheel_spec

MAX_AXLES = 16
_CARGO_SPREAD = 0.2  # its radius of gyration, as a share of the body's size


@dataclass(frozen=True, eq=False)
class VehicleSpec(ChassisSettings):
    name: str
    path: Path
    values: Mapping[str, Any]  # what the files and later changes gave, by dotted key
    group: GroupSettings
    axles: tuple[str, ...]  # names, front to back
    wheels: tuple[WheelSpec, ...]
    empty: MassProperties
    laden: MassProperties
    fit: GroupFit
    shape: Shape  # about the laden centre of mass

    def __eq__(self, other: object) -> bool:
        return isinstance(other, VehicleSpec) and self.values == other.values

    def __hash__(self) -> int:
        return hash(frozenset(self.values.items()))

    @property
    def stand(self) -> tuple[float, float] | None:
        """Where a trailer's leg holds it up while it is uncoupled."""
        return _stand(self)

    def settings(self) -> dict[str, Setting]:
        """Every dotted key that `get` and `changed` take."""
        scopes = ["", *(f"axle.{name}." for name in self.axles)]
        scopes += [wheel.scope for wheel in self.wheels]
        return {
            scope + key: setting
            for scope in scopes
            for key, setting in keys.settings_in(scope).items()
        }

    def get(self, key: str) -> Any:
        """In the file's unit. A wide key that nothing sets gives what all its wheels agree on."""
        key = self._checked_key(key)
        scope, rest = keys.split(key)
        default = keys.default_of(keys.setting_of(key))
        own = keys.values_in(self.values, scope).get(rest, default)
        within = {
            keys.values_in(self.values, wheel.scope).get(rest, default)
            for wheel in self.wheels
            if wheel.scope.startswith(scope)
        }
        return within.pop() if len(within) == 1 else own

    def changed(self, changes: Mapping[str, Any]) -> "VehicleSpec":
        """A spec with some settings changed, all at once."""
        named = {self._checked_key(key): value for key, value in changes.items()}
        values = keys.overlaid(self.values, checked_values(named, self.path))
        return make_spec(self.name, self.path, values)

    def _checked_key(self, key: str) -> str:
        key = normal_name(key)
        scope, _ = keys.split(key)
        try:
            keys.setting_of(key)
            if scope and not any(wheel.scope.startswith(scope) for wheel in self.wheels):
                hint = suggestion(scope.split(".")[1], self.axles)
                raise SettingError(f"no such axle or side.{hint} Axles: {', '.join(self.axles)}.")
        except SettingError as error:
            raise SettingError(f"{self.path}: {key}: {error}") from None
        return key


def checked_values(values: Mapping[str, Any], source: object) -> dict[str, Any]:
    """Reports every bad key and value at once."""
    problems = []
    for key, value in values.items():
        try:
            keys.setting_of(key).parse(value)
        except SettingError as error:
            problems.append(f"{source}: {key}: {error}")
    if problems:
        raise SettingError("\n".join(problems))
    return {key: keys.frozen(value) for key, value in values.items()}


def make_spec(name: str, path: Path, values: Mapping[str, Any]) -> VehicleSpec:
    axles = _axles(values, path)
    try:
        chassis = keys.assemble(ChassisSettings, values)
        group = keys.assemble(GroupSettings, values)
        _check_body(chassis)
        check_powertrain(group)
        wheels = tuple(
            make_wheel_spec(scope, (axle.position, y, None), keys.values_in(values, scope))
            for axle_name, axle in axles.items()
            for scope, y in _wheel_places(axle_name, axle)
        )
        empty, laden = _mass_properties(chassis)
        fit = fit_group(wheels, empty, laden, _stand(chassis))
    except SettingError as error:
        raise SettingError(f"{path}: {error}") from None
    return VehicleSpec(
        **vars(chassis),
        name=name,
        path=path,
        values=MappingProxyType(dict(values)),
        group=group,
        axles=tuple(axles),
        wheels=wheels,
        empty=empty,
        laden=laden,
        fit=fit,
        shape=vehicle_shape(chassis.body, (wheels[-1].x, wheels[0].x), laden.centre),
    )


def check_powertrain(group: GroupSettings) -> None:
    engine, ratios = group.engine, group.gearbox.ratios
    speeds = [speed for speed, _ in engine.torque_curve]
    if not 1 <= len(speeds) <= MAX_CURVE_POINTS or any(
        a >= b for a, b in itertools.pairwise(speeds)
    ):
        raise SettingError(
            f"engine.torque_curve: give 1 to {MAX_CURVE_POINTS} pairs, in rising order of speed."
        )
    if not 1 <= len(ratios) <= MAX_GEARS or any(a <= b for a, b in itertools.pairwise(ratios)):
        raise SettingError(f"gearbox.ratios: give 1 to {MAX_GEARS} ratios, each below the last.")
    if engine.kind == EngineKind.COMBUSTION and engine.redline < 2 * engine.idle:
        raise SettingError("engine.redline_rpm: must be at least twice engine.idle_rpm.")


def _check_body(chassis: ChassisSettings) -> None:
    body = chassis.body
    if body.clearance > body.size[2] - 0.15:
        raise SettingError(
            "body.clearance: must be at least 0.15 m below the roof, the last number of body.size."
        )


def _axles(values: Mapping[str, Any], path: Path) -> dict[str, AxleSettings]:
    names = dict.fromkeys(key.split(".")[1] for key in values if keys.split(key)[0])
    if not 1 <= len(names) <= MAX_AXLES:
        raise SettingError(
            f"{path}: axle: give 1 to {MAX_AXLES} axles, each a table like [axle.front] "
            "with a position and a track."
        )
    axles = {}
    for name in names:
        scope = f"axle.{name}."
        own = {key: values[scope + key] for key in declared(AxleSettings) if scope + key in values}
        axles[name] = build(AxleSettings, own, path, scope)
    return dict(sorted(axles.items(), key=lambda item: -item[1].position))


def _wheel_places(name: str, axle: AxleSettings) -> list[tuple[str, float]]:
    if axle.track == 0:
        return [(f"axle.{name}.left.", 0.0)]
    return [(f"axle.{name}.left.", axle.track / 2), (f"axle.{name}.right.", -axle.track / 2)]


def _stand(chassis: ChassisSettings) -> tuple[float, float] | None:
    return None if chassis.coupling.kind == HitchKind.NONE else chassis.coupling.position[:2]


def _mass_properties(chassis: ChassisSettings) -> tuple[MassProperties, MassProperties]:
    """Empty, and with its cargo."""
    body, cargo = chassis.body, chassis.cargo
    squares = np.square(body.size)
    estimate = 0.068 * body.mass * (squares.sum() - squares)  # a car is 0.8 of a solid box
    inertia = np.where(
        np.array(body.inertia) > 0, np.maximum(body.inertia, estimate / 20), estimate
    )
    mass = body.mass + cargo.mass
    offset = np.subtract(cargo.position, body.centre_of_mass)
    centre = body.centre_of_mass + offset * cargo.mass / mass
    spread = cargo.mass * (offset**2 * body.mass / mass + _CARGO_SPREAD**2 * squares)
    laden_inertia = inertia + spread.sum() - spread
    return (
        MassProperties(body.mass, body.centre_of_mass, tuple(inertia.tolist())),
        MassProperties(mass, tuple(centre.tolist()), tuple(laden_inertia.tolist())),
    )
