"""Emits the code that indexes a table of packs, and that reads and writes its rows' fields."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    unbox,
)

from physics.numerics.lanes.arithmetic import FLOATS, INTS, MASK, WIDTH, lane_index, llvm_type
from physics.numerics.lanes.transfer import check_rows, gather, load, moved, store
from physics.numerics.lanes.values import compiled_as
from physics.numerics.layout import tuple_type
from physics.numerics.packs.kinds import (
    LANE_BYTES,
    WORD_BYTES,
    PackLayout,
    PacksType,
    RowsType,
    Span,
)
from physics.numerics.packs.table import beside, block

_LANES = {float: FLOATS, int: INTS, bool: MASK}
LANE_NUMBERS = llvm_type(INTS)(list(range(WIDTH)))
ALL_LANES = llvm_type(MASK)(1)


def parts(builder: Any, value: Any) -> list[Any]:
    """The members of a table or of rows, in the order of their models."""
    return list(cgutils.unpack_tuple(builder, value, len(value.type.elements)))


def joined(builder: Any, *members: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, members)


def spread(context: Any, builder: Any, number: Any) -> Any:
    return context.cast(builder, number, types.int64, INTS)


def pack_start(builder: Any, kind: PacksType, start: Any, row: Any) -> Any:
    pack = builder.lshr(row, row.type(WIDTH.bit_length() - 1))
    return builder.gep(start, [builder.mul(pack, row.type(kind.stride * WORD_BYTES))], True)


def one_row(context: Any, builder: Any, pack: Any, lane: Any, is_last: Any) -> Any:
    """A write to the last row goes to the spare lanes after it too, so that they repeat it."""
    lanes = spread(context, builder, lane)
    own, onward = (builder.icmp_signed(test, LANE_NUMBERS, lanes) for test in ("==", ">="))
    offset = builder.mul(lane, lane.type(LANE_BYTES))
    return joined(builder, pack, offset, own, builder.select(is_last, onward, own))


def row_at(context: Any, builder: Any, kind: PacksType, table: Any, row: Any) -> Any:
    start, count = parts(builder, table)
    is_last = builder.icmp_signed("==", builder.add(row, row.type(1)), count)
    lane = builder.and_(row, row.type(WIDTH - 1))
    return one_row(context, builder, pack_start(builder, kind, start, row), lane, is_last)


@unbox(PacksType)  # type: ignore[untyped-decorator]
def _unbox(kind: PacksType, table: Any, c: Any) -> Any:
    numbers = []
    for name in ("_address", "_count"):
        attribute = c.pyapi.object_getattr_string(table, name)
        numbers.append(c.pyapi.long_as_longlong(attribute))
        c.pyapi.decref(attribute)
    return NativeValue(
        joined(c.builder, c.builder.inttoptr(numbers[0], cgutils.voidptr_t), numbers[1])
    )


@infer_global(len)
class _Length(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, keywords: Any) -> Any:
        return types.int64(*operands) if isinstance(operands[0], PacksType) else None


@lower_builtin(len, PacksType)  # type: ignore[untyped-decorator]
def _length(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return parts(builder, operands[0])[1]


@infer_global(operator.getitem)
class _Index(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, keywords: Any) -> Any:
        table, index = operands
        if not isinstance(table, PacksType):
            return None
        if isinstance(index, types.Integer):
            return RowsType(table.layout, Span.ONE)(table, types.int64)
        return RowsType(table.layout, Span.PICKED)(table, index) if index == INTS else None


@lower_builtin(operator.getitem, PacksType, types.Integer)  # type: ignore[untyped-decorator]
def _one(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    check_rows(context, builder, operands[1], parts(builder, operands[0])[1])
    return row_at(context, builder, signature.args[0], *operands)


@lower_builtin(operator.getitem, PacksType, INTS)  # type: ignore[untyped-decorator]
def _picked(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    rows, each = operands[1], llvm_type(INTS)
    check_rows(context, builder, rows, parts(builder, operands[0])[1])
    packs = builder.lshr(rows, each(WIDTH.bit_length() - 1))
    offsets = builder.add(
        builder.mul(packs, each(signature.args[0].stride * WORD_BYTES)),
        builder.mul(builder.and_(rows, each(WIDTH - 1)), each(LANE_BYTES)),
    )
    return joined(builder, parts(builder, operands[0])[0], offsets, ALL_LANES, ALL_LANES)


@compiled_as(block, lambda table, first, count: table)
def _block(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    table, first, count = operands
    ends = builder.add(parts(builder, table)[1], first.type(1))
    for end in (first, builder.add(first, count)):
        check_rows(context, builder, end, ends)
    return joined(
        builder, pack_start(builder, signature.args[0], parts(builder, table)[0], first), count
    )


@compiled_as(
    beside, lambda table, rows: RowsType(table.layout, Span.PACK) if rows == INTS else None
)
def _beside(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    first = builder.extract_element(operands[1], lane_index(0))
    check_rows(context, builder, first, parts(builder, operands[0])[1])
    start = pack_start(builder, signature.args[0], parts(builder, operands[0])[0], first)
    return joined(builder, start, first.type(WIDTH), ALL_LANES, llvm_type(MASK)(0))


@infer_getattr
class _Parts(AttributeTemplate):  # type: ignore[misc]
    """`wheels.tyre` is the table of every row's `tyre`."""

    key = PacksType

    def generic_resolve(self, table: PacksType, name: str) -> Any:
        kind = table.layout.fields[name].kind if name in table.layout.fields else None
        return PacksType(kind, table.stride) if isinstance(kind, PackLayout) else None


