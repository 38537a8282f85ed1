"""How the candidates of `balance` stand against its goals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from more_itertools import map_reduce

from unosim.engine.tallies.counts import Feature
from unosim.request.grid import Combination
from unosim.request.metrics import EVEN, EVEN_ENOUGH, HAS_A_WINNER, Goal, even_goal
from unosim.rules.expression import RuleSet
from unosim.run.job import Job
from unosim.stats.figures import ALL, Slot
from unosim.stats.intervals import Estimate, share
from unosim.stats.verdicts import Answer
from unosim.stats.worth import figures_with_cards
from unosim.summaries.record import Row, RunRecord, Tallies

# How a figure is read: at its estimate, or so many times its interval's reach towards the worse or the better end.
AS_MEASURED = 0.0
AT_WORST, AT_BEST = 1.5, -1.5  # about three standard errors
WORSE_END, BETTER_END = 1.0, -1.0

BEST_FIRST = (Answer.YES, Answer.UNCLEAR, Answer.NO)


class Cost(NamedTuple):
    """What a change of the rules costs. Fewer changes cost less, and then smaller ones."""

    changes: int
    size: float
    places: tuple[int, ...]
    """The places of its values in their lists settle a tie."""


@dataclass(frozen=True, eq=False)
class Candidate:
    """A rule set and a handicap."""

    combination: Combination
    parts: tuple[str, ...]
    """It adds these to the base."""
    cost: Cost
    jobs: tuple[Job, ...]
    """It has a job for each player count."""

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
        return Answer.NO if self.gap(AS_MEASURED if self.goal == HAS_A_WINNER else BETTER_END) else Answer.UNCLEAR

    def gap(self, doubt: float = AS_MEASURED) -> float:
        """Return by how much the figure misses its goal."""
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
        """Return how far the figure is from the middle of its goal."""
        low, high = (end - (self.goal.least + self.goal.most) / 2 for end in self.ends(doubt))
        return math.inf if math.isnan(low) else max(-low, high) if doubt >= 0 else max(0.0, low, -high)


@dataclass(frozen=True, eq=False)
class Standing:
    candidate: Candidate
    games: int
    readings: tuple[Reading, ...]
    _gaps: dict[float, dict[Goal, float]] = field(default_factory=dict)  # a search asks for them again and again

    @cached_property
    def by_goal(self) -> dict[str, list[Reading]]:
        return map_reduce(self.readings, lambda reading: reading.goal.name)

    @cached_property
    def meets(self) -> Answer:
        return worst_answer(self.readings)

    @cached_property
    def surely_meets(self) -> bool:
        return not self.miss(AT_WORST)

    @cached_property
    def surely_lacks_winners(self) -> bool:
        return self.lacks_winners(AT_BEST)

    def lacks_winners(self, doubt: float = AS_MEASURED) -> bool:
        return any(reading.gap(doubt) for reading in self.by_goal[HAS_A_WINNER.name])

    def miss(self, doubt: float = AS_MEASURED, even_enough: float = EVEN_ENOUGH) -> float:
        """Add up each goal's worst miss, as a part of that goal."""
        if doubt not in self._gaps:
            self._gaps[doubt] = {own[0].goal: max(one.gap(doubt) for one in own) for own in self.by_goal.values()}
        return sum(
            max(0.0, gap - (even_enough - EVEN_ENOUGH if goal.name == EVEN else 0)) / goal.scale
            for goal, gap in self._gaps[doubt].items()
        )

    def unevenness(self, doubt: float = AS_MEASURED) -> float:
        """Return the largest distance from an equal share, or 0 if that is no goal."""
        return max((reading.distance(doubt) for reading in self.by_goal.get(EVEN, ())), default=0.0)

    def is_shown_more_even(self, rival: "Standing") -> bool:
        """Return whether it is more even than its rival by more than the luck of both."""
        own, other = self.unevenness(), rival.unevenness()
        return other - own > math.hypot(self.unevenness(WORSE_END) - own, other - rival.unevenness(BETTER_END))

    @cached_property
    def rank_by_targets(self) -> tuple[bool, bool, int, float]:
        """This is its place if evenness counts only where it clearly fails. Lower is better."""
        answer = worst_answer([reading for reading in self.readings if reading.goal.name != EVEN])
        miss = self.miss(even_enough=math.inf) if answer == Answer.NO else 0.0
        return self.meets == Answer.NO, self.lacks_winners(), BEST_FIRST.index(answer), miss


def worst_answer(readings: Sequence[Reading]) -> Answer:
    return max((reading.answer for reading in readings), key=BEST_FIRST.index)


@dataclass(frozen=True)
class Goals:
    targets: tuple[Goal, ...]
    even: bool
    slot: Slot | None = None

    def judge(self, candidate: Candidate, tallies: Tallies) -> Standing:
        readings = []
        for job in candidate.jobs:
            tally, goals = tallies[job], [*([even_goal(job)] if self.even else []), *self.targets]
            found = figures_with_cards(job, tally, self.slot, {goal.choice.metric for goal in goals}, ~Feature.NONE)
            for goal in goals:
                values = {figure.group: figure.value for figure in found if goal.choice.covers(figure)}
                values = values or {goal.choice.group or ALL: Estimate()}
                readings += [Reading(goal, job.players, group, value) for group, value in values.items()]
            without_winner = share(tally.played - tally.total("won"), tally.played)
            readings.append(Reading(HAS_A_WINNER, job.players, ALL, without_winner))
        return Standing(candidate, tallies[candidate.jobs[0]].played, tuple(readings))


@dataclass(frozen=True)
class SearchOutcome:
    """What a search came to. It is its plan's `details`, and is never saved to a folder."""

    base: RuleSet
    goals: Goals
    finalists: Sequence[Standing]
    """The winner is first."""
    rule_sets: int
    rule_sets_tried: int
    candidates_tried: int
    games_in_search: int
    file: Path | None
    """The winner is written here, if it may be kept."""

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
            yield from (job.columns | figure.row() | place for figure in record.figures(job))
