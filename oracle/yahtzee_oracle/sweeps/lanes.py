"""A SIMD vector of doubles for kernels, since Numba leaves loops this short unvectorised.

A kernel works on a *block* of `LANES` positions at once, one in each lane of the vector. Vectors
have `+ - * // == <= >`, and a comparison gives 0 or 1 in each lane. Nothing is reordered or fused,
so results are the same on every processor.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from yahtzee_oracle.sweeps.availability import importing_numba

with importing_numba():
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16  # With more, a thread's tables outgrow the processor's second-level cache.
CACHE_LINE = 64

Lanes: TypeAlias = Any
Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.uint32]
Flags: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = Floats  # one vector in each row, for `load` and `store`
Table: TypeAlias = Floats  # whole blocks of columns, for `read` and `write`


def empty(*shape: int) -> Floats:
    """An array that starts on a cache line, so that vectors straddle no more than they must."""
    room = np.empty(prod(shape) + CACHE_LINE)
    start = -room.__array_interface__["data"][0] % CACHE_LINE // room.itemsize
    return room[start : start + prod(shape)].reshape(shape)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_TYPE, _INDEX = _LanesType("Lanes"), types.intp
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
    floor = builder.module.declare_intrinsic(f"llvm.floor.v{LANES}f64", (), type)
    return builder.call(floor, [builder.fdiv(a, b)])


_operator(operator.add, ir.IRBuilder.fadd)
_operator(operator.sub, ir.IRBuilder.fsub)
_operator(operator.mul, ir.IRBuilder.fmul)
_operator(operator.floordiv, _floor_divide)
_operator(operator.eq, _comparison("=="))
_operator(operator.le, _comparison("<="))
_operator(operator.gt, _comparison(">"))


def _address(
    context: Any, builder: Any, type: Any, array: Any, row: Any, column: Any = None
) -> Any:
    fields = context.make_array(type)(context, builder, array)
    if column is None:
        offset = builder.mul(row, row.type(LANES))
    else:
        offset = builder.add(builder.mul(row, builder.extract_value(fields.shape, 1)), column)
    return builder.bitcast(builder.gep(fields.data, [offset]), _VECTOR.as_pointer())


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature.args[0], *args), align=8)


def _emit_store(context: Any, builder: Any, signature: Any, args: Any) -> None:
    builder.store(args[-1], _address(context, builder, signature.args[0], *args[:-1]), align=8)


def _load(_: Any, rows: Any, row: Any) -> Any:
    return _TYPE(rows, _INDEX), _emit_load


def _store(_: Any, rows: Any, row: Any, lanes: Any) -> Any:
    return types.void(rows, _INDEX, _TYPE), _emit_store


def _read(_: Any, table: Any, row: Any, column: Any) -> Any:
    return _TYPE(table, _INDEX, _INDEX), _emit_load


def _write(_: Any, table: Any, row: Any, column: Any, lanes: Any) -> Any:
    return types.void(table, _INDEX, _INDEX, _TYPE), _emit_store


def _broadcast(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_ZEROS, args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _TYPE(types.float64), emit


def _where(_: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_unordered("!=", args[0], _ZEROS), *args[1:])

    return _TYPE(_TYPE, _TYPE, _TYPE), emit


def _maximum(_: Any, a: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _TYPE(_TYPE, _TYPE), emit


def _any_lane(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_unordered("!=", args[0], _ZEROS), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_TYPE), emit


def _pointer_to(_: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), emit


pointer_to: Callable[[NDArray[Any]], Any] = intrinsic(_pointer_to)
load: Callable[[Rows, Any], Lanes] = intrinsic(_load)  # a whole row
store: Callable[[Rows, Any, Lanes], None] = intrinsic(_store)
read: Callable[[Table, Any, Any], Lanes] = intrinsic(_read)  # from this row and column on
write: Callable[[Table, Any, Any, Lanes], None] = intrinsic(_write)
broadcast: Callable[[Any], Lanes] = intrinsic(_broadcast)  # the same number in every lane
where: Callable[[Lanes, Lanes, Lanes], Lanes] = intrinsic(_where)
maximum: Callable[[Lanes, Lanes], Lanes] = intrinsic(_maximum)
any_lane: Callable[[Lanes], bool] = intrinsic(_any_lane)  # whether some lane is not zero
