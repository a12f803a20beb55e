"""Finds the shipped models, levels and shaders, in a checkout or an installed wheel."""

from pathlib import Path
from typing import Literal

from physics.settings.errors import SettingError, suggestion
from physics.settings.files import is_file
from physics.settings.tables import normal_name

Kind = Literal["models", "models/tyres", "models/ground", "levels", "shaders"]

_PACKAGE = Path(__file__).resolve().parents[1]


def folder(kind: Kind) -> Path:
    installed = _PACKAGE / "data" / kind
    return installed if installed.is_dir() else _PACKAGE.parent / kind


def shipped_names(kind: Kind) -> list[str]:
    return sorted(path.stem for path in folder(kind).glob("*.toml"))


def find(kind: Kind, name_or_path: str | Path, beside: Path | None = None) -> Path:
    """The file for a shipped name, or for a path, which is relative to the file `beside`."""
    names = shipped_names(kind)
    if isinstance(name_or_path, str) and normal_name(name_or_path) in names:
        return folder(kind) / f"{normal_name(name_or_path)}.toml"
    path = Path(name_or_path) if beside is None else beside.parent / name_or_path
    if is_file(path):
        return path
    raise SettingError(
        f"{path}: no such file.{suggestion(str(name_or_path), names)} "
        f"Give the path of a file, or one of the shipped {kind}: {', '.join(names)}."
    )


def anchored(value: object, file: Path) -> object:
    """A path found in a file, made independent of that file. A bare name stays as it is."""
    if isinstance(value, str) and (Path(value).suffix or "/" in value or "\\" in value):
        return str(file.resolve().parent / value.replace("\\", "/"))
    return value
