"""Keeps generated bodies on disk: one takes half a second to make, and milliseconds to read."""

import contextlib
import functools
import hashlib
import io
import os
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import platformdirs

from game.formats import body_style, mesh
from game.formats.body_style import Finish, Finished
from game.formats.mesh import Mesh
from physics.settings import SettingError, write_atomically

FILES_KEPT = 72  # three for each kind of vehicle, of up to 6 MB


def folder() -> Path:
    return platformdirs.user_cache_path("skidpad") / "bodies"


def stored(make: Callable[..., list[Finished]], *arguments: object) -> list[Finished]:
    """What `make` returns. The `repr` of the arguments must say all that it depends on."""
    key = hashlib.sha256(_sources() + repr((make.__name__, arguments)).encode()).hexdigest()
    path = folder() / f"{key[:24]}.npz"
    with contextlib.suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return _read(path)
    parts = make(*arguments)
    with contextlib.suppress(OSError, SettingError):  # with no room for it, it is made each time
        _write(path, parts)
    return parts


@functools.cache
def _sources() -> bytes:
    """A hash of the code that makes bodies."""
    formats = [Path(module.__file__ or "") for module in (body_style, mesh)]
    files = [*sorted(Path(__file__).parent.glob("*.py")), *formats]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def _read(path: Path) -> list[Finished]:
    with path.open("rb") as file, np.load(file) as saved:
        points = np.split(saved["points"].astype(float), saved["point_ends"])
        triangles = np.split(saved["triangles"].astype(np.intp), saved["triangle_ends"])
        rows = zip(points, triangles, saved["finishes"], saved["layers"].tolist(), strict=False)
        parts = [Finished(Mesh(p[:, :3], p[:, 3:], t), Finish[f], layer) for p, t, f, layer in rows]
    with contextlib.suppress(OSError):
        os.utime(path)
    return parts


def _write(path: Path, parts: list[Finished]) -> None:
    meshes, content = [part.mesh for part in parts], io.BytesIO()
    np.savez(
        content,
        points=np.vstack([np.hstack([m.vertices, m.normals]) for m in meshes], dtype=np.float32),
        triangles=np.vstack([each.triangles for each in meshes]).astype(np.uint32),
        point_ends=np.cumsum([len(each.vertices) for each in meshes]),
        triangle_ends=np.cumsum([len(each.triangles) for each in meshes]),
        finishes=[part.finish.name for part in parts],
        layers=[part.layer for part in parts],
    )
    write_atomically(path, content.getvalue(), make_folder=True)
    for old in sorted(path.parent.glob("*.npz"), key=os.path.getmtime)[:-FILES_KEPT]:
        old.unlink()
