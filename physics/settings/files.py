"""Reads and writes the files that users edit."""

import codecs
import contextlib
import glob
import os
import re
import stat
import tomllib
from pathlib import Path
from typing import Any

from physics.settings.errors import SettingError
from physics.settings.problems import Problems
from physics.settings.tables import Table, normal_name

MAX_BYTES = 1_000_000_000
MAX_TEXT_BYTES = 16_000_000
_FORWARD_SLASH = " Write a path with / in place of \\."

# Files that people give where a TOML file is wanted, and the cure.
_NOT_TOML = {
    suffix: cure
    for suffixes, cure in {
        ".glb .gltf": "For a vehicle, run 'skidpad import vehicle' on it.",
        ".tir": "Give it as tyre.file, or run 'skidpad import tyre' on it.",
        ".crg": "Place it in a level with [[crg]].",
        ".png": "Place it in a level with [[height_map]].",
        ".xlsx .xls .ods": "Save a circuit's centre line as CSV.",
        ".fbx .obj .blend .dae .stl .usdz": "Export a model as glTF 2.0.",
        ".jpg .jpeg .tif .tiff .exr .bmp .raw .r16": "Save a height map as PNG.",
    }.items()
    for suffix in suffixes.split()
}
# What people type that TOML refuses, and the cure.
_SYNTAX_SLIPS = {
    r'"[^"]*\\': _FORWARD_SLASH,
    "[\u201c\u201d\u2018\u2019]": ' Use straight quotes: ".',
    r"[\u2212\u2013]\.?\d": " Write a minus sign as -.",
    r"^[^#\"']*[\u00a0\u200b\u202f\ufeff]": " Type its spaces again: one is not a plain space.",
    r"^\s*[\w.]+\s*:": " Write = in place of the colon.",
    r"^[^#\"']*//|^\s*;": " Start a comment with #.",
    r"^[^#=]*=\s*-?\d+[, ]\d|\d,0\d": (
        " Write a decimal point, not a comma, and no thousands separator."
    ),
    r"^[^#\"']*\d(\s*;\s*|\s+)-?\d": " Put commas between the numbers of a list.",
    r"[=\[,]\s*-?\.\d|\d\.(\s|,|]|$)": " Write a digit on each side of a decimal point.",
    r"=\s*(True|False|TRUE|FALSE)\b": " Write true or false in lower case.",
    r"=\s*[-\d.]+ *(?![eE][-+\d])[a-zA-Z%\u00b0]": ' Put a number with a unit in quotes: "34 psi".',
    r"=\s*(?!true|false|nan|inf)[a-zA-Z]": " Put text in quotes.",
}


def require_file(path: Path, limit: int = MAX_BYTES) -> None:
    try:
        if not path.is_file():
            if not str(path).isprintable():  # in TOML, the \t of "maps\track.glb" is a tab
                raise SettingError(f"{str(path)!r}: no such file.{_FORWARD_SLASH}")
            raise SettingError(f"{path}: no such file. Give the path of a file.")
        if path.stat().st_size > limit:
            raise SettingError(f"{path}: too large. The limit is {limit // 10**6:,} MB.")
    except OSError as error:
        raise SettingError(f"{path}: cannot be read: {error.strerror}.") from None


def is_file(path: Path) -> bool:
    """False too for a name that the system refuses, such as one that is too long."""
    try:
        return path.is_file()
    except OSError:
        return False


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    require_file(path, limit)
    try:
        return path.read_bytes()
    except OSError as error:
        raise SettingError(f"{path}: cannot be read: {error.strerror}.") from None


def decoded(content: bytes, errors: str = "strict") -> str:
    """UTF-8, or the UTF-16 that Windows saves, less its byte-order mark."""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_utf16 else "utf-8-sig", errors)


