"""What every importer does with files: reads within a limit, warns, and writes without loss."""

import io
import json
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from physics.settings import SettingError, write_atomically

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 1_000_000_000
MAX_PIXELS = 8192 * 8192


class FileWarning(UserWarning):
    """A file can be used, but part of it is left out or is probably not what was meant."""


def warn(message: str) -> None:
    warnings.warn(message, FileWarning, stacklevel=2)


def require_file(path: Path, limit: int = MAX_BYTES) -> None:
    try:
        if not path.is_file():
            raise SettingError(f"{path}: no such file. Give the path of a file.")
        if path.stat().st_size > limit:
            raise SettingError(f"{path}: too large. The limit is {limit // 10**6:,} MB.")
    except OSError as error:
        raise SettingError(f"{path}: cannot be read: {error.strerror}.") from None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    require_file(path, limit)
    try:
        return path.read_bytes()
    except OSError as error:
        raise SettingError(f"{path}: cannot be read: {error.strerror}.") from None


def decode_image(content: bytes, where: object, formats: tuple[str, ...]) -> "Image":
    from PIL import Image  # here, to keep it out of start-up

    too_large = SettingError(f"{where}: has more than {MAX_PIXELS:,} pixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(content), formats=formats)
        fits = image.width * image.height <= MAX_PIXELS
        if fits:
            image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise SettingError(
            f"{where}: not a whole {' or '.join(formats)} image. Save it again as {formats[0]}."
        ) from None
    if not fits:
        raise too_large
    return image


def refuse_overwriting(outputs: Iterable[Path], source: Path, force: bool) -> None:
    for path in outputs:
        if path.is_dir() or (path.exists() and path.samefile(source)):
            raise SettingError(f"{path}: is a folder or the file being read. Change --output.")
        if path.exists() and not force:
            raise SettingError(f"{path}: exists. Give --force to replace it, or another --output.")


def write_all(contents: Mapping[Path, str | bytes]) -> None:
    for path, content in contents.items():
        write_atomically(path, content, make_folder=True)


def quoted(text: str) -> str:
    """As a TOML string."""
    whole = text.encode(errors="replace").decode()
    return json.dumps(whole, ensure_ascii=False).replace("\x7f", "\\u007f")


def path_from(file: Path, target: Path) -> str:
    """The way to `target`, as `file` should write it."""
    try:
        return Path(os.path.relpath(target.resolve(), file.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return target.resolve().as_posix()


def listed(numbers: Iterable[float], digits: int = 3) -> str:
    """As a TOML list."""
    return "[" + ", ".join(f"{round(number, digits) + 0.0:.10g}" for number in numbers) + "]"
