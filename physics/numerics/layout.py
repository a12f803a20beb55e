"""What a record's class says of its fields.

A field can be a number, a bool, an IntEnum, a named tuple of floats or of such tuples (`Vec3`,
`Axes`), a fixed array (`Annotated[Floats, length]`), or another record's class. A dataclass of
settings is a record too, less its text, its lists and its fields that can be None.
"""

import functools
import types
import typing
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from physics.numerics.vector import Vec3

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Layout = TypeVar("Layout", bound=type)

_TRIPLE = tuple[float, float, float]
_SOURCES: dict[type, type] = {}


def view_of(source: type) -> Callable[[Layout], Layout]:
    """Declares a read-only record whose fields are some of another's, under names of its own.

    `load: Annotated[float, "contact.normal.force"]` gives a field's path in the source; without
    one, the name is the path. A view shares the source's memory, so it costs nothing to keep.
    """

    def declare(layout: Layout) -> Layout:
        _SOURCES[layout] = source
        for name, kind in fields_of(layout).items():
            found: Any = source
            for part in source_path(layout, name):
                found = fields_of(found)[part]
            if found is not kind:
                raise TypeError(f"{layout.__name__}.{name} must be a {found.__name__}")
        return layout

    return declare


def source_of(layout: type) -> type | None:
    """The record that this is a view of, if it is one."""
    return _SOURCES.get(layout)


def source_path(layout: type, name: str) -> list[str]:
    return str(getattr(_hints(layout)[name], "__metadata__", [name])[0]).split(".")


def is_tuple(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple)


def is_number(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, int | float)


@functools.cache
def fields_of(layout: type) -> dict[str, Any]:
    fields = {}
    for name, kind in _hints(layout).items():
        if isinstance(getattr(kind, "__metadata__", [None])[0], str):
            kind = typing.get_args(kind)[0]
        if kind == _TRIPLE:
            fields[name] = Vec3
        elif kind is not str and typing.get_origin(kind) not in (
            tuple,
            types.UnionType,
            typing.Union,
        ):
            fields[name] = kind
    return fields


def tuple_type(kind: Any, element: Any) -> Any:
    """Numba's type of a named tuple whose numbers, however deep, are each an `element`."""
    if not is_tuple(kind):
        return element
    first = next(iter(fields_of(kind).values()))
    return numba.types.NamedUniTuple(tuple_type(first, element), len(kind._fields), kind)


@functools.cache
def _hints(layout: type) -> dict[str, Any]:
    return typing.get_type_hints(layout, include_extras=True)
