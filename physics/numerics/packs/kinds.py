"""The numba types of a table of packs, and of the rows in it.

A pack holds four rows. Each field is a word of four 8-byte lanes, so one instruction loads it.
"""

import enum
import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from numba import types
from numba.extending import models, register_model

from physics.numerics.fingerprint import digest
from physics.numerics.lanes.arithmetic import INTS, MASK, WIDTH
from physics.numerics.layout import fields_of, is_number, source_of, source_path

LANE_BYTES = 8
WORD_BYTES = WIDTH * LANE_BYTES


class Field(NamedTuple):
    word: int  # from the start of the record
    kind: Any  # float, int, bool or a `PackLayout`


@dataclass(frozen=True, eq=False)
class PackLayout:
    name: str  # differs if anything else does
    fields: dict[str, Field]
    words: int
    tuple_class: Any  # None unless it is read as a named tuple
    is_read_only: bool

    @functools.cached_property
    def is_vector(self) -> bool:
        """Whether it is a named tuple of numbers."""
        return bool(self.tuple_class) and self.words == len(self.fields)

    def field_at(self, *path: str) -> Field:
        word, kind = 0, self
        for name in path:
            within, kind = kind.fields[name]
            word += within
        return Field(word, kind)


@functools.cache
def pack_layout(record: type, is_read_only: bool = False) -> PackLayout:
    source, fields, words = source_of(record), {}, 0
    is_read_only |= source is not None
    for name, annotation in fields_of(record).items():
        if is_number(annotation):
            kind: Any = annotation if annotation in (bool, float) else int
        else:
            kind = pack_layout(annotation, is_read_only)
        word = pack_layout(source).field_at(*source_path(record, name)).word if source else words
        fields[name] = Field(word, kind)
        words = max(words, word + getattr(kind, "words", 1))
    parts = (
        f"{name} {word} {getattr(kind, 'name', kind)}" for name, (word, kind) in fields.items()
    )
    name = f"{record.__name__}_{digest(record.__module__, str(is_read_only), *parts)}"
    return PackLayout(
        name, fields, words, record if issubclass(record, tuple) else None, is_read_only
    )


class PacksType(types.IterableType):  # type: ignore[misc]
    """`stride` is the words from one pack to the next."""

    def __init__(self, layout: PackLayout, stride: int) -> None:
        self.layout, self.stride = layout, stride
        super().__init__(f"Packs({layout.name}, {stride})")

    @property
    def iterator_type(self) -> "Walk":
        return Walk("rows", self, RowsType(self.layout, Span.ONE))


class Span(enum.Enum):
    ONE = enum.auto()  # one row, whose fields are plain numbers
    PACK = enum.auto()  # the four rows of a pack
    PICKED = enum.auto()  # any four rows, which are only to be read


class RowsType(types.Type):  # type: ignore[misc]
    def __init__(self, layout: PackLayout, span: Span) -> None:
        self.layout, self.span = layout, span
        super().__init__(f"{span.name}({layout.name})")


class Walk(types.SimpleIteratorType):  # type: ignore[misc]
    """Goes through the "rows" or "packs" of tables, or through some "lanes" of a pack."""

    def __init__(self, over: str, source: Any, item: Any) -> None:
        self.over, self.source = over, source
        super().__init__(f"Walk({over}, {source})", item)


@register_model(PacksType)
class _PacksModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: PacksType) -> None:
        super().__init__(manager, kind, [("start", types.voidptr), ("count", types.int64)])


@register_model(RowsType)
class _RowsModel(models.StructModel):  # type: ignore[misc]
    """`offset` is bytes from `start` to the row's own lane; `active` lanes are rows that count."""

    def __init__(self, manager: Any, kind: RowsType) -> None:
        offset = INTS if kind.span == Span.PICKED else types.int64
        members = [
            ("start", types.voidptr),
            ("offset", offset),
            ("active", MASK),
            ("written", MASK),
        ]
        super().__init__(manager, kind, members)


@register_model(Walk)
class _WalkModel(models.StructModel):  # type: ignore[misc]
    """`progress` is the next row, or a bit for each lane that is still to come."""

    def __init__(self, manager: Any, kind: Walk) -> None:
        members = [("source", kind.source), ("progress", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)
