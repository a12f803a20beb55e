"""`table[rows]` with a row in each lane: reading a field gathers it, and writing scatters it."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from physics.numerics.lanes.arithmetic import INTS, WIDTH, lane_index, lanes_of
from physics.numerics.lanes.transfer import check_rows, gather, moved, scatter


class _FourRows(types.Type):  # type: ignore[misc]
    """Held as the address of each."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"FourRows({record})")


@register_model(_FourRows)
class _FourRowsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, rows: _FourRows) -> None:
        addresses = manager.lookup(types.UniTuple(types.voidptr, WIDTH))
        super().__init__(manager, rows, addresses.get_value_type())


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.NamedUniTuple):
        return types.NamedUniTuple(_widened(kind.dtype), len(kind), kind.instance_class)
    return _FourRows(kind) if isinstance(kind, types.Record) else lanes_of(kind)


def _value_at(builder: Any, kind: Any, addresses: list[Any]) -> Any:
    if isinstance(kind, _FourRows):
        return cgutils.pack_array(builder, addresses)
    return gather(builder, kind, addresses)


def _field_addresses(builder: Any, kind: _FourRows, rows: Any, name: str) -> list[Any]:
    return moved(builder, cgutils.unpack_tuple(builder, rows, WIDTH), kind.record.offset(name))


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _FourRows

    def generic_resolve(self, rows: _FourRows, name: str) -> Any:
        return _widened(rows.record.typeof(name)) if name in rows.record.fields else None


@lower_getattr_generic(_FourRows)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: _FourRows, rows: Any, name: str) -> Any:
    addresses = _field_addresses(builder, kind, rows, name)
    return _value_at(builder, _widened(kind.record.typeof(name)), addresses)


@lower_setattr_generic(_FourRows)  # type: ignore[untyped-decorator]
def _write(context: Any, builder: Any, signature: Any, operands: Any, name: str) -> None:
    addresses = _field_addresses(builder, signature.args[0], operands[0], name)
    scatter(builder, signature.args[1], operands[1], addresses)


@infer_global(operator.getitem)
class _Lookup(AbstractTemplate):  # type: ignore[misc]
    def generic(self, operands: Any, keywords: Any) -> Any:
        table, rows = operands
        is_lookup = isinstance(table, types.Array) and rows == INTS
        return _widened(table.dtype)(table, rows) if is_lookup else None


@lower_builtin(operator.getitem, types.Array, INTS)  # type: ignore[untyped-decorator]
def _look_up(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, operands[0])
    check_rows(context, builder, operands[1], table.nitems)
    data = table.data
    rows = (builder.extract_element(operands[1], lane_index(lane)) for lane in range(WIDTH))
    found = [builder.bitcast(builder.gep(data, [row], True), cgutils.voidptr_t) for row in rows]
    return _value_at(builder, signature.return_type, found)
