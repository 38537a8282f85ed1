"""The engine's entry point: a range of games or matches, each from its own number alone."""

from unosim.engine.compiler.bits import rarely
from unosim.engine.compiler.calls import call, emit_call
from unosim.engine.compiler.kernels import instruction, kernel
from unosim.engine.game.game import play_game, play_on
from unosim.engine.game.match import play_match
from unosim.engine.table.layout import Table
from unosim.engine.table.rng import start_stream, substream
from unosim.engine.table.seats import seat_at_random, seat_in_order
from unosim.engine.tallies.counts import SEATS, Counts, Outcome
from unosim.engine.tallies.sheet import BATCHES, Sheet, save_game, tally
from unosim.engine.tallies.studied import add_card_counts
from unosim.strategy.lineup import Seating

SEATING_STREAM = -1  # apart from the deal's, so that the seating changes no deal
GO_ON = -1  # in place of a first number: play on the game that is on the table, and count nothing


def play_series(table: Table, sheet: Sheet, start: int, end: int, most_work: int) -> int:
    """Play from number `start` up to `end`, or until enough work is done. Returns the number not yet played."""
    if rarely(start == GO_ON):
        play_on(table)
        return end
    number, run = start, substream(0, table.seed)
    while number < end and sheet.work < most_work:
        deal = number // table.teams if rarely(table.seating == Seating.ROTATE) else number
        stream, batch = substream(run, deal), sheet.batches[deal & (BATCHES - 1)]
        if rarely(table.seating != Seating.FIXED or table.plays_matches):
            _take_seats(table, stream, number)
        if rarely(table.plays_matches):
            outcome, counts = play_match(table, stream), table.match_counts
            _tally_match_winners(counts, batch)
        else:
            start_stream(table, stream)
            table.setting.batch = deal & (BATCHES - 1)
            play_game(table)
            outcome, counts = table.outcome, table.counts
            _tally_winner(table, sheet, deal & (BATCHES - 1))
        tally(table, sheet, counts, outcome, number, batch)
        if rarely(table.saves_games):
            save_game(table, sheet.saved[number - start])
        number += 1
        if rarely(table.turn_limit == 0):  # the game was stopped
            break
    return number


@instruction(emit_call)
def call_engine(address: int, table: Table, sheet: Sheet, start: int, end: int, most_work: int) -> int:
    """Other entry points call `play_series` by its address."""
    return call(address, table, sheet, start, end, most_work)


@kernel
def _take_seats(table: Table, stream: int, number: int) -> None:
    start_stream(table, substream(stream, SEATING_STREAM))
    if table.seating == Seating.SHUFFLE:
        seat_at_random(table)
    else:
        seat_in_order(table, number % table.teams if table.seating == Seating.ROTATE else 0)


@kernel
def _tally_winner(table: Table, sheet: Sheet, batch_number: int) -> None:
    if table.outcome == Outcome.WON:
        batch = sheet.batches[batch_number]
        batch.wins_by_seat[table.winner] += 1
        batch.wins_by_player[table.player_at[table.winner]] += 1
        batch.last_standing += table.counts.last_standing
        if rarely(table.card_ids != 0):
            add_card_counts(table, sheet.card_batches[batch_number])


@kernel
def _tally_match_winners(counts: Counts, batch: Counts) -> None:
    for player in range(SEATS):
        batch.wins_by_seat[player] += counts.wins_by_seat[player]
        batch.wins_by_player[player] += counts.wins_by_player[player]
