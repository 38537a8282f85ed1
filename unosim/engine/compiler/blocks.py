"""Whole records and arrays at once.

Fractions are 32-bit fixed-point numbers, which unlike floats give the same sums in any order and on any processor.
"""

import ctypes
from typing import Annotated, Any, TypeAlias

from llvmlite import ir

from unosim.engine.compiler.bits import I1, I64, intrinsic
from unosim.engine.compiler.kernels import Emitter, instruction, kernel

I16, I32 = ir.IntType(16), ir.IntType(32)
Fixed: TypeAlias = Annotated[int, ctypes.c_int32]

FRACTION_BITS = 16
ONE = 1 << FRACTION_BITS
HALF = ONE >> 1
FEW = 8  # numbers, which fit one of the processor's vectors


def _emit_clear(e: Emitter, block: Any) -> None:
    address, ctype = block
    memset = e.builder.module.declare_intrinsic("llvm.memset", [address.type, I64])
    e.builder.call(memset, [address, ir.IntType(8)(0), I64(ctypes.sizeof(ctype)), I1(0)])


@instruction(_emit_clear)
def clear(block: Any) -> None:
    """Fill a record or an array with zeros."""
    ctypes.memset(ctypes.addressof(block), 0, ctypes.sizeof(block))


def _emit_copy(e: Emitter, target: Any, source: Any, start: Any, items: Any) -> None:
    builder, item_size = e.builder, I64(ctypes.sizeof(target[1]._type_))
    addresses = [builder.gep(address, [builder.mul(start, item_size)]) for address, _ in (target, source)]
    memcpy = builder.module.declare_intrinsic("llvm.memcpy", [addresses[0].type, addresses[1].type, I64])
    builder.call(memcpy, [*addresses, builder.mul(items, item_size), I1(0)])


@instruction(_emit_copy)
def copy_items(target: Any, source: Any, start: int, items: int) -> None:
    """Copy a stretch of one array to the same place in another."""
    target[start : start + items] = source[start : start + items]


def _emit_copy_record(e: Emitter, target: Any, source: Any) -> None:
    memcpy = e.builder.module.declare_intrinsic("llvm.memcpy", [target[0].type, source[0].type, I64])
    e.builder.call(memcpy, [target[0], source[0], I64(min(map(ctypes.sizeof, (target[1], source[1])))), I1(0)])


@instruction(_emit_copy_record)
def copy_record(target: Any, source: Any) -> None:
    """Copy what two records share. They have one layout, or one extends the other."""
    ctypes.memmove(ctypes.addressof(target), ctypes.addressof(source), min(map(ctypes.sizeof, (target, source))))


def _load(e: Emitter, array: Any, lanes: int = 0) -> Any:
    """Load an array, or its first so many numbers, as one vector."""
    address, ctype = array
    kind = ir.VectorType(ir.IntType(8 * ctypes.sizeof(ctype._type_)), lanes or ctype._length_)
    return e.builder.load(e.builder.bitcast(address, kind.as_pointer()), align=2)


def _store(e: Emitter, array: Any, lanes: Any) -> None:
    e.builder.store(lanes, e.builder.bitcast(array[0], lanes.type.as_pointer()), align=2)


def _in_every_lane(e: Emitter, number: Any, kind: Any) -> Any:
    one_lane = e.builder.insert_element(kind(ir.Undefined), e.builder.trunc(number, kind.element), I32(0))
    return e.builder.shuffle_vector(one_lane, one_lane, ir.VectorType(I32, kind.count)(None))


def _emit_gather(e: Emitter, target: Any, records: Any, less: Any) -> None:
    builder, (address, ctype), kind = e.builder, records, ir.VectorType(I16, target[1]._length_)
    lanes = kind(None)
    for place in range(ctype._length_):
        field = builder.gep(address, [I64(place * ctypes.sizeof(ctype._type_))])
        lanes = builder.insert_element(lanes, builder.load(builder.bitcast(field, I16.as_pointer())), I32(place))
    _store(e, target, builder.sub(lanes, _in_every_lane(e, less, kind)))


