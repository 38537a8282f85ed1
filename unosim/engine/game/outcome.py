"""How a game ends, what the hands that are left are worth, and how a seat with too many cards is knocked out."""

from unosim.engine.compiler.bits import count, has, only, rarely, rest
from unosim.engine.compiler.blocks import clear, weighted_sum
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.layout import Hand, Table, counts_cards, counts_drama, follows_up
from unosim.engine.table.pieces import list_hand, side_in_play
from unosim.engine.table.seats import end_turn, next_seat, opponents, others, sit_down
from unosim.engine.table.sizes import NO_CARD, NOBODY, Seat
from unosim.engine.tallies.counts import SEATS, Outcome
from unosim.engine.tallies.studied import count_cards_left, end_wait


@kernel
def is_over(table: Table) -> bool:
    return table.outcome != Outcome.PLAYING


@kernel
def give_up(table: Table, outcome: int) -> None:
    """End a game that cannot go on. If a seat is out already, it stands as won."""
    table.outcome = outcome if table.winner == NOBODY else Outcome.WON


@kernel
def next_place(table: Table) -> int:
    """Return the place of the next seat to go out. Seats that are knocked out take places from the bottom."""
    return table.players - count(table.seated | table.knocked_out) + 1


@hot_kernel
def declare_winner(table: Table, winner: Seat) -> None:
    """The points are taken now. Those who win by being the last at the table count none for their own cards."""
    table.winner = winner
    counts, together = table.counts, table.spare_hand
    for card in range(len(together.copies)):
        copies = 0
        for seat in range(SEATS):  # a fixed count lets the sums stay in registers, and empty seats hold nothing
            copies += table.hands[seat].copies[card]
        together.copies[card] = copies
    counts.points = _points_in(table, together) + counts.knockouts * table.rules.score_knockout
    if table.breaks_down or table.plays_matches:
        for seat in range(table.players):
            hand = table.hands[seat]
            points = table.rules.score_knockout if has(table.knocked_out, seat) else _points_in(table, hand)
            counts.points_left_by_player[table.player_at[seat]] = points
    if counts_cards(table):
        count_cards_left(table, table.seated & ~table.partners[winner] & ~only(winner))


@kernel
def _points_in(table: Table, hand: Hand) -> int:
    return 0 if table.counts.last_standing else weighted_sum(hand.copies, side_in_play(table).points)


@kernel
def holds_too_many(table: Table, hand: Hand) -> bool:
    return follows_up(table) and rarely(hand.size >= table.knockout_at) and not table.after_last_card


@cold_kernel
def knock_out(table: Table, seat: Seat) -> None:
    counts, hand = table.counts, table.hands[seat]
    counts.place_by_seat[seat] = table.players - counts.knockouts
    counts.knockouts += 1
    if counts_drama(table):
        end_wait(table, seat)
    table.set_aside_size = list_hand(table, hand, table.set_aside, table.set_aside_size)
    clear(hand)
    record_event(table, EventKind.KNOCKED_OUT, seat, NO_CARD, counts.place_by_seat[seat])
    table.knocked_out |= only(seat)
    sit_down(table, others(table, seat))
    if table.to_play == seat:
        end_turn(table, seat)
    survivor = next_seat(table, seat)
    if table.winner == NOBODY and not opponents(table, survivor):
        counts.last_standing = 1
        declare_winner(table, survivor)
    if counts.last_standing or not rest(table.seated):
        table.outcome = Outcome.WON
