"""What seats remember: what anyone at the table saw, and what one seat was shown."""

from unosim.engine.compiler.bits import only_card, rarely
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import kernel
from unosim.engine.table.layout import Hand, Table
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.side import ONE_OF_EACH, reaching, without
from unosim.engine.table.sizes import Card, Seat
from unosim.engine.tallies.counts import SEATS


@kernel
def remember_discard(table: Table, card: Card) -> None:
    side = side_in_play(table)
    table.discarded += side.one_of[card]
    table.discarded_symbols[side.symbol[card]] += 1


@kernel
def forget_discards(table: Table) -> None:
    table.discarded = side_in_play(table).head_start
    clear(table.discarded_symbols)


@kernel
def remember_shed(table: Table, hand: Hand, card: Card) -> None:
    """Everyone saw this card go from the hand to the discards."""
    remember_discard(table, card)
    if table.guesses_colours:
        used_up = side_in_play(table).one_of[card] & reaching(hand.could_be, 1)
        hand.could_be -= used_up | reaching(hand.could_be, hand.size + 1)
    if rarely(hand.shown):
        for other in range(SEATS):
            hand.shown_to[other] &= ~only_card(card)  # it may hold another copy, but nobody is sure


@kernel
def remember_draw(table: Table, hand: Hand) -> None:
    """A seat drew on its turn, so it seems to hold no card of the current colour."""
    hand.drew_on = table.colours
    if table.guesses_colours:
        hand.could_be = without(side_in_play(table), hand.could_be + ONE_OF_EACH, table.colours)


@kernel
def remember_penalty(hand: Hand, cards: int) -> None:
    hand.could_be += cards * ONE_OF_EACH


@kernel
def remember_gift(table: Table, giver: Seat, taker: Seat, card: Card) -> None:
    """Only the two of them saw the card."""
    given_from, given_to = table.hands[giver], table.hands[taker]
    still_known = given_from.shown_to[taker] & ~only_card(card)
    clear(given_from.shown_to)
    given_from.shown_to[taker] = still_known
    given_from.could_be -= reaching(given_from.could_be, given_from.size + 1)
    remember_penalty(given_to, 1)
    given_to.shown = True
    given_to.shown_to[giver] |= only_card(card)


@kernel
def remember_shown_card(hand: Hand, card: Card) -> None:
    hand.shown = True
    for seat in range(SEATS):
        hand.shown_to[seat] |= only_card(card)


@kernel
def remember_backs(hand: Hand) -> None:
    """The hand was turned over, and everyone had seen its backs."""
    hand.shown, hand.drew_on, hand.could_be = True, 0, hand.by_colour
    for seat in range(SEATS):
        hand.shown_to[seat] = hand.cards


@kernel
def show(hand: Hand, seat: Seat) -> None:
    hand.shown = True
    hand.shown_to[seat] = hand.cards


@kernel
def forget(hand: Hand) -> None:
    """Cards of this hand changed unseen."""
    hand.shown = False
    hand.could_be = hand.size * ONE_OF_EACH
    clear(hand.shown_to)
