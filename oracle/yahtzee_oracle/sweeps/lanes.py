"""A vector of doubles for kernels, with one lane for each card of a block.

Numba leaves loops this short unvectorised. Lanes have `+ - * // == <= >`, and a comparison gives
0 or 1 in each lane. Nothing is reordered or fused, so results are the same on every processor.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 16  # With more, a thread's tables outgrow the processor's second-level cache.
CACHE_LINE = 64

Lanes: TypeAlias = Any
Rows: TypeAlias = NDArray[np.float64]  # from `rows()`


def rows(count: int) -> Rows:
    """Room for so many vectors, none of which straddles more cache lines than it must."""
    room = np.zeros(count * LANES + CACHE_LINE)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + count * LANES].reshape(count, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_TYPE = _LanesType("Lanes")
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_ZEROS, _ONES = _VECTOR([0.0] * LANES), _VECTOR([1.0] * LANES)
register_model(_LanesType)(lambda manager, type: models.PrimitiveModel(manager, type, _VECTOR))


def _operator(function: Callable[..., Any], emit: Callable[..., Any]) -> None:
    type_callable(function)(lambda _: lambda a, b: _TYPE if a == b == _TYPE else None)
    lower_builtin(function, _TYPE, _TYPE)(lambda _, builder, __, args: emit(builder, *args))


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), _ONES, _ZEROS)


def _floor_divide(builder: Any, a: Any, b: Any) -> Any:
    type = ir.FunctionType(_VECTOR, [_VECTOR])
    floor = cgutils.get_or_insert_function(builder.module, type, f"llvm.floor.v{LANES}f64")
    return builder.call(floor, [builder.fdiv(a, b)])


_operator(operator.add, ir.IRBuilder.fadd)
_operator(operator.sub, ir.IRBuilder.fsub)
_operator(operator.mul, ir.IRBuilder.fmul)
_operator(operator.floordiv, _floor_divide)
_operator(operator.eq, _comparison("=="))
_operator(operator.le, _comparison("<="))
_operator(operator.gt, _comparison(">"))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


def _load(_: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _TYPE(rows, types.intp), emit


def _store(_: Any, rows: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(rows, types.intp, _TYPE), emit


def _every(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_ZEROS, args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _TYPE(types.float64), emit


def _where(_: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_unordered("!=", args[0], _ZEROS), *args[1:])

    return _TYPE(_TYPE, _TYPE, _TYPE), emit


load: Callable[[Rows, Any], Lanes] = intrinsic(_load)
store: Callable[[Rows, Any, Lanes], None] = intrinsic(_store)
every: Callable[[Any], Lanes] = intrinsic(_every)  # the same number in every lane
where: Callable[[Lanes, Lanes, Lanes], Lanes] = intrinsic(_where)
