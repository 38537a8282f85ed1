"""Arithmetic on 64-bit words that wraps round, as random number generators need. A word is held as a signed integer."""

from typing import Any

from llvmlite import ir

from unosim.engine.compiler.bits import I64, WORD
from unosim.engine.compiler.kernels import Emitter, instruction

I128 = ir.IntType(128)


def signed(number: int) -> int:
    return ((number & WORD) ^ (1 << 63)) - (1 << 63)


@instruction(lambda e, a, b: e.builder.add(a, b))
def plus(a: int, b: int) -> int:
    return signed(a + b)


@instruction(lambda e, a, b: e.builder.mul(a, b))
def times(a: int, b: int) -> int:
    return signed(a * b)


def _product(e: Emitter, a: Any, b: Any) -> tuple[Any, Any]:
    """Return all 128 bits of the product, and the upper 64 of them."""
    product = e.builder.mul(e.builder.zext(a, I128), e.builder.zext(b, I128))
    return product, e.builder.lshr(product, I128(64))


@instruction(lambda e, a, b: e.builder.trunc(_product(e, a, b)[1], I64))
def high_half(a: int, b: int) -> int:
    """Return the upper 64 bits of the product."""
    return signed(((a & WORD) * (b & WORD)) >> 64)


@instruction(lambda e, a, b: e.builder.trunc(e.builder.xor(*_product(e, a, b)), I64))
def folded_product(a: int, b: int) -> int:
    return high_half(a, b) ^ times(a, b)


@instruction(lambda e, a, by: e.builder.xor(a, e.builder.lshr(a, by)))
def xorshift(a: int, by: int) -> int:
    return signed(a ^ ((a & WORD) >> by))
