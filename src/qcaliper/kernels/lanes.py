"""SIMD numbers for Numba: a `Lanes` value holds the same entry of several problems.

A kernel written with these reads like scalar code and solves one problem per lane. The vectors are
explicit in the generated code, so speed does not hang on the auto-vectoriser, and LLVM splits them
on processors with narrower registers. Lanes never mix: a result does not depend on its neighbours.

Real and complex lanes have ``+ - *``, division by a real, ``.real`` and ``.imag``; real ones also
have ``abs`` and comparisons, whose masks have ``&`` and ``|``. Python numbers are broadcast.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload_attribute,
    register_model,
    type_callable,
)

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
REGISTER_BYTES = 64 if "+avx512f" in _FEATURES else 32
_FUSE = ("contract",)


class Lanes(types.Type):
    """One register of real numbers or booleans, or two for complex numbers."""

    def __init__(self, precision: types.Float, kind: str = "real") -> None:
        self.precision, self.kind = precision, kind
        self.count = 8 * REGISTER_BYTES // precision.bitwidth
        super().__init__(f"Lanes({precision}, {kind})")

    def of_kind(self, kind: str) -> "Lanes":
        return Lanes(self.precision, kind)

    @property
    def register(self) -> ir.VectorType:
        real = ir.DoubleType() if self.precision == types.float64 else ir.FloatType()
        return ir.VectorType(ir.IntType(1) if self.kind == "mask" else real, self.count)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        layout = ir.ArrayType(lanes.register, 2) if lanes.kind == "complex" else lanes.register
        super().__init__(manager, lanes, layout)


class _Parts(NamedTuple):
    """The registers of a value while code is generated; `imag` is None if it is real."""

    real: ir.Value
    imag: ir.Value | None = None


def _split(context: Any, builder: ir.IRBuilder, value: Any, given: Any, like: Lanes) -> _Parts:
    if isinstance(given, Lanes):
        if given.kind != "complex":
            return _Parts(value)
        return _Parts(builder.extract_value(value, 0), builder.extract_value(value, 1))
    scalar = context.cast(builder, value, given, like.precision)
    empty = ir.Constant(like.of_kind("real").register, None)
    first = builder.insert_element(empty, scalar, ir.IntType(32)(0))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), like.count), None)
    return _Parts(builder.shuffle_vector(first, empty, everywhere))


def _imag(parts: _Parts) -> ir.Value:
    return ir.Constant(parts.real.type, None) if parts.imag is None else parts.imag


def _join(builder: ir.IRBuilder, parts: _Parts, result: Lanes) -> ir.Value:
    if result.kind != "complex":
        return parts.real
    return cgutils.pack_array(builder, [parts.real, _imag(parts)])


def convert(context: Any, builder: ir.IRBuilder, value: Any, given: Any, wanted: Lanes) -> ir.Value:
    """Generate the code that widens a number or real lanes to `wanted`."""
    return _join(builder, _split(context, builder, value, given, wanted), wanted)


def _result_type(operands: tuple[Any, ...], kind: str | None) -> Lanes | None:
    lanes = [operand for operand in operands if isinstance(operand, Lanes)]
    if len({operand.precision for operand in lanes}) != 1:
        return None
    is_complex = any(operand.kind == "complex" for operand in lanes)
    return lanes[0].of_kind(kind or ("complex" if is_complex else "real"))


def _code_generator(emit: Callable[..., _Parts]) -> Callable[..., ir.Value]:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        result = signature.return_type
        operands = zip(values, signature.args, strict=True)
        parts = [_split(context, builder, value, given, result) for value, given in operands]
        return _join(builder, emit(builder, *parts), result)

    return generate


def _unary(function: Any, emit: Callable[..., _Parts], kind: str | None = None) -> None:
    type_callable(function)(lambda _: lambda x: _result_type((x,), kind))
    lower_builtin(function, Lanes)(_code_generator(emit))


def _binary(functions: list[Any], emit: Callable[..., _Parts], kind: str | None = None) -> None:
    for function in functions:
        type_callable(function)(lambda _: lambda x, y: _result_type((x, y), kind))
        for operands in [(Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)]:
            lower_builtin(function, *operands)(_code_generator(emit))


def _negate(builder: ir.IRBuilder, x: _Parts) -> _Parts:
    return _Parts(*(builder.fneg(part) for part in x if part is not None))


def _add(builder: ir.IRBuilder, x: _Parts, y: _Parts) -> _Parts:
    real = builder.fadd(x.real, y.real, flags=_FUSE)
    if x.imag is None or y.imag is None:
        return _Parts(real, y.imag if x.imag is None else x.imag)
    return _Parts(real, builder.fadd(x.imag, y.imag, flags=_FUSE))


def _multiply(builder: ir.IRBuilder, x: _Parts, y: _Parts) -> _Parts:
    def scaled(factor: ir.Value, z: _Parts) -> _Parts:
        return _Parts(*(builder.fmul(factor, part, flags=_FUSE) for part in z if part is not None))

    if x.imag is None:
        return scaled(x.real, y)
    if y.imag is None:
        return scaled(y.real, x)
    i_times_y = _Parts(builder.fneg(y.imag), y.real)
    return _add(builder, scaled(x.real, y), scaled(x.imag, i_times_y))


def _divide(builder: ir.IRBuilder, x: _Parts, real: _Parts) -> _Parts:
    return _Parts(*(builder.fdiv(part, real.real) for part in x if part is not None))


def _conjugate(builder: ir.IRBuilder, x: _Parts) -> _Parts:
    return x if x.imag is None else _Parts(x.real, builder.fneg(x.imag))


def _llvm_function(name: str) -> Callable[..., _Parts]:
    def emit(builder: ir.IRBuilder, *operands: _Parts) -> _Parts:
        registers = [operand.real for operand in operands]
        vector = registers[0].type
        declared = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(vector, [vector] * len(registers)),
            f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}",
        )
        return _Parts(builder.call(declared, registers))

    return emit


def _comparison(symbol: str) -> Callable[..., _Parts]:
    return lambda builder, x, y: _Parts(builder.fcmp_ordered(symbol, x.real, y.real))


_unary(operator.neg, _negate)
_unary(abs, _llvm_function("fabs"))
_binary([operator.add, operator.iadd], _add)
_binary([operator.sub, operator.isub], lambda b, x, y: _add(b, x, _negate(b, y)))
_binary([operator.mul, operator.imul], _multiply)
_binary([operator.truediv], _divide)
_binary([operator.lt], _comparison("<"), "mask")
_binary([operator.gt], _comparison(">"), "mask")
_binary([operator.and_], lambda b, x, y: _Parts(b.and_(x.real, y.real)), "mask")
_binary([operator.or_], lambda b, x, y: _Parts(b.or_(x.real, y.real)), "mask")


def _call(emit: Callable[..., _Parts], *operands: Any, kind: str | None = None) -> Any:
    result = _result_type(operands, kind)
    return result and (result(*operands), _code_generator(emit))


@intrinsic
def sqrt(_: Any, x: Any) -> Any:
    return _call(_llvm_function("sqrt"), x)


@intrinsic
def copysign(_: Any, magnitude: Any, sign: Any) -> Any:
    return _call(_llvm_function("copysign"), magnitude, sign)


@intrinsic
def conj(_: Any, x: Any) -> Any:
    return _call(_conjugate, x)


@intrinsic
def abs2(_: Any, x: Any) -> Any:
    """The squared modulus."""
    return _call(lambda b, z: _multiply(b, z, _conjugate(b, z)), x, kind="real")


@intrinsic
def from_parts(_: Any, real: Any, imag: Any) -> Any:
    return _call(lambda _, x, y: _Parts(x.real, y.real), real, imag, kind="complex")


@intrinsic
def zero_like(_: Any, x: Any) -> Any:
    return _call(lambda _, z: _Parts(ir.Constant(z.real.type, None)), x)


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(builder: ir.IRBuilder, m: _Parts, x: _Parts, y: _Parts) -> _Parts:
        real = builder.select(m.real, x.real, y.real)
        return _Parts(real, builder.select(m.real, _imag(x), _imag(y)))

    return _call(emit, mask, chosen, otherwise)


@intrinsic
def any_lane(_: Any, mask: Any) -> Any:
    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        bits = builder.bitcast(values[0], ir.IntType(mask.count))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(mask), generate


@intrinsic
def _real_part(_: Any, x: Any) -> Any:
    return _call(lambda _, z: z, x, kind="real")


@intrinsic
def _imag_part(_: Any, x: Any) -> Any:
    return _call(lambda _, z: _Parts(_imag(z)), x, kind="real")


overload_attribute(Lanes, "real")(lambda x: lambda x: _real_part(x))
overload_attribute(Lanes, "imag")(lambda x: lambda x: _imag_part(x))
