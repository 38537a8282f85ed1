"""What sets each command's results apart: its rows, and the stop rule that says how far it plays.

A stop rule sees only tallies, so a break in a run never moves its end.
"""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from unosim.engine.tallies.sheet import BATCHES
from unosim.request.options import Precision
from unosim.request.plan import Plan
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import Figure, FigureKind
from unosim.stats.worth import hands_can_differ
from unosim.summaries import advice, contrasts, standings, sweeps, tournaments
from unosim.summaries.contrasts import against_baseline, contrast
from unosim.summaries.practised import MAX_PRACTISED_GAMES, practised_tables
from unosim.summaries.record import Row, RunRecord, Tallies, plan_figures, run_rows, worth_figures, worth_rows

Group: TypeAlias = tuple[Job, ...]
"""A group's jobs stop together."""

FIRST_LOOK = 16_384
MAX_USEFUL_GAMES = 2_000_000  # with `learned`, after which only the luck of practice is left in an interval


class StopRule:
    """Each job plays the plan's count, or until its own figures have the plan's precision."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.metrics = [target.metric for target in plan.precision]

    def groups(self) -> list[Group]:
        return [(job,) for job in dict.fromkeys(self.plan.jobs)]

    def cap(self, group: Group) -> int:
        count = self.plan.count_for(group[0])
        return min(count, MAX_USEFUL_GAMES) if self.plan.precision and any(job.practises for job in group) else count

    def is_complete(self, tallies: Tallies) -> bool:
        return all(self.next_stop(group, tallies) is None for group in self.groups())

    def next_stop(self, group: Group, tallies: Tallies) -> int | None:
        """Return the count up to which these jobs are to play next, or None if they are done."""
        cap, played = self.cap(group), [tallies[job].played for job in group]
        if min(played) >= cap:
            return None
        if not self.plan.precision:
            return cap
        look = look_at_or_after(max(played))
        if min(played) < look:
            return min(look, cap)
        missed = self._worst_shortfall(group, tallies)
        if missed <= 1 or (missed == math.inf and any(not tallies[job].total("won") for job in group)):
            return None
        return min(look_at_or_after(look + 1), cap)

    def likely_end(self, group: Group, tallies: Tallies) -> int:
        """Estimate where these jobs will stop for good. An interval narrows with the square root of the games."""
        if not self.plan.precision:
            return self.plan.count_for(group[0])
        played = min(tallies[job].played for job in group)
        missed = self._worst_shortfall(group, tallies) if played else math.inf
        return round(min(self.cap(group), played * missed * missed)) if missed < math.inf else played

    def figures(self, job: Job, tally: Tally, only: Container[str] | None = None) -> list[Figure]:
        """Return the figures that a precision can name. With `only`, the others may be left out."""
        return plan_figures(self.plan, job, tally, only)

    def shortfalls(self, group: Group, tallies: Tallies) -> dict[Job, float]:
        """Return how many times too wide each job's widest interval is."""
        [job] = group
        found = [figure for figure in self.figures(job, tallies[job], self.metrics) if self._can_narrow(job, figure)]
        widths = [Width(row.metric, (row.value.high - row.value.low) / 2, row.value.estimate) for row in found]
        return {job: shortfall(self.plan.precision, widths)}

    def _can_narrow(self, job: Job, figure: Figure) -> bool:
        """No number of games gives a slope to a card that fills every hand."""
        return figure.kind != FigureKind.SLOPE or hands_can_differ(job)

    def _worst_shortfall(self, group: Group, tallies: Tallies) -> float:
        """A rule set that is never won does not cut the others short."""
        missed = list(self.shortfalls(group, tallies).values())
        within_reach = [ratio for ratio in missed if 1 < ratio < math.inf]
        return max(within_reach or missed, default=0.0)


class WorthStopRule(StopRule):
    """The precision is of the cards' figures."""

    def cap(self, group: Group) -> int:
        is_added = group[0].practises and group[0] not in practised_tables(self.plan.jobs)
        return min(super().cap(group), MAX_PRACTISED_GAMES) if is_added else super().cap(group)

    def figures(self, job: Job, tally: Tally, only: Container[str] | None = None) -> list[Figure]:
        return worth_figures(self.plan, job, tally)


class PairedStopRule(StopRule):
    """In a comparison, the rule sets at one player count play the same games, and the precision is of differences."""

    def groups(self) -> list[Group]:
        counts = sorted({job.players for job in self.plan.jobs})
        return [tuple(job for job in self.plan.jobs if job.players == players) for players in counts]

    def shortfalls(self, group: Group, tallies: Tallies) -> dict[Job, float]:
        contrasts = against_baseline(self.plan.comparison.baseline, self.plan.comparison.others)
        found = contrast({job: tallies[job] for job in group}, contrasts, self.plan.slot, self.metrics)
        missed = {}
        for job in group:
            if job.rule_set.name in found:
                rows = found[job.rule_set.name][job.players]
                # No interval is ever a percentage of 0 wide, so the other rule set's figure then stands in.
                widths = [Width(row.metric, (row.high - row.low) / 2, row.baseline or row.estimate) for row in rows]
                missed[job] = shortfall(self.plan.precision, widths)
        return missed


class Summary(NamedTuple):
    rows: Callable[[RunRecord], Iterator[Row]]
    """These are the rows of `summary()`, of `--format csv` and of a folder's `summary.csv`."""
    stop_rule: type[StopRule] = StopRule


COMMANDS = {
    "run": Summary(run_rows),
    "match": Summary(run_rows),
    "compare": Summary(contrasts.comparison_rows, PairedStopRule),
    "sweep": Summary(sweeps.sweep_rows),
    "worth": Summary(worth_rows, WorthStopRule),
    "balance": Summary(standings.balance_rows),
    "tournament": Summary(tournaments.tournament_rows),
    "learn": Summary(tournaments.tournament_rows),
    "tune": Summary(tournaments.tuning_rows),
    "advise": Summary(advice.advice_rows),
}


def summary_rows(record: RunRecord) -> Iterator[Row]:
    return COMMANDS[record.plan.command].rows(record)


def stop_rule_of(plan: Plan) -> StopRule:
    return COMMANDS[plan.command].stop_rule(plan)


def is_complete(record: RunRecord) -> bool:
    return stop_rule_of(record.plan).is_complete(record.tallies)


class Width(NamedTuple):
    """This is how wide one figure's interval is, and the size that a percentage is taken of."""

    metric: str
    half_width: float
    size: float


def look_at_or_after(played: int) -> int:
    """Looks are at fixed counts, each a quarter above the last, so where a run stops depends on its games alone."""
    look = FIRST_LOOK
    while look < played:
        look = math.ceil(look * 5 / (4 * BATCHES)) * BATCHES
    return look


def shortfall(targets: Sequence[Precision], widths: Iterable[Width]) -> float:
    """Return how many times too wide the worst interval is. 1 or less meets every target."""
    worst = 0.0
    for width in widths:
        for target in targets:
            if target.metric == width.metric and width.half_width != 0:
                allowed = target.half_width * (abs(width.size) if target.relative else 1)
                ratio = width.half_width / allowed if allowed else math.inf
                worst = max(worst, math.inf if math.isnan(ratio) else ratio)
    return worst
