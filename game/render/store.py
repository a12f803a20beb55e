"""Keeps generated bodies and textures on disk: a body takes half a second to make, and
milliseconds to read."""

import contextlib
import functools
import hashlib
import inspect
import io
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVarTuple

import numpy as np
import platformdirs
from numpy.typing import NDArray

from game.formats import body_style, mesh
from physics.settings import SettingError, write_atomically

FILES_KEPT = 160  # about six for each kind of vehicle, of up to 6 MB

Arrays = tuple[NDArray[Any], ...]
Arguments = TypeVarTuple("Arguments")


def folder() -> Path:
    return platformdirs.user_cache_path("skidpad") / "bodies"


def stored(make: Callable[[*Arguments], Arrays]) -> Callable[[*Arguments], Arrays]:
    """Decorates a function whose result depends only on the `repr` of its arguments."""

    @functools.wraps(make)
    def read_or_make(*arguments: *Arguments) -> Arrays:
        source = _shared_sources() + Path(inspect.getfile(make)).read_bytes()
        key = hashlib.sha256(source + repr((make.__name__, arguments)).encode()).hexdigest()
        path = folder() / f"{key[:24]}.npz"
        with contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile):
            return _read(path)
        arrays = make(*arguments)
        with contextlib.suppress(OSError, SettingError):  # with no room, it is made each time
            _write(path, arrays)
        return arrays

    return read_or_make


@functools.cache
def _shared_sources() -> bytes:
    """A hash of the code that a stored function may call, outside its own file."""
    formats = [Path(inspect.getfile(module)) for module in (body_style, mesh)]
    files = [*sorted(Path(__file__).parent.rglob("*.py")), *formats]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def _read(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file) as saved:
        arrays = tuple(saved.values())
    with contextlib.suppress(OSError):
        os.utime(path)
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    content = io.BytesIO()
    np.savez(content, *arrays)
    write_atomically(path, content.getvalue(), make_folder=True)
    for old in sorted(path.parent.glob("*.npz"), key=os.path.getmtime)[:-FILES_KEPT]:
        old.unlink()
