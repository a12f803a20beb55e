"""The numba type of four numbers side by side, and its operators, each one LLVM instruction."""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_cast, models, register_model

WIDTH = 4


class Lanes(types.Type):  # type: ignore[misc]
    """A plain number converts to it, by filling every lane."""

    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")

    def unify(self, context: Any, other: Any) -> Any:
        return common_lanes(self, other)

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if common_lanes(self, other) == self else None


MASK, INTS, FLOATS = Lanes(types.boolean), Lanes(types.int64), Lanes(types.float64)
_LLVM_ELEMENTS = {MASK: ir.IntType(1), INTS: ir.IntType(64), FLOATS: ir.DoubleType()}


def lanes_of(kind: Any) -> Lanes | None:
    if isinstance(kind, Lanes):
        return kind
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return INTS
    return {types.boolean: MASK, types.float64: FLOATS}.get(types.unliteral(kind))


def common_lanes(*kinds: Any) -> Lanes | None:
    """The lanes that can hold all of these; None if there are none."""
    found = set(map(lanes_of, kinds))
    return found.pop() if len(found) == 1 else FLOATS if found == {INTS, FLOATS} else None


def llvm_type(lanes: Lanes) -> Any:
    return ir.VectorType(_LLVM_ELEMENTS[lanes], WIDTH)


def lane_index(lane: int) -> Any:
    return ir.Constant(ir.IntType(32), lane)


def shuffled(builder: Any, one: Any, two: Any, order: list[int]) -> Any:
    indices = ir.Constant(ir.VectorType(ir.IntType(32), len(order)), order)
    return builder.shuffle_vector(one, two, indices)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, llvm_type(lanes))


def _fill(context: Any, builder: Any, given: Any, lanes: Lanes, value: Any) -> Any:
    value = context.cast(builder, value, given, lanes.element)
    first = builder.insert_element(llvm_type(lanes)(ir.Undefined), value, lane_index(0))
    return shuffled(builder, first, first, [0] * WIDTH)


for _plain in (types.Number, types.Boolean, types.IntEnumMember):
    lower_cast(_plain, Lanes)(_fill)
lower_cast(INTS, FLOATS)(lambda _, builder, __, to, value: builder.sitofp(value, llvm_type(to)))


def _define(
    functions: tuple[Any, ...], emit: Callable[..., Any], takes: Lanes | None, gives: Lanes | None
) -> None:
    """Operands are made alike first, or made `takes`. With no `gives`, the result is like them."""

    def generic(_: Any, operands: tuple[Any, ...], __: Any) -> Any:
        if not any(isinstance(operand, Lanes) for operand in operands):
            return None
        lanes = common_lanes(*operands, takes or operands[0])
        return (gives or lanes)(*[lanes] * len(operands)) if lanes else None

    def lower(_: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return emit(builder, signature.args[0] == FLOATS, *operands)

    for function in functions:
        infer_global(function)(type("LaneOperator", (AbstractTemplate,), {"generic": generic}))
        lower_builtin(function, Lanes, types.VarArg(Lanes))(lower)


def _instruction(on_floats: str, on_integers: str) -> Callable[..., Any]:
    return lambda builder, is_float, *operands: getattr(
        builder, on_floats if is_float else on_integers
    )(*operands)


def _comparison(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, is_float: bool, one: Any, two: Any) -> Any:
        on_floats = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
        return (on_floats if is_float else builder.icmp_signed)(symbol, one, two)

    return emit


def extreme(symbol: str) -> Callable[..., Any]:
    def emit(builder: Any, is_float: bool, best: Any, *others: Any) -> Any:
        for other in others:  # in Python's order, so that NaN behaves as it does there
            best = builder.select(_comparison(symbol)(builder, is_float, other, best), other, best)
        return best

    return emit


def llvm_function(name: str) -> Callable[..., Any]:
    def emit(builder: Any, _: bool, *operands: Any) -> Any:
        number = operands[0].type
        suffix = f"v{WIDTH}f64" if isinstance(number, ir.VectorType) else "f64"
        kind = ir.FunctionType(number, [number] * len(operands))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.{suffix}")
        return builder.call(function, operands)

    return emit


_define((operator.add, operator.iadd), _instruction("fadd", "add"), INTS, None)
_define((operator.sub, operator.isub), _instruction("fsub", "sub"), INTS, None)
_define((operator.mul, operator.imul), _instruction("fmul", "mul"), INTS, None)
_define((operator.truediv, operator.itruediv), _instruction("fdiv", ""), FLOATS, None)
_define((operator.neg,), _instruction("fneg", ""), FLOATS, None)
_define((operator.and_, operator.iand), _instruction("", "and_"), MASK, None)
_define((operator.or_, operator.ior), _instruction("", "or_"), MASK, None)
_define((min,), extreme("<"), INTS, None)
_define((max,), extreme(">"), INTS, None)
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _define((getattr(operator, _name),), _comparison(_symbol), INTS, MASK)
for _function, _name in ((abs, "fabs"), (math.sqrt, "sqrt"), (math.copysign, "copysign")):
    _define((_function,), llvm_function(_name), FLOATS, None)
