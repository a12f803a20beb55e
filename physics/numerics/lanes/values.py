"""Choosing between values lane by lane, and asking about all the lanes at once.

Each function also takes NumPy arrays, as any number of lanes. So a kernel that is written with
these, in place of `min`, `max` and `math`, can be called from Python on arrays.
"""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.core.typing.templates import signature as signature_of
from numba.extending import lower_builtin

from physics.numerics.lanes.arithmetic import (
    FLOATS,
    INTS,
    MASK,
    WIDTH,
    Lanes,
    common_lanes,
    extreme,
    lane_index,
    lanes_of,
    llvm_function,
)

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)


def where(condition: bool, then: Value, otherwise: Value) -> Value:
    """For numbers, conditions and vectors. Both sides are worked out."""
    if not _is_array(condition):
        return then if condition else otherwise
    sides: Any = then, otherwise
    if isinstance(then, tuple):
        return type(then)(*(where(condition, *parts) for parts in zip(*sides, strict=True)))
    return cast(Value, np.where(condition, *sides))


def is_not(condition: bool) -> bool:
    return condition ^ True


def anywhere(condition: bool) -> bool:
    """Whether it holds in any lane: something that `if` can test."""
    return bool(np.any(condition)) if _is_array(condition) else condition


def everywhere(condition: bool) -> bool:
    return not anywhere(is_not(condition))


def as_bits(condition: bool) -> int:
    """Bit n is set if it holds in lane n."""
    return int(condition)


def greatest(count: int) -> int:
    """The largest of the lanes' values."""
    return int(np.max(count)) if _is_array(count) else count


def minimum(one: Number, two: Number) -> Number:
    return where(two < one, two, one)


def maximum(one: Number, two: Number) -> Number:
    return where(two > one, two, one)


def sqrt(x: float) -> float:
    return cast(float, np.sqrt(x)) if _is_array(x) else math.sqrt(x)


def copysign(size: float, sign: float) -> float:
    is_array = _is_array(size) or _is_array(sign)
    return cast(float, np.copysign(size, sign)) if is_array else math.copysign(size, sign)


def whole(x: float) -> int:
    """Rounded toward zero."""
    return cast(Any, x).astype(np.int64) if _is_array(x) else int(x)  # type: ignore[no-any-return]


def _is_array(value: object) -> bool:
    return isinstance(value, np.ndarray)


def compiled_as(function: Callable[..., Any], typer: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates what emits the function's code. `typer` gives its result's type from its own."""

    def generic(_: Any, operands: Any, keywords: Any) -> Any:
        result = None if keywords else typer(*operands)
        return None if result is None else signature_of(result, *operands)

    infer_global(function)(type(function.__name__, (AbstractTemplate,), {"generic": generic}))
    return lower_builtin(function, types.VarArg(types.Any))  # type: ignore[no-any-return]


def _common_type(*kinds: Any, others: tuple[Any, ...] = ()) -> Any:
    """What can hold all of `kinds`: lanes if any of them or of `others` are, else a number."""
    lanes = common_lanes(*kinds)
    is_plain = not any(isinstance(each, Lanes) for each in (*kinds, *others))
    return lanes.element if lanes and is_plain else lanes


def _compile_for_any(function: Callable[..., Any], emit: Callable[..., Any], least: Any) -> None:
    """For numbers and lanes, which are first made alike, and at least a `least`."""

    @compiled_as(function, lambda *kinds: _common_type(*kinds, least))
    def lower(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        kind, pairs = signature.return_type, zip(operands, signature.args, strict=True)
        alike = [context.cast(builder, *pair, kind) for pair in pairs]
        return emit(builder, lanes_of(kind) == FLOATS, *alike)


_compile_for_any(minimum, extreme("<"), types.int64)
_compile_for_any(maximum, extreme(">"), types.int64)
_compile_for_any(sqrt, llvm_function("sqrt"), types.float64)
_compile_for_any(copysign, llvm_function("copysign"), types.float64)


def _chosen_type(condition: Any, then: Any, otherwise: Any) -> Any:
    if isinstance(then, types.BaseNamedTuple):
        part = _chosen_type(condition, then[0], otherwise[0])
        return types.NamedUniTuple(part, len(then), then.instance_class)
    return _common_type(then, otherwise, others=(condition,))


@compiled_as(where, _chosen_type)
def _where(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    def choose(result: Any, kinds: Any, values: Any) -> Any:
        if not isinstance(result, types.BaseNamedTuple):
            pairs = zip(values, kinds, strict=True)
            return builder.select(operands[0], *(context.cast(builder, *p, result) for p in pairs))
        parts = [
            choose(part, [kind[i] for kind in kinds], [builder.extract_value(v, i) for v in values])
            for i, part in enumerate(result)
        ]
        return context.make_tuple(builder, result, parts)

    return choose(signature.return_type, signature.args[1:], operands[1:])


def _of_a_condition(result: Any) -> Callable[..., Any]:
    return lambda condition: (result or condition) if lanes_of(condition) == MASK else None


def mask_bits(builder: Any, condition: Any) -> Any:
    is_mask = isinstance(condition.type, ir.VectorType)
    return builder.bitcast(condition, ir.IntType(WIDTH)) if is_mask else condition


@compiled_as(is_not, _of_a_condition(None))
def _is_not(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return builder.not_(operands[0])


@compiled_as(anywhere, _of_a_condition(types.boolean))
def _anywhere(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    bits = mask_bits(builder, operands[0])
    return builder.icmp_unsigned("!=", bits, bits.type(0))


@compiled_as(everywhere, _of_a_condition(types.boolean))
def _everywhere(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    bits = mask_bits(builder, operands[0])
    return builder.icmp_unsigned("==", bits, bits.type(-1))


@compiled_as(as_bits, _of_a_condition(types.int64))
def _as_bits(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return builder.zext(mask_bits(builder, operands[0]), ir.IntType(64))


@compiled_as(whole, lambda x: INTS if x == FLOATS else types.int64)
def _whole(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    return builder.fptosi(operands[0], context.get_value_type(signature.return_type))


@compiled_as(greatest, lambda count: types.int64)
def _greatest(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    if signature.args[0] != INTS:
        return operands[0]
    best, *others = (builder.extract_element(operands[0], lane_index(n)) for n in range(WIDTH))
    for other in others:
        best = builder.select(builder.icmp_signed(">", other, best), other, best)
    return best
