"""What only a studied game counts: its drama, and what becomes of each card id. It draws no random numbers."""

from typing import Annotated

from unosim.engine.compiler.bits import count, first, has, only, rest, select
from unosim.engine.compiler.blocks import clear, gather_first_fields, keep_highest, least, places_of, replace_at
from unosim.engine.compiler.kernels import hot_kernel, kernel
from unosim.engine.compiler.records import Array, Packed
from unosim.engine.table.layout import Table, follows_up
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.seats import winners
from unosim.engine.table.sizes import CARD_IDS, NOBODY, Cards, Seat, Seats
from unosim.engine.tallies.counts import SEATS


@kernel
def start_drama(table: Table) -> None:
    clear(table.drama)
    table.drama.last_leader = -1
    gather_first_fields(table.drama.beyond_one, table.hands, 1)


@kernel
def count_choices(table: Table, playable: Cards) -> None:
    """Count how many cards the seat can choose from, at the start of its turn."""
    table.counts.choice_turns += rest(playable) != 0
    table.counts.stuck_turns += playable == 0


@kernel
def end_wait(table: Table, seat: Seat) -> None:
    """The seat lays a card in this turn, or leaves the table."""
    counts, last_laid = table.counts, table.drama.last_laid
    counts.longest_wait = max(counts.longest_wait, counts.turns - last_laid[seat] - 1)
    last_laid[seat] = counts.turns


@kernel
def look_at_hands(table: Table, seat: Seat) -> None:
    """Compare the hands after a turn that does not win. In a plain turn, only a challenge changes another hand."""
    if table.winner != NOBODY:
        return
    counts, drama = table.counts, table.drama
    if follows_up(table) or table.challenges:
        gather_first_fields(drama.beyond_one, table.hands, 1)
    else:
        replace_at(drama.beyond_one, seat, table.hands[seat].size - 1)
    fewest = least(drama.beyond_one)
    leaders, on_one_card = places_of(drama.beyond_one, fewest), places_of(drama.beyond_one, 0)
    keep_highest(drama.most_behind, drama.beyond_one, fewest)
    counts.near_misses += count(drama.on_one_card & ~on_one_card & table.seated)
    drama.on_one_card = on_one_card

    leader = select(rest(leaders) == 0, leaders, 0)
    counts.lead_changes += (leader & ~drama.last_leader) != 0
    drama.led_for = select(leader == drama.leader, drama.led_for, 0) + 1
    drama.leader, drama.last_leader = leader, select(leader != 0, leader, drama.last_leader)


@kernel
def close_drama(table: Table) -> None:
    counts, drama, seats = table.counts, table.drama, table.seated
    while seats:
        counts.longest_wait = max(counts.longest_wait, counts.turns - drama.last_laid[first(seats)])
        seats = rest(seats)
    if table.winner != NOBODY:
        counts.comeback = drama.most_behind[table.winner]
        counts.final_lead = drama.led_for if drama.leader == only(table.winner) else 0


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
