"""Tables whose rows are stored four to a pack, with each field's four values side by side.

Kernels go through them in lanes. Python reads and writes a row's field as `table[3].state.spin`,
and a whole column as `table.state.spin`: an array, or a `Vec3` of arrays, which is a copy.
"""

import dataclasses
import functools
import operator
import typing
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from physics.numerics.lanes.arithmetic import WIDTH
from physics.numerics.layout import Floats, Ints, source_of
from physics.numerics.packs.kinds import (
    LANE_BYTES,
    WORD_BYTES,
    PackLayout,
    PacksType,
    pack_layout,
)

Row = TypeVar("Row")
_CACHE_LINE = 64  # bytes
_packs_type = functools.cache(PacksType)


class Packs(Generic[Row]):
    """The lanes after the last row repeat it, and every write keeps that so."""

    __slots__ = ("_address", "_count", "_layout", "_start", "_words")
    _words: Floats  # (packs, words, lanes), with whole records even when this is a part of each
    _layout: PackLayout
    _start: int  # the word at which the part begins
    _count: int

    def __init__(self, words: Floats, layout: PackLayout, count: int, start: int = 0) -> None:
        assign = object.__setattr__  # this class's own is for columns
        assign(self, "_words", words)
        assign(self, "_layout", layout)
        assign(self, "_count", count)
        assign(self, "_start", start)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(self._count))

    def __getitem__(self, index: int) -> Row:
        if not 0 <= operator.index(index) < self._count:
            raise IndexError(f"there is no row {index}")
        return row_in(self, 0, self._count, index)

    def __getattr__(self, name: str) -> Any:
        if name == "_address":  # for kernels; worked out when the first is called
            object.__setattr__(self, name, self._words.ctypes.data + self._start * WORD_BYTES)
            return self._address
        if name.startswith("_") or name not in self._layout.fields:
            raise AttributeError(name)
        word, kind = self._layout.fields[name]
        if not isinstance(kind, PackLayout):
            return _as(kind, self._words[:, self._start + word].flatten()[: self._count])
        if not kind.is_vector:
            part: Packs[Any] = Packs(self._words, kind, self._count, self._start + word)
            return (
                kind.tuple_class(*map(part.__getattr__, kind.fields)) if kind.tuple_class else part
            )
        words = self._words[:, self._start + word : self._start + word + kind.words]
        return kind.tuple_class(
            *words.swapaxes(0, 1).copy().reshape(kind.words, -1)[:, : self._count]
        )

    def __setattr__(self, name: str, value: Any) -> None:
        """From one value, or one for each row. A vector is given as its components."""
        if self._layout.is_read_only:
            raise AttributeError(f"{name} is only to be read")
        word, kind = self._layout.fields[name]
        if not isinstance(kind, PackLayout):
            self._write(self._start + word, kind, value)
        elif kind.is_vector:
            for index in range(kind.words):
                self._write(self._start + word + index, float, value[index])
        else:
            part: Packs[Any] = Packs(self._words, kind, self._count, self._start + word)
            for index, each in enumerate(kind.fields):
                setattr(part, each, value[index] if kind.tuple_class else getattr(value, each))

    def _write(self, word: int, kind: type, value: Any) -> None:
        column = self._words[:, word]
        if hasattr(value, "__len__"):
            if len(value) != self._count:
                raise ValueError(f"give one value, or {self._count}, not {len(value)}")
            value = np.asarray(value)[row_of_each_lane(self._count)]
        (column if kind is float else column.view(np.int64))[:] = value

    @property
    def _numba_type_(self) -> PacksType:
        return _packs_type(self._layout, self._words.shape[1])


