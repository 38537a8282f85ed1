"""The results that recommend something: rules from `balance`, a player from `tune` or `learn`, or a move."""

from typing import TYPE_CHECKING

from unosim.reporting.terminal import as_text
from unosim.reporting.topics.balance import balance_blocks
from unosim.reporting.topics.practice import TIP_COLUMNS, learn_blocks, tip_rows
from unosim.results.base import Summarised, frame
from unosim.summaries import advice
from unosim.summaries.record import RunRecord
from unosim.summaries.standings import outcome_of

if TYPE_CHECKING:
    import pandas as pd


class Balance(Summarised):
    """This has the winner's `rules` and `handicap`, as `simulate` takes them, and whether it `meets` the targets.

    `summary()` has every finalist's figures, from games that the search never saw.
    """

    def __init__(self, record: RunRecord) -> None:
        super().__init__(record)
        job = record.plan.jobs[0]
        self.rules, self.meets = job.rule_set.name, outcome_of(record).winner.meets.value
        self.handicap = job.lineup.typed_handicap or None

    def __repr__(self) -> str:
        return as_text(balance_blocks(self._record))

    def _repr_html_(self) -> None:
        """A notebook shows the text."""


class Tuning(Summarised):
    """The best script is in `strategy`, and `summary()` is how it did on games that the search never saw."""

    def __init__(self, record: RunRecord) -> None:
        super().__init__(record)
        self.strategy = record.plan.jobs[0].lineup.strategies[0]

    def _caption(self) -> str:
        return repr(self.strategy)


class Learning(Summarised):
    """The new player is in `strategy`, and `summary()` is how it and `expert` did on games that practice never saw."""

    def __init__(self, record: RunRecord) -> None:
        super().__init__(record)
        self.strategy = record.plan.jobs[0].lineup.strategies[0]

    def tips(self) -> "pd.DataFrame":
        """Return when it lays each card that has an effect, and how often it draws on purpose, as the card `pass`."""
        return frame(tip_rows(self._record.plan.details), TIP_COLUMNS)

    def __repr__(self) -> str:
        return as_text(learn_blocks(self._record))

    def _repr_html_(self) -> None:
        """A notebook shows the text."""


class Advice(Summarised):
    """This has each legal move's chances, the best first."""

    def _overview(self) -> "pd.DataFrame":
        return frame(advice.overview_rows(self._record))
