"""Counting what becomes of each card id: copies dealt, played and left."""

from typing import Annotated

from unosim.engine.compiler.bits import first, has, rest
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import hot_kernel
from unosim.engine.compiler.records import Array, Packed
from unosim.engine.table.layout import Table
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.seats import winners
from unosim.engine.table.sizes import CARD_IDS, Seats
from unosim.engine.tallies.counts import SEATS


class CardSums(Packed):
    """One card id, summed over the won games of a batch."""

    played: int
    played_squares: int
    left: int
    left_squares: int
    dealt_squares: int  # of each seat's copies
    dealt_to_winners: int  # partners too
    dealt_by_player: Annotated[Array[int], SEATS]


class CardBatch(Packed):
    cards: Annotated[Array[CardSums], CARD_IDS]


@hot_kernel
def count_cards_dealt(table: Table) -> None:
    for card_id in range(table.card_ids):
        clear(table.card_counts[card_id])
    for seat in range(table.players):
        hand = table.hands[seat]
        cards = hand.cards
        while cards:
            table.card_counts[side_in_play(table).card_id[first(cards)]].dealt[seat] += hand.copies[first(cards)]
            cards = rest(cards)


@hot_kernel
def count_cards_left(table: Table, losers: Seats) -> None:
    while losers:
        hand = table.hands[first(losers)]
        cards = hand.cards
        while cards:
            table.card_counts[side_in_play(table).card_id[first(cards)]].left += hand.copies[first(cards)]
            cards = rest(cards)
        losers = rest(losers)


@hot_kernel
def add_card_counts(table: Table, batch: CardBatch) -> None:
    """Add the counts of a won game to its batch."""
    for card_id in range(table.card_ids):
        counts, sums = table.card_counts[card_id], batch.cards[card_id]
        sums.played += counts.played
        sums.played_squares += counts.played * counts.played
        sums.left += counts.left
        sums.left_squares += counts.left * counts.left
        for seat in range(table.players):
            dealt = counts.dealt[seat]
            sums.dealt_squares += dealt * dealt
            sums.dealt_to_winners += dealt * has(winners(table), seat)
            sums.dealt_by_player[table.player_at[seat]] += dealt
