"""Named tuples of tables that kernels pass by address.

Numba would pass seven words for each array in one, to every kernel, and keep them all in registers
or on the stack, which makes calls and compiling slow.
"""

from typing import Any

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from physics.numerics.fingerprint import type_name
from physics.numerics.layout import Layout


class _Reference(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"{target.instance_class.__name__}_{type_name(target)}")


def by_reference(tables: Layout) -> Layout:
    """Declares a named tuple that only Python makes. Kernels read its members, by name."""
    typeof_impl.register(tables)(
        lambda value, _: _Reference(types.NamedTuple([*map(typeof, value)], tables))
    )
    return tables


@register_model(_Reference)
class _ReferenceModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, cgutils.voidptr_t)


@unbox(_Reference)  # type: ignore[untyped-decorator]
def _unbox(kind: _Reference, given: Any, c: Any) -> Any:
    """Onto the stack of the entry kernel's wrapper, which outlasts the call."""
    native = c.unbox(kind.target, given)
    address = cgutils.alloca_once_value(c.builder, native.value)
    return NativeValue(
        c.builder.bitcast(address, cgutils.voidptr_t), native.is_error, native.cleanup
    )


@infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:
        return dict(zip(kind.target.fields, kind.target, strict=True)).get(name)


@lower_getattr_generic(_Reference)  # type: ignore[untyped-decorator]
def _member(context: Any, builder: Any, kind: _Reference, address: Any, name: str) -> Any:
    start = builder.bitcast(address, context.get_value_type(kind.target).as_pointer())
    return _load(builder, cgutils.gep_inbounds(builder, start, 0, kind.target.fields.index(name)))


def _load(builder: Any, address: Any) -> Any:
    """Word by word, each marked as constant, so that no write to a table makes it load again."""
    kind = address.type.pointee
    if not isinstance(kind, ir.Aggregate):
        word = builder.load(address)
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
        return word
    value = kind(ir.Undefined)
    for index in range(len(kind.elements)):
        part = _load(builder, cgutils.gep_inbounds(builder, address, 0, index))
        value = builder.insert_value(value, part, index)
    return value
