"""What would add a check to almost every step of a turn, and most games are without.

`play_on` has a copy of the turn for each usual value of `extras`, and in each copy these checks are settled.
"""

from unosim.engine.compiler.bits import rarely
from unosim.engine.compiler.kernels import false_if_plain
from unosim.engine.table.layout import FOLLOW_UPS, SLIPS, STUDIED, WATCHED, Table


@false_if_plain
def has_extras(table: Table) -> bool:
    return table.extras != 0


@false_if_plain
def has_position(table: Table) -> bool:
    return rarely(table.has_position)


@false_if_plain
def is_watched(table: Table) -> bool:
    return rarely(table.extras & WATCHED != 0)


@false_if_plain
def has_slips(table: Table) -> bool:
    return rarely(table.extras & SLIPS != 0)


@false_if_plain
def follows_up(table: Table) -> bool:
    return table.extras & FOLLOW_UPS != 0


@false_if_plain
def has_jumps(table: Table) -> bool:
    return follows_up(table) and table.jumps != 0


@false_if_plain
def counts_drama(table: Table) -> bool:
    return table.extras & STUDIED != 0 and table.counts_drama


@false_if_plain
def counts_cards(table: Table) -> bool:
    return table.extras & STUDIED != 0 and table.card_ids != 0
