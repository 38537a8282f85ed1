"""The record of a run: what was asked for, and what was counted. Every table and finding is a function of it."""

import functools
import math
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from unosim.engine.tallies.counts import COLUMNS
from unosim.engine.tallies.sheet import BINS
from unosim.errors import InputError, quoted
from unosim.reading import plain_name
from unosim.request.metrics import metric_hint
from unosim.request.plan import Plan
from unosim.run.job import Job
from unosim.run.tally import NONE, Tally
from unosim.stats.figures import Figure, figures, metric_columns
from unosim.stats.verdicts import ByPlayers, compare_tallies
from unosim.stats.worth import figures_with_cards

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = dict[str, Any]
Tallies: TypeAlias = Mapping[Job, Tally]
GamesReader: TypeAlias = Callable[[], "pd.DataFrame"]

MAX_REMEMBERED = 10_000  # jobs whose figures stay in memory


@dataclass(frozen=True, eq=False)
class RunRecord:
    plan: Plan
    tallies: Tallies
    """There is one for each job, in the order of the plan. They never change once they are in a record."""
    read_games: GamesReader | None = None
    """This gives the saved games, if there are any."""
    _figures: dict[Job, list[Figure]] = field(default_factory=dict, init=False, repr=False)

    @property
    def played(self) -> int:
        """So many games or matches were played, over all jobs."""
        return sum(tally.played for tally in self.tallies.values())

    @functools.cached_property
    def findings(self) -> dict[str, ByPlayers]:
        """A comparison has these, by the name of the rule set that is compared."""
        details = self.plan.comparison
        return compare_tallies(self.tallies, details.baseline, details.others, self.plan.slot, details.margin)

    def figures(self, job: Job) -> list[Figure]:
        """Return a job's figures without their batches, which only differences need."""
        if job in self._figures:
            return self._figures[job]
        found = [figure._replace(batches=None) for figure in plan_figures(self.plan, job, self.tallies[job])]
        if len(self._figures) < MAX_REMEMBERED:
            self._figures[job] = found
        return found

    def extremes(self, job: Job) -> dict[str, tuple[float, int]]:
        """Return each metric's highest value and the first game with it. `void` and `unfinished` have only a game."""
        tally, found = self.tallies[job], {}
        for metric, (column, unit) in metric_columns(job.matches, job.features).items():
            value, number = tally.most[COLUMNS[column].start]
            found[metric] = _in_units(value, unit), number
        found |= {"void": (math.nan, tally.first_void), "unfinished": (math.nan, tally.first_unfinished)}
        return {metric: (value, number) for metric, (value, number) in found.items() if number != NONE}

    def histogram_column(self, metric: str) -> tuple[str, int]:
        known = metric_columns(self.plan.matches, self.plan.features)
        if (name := plain_name(str(metric))) not in known:
            raise InputError(f"There is no histogram of {quoted(metric)}.{metric_hint(name, known)}")
        return known[name]

    def histogram_rows(self, metric: str) -> Iterator[Row]:
        column, unit = self.histogram_column(metric)
        for job, tally in self.tallies.items():
            won = tally.total("won")
            for value, count in zip(*(array.tolist() for array in tally.histogram(column)), strict=True):
                shown = math.inf if value == BINS - 1 else _in_units(value, unit)
                yield {**job.columns, "value": shown, "count": count, "share": count / won}


def plan_figures(plan: Plan, job: Job, tally: Tally, only: Container[str] | None = None) -> list[Figure]:
    """A report counts cards too, but has them in no row."""
    source = figures_with_cards if plan.command in ("sweep", "balance") else figures
    return source(job, tally, plan.slot, only, plan.features)


def _in_units(value: int, unit: int) -> float:
    return value if unit == 1 else value / unit


def finding_rows(rules: str, lineup: str, by_players: ByPlayers) -> Iterator[Row]:
    for players, findings in by_players.items():
        yield from ({"rules": rules, "players": players, "lineup": lineup, **finding.row()} for finding in findings)
