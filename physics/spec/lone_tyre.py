"""Loads a tyre with no vehicle round it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from physics.settings import Problems, normal_name
from physics.spec import keys
from physics.spec.params import tyre_params
from physics.spec.wheel_spec import make_wheel_spec
from physics.tyre.model import TyreModel

PRESET_LOAD = 4000.0  # N, the nominal load of a preset by itself


def load_tyre(name_or_path: str | Path, settings: Mapping[str, Any] | None = None) -> TyreModel:
    """A .tir file as it was measured, or a preset by name or path, with the default settings.

    `settings` has a vehicle's dotted keys, such as "tyre.nominal_load".
    """
    values: dict[str, Any] = {"tyre.preset": str(name_or_path), "tyre.nominal_load": PRESET_LOAD}
    if Path(name_or_path).suffix.lower() == ".tir":
        values = {"tyre.file": str(name_or_path), "tyre.lateral_stiffness": 1.0}
    with Problems() as problems:
        for key, value in (settings or {}).items():
            with problems.gathering(f"{key}: "):
                setting = keys.find_setting(normal_name(key), keys.CORNER_KEYS)
                values[normal_name(key)] = keys.frozen(setting.plain(value))
    wheel = make_wheel_spec("", (0.0, 0.0, None), values)
    side = -1.0 if wheel.tyre_file and wheel.tyre_file.is_right else 1.0
    return TyreModel(tyre_params(wheel, wheel.settings.tyre.nominal_load or PRESET_LOAD, side))
