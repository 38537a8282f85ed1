"""Knockouts: a seat that holds too many cards leaves the table."""

from unosim.engine.compiler.bits import only, rarely, rest
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.outcome import declare_winner
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.extras import counts_drama, follows_up
from unosim.engine.table.hands import list_hand
from unosim.engine.table.layout import Hand, Table
from unosim.engine.table.seats import end_turn, next_seat, opponents, others, sit_down
from unosim.engine.table.sizes import NO_CARD, NOBODY, Seat
from unosim.engine.tallies.counts import Outcome
from unosim.engine.tallies.drama import end_wait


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
