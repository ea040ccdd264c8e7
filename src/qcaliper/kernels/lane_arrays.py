"""Arrays of SIMD numbers: NumPy owns the memory, and kernels index it through `lanes`.

The last axis of the NumPy array counts lanes. In a complex array each entry stores its real parts
and then its imaginary parts, so only real arrays can also be indexed as ordinary NumPy arrays.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from qcaliper.kernels.lanes import REGISTER_BYTES, Lanes, convert

_CACHE_LINE = 64


def lane_count(dtype: Any) -> int:
    """How many problems of this precision are solved at once."""
    return REGISTER_BYTES // np.finfo(dtype).dtype.itemsize


def lane_array(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """A zeroed array with one more axis for the lanes, aligned to a cache line."""
    shape = (*shape, lane_count(dtype))
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, offset=-memory.ctypes.data % _CACHE_LINE)


class LaneView(types.Type):
    """A pointer to lanes and the strides of all axes but the last: no bounds, no wraparound."""

    def __init__(self, entry: Lanes, ndim: int) -> None:
        self.entry, self.ndim = entry, ndim
        super().__init__(f"LaneView({entry}, {ndim})")

    def indexed_by(self, index: Any) -> Any:
        """An entry if every axis is indexed, and otherwise a view of the axes that remain."""
        remaining = self.ndim - (len(index) if isinstance(index, types.BaseTuple) else 1)
        return LaneView(self.entry, remaining) if remaining else self.entry


@register_model(LaneView)
class _LaneViewModel(models.StructModel):
    def __init__(self, manager: Any, view: LaneView) -> None:
        strides = [(f"stride{axis}", types.intp) for axis in range(view.ndim - 1)]
        super().__init__(manager, view, [("data", types.CPointer(view.entry)), *strides])


@intrinsic
def lanes(_: Any, array: Any) -> Any:
    """View an array from `lane_array`, or a slice of its first axis, as SIMD numbers."""
    is_complex = isinstance(array.dtype, types.Complex)
    entry = Lanes(array.dtype.underlying_float, "complex") if is_complex else Lanes(array.dtype)

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        source = context.make_array(array)(context, builder, values[0])
        strides: list[ir.Value] = []
        for length in reversed(cgutils.unpack_tuple(builder, source.shape)[1:-1]):
            strides.insert(0, builder.mul(length, strides[0]) if strides else length)
        data = builder.bitcast(source.data, context.get_value_type(types.CPointer(entry)))
        return cgutils.make_anonymous_struct(builder, [data, *strides])

    return LaneView(entry, array.ndim - 1)(array), generate


@intrinsic
def prefetch(_: Any, view: Any, index: Any) -> Any:
    """Start loading an entry from main memory. An index past the end does no harm."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        address = builder.gep(builder.extract_value(values[0], 0), [values[1]])
        pointer, integer = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, integer, integer, integer])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, to_second_level, as_data = map(integer, (0, 2, 1))
        builder.call(
            function, [builder.bitcast(address, pointer), for_reading, to_second_level, as_data]
        )
        return context.get_dummy_value()

    return types.none(view, types.intp), generate


def _locate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> list[ir.Value]:
    """The address that an index selects, followed by the strides that it leaves."""
    view, index = signature.args[:2]
    data, *strides = cgutils.unpack_tuple(builder, values[0], view.ndim)
    if isinstance(index, types.BaseTuple):
        given = list(zip(cgutils.unpack_tuple(builder, values[1]), index, strict=True))
    else:
        given = [(values[1], index)]
    for axis, (value, kind) in enumerate(given):
        position = context.cast(builder, value, kind, types.intp)
        offset = builder.mul(position, strides[axis]) if axis < len(strides) else position
        data = builder.gep(data, [offset], inbounds=True)
    return [data, *strides[len(given) :]]


@type_callable(operator.getitem)
def _type_getitem(_: Any) -> Any:
    return lambda view, index: view.indexed_by(index) if isinstance(view, LaneView) else None


@type_callable(operator.setitem)
def _type_setitem(_: Any) -> Any:
    return lambda view, index, value: types.none if isinstance(view, LaneView) else None


@lower_builtin(operator.getitem, LaneView, types.Any)
def _getitem(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    located = _locate(context, builder, signature, values)
    if isinstance(signature.return_type, LaneView):
        return cgutils.make_anonymous_struct(builder, located)
    return builder.load(located[0], align=REGISTER_BYTES)


@lower_builtin(operator.setitem, LaneView, types.Any, types.Any)
def _setitem(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    view, _, given = signature.args
    address = _locate(context, builder, signature, values)[0]
    builder.store(convert(context, builder, values[2], given, view.entry), address, REGISTER_BYTES)
    return context.get_dummy_value()
