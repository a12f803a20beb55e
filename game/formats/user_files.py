"""Where the user's own files live, and how they are named and rescued."""

import hashlib
import itertools
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

import platformdirs

from physics import assets
from physics.settings import SettingError, Table, check_version, read_toml, remove_unfinished_writes


def config_folder() -> Path:
    chosen = os.environ.get("SKIDPAD_CONFIG_DIR")
    return Path(chosen) if chosen else platformdirs.user_config_path("skidpad", appauthor=False)


def read_or_set_aside(
    path: Path, version: int, shape: Mapping[str, type], warn: Callable[[str], None]
) -> Table:
    """The file's content; empty if it is missing or damaged. `shape` gives each key's type.

    A file of a newer version is not damaged: it stays, and `SettingError` is raised.
    """
    remove_unfinished_writes(path)
    if not path.exists():
        return {}
    table: Table = {}
    try:
        table = read_toml(path)
        check_version(dict(table), path, version)
        _check_shape(table, shape, path)
    except SettingError as error:
        if isinstance(table.get("version"), int) and table["version"] > version:
            raise
        aside = set_aside(path)
        name = aside.name if aside.parent == path.parent else aside
        warn(f"{error} The file is set aside as {name}, and defaults are used.")
        return {}
    return table


def named(name: str, suffix: str) -> Path:
    """The file that a user means, who may leave the suffix out, and write ~ for the home folder."""
    path = Path(name if name.lower().endswith(suffix) else name + suffix)
    return path.expanduser() if path.parts[0] == "~" else path


def name_of(file: Path, kind: Literal["models", "levels"]) -> str:
    """What loads a resolved file. A shipped one's outlives a reinstall."""
    return file.stem if file.parent == assets.folder(kind).resolve() else str(file)


def refuse_replacing(path: Path, word: str) -> None:
    """Unless the command's last word is "overwrite"."""
    if word.lower() not in ("", "overwrite"):
        raise SettingError(f"'{word}' is not allowed. Put a name with spaces in quotes.")
    if path.exists() and not word:
        raise SettingError(f"{path}: already exists. Give another name, or add 'overwrite'.")


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes when the file does; None while there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def digest(content: object) -> str:
    """A short name for plain data, which is the same at every start."""
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:12]


def _check_shape(table: Table, shape: Mapping[str, type], path: Path) -> None:
    for key, kind in shape.items():
        if not isinstance(table.get(key, kind()), kind):
            raise SettingError(f"{path}: {key}: must be a {'table' if kind is dict else 'list'}.")


def set_aside(path: Path) -> Path:
    """Renames a damaged file, and returns its new path."""
    if path.is_symlink() and path.is_file():  # a folder or a device is not ours to move
        path = path.resolve()  # the link stays, for the next save to write through
    names = (path.with_name(f"{path.stem}.damaged-{n}{path.suffix}") for n in itertools.count(1))
    try:
        return path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise SettingError(f"{path}: damaged, and cannot be moved: {error.strerror}.") from None
