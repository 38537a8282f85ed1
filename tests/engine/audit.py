"""Plays a job twice, watched and tallied, and holds both to what the referee makes of the events.

`python -m tests.engine.audit FIRST END` does so for that range of random games and matches.
"""

import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tests.engine.random_jobs import random_job
from tests.engine.tabletop import hands_on, piles_on, seating_on, seatings_in_match
from tests.referee.game import referee
from tests.referee.matches import referee_match, split_games
from tests.referee.odds import Odds
from unosim.engine.compiler.records import columns_of
from unosim.engine.table.events import Event
from unosim.engine.tallies.counts import (
    COLUMNS,
    MEANS,
    METRIC_NAMES,
    SEATS,
    WHOLE_WIN,
    Feature,
    Outcome,
)
from unosim.engine.tallies.sheet import BATCHES, BINS, SavedGame
from unosim.engine.tallies.studied import CardSums
from unosim.run.chunk import Order, WatchedGame, play_chunk
from unosim.stats.metrics import COUNTED_METRICS
from unosim.strategy.lineup import Seating

ALL_THE_WORK = 2**62
FIRST_METRIC = columns_of(SavedGame)["metrics"].start
MAX_STANDARD_ERRORS = 5
MAX_EVENTS = 1500
DRAMA = [metric.field for metric in COUNTED_METRICS.values() if metric.needs == Feature.DRAMA]
MAXIMA = ("biggest_hand", "biggest_penalty", "comeback", "final_lead", "longest_wait")


def played(job, games, start=0):
    return play_chunk(Order(job, start, start + games, ALL_THE_WORK, saves_games=not job.matches))


def watched(job, games):
    """Yields each game's events as tuples. They share one table, as setting it takes far longer than a game."""
    for recording in WatchedGame(job, 0).recordings(range(games), hands=False):
        events = recording.events[list(Event._fields)].tolist()
        yield from (events[start:end] for start, end in pairwise([0, *recording.saved["events"].tolist()]))


def _judge(job, events, seating, odds):
    """A metric that the job does not ask for is 0."""
    strategies = [job.lineup.strategies[player] for player in seating]
    handicaps = [job.lineup.handicap[player] for player in seating if job.lineup.handicap]
    verdict = referee(job.rule_set.rules, strategies, events, odds, handicaps)
    return verdict if job.drama else replace(verdict, metrics=verdict.metrics | dict.fromkeys(DRAMA, 0))


def _counts(verdict):
    """By (column, index)."""
    counts = Counter({(name, 0): value for name, value in verdict.metrics.items()})
    counts.update({("penalty_cards_by_cause", cause): cards for cause, cards in verdict.table.by_cause.items()})
    counts.update({("penalty_cards_by_seat", seat): cards for seat, cards in verdict.table.by_seat.items()})
    return counts


def _check_cards(table, verdict):
    """No card appears or vanishes: each is where the referee last saw it."""
    seen = [*verdict.table.hands, verdict.table.stock, Counter(piece.face for piece in verdict.table.discards)]
    by_code = verdict.table.side.by_code
    found = [{by_code[code]: n for code, n in pile.items()} for pile in (*hands_on(table), *piles_on(table))]
    assert found == list(map(dict, seen))
    assert table.set_aside_size == verdict.table.set_aside.total()


def audit_games(job, games, start=0, odds=None):
    """Returns the referee's verdicts."""
    chunk, verdicts, rows, won = played(job, games, start), [], {}, {}
    assert chunk.end == start + games
    for number, saved in enumerate(chunk.games.tolist(), start):
        game = WatchedGame(job, number)
        seating = seating_on(game.table)
        verdict = _judge(job, game.events(), seating, odds)
        _check_cards(game.table, verdict)
        assert saved[0] == verdict.outcome
        assert dict(zip(METRIC_NAMES, saved[FIRST_METRIC:], strict=True)) == verdict.metrics
        counts = _counts(verdict)
        if verdict.outcome == Outcome.WON:
            assert saved[1:3] == [verdict.winner, seating[verdict.winner]]
            counts.update([("wins_by_seat", verdict.winner), ("wins_by_player", seating[verdict.winner])])
            counts["last_standing", 0] = verdict.table.is_last_standing
            won[number] = verdict, seating
            for seat, player in enumerate(seating):
                counts["place_by_seat", seat] = verdict.places[seat]
                counts["points_left_by_player", player] = verdict.table.points_left[seat]
        rows[number] = verdict.outcome, counts
        verdicts.append(verdict)
    _check_tally(job, chunk.tally, rows)
    if job.worth:
        _check_card_sums(job, chunk.tally, won)
    return verdicts


