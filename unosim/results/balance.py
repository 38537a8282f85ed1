"""What `balance` returns."""

from unosim.reporting.terminal import as_text
from unosim.reporting.topics.balance import balance_blocks
from unosim.results.classes import Summarised
from unosim.summaries.record import RunRecord
from unosim.summaries.standings import outcome_of


class Balance(Summarised):
    """The winner's `rules` and `handicap`, as `simulate` takes them, and whether it `meets` the targets.

    `summary()` has every finalist's figures, from games that the search never saw.
    """

    def __init__(self, record: RunRecord) -> None:
        super().__init__(record)
        job = record.plan.jobs[0]
        self.rules, self.meets = job.rule_set.name, outcome_of(record).winner.meets.value
        self.handicap = job.lineup.typed_handicap or None

    def __repr__(self) -> str:
        return as_text(balance_blocks(self._record))
