"""The decorators that make numba compile a function, and the cache of what it compiled.

Kernels allocate nothing: their callers pass every array. Division by zero gives NaN, not an
exception. With NUMBA_DISABLE_JIT=1 they run as plain Python, for debuggers and coverage.
"""

import contextlib
import functools
import hashlib
import inspect
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

from physics.inlining import EntryCompiler, InlineCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting is off: it cost more than the physics, and nothing here allocates.
OPTIONS = {"error_model": "numpy", "_nrt": False}

INLINED = OPTIONS | {
    "no_cfunc_wrapper": True,
    "forceinline": True,
    "pipeline_class": InlineCompiler,
}

_ROOT = Path(__file__).resolve().parent.parent
_OWN_IMPORT = re.compile(rb"^from ((?:physics|game)[\w.]*) import", re.MULTILINE)
_CACHES_KEPT = 16  # per module, so that a few checkouts can share a home
_cache_patterns: list[tuple[Path | None, str]] = []


def kernel(function: Function) -> Function:
    """Compiled into each kernel that calls it; plain Python when Python does."""
    return cast(Function, register_jitable(**INLINED)(function))


def entry_kernel(function: Function) -> Function:
    """A kernel that Python calls: compiled at its first call, and cached on disk."""
    folder = _cache_folder(Path(inspect.getfile(function)).resolve())
    _cache_patterns.append((folder, f"*/*.{function.__name__}-*.nbc"))
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        compile_lazily = numba.njit(
            cache=folder is not None,
            no_cfunc_wrapper=True,
            nogil=True,
            pipeline_class=EntryCompiler,
            **OPTIONS,
        )
        return cast(Function, compile_lazily(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def is_compiled() -> bool:
    """Whether every kernel imported so far is in the cache, so that starting is quick."""
    return all(folder and any(folder.glob(pattern)) for folder, pattern in _cache_patterns)


def source_hash(source: Path, root: Path = _ROOT) -> str:
    """A hash of a file and of all that it imports from this project, however indirectly.

    Numba itself watches only a kernel's own file, and would run stale copies of its callees.
    """
    contents: dict[Path, bytes] = {}
    pending = [source]
    while pending:
        path = pending.pop()
        if path not in contents and path.is_file():
            contents[path] = path.read_bytes()
            for module in _OWN_IMPORT.findall(contents[path]):
                stem = root.joinpath(*module.decode().split("."))
                pending += [stem.with_suffix(".py"), stem / "__init__.py"]
    stamp = f"{source} {source.stat().st_mtime} {numba.__version__}".encode()
    return hashlib.sha256(b"".join([stamp, *sorted(contents.values())])).hexdigest()[:16]


@functools.cache
def _cache_folder(source: Path) -> Path | None:
    """The first place that can be written; with none, kernels compile at every start."""
    homes = [platformdirs.user_cache_path("skidpad") / "kernels", source.parent / "__pycache__"]
    if numba.config.CACHE_DIR:
        homes.insert(0, Path(numba.config.CACHE_DIR) / "skidpad")
    for home in homes:
        folder = home / f"{source.stem}-{source_hash(source)}"
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            os.utime(folder)
            _prune(home, source.stem)
            return folder
    return None


def _prune(home: Path, module: str) -> None:
    with contextlib.suppress(OSError):  # another process may be pruning too
        by_age = sorted(home.glob(f"{module}-*"), key=lambda path: -path.stat().st_mtime)
        for folder in by_age[_CACHES_KEPT:]:
            shutil.rmtree(folder)
