"""Asks for the next vehicle's rows while this one is stepped: a large world outgrows the cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from physics.kernel import kernel
from physics.lanes.values import compiled_as
from physics.records import Rows
from physics.state import State

_LINE = 64  # bytes
_STAGES = 4


def fetch(table: Rows[Any], first: int, count: int, part: int, parts: int) -> None:
    """Starts loading one part of some rows. It changes nothing, so they need not exist."""


@compiled_as(fetch, lambda table, first, count, part, parts: types.none)
def _fetch(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    table, first, count, part, parts = operands
    rows = context.make_array(signature.args[0])(context, builder, table)
    start = builder.bitcast(builder.gep(rows.data, [first]), cgutils.voidptr_t)
    size = builder.mul(count, count.type(signature.args[0].dtype.size))
    line = size.type(_LINE)
    hints = [ir.IntType(32)(hint) for hint in (0, 2, 1)]  # to read, into the second level, data
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(hint.type for hint in hints)])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    low, high, stride = builder.mul(part, line), size, builder.mul(parts, line)
    with cgutils.for_range_slice(builder, low, high, stride) as (offset, _):
        builder.call(prefetch, [builder.gep(start, [offset]), *hints])
    return context.get_dummy_value()


@kernel
def look_ahead(state: State, stage: int) -> None:
    """A part at each of a substep's stages, as a processor drops requests that come in a burst.

    Bodies and groups go two ahead, since they say where the rest is.
    """
    clock = state.clock[0]
    row, part, parts = clock.row + 1, clock.substep * _STAGES + stage, clock.substeps * _STAGES
    if row >= clock.end_row or state.bodies[row].island == 0:
        return
    fetch(state.bodies, row + 1, 1, part, parts)
    fetch(state.groups, row + 1, 1, part, parts)
    group, cache = state.groups[row], state.bodies[row].ground_cache
    fetch(state.wheels, group.first_wheel, group.wheel_count, part, parts)
    for index in range(part, min(cache.count, len(cache.rows)), parts):
        fetch(state.tree.triangles, cache.rows[index], 1, 0, 1)
