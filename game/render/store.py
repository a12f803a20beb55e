"""Keeps generated bodies and textures on disk, as a body takes half a second to make.

A file is a checksum, and then each array in NumPy's format. An .npz has none over its headers.
"""

import contextlib
import functools
import hashlib
import inspect
import io
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVarTuple

import numpy as np
import platformdirs
from numpy.typing import NDArray

from game.formats import body_style, mesh
from physics.settings import SettingError, write_atomically

FILES_KEPT = 160  # about six for each kind of vehicle, of up to 6 MB
_CHECKSUM_SIZE = 4  # bytes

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
        path = folder() / f"{key[:24]}.arrays"
        with contextlib.suppress(OSError, ValueError):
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


def _checksum(content: memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_SIZE)


def _read(path: Path) -> Arrays:
    content = path.read_bytes()
    file = io.BytesIO(content)
    if file.read(_CHECKSUM_SIZE) != _checksum(memoryview(content)[_CHECKSUM_SIZE:]):
        raise ValueError("it is damaged")
    arrays = [np.lib.format.read_array(file)]
    while file.tell() < len(content):
        arrays.append(np.lib.format.read_array(file))
    with contextlib.suppress(OSError):
        os.utime(path)
    return tuple(arrays)


def _write(path: Path, arrays: Arrays) -> None:
    content = io.BytesIO()
    for array in arrays:
        np.save(content, array)
    write_atomically(path, _checksum(content.getbuffer()) + content.getvalue(), make_folder=True)
    for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-FILES_KEPT]:
        old.unlink()
