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
from physics.settings import Setting, SettingError

_SWITCHES = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(
    ("0", "off", "false", "no"), False
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def read(setting: Setting, words: Sequence[str]) -> Any:
    """The value that the words spell. What is not understood stays text, for `parse` to refuse."""
    if typing.get_origin(setting.kind) is not tuple:
        return _read_word(setting.kind, " ".join(words))
    text = " ".join(words)
    if text.startswith(("[", "{")):
        try:
            return tomllib.loads(f"list = {text}")["list"]
        except (tomllib.TOMLDecodeError, RecursionError):
            return text
    item_kind = typing.get_args(setting.kind)[0]
    return [_read_word(item_kind, word.removesuffix(",")) for word in words]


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
