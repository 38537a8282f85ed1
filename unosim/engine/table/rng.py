"""Random numbers: wyrand, started from a hash of the seed and the game's number."""

from unosim.engine.compiler.bits import Set, count, nth
from unosim.engine.compiler.kernels import kernel
from unosim.engine.compiler.wrapping import folded_product, high_half, plus, signed, times, xorshift
from unosim.engine.table.layout import CERTAIN, Table

STEP, SALT = signed(0x2D358DCCAA6C78A5), signed(0x8BB84B93962EACC9)
GOLDEN, MIX_A, MIX_B = signed(0x9E3779B97F4A7C15), signed(0xBF58476D1CE4E5B9), signed(0x94D049BB133111EB)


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
def scaled(bits: int, limit: int) -> int:
    """Turn random bits into a number from 0 to limit - 1."""
    return high_half(bits, limit)


@kernel
def left_over(bits: int, limit: int) -> int:
    """Return the randomness that `scaled` did not use."""
    return times(bits, limit)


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
