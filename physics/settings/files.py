"""Reads and writes the files that users edit."""

import codecs
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from physics.settings.declare import SettingError
from physics.settings.tables import Table, normal_name

MAX_FILE_BYTES = 16_000_000


def read_toml(path: Path) -> Table:
    """The file's tables, with every key in its normal spelling."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SettingError(f"{path}: too large. The limit is {MAX_FILE_BYTES // 10**6} MB.")
        content = path.read_bytes()
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = re.sub(r"\r\n?", "\n", content.decode("utf-16" if is_utf16 else "utf-8-sig"))
        table: Table = _normalised(tomllib.loads(text), path, "")
    except OSError as error:
        raise SettingError(f"{path}: cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingError(f"{path}: not valid TOML: {error}.{_quoted(text, error)}") from None
    except RecursionError:
        raise SettingError(f"{path}: its lists or tables are nested too deeply.") from None
    return table


def check_version(table: Table, path: Path, newest: int) -> int:
    """Takes `version` out of a file's table and returns it. A file without one is version 1."""
    version = table.pop("version", 1)
    if isinstance(version, bool) or not isinstance(version, int | float) or version % 1 != 0:
        raise SettingError(f"{path}: version: must be a whole number. Write version = {newest}.")
    if not 1 <= version <= newest:
        raise SettingError(
            f"{path}: version: this Skidpad reads format versions 1 to {newest}, not {version}. "
            "Upgrade Skidpad if a newer one saved the file."
        )
    return int(version)


def write_atomically(path: Path, content: str | bytes, make_folder: bool = False) -> None:
    """Replaces the file in one step, so that an interruption leaves the old one whole."""
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        _replace(path, content)
    except OSError as error:
        raise SettingError(f"{path}: cannot be written: {error.strerror}.") from None


def _replace(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _quoted(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line at fault, with what cannot be seen, such as a no-break space, spelled out."""
    number = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    return f" The line is: {line[:100]!r}" if line else ""


def _normalised(value: Any, path: Path, prefix: str) -> Any:
    if isinstance(value, list):
        return [_normalised(item, path, prefix) for item in value]
    if not isinstance(value, dict):
        return value
    table: Table = {}
    for key, item in value.items():
        name = normal_name(key)
        if name in table:
            raise SettingError(f"{path}: {prefix}{key}: given twice, in two spellings. Keep one.")
        table[name] = _normalised(item, path, f"{prefix}{name}.")
    return table
