"""What `unosim run` and `unosim match` print: a line a player count."""

from collections.abc import Callable, Iterator, Sequence

from unosim.engine.tallies.counts import Feature
from unosim.engine.tallies.sheet import BINS, LONGEST_SLOT
from unosim.errors import join_words
from unosim.reporting.blocks import Block, Blocks, Heading, Note, Table
from unosim.reporting.caveats import how_many_played
from unosim.reporting.commands import with_replay
from unosim.reporting.samples import Sample, by_rule_set, highest
from unosim.reporting.topics.drama import drama_blocks
from unosim.run.job import Job
from unosim.stats.figures import ALL, BY_CAUSE, player_wins
from unosim.stats.intervals import Estimate
from unosim.strategy.lineup import Seating
from unosim.summaries.record import RunRecord
from unosim.wording.labels import short_cause
from unosim.wording.numbers import (
    MISSING,
    PLUS_MINUS_NOTE,
    known,
    percent_plus_minus,
    plus_minus,
    rare_percent,
)
from unosim.wording.phrases import many, slot_minutes


def run_blocks(run: RunRecord) -> Blocks:
    for name, samples in by_rule_set(Sample(run, job) for job in run.tallies).items():
        where = " at each player count" * (len(samples) > 1)
        yield Heading(f"{name}, played by {samples[0].job.lineup.label}: {how_many_played(samples)}{where}")
        yield _main_table(samples)
        yield from _breakdowns(samples)
        yield from map(Note, _notes(samples))
        if not run.plan.matches:
            yield _game_to_watch(samples)
        yield from drama_blocks(samples)


def _main_table(samples: Sequence[Sample]) -> Table:
    length, unit = ("games_per_match", "Games") if samples[0].job.matches else ("turns", "Turns")
    headers = ["Players", f"{unit}\ntypical", "long", "Minutes\ntypical", "long", "Penalty\ncards"]
    decimals = {f"{length}_p50": 0, f"{length}_p90": 0, "minutes_p50": 1, "minutes_p90": 1, "penalty_cards": 1}
    rows = [
        [str(sample.players), *(plus_minus(sample[metric], most) for metric, most in decimals.items())]
        for sample in samples
    ]
    for end in zip(*(best_and_worst(sample.seat_wins) for sample in samples), strict=True):
        width = max(len(percent_plus_minus(wins)) for _, wins in end)  # so that the seats' numbers line up
        for row, (seat, wins) in zip(rows, end, strict=True):
            row.append(f"{seat}: {percent_plus_minus(wins):>{width}}" if known(wins) else MISSING)
    return Table("", [*headers, "Best seat\nand its wins", "Worst seat\nand its wins"], rows, words=0)


def best_and_worst(wins: Sequence[Estimate]) -> tuple[tuple[int, Estimate], tuple[int, Estimate]]:
    """Each with its seat. A tie never makes one seat both."""
    order = sorted(enumerate(wins, 1), key=lambda seat: -seat[1].estimate)
    return order[0], order[-1]


def _ever(samples: Sequence[Sample], metric: str, group: str = ALL) -> bool:
    return any(sample.by(metric).get(group, Estimate()).estimate > 0 for sample in samples)


def _breakdowns(samples: Sequence[Sample]) -> Blocks:
    first = samples[0]
    rates = {"within_slot_rate": f"Won within\n{slot_minutes(first.slot)}"} if first.slot else {}
    rates |= {f"{lost}_rate": lost.capitalize() for lost in ("void", "unfinished") if _ever(samples, f"{lost}_rate")}
    if rates:
        rows = [[str(sample.players), *(rare_percent(sample[rate]) for rate in rates)] for sample in samples]
        yield Table("", ["Players", *rates.values()], rows, words=0)
    yield from _knockouts_and_flips(samples)
    if first.job.lineup.names:
        yield _by_player(first)
    elif first.in_teams:
        metric = "match_win_rate" if first.job.matches else "win_rate_by_team"
        yield _by_group(samples, metric, "Team {}\nwins", percent_plus_minus)
    if first.by("place_by_seat"):
        yield _by_group(samples, "place_by_seat", "Seat {}\nmean place", plus_minus)
    if sum(_ever(samples, BY_CAUSE, cause) for cause in first.by(BY_CAUSE)) > 1:
        yield _by_group(samples, BY_CAUSE, "Cards for\n{}", plus_minus)


