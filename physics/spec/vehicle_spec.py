"""A validated, immutable description of a vehicle."""

import functools
import itertools
import re
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from physics.chassis.hull import vehicle_shape
from physics.chassis.settings import AxleSettings, BodySettings, HitchKind
from physics.collision.shapes import Shape
from physics.ground.presets import PresetWarning
from physics.powertrain.records import PowertrainParams
from physics.settings import (
    Problems,
    Setting,
    SettingError,
    declared,
    normal_name,
    partly,
    prefixed,
    suggestion,
)
from physics.spec import in_force, keys
from physics.spec.axle_geometry import linkage_figures
from physics.spec.fit import GroupFit, MassProperties, fit_group, support_ends
from physics.spec.params import WheelParams, wheel_params
from physics.spec.powertrain_checks import check_powertrain
from physics.spec.powertrain_params import powertrain_params
from physics.spec.sections import ChassisSettings, GroupSettings
from physics.spec.torque_table import with_thinned_table
from physics.spec.tyre_file import unused_keys, values_in_use
from physics.spec.wheel_linkage import replaced_keys
from physics.spec.wheel_spec import LoadedFiles, WheelSpec, make_wheel_spec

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

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"values": dict(self.values)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, values=MappingProxyType(state["values"]))

    @property
    def stand(self) -> tuple[float, float] | None:
        """Where a trailer's leg holds it up while it is uncoupled."""
        return _stand(self)

    @functools.cached_property
    def steering_wheel_lock(self) -> float | None:
        """rad of the steering wheel from lock to lock; None if the vehicle does not say."""
        if not any(key.endswith(("steering.ratio", "steering.turns")) for key in self.values):
            return None
        steerings = (wheel.settings.steering for wheel in self.wheels)
        return max(2 * each.ratio * each.lock * abs(each.share) for each in steerings) or None

    @property
    def wheel_params(self) -> tuple[WheelParams, ...]:
        """What the models' functions take, for each of `wheels`."""
        return tuple(map(wheel_params, self.wheels, self.fit.corners))

    @property
    def powertrain_params(self) -> PowertrainParams:
        return powertrain_params(self.group, self.fit)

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
        """In the file's unit. A wide key that nothing sets gives what all its wheels agree on.

        A key whose rival is in force gives the figure that it amounts to.
        """
        key = self._checked_key(key)
        scope, rest = keys.split(key)
        default = keys.default_of(keys.setting_of(key))
        within = [
            self._linkage_values[index][rest]
            if rest in replaced_keys(wheel.linkage)
            else self._wheel_values[index].get(rest, default)
            for index, wheel in enumerate(self.wheels)
            if wheel.scope.startswith(scope)
        ]
        if len(set(within)) == 1:
            return within[0]
        if self._is_derived(key):
            return within[0]
        return keys.values_in(self.values, scope).get(rest, default)

    def changed(self, changes: Mapping[str, Any]) -> "VehicleSpec":
        """A spec with some settings changed, all at once."""
        with Problems() as problems:
            named = {}
            for key, value in changes.items():
                with problems.gathering():
                    named[self._checked_key(keys.full_key(normal_name(key), value))] = value
            restated = {key for key in named if self._is_restated(key, named)}
            named = {key: value for key, value in named.items() if key not in restated}
            checked = checked_values(named, self.path, problems)
            given = {keys.full_key(normal_name(key), value) for key, value in changes.items()}
            refused = keys.settings_meant(given - checked.keys() - restated)
            halves = {key: self.get(key) for key in keys.halves_lost(self.values, checked)}
            values = keys.updated(self.values, halves | checked)
            spec = make_spec(self.name, self.path, values, refused, self._files_kept(checked))
        spec._warn_of_unused(checked)
        return spec

    def maker(self) -> Callable[[], "VehicleSpec"]:
        """What makes this spec again, with no file read. It keeps none of the derived parts."""
        files = self._files_kept({})
        return functools.partial(make_spec, self.name, self.path, self.values, files=files)

    def why_unused(self, key: str) -> str:
        """A sentence on what takes this key's place; empty if it acts on a wheel of its scope."""
        scope, rest = keys.split(key)
        wheels = [wheel for wheel in self.wheels if wheel.scope.startswith(scope)]
        if all(rest in replaced_keys(wheel.linkage) for wheel in wheels):
            return (
                "does nothing, as it follows from the linkage. Move the linkage's points, or set "
                'linkage.kind to "none".'
            )
        if all(wheel.tyre_file and rest in unused_keys(wheel.tyre_file) for wheel in wheels):
            return (
                "does nothing, as tyre.file takes its place. Edit that file, or set tyre.file "
                'to "".'
            )
        return ""

    def _files_kept(self, changes: Mapping[str, Any]) -> LoadedFiles:
        """Only a change that names a file reads it, so a spec works on a machine without them."""
        tyres = {each.settings.tyre.file: each.tyre_file for each in self.wheels}
        presets = {name: preset for each in self.wheels for name, preset in each.presets}
        return LoadedFiles(
            {name: file for name, file in tyres.items() if file and name not in changes.values()},
            {} if any(key.endswith(("preset", "presets")) for key in changes) else presets,
        )

    def _is_derived(self, key: str) -> bool:
        """Whether this key is not given, and another sets its figure."""
        (scope, rest), rivals = keys.split(key), keys.rivals_of(key)
        if not rivals or rest in keys.values_in(self.values, scope):
            return False
        scopes = (wheel.scope for wheel in self.wheels if wheel.scope.startswith(scope))
        return in_force.has_no_default(keys.setting_of(key)) or any(
            rivals & keys.values_in(self.values, each).keys() for each in scopes
        )

    def _is_restated(self, key: str, changes: Mapping[str, Any]) -> bool:
        """A program that sets back every key that it has read gives rivals, with no conflict."""
        has_rival = any(keys.split(key)[0] + rival in changes for rival in keys.rivals_of(key))
        return has_rival and self._is_derived(key) and keys.frozen(changes[key]) == self.get(key)

    @functools.cached_property
    def _wheel_values(self) -> list[dict[str, Any]]:
        """For each wheel, what is given for it, over the figures that follow for their rivals."""
        shared = in_force.body_figures(self.body, _ends(self, self.wheels))
        shared |= in_force.aero_figures(self.group.aero, self.fit)
        shared |= in_force.brake_figures(self.wheels, self.fit)
        shared |= in_force.engine_figures(self.group.engine)
        found = []
        for wheel, corner in zip(self.wheels, self.fit.corners, strict=True):
            given = values_in_use(keys.values_in(self.values, wheel.scope), wheel.tyre_file)
            figures = shared | in_force.wheel_figures(wheel, corner)
            found.append(in_force.with_figures(given, figures))
        return found

    @functools.cached_property
    def _linkage_values(self) -> list[dict[str, float]]:
        """Apart from the others, as they take most of the time and are seldom asked for."""
        return [linkage_figures(self, wheel) for wheel in self.wheels]

    def _warn_of_unused(self, changes: Mapping[str, Any]) -> None:
        if any(key.endswith("tyre.file") for key in changes):
            return
        for key in changes:
            if reason := self.why_unused(key):
                warnings.warn(f"{key}: {reason}", PresetWarning, stacklevel=3)

    def _checked_key(self, key: str) -> str:
        key = normal_name(key)
        scope, _ = keys.split(key)
        with prefixed(f"{self.path}: {key}: "):
            keys.setting_of(key)
            if scope and not any(wheel.scope.startswith(scope) for wheel in self.wheels):
                hint = suggestion(scope.split(".")[1], self.axles)
                raise SettingError(f"no such axle or side.{hint} Axles: {', '.join(self.axles)}.")
        return key


