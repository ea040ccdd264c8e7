"""Passing a named tuple of arrays between compiled functions as one pointer.

Numba passes a tuple field by field, and an array as about nine words. For a solver's whole state
that is hundreds of arguments a call, which slows the calls and doubles the time to compile.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
)


class Reference(types.Type):
    """Reads like the named tuple that it points to. Tuples inside are references too."""

    def __init__(self, target: types.BaseNamedTuple) -> None:
        self.target = target
        super().__init__(f"Reference({target})")

    def field_type(self, name: str) -> types.Type:
        field = self.target[self.target.fields.index(name)]
        return Reference(field) if isinstance(field, types.BaseNamedTuple) else field


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        super().__init__(
            manager, reference, manager[reference.target].get_value_type().as_pointer()
        )


@intrinsic
def by_reference(_: Any, fields: Any) -> Any:
    """A reference to a named tuple, valid until the calling function returns."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return cgutils.alloca_once_value(builder, values[0])

    return Reference(fields)(fields), generate


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> types.Type | None:
        return reference.field_type(name) if name in reference.target.fields else None


@lower_getattr_generic(Reference)
def _read_field(
    context: Any, builder: ir.IRBuilder, reference: Reference, pointer: ir.Value, name: str
) -> ir.Value:
    address = cgutils.gep_inbounds(builder, pointer, 0, reference.target.fields.index(name))
    return address if isinstance(reference.field_type(name), Reference) else builder.load(address)
