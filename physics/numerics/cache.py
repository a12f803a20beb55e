"""Keeps compiled kernels on disk: a folder for each fingerprint, and a file for each signature.

Numba's own cache watches only a kernel's own file, and fails on a damaged one.
"""

import contextlib
import functools
import hashlib
import inspect
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite import binding, ir
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from physics.numerics.fingerprint import digest, fingerprint, type_name

_FOLDERS_KEPT = 16  # for each kernel, so that a few checkouts can share a home
_BLAS = "scipy.linalg.cython_blas"
_CHECKSUM_SIZE = hashlib.sha256().digest_size


def cache_folders() -> list[Path]:
    """Where kernels are kept, in order of choice."""
    chosen = [Path(numba.config.CACHE_DIR) / "skidpad"] if numba.config.CACHE_DIR else []
    return [*chosen, platformdirs.user_cache_path("skidpad") / "kernels"]


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._source = function, Path(inspect.getfile(function))

    @property
    def is_filled(self) -> bool:
        return self.cache_path is not None and any(self.cache_path.glob("*.nbc"))

    @functools.cached_property
    def cache_path(self) -> Path | None:
        """The first place that can be written; with none, the kernel compiles at every start."""
        name = f"{self._source.stem}-{self._function.__name__}-"
        version = fingerprint(self._function)
        for home in (*cache_folders(), self._source.parent / "__pycache__"):
            folder = home / (name + version)
            with contextlib.suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                os.utime(folder)
                _prune(home, name)
                return folder
        return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """None, so that numba compiles it, if the file is missing or fails its checksum."""
        _refresh_without_blas(context)
        file = self._file(signature, context.codegen())
        with contextlib.suppress(OSError):
            content = file.read_bytes() if file else b""
            checksum, pickled = content[:_CHECKSUM_SIZE], content[_CHECKSUM_SIZE:]
            if hashlib.sha256(pickled).digest() == checksum:
                return _rebuilt(context, *pickle.loads(pickled))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        file = self._file(signature, compiled.codegen)
        if file is None or compiled.library.has_dynamic_globals:
            return
        pickled = serialize.dumps((_names_only(compiled.library), *compiled._reduce()))
        partial = file.with_suffix(f".{os.getpid()}.partial")
        with contextlib.suppress(OSError):  # a full disk costs only the next start's time
            try:
                partial.write_bytes(hashlib.sha256(pickled).digest() + pickled)
                partial.replace(file)
            finally:  # also a killed process's; a running one's would only repeat this file
                for unfinished in file.parent.glob(f"{file.stem}.*.partial"):
                    unfinished.unlink(missing_ok=True)

    def _file(self, signature: Any, codegen: Any) -> Path | None:
        name = digest(*map(type_name, signature), repr(codegen.magic_tuple()))
        return self.cache_path and self.cache_path / f"{name}.nbc"


def _names_only(library: Any) -> bytes:
    """The bitcode of a module that has the library's functions, with nothing in them."""
    module, kind = ir.Module(), ir.FunctionType(ir.VoidType(), ())
    for function in library.get_defined_functions():
        ir.IRBuilder(ir.Function(module, kind, function.name).append_basic_block()).ret_void()
    return bytes(binding.parse_assembly(str(module)).as_bitcode())


def _rebuilt(context: Any, names_only: bytes, library: Any, *rest: Any) -> Any:
    """Numba would parse each kernel's bitcode, for 0.2 s in all, only to learn its functions'
    names. The whole is needed only to compile another kernel that calls this one."""
    name, kind, (machine_code, bitcode) = library
    compiled = CompileResult._rebuild(context, (name, kind, (machine_code, names_only)), *rest)
    compiled.library._get_module_for_linking = functools.partial(binding.parse_bitcode, bitcode)
    return compiled


def _refresh_without_blas(context: Any) -> None:
    """Numba would import `scipy.linalg`, for 0.3 s, to look for BLAS, which no kernel uses."""
    hidden = [] if _BLAS in sys.modules else [_BLAS]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None fails an import
    try:
        context.refresh()
    finally:
        for name in hidden:
            del sys.modules[name]


def _prune(home: Path, name: str) -> None:
    with contextlib.suppress(OSError):  # another process may be pruning too
        by_age = sorted(home.glob(f"{name}*"), key=lambda path: -path.stat().st_mtime)
        for folder in by_age[_FOLDERS_KEPT:]:
            shutil.rmtree(folder)