def checked_values(values: Mapping[str, Any], source: object, problems: Problems) -> dict[str, Any]:
    """Those that are allowed."""
    checked = {}
    for key, value in values.items():
        with problems.gathering(f"{source}: {key}: "):
            checked[key] = keys.frozen(keys.setting_of(key).plain(value))
    for line in keys.clashes(checked):
        problems.add(line, f"{source}: ")
    return checked


def make_spec(
    name: str,
    path: Path,
    values: Mapping[str, Any],
    refused: Collection[str] = (),
    files: LoadedFiles | None = None,
) -> VehicleSpec:
    """Reports every problem between settings, but for those that rest on a refused one.

    With any refused, call it inside the `Problems` that has them.
    """
    chassis = keys.assemble(ChassisSettings, values, refused)
    group = keys.assemble(GroupSettings, values, refused)
    with prefixed(f"{path}: "), Problems() as problems:
        with problems.gathering():
            _check_body(chassis.body)
        with problems.gathering():
            group = with_thinned_table(group)
            check_powertrain(group)
        axles = _axles(values, refused, problems)
        wheels = _wheels(axles, values, refused, files)
        if not wheels:
            problems.give_up()
        wheels = tuple(replace(each, clearance=chassis.body.clearance) for each in wheels)
        chassis, values = _with_centre_of_mass(chassis, values, wheels, refused)
        empty, laden = _mass_properties(chassis)
        fit = fit_group(wheels, empty, laden, _stand(chassis))
    return VehicleSpec(
        **vars(chassis),
        name=name,
        path=path,
        values=MappingProxyType(dict(values)),
        group=group,
        axles=tuple(sorted(axles, key=lambda each: -axles[each].position)),
        wheels=wheels,
        empty=empty,
        laden=laden,
        fit=fit,
        shape=vehicle_shape(chassis.body, (wheels[-1].x, wheels[0].x), laden.centre),
    )


def _check_body(body: BodySettings) -> None:
    if body.clearance > body.size[2] - 0.15:
        raise SettingError(
            "body.clearance: must be at least 0.15 m below the roof, the last number of body.size."
        )


