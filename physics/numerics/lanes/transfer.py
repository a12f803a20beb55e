"""Emits the loads and stores that move a field between four rows and its lanes."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from physics.numerics.lanes.arithmetic import FLOATS, MASK, WIDTH, lane_index, llvm_type, shuffled

_BYTE = ir.IntType(8)
_PAIR = ir.VectorType(ir.DoubleType(), 2)  # a vector's x and y move together, in half the accesses


def gather(builder: Any, kind: Any, addresses: list[Any]) -> Any:
    if isinstance(kind, types.NamedUniTuple) and kind.dtype != FLOATS:
        axes = [gather(builder, kind.dtype, moved(builder, addresses, 24 * n)) for n in range(3)]
        return cgutils.pack_array(builder, axes)
    if isinstance(kind, types.NamedUniTuple):
        a, b, c, d = (load(builder, address, _PAIR) for address in addresses)
        evens, odds = shuffled(builder, a, c, [0, 1, 2, 3]), shuffled(builder, b, d, [0, 1, 2, 3])
        x, y = (shuffled(builder, evens, odds, order) for order in ([0, 4, 2, 6], [1, 5, 3, 7]))
        z = gather(builder, FLOATS, moved(builder, addresses, 16))
        return cgutils.pack_array(builder, [x, y, z])

    stored = ir.IntType(64) if kind == MASK else llvm_type(kind).element
    lanes = ir.VectorType(stored, WIDTH)(ir.Undefined)
    for lane, address in enumerate(addresses):
        value = load(builder, address, _BYTE if kind == MASK else stored)
        value = builder.zext(value, stored) if kind == MASK else value
        lanes = builder.insert_element(lanes, value, lane_index(lane))
    return builder.icmp_unsigned("!=", lanes, lanes.type(None)) if kind == MASK else lanes


def scatter(builder: Any, kind: Any, lanes: Any, addresses: list[Any]) -> None:
    if isinstance(kind, types.NamedUniTuple):
        x, y, z = cgutils.unpack_tuple(builder, lanes)
        evens, odds = (shuffled(builder, x, y, order) for order in ([0, 4, 2, 6], [1, 5, 3, 7]))
        for lane, address in enumerate(addresses):
            pairs = odds if lane % 2 else evens
            store(builder, shuffled(builder, pairs, pairs, [2, 3] if lane > 1 else [0, 1]), address)
        scatter(builder, FLOATS, z, moved(builder, addresses, 16))
        return
    for lane, address in enumerate(addresses):
        value = builder.extract_element(lanes, lane_index(lane))
        store(builder, builder.zext(value, _BYTE) if kind == MASK else value, address)


def check_rows(context: Any, builder: Any, rows: Any, count: Any) -> None:
    """With NUMBA_BOUNDSCHECK=1, raises IndexError for a row, or any lane's, outside a table."""
    if context.enable_boundscheck:
        each = [rows]
        if isinstance(rows.type, ir.VectorType):
            each = [builder.extract_element(rows, lane_index(lane)) for lane in range(WIDTH)]
        for row in each:
            cgutils.do_boundscheck(context, builder, row, count)


def moved(builder: Any, addresses: list[Any], offset: int) -> list[Any]:
    return [builder.gep(address, [lane_index(offset)], True) for address in addresses]


def load(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.bitcast(address, kind.as_pointer()), align=1)


def store(builder: Any, value: Any, address: Any) -> None:
    builder.store(value, builder.bitcast(address, value.type.as_pointer()), align=1)
