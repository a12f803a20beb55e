"""Declares a setting as a field of a frozen dataclass, and checks a value against it.

    @dataclass(frozen=True)
    class Steering:
        lock: float = setting(35.0, "Road-wheel angle at full steer", "deg", 0, 80)

The file key is `lock_deg` and is in degrees; the attribute `lock` is in radians.
"""

import dataclasses
import difflib
import enum
import functools
import math
import numbers
import typing
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

REQUIRED: Any = dataclasses.MISSING
_TABLE = tuple[tuple[str, str], ...]

# Units that are not SI: the suffix of the key, and the factor to SI.
_FILE_UNITS = {
    "deg": ("_deg", math.pi / 180),
    "rpm": ("_rpm", math.pi / 30),
    "km/h": ("_kmh", 1 / 3.6),
    "kPa": ("_kpa", 1000.0),
    "kW": ("_kw", 1000.0),
}


class SettingError(ValueError):
    """Bad input. The message names the file, the key and the cure."""


def nearest(word: str, known: Iterable[str]) -> str:
    """The known word that was probably meant; empty if none is near."""
    return next(iter(difflib.get_close_matches(word.lower(), list(known), n=1)), "")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, naming the nearest known word; empty if none is near."""
    meant = nearest(word, known)
    return f" Did you mean '{meant}'?" if meant else ""


@dataclasses.dataclass(frozen=True)
class Setting:
    """One declaration. `default`, `low` and `high` are in the file's unit."""

    default: Any
    help: str
    unit: str = ""
    low: float = -math.inf
    high: float = math.inf
    name: str = ""
    kind: Any = float  # float, int, bool, str, an Enum, or tuples of those

    @property
    def key(self) -> str:
        return self.name + _FILE_UNITS.get(self.unit, ("", 1.0))[0]

    @property
    def allowed(self) -> str:
        """What a value must be, in words."""
        return self._describe(self.kind)

    def parse(self, value: object) -> Any:
        """The SI value of one given in the file's unit. Raises `SettingError` with the cure."""
        try:
            return _to_si(self._checked(self.kind, value), self.unit)
        except (TypeError, OverflowError):
            shown = repr(value)
            shown = shown if len(shown) <= 60 else shown[:57] + "..."
            raise SettingError(f"{shown} is not allowed. Give {self.allowed}.") from None

    def _checked(self, kind: Any, value: Any) -> Any:
        if typing.get_origin(kind) is tuple:
            if isinstance(value, Mapping) and kind == _TABLE:
                value = list(value.items())
            if not isinstance(value, list | tuple | np.ndarray):
                raise TypeError
            kinds = typing.get_args(kind)
            if kinds[-1] is Ellipsis:
                kinds = kinds[:1] * len(value)
            if len(kinds) == len(value):
                return tuple(map(self._checked, kinds, value))
        elif issubclass(kind, enum.Enum):
            if isinstance(value, kind):
                return value
            if isinstance(value, str) and value.upper() in kind.__members__:
                return kind[value.upper()]
        elif isinstance(value, bool | np.bool_):
            if kind is bool:
                return bool(value)
        elif kind is str:
            if isinstance(value, str):
                return value
        elif kind is not bool and isinstance(value, numbers.Real):
            number = float(value)
            in_range = math.isfinite(number) and self.low <= number <= self.high
            if in_range and (kind is float or number.is_integer()):
                return kind(number)
        raise TypeError

    def _describe(self, kind: Any) -> str:
        if kind == _TABLE:
            return 'a table of text, as in { sand = "tracks" }'
        if typing.get_origin(kind) is tuple:
            kinds = typing.get_args(kind)
            count = "" if kinds[-1] is Ellipsis else f" of {len(kinds)}"
            return f"a list{count}, each {self._describe(kinds[0])}"
        if issubclass(kind, enum.Enum):
            return "one of " + ", ".join(f'"{name.lower()}"' for name in kind.__members__)
        if kind is bool:
            return "true or false"
        if kind is str:
            return "text in quotes"
        noun = "a whole number" if kind is int else "a number"
        if math.isinf(self.low) and math.isinf(self.high):
            return f"{noun} in {self.unit}" if self.unit else noun
        return f"{noun} from {self.low:g} to {self.high:g} {self.unit}".rstrip()


def setting(
    default: Any, help: str, unit: str = "", low: float = -math.inf, high: float = math.inf
) -> Any:
    """A dataclass field. A default of `REQUIRED` makes the file give the value."""
    metadata = {"setting": Setting(default, help, unit, low, high)}
    if default is REQUIRED:
        return dataclasses.field(metadata=metadata, kw_only=True)
    return dataclasses.field(default=_to_si(default, unit), metadata=metadata)


@functools.cache
def declared(section: type) -> dict[str, Setting]:
    """The settings of a dataclass, by file key."""
    kinds = typing.get_type_hints(section)
    settings = [
        dataclasses.replace(field.metadata["setting"], name=field.name, kind=kinds[field.name])
        for field in dataclasses.fields(section)
        if "setting" in field.metadata
    ]
    return {each.key: each for each in settings}


def _to_si(value: Any, unit: str) -> Any:
    if unit not in _FILE_UNITS:
        return value
    if isinstance(value, tuple):
        return tuple(_to_si(item, unit) for item in value)
    return value * _FILE_UNITS[unit][1]
