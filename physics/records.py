"""Tables of records, laid out from a class's annotations.

A kernel reads and writes `row.position` as a `Vec3`; NumPy sees `table["position"]` as (n, 3).
A field can be a number, a bool, an IntEnum, a `Vec3`, `Axes`, a fixed array (`Floats`, `Ints`),
another such class, or a dataclass of settings, whose text and lists are left out.
"""

import dataclasses
import functools
import hashlib
import typing
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numba
import numpy as np
from numba.core.datamodel.models import RecordModel
from numba.extending import register_model, typeof_impl
from numpy.typing import NDArray

from physics.vector import ZERO, Axes, Vec3

Row = TypeVar("Row")
Floats = NDArray[np.float64]  # as a field: Annotated[Floats, length]
Ints = NDArray[np.int64]

_TRIPLE = tuple[float, float, float]
_NUMBA_TYPES: dict[np.dtype[Any], Any] = {}

if TYPE_CHECKING:

    class Rows(Generic[Row]):
        """A NumPy record array, typed by the class that laid it out."""

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[Row]: ...
        @typing.overload
        def __getitem__(self, index: int) -> Row: ...
        @typing.overload
        def __getitem__(self, index: slice | NDArray[Any]) -> "Rows[Row]": ...
        @typing.overload
        def __getitem__(self, index: str) -> NDArray[Any]: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: Any, value: Any) -> None: ...

    _Record: Any

else:

    class Rows(np.ndarray):
        def __getitem__(self, index):
            item = super().__getitem__(index)
            return item.view(np.ndarray) if isinstance(index, str) else item

    class _Record(numba.types.Record):
        """Numba's record type, less its demand that NumPy can name each field's type."""

        def __init__(self, title, members, size):
            super().__init__(members, size, True)
            # Numba's own name lists every field, and compiling would print it countless times.
            self.name = f"{title}_{hashlib.sha256(self.name.encode()).hexdigest()[:12]}"

        def __repr__(self):
            return self.name

        @property
        def dtype(self):
            return np.dtype((np.void, self.size))

    register_model(_Record)(RecordModel)

    @typeof_impl.register(Rows)
    def _numba_type_of_rows(rows, context):
        return numba.types.Array(_NUMBA_TYPES[rows.dtype], 1, "C")


def new_rows(layout: type[Row], count: int) -> "Rows[Row]":
    """A table of zeros."""
    return cast("Rows[Row]", np.zeros(count, _dtype(cast(type, layout))).view(cast(Any, Rows)))


def as_bytes(rows: "Rows[Row]") -> NDArray[np.uint8]:
    """A view with a row of bytes for each record. NumPy copies records a field at a time."""
    table = np.asarray(rows)
    return np.ndarray((len(table), table.itemsize), np.uint8, table)  # `view` checks every field


def offset_of(layout: type, name: str) -> int:
    """Bytes from the start of a row to a field."""
    return int(cast(Any, _dtype(layout).fields)[name][1])


def grown(rows: "Rows[Row]", count: int) -> "Rows[Row]":
    """The same table if it has `count` rows, else a copy with room to spare."""
    if count <= len(rows):
        return rows
    larger = np.zeros(max(count, 2 * len(rows)), cast(Any, rows).dtype).view(cast(Any, Rows))
    as_bytes(larger)[: len(rows)] = as_bytes(rows)
    return cast("Rows[Row]", larger)


def joined(layout: type[Row], tables: "list[Rows[Row]]") -> "Rows[Row]":
    rows = new_rows(layout, sum(map(len, tables)))
    first = 0
    for table in tables:
        rows[first : first + len(table)] = table
        first += len(table)
    return rows


@functools.lru_cache(maxsize=1024)
def packed(settings: Any) -> Any:
    """A frozen dataclass as a value for the record field of its type."""
    layout: type = type(settings)
    return tuple(
        (packed if dataclasses.is_dataclass(kind) else _as_is)(getattr(settings, name))
        for name, kind in _fields(layout).items()
    )


def _as_is(value: Any) -> Any:
    return value


@functools.cache
def _fields(layout: type) -> dict[str, Any]:
    hints = typing.get_type_hints(layout, include_extras=True)
    kinds = {name: Vec3 if kind == _TRIPLE else kind for name, kind in hints.items()}
    return {
        name: kind
        for name, kind in kinds.items()
        if kind is not str and typing.get_origin(kind) is not tuple
    }


@functools.cache
def _dtype(layout: type) -> np.dtype[Any]:
    kinds = _fields(layout)
    # NumPy's own `align` would not do: it takes a nested record of ours for unaligned bytes.
    formats, offsets, end = [_field_dtype(kind) for kind in kinds.values()], [], 0
    for field in formats:
        offsets.append(end + -end % min(field.itemsize, 8))
        end = offsets[-1] + field.itemsize
    plain = np.dtype(
        {"names": list(kinds), "formats": formats, "offsets": offsets, "itemsize": end + -end % 8}
    )
    accessors = {name: _accessor(name, kind) for name, kind in kinds.items()}
    dtype: np.dtype[Any] = np.dtype((type(layout.__name__, (np.void,), accessors), plain))
    members = [
        (name, {"type": _numba_type(kinds[name], field[0]), "offset": field[1]})
        for name, field in (dtype.fields or {}).items()
    ]
    _NUMBA_TYPES[dtype] = _Record(layout.__name__, members, dtype.itemsize)
    return dtype


def _field_dtype(kind: Any) -> np.dtype[Any]:
    if typing.get_origin(kind) is typing.Annotated:
        array, count = typing.get_args(kind)
        return np.dtype((np.int64 if array == Ints else np.float64, (count,)))
    if kind is Vec3 or kind is Axes:
        return np.dtype((np.float64, (3,) if kind is Vec3 else (3, 3)))
    if kind in (float, bool):
        return np.dtype(np.bool_ if kind is bool else np.float64)
    return np.dtype(np.int64) if issubclass(kind, int) else _dtype(kind)


def _numba_type(kind: Any, dtype: np.dtype[Any]) -> Any:
    if kind is Vec3 or kind is Axes:
        return numba.typeof(ZERO if kind is Vec3 else Axes(ZERO, ZERO, ZERO))
    return _NUMBA_TYPES[dtype] if dtype.fields else numba.from_dtype(dtype)


def _accessor(name: str, kind: Any) -> property:
    """Gives a row the same attributes in Python as it has in a kernel."""

    def read(row: Any) -> Any:
        if kind is Vec3:
            return Vec3(*row[name].tolist())
        if kind is Axes:
            return Axes(*map(Vec3._make, row[name].tolist()))
        return row[name]

    def write(row: Any, value: Any) -> None:
        row[name] = value

    return property(read, write)
