"""One wheel's validated settings, with its friction curves loaded."""

import dataclasses
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from physics.ground.curve import Curve, Friction
from physics.ground.presets import load_preset, make_friction
from physics.ground.tables import MAX_SURFACE_PRESETS
from physics.settings import Problems, SettingError, declared, normal_name, prefixed
from physics.spec.keys import assemble
from physics.spec.sections import CornerSettings
from physics.spec.tyre_file import nominal_friction, with_file
from physics.spec.wheel_linkage import linkage_of, with_geometry
from physics.suspension.force_curves import damper_points, spring_points, stop_points
from physics.suspension.linkage.solved import Linkage
from physics.suspension.settings import SteeringSettings
from physics.tyre.settings import TyreSettings
from physics.tyre.size import read_size
from physics.tyre.tir.reader import TyreFile

_TABLES = {
    "spring_curve": spring_points,
    "damper_curve": damper_points,
    "bump_stop_curve": stop_points,
}


@dataclass(frozen=True)
class LoadedFiles:
    """Tyre files that need not be read again, by the names that settings give them."""

    tyres: Mapping[str, TyreFile] = dataclasses.field(default_factory=dict)
    presets: Mapping[str, Friction] = dataclasses.field(default_factory=dict)


@dataclass(frozen=True)
class WheelSpec:
    scope: str  # "axle.front.left."; empty for a wheel added by a program
    x: float  # m, in the vehicle frame; or in the body frame for an added wheel
    y: float
    z: float | None  # of the hub; None puts the tyre on the vehicle frame's ground
    settings: CornerSettings
    friction: Friction
    surface_frictions: tuple[tuple[str, Friction], ...]
    tyre_file: TyreFile | None = None  # its values are in `settings.tyre`
    reference_load: float = 0.0  # N that sizes the brakes; 0 is the wheels' mean at rest
    clearance: float = 0.0  # m, the floor's height at zero travel; 0 for an added wheel
    linkage: Linkage | None = None  # its ratios are in `settings.suspension`
    presets: tuple[tuple[str, Friction], ...] = ()  # those that were read for it, by name

    @property
    def air_share(self) -> float:
        """Of the radial stiffness at nominal pressure, that the air gives."""
        return (self.tyre_file and self.tyre_file["PFZ1"]) or 1.0


def make_wheel_spec(
    scope: str,
    place: tuple[float, float, float | None],
    values: Mapping[str, Any],
    refused: Collection[str] = (),
    loaded: LoadedFiles | None = None,
) -> WheelSpec:
    """Each line of its error starts with a key, with no scope."""
    settings = assemble(CornerSettings, values, refused)
    tyre, file, files = settings.tyre, None, loaded or LoadedFiles()
    presets: dict[str, Friction] = {}

    def preset(name: str) -> Friction:
        presets[name] = files.presets.get(name) or load_preset(name)
        return presets[name]

    with Problems() as problems:
        with problems.gathering("tyre.size: "):
            if tyre.size and not refused:
                tyre = dataclasses.replace(tyre, **read_size(tyre.size)._asdict())
        for key, points in _TABLES.items():
            with problems.gathering(f"suspension.{key}: "):
                if table := getattr(settings.suspension, key):
                    points(table)
        with problems.gathering():
            steering = _with_lock(settings.steering)
        with problems.gathering("tyre.file: "):
            if tyre.file and not refused:
                tyre, file = with_file(tyre, values, files.tyres)
        with problems.gathering():
            _check_rim(tyre)
        with problems.gathering():
            surfaces = _surface_frictions(tyre, preset)
        friction = nominal_friction(file) if file else _friction(tyre, preset)
    if refused:  # the caller is about to report those
        return WheelSpec(scope, *place, settings, friction, surfaces)
    reference_load = settings.wheel.reference_load or settings.tyre.nominal_load
    settings = dataclasses.replace(settings, tyre=tyre, steering=steering)
    if linkage := linkage_of(settings, place[1], "linkage.kind" in values):
        settings = with_geometry(settings, linkage)
    spec = WheelSpec(scope, *place, settings, friction, surfaces, file, reference_load)
    return dataclasses.replace(spec, linkage=linkage, presets=tuple(presets.items()))


def _with_lock(steering: SteeringSettings) -> SteeringSettings:
    if not steering.turns:
        return steering
    lock, most = 180 * steering.turns / steering.ratio, declared(SteeringSettings)["lock_deg"].high
    if lock > most + 1e-6:
        raise SettingError(
            f"steering.turns: with a steering.ratio of {steering.ratio:g}, the wheels would turn "
            f"{lock:.0f} degrees each way. The limit is {most:g}: give fewer turns."
        )
    return dataclasses.replace(steering, lock=math.radians(lock))


def _check_rim(tyre: TyreSettings) -> None:
    if tyre.rim_radius > 0.95 * tyre.radius:
        raise SettingError(
            f"tyre.rim_radius: {tyre.rim_radius:g} m leaves no sidewall. Give at most "
            f"{0.95 * tyre.radius:g} m, a larger tyre.radius, or 0 to scale with the tyre."
        )


def _surface_frictions(
    tyre: TyreSettings, load: Callable[[str], Friction]
) -> tuple[tuple[str, Friction], ...]:
    frictions = []
    with Problems() as problems:
        if len(tyre.surface_presets) > MAX_SURFACE_PRESETS:
            raise SettingError(f"tyre.surface_presets: give at most {MAX_SURFACE_PRESETS}.")
        for material, preset in tyre.surface_presets:
            with problems.gathering(f"tyre.surface_presets.{material}: "):
                frictions.append((normal_name(material), load(preset)))
    return tuple(frictions)


def _coefficients(curve: Curve) -> tuple[float, ...]:
    return dataclasses.astuple(curve)[:4]


def _friction(tyre: TyreSettings, load: Callable[[str], Friction]) -> Friction:
    with prefixed("tyre.preset: "):
        preset = load(tyre.preset)
    if not (tyre.longitudinal_curve or tyre.lateral_curve):
        return preset
    has_lateral = preset.lateral is not preset.longitudinal
    return make_friction(
        tyre.longitudinal_curve or _coefficients(preset.longitudinal),
        tyre.lateral_curve or (_coefficients(preset.lateral) if has_lateral else ()),
        "tyre.{}_curve",
    )
