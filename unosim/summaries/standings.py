"""How the candidates of `balance` stand against its goals, and which of them wins."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from unosim.engine.tallies.counts import Feature
from unosim.request.goals import EVEN, EVEN_ENOUGH, HAS_A_WINNER, Goal, even_goal
from unosim.request.grid import Combination
from unosim.rules.expression import RuleSet
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.balance import Answer
from unosim.stats.figures import ALL, figures
from unosim.stats.intervals import Estimate, share
from unosim.stats.slot import Slot
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.runs import job_figures

AS_EVEN = 0.01  # a handicap this close to the best is as good, and may move fewer cards
BEST_FIRST = (Answer.YES, Answer.UNCLEAR, Answer.NO)


class Cost(NamedTuple):
    """Of changing the rules. Fewer changes cost less, and then smaller ones."""

    changes: int
    size: float
    places: tuple[int, ...]
    """Of its values in their lists, which settles a tie."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A rule set and a handicap."""

    combination: Combination
    cost: Cost
    jobs: tuple[Job, ...]
    """One for each player count."""

    @property
    def handicap(self) -> tuple[int, ...]:
        return self.jobs[0].lineup.handicap

    @property
    def cards_moved(self) -> int:
        return sum(map(abs, self.handicap))


class Reading(NamedTuple):
    """One figure that a goal is about."""

    goal: Goal
    players: int
    group: str
    value: Estimate

    @property
    def answer(self) -> Answer:
        value = self.value
        if self.goal.least <= value.low and value.high <= self.goal.most:
            return Answer.YES
        # Too many games without a winner bias every other figure, so they never get the benefit of the doubt.
        return Answer.NO if self.gap(0 if self.goal == HAS_A_WINNER else -1) else Answer.UNCLEAR

    def gap(self, doubt: float = 0) -> float:
        """By how much it misses. `doubt` is in intervals: above 0 it takes the worst case, and below 0 the best."""
        value = self.value
        if math.isnan(value.estimate):
            return math.inf
        if doubt and not value.low <= value.high:
            return math.inf if doubt > 0 else 0.0
        low, high = self.ends(doubt)
        return max(self.goal.gap(low, low), self.goal.gap(high, high)) if doubt > 0 else self.goal.gap(low, high)

    def ends(self, doubt: float) -> tuple[float, float]:
        middle, _, low, high, _ = self.value
        return (middle - abs(doubt) * (middle - low), middle + abs(doubt) * (high - middle)) if doubt else (middle,) * 2

    def distance(self, doubt: float) -> float:
        """From the middle of its goal."""
        low, high = (end - (self.goal.least + self.goal.most) / 2 for end in self.ends(doubt))
        return math.inf if math.isnan(low) else max(-low, high) if doubt >= 0 else max(0.0, low, -high)


@dataclass(frozen=True, eq=False)
class Standing:
    candidate: Candidate
    games: int
    readings: tuple[Reading, ...]

    @cached_property
    def by_goal(self) -> dict[str, list[Reading]]:
        found: dict[str, list[Reading]] = {}
        for reading in self.readings:
            found.setdefault(reading.goal.name, []).append(reading)
        return found

    @cached_property
    def meets(self) -> Answer:
        return worst_answer(self.readings)

    def lacks_winners(self, doubt: float = 0) -> bool:
        return any(reading.gap(doubt) for reading in self.by_goal[HAS_A_WINNER.name])

    def miss(self, doubt: float = 0, even_enough: float = EVEN_ENOUGH) -> float:
        """Each goal's worst miss, as a part of that goal, added up."""
        allowance = {EVEN: even_enough - EVEN_ENOUGH}
        return sum(
            max(0.0, *(reading.gap(doubt) - allowance.get(name, 0) for reading in readings)) / readings[0].goal.scale
            for name, readings in self.by_goal.items()
        )

    def unevenness(self, doubt: float = 0) -> float:
        """The largest distance from an equal share, or 0 if that is no goal."""
        return max((reading.distance(doubt) for reading in self.by_goal.get(EVEN, ())), default=0.0)


