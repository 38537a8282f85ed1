"""Cards that an effect takes out of a hand: discarded, given to another seat, or taken by it."""

from unosim.engine.compiler.bits import first
from unosim.engine.compiler.kernels import cold_kernel
from unosim.engine.game.effects.swaps import choose_gift
from unosim.engine.game.knockouts import holds_too_many, knock_out
from unosim.engine.scripts.memory import remember_gift, remember_shed
from unosim.engine.table.events import EventKind, record_piece
from unosim.engine.table.hands import add_card, pull_at_random, remove_card
from unosim.engine.table.layout import Table
from unosim.engine.table.seats import has_left
from unosim.engine.table.sizes import Card, Cards, Seat


@cold_kernel
def discard_cards(table: Table, seat: Seat, cards: Cards, number: int, may_go_out: bool) -> None:
    """The cards go just under the top card."""
    hand = table.hands[seat]
    all_go = number >= hand.size and (may_go_out or hand.cards & ~cards != 0)  # then there is nothing to choose
    while number and hand.cards & cards and (may_go_out or hand.size > 1):
        card = first(hand.cards & cards) if all_go else choose_gift(table, seat, hand.cards & cards)
        piece = remove_card(table, hand, card)
        table.discards[table.discard_size] = table.discards[table.discard_size - 1]
        table.discards[table.discard_size - 1] = piece
        table.discard_size += 1
        hand.uncalled_pair = False
        if table.remembers:
            remember_shed(table, hand, card)
        record_piece(table, EventKind.DISCARDED, seat, piece, 0)
        number -= 1


@cold_kernel
def give_cards(table: Table, seat: Seat, other: Seat, number: int) -> None:
    """Give cards while the hand lasts. Its last card knocks nobody out."""
    hand = table.hands[seat]
    for _ in range(min(number, hand.size)):
        if not has_left(table, other):
            _hand_over(table, seat, other, choose_gift(table, seat, hand.cards), EventKind.GAVE)


@cold_kernel
def take_cards(table: Table, seat: Seat, other: Seat, number: int) -> None:
    """Take cards at random, but for the other seat's last."""
    hand = table.hands[other]
    for _ in range(min(number, hand.size - 1)):
        if not has_left(table, seat):
            _hand_over(table, other, seat, pull_at_random(table, hand, hand.cards), EventKind.ROBBED)


@cold_kernel
def _hand_over(table: Table, seat: Seat, other: Seat, card: Card, kind: int) -> None:
    hand, other_hand = table.hands[seat], table.hands[other]
    piece = remove_card(table, hand, card)
    add_card(table, other_hand, piece)
    hand.uncalled_pair = other_hand.uncalled_pair = False
    if table.remembers:
        remember_gift(table, seat, other, card)
    record_piece(table, kind, seat, piece, other)
    table.counts.biggest_hand = max(table.counts.biggest_hand, other_hand.size)
    if hand.size and holds_too_many(table, other_hand):
        knock_out(table, other)
