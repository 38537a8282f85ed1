"""What seats remember: what anyone at the table saw, and what one seat was shown."""

from unosim.cards import COLOURED, ZEROS, Card
from unosim.engine.bits import only
from unosim.engine.compiling import kernel
from unosim.engine.counts import SEATS
from unosim.engine.kinds import LANE, ONE_OF_EACH, colour_of, one_of
from unosim.engine.table import Hand, Seat, Table

MOST_COUNTED = 1023


@kernel
def remember_play(table: Table, seat: Seat, card: Card) -> None:
    hand = table.hands[seat]
    table.discarded += one_of(card)
    table.last_colour[seat] = colour_of(card)
    if hand.could_be & one_of(card) * LANE:
        hand.could_be -= one_of(card)
    if hand.shown:
        for other in range(SEATS):
            hand.shown_to[other] &= ~only(card)  # it may hold another copy, but nobody is sure


@kernel
def remember_draw(table: Table, hand: Hand) -> None:
    """A seat drew on its turn, so it seems to hold no card of the current colour."""
    hand.drew_on = table.colours
    hand.could_be = hand.could_be + ONE_OF_EACH & (COLOURED & ~table.colours & ZEROS) * MOST_COUNTED


@kernel
def remember_penalty(hand: Hand, cards: int) -> None:
    hand.could_be = hand.could_be + cards * ONE_OF_EACH & ONE_OF_EACH * MOST_COUNTED


@kernel
def show(hand: Hand, seat: Seat) -> None:
    hand.shown = True
    hand.shown_to[seat] = hand.cards


@kernel
def forget(hand: Hand) -> None:
    """Cards of this hand changed unseen."""
    hand.shown = False
    hand.could_be = hand.size * ONE_OF_EACH
    for seat in range(SEATS):
        hand.shown_to[seat] = 0
