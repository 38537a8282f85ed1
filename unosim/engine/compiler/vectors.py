"""Arrays of 32-bit fixed-point numbers, a whole array at a time.

Integers give the same sums in any order and on any processor, which floats would not.
"""

import ctypes
from typing import Annotated, Any, TypeAlias

from llvmlite import ir

from unosim.engine.compiler.bits import I64, intrinsic
from unosim.engine.compiler.blocks import I32, in_every_lane
from unosim.engine.compiler.kernels import Emitter, instruction, kernel

Fixed: TypeAlias = Annotated[int, ctypes.c_int32]

FRACTION_BITS = 16
ONE = 1 << FRACTION_BITS
HALF = ONE >> 1
FEW = 8  # numbers, which fit one of the processor's vectors


@kernel
def product(a: int, b: int) -> int:
    return (a * b + HALF) >> FRACTION_BITS


def _load(e: Emitter, array: Any, lanes: int = 0) -> Any:
    address, ctype = array
    kind = ir.VectorType(I32, lanes or ctype._length_)
    return e.builder.load(e.builder.bitcast(address, kind.as_pointer()), align=4)


def _store(e: Emitter, array: Any, lanes: Any) -> None:
    e.builder.store(lanes, e.builder.bitcast(array[0], lanes.type.as_pointer()), align=4)


def _add(e: Emitter, target: Any, lanes: Any) -> None:
    _store(e, target, e.builder.add(_load(e, target, lanes.type.count), lanes))


def _emit_zeros_like(e: Emitter, array: Any) -> Any:
    kind = ir.VectorType(I32, array[1]._length_)
    with e.builder.goto_entry_block():
        room = e.builder.alloca(kind)
    e.builder.store(kind(None), room)
    return e.builder.bitcast(room, e.result_type)


@instruction(_emit_zeros_like)
def zeros_like(array: Any) -> Any:
    """Make an array that lasts until the calling kernel returns. Unlike a record's field, it can stay in registers."""
    return type(array)()


@instruction(lambda e, target, source: _add(e, target, _load(e, source)))
def add(target: Any, source: Any) -> None:
    target[:] = [a + b for a, b in zip(target, source, strict=True)]


def _emit_add_first(e: Emitter, target: Any, source: Any, count: Any) -> None:
    with e.builder.if_else(e.builder.icmp_signed("<=", count, I64(FEW))) as branches:
        for branch, lanes in zip(branches, (FEW, source[1]._length_), strict=True):
            with branch:
                _add(e, target, _load(e, source, lanes))


@instruction(_emit_add_first)
def add_first(target: Any, source: Any, count: int) -> None:
    """Add at least the first so many numbers. The others must not matter."""
    target[:count] = [a + b for a, b in zip(target[:count], source, strict=False)]


def _emit_add_scaled(e: Emitter, target: Any, source: Any, factor: Any) -> None:
    builder, lanes, wide = e.builder, _load(e, source), ir.VectorType(I64, source[1]._length_)
    factors = in_every_lane(e, factor, lanes.type)
    products = builder.add(builder.mul(builder.sext(lanes, wide), builder.sext(factors, wide)), wide(HALF))
    _add(e, target, builder.trunc(builder.ashr(products, wide(FRACTION_BITS)), lanes.type))


@instruction(_emit_add_scaled)
def add_scaled(target: Any, source: Any, factor: int) -> None:
    add(target, [product(number, factor) for number in source])


def _even_and_odd(e: Emitter, array: Any) -> list[Any]:
    """Widen the numbers where they lie, which takes no shuffle."""
    pairs = e.builder.bitcast(_load(e, array), ir.VectorType(I64, array[1]._length_ // 2))
    return [e.builder.ashr(words, pairs.type(32)) for words in (e.builder.shl(pairs, pairs.type(32)), pairs)]


def _emit_dot(e: Emitter, left: Any, right: Any) -> Any:
    sums = e.builder.add(*map(e.builder.mul, _even_and_odd(e, left), _even_and_odd(e, right)))
    total = intrinsic(e.builder, f"llvm.vector.reduce.add.v{sums.type.count}i64", I64, sums)
    return e.builder.ashr(total, I64(FRACTION_BITS))


@instruction(_emit_dot)
def dot(left: Any, right: Any) -> int:
    return int(sum(a * b for a, b in zip(left, right, strict=True)) >> FRACTION_BITS)


def _emit_keep_positive(e: Emitter, target: Any, tested: Any) -> None:
    lanes = _load(e, target)
    is_positive = e.builder.icmp_signed(">", _load(e, tested), lanes.type(None))
    _store(e, target, e.builder.select(is_positive, lanes, lanes.type(None)))


@instruction(_emit_keep_positive)
def keep_positive(target: Any, tested: Any) -> None:
    """Keep the numbers at whose places `tested` is above 0, and clear the others."""
    target[:] = [number if test > 0 else 0 for number, test in zip(target, tested, strict=True)]
