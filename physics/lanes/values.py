"""Choosing between values lane by lane, and asking about all the lanes at once."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from physics.lanes.arithmetic import MASK, WIDTH, Lanes, common_lanes, lane_index, lanes_of

Value = TypeVar("Value")


def where(condition: bool, then: Value, otherwise: Value) -> Value:
    """For numbers, conditions and vectors. Both sides are worked out."""
    return then if condition else otherwise


def is_not(condition: bool) -> bool:
    return not condition


def anywhere(condition: bool) -> bool:
    """Whether it holds in any lane: something that `if` can test."""
    return condition


def everywhere(condition: bool) -> bool:
    return condition


def as_bits(condition: bool) -> int:
    """Bit n is set if it holds in lane n."""
    return int(condition)


def greatest(count: int) -> int:
    """Of all the lanes."""
    return count


def compiled_as(function: Callable[..., Any], typer: Callable[..., Any]) -> Callable[..., Any]:
    """Decorates what emits the function's code. `typer` gives its result's type from its own."""
    type_callable(function)(lambda _: typer)
    return lower_builtin(function, types.VarArg(types.Any))  # type: ignore[no-any-return]


def _chosen_type(condition: Any, then: Any, otherwise: Any) -> Any:
    if isinstance(then, types.BaseNamedTuple):
        part = _chosen_type(condition, then[0], otherwise[0])
        return types.NamedUniTuple(part, len(then), then.instance_class)
    lanes = common_lanes(then, otherwise)
    is_plain = not any(isinstance(each, Lanes) for each in (condition, then, otherwise))
    return lanes.element if lanes and is_plain else lanes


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


@compiled_as(greatest, lambda count: types.int64)
def _greatest(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
    best, *others = (builder.extract_element(operands[0], lane_index(n)) for n in range(WIDTH))
    for other in others:
        best = builder.select(builder.icmp_signed(">", other, best), other, best)
    return best
