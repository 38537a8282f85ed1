"""Counting the drama of a game. It draws no random numbers, so it changes no game."""

from unosim.engine.compiler.bits import count, first, only, rest, select
from unosim.engine.compiler.blocks import clear, gather_first_fields, keep_highest, least, places_of, replace_at
from unosim.engine.compiler.kernels import kernel
from unosim.engine.table.extras import follows_up
from unosim.engine.table.layout import Table
from unosim.engine.table.sizes import NOBODY, Cards, Seat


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