def worst_answer(readings: Sequence[Reading]) -> Answer:
    return max((reading.answer for reading in readings), key=BEST_FIRST.index)


@dataclass(frozen=True)
class Goals:
    targets: tuple[Goal, ...]
    even: bool
    slot: Slot | None = None

    def judge(self, candidate: Candidate, tallies: Sequence[Tally]) -> Standing:
        readings = []
        for job, tally in zip(candidate.jobs, tallies, strict=True):
            goals = [*([even_goal(job)] if self.even else []), *self.targets]
            found = figures(job, tally, self.slot, {goal.choice.metric for goal in goals}, ~Feature.NONE)
            for goal in goals:
                values = {figure.group: figure.value for figure in found if goal.choice.covers(figure)}
                values = values or {goal.choice.group or ALL: Estimate()}
                readings += [Reading(goal, job.players, group, value) for group, value in values.items()]
            without_winner = share(tally.played - tally.total("won"), tally.played)
            readings.append(Reading(HAS_A_WINNER, job.players, ALL, without_winner))
        return Standing(candidate, tallies[0].played, tuple(readings))


def ranked(standings: Sequence[Standing]) -> list[Standing]:
    """`yes`, `unclear`, then `no`. In each, by `simplest_first`, which puts the nearest first among those that miss."""
    order = []
    for answer in BEST_FIRST:
        for lacks_winners in (False, True):
            alike = [rival for rival in standings if (rival.meets, rival.lacks_winners()) == (answer, lacks_winners)]
            order += simplest_first(alike, 0 if answer == Answer.NO else -1, 0)
    return order


def simplest_first(standings: Sequence[Standing], doubt: float, doubt_of_evenness: float) -> list[Standing]:
    """By the miss, and then the cost. Of a rule set's handicaps that are as even as its best, the smallest leads."""
    even_enough = max(EVEN_ENOUGH, AS_EVEN + min((standing.unevenness() for standing in standings), default=0))
    even_enough = even_enough if even_enough < math.inf else EVEN_ENOUGH
    levels = {standing: (standing.miss(doubt, even_enough), standing.candidate.cost) for standing in standings}
    best: dict[tuple[float, Cost], float] = {}
    for standing, level in levels.items():
        best[level] = min(best.get(level, math.inf), standing.unevenness())

    def place(standing: Standing) -> tuple[object, ...]:
        # With few games the most even is so by luck, and a point is less than the games can tell.
        beyond = min(standing.unevenness(doubt_of_evenness) - AS_EVEN, standing.unevenness(-1))
        is_as_even = beyond <= best[levels[standing]]
        return levels[standing], standing.candidate.cards_moved if is_as_even else math.inf, standing.unevenness()

    return sorted(standings, key=place)


@dataclass(frozen=True)
class SearchOutcome:
    """What a search came to. It can stand in its plan's `details`, which is never saved to a folder."""

    base: RuleSet
    goals: Goals
    changes: dict[Combination, tuple[str, ...]]
    """The parts that each finalist adds to the base."""
    finalists: tuple[Standing, ...]
    """The winner first."""
    rule_sets: int
    rule_sets_tried: int
    candidates_tried: int
    games_in_search: int
    file: Path | None
    """Where the winner belongs, if it may be kept."""

    @property
    def winner(self) -> Standing:
        return self.finalists[0]


def outcome_of(record: RunRecord) -> SearchOutcome:
    outcome: SearchOutcome = record.plan.details
    return outcome


def balance_rows(record: RunRecord) -> Iterator[Row]:
    for rank, finalist in enumerate(outcome_of(record).finalists, 1):
        for job in finalist.candidate.jobs:
            place = {"rank": rank, "handicap": job.lineup.typed_handicap, "meets": finalist.meets.value}
            yield from (job.columns | figure.row() | place for figure in job_figures(record, job))