def pack_count(rows: int) -> int:
    return -(-rows // WIDTH)


@functools.lru_cache(maxsize=64)
def row_of_each_lane(count: int) -> Ints:
    """By pack and lane. Spare lanes repeat the last row."""
    return np.minimum(np.arange(pack_count(count) * WIDTH), count - 1).reshape(-1, WIDTH)


def block(table: Packs[Row], first: int, count: int) -> Packs[Row]:
    """Some rows, as a table in the same memory. They must have their packs to themselves."""
    words = table._words[first // WIDTH : pack_count(first + count)]
    return Packs(words, table._layout, count, table._start)


def row_in(table: Packs[Row], first: int, count: int, index: int) -> Row:
    """The same as `block(table, first, count)[index]`, but quicker."""
    pack, lane = divmod(first + index, WIDTH)
    end = WIDTH if index + 1 == count else lane + 1
    return typing.cast(Row, _row_class(table._layout)(table._words[pack], table._start, lane, end))


def beside(table: Packs[Row], row: int) -> Row:
    """`table[row]`, to be read, where the four lanes' rows are those of one pack in their order."""
    return table[row]


def new_packs(record: type[Row], count: int) -> Packs[Row]:
    """A table of zeros. No word straddles two of the processor's cache lines."""
    layout = pack_layout(typing.cast(type, record))
    shape = pack_count(count), layout.words, WIDTH
    size = shape[0] * layout.words * WORD_BYTES
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    aligned = memory[-memory.ctypes.data % _CACHE_LINE :][:size]
    return Packs(aligned.view(np.float64).reshape(shape), layout, count)


def words_of(table: Packs[Any]) -> Floats:
    """The table's memory, as (packs, words, lanes). Whole numbers are there as their bits."""
    return table._words[:, table._start : table._start + table._layout.words]


def viewed_packs(table: Packs[Any], view: type[Row]) -> Packs[Row]:
    """The same table, read-only, through a `view_of` its record."""
    return Packs(table._words, pack_layout(typing.cast(type, view)), table._count, table._start)


def byte_places(view: type, path: list[str], rows: Ints) -> tuple[np.dtype[Any], Ints]:
    """A field's type, and the bytes into a whole table of each of its numbers, row by row."""
    word, kind = pack_layout(view).field_at(*path)
    stride = pack_layout(source_of(view) or view).words
    words = rows[:, None] // WIDTH * stride + word + np.arange(getattr(kind, "words", 1))
    places = words * WORD_BYTES + rows[:, None] % WIDTH * LANE_BYTES
    return np.dtype({int: np.int64, bool: np.bool_}.get(kind, np.float64)), places.ravel()


def write_row(table: Packs[Row], index: int, record: Row) -> None:
    words_of(table)[index // WIDTH, :, index % WIDTH, None] = _words(table._layout, record)


def copy_row(source: Packs[Row], index: int, target: Packs[Row], place: int) -> None:
    pack, lane = divmod(place, WIDTH)
    end = WIDTH if place + 1 == len(target) else lane + 1
    words_of(target)[pack, :, lane:end] = words_of(source)[index // WIDTH, :, index % WIDTH, None]


def _as(kind: type, words: Floats) -> NDArray[Any]:
    return words if kind is float else words.view(np.int64).astype(kind, copy=False)


class _Row:
    """One lane of a pack. It writes to the lanes up to `end`."""

    __slots__ = ("_end", "_lane", "_pack", "_start")

    def __init__(self, pack: Floats, start: int, lane: int, end: int) -> None:
        self._pack, self._start, self._lane, self._end = pack, start, lane, end


@functools.cache
def _row_class(layout: PackLayout) -> type[_Row]:
    accessors = {
        name: _accessor(*field, layout.is_read_only) for name, field in layout.fields.items()
    }
    return type(layout.name, (_Row,), {"__slots__": (), **accessors})


def _accessor(word: int, kind: Any, is_read_only: bool) -> property:
    """Gives a row the same attributes in Python as it has in a kernel."""
    size = getattr(kind, "words", 1)

    def read_float(row: _Row) -> Any:
        return row._pack[row._start + word, row._lane]

    def read_whole(row: _Row) -> Any:
        return kind(row._pack.view(np.int64)[row._start + word, row._lane])

    def read_vector(row: _Row) -> Any:
        first = row._start + word
        return kind.tuple_class(*row._pack[first : first + size, row._lane].tolist())

    def read_part(row: _Row) -> Any:
        part = _row_class(kind)(row._pack, row._start + word, row._lane, row._end)
        return (
            kind.tuple_class(*(getattr(part, each) for each in kind.fields))
            if kind.tuple_class
            else part
        )

    def write(row: _Row, value: Any) -> None:
        first = row._start + word
        row._pack[first : first + size, row._lane : row._end] = _words(kind, value)

    if not isinstance(kind, PackLayout):
        read = read_float if kind is float else read_whole
    else:
        read = read_vector if kind.is_vector else read_part
    return property(read, None if is_read_only else write)


def _words(kind: Any, value: Any) -> Any:
    """A field's value as a column of words. A record can be anything with its attributes."""
    if not isinstance(kind, PackLayout):
        return value if kind is float else np.int64(value).view(np.float64)
    return (_cached_words if dataclasses.is_dataclass(value) else _record_words)(kind, value)


def _record_words(kind: PackLayout, value: Any) -> Floats:
    words = np.empty((kind.words, 1))
    for index, (name, (word, field)) in enumerate(kind.fields.items()):
        item = value[index] if kind.tuple_class else getattr(value, name)
        words[word : word + getattr(field, "words", 1)] = _words(field, item)
    return words


_cached_words = functools.lru_cache(maxsize=1024)(_record_words)