def audit_matches(job, matches, odds=None):
    rows = {}
    for number in range(matches):
        seatings, games = seatings_in_match(job, number), split_games(WatchedGame(job, number).events())
        verdicts = [_judge(job, events, seating, odds) for events, seating in zip(games, seatings, strict=True)]
        shares = referee_match(job.rule_set.rules, verdicts, seatings)
        counts = sum(map(_counts, verdicts), Counter())
        for name in MAXIMA:
            counts[name, 0] = max(verdict.metrics[name] for verdict in verdicts)
        for player, share in enumerate(shares or []):
            counts["wins_by_player", player] = counts["wins_by_seat", seatings[0].index(player)] = share * WHOLE_WIN
        rows[number] = Outcome.WON if shares else Outcome.UNFINISHED, counts
    _check_tally(job, played(job, matches).tally, rows)


def _columns_kept(job):
    unused = set()
    if job.matches or not job.rule_set.rules.play_to_last_place:
        unused.add("place_by_seat")
        if job.matches or job.lineup.seating != Seating.ROTATE:
            unused.add("points_left_by_player")
    return {name: columns for name, columns in COLUMNS.items() if name not in unused}


def _batch_of(job, number):
    return (number // job.teams if job.lineup.seating == Seating.ROTATE else number) % BATCHES


def _check_card_sums(job, tally, won):
    """`won` has the verdict and the seating of each won game, by its number."""
    columns, expected, groups = columns_of(CardSums), np.zeros_like(tally.cards), job.worth_groups
    for number, (verdict, seating) in won.items():
        for place, card_id in enumerate(job.worth_ids):
            played, left, *dealt = (
                sum(copies for card, copies in cards.items() if card_id == groups[card.id])
                for cards in (verdict.table.played, verdict.table.left, *verdict.table.dealt)
            )
            sums = {
                "played": played,
                "played_squares": played**2,
                "left": left,
                "left_squares": left**2,
                "dealt_squares": sum(copies**2 for copies in dealt),
                "dealt_to_winners": sum(dealt[verdict.winner % job.teams :: job.teams]),
                "dealt_by_player": [
                    dealt[seating.index(player)] if player in seating else 0 for player in range(SEATS)
                ],
            }
            for name, span in columns.items():
                expected[_batch_of(job, number), place, span.start : span.stop] += sums[name]
    assert np.array_equal(tally.cards, expected)


def _check_tally(job, tally, rows):
    won = {number: counts for number, (outcome, counts) in rows.items() if outcome == Outcome.WON}
    in_batch = {}
    for number, (outcome, counts) in rows.items():
        batch = in_batch.setdefault(_batch_of(job, number), Counter())
        batch.update(counts if number in won else {})
        batch[outcome.name.lower(), 0] += 1
    for name, columns in _columns_kept(job).items():
        for index, column in enumerate(range(columns.start, columns.stop)):
            sums = {batch: total for batch, total in enumerate(tally.by_batch(name, index).tolist()) if total}
            assert sums == {batch: it[name, index] for batch, it in in_batch.items() if it[name, index]}, (name, index)
            if column < MEANS:
                assert tally.squares[column] == sum(counts[name, index] ** 2 for counts in won.values()), (name, index)
    for name in METRIC_NAMES:
        values = {number: counts[name, 0] for number, counts in won.items()}
        histogram = dict(zip(*(array.tolist() for array in tally.histogram(name)), strict=True))
        assert histogram == Counter(min(value, BINS - 1) for value in values.values()), name
        holder = max(values, key=values.get, default=-1)
        assert tally.most[COLUMNS[name].start] == (values.get(holder, -1), holder), name
    for outcome, first in ((Outcome.VOID, tally.first_void), (Outcome.UNFINISHED, tally.first_unfinished)):
        assert first == min((number for number, row in rows.items() if row[0] == outcome), default=-1)


def audit_random_job(seed, odds=None):
    """Under rules whose games go round in circles, one is as good as three."""
    job, start = random_job(seed), seed * 1_000_003
    games = 3 if WatchedGame(job, start).table.event_count < MAX_EVENTS else 1
    try:
        return audit_games(job, games, start, odds)
    except AssertionError as error:
        error.add_note(f"Random job {seed}: {job.rule_set.name}, {job.lineup}")
        raise


def audit_random_match(seed):
    """Short ones, as their seatings come from the uncompiled kernels."""
    job = random_job(seed, matches=True)
    events = sum(WatchedGame(job, number).table.event_count for number in (0, 1))
    if events < MAX_EVENTS:
        audit_matches(job, 2)
    return events < MAX_EVENTS


def unlikely(odds):
    return {topic: off for topic, off in odds.standard_errors_off().items() if abs(off) > MAX_STANDARD_ERRORS}


if __name__ == "__main__":
    odds = Odds()
    for seed in range(*map(int, sys.argv[1:])):
        audit_random_job(seed, odds)
        audit_random_match(seed)
    assert not unlikely(odds), unlikely(odds)
