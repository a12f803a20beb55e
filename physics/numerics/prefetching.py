"""Asks the processor for rows ahead of their use: a large world outgrows its cache."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from physics.numerics.lanes.values import compiled_as
from physics.numerics.packs.fields import pack_start, parts
from physics.numerics.packs.kinds import WORD_BYTES, PacksType
from physics.numerics.packs.table import Packs
from physics.numerics.records import Rows

_LINE = 64  # bytes


def prefetch(
    table: Rows[Any] | Packs[Any], first: int, count: int, share: int, shares: int, word: int = 0
) -> None:
    """Starts loading one of several equal shares of some rows, which need not exist.

    Of packs, it takes `count` words, from `word`, of the one that has row `first`.
    """


@compiled_as(prefetch, lambda table, first, count, share, shares, word=None: types.none)
def _prefetch(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    kind, (table, first, count, share, shares, *word) = signature.args[0], operands
    if isinstance(kind, PacksType):
        start = pack_start(builder, kind, parts(builder, table)[0], first)
        for skipped in word:
            start = builder.gep(start, [builder.mul(skipped, skipped.type(WORD_BYTES))])
        size = builder.mul(count, count.type(WORD_BYTES))
    else:
        rows = context.make_array(kind)(context, builder, table)
        start = builder.bitcast(builder.gep(rows.data, [first]), cgutils.voidptr_t)
        size = builder.mul(count, count.type(kind.dtype.size))
    line = size.type(_LINE)
    hints = [ir.IntType(32)(hint) for hint in (0, 2, 1)]  # to read, into the second level, data
    call = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(hint.type for hint in hints)])
    function = cgutils.get_or_insert_function(builder.module, call, "llvm.prefetch.p0")
    low, stride = builder.mul(share, line), builder.mul(shares, line)
    with cgutils.for_range_slice(builder, low, size, stride) as (offset, _):
        builder.call(function, [builder.gep(start, [offset]), *hints])
    return context.get_dummy_value()
