"""The stock: shuffled as it is drawn from, and made again from the discards."""

from unosim.engine.compiler.bits import rarely
from unosim.engine.compiler.blocks import copy_items
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.outcome import give_up
from unosim.engine.scripts.memory import forget_discards, remember_discard
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.layout import Table
from unosim.engine.table.rng import random_below
from unosim.engine.table.sizes import NO_CARD, NOBODY, Card, Piece, Seat
from unosim.engine.tallies.counts import Outcome
from unosim.rules.keys import EmptyStock


@kernel
def take_at(table: Table, place: int, size: int) -> Piece:
    """Take a card out of a stock of this size. The last card fills its place."""
    piece = table.stock[place]
    table.stock[place] = table.stock[size - 1]
    return piece


@kernel
def take_from_stock(table: Table) -> Piece:
    """Take a random card of a stock that is not empty."""
    size = table.stock_size
    table.stock_size = size - 1
    return take_at(table, random_below(table, size), size)


@kernel
def put_back(table: Table, piece: Piece) -> None:
    table.stock[table.stock_size] = piece
    table.stock_size += 1


@kernel
def discard(table: Table, piece: Piece, card: Card) -> None:
    table.discards[table.discard_size] = piece
    table.discard_size += 1
    table.top = card


@kernel
def can_draw(table: Table) -> bool:
    reshuffles = table.rules.draw_empty_stock == EmptyStock.RESHUFFLE
    return (table.stock_size > 0) | (reshuffles & (table.discard_size + table.set_aside_size > 1))


@kernel
def has_card_for(table: Table, seat: Seat) -> bool:
    """A card is due. Returns whether the stock has one, if need be after a reshuffle."""
    return not rarely(table.stock_size == 0) or _reshuffle(table, seat)


@cold_kernel
def _reshuffle(table: Table, seat: Seat) -> bool:
    if not can_draw(table):
        record_event(table, EventKind.NOTHING_TO_DRAW, seat, NO_CARD, 0)
        if table.rules.draw_empty_stock == EmptyStock.VOID and not table.after_last_card:
            give_up(table, Outcome.VOID)
        return False
    table.stock_size = table.discard_size - 1
    copy_items(table.stock, table.discards, 0, table.stock_size)
    table.discards[0] = table.discards[table.stock_size]
    for place in range(table.set_aside_size):
        put_back(table, table.set_aside[place])
    table.discard_size, table.set_aside_size = 1, 0
    forget_discards(table)
    remember_discard(table, table.top)
    table.counts.reshuffles += 1
    record_event(table, EventKind.RESHUFFLED, NOBODY, NO_CARD, table.stock_size)
    return True
