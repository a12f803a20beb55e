"""A hash of all that goes into a compiled kernel, and of nothing else.

That is the bytecode of each kernel that it calls, however indirectly, and the value of each global
that those read, which numba freezes. Functions that extend numba have no bytecode that counts, so
they stand for their source file and all that it imports.
"""

import ast
import enum
import functools
import hashlib
import inspect
import opcode
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

KERNELS: set[Callable[..., Any]] = set()

_LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]
_VERSIONED = {*sys.stdlib_module_names, "numba", "numpy"}  # their versions are in the hash


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def fingerprint(function: Callable[..., Any]) -> str:
    versions = sys.version, numba.__version__, np.__version__, str(numba.config.BOUNDSCHECK)
    return digest(*versions, _module_hash(__package__), _describe(function))


def type_name(kind: Any) -> str:
    """Numba's name for a type, with the field names that it leaves out of a named tuple's."""
    if isinstance(kind, numba.types.BaseNamedTuple):
        return digest(_describe(kind.instance_class), *map(type_name, kind))
    return str(kind)


def source_hash(source: Path, root: Path) -> str:
    """A hash of a file and of all that it imports from under `root`, however indirectly."""
    contents: dict[Path, bytes] = {}
    pending = [source]
    while pending:
        path = pending.pop()
        if path not in contents and path.is_file():
            contents[path] = path.read_bytes()
            for level, module in _imports(contents[path]):
                stem = (path.parents[level - 1] if level else root).joinpath(*module.split("."))
                pending += [stem.with_suffix(".py"), stem / "__init__.py"]
    return hashlib.sha256(b"".join(sorted(contents.values()))).hexdigest()


@functools.cache
def _imports(source: bytes) -> list[tuple[int, str]]:
    """The leading dots and the name of each possible module: `from a import b` may mean a.b."""
    found, pending = [], list(ast.parse(source).body)
    for node in pending:
        if isinstance(node, ast.Import):
            found += [(0, each.name) for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module or ""
            found += [(node.level, module)]
            found += [(node.level, f"{module}.{each.name}") for each in node.names]
        for block in ("body", "orelse", "handlers", "finalbody"):
            pending += getattr(node, block, ())
    return found


@functools.cache
def _module_hash(name: str) -> str:
    source = Path(inspect.getfile(sys.modules[name])).resolve()
    return source_hash(source, source.parents[name.count(".") + (source.stem == "__init__")])


def _describe(value: Any, names: tuple[str, ...] = ()) -> str:
    """Of a module, only the attributes with these names count."""
    value = getattr(value, "py_func", value) if callable(value) else value
    if isinstance(value, FunctionType):
        return _function_hash(value)
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] in _VERSIONED:
            return value.__name__
        used = sorted(vars(value).keys() & names)
        return digest(*(_describe(vars(value)[n], tuple(set(names) - {n})) for n in used))
    if isinstance(value, enum.EnumMeta):
        return f"{value.__module__} {value.__members__}"
    if isinstance(value, type):
        return f"{value.__module__} {value.__qualname__} {getattr(value, '_fields', '')}"
    if isinstance(value, tuple):
        return digest(_describe(type(value)), *map(_describe, value))
    if isinstance(value, np.ndarray):
        return digest(repr((value.dtype, value.shape)), value.tobytes().hex())
    return repr(value)


@functools.cache
def _function_hash(function: FunctionType) -> str:
    name, module = function.__qualname__, function.__module__
    if function not in KERNELS:
        is_covered = module.startswith(__package__) or module.partition(".")[0] in _VERSIONED
        return f"{module} {name} {'' if is_covered else _module_hash(module)}"
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    frozen = map(_describe, (function.__defaults__, *cells))
    return digest(module, name, *frozen, *_code_parts(function.__code__, function))


def _code_parts(code: CodeType, function: FunctionType) -> Iterator[str]:
    yield f"{code.co_code.hex()} {code.co_names} {code.co_varnames}"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_parts(constant, function)
        elif constant is None or constant != function.__doc__:
            yield repr(constant)
    for name in _global_names(code):
        yield _describe(function.__globals__.get(name), code.co_names)


def _global_names(code: CodeType) -> list[str]:
    """Read from the bytecode directly: `dis` would add a tenth of a second to every start."""
    names: dict[str, None] = {}
    high_bits = 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            names[code.co_names[(high_bits | argument) >> 1]] = None
        high_bits = (high_bits | argument) << 8 if operation == opcode.EXTENDED_ARG else 0
    return list(names)
