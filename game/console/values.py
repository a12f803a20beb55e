"""Converts between typed words and the values of settings, in the units of their files."""

import enum
import math
import re
import tomllib
import typing
from collections.abc import Sequence
from typing import Any

import numpy as np

from game.console.syntax import quote
from game.formats.toml import toml_value
from physics.settings import Setting, SettingError, has_unit

_SWITCHES = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(
    ("0", "off", "false", "no"), False
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_CELL = re.compile(r"""(?<=[\[,])[^\[\],"'{}]+(?=[,\]])""")


def read(setting: Setting, words: Sequence[str]) -> Any:
    """The value that the words spell. What is not understood stays text, for `parse` to refuse.

    A number with a unit becomes one in the setting's unit, or raises `SettingError`.
    """
    value = _spelled(setting, words)
    return plain(setting.plain(value)) if _has_units(value) else value


def _has_units(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_units, value))
    return isinstance(value, str) and has_unit(value)


def _spelled(setting: Setting, words: Sequence[str]) -> Any:
    if typing.get_origin(setting.kind) is not tuple:
        return _read_word(setting.kind, " ".join(words))
    text = " ".join(words)
    if text.startswith(("[", "{")):
        try:
            return tomllib.loads(f"list = {_CELL.sub(_quoted_cell, text)}")["list"]
        except (tomllib.TOMLDecodeError, RecursionError):
            return text
    item_kind = typing.get_args(setting.kind)[0]
    if item_kind in (float, int):
        words = _with_their_units(words)
    return [_read_word(item_kind, word.removesuffix(",")) for word in words]


def _quoted_cell(cell: re.Match[str]) -> str:
    """The console takes the quotes off a word, so a list's "600 N" may have lost them."""
    return f'"{cell[0].strip()}"' if has_unit(cell[0]) else cell[0]


def _with_their_units(words: Sequence[str]) -> list[str]:
    """The numbers of "4 m 1.8 m", each with the words that follow it."""
    items: list[str] = []
    for word in words:
        if items and word[:1].isalpha() and word.lower() not in ("nan", "inf"):
            items[-1] += f" {word}"
        else:
            items.append(word)
    return items


def number(
    word: str, name: str, low: float = -math.inf, high: float = math.inf, unit: str = ""
) -> float:
    """A command's numeric argument, in SI."""
    return float(argument(word, Setting(0.0, "", unit, low, high, name)))


def count(word: str, name: str, low: int, high: int) -> int:
    return int(argument(word, Setting(0, "", "", low, high, name, int)))


def switch(word: str, name: str) -> bool:
    return bool(argument(word, Setting(False, "", name=name, kind=bool)))


def argument(word: str, setting: Setting) -> Any:
    try:
        return setting.parse(read(setting, [word]))
    except SettingError as error:
        raise SettingError(f"{setting.name}: {error}") from None


def plain(value: Any) -> Any:
    """The value as a file would hold it: choices by name, and lists for tuples and arrays."""
    if isinstance(value, enum.Enum):
        return value.name.lower()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return value


def show(value: Any) -> str:
    """The words that `read` turns back into the value."""
    value = plain(value)
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return _show_list(value)
    return quote(value) if isinstance(value, str) else f"{value:.10g}"


def choices(setting: Setting) -> list[str]:
    """Every value, for a setting that has only a few."""
    if setting.kind is bool:
        return ["off", "on"]
    if _is_enum(setting.kind):
        return [member.name.lower() for member in setting.kind]
    if setting.kind is int and setting.high - setting.low <= 8:
        return [str(each) for each in range(int(setting.low), int(setting.high) + 1)]
    return []


def _show_list(items: list[Any]) -> str:
    if items and not isinstance(items[0], list):
        return " ".join(map(show, items))
    text = toml_value(items)
    return quote(text) if '"' in text else text


def _is_enum(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, enum.Enum)


def _read_word(kind: Any, word: str) -> Any:
    if kind is bool:
        return _SWITCHES.get(word.lower(), word)
    if _is_enum(kind):
        return next((each.name.lower() for each in kind if str(each.value) == word), word)
    if kind is not str and _NUMBER.fullmatch(word):
        value = float(word)
        return int(value) if kind is int and value.is_integer() else value
    return word
