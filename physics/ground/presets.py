"""Friction presets: the shipped ones, users' files, and the rules that both follow."""

import functools
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from physics.ground.curve import Curve, Friction, magic_formula
from physics.settings import (
    REQUIRED,
    Problems,
    SettingError,
    assets,
    build,
    check_version,
    read_toml,
    setting,
)

FORMAT_VERSION = 1


class PresetWarning(UserWarning):
    """A preset works, but probably not as its author meant."""


@dataclass(frozen=True)
class PresetFile:
    longitudinal: tuple[float, float, float, float] = setting(
        REQUIRED, "B, C, D and E against slip ratio", "", -100, 100
    )
    lateral: tuple[float, ...] = setting((), "The same against slip angle", "", -100, 100)


def preset_names() -> list[str]:
    return assets.shipped_names("models/tyres")


def load_preset(name_or_path: str | Path, beside: Path | None = None) -> Friction:
    """A shipped preset by name, or a file, whose path is relative to the file `beside`."""
    path = assets.find("models/tyres", name_or_path, beside)
    with Problems() as problems:
        table = read_toml(path, problems)
        check_version(table, path, FORMAT_VERSION, problems)
        preset = build(PresetFile, table, path, "", problems)
        return make_friction(preset.longitudinal, preset.lateral, f"{path}: {{}}")


def make_friction(
    longitudinal: Sequence[float], lateral: Sequence[float] = (), where: str = "{}"
) -> Friction:
    """Both curves. In messages, the direction's name takes the place of `where`'s last `{}`."""
    before, _, after = where.rpartition("{}")
    has_lateral = len(lateral) >= 4 and all(lateral[:3])
    with Problems() as problems:
        with problems.gathering():
            longitudinal_curve = make_curve(longitudinal, f"{before}longitudinal{after}")
        lateral_curve = make_curve(lateral, f"{before}lateral{after}") if has_lateral else None
    if lateral_curve:
        return Friction(longitudinal_curve, lateral_curve)
    if any(lateral):
        warnings.warn(
            f"{before}lateral{after}: only partly filled, so the longitudinal curve serves both "
            "directions. Give B, C, D and E, the first three above zero.",
            PresetWarning,
            stacklevel=2,
        )
    return Friction(longitudinal_curve, longitudinal_curve)


def make_curve(coefficients: Sequence[float], where: str = "curve") -> Curve:
    if len(coefficients) != 4 or min(coefficients[:3]) <= 0:
        raise SettingError(f"{where}: give four numbers B, C, D, E, the first three above zero.")
    b, c, d, e = map(float, coefficients)
    capacity, peak_slip, lowest = _extremes(b, c, d, e)
    if lowest < 0:
        warnings.warn(
            f"{where}: the formula goes negative, and there the tyre has no grip. "
            "Lower C, or keep E at 1 or less.",
            PresetWarning,
            stacklevel=2,
        )
    return Curve(b, c, d, e, capacity, peak_slip)


@functools.lru_cache(maxsize=256)
def _extremes(b: float, c: float, d: float, e: float) -> tuple[float, float, float]:
    """The highest friction, the slip at which it comes, and the lowest friction."""
    slip = np.geomspace(1e-6, 1.0, 4000)
    friction = magic_formula(b, c, d, e, slip)[0]
    best = int(np.argmax(friction >= friction.max() * (1 - 1e-6)))  # the first of equal peaks
    near = np.linspace(slip[max(best - 4, 0)], slip[min(best + 4, len(slip) - 1)], 401)
    refined = magic_formula(b, c, d, e, near)[0]
    capacity = max(refined.max(), friction.max(), 0.0)
    return float(capacity), float(near[np.argmax(refined)]), float(friction.min())
