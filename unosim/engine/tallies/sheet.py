"""The sheet on which one call of the engine adds up its games or matches, in integers alone."""

import ctypes
from typing import Annotated, TypeAlias, cast

from unosim.engine.compiler.bits import only, rarely
from unosim.engine.compiler.kernels import cold_kernel, instruction, kernel
from unosim.engine.compiler.records import Array, Packed, Record, build_of, struct_of
from unosim.engine.table.layout import Table
from unosim.engine.tallies.counts import MEANS, METRICS, USUAL_MEANS, USUAL_METRICS, Counts, CountsByNumber, Outcome
from unosim.engine.tallies.studied import CardBatch

BATCHES = 128
BINS = 1 << 18  # the last one holds every value from there up
LONGEST_SLOT = (BINS - 2) // 60  # in minutes, as the bins are seconds
MAX_AT_ONCE = 1 << 18  # games or matches

# A square can pass 64 bits, so its sum is kept in digits of this many bits, each with room to add up.
DIGIT_BITS = 20
DIGITS = 3

Histogram: TypeAlias = Annotated[Array[Annotated[int, ctypes.c_uint32]], BINS + 80]  # staggered, to share the cache


class SavedGame(Packed):
    outcome: int
    winner_seat: int
    winner_player: int
    winning_teams: int  # a set, as a match can be tied
    events: int  # `Table.event_count` after it
    metrics: Annotated[Array[int], METRICS]


class Sheet(Record):
    """One call's tally. Only won games count, but in `void` and `unfinished`."""

    work: int
    first_void: int
    first_unfinished: int
    most: Annotated[Array[int], METRICS]
    most_at: Annotated[Array[int], METRICS]
    squares: Annotated[Array[Annotated[Array[int], MEANS]], 2 * DIGITS - 1]
    batches: Annotated[Array[Counts], BATCHES]
    histogram: Annotated[Array[Histogram], METRICS]
    card_batches: Annotated[Array[CardBatch], BATCHES]
    saved: Annotated[Array[SavedGame], MAX_AT_ONCE]


@instruction(lambda _, counts: counts)
def row(counts: Counts) -> CountsByNumber:
    """Read the same memory by number."""
    struct = struct_of(CountsByNumber, build_of(counts))
    return cast(CountsByNumber, struct.from_buffer(counts))  # type: ignore[arg-type]


@kernel
def tally(table: Table, sheet: Sheet, counts: Counts, outcome: int, number: int, batch: Counts) -> None:
    sheet.work += 1 + counts.turns + counts.cards_played + counts.cards_drawn + counts.penalty_cards
    if rarely(outcome != Outcome.WON):
        _tally_lost(sheet, outcome, number, batch)
        return
    batch.won += 1
    every_bit = _add_to_histograms(sheet, counts, number, 0, USUAL_METRICS)
    # Where the other metrics are always 0, the first won game holds their records, and `Tally` fills their histograms.
    if table.counts_rare_metrics or rarely(sheet.most[METRICS - 1] < 0):
        every_bit |= _add_to_histograms(sheet, counts, number, USUAL_METRICS, METRICS)
    if rarely(table.breaks_down or every_bit >> DIGIT_BITS != 0):  # no breakdown exceeds its metric
        _add_in_full(sheet, counts, batch)
        return
    for column in range(USUAL_MEANS):
        value = _digit(row(counts).columns[column], 0)  # it is all of it, and a short number is quicker to square
        row(batch).columns[column] += value
        sheet.squares[0][column] += value * value


@kernel
def _add_to_histograms(sheet: Sheet, counts: Counts, number: int, start: int, end: int) -> int:
    """Add a range of metrics, and return every bit that any of them has."""
    every_bit = 0
    for metric in range(start, end):
        value = row(counts).columns[metric]
        every_bit |= value
        sheet.histogram[metric][min(value, BINS - 1)] += 1
        if rarely(value > sheet.most[metric]):
            sheet.most[metric], sheet.most_at[metric] = value, number
    return every_bit


@cold_kernel
def _add_in_full(sheet: Sheet, counts: Counts, batch: Counts) -> None:
    for column in range(MEANS):
        row(batch).columns[column] += row(counts).columns[column]
    for i in range(DIGITS):
        for j in range(DIGITS):
            for column in range(MEANS):
                value = row(counts).columns[column]
                sheet.squares[i + j][column] += _digit(value, i) * _digit(value, j)


@kernel
def _digit(value: int, place: int) -> int:
    return (value >> (DIGIT_BITS * place)) & ((1 << DIGIT_BITS) - 1)


@kernel
def _tally_lost(sheet: Sheet, outcome: int, number: int, batch: Counts) -> None:
    if outcome == Outcome.VOID:
        batch.void += 1
        sheet.first_void = number if sheet.first_void < 0 else sheet.first_void
    else:
        batch.unfinished += 1
        sheet.first_unfinished = number if sheet.first_unfinished < 0 else sheet.first_unfinished


@cold_kernel
def save_game(table: Table, saved: SavedGame) -> None:
    saved.events, saved.winning_teams = table.event_count, 0
    if table.plays_matches:
        counts = table.match_counts
        for team in range(table.teams):
            if counts.wins_by_player[team]:
                saved.winning_teams |= only(team)
                saved.winner_seat = table.first_seats[team] % table.teams
        saved.outcome = Outcome.WON if saved.winning_teams else Outcome.UNFINISHED
    else:
        counts = table.counts
        saved.outcome, saved.winner_seat = table.outcome, table.winner
        if table.outcome == Outcome.WON:
            saved.winner_player = table.player_at[table.winner]
            saved.winning_teams = only(saved.winner_player % table.teams)
    for metric in range(METRICS):
        saved.metrics[metric] = row(counts).columns[metric]
