"""Going through a table of packs: four rows at a time, or one by one."""

import typing
from collections.abc import Iterable
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin

from physics.numerics.lanes.arithmetic import FLOATS, MASK, WIDTH, lane_index, llvm_type
from physics.numerics.lanes.values import Value, compiled_as, mask_bits
from physics.numerics.packs.fields import (
    ALL_LANES,
    LANE_NUMBERS,
    joined,
    one_row,
    pack_start,
    parts,
    row_at,
    spread,
)
from physics.numerics.packs.kinds import PacksType, RowsType, Span, Walk
from physics.numerics.packs.table import Packs

Row = TypeVar("Row")
Second = TypeVar("Second")
Third = TypeVar("Third")


@typing.overload
def abreast(rows: Packs[Row], /) -> Iterable[Row]: ...
@typing.overload
def abreast(rows: Packs[Row], second: Packs[Second], /) -> Iterable[tuple[Row, Second]]: ...
@typing.overload
def abreast(
    rows: Packs[Row], second: Packs[Second], third: Packs[Third], /
) -> Iterable[tuple[Row, Second, Third]]: ...
def abreast(*tables: Packs[Any]) -> Iterable[Any]:
    """The rows, four at a time; of several tables, side by side as `zip` gives them.

    Lanes past the end repeat the last row, and count for nothing.
    """
    return tables[0] if len(tables) == 1 else zip(*tables, strict=True)


def only(row: Row, condition: bool) -> Row:
    """The same rows, but those without the condition ignore writes and count for nothing.

    Test `anywhere(condition)` first, as plain Python has no mask: there it must be true.
    """
    assert condition
    return row


def each_where(row: Row, condition: bool) -> Iterable[Row]:
    """The rows with the condition, one by one, for rare work that is clearer with branches."""
    return (row,) if condition else ()


def total(row: object, value: Value) -> Value:
    """The sum of a number or a vector over those rows' lanes, left added to right first."""
    return value


def _is_pack(kind: Any) -> bool:
    return isinstance(kind, RowsType) and kind.span == Span.PACK


def _walk(context: Any, builder: Any, kind: Walk, source: Any, progress: Any) -> Any:
    walk = context.make_helper(builder, kind)
    walk.source, walk.progress = source, cgutils.alloca_once_value(builder, progress)
    return walk._getvalue()


def _abreast_type(*tables: Any) -> Any:
    if not all(isinstance(table, PacksType) for table in tables):
        return None
    rows = [RowsType(table.layout, Span.PACK) for table in tables]
    return Walk("packs", types.Tuple(tables), rows[0] if len(rows) == 1 else types.Tuple(rows))


@compiled_as(abreast, _abreast_type)
def _abreast(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    tables = context.make_tuple(builder, signature.return_type.source, operands)
    return _walk(context, builder, signature.return_type, tables, cgutils.intp_t(0))


@lower_builtin("getiter", PacksType)  # type: ignore[untyped-decorator]
def _one_by_one(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return _walk(context, builder, signature.return_type, operands[0], cgutils.intp_t(0))


def _each_where_type(row: Any, condition: Any) -> Any:
    return Walk("lanes", row, RowsType(row.layout, Span.ONE)) if _is_pack(row) else None


@compiled_as(each_where, _each_where_type)
def _each_where(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    mask = context.cast(builder, operands[1], signature.args[1], MASK)
    bits = mask_bits(builder, builder.and_(parts(builder, operands[0])[2], mask))
    bits = builder.zext(bits, cgutils.intp_t)
    return _walk(context, builder, signature.return_type, operands[0], bits)


@lower_builtin("iternext", Walk)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, operands: Any, result: Any) -> None:
    kind = signature.args[0]
    walk = context.make_helper(builder, kind, operands[0])
    step = {"rows": _next_row, "packs": _next_pack, "lanes": _next_lane}[kind.over]
    exists, item, progress = step(context, builder, kind, walk.source, builder.load(walk.progress))
    builder.store(progress, walk.progress)
    result.set_valid(exists)
    result.yield_(item)


def _next_row(context: Any, builder: Any, kind: Walk, table: Any, row: Any) -> Any:
    exists = builder.icmp_signed("<", row, parts(builder, table)[1])
    return exists, row_at(context, builder, kind.source, table, row), builder.add(row, row.type(1))


def _next_pack(context: Any, builder: Any, kind: Walk, source: Any, first: Any) -> Any:
    """A pack's `offset` member holds how many rows are left, for `each_where` to find the last."""
    tables = cgutils.unpack_tuple(builder, source, len(kind.source))
    left = builder.sub(parts(builder, tables[0])[1], first)
    active = builder.icmp_signed("<", LANE_NUMBERS, spread(context, builder, left))
    packs = [
        joined(
            builder,
            pack_start(builder, each, parts(builder, table)[0], first),
            left,
            active,
            ALL_LANES,
        )
        for each, table in zip(kind.source, tables, strict=True)
    ]
    item = packs[0] if len(packs) == 1 else context.make_tuple(builder, kind.yield_type, packs)
    return builder.icmp_signed(">", left, left.type(0)), item, builder.add(first, first.type(WIDTH))


def _next_lane(context: Any, builder: Any, kind: Walk, pack: Any, bits: Any) -> Any:
    start, left, _, _ = parts(builder, pack)
    lane = builder.cttz(bits, cgutils.false_bit)
    is_last = builder.icmp_signed("==", builder.add(lane, lane.type(1)), left)
    rest = builder.and_(bits, builder.sub(bits, bits.type(1)))
    exists = builder.icmp_unsigned("!=", bits, bits.type(0))
    return exists, one_row(context, builder, start, lane, is_last), rest


@compiled_as(only, lambda row, condition: row if _is_pack(row) else None)
def _only(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    start, left, active, written = parts(builder, operands[0])
    mask = context.cast(builder, operands[1], signature.args[1], MASK)
    return joined(builder, start, left, builder.and_(active, mask), builder.and_(written, mask))


def _total_type(row: Any, value: Any) -> Any:
    if isinstance(value, types.NamedUniTuple):
        return types.NamedUniTuple(types.float64, len(value), value.instance_class)
    return types.float64 if value == FLOATS else None


@compiled_as(total, _total_type)
def _total(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    active = parts(builder, operands[0])[2]

    def add_up(lanes: Any) -> Any:
        counted = builder.select(active, lanes, llvm_type(FLOATS)(None))
        a, b, c, d = (builder.extract_element(counted, lane_index(n)) for n in range(WIDTH))
        return builder.fadd(builder.fadd(a, b), builder.fadd(c, d))

    if signature.args[1] == FLOATS:
        return add_up(operands[1])
    return cgutils.pack_array(
        builder, list(map(add_up, cgutils.unpack_tuple(builder, operands[1])))
    )
