"""What `unosim run` and `unosim match` print: a line a player count."""

from collections.abc import Iterator, Sequence
from functools import partial

from unosim.engine.tallies.sheet import BINS, LONGEST_SLOT
from unosim.reporting.blocks import Blocks, Heading, Note
from unosim.reporting.commands import with_replay
from unosim.reporting.displays import Column, by_count, by_group, event_columns, figure, outcome_columns, player_table
from unosim.reporting.samples import Sample, by_rule_set, fixed_seats, highest, how_many_played, samples_of, which_seats
from unosim.reporting.topics.drama import drama_blocks
from unosim.stats.figures import BY_CAUSE
from unosim.summaries.record import RunRecord
from unosim.wording.numbers import MISSING, PLUS_MINUS_NOTE, known, percent_plus_minus, plus_minus
from unosim.wording.phrases import counts, many


def run_blocks(run: RunRecord) -> Blocks:
    for name, samples in by_rule_set(samples_of(run)).items():
        first, job = samples[0], samples[0].job
        yield Heading(f"{name}, played by {job.lineup.label}: {how_many_played(samples)}")
        yield by_count(samples, _main_columns(samples))
        yield by_count(samples, outcome_columns(samples))
        yield by_count(samples, event_columns(first, job.features))
        if job.lineup.names:
            wins = {"Team wins" if job.in_teams else "Wins": map(percent_plus_minus, first.team_wins)}
            if job.in_teams and not job.matches:
                wins["Goes out first"] = map(percent_plus_minus, first.by("win_rate_by_player").values())
            yield player_table(job, wins)
            yield from map(Note, fixed_seats(job))
        elif job.in_teams:
            team_wins = "match_win_rate" if job.matches else "win_rate_by_team"
            yield by_group(samples, team_wins, percent_plus_minus, "Team {}\nwins")
        yield by_group(samples, "place_by_seat", plus_minus, "Seat {}\nmean place")
        causes = by_group(samples, BY_CAUSE, plus_minus, "Cards for\n{}")
        if len(causes.headers) > 2:  # one cause would only repeat the total
            yield causes
        yield from map(Note, _notes(samples))
        if not job.matches:
            turns, longest, game = highest(samples, "turns") or (0, first, 0)
            told = f"The longest game that was won took {many(turns, 'turn')}." if turns else "No game was won."
            yield with_replay(told, longest.job, game, " To watch it:" if turns else " To see why:")
        yield from drama_blocks(samples)


def _main_columns(samples: Sequence[Sample]) -> dict[str | tuple[str, str], Column]:
    length, unit = ("games_per_match", "Games") if samples[0].job.matches else ("turns", "Turns")
    whole = partial(plus_minus, most_decimals=0)

    def seat_at(end: int) -> Column:
        # One order gives both ends, so that a tie never makes one seat the best and the worst.
        seats = {it: sorted(enumerate(it.seat_wins, 1), key=lambda seat: -seat[1].estimate)[end] for it in samples}
        width = max(len(percent_plus_minus(wins)) for _, wins in seats.values())  # so that the seats' numbers line up
        return lambda at: f"{seats[at][0]}: {percent_plus_minus(seats[at][1]):>{width}}" if at.won else MISSING

    return {
        f"{unit}\ntypical": figure(f"{length}_p50", whole),
        "long": figure(f"{length}_p90", whole),
        "Minutes\ntypical": figure("minutes_p50"),
        ("Minutes", "long"): figure("minutes_p90"),
        "Penalty\ncards": figure("penalty_cards"),
        "Best seat\nand its wins": seat_at(0),
        "Worst seat\nand its wins": seat_at(-1),
    }


def _notes(samples: Sequence[Sample]) -> Iterator[str]:
    job, rules, won = samples[0].job, samples[0].rules, [sample for sample in samples if sample.won]
    if won:
        all_won = all(sample.won == sample.count for sample in samples)
        counted = "all" if all_won else "the finished" if job.matches else "the won"
        yield f"Half of {counted} {job.things} end by the typical length; one in ten outlasts the long one."
        pace = f"{rules.pace_turn} s a turn, {rules.pace_draw} s a card drawn, {rules.pace_deal} s a deal"
        yield f"Minutes assume {pace}, {rules.pace_reshuffle} s a reshuffle."
        if not all(known(sample[metric]) for sample in won for metric in ("turns_p90", "minutes_p90")):
            yield f"Lengths beyond {LONGEST_SLOT:,} minutes or {BINS - 2:,} turns are shown as {MISSING}."
        yield from which_seats(job)
    yield PLUS_MINUS_NOTE
    if even := [sample.players for sample in won if not sample.seats_differ]:
        yield f"With {counts(even)} players, the gaps between the seats could be chance."