def _knockouts_and_flips(samples: Sequence[Sample]) -> Blocks:
    """Only for rules that have them, although another rule set of the request gives the others rows of zeros."""
    first, features = samples[0], samples[0].job.features
    columns: dict[str, tuple[str, Callable[[Estimate], str]]] = {}
    if Feature.KNOCKOUTS in features:
        columns[f"Knockouts\nin a {first.thing}"] = "knockouts", plus_minus
    if Feature.KNOCKOUTS in features and not first.job.matches:
        columns["Won by the last\nat the table"] = "last_standing_rate", rare_percent
    if Feature.FLIPS in features:
        columns[f"Flips\nin a {first.thing}"] = "flips", plus_minus
    if columns:
        rows = [
            [str(sample.players), *(written(sample[metric]) for metric, written in columns.values())]
            for sample in samples
        ]
        yield Table("", ["Players", *columns], rows, words=0)


def _by_player(sample: Sample) -> Table:
    job, names = sample.job, sample.job.lineup.names
    columns = {"Player": list(names), "Strategy": [strategy.name for strategy in job.lineup.strategies]}
    if job.lineup.handicap:
        columns["Dealt"] = list(map(str, job.hands))
    wins = sample.by(player_wins(job))
    if sample.in_teams:
        teams = [str(player % job.teams + 1) for player in range(job.players)]
        team_wins = wins if job.matches else sample.by("win_rate_by_team")
        columns |= {"Team": teams, "Team wins": [percent_plus_minus(team_wins[team]) for team in teams]}
    if not (sample.in_teams and job.matches):
        columns["Goes out first" if sample.in_teams else "Wins"] = [percent_plus_minus(wins[name]) for name in names]
    return Table("", list(columns), list(zip(*columns.values(), strict=True)), words=2)


def _by_group(samples: Sequence[Sample], metric: str, header: str, written: Callable[[Estimate], str]) -> Table:
    found = {sample.players: sample.by(metric) for sample in samples}
    groups = list(dict.fromkeys(group for values in found.values() for group in values))
    groups = [group for group in groups if group.isdigit() or _ever(samples, metric, group)]
    rows = [
        [str(players), *(written(values[group]) if group in values else "" for group in groups)]
        for players, values in found.items()
    ]
    return Table("", ["Players", *(header.format(short_cause(group)) for group in groups)], rows, words=0)


def _notes(samples: Sequence[Sample]) -> Iterator[str]:
    first, won = samples[0], [sample for sample in samples if sample.won]
    job, rules = first.job, first.job.rule_set.rules
    if won:
        all_won = all(sample.won == sample.count for sample in samples)
        counted = "all" if all_won else "the finished" if job.matches else "the won"
        yield f"Half of {counted} {first.things} end by the typical length; one in ten outlasts the long one."
        yield (
            f"Minutes assume {rules.pace_turn} s a turn, {rules.pace_draw} s a card drawn, "
            f"{rules.pace_deal} s a deal, {rules.pace_reshuffle} s a reshuffle."
        )
        if not all(known(sample[metric]) for sample in won for metric in ("turns_p90", "minutes_p90")):
            yield f"Lengths beyond {LONGEST_SLOT:,} minutes or {BINS - 2:,} turns are shown as {MISSING}."
        seat = "Seats are those of the first game: seat 1" if job.matches else "Seat 1"
        yield f"{seat} is on the dealer's left, and the last seat deals."
        if first.in_teams:
            yield "A seat's wins are " + ("its team's." if job.matches else "the games in which it is out first.")
        if job.lineup.is_mixed and job.lineup.seating == Seating.FIXED:
            yield from _fixed_seating(job)
    yield PLUS_MINUS_NOTE
    if even := [str(sample.players) for sample in won if not sample["seat_imbalance"].low > 0]:
        yield f"With {join_words(even)} players, the gaps between the seats could be chance."


def _fixed_seating(job: Job) -> Iterator[str]:
    if job.matches:
        yield "The first dealer is picked at random, so no player keeps a seat."
        if job.players > 2 and not job.rule_set.rules.match_reseat_every:
            yield "Who sits next to whom is fixed, unless you give `--seating shuffle`."
    else:
        yield "Seats are not shuffled, so wins mix a player's skill with its seat's luck."
        yield "`--seating shuffle` tells the two apart."


def _game_to_watch(samples: Sequence[Sample]) -> Block:
    if longest := highest(samples, "turns"):
        sentence = f"The longest game that was won took {many(longest.value, 'turn')}."
        return with_replay(sentence, longest.job, longest.game, " To watch it:")
    return with_replay("No game was won.", samples[0].job, 0, " To see why:")