def read_toml(path: Path, problems: Problems | None = None) -> Table:
    """The file's tables, with every key in its normal spelling.

    What does not stop the reading is added to `problems`, if they are given.
    """
    if problems is None:
        with Problems() as own:
            return read_toml(path, own)
    if path.suffix.lower() in _NOT_TOML:
        raise SettingError(f"{path}: not a TOML file. {_NOT_TOML[path.suffix.lower()]}")
    content = read_bytes(path, MAX_TEXT_BYTES)
    try:
        text = re.sub(r"\r\n?", "\n", decoded(content))
        table: Table = _normalised(tomllib.loads(text), f"{path}: ", problems)
    except UnicodeDecodeError:
        raise SettingError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingError(
            f"{path}: not valid TOML: {error}.{_line_at_fault(text, error)}"
        ) from None
    except ValueError:  # Python's own limit on digits
        raise SettingError(f"{path}: a number has thousands of digits. Shorten it.") from None
    except RecursionError:
        raise SettingError(f"{path}: its lists or tables are nested too deeply.") from None
    return table


def check_version(table: Table, path: Path, newest: int, problems: Problems | None = None) -> int:
    """Takes `version` out of a file's table and returns it. A file without one is version 1.

    A newer one always raises: the rest of such a file cannot be judged.
    """
    if problems is None:
        with Problems() as own:
            return check_version(table, path, newest, own)
    version = table.pop("version", 1)
    if isinstance(version, bool) or not isinstance(version, int | float) or version % 1 != 0:
        problems.add(f"{path}: version: must be a whole number. Write version = {newest}.")
        return newest
    if not 1 <= version <= newest:
        raise SettingError(
            f"{path}: version: this Skidpad reads format versions 1 to {newest}, not {version}. "
            "Upgrade Skidpad if a newer one saved the file."
        )
    return int(version)


def write_atomically(path: Path, content: str | bytes, make_folder: bool = False) -> None:
    """Replaces the file in one step, so that an interruption leaves the old one whole.

    A symbolic link stays, and its target is replaced. The file keeps its permissions.
    """
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not (path.is_file() or path.is_dir()):  # such as the null device
            raise SettingError(f"{path}: cannot be written: give the name of an ordinary file.")
        remove_unfinished_writes(path)
        _replace(_target_of(path), content)
    except OSError as error:
        raise SettingError(f"{path}: cannot be written: {error.strerror}.") from None


def remove_unfinished_writes(path: Path) -> None:
    """Deletes what processes that were killed while they wrote this file have left beside it."""
    target = _target_of(path)
    with contextlib.suppress(OSError):  # they do no harm where they cannot be deleted
        for partial in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
            import psutil  # here, to keep it out of start-up

            writer = re.fullmatch(r"\.(\d{1,9})", partial.suffixes[-2])
            if writer and not psutil.pid_exists(int(writer[1])):
                partial.unlink()


def _target_of(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises RuntimeError for a loop of links


def _replace(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # a new file, or a disk that has no permissions
            partial.chmod(path.stat().st_mode | stat.S_IWUSR)  # Windows deletes no read-only file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _line_at_fault(text: str, error: tomllib.TOMLDecodeError) -> str:
    """With what cannot be seen, such as a no-break space, spelled out, and the likely cure."""
    number = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    cure = next((cure for slip, cure in _SYNTAX_SLIPS.items() if re.search(slip, line)), "")
    return f" The line is: {line[:100]!r}{cure}" if line else ""


def _normalised(value: Any, where: str, problems: Problems) -> Any:
    if isinstance(value, list):
        return [
            _normalised(item, f"{where[:-1]}[{number}].", problems)
            for number, item in enumerate(value, start=1)
        ]
    if not isinstance(value, dict):
        return value
    table: Table = {}
    for key, item in value.items():
        name = normal_name(key)
        item = _normalised(item, f"{where}{name}.", problems)
        table[name] = _joined(table[name], item, where + name, problems) if name in table else item
    return table


def _joined(first: Any, second: Any, where: str, problems: Problems) -> Any:
    """[tire] beside [tyre] is one table, and [[Curb]] beside [[kerb]] one list."""
    if isinstance(first, dict) and isinstance(second, dict):
        shared = [key for key in first if key in second]
        joined = {
            key: _joined(first[key], second[key], f"{where}.{key}", problems) for key in shared
        }
        return first | second | joined
    are_lists = isinstance(first, list) and isinstance(second, list)
    if are_lists and all(isinstance(item, dict) for item in first + second):
        return first + second
    problems.add(f"{where}: given twice, in two spellings. Keep one.")
    return first
