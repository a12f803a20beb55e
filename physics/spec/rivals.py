"""Keys that set one thing in two ways, such as a spring's frequency and its rate.

The later or narrower one replaces the other, and a table cannot have both. Keys here have no scope.
"""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from physics.powertrain.settings import EngineSettings
from physics.settings import Setting, SettingError, declared
from physics.spec.springs import usual_damper_rates
from physics.suspension.force_curves import Points
from physics.tyre.size import read_size

Values = Mapping[str, Any]  # a vehicle's, by dotted key


def _size_parts(size: str, _: Values) -> dict[str, Any]:
    return {f"tyre.{name}": value for name, value in read_size(size)._asdict().items()}


def _damper_parts(table: Any, _: Values) -> dict[str, Any]:
    bump, rebound = usual_damper_rates(table)
    return {"suspension.bump_damper_rate": bump, "suspension.rebound_damper_rate": rebound}


def _torque_parts(table: Any, values: Values) -> dict[str, Any]:
    redline = values.get("engine.redline_rpm", declared(EngineSettings)["redline_rpm"].default)
    peak, curve = torque_shares(table, redline)
    return {"engine.torque": peak, "engine.torque_curve": curve}


def torque_shares(table: Points, redline: float) -> tuple[float, Points]:
    """An engine's peak torque, and its table as shares of the redline and of that peak."""
    speeds, torques = np.array(sorted(table), float).T
    if speeds[-1] > redline:
        kept = np.append(speeds[speeds < redline], redline)
        speeds, torques = kept, np.interp(kept, speeds, torques)
    peak = float(torques.max())
    shares = (speeds / redline).tolist(), (torques / (peak or 1.0)).tolist()
    return peak, tuple(zip(*shares, strict=True))


# A key that sets several things leaves these behind when a rival replaces only one of them.
_PARTS: dict[str, Callable[[Any, Values], dict[str, Any]]] = {
    "tyre.size": _size_parts,
    "suspension.damper_curve": _damper_parts,
    "engine.torque_table": _torque_parts,
}


def rivals_among(settings: Mapping[str, Setting]) -> dict[str, frozenset[str]]:
    """For each dotted key, those that set the same thing, whichever of the two declares it."""
    pairs = [
        (key, f"{key.rpartition('.')[0]}.{other}")
        for key, each in settings.items()
        for other in each.instead_of
    ]
    pairs += [(second, first) for first, second in pairs]
    return {key: frozenset(other for one, other in pairs if one == key) for key, _ in pairs}


def is_blank(value: object) -> bool:
    """An empty table or text sets nothing, so it replaces no rival."""
    return isinstance(value, str | tuple) and not value


def parts_of(key: str, value: object, values: Values) -> dict[str, Any]:
    """What a value sets, in the keys of its rivals."""
    with contextlib.suppress(SettingError):  # a value that is replaced need not have been sound
        if key in _PARTS and not is_blank(value):
            return _PARTS[key](value, values)
    return {}
