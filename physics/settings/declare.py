"""Declares a setting as a field of a frozen dataclass, and checks a value against it.

    @dataclass(frozen=True)
    class Steering:
        lock: float = setting(35.0, "Road-wheel angle at full steer", "deg", 0, 80)

The file key is `lock_deg` and is in degrees; the attribute `lock` is in radians. Any number can
also be text with a unit, such as "0.6 rad".
"""

import dataclasses
import enum
import functools
import math
import numbers
import typing
from collections.abc import Mapping
from typing import Any

import numpy as np

from physics.settings import units
from physics.settings.errors import SettingError

REQUIRED: Any = dataclasses.MISSING
_TABLE = tuple[tuple[str, str], ...]

# Units that are not SI: the suffix of the key, and the factor to SI.
_FILE_UNITS = {
    "deg": ("_deg", math.pi / 180),
    "rpm": ("_rpm", math.pi / 30),
    "km/h": ("_kmh", 1 / 3.6),
    "kPa": ("_kpa", 1000.0),
    "kW": ("_kw", 1000.0),
    "N m/deg": ("_nm_per_deg", 180 / math.pi),
}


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
    instead_of: tuple[str, ...] = ()  # keys of its section that set the same thing
    columns: tuple[str, ...] = ()  # of a table, the unit of each

    @property
    def key(self) -> str:
        return self.name + _FILE_UNITS.get(self.unit, ("", 1.0))[0]

    @property
    def allowed(self) -> str:
        """What a value must be, in words."""
        return self._describe(self.kind)

    def parse(self, value: object) -> Any:
        """The SI value of one given in the file's unit. Raises `SettingError` with the cure."""
        checked = self._allowed(value)
        return _to_si(checked, self.columns or self.unit)

    def plain(self, value: Any) -> Any:
        """An allowed value as it was given, but for text with a unit, which becomes its number."""
        return _with_numbers(value, self._allowed(value))

    def _allowed(self, value: object) -> Any:
        try:
            return self._checked(self.kind, value, self.unit)
        except (TypeError, OverflowError):
            raise SettingError(f"{_shown(value)} is not allowed. Give {self.allowed}.") from None

    def _converted(self, text: str, unit: str) -> float:
        try:
            number = units.convert(text, unit)
        except SettingError as error:
            plain = f"a number in {unit}" if unit else "a plain number"
            example = units.example(unit) if unit or self.high <= 1 else "1.5:1"
            raise SettingError(
                f"{_shown(text)} is not allowed: {error}. "
                f'Give {plain}, or text such as "{example}".'
            ) from None
        if not self.low <= number <= self.high:
            amount = f"{number:g} {unit}".rstrip()
            raise SettingError(f"{_shown(text)} is {amount}. Give {self.allowed}.")
        return number

    def _checked(self, kind: Any, value: Any, unit: str) -> Any:
        if kind in (float, int) and isinstance(value, str) and units.has_unit(value):
            value = self._converted(value, unit)
        if typing.get_origin(kind) is tuple:
            if isinstance(value, Mapping) and kind == _TABLE:
                value = list(value.items())
            if not isinstance(value, list | tuple | np.ndarray):
                raise TypeError
            kinds = typing.get_args(kind)
            is_row = self.columns and kinds[-1] is not Ellipsis
            if kinds[-1] is Ellipsis:
                kinds = kinds[:1] * len(value)
            if len(kinds) == len(value):
                each_unit = self.columns if is_row else [unit] * len(kinds)
                return tuple(map(self._checked, kinds, value, each_unit))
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
            if self.columns and kinds[-1] is not Ellipsis:
                row = ", ".join(unit or "number" for unit in self.columns)
                limits = f" from {self.low:g} to {self.high:g}" * math.isfinite(self.high)
                return f"a row of [{row}]{limits}"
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
    default: Any,
    help: str,
    unit: str | tuple[str, ...] = "",
    low: float = -math.inf,
    high: float = math.inf,
    instead_of: tuple[str, ...] = (),
) -> Any:
    """A dataclass field. A default of `REQUIRED` makes the file give the value.

    A table has a unit for each column. `instead_of` has the keys of the section that set the same
    thing another way. Such a setting's default is 0 or empty, and means that it is not given.
    It is keyword-only, so it can be declared beside those keys and leave their positions alone.
    """
    columns = () if isinstance(unit, str) else unit
    label = unit if isinstance(unit, str) else ", ".join(unit)
    metadata = {
        "setting": Setting(default, help, label, low, high, instead_of=instead_of, columns=columns)
    }
    if default is REQUIRED:
        return dataclasses.field(metadata=metadata, kw_only=True)
    return dataclasses.field(
        default=_to_si(default, unit), metadata=metadata, kw_only=bool(instead_of)
    )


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


def _to_si(value: Any, unit: str | tuple[str, ...]) -> Any:
    if isinstance(unit, tuple):
        is_row = value and not isinstance(value[0], tuple)
        return tuple(map(_to_si, value, unit if is_row else [unit] * len(value)))
    if unit not in _FILE_UNITS:
        return value
    if isinstance(value, tuple):
        return tuple(_to_si(item, unit) for item in value)
    return value * _FILE_UNITS[unit][1]


def _with_numbers(given: Any, checked: Any) -> Any:
    if isinstance(given, list | tuple):
        return tuple(map(_with_numbers, given, checked))
    return checked if isinstance(given, str) and type(checked) in (float, int) else given


def _shown(value: object) -> str:
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:57] + "..."
