"""Keys that set one thing in two ways, such as a spring's frequency and its rate.

The later or narrower one replaces the other, and a table cannot have both. Keys here have no scope.
"""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from physics.settings import Setting, SettingError
from physics.spec.springs import usual_damper_rates
from physics.tyre.size import read_size


def _size_parts(size: str) -> dict[str, Any]:
    return {f"tyre.{name}": value for name, value in read_size(size)._asdict().items()}


def _damper_parts(table: Any) -> dict[str, Any]:
    bump, rebound = usual_damper_rates(table)
    return {"suspension.bump_damper_rate": bump, "suspension.rebound_damper_rate": rebound}


# A key that sets several things leaves these behind when a rival replaces only one of them.
_PARTS: dict[str, Callable[[Any], dict[str, Any]]] = {
    "tyre.size": _size_parts,
    "suspension.damper_curve": _damper_parts,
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


def parts_of(key: str, value: object) -> dict[str, Any]:
    """What a value sets, in the keys of its rivals."""
    with contextlib.suppress(SettingError):  # a value that is replaced need not have been sound
        if key in _PARTS and not is_blank(value):
            return _PARTS[key](value)
    return {}
