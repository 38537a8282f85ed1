"""A job's figures, looked up by name, and what they rest on: how much was played and won, and who sat where."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from more_itertools import map_reduce

from unosim.errors import quoted
from unosim.reporting.blocks import Blocks, Caution, Heading, Note
from unosim.run.job import Job
from unosim.stats.figures import ALL, by_metric, figures, player_wins
from unosim.stats.intervals import TAIL, Estimate, imbalance, share
from unosim.stats.verdicts import widened_share
from unosim.strategy.lineup import USUAL_PLAYERS, Seating
from unosim.summaries.record import RunRecord
from unosim.wording.bias import bias, bias_warning
from unosim.wording.phrases import least_to_most, many, named, nearest_count

MIN_WINS_A_SEAT = 2  # with fewer, χ² would prove an edge too often
AT_A_GLANCE = {"minutes_p50", "minutes_p90", "penalty_cards", "within_slot_rate", "games_per_match", "knockouts"}
AT_A_GLANCE |= {"flips", "lead_changes", "win_rate", "win_rate_by_player", "match_win_rate", "match_win_rate_by_seat"}
AT_A_GLANCE |= {"minutes", "seat_imbalance"}
"""A page shows these of every rule set, so they are worked out without all the others."""


class Sample:
    """One job's games or matches. `sample["turns"]` is a figure, and `sample.by("win_rate")` a breakdown."""

    def __init__(self, run: RunRecord, job: Job) -> None:
        self.run, self.job, self.tally, self.slot = run, job, run.tallies[job], run.plan.slot
        self.players, self.count, self.won = job.players, self.tally.played, self.tally.total("won")
        self.thing, self.things, self.in_teams = job.thing, job.things, job.in_teams
        self.name, self.rules = job.rule_set.name, job.rule_set.rules
        self.shuffled: Sample | None = None
        """Where players keep their seats, a page has the same games with shuffled seats too."""
        self.duels: dict[tuple[str, str], Estimate] = {}
        """A page also has the wins of one kind of player among another, at this table."""

    @property
    def of_seats(self) -> "Sample":
        """Return the games from which the seats are judged."""
        return self.shuffled or self

    @cached_property
    def _figures(self) -> dict[str, dict[str, Estimate]]:
        return by_metric(self.run.figures(self.job))

    def __getitem__(self, metric: str) -> Estimate:
        return self.at(metric, ALL)

    def at(self, metric: str, group: str) -> Estimate:
        return self.by(metric).get(group, Estimate())

    def for_verdict(self, metric: str) -> Estimate:
        """Return a rate or the seat imbalance, with an interval that holds for all jobs of the run together."""
        jobs = len(self.run.tallies)
        if metric == "seat_imbalance":
            value = imbalance([wins.estimate * self.won for wins in self.seat_wins], self.won, TAIL / jobs)
            return value if self.won >= MIN_WINS_A_SEAT * self.players else value._replace(low=0.0)
        return widened_share(self[metric], jobs)

    @property
    def seats_differ(self) -> bool:
        return self.for_verdict("seat_imbalance").low > 0

    def by(self, metric: str) -> dict[str, Estimate]:
        return {ALL: share(self.won, self.count)} if metric == "won_rate" else self._figures.get(metric, {})

    @property
    def seat_wins(self) -> list[Estimate]:
        return list(self.by("match_win_rate_by_seat" if self.job.matches else "win_rate").values())

    @property
    def team_wins(self) -> list[Estimate]:
        """These are the wins of each team, or of each named player where there are no teams."""
        by = "win_rate_by_team" if self.in_teams and not self.job.matches else player_wins(self.job)
        return list(self.by(by).values())

    @cached_property
    def bias(self) -> str | None:
        return bias(self.job, self.tally)


class PageSample(Sample):
    """A page has no ± to show doubt, so it leaves out a figure from too few games to have an interval."""

    @cached_property
    def _at_a_glance(self) -> dict[str, dict[str, Estimate]]:
        return by_metric(figures(self.job, self.tally, self.slot, AT_A_GLANCE, self.run.plan.features))

    def by(self, metric: str) -> dict[str, Estimate]:
        found = self._at_a_glance.get(metric, {}) if metric in AT_A_GLANCE else super().by(metric)
        return {group: value if value.low <= value.high else Estimate(n=value.n) for group, value in found.items()}


