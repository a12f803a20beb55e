"""What every importer does with files: finds them, warns, and writes without loss."""

import contextlib
import io
import os
import unicodedata
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from physics.settings import SettingError, write_atomically

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 8192 * 8192


class FileWarning(UserWarning):
    """A file can be used, but part of it is left out or is probably not what was meant."""


def warn(message: str) -> None:
    warnings.warn(message, FileWarning, stacklevel=2)


def path_beside(file: Path, name: str) -> Path:
    """The path that `file` means by `name`.

    Windows and macOS ignore letter case, and macOS can store an accent as a character of its own.
    """
    path = file.parent
    with contextlib.suppress(OSError, ValueError):  # whoever opens it says what is wrong
        for step in Path(name.replace("\\", "/")).parts:
            if not (path / step).exists() and path.is_dir():
                alike = [each.name for each in path.iterdir() if _plain(each.name) == _plain(step)]
                step = alike[0] if len(alike) == 1 else step
            path /= step
        return path
    return file.parent / name


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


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


def path_from(file: Path, target: Path) -> str:
    """The way to `target`, as `file` should write it."""
    try:
        return Path(os.path.relpath(target.resolve(), file.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        return target.resolve().as_posix()