@lower_getattr_generic(PacksType)  # type: ignore[untyped-decorator]
def _part(context: Any, builder: Any, kind: PacksType, table: Any, name: str) -> Any:
    start, count = parts(builder, table)
    return joined(builder, _word(builder, start, kind.layout.fields[name].word), count)


def _word(builder: Any, start: Any, word: int) -> Any:
    return moved(builder, [start], word * WORD_BYTES)[0]


def _field_type(kind: Any, span: Span) -> Any:
    if isinstance(kind, PackLayout) and not kind.tuple_class:
        return RowsType(kind, span)
    lanes = _LANES.get(kind, FLOATS)
    element = lanes.element if span == Span.ONE else lanes
    return tuple_type(getattr(kind, "tuple_class", None), element)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = RowsType

    def generic_resolve(self, rows: RowsType, name: str) -> Any:
        fields = rows.layout.fields
        return _field_type(fields[name].kind, rows.span) if name in fields else None


@lower_getattr_generic(RowsType)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: RowsType, rows: Any, name: str) -> Any:
    start, offset, *masks = parts(builder, rows)

    def read(word: int, field: Any) -> Any:
        address = _word(builder, start, word)
        if isinstance(field, PackLayout) and not field.tuple_class:
            return joined(builder, address, offset, *masks)
        if isinstance(field, PackLayout):
            items = [read(word + within, item) for within, item in field.fields.values()]
            return cgutils.pack_array(builder, items)
        stored = FLOATS if field is float else INTS
        if kind.span == Span.PICKED:
            offsets = (builder.extract_element(offset, lane_index(n)) for n in range(WIDTH))
            value = gather(builder, stored, [builder.gep(address, [at], True) for at in offsets])
        elif kind.span == Span.ONE:
            value = load(builder, builder.gep(address, [offset], True), llvm_type(stored).element)
        else:
            value = load(builder, address, llvm_type(stored))
        return builder.icmp_unsigned("!=", value, value.type(None)) if field is bool else value

    return read(*kind.layout.fields[name])


@lower_setattr_generic(RowsType)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, operands: Any, name: str) -> None:
    """Even one row's write is of a whole word: a load of the word would stall on a narrower one."""
    kind, (start, _, _, written) = signature.args[0], parts(builder, operands[0])
    if kind.layout.is_read_only or kind.span == Span.PICKED:
        raise TypeError(f"{name} is only to be read here")

    def write(word: int, field: Any, given: Any, value: Any) -> None:
        if isinstance(field, PackLayout):
            for index, (within, item) in enumerate(field.fields.values()):
                write(word + within, item, given[index], builder.extract_value(value, index))
            return
        lanes, address = (
            context.cast(builder, value, given, _LANES[field]),
            _word(builder, start, word),
        )
        if field is bool:
            lanes = builder.zext(lanes, ir.VectorType(ir.IntType(64), WIDTH))
        store(builder, builder.select(written, lanes, load(builder, address, lanes.type)), address)

    word, field = kind.layout.fields[name]
    write(word, field, signature.args[1], operands[1])
