"""One wheel's validated settings, with its friction curves loaded."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from physics.settings import SettingError, normal_name
from physics.spec.keys import assemble
from physics.tyre.curve import Curve, Friction
from physics.tyre.presets import load_preset, make_friction
from physics.tyre.settings import TyreSettings
from physics.wheel_state import MAX_SURFACE_PRESETS, CornerSettings


@dataclass(frozen=True)
class WheelSpec:
    scope: str  # "axle.front.left."; empty for a wheel added by a program
    x: float  # m, in the vehicle frame; or in the body frame for an added wheel
    y: float
    z: float | None  # of the hub; None puts the tyre on the vehicle frame's ground
    settings: CornerSettings
    friction: Friction
    surface_frictions: tuple[tuple[str, Friction], ...]


def make_wheel_spec(
    scope: str, place: tuple[float, float, float | None], values: Mapping[str, Any]
) -> WheelSpec:
    settings = assemble(CornerSettings, values)
    tyre = settings.tyre
    if tyre.rim_radius > 0.95 * tyre.radius:
        raise SettingError(
            f"{scope}tyre.rim_radius: {tyre.rim_radius:g} m leaves no sidewall. Give at most "
            f"{0.95 * tyre.radius:g} m, a larger tyre.radius, or 0 to scale with the tyre."
        )
    if len(tyre.surface_presets) > MAX_SURFACE_PRESETS:
        raise SettingError(f"{scope}tyre.surface_presets: give at most {MAX_SURFACE_PRESETS}.")
    surfaces = tuple(
        (normal_name(material), _preset(preset, f"{scope}tyre.surface_presets.{material}"))
        for material, preset in tyre.surface_presets
    )
    return WheelSpec(scope, *place, settings, _friction(tyre, scope), surfaces)


def _preset(name: str, key: str) -> Friction:
    try:
        return load_preset(name)
    except SettingError as error:
        raise SettingError(f"{key}: {error}") from None


def _coefficients(curve: Curve) -> tuple[float, ...]:
    return dataclasses.astuple(curve)[:4]


def _friction(tyre: TyreSettings, scope: str) -> Friction:
    preset = _preset(tyre.preset, f"{scope}tyre.preset")
    if not (tyre.longitudinal_curve or tyre.lateral_curve):
        return preset
    has_lateral = preset.lateral is not preset.longitudinal
    return make_friction(
        tyre.longitudinal_curve or _coefficients(preset.longitudinal),
        tyre.lateral_curve or (_coefficients(preset.lateral) if has_lateral else ()),
        "tyre.{}_curve",
    )