def _axles(
    values: Mapping[str, Any], refused: Collection[str], problems: Problems
) -> dict[str, AxleSettings]:
    names = dict.fromkeys(key.split(".")[1] for key in values if keys.split(key)[0])
    if len(names) > MAX_AXLES or not (names or "position" in refused):
        problems.add(
            f"axle: give 1 to {MAX_AXLES} axles, each a table like [axle.front] "
            "with a position and a track."
        )
        return {}
    placed = [name for name in names if f"axle.{name}.position" in values]
    settings, axles = declared(AxleSettings), {}
    for name in names:
        scope = f"axle.{name}."
        own = {key: values[scope + key] for key in settings if scope + key in values}
        hint = "" if own else suggestion(name, placed).replace("mean", "mean the axle")
        for key, each in settings.items():
            if key not in own and key not in refused:
                problems.add(f"{scope}{key}: missing. Give {each.allowed}.{hint}")
        parsed = {key: settings[key].parse(value) for key, value in own.items()}
        axles[name] = partly(AxleSettings, parsed, settings.keys() - own.keys())
    return axles


def _wheels(
    axles: Mapping[str, AxleSettings],
    values: Mapping[str, Any],
    refused: Collection[str],
    files: LoadedFiles | None,
) -> tuple[WheelSpec, ...]:
    """Front to back, left before right."""
    scopes = [f"axle.{name}.{side}." for name in axles for side in keys.SIDES]
    unplaced = {}
    sides: dict[str, float] = {}
    for name, axle in axles.items():
        if not refused and "track" in vars(axle):
            sides |= dict(_wheel_places(name, axle))
    with Problems() as problems:
        for scope in scopes or [""]:
            with problems.gathering():
                unplaced[scope] = _unplaced_wheel(scope, sides.get(scope), values, refused, files)
    wheels = [
        replace(unplaced[scope], x=axle.position, y=y)
        for name, axle in axles.items()
        for scope, y in _wheel_places(name, axle)
    ]
    for left, right in itertools.pairwise(wheels):
        has_beam = any(each.linkage and each.linkage.is_beam for each in (left, right))
        if has_beam and right.y < 0 and left.settings.linkage != right.settings.linkage:
            scope = left.scope.removesuffix("left.")
            raise SettingError(f"{scope}linkage: a beam is one part. Give it for the whole axle.")
    return tuple(sorted(wheels, key=lambda wheel: -wheel.x))


def _unplaced_wheel(
    scope: str,
    y: float | None,
    values: Mapping[str, Any],
    refused: Collection[str],
    files: LoadedFiles | None,
) -> WheelSpec:
    """Its error names settings as the file does, so that a mistake is not told for each wheel.

    With no `y`, it has no place for a linkage.
    """
    own = keys.values_in(values, scope)
    if y is None:
        own["linkage.kind"] = "none"
    try:
        return make_wheel_spec(scope, (0.0, y or 0.0, None), own, refused, files)
    except SettingError as error:
        given = re.sub(
            r"(?m)^\w+\.\w+", lambda key: keys.as_given(values, scope, key[0]), str(error)
        )
        raise SettingError(given) from None


def _wheel_places(name: str, axle: AxleSettings) -> list[tuple[str, float]]:
    if axle.track == 0:
        return [(f"axle.{name}.left.", 0.0)]
    return [(f"axle.{name}.left.", axle.track / 2), (f"axle.{name}.right.", -axle.track / 2)]


def _stand(chassis: ChassisSettings) -> tuple[float, float] | None:
    return None if chassis.coupling.kind == HitchKind.NONE else chassis.coupling.position[:2]


def _ends(chassis: ChassisSettings, wheels: Sequence[WheelSpec]) -> tuple[float, float]:
    stand = _stand(chassis)
    return support_ends([wheel.x for wheel in wheels] + ([stand[0]] if stand else []))


def _with_centre_of_mass(
    chassis: ChassisSettings,
    values: Mapping[str, Any],
    wheels: Sequence[WheelSpec],
    refused: Collection[str],
) -> tuple[ChassisSettings, Mapping[str, Any]]:
    """Places it by weight share and height. They are folded into a point given earlier."""
    body = chassis.body
    share, height = body.front_weight_share, body.centre_of_mass_height
    if not (share or height):
        return chassis, values
    (rear, front), (x, y, z) = _ends(chassis, wheels), body.centre_of_mass
    if share and front == rear:
        raise SettingError("body.front_weight_share: needs two axles. Give body.centre_of_mass.")
    centre = (rear + share * (front - rear) if share else x, y, height or z)
    if (point := "body.centre_of_mass") in values:
        values = keys.overlaid(values, {point: centre})
    given = {key: value for key, value in values.items() if key not in keys.rivals_of(point)}
    return keys.assemble(ChassisSettings, given | {point: centre}, refused), values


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
