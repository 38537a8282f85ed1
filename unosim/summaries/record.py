"""The record of a run: what was asked for, and what was counted. Every table and finding is a function of it."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from unosim.request.metrics import SweepView
from unosim.request.plan import Plan
from unosim.run.job import Job
from unosim.run.tally import Tally

if TYPE_CHECKING:
    import pandas as pd

Row: TypeAlias = dict[str, Any]
Tallies: TypeAlias = Mapping[Job, Tally]
GamesReader: TypeAlias = Callable[[], "pd.DataFrame"]
Analysis = TypeVar("Analysis")


@dataclass(frozen=True, eq=False)
class RunRecord:
    plan: Plan
    tallies: Tallies
    """There is one for each job, in the order of the plan. They never change once they are in a record."""
    read_games: GamesReader | None = None
    """This gives the saved games, if there are any."""

    @classmethod
    def unplayed(cls, plan: Plan) -> "RunRecord":
        return cls(plan, dict.fromkeys(plan.jobs, Tally()))

    @property
    def view(self) -> SweepView:
        return self.plan.sweep.view

    @property
    def played(self) -> int:
        """So many games or matches were played, over all jobs."""
        return sum(tally.played for tally in self.tallies.values())


def once_per_record(analyse: Callable[[RunRecord], Analysis]) -> Callable[[RunRecord], Analysis]:
    """Keep an answer for as long as its record lives, because a folder's summary and the output both ask for it."""
    answers = WeakKeyDictionary[RunRecord, Analysis]()

    @functools.wraps(analyse)
    def remembering(record: RunRecord) -> Analysis:
        if record not in answers:
            answers[record] = analyse(record)
        return answers[record]

    return remembering
