"""Tables of records, a row after a row, laid out from a class's annotations.

A kernel reads and writes `row.position` as a `Vec3`; NumPy sees `table["position"]` as (n, 3).
"""

import dataclasses
import functools
import typing
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import numba
import numpy as np
from numba.core.datamodel.models import RecordModel
from numba.extending import lower_setattr_generic, register_model, typeof_impl
from numpy.typing import NDArray

from physics.numerics.fingerprint import digest, type_name
from physics.numerics.layout import Ints, fields_of, is_tuple, source_of, source_path, tuple_type

Row = TypeVar("Row")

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
    _ViewRecord: Any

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
            kinds = (type_name(member["type"]) for _, member in members)
            self.name = f"{title}_{digest(self.name, *kinds)}"

        def __repr__(self):
            return self.name

        @property
        def dtype(self):
            return np.dtype((np.void, self.size))

    class _ViewRecord(_Record):
        """Its fields cannot be written."""

    register_model(_Record)(RecordModel)
    register_model(_ViewRecord)(RecordModel)

    @lower_setattr_generic(_ViewRecord)
    def _refuse_write(context, builder, signature, operands, name):
        raise TypeError(f"{name} is only to be read")

    @typeof_impl.register(Rows)
    def _numba_type_of_rows(rows, context):
        layout, is_read_only = "C" if rows.flags.c_contiguous else "A", not rows.flags.writeable
        return numba.types.Array(_NUMBA_TYPES[rows.dtype], 1, layout, is_read_only)


def new_rows(layout: type[Row], count: int) -> "Rows[Row]":
    """A table of zeros."""
    return cast("Rows[Row]", np.zeros(count, _dtype(cast(type, layout))).view(cast(Any, Rows)))


def as_bytes(rows: "Rows[Row]") -> NDArray[np.uint8]:
    """A view with a row of bytes for each record. NumPy copies records a field at a time."""
    table = np.asarray(rows)
    return np.ndarray((len(table), table.itemsize), np.uint8, table)  # `view` checks every field


def viewed_rows(rows: "Rows[Any]", view: type[Row]) -> "Rows[Row]":
    """The same table, read-only, through a `view_of` its record."""
    table = np.ndarray(len(rows), _dtype(cast(type, view)), rows).view(cast(Any, Rows))  # type: ignore[arg-type]
    table.flags.writeable = False
    return cast("Rows[Row]", table)


def field_at(layout: type, *path: str) -> tuple[np.dtype[Any], int]:
    """A field's type, and the bytes from the start of a row to it."""
    field: Any = _dtype(layout)
    offset = 0
    for name in path:
        field, within = field.fields[name][:2]
        offset += within
    return field, offset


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
        for name, kind in fields_of(layout).items()
    )


def _as_is(value: Any) -> Any:
    return value


@functools.cache
def _dtype(layout: type) -> np.dtype[Any]:
    kinds = fields_of(layout)
    formats = [_field_dtype(kind) for kind in kinds.values()]
    if source := source_of(layout):
        offsets = [field_at(source, *source_path(layout, name))[1] for name in kinds]
        end = _dtype(source).itemsize
    else:  # NumPy's own `align` would take a nested record of ours for unaligned bytes
        offsets, end = [], 0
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
    _NUMBA_TYPES[dtype] = (_ViewRecord if source else _Record)(
        layout.__name__, members, dtype.itemsize
    )
    return dtype


def _field_dtype(kind: Any) -> np.dtype[Any]:
    if typing.get_origin(kind) is typing.Annotated:
        array, count = typing.get_args(kind)
        return np.dtype((np.int64 if array == Ints else np.float64, (count,)))
    if is_tuple(kind):
        first = _field_dtype(next(iter(fields_of(kind).values())))
        return np.dtype((np.float64, (len(kind._fields), *first.shape)))
    if kind in (float, bool):
        return np.dtype(np.bool_ if kind is bool else np.float64)
    return np.dtype(np.int64) if issubclass(kind, int) else _dtype(kind)


def _numba_type(kind: Any, dtype: np.dtype[Any]) -> Any:
    if is_tuple(kind):
        return tuple_type(kind, numba.float64)
    return _NUMBA_TYPES[dtype] if dtype.fields else numba.from_dtype(dtype)


def _accessor(name: str, kind: Any) -> property:
    """Gives a row the same attributes in Python as it has in a kernel."""

    def write(row: Any, value: Any) -> None:
        row[name] = value

    if not is_tuple(kind):
        return property(lambda row: row[name], write)
    part = next(iter(fields_of(kind).values()))
    if is_tuple(part):
        return property(lambda row: kind(*map(part._make, row[name].tolist())), write)
    return property(lambda row: kind(*row[name].tolist()), write)
