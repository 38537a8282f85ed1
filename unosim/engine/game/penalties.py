"""Drawing penalty cards: for a chain, a challenge, a fine or an effect. What the stock cannot give is forgiven."""

from unosim.engine.compiler.bits import has
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.outcome import holds_too_many, is_over, knock_out
from unosim.engine.game.stock import has_card_for, take_from_stock
from unosim.engine.scripts.memory import remember_penalty
from unosim.engine.table.events import EventKind, record_event, record_piece
from unosim.engine.table.layout import Table
from unosim.engine.table.pieces import add_card
from unosim.engine.table.seats import has_left
from unosim.engine.table.side import UNTIL_COLOUR
from unosim.engine.table.sizes import Card, Cards, Seat
from unosim.engine.tallies.counts import Cause


@kernel
def draw_penalty(table: Table, seat: Seat, owed: int, cause: int) -> None:
    record_event(table, EventKind.OWES, seat, cause, owed)
    drawn = 0
    while drawn < owed and _can_take(table, seat, drawn):
        _take(table, seat, cause)
        drawn += 1
    _count_penalty(table, seat, drawn, cause)


@cold_kernel
def draw_rare_penalty(table: Table, seat: Seat, owed: int, cause: int) -> None:
    if not is_over(table) and not has_left(table, seat):
        draw_penalty(table, seat, owed, cause)


@cold_kernel
def draw_until(table: Table, seat: Seat, wanted: Cards, more: int, cause: int) -> None:
    """Draw until one of these cards has come, and then `more`."""
    if is_over(table) or has_left(table, seat):
        return
    record_event(table, EventKind.OWES, seat, cause, UNTIL_COLOUR)
    drawn, has_come = 0, False
    while (not has_come or more > 0) and _can_take(table, seat, drawn):
        more -= has_come
        has_come |= has(wanted, _take(table, seat, cause))
        drawn += 1
    _count_penalty(table, seat, drawn, cause)


@kernel
def _can_take(table: Table, seat: Seat, drawn: int) -> bool:
    """A last card may have left the seat with too many already. It is knocked out only by taking another."""
    return not (holds_too_many(table, table.hands[seat]) and drawn != 0) and has_card_for(table, seat)


@kernel
def _take(table: Table, seat: Seat, cause: int) -> Card:
    piece = take_from_stock(table)
    card = add_card(table, table.hands[seat], piece)
    record_piece(table, EventKind.TOOK, seat, piece, cause)
    return card


@kernel
def _count_penalty(table: Table, seat: Seat, drawn: int, cause: int) -> None:
    counts, hand = table.counts, table.hands[seat]
    counts.biggest_hand = max(counts.biggest_hand, hand.size)
    counts.penalty_cards += drawn
    counts.penalty_cards_by_seat[seat] += drawn
    counts.penalty_cards_by_cause[cause] += drawn
    if cause <= Cause.CHALLENGE:
        counts.biggest_penalty = max(counts.biggest_penalty, drawn)
    if table.remembers:
        remember_penalty(hand, drawn)
    if drawn and holds_too_many(table, hand):
        knock_out(table, seat)
