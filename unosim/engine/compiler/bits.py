"""Sets as bit masks, of cards or of seats. The bit tricks stay behind these names."""

from typing import Any, TypeVar

from llvmlite import ir

from unosim.engine.compiler.kernels import Emitter, instruction, kernel
from unosim.engine.compiler.records import Mask

Set = TypeVar("Set", bound=int)
"""A set of one word, or a `Mask`, which in the large build has two."""

I1, I64 = ir.IntType(1), ir.IntType(64)
WORD = (1 << 64) - 1
SLOW_PDEP = ("bdver4", "znver1", "znver2")  # these AMD cores run it in microcode


def intrinsic(builder: Any, name: str, result_type: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result_type, [value.type for value in values])
    return builder.call(builder.module.globals.get(name) or ir.Function(builder.module, kind, name), values)


@instruction(lambda e, condition: intrinsic(e.builder, "llvm.expect.i1", I1, condition, I1(0)))
def rarely(condition: bool) -> bool:
    """Return the condition, and tell the compiler to keep what it guards out of the ordinary turn."""
    return condition


def _emit_select(e: Emitter, condition: Any, if_so: Any, otherwise: Any) -> Any:
    chosen = e.builder.select(condition, if_so, otherwise)
    chosen.set_metadata("unpredictable", e.builder.module.add_metadata([]))
    return chosen


@instruction(_emit_select)
def select(condition: bool, if_so: Set, otherwise: Set) -> Set:
    """Choose without a branch, for conditions that depend on the cards: the processor would guess them wrong."""
    return if_so if condition else otherwise


@instruction(lambda e, a, b: intrinsic(e.builder, "llvm.smin.i64", I64, a, b))
def smaller(a: int, b: int) -> int:
    """`min` is compiled to this, since Numba's own takes long to compile."""
    return min(a, b)


@instruction(lambda e, a, b: intrinsic(e.builder, "llvm.smax.i64", I64, a, b))
def larger(a: int, b: int) -> int:
    return max(a, b)


def signed(number: int) -> int:
    return ((number & WORD) ^ (1 << 63)) - (1 << 63)


@instruction(lambda e, a, b: e.builder.mul(a, b))
def times(a: int, b: int) -> int:
    """Multiply words, and wrap round."""
    return signed(a * b)


def _emit_only(e: Emitter, member: Any) -> Any:
    builder, kind = e.builder, e.result_type
    if kind == I64:
        return builder.shl(I64(1), member)
    bit = builder.zext(builder.shl(I64(1), builder.and_(member, I64(63))), kind)  # a two-word shift is slow
    return _emit_select(e, builder.icmp_unsigned("<", member, I64(64)), bit, builder.shl(bit, kind(64)))


@instruction(_emit_only)
def only(member: int) -> int:
    """Make the set of one seat, or of anything else that fits a word."""
    return 1 << member


@instruction(_emit_only)
def only_card(member: int) -> Mask:
    return 1 << member


def _emit_has(e: Emitter, members: Any, member: Any) -> Any:
    builder = e.builder
    if members.type != I64:
        low, high = (builder.trunc(word, I64) for word in (members, builder.lshr(members, members.type(64))))
        members = _emit_select(e, builder.icmp_unsigned("<", member, I64(64)), low, high)
        member = builder.and_(member, I64(63))
    return builder.trunc(builder.lshr(members, member), I1)


@instruction(_emit_has)
def has(members: Set, member: int) -> bool:
    return bool((members >> member) & 1)


@instruction(lambda e, members: e.builder.trunc(e.builder.ctpop(members), I64))
def count(members: Set) -> int:
    return members.bit_count()


@instruction(lambda e, members: e.builder.trunc(e.builder.cttz(members, I1(1)), I64))
def first(members: Set) -> int:
    """Return the lowest member of a set that is not empty."""
    return (members & -members).bit_length() - 1


@instruction(lambda e, members: e.builder.xor(e.builder.ctlz(members, I1(1)), I64(63)))
def last(members: int) -> int:
    return members.bit_length() - 1


@instruction(lambda e, members: e.builder.and_(members, e.builder.sub(members, members.type(1))))
def rest(members: Set) -> Set:
    """Return all but the lowest member."""
    return members & (members - 1)  # type: ignore[return-value]


@instruction(
    lambda e, members, start: e.builder.trunc(e.builder.lshr(members, e.builder.zext(start, members.type)), I64)
)
def word_at(members: Set, start: int) -> int:
    """Return the 64 bits from this one on."""
    return (members >> start) & WORD


@instruction(lambda e, members: I1(members.type.width > 64))
def _has_two_words(members: Set) -> bool:
    return members > WORD


def _has_fast_pdep(e: Emitter) -> bool:
    return "+bmi2" in e.cpu_features and e.cpu not in SLOW_PDEP


@instruction(lambda e: I1(_has_fast_pdep(e)))
def _can_deposit() -> bool:
    return False


@instruction(
    lambda e, bits, members: (
        intrinsic(e.builder, "llvm.x86.bmi.pdep.64", I64, bits, members) if _has_fast_pdep(e) else I64(0)
    )
)
def _deposit(bits: int, members: int) -> int:
    raise NotImplementedError("only a processor with fast pdep gets here")


@kernel
def _nth_in_word(members: int, n: int) -> int:
    if _can_deposit():
        return first(_deposit(only(n), members))
    members = rest(members) if n > 0 else members  # sets are small, so two steps without a branch mostly do
    members = rest(members) if n > 1 else members
    for _ in range(2, n):
        members = rest(members)
    return first(members)


@kernel
def nth(members: Set, n: int) -> int:
    """Return the member that has n lower ones."""
    low = word_at(members, 0)
    if not _has_two_words(members):
        return _nth_in_word(low, n)
    is_low = n < count(low)
    word, n = select(is_low, low, word_at(members, 64)), select(is_low, n, n - count(low))
    return _nth_in_word(word, n) + select(is_low, 0, 64)
