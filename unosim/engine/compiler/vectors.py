"""Arrays of 32-bit fixed-point numbers, a whole array at a time.

Integers give the same sums in any order and on any processor, which floats would not.
"""

import ctypes
from typing import Annotated, Any, TypeAlias

from llvmlite import ir

from unosim.engine.compiler.bits import I64, intrinsic
from unosim.engine.compiler.blocks import I16, I32
from unosim.engine.compiler.kernels import Emitter, instruction

Fixed: TypeAlias = Annotated[int, ctypes.c_int32]

FRACTION_BITS = 16
ONE = 1 << FRACTION_BITS
HALF = ONE >> 1


def _pointer(e: Emitter, array: Any) -> Any:
    address, ctype = array
    return e.builder.bitcast(address, ir.VectorType(I32, ctype._length_).as_pointer())


def _load(e: Emitter, array: Any) -> Any:
    return e.builder.load(_pointer(e, array), align=4)


def _store(e: Emitter, array: Any, lanes: Any) -> None:
    e.builder.store(lanes, _pointer(e, array), align=4)


def _wide(e: Emitter, lanes: Any) -> Any:
    return e.builder.sext(lanes, ir.VectorType(I64, lanes.type.count))


def _emit_add(e: Emitter, target: Any, left: Any, right: Any) -> None:
    _store(e, target, e.builder.add(_load(e, left), _load(e, right)))


@instruction(_emit_add)
def add(target: Any, left: Any, right: Any) -> None:
    target[:] = [a + b for a, b in zip(left, right, strict=True)]


def _emit_scale(e: Emitter, target: Any, source: Any, factor: Any) -> None:
    builder, lanes = e.builder, _load(e, source)
    one_lane = builder.insert_element(lanes.type(None), builder.trunc(factor, I32), I32(0))
    factors = _wide(e, builder.shuffle_vector(one_lane, one_lane, lanes.type(None)))
    products = builder.add(builder.mul(_wide(e, lanes), factors), factors.type(HALF))
    _store(e, target, builder.trunc(builder.ashr(products, factors.type(FRACTION_BITS)), lanes.type))


@instruction(_emit_scale)
def scale(target: Any, source: Any, factor: int) -> None:
    target[:] = [(number * factor + HALF) >> FRACTION_BITS for number in source]


def _emit_dot(e: Emitter, left: Any, right: Any) -> Any:
    products = e.builder.mul(_wide(e, _load(e, left)), _wide(e, _load(e, right)))
    total = intrinsic(e.builder, f"llvm.vector.reduce.add.v{products.type.count}i64", I64, products)
    return e.builder.ashr(total, I64(FRACTION_BITS))


@instruction(_emit_dot)
def dot(left: Any, right: Any) -> int:
    return int(sum(a * b for a, b in zip(left, right, strict=True)) >> FRACTION_BITS)


def _emit_keep_where_positive(e: Emitter, target: Any, tested: Any) -> None:
    lanes = _load(e, target)
    is_positive = e.builder.icmp_signed(">", _load(e, tested), lanes.type(None))
    _store(e, target, e.builder.select(is_positive, lanes, lanes.type(None)))


@instruction(_emit_keep_where_positive)
def keep_where_positive(target: Any, tested: Any) -> None:
    target[:] = [number if test > 0 else 0 for number, test in zip(target, tested, strict=True)]


def _emit_sum_rows(e: Emitter, target: Any, matrix: Any, rows: Any, count: Any) -> None:
    builder, before, kind = e.builder, e.builder.block, ir.VectorType(I32, target[1]._length_)
    loop, after = builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    place, so_far = builder.phi(I64), builder.phi(kind)
    row = builder.zext(builder.load(builder.gep(builder.bitcast(rows[0], I16.as_pointer()), [place])), I64)
    address = builder.gep(matrix[0], [builder.mul(row, I64(ctypes.sizeof(target[1])))])
    total, next_place = builder.add(so_far, _load(e, (address, target[1]))), builder.add(place, I64(1))
    for value, first, later in ((place, I64(0), next_place), (so_far, kind(None), total)):
        value.add_incoming(first, before)
        value.add_incoming(later, loop)
    builder.cbranch(builder.icmp_signed("<", next_place, count), loop, after)
    builder.position_at_end(after)
    _store(e, target, total)


@instruction(_emit_sum_rows)
def sum_rows(target: Any, matrix: Any, rows: Any, count: int) -> None:
    """Add up one or more rows of a matrix. A loop of `add` would keep the sum in memory, at thrice the time."""
    target[:] = [sum(column) for column in zip(*(matrix[row] for row in rows[:count]), strict=True)]
