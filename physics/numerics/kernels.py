"""The decorators that make numba compile a function.

Kernels allocate nothing: their callers pass every array. Division by zero gives NaN, not an
exception. With NUMBA_DISABLE_JIT=1 they run as plain Python, for debuggers and coverage.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload, register_jitable

from physics.numerics.cache import KernelCache
from physics.numerics.fingerprint import KERNELS
from physics.numerics.inlining import EntryCompiler, InlineCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Reference counting is off: it cost more than the physics, and nothing here allocates.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
INLINED = _OPTIONS | {"forceinline": True, "pipeline_class": InlineCompiler}

_caches: list[KernelCache] = []


def kernel(function: Function) -> Function:
    """Compiled into each kernel that calls it; plain Python when Python does."""
    KERNELS.add(function)
    return cast(Function, register_jitable(**INLINED)(function))


def shared_kernel(function: Function) -> Function:
    """A large kernel with many callers, which call it in place of each having a copy."""
    KERNELS.add(function)
    return cast(Function, register_jitable(**INLINED | {"forceinline": False})(function))


def entry_kernel(function: Function) -> Function:
    """A kernel that Python calls: compiled at its first call, and cached on disk."""
    if numba.config.DISABLE_JIT:
        return function
    KERNELS.add(function)
    compiled = numba.njit(nogil=True, pipeline_class=EntryCompiler, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    _caches.append(compiled._cache)
    return cast(Function, compiled)


def kernel_with(on_arrays: Callable[..., Any]) -> Callable[[Function], Function]:
    """A kernel of one argument, for which Python calls `on_arrays` when that is a NumPy array."""

    def declare(function: Function) -> Function:
        @functools.wraps(function)
        def either(value: Any) -> Any:
            return on_arrays(value) if isinstance(value, np.ndarray) else function(value)

        overload(either, jit_options=INLINED, strict=False)(lambda value: function)
        return cast(Function, either)

    return declare


def with_fixed_types(entry: Function) -> Function:
    """An entry kernel that checks its arguments' types at its first call only.

    For a tuple of many tables the check costs more than a car's whole tick. Every later call must
    give the same types.
    """
    if numba.config.DISABLE_JIT:
        return entry
    compiled = None

    @functools.wraps(entry)
    def call(*arguments: object) -> Any:
        nonlocal compiled
        compiled = compiled or cast(Any, entry).compile(tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return cast(Function, call)


def is_compiled() -> bool:
    """Whether every kernel imported so far is in the cache, so that starting is quick."""
    return all(cache.is_filled for cache in _caches)