Samples: TypeAlias = Mapping[int, Sample]
"""The samples of one rule set go by their player counts."""


def samples_of(run: RunRecord) -> list[Sample]:
    return [Sample(run, job) for job in run.tallies]


def by_rule_set(samples: Iterable[Sample]) -> dict[str, list[Sample]]:
    return map_reduce(samples, lambda sample: sample.name)


def highest(samples: Iterable[Sample], metric: str) -> tuple[int, Sample, int] | None:
    """Return the highest count in any won game or match, its sample and its number. A count of 0 is no record."""
    found = [(sample, *sample.run.extremes(sample.job)[metric]) for sample in samples if sample.won]
    records = [(int(value), sample, game) for sample, value, game in found if value]
    return max(records, key=lambda record: record[0], default=None)


def with_wins(samples: Samples) -> dict[int, Sample]:
    return {players: sample for players, sample in samples.items() if sample.won}


def nearest_won(samples: Iterable[Sample], players: int = USUAL_PLAYERS) -> Sample | None:
    """Of the samples with a winner, return the one whose player count is nearest."""
    won = {sample.players: sample for sample in samples if sample.won}
    return won[nearest_count(won, players)] if won else None


def across(samples: Samples, metric: str) -> dict[int, Estimate]:
    """Return a figure at each player count that has it."""
    return {players: sample[metric] for players, sample in samples.items() if sample[metric].estimate >= 0}


def how_many_played(samples: Sequence[Sample], each: str = "") -> str:
    played = many(least_to_most(sample.count for sample in samples), samples[0].thing, samples[0].things) + each
    return f"{played} at each player count" if len({sample.players for sample in samples}) > 1 else played


def what_was_played(heading: str, samples: Sequence[Sample]) -> Blocks:
    """Open a comparison of rule sets in the terminal."""
    table = f" with {samples[0].players} players" if len({sample.players for sample in samples}) == 1 else ""
    yield Heading(heading)
    yield Note(f"{how_many_played(samples, ' each')}{table}, played by {samples[0].job.lineup.label}")
    yield from small_print(samples)


def not_complete(run: RunRecord) -> str:
    planned = "" if run.plan.precision else f" of {sum(map(run.plan.count_for, run.tallies)):,}"
    return f"This run is not complete. The figures are of the {run.plan.things} played so far: {run.played:,}{planned}."


def small_print(samples: Sequence[Sample]) -> Iterator[Note]:
    """Count the few games that had no winner. Of more, the run itself has warned."""
    first, lost = samples[0], sum(sample.count - sample.won for sample in samples)
    if lost and not any(sample.bias for sample in samples):
        played = sum(sample.count for sample in samples)
        yield Note(f"The figures leave out the {lost:,} of {played:,} {first.things} that had no winner.")
    yield from map(Note, fixed_seats(first.job))


def bias_caution(samples: Iterable[Sample]) -> Caution:
    """Warn on a page, if too many of these games had no winner."""
    return Caution(bias_warning({sample.job: sample.tally for sample in samples}, named) or "")


def which_seats(job: Job) -> Iterator[str]:
    """Say which seat is which, and what its wins are."""
    first = "Seats are those of the first game: seat 1" if job.matches else "Seat 1"
    yield f"{first} is on the dealer's left, and the last seat deals."
    if job.in_teams:
        yield "A seat's wins are " + ("its team's." if job.matches else "the games in which it is out first.")


def fixed_seats(job: Job, quote: Callable[[str], str] = quoted) -> Iterator[str]:
    """Say what it does to named players' wins that they keep their seats."""
    if not job.lineup.names or job.lineup.seating != Seating.FIXED:
        return
    shuffle = quote("--seating shuffle")
    if job.matches:
        yield "The first dealer is picked at random, so no player keeps a seat."
        if job.players > 2 and not job.rule_set.rules.match_reseat_every:
            yield f"Who sits next to whom is fixed, unless you give {shuffle}."
    elif job.lineup.is_mixed:
        mixed = "These players keep the same seats, so their wins mix a player's skill with its seat's luck."
        yield f"{mixed} {shuffle} tells the two apart."
    else:
        alike = "These players play alike and keep the same seats, so any real gap between them is the seat's doing."
        yield f"{alike} {shuffle} takes that away."
