"""Random numbers: wyrand, started from a hash of the seed and the game's number.

Its arithmetic is on 64-bit words that wrap round, and a word is held as a signed integer.
"""

from typing import Any

from llvmlite import ir

from unosim.engine.compiler.bits import I64, WORD, Set, count, nth, signed, times
from unosim.engine.compiler.kernels import Emitter, instruction, kernel
from unosim.engine.table.layout import CERTAIN, Table

I128 = ir.IntType(128)
STEP, SALT = signed(0x2D358DCCAA6C78A5), signed(0x8BB84B93962EACC9)
GOLDEN, MIX_A, MIX_B = signed(0x9E3779B97F4A7C15), signed(0xBF58476D1CE4E5B9), signed(0x94D049BB133111EB)


@instruction(lambda e, a, b: e.builder.add(a, b))
def plus(a: int, b: int) -> int:
    return signed(a + b)


def _product(e: Emitter, a: Any, b: Any) -> tuple[Any, Any]:
    """Return all 128 bits of the product, and the upper 64 of them."""
    product = e.builder.mul(e.builder.zext(a, I128), e.builder.zext(b, I128))
    return product, e.builder.lshr(product, I128(64))


@instruction(lambda e, a, b: e.builder.trunc(_product(e, a, b)[1], I64))
def scaled(bits: int, limit: int) -> int:
    """Turn random bits into a number from 0 to limit - 1. It is the product's upper word, and `times` has the rest."""
    return signed(((bits & WORD) * (limit & WORD)) >> 64)


@instruction(lambda e, a, b: e.builder.trunc(e.builder.xor(*_product(e, a, b)), I64))
def folded_product(a: int, b: int) -> int:
    return scaled(a, b) ^ times(a, b)


@instruction(lambda e, a, by: e.builder.xor(a, e.builder.lshr(a, by)))
def xorshift(a: int, by: int) -> int:
    return signed(a ^ ((a & WORD) >> by))


@kernel
def substream(stream: int, number: int) -> int:
    """Start a numbered stream within another. It is an output of splitmix64, so neighbours share nothing."""
    mixed = plus(stream, times(plus(number, 1), GOLDEN))
    mixed = times(xorshift(mixed, 30), MIX_A)
    mixed = times(xorshift(mixed, 27), MIX_B)
    return xorshift(mixed, 31)


@kernel
def random_bits(table: Table) -> int:
    """Each word is made one call ahead, so that a decision never waits for it."""
    bits, table.rng_state = table.next_bits, plus(table.rng_state, STEP)
    table.next_bits = folded_product(table.rng_state, table.rng_state ^ SALT)
    return bits


@kernel
def start_stream(table: Table, stream: int) -> None:
    table.rng_state = stream
    random_bits(table)


@kernel
def random_below(table: Table, limit: int) -> int:
    """Draw a number from 0 to limit - 1, each as likely as another to within limit / 2^64."""
    return scaled(random_bits(table), limit)


@kernel
def pick(table: Table, members: Set) -> int:
    """Draw a random member of a set that is not empty."""
    return nth(members, random_below(table, count(members)))


@kernel
def happens(table: Table, rate: int) -> bool:
    return rate != 0 and random_below(table, CERTAIN) < rate
