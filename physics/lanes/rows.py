"""Four rows of a table that act as one: reading a field gathers it, and writing scatters it."""

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from physics.lanes.arithmetic import FLOATS, INTS, MASK, WIDTH, lane_index, lanes_of, llvm_type
from physics.lanes.transfer import gather, scatter
from physics.lanes.values import Value, compiled_as, mask_bits

if TYPE_CHECKING:
    from physics.records import Rows

Row = TypeVar("Row")


def abreast(rows: "Rows[Row]") -> Iterable[Row]:
    """The rows, four at a time. Lanes past the end repeat the last row, and count for nothing."""
    return rows


def only(row: Row, condition: bool) -> Row:
    """The same rows, but those without the condition ignore writes and count for nothing.

    Test `anywhere(condition)` first, as one lane cannot stand aside. Never return the result.
    """
    assert condition
    return row


def each_where(row: Row, condition: bool) -> Iterable[Row]:
    """The rows with the condition, one by one, for rare work that is clearer with branches."""
    return (row,) if condition else ()


def total(row: object, value: Value) -> Value:
    """The sum of a number or a vector over those rows' lanes, left added to right first."""
    return value


class _RowLanes(types.Type):  # type: ignore[misc]
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"RowLanes({record})")


class _Abreast(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, table: Any) -> None:
        self.source = table
        super().__init__(f"Abreast({table})", _RowLanes(table.dtype))


class _EachWhere(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, rows: _RowLanes) -> None:
        self.source = rows
        super().__init__(f"EachWhere({rows})", rows.record)


@register_model(_RowLanes)
class _RowLanesModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, rows: _RowLanes) -> None:
        addresses = types.UniTuple(types.voidptr, WIDTH)
        members = [("reads", addresses), ("writes", addresses), ("active", MASK)]
        super().__init__(manager, rows, members)


@register_model(_Abreast)
@register_model(_EachWhere)
class _IteratorModel(models.StructModel):  # type: ignore[misc]
    """`progress` is the next row of a table, or a bit for each lane that is still to come."""

    def __init__(self, manager: Any, iterator: _Abreast | _EachWhere) -> None:
        members = [("source", iterator.source), ("progress", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


def _parts(builder: Any, rows: Any, offset: int = 0) -> tuple[Any, Any, Any]:
    """The addresses to read, those to write, and the mask of lanes that count."""
    reads, writes, active = cgutils.unpack_tuple(builder, rows, 3)
    reads, writes = (
        [builder.gep(at, [lane_index(offset)], True) for at in cgutils.unpack_tuple(builder, each)]
        for each in (reads, writes)
    )
    return reads, writes, active


def _joined(context: Any, builder: Any, kind: Any, reads: Any, writes: Any, active: Any) -> Any:
    parts = cgutils.pack_array(builder, reads), cgutils.pack_array(builder, writes), active
    return cgutils.make_anonymous_struct(builder, parts, context.get_value_type(kind))


def _addresses(context: Any, builder: Any, kind: Any, table: Any, rows: list[Any]) -> list[Any]:
    data = context.make_array(kind)(context, builder, table).data
    return [builder.bitcast(builder.gep(data, [row], True), cgutils.voidptr_t) for row in rows]


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _RowLanes

    def generic_resolve(self, rows: _RowLanes, name: str) -> Any:
        return _widened(rows.record.typeof(name)) if name in rows.record.fields else None


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.NamedUniTuple):
        return types.NamedUniTuple(_widened(kind.dtype), len(kind), kind.instance_class)
    return _RowLanes(kind) if isinstance(kind, types.Record) else lanes_of(kind)


@lower_getattr_generic(_RowLanes)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: _RowLanes, rows: Any, name: str) -> Any:
    field = _widened(kind.record.typeof(name))
    reads, writes, active = _parts(builder, rows, kind.record.offset(name))
    if isinstance(field, _RowLanes):
        return _joined(context, builder, field, reads, writes, active)
    return gather(builder, field, reads)


@lower_setattr_generic(_RowLanes)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, operands: Any, name: str) -> None:
    _, writes, _ = _parts(builder, operands[0], signature.args[0].record.offset(name))
    scatter(builder, signature.args[1], operands[1], writes)


@infer_global(operator.getitem)
class _Lookup(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, keywords: Any) -> Any:
        table, rows = operands
        return _RowLanes(table.dtype)(table, rows) if rows == INTS else None


