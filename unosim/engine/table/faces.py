"""Which side of the deck is in play, and what a piece of card shows."""

from unosim.engine.compiler.kernels import false_if_one_sided, kernel
from unosim.engine.table.layout import Table
from unosim.engine.table.side import SideRecord
from unosim.engine.table.sizes import NO_CARD, Card, Piece


@false_if_one_sided
def is_two_sided(table: Table) -> bool:
    return len(table.sides) > 1


@kernel
def side_number(table: Table) -> int:
    return table.side_up if is_two_sided(table) else 0


@kernel
def side_in_play(table: Table) -> SideRecord:
    return table.sides[side_number(table)]


@kernel
def face_of(table: Table, piece: Piece) -> Card:
    """In a two-sided deck each piece has a number of its own. In any other, a piece is just its kind."""
    return table.faces[table.side_up][piece] if is_two_sided(table) else piece


@kernel
def back_of(table: Table, piece: Piece) -> Card:
    return table.faces[table.side_up ^ 1][piece] if is_two_sided(table) else NO_CARD
