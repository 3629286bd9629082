"""Eight 64-bit integers as one value in kernels. LLVM maps them to whatever vector unit the processor has."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any, Protocol, Self, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from crossgrid.grids.quadrants.quadrant import LANES
from crossgrid.runtime.compiled import Int64Array
from crossgrid.runtime.instructions import CACHE_LINE, INT, WORD, emit_prefetch

VECTOR = ir.VectorType(WORD, LANES)
INSTRUCTIONS = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.lshift: "shl",
    operator.rshift: "ashr",
}


class Lanes(Protocol):
    """The operators work lane by lane, and wrap. A whole number on the right stands for itself in each."""

    def __add__(self, other: Self | int) -> Self: ...
    def __sub__(self, other: Self | int) -> Self: ...
    def __mul__(self, other: Self | int) -> Self: ...
    def __and__(self, other: Self | int) -> Self: ...
    def __or__(self, other: Self | int) -> Self: ...
    def __lshift__(self, other: Self | int) -> Self: ...
    def __rshift__(self, other: Self | int) -> Self: ...


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(partial(models.PrimitiveModel, be_type=VECTOR))


def _emit_spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(VECTOR(None), value, INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT, LANES)(None))


def _define(function: Callable[..., Any], instruction: str) -> None:
    def typer(left: object, right: object) -> object:
        return _lanes if left == _lanes and (right == _lanes or isinstance(right, types.Integer)) else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if signature.args[1] != _lanes:
            right = _emit_spread(builder, context.cast(builder, right, signature.args[1], types.int64))
        return getattr(builder, instruction)(left, right)

    type_callable(function)(lambda context: typer)
    lower_builtin(function, _LanesType, types.Any)(emit)  # type: ignore[no-untyped-call]


for _function, _instruction in INSTRUCTIONS.items():
    _define(_function, _instruction)


def _emit_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    row = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [row])


def _load(_: object, rows: Any, row: Any) -> object:
    return _lanes(rows, row), lambda *call: call[1].load(_emit_address(*call), align=8)


def _foresee(_: object, rows: Any, row: Any) -> object:
    """Asks for a row to be brought into the cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        emit_prefetch(builder, builder.ptrtoint(_emit_address(context, builder, signature, values), WORD))

    return types.void(rows, row), emit


def _emit_word_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(data, [context.cast(builder, values[1], signature.args[1], types.int64)])


def _load_across(_: object, rows: Any, word: Any) -> object:
    """Eight words from anywhere in the rows, which are taken as one list."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _emit_word_address(context, builder, signature, values)
        return builder.load(builder.bitcast(address, VECTOR.as_pointer()), align=8)

    return _lanes(rows, word), emit


def _load_spread(_: object, rows: Any, word: Any) -> object:
    """One word of that list, in every lane."""
    return _lanes(rows, word), lambda *call: _emit_spread(call[1], call[1].load(_emit_word_address(*call)))


def _lane_numbers(_: object) -> object:
    return _lanes(), lambda *call: VECTOR(list(range(LANES)))


def _store(_: object, rows: Any, row: Any, value: Any) -> object:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _emit_address(context, builder, signature, values), align=8)

    return types.void(rows, row, value), emit


def _spread(_: object, value: object) -> object:
    return _lanes(types.int64), lambda context, builder, signature, values: _emit_spread(builder, values[0])


def _bits_set(_: object, value: Any) -> object:
    """The bitwise OR of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return reduce(builder.or_, (builder.extract_element(values[0], INT(lane)) for lane in range(LANES)))

    return types.int64(value), emit


load = cast(Callable[[Int64Array, int], Lanes], intrinsic(_load))
foresee = cast(Callable[[Int64Array, int], None], intrinsic(_foresee))
load_across = cast(Callable[[Int64Array, int], Lanes], intrinsic(_load_across))
load_spread = cast(Callable[[Int64Array, int], Lanes], intrinsic(_load_spread))
lane_numbers = cast(Callable[[], Lanes], intrinsic(_lane_numbers))
store = cast(Callable[[Int64Array, int, Lanes], None], intrinsic(_store))
spread = cast(Callable[[int], Lanes], intrinsic(_spread))
bits_set = cast(Callable[[Lanes], int], intrinsic(_bits_set))


def lane_rows(count: int, fill: int | None = None) -> Int64Array:
    """Room for `load` and `store`, with each row in one cache line."""
    room = np.empty((count + 1) * LANES, np.int64)
    if fill is not None:
        room.fill(fill)
    skipped = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[skipped : skipped + count * LANES].reshape(count, LANES)
