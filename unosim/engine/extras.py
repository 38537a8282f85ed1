"""Slips and replays, which look in on almost every step of a turn, and which most games are without."""

from typing import Any

from llvmlite import ir

from unosim.engine.bits import rarely
from unosim.engine.compiling import field_pointer, instruction, kernel
from unosim.engine.table import WATCHED, Table


def _emit_extras(_: Any, builder: Any, table: Any) -> Any:
    value = builder.load(field_pointer(builder, table, Table, "extras", ir.IntType(64)))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@instruction(_emit_extras)
def extras(table: Table) -> int:
    """LLVM is told that this never changes. So where it is found to be 0, every later check of it vanishes."""
    return table.extras


@kernel
def is_watched(table: Table) -> bool:
    return rarely(extras(table) & WATCHED != 0)


@kernel
def slips_made(table: Table) -> int:
    return extras(table) & ~WATCHED