@lower_builtin(operator.getitem, types.Array, INTS)  # type: ignore[untyped-decorator]
def _look_up(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    rows = [builder.extract_element(operands[1], lane_index(lane)) for lane in range(WIDTH)]
    found = _addresses(context, builder, signature.args[0], operands[0], rows)
    return _joined(context, builder, signature.return_type, found, found, llvm_type(MASK)(1))


def _iterator(context: Any, builder: Any, kind: Any, source: Any, progress: Any) -> Any:
    iterator = context.make_helper(builder, kind)
    iterator.source, iterator.progress = source, cgutils.alloca_once_value(builder, progress)
    return iterator._getvalue()


@compiled_as(abreast, lambda rows: _Abreast(rows))
def _abreast(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return _iterator(context, builder, signature.return_type, operands[0], cgutils.intp_t(0))


@lower_builtin("iternext", _Abreast)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_four(context: Any, builder: Any, signature: Any, operands: Any, result: Any) -> None:
    kind = signature.args[0]
    iterator = context.make_helper(builder, kind, operands[0])
    count = context.make_array(kind.source)(context, builder, iterator.source).nitems
    first = builder.load(iterator.progress)
    builder.store(builder.add(first, first.type(WIDTH)), iterator.progress)
    result.set_valid(builder.icmp_signed("<", first, count))

    rows, active = [first], llvm_type(MASK)(1)
    for lane in range(1, WIDTH):
        row = builder.add(first, first.type(lane))
        exists = builder.icmp_signed("<", row, count)
        rows.append(builder.select(exists, row, rows[-1]))
        active = builder.insert_element(active, exists, lane_index(lane))
    found = _addresses(context, builder, kind.source, iterator.source, rows)
    result.yield_(_joined(context, builder, kind.yield_type, found, found, active))


@compiled_as(only, lambda row, condition: row if isinstance(row, _RowLanes) else None)
def _only(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    kind, (reads, writes, active) = signature.args[0], _parts(builder, operands[0])
    mask = context.cast(builder, operands[1], signature.args[1], MASK)
    with builder.goto_entry_block():  # numba's own helper would fill it with zeros
        unread = builder.alloca(ir.ArrayType(ir.DoubleType(), kind.record.size // 8))
    unread = builder.bitcast(unread, cgutils.voidptr_t)
    writes = [
        builder.select(builder.extract_element(mask, lane_index(lane)), address, unread)
        for lane, address in enumerate(writes)
    ]
    return _joined(context, builder, kind, reads, writes, builder.and_(active, mask))


@compiled_as(each_where, lambda row, condition: _EachWhere(row))
def _each_where(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    mask = context.cast(builder, operands[1], signature.args[1], MASK)
    bits = mask_bits(builder, builder.and_(_parts(builder, operands[0])[2], mask))
    bits = builder.zext(bits, cgutils.intp_t)
    return _iterator(context, builder, signature.return_type, operands[0], bits)


@lower_builtin("iternext", _EachWhere)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next_one(context: Any, builder: Any, signature: Any, operands: Any, result: Any) -> None:
    kind = signature.args[0]
    iterator = context.make_helper(builder, kind, operands[0])
    bits = builder.load(iterator.progress)
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), iterator.progress)
    result.set_valid(builder.icmp_unsigned("!=", bits, bits.type(0)))

    *earlier, address = _parts(builder, iterator.source)[0]
    for lane in reversed(range(WIDTH - 1)):
        is_due = builder.trunc(builder.lshr(bits, bits.type(lane)), cgutils.bool_t)
        address = builder.select(is_due, earlier[lane], address)
    result.yield_(builder.bitcast(address, context.get_value_type(kind.yield_type)))


def _total_type(row: Any, value: Any) -> Any:
    if isinstance(value, types.NamedUniTuple):
        return types.NamedUniTuple(types.float64, len(value), value.instance_class)
    return types.float64 if value == FLOATS else None


@compiled_as(total, _total_type)
def _total(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    active = _parts(builder, operands[0])[2]

    def add_up(lanes: Any) -> Any:
        counted = builder.select(active, lanes, llvm_type(FLOATS)(None))
        a, b, c, d = (builder.extract_element(counted, lane_index(n)) for n in range(WIDTH))
        return builder.fadd(builder.fadd(a, b), builder.fadd(c, d))

    if signature.args[1] == FLOATS:
        return add_up(operands[1])
    return cgutils.pack_array(
        builder, list(map(add_up, cgutils.unpack_tuple(builder, operands[1])))
    )