@instruction(_emit_gather)
def gather_first_fields(target: Any, records: Any, less: int) -> None:
    """Fill an array of 16-bit numbers with each record's first field, or 0, less this much.

    Numbers that are stored one by one would stall the processor when they are next read as a vector.
    """
    fields = [ctypes.c_uint16.from_buffer(record).value for record in records]
    target[:] = [field - less for field in fields + [0] * (len(target) - len(fields))]


def _emit_replace(e: Emitter, numbers: Any, place: Any, number: Any) -> None:
    builder, old = e.builder, _load(e, numbers)
    is_place = builder.icmp_unsigned("==", old.type(list(range(old.type.count))), _in_every_lane(e, place, old.type))
    _store(e, numbers, builder.select(is_place, _in_every_lane(e, number, old.type), old))


@instruction(_emit_replace)
def replace_at(numbers: Any, place: int, number: int) -> None:
    """Set one of an array of 16-bit numbers, but store them all as a vector."""
    numbers[place] = number


def _emit_least(e: Emitter, numbers: Any) -> Any:
    builder, lanes = e.builder, _load(e, numbers)
    if "+sse4.1" not in e.cpu_features:
        return builder.zext(intrinsic(builder, "llvm.vector.reduce.umin.v16i16", I16, lanes), I64)
    low, high = (builder.shuffle_vector(lanes, lanes, ir.VectorType(I32, 8)([*range(at, at + 8)])) for at in (0, 8))
    lower = builder.select(builder.icmp_unsigned("<", low, high), low, high)
    found = intrinsic(builder, "llvm.x86.sse41.phminposuw", lower.type, lower)  # LLVM does not find it by itself
    return builder.zext(builder.extract_element(found, I32(0)), I64)


@instruction(_emit_least)
def least(numbers: Any) -> int:
    """Return the least in an array of sixteen 16-bit numbers."""
    return int(min(numbers))


def _emit_places_of(e: Emitter, numbers: Any, number: Any) -> Any:
    lanes = _load(e, numbers)
    found = e.builder.icmp_unsigned("==", lanes, _in_every_lane(e, number, lanes.type))
    return e.builder.zext(e.builder.bitcast(found, ir.IntType(lanes.type.count)), I64)


@instruction(_emit_places_of)
def places_of(numbers: Any, number: int) -> int:
    """Return the set of places that hold this number."""
    return sum(1 << place for place, held in enumerate(numbers) if held == number)


def _emit_keep_highest(e: Emitter, highest: Any, numbers: Any, less: Any) -> None:
    builder, old, new = e.builder, _load(e, highest), _load(e, numbers)
    new = builder.sub(new, _in_every_lane(e, less, new.type))
    _store(e, highest, builder.select(builder.icmp_unsigned(">", new, old), new, old))


@instruction(_emit_keep_highest)
def keep_highest(highest: Any, numbers: Any, less: int) -> None:
    """Raise each of `highest` to the number at its place, less this much."""
    highest[:] = [max(old, new - less) for old, new in zip(highest, numbers, strict=True)]


def _emit_weighted_sum(e: Emitter, numbers: Any, weights: Any) -> Any:
    builder, kind = e.builder, ir.VectorType(I32, numbers[1]._length_)
    products = builder.mul(*(builder.sext(_load(e, array), kind) for array in (numbers, weights)))
    return builder.sext(intrinsic(builder, f"llvm.vector.reduce.add.v{kind.count}i32", I32, products), I64)


@instruction(_emit_weighted_sum)
def weighted_sum(numbers: Any, weights: Any) -> int:
    """Both arrays hold numbers of 15 bits, and the sum has at most 31."""
    return int(sum(number * weight for number, weight in zip(numbers, weights, strict=True)))


@kernel
def product(a: int, b: int) -> int:
    return (a * b + HALF) >> FRACTION_BITS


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
    factors = _in_every_lane(e, factor, lanes.type)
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
