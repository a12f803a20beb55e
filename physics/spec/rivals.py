"""Keys that set one thing in two ways, such as a spring's frequency and its rate.

The later or narrower one replaces the other, and a table cannot have both. Keys here have no scope.
"""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from physics.powertrain.settings import EngineSettings
from physics.settings import Setting, SettingError, declared
from physics.spec.springs import usual_damper_rates
from physics.spec.torque_table import torque_shares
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


# A key that sets several things leaves these behind when a rival replaces only one of them.
_PARTS: dict[str, Callable[[Any, Values], dict[str, Any]]] = {
    "tyre.size": _size_parts,
    "suspension.damper_curve": _damper_parts,
    "engine.torque_table": _torque_parts,
}


# Two keys that together set what their rivals do. A change to one keeps the other's figure.
_PAIRS = (
    ("brakes.strength", "brakes.bias"),
    ("aero.front_lift", "aero.rear_lift"),
    ("aero.downforce_area", "aero.downforce_position"),
)
OTHER_HALF = dict(_PAIRS) | {second: first for first, second in _PAIRS}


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
