"""The results of each function that plays games."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from unosim.errors import InputError
from unosim.reporting.blocks import Block, Note
from unosim.reporting.topics.strategies import TIP_COLUMNS, tip_rows
from unosim.results.base import Summarised, frame
from unosim.run.job import JOB_COLUMNS
from unosim.summaries import sweeps
from unosim.summaries.commands import is_complete
from unosim.summaries.record import RunRecord
from unosim.summaries.standings import outcome_of

if TYPE_CHECKING:
    import pandas as pd


class Results(Summarised):
    """These are the figures of a run. Each method returns a DataFrame."""

    def histogram(self, metric: str = "turns") -> "pd.DataFrame":
        """Count the won games, or finished matches, at each value. Those past the last bin have the value `inf`."""
        rows = self._record.histogram_rows(metric)
        return self._labelled(frame(rows, [*JOB_COLUMNS, "value", "count", "share"]))

    def extremes(self) -> "pd.DataFrame":
        """Return the won game with each metric's highest value, and the first void and unfinished game."""
        if self._record.plan.command == "tournament":
            raise InputError("A tournament's games cannot be replayed by number. Use `simulate` with `seats` for that.")
        thing = self._record.plan.jobs[0].thing
        rows = (
            {**job.columns, "metric": metric, "value": value, thing: number}
            for job in self._record.tallies
            for metric, (value, number) in self._record.extremes(job).items()
        )
        return self._labelled(frame(rows, [*JOB_COLUMNS, "metric", "value", thing]))

    def games(self) -> "pd.DataFrame":
        """Return a row for each game, or each match, if they were saved."""
        if self._record.plan.command == "tournament":
            raise InputError("Tournaments do not save their games. `simulate` does, with `seats` and `save_games`.")
        if self._record.read_games is None:
            raise InputError("These games were not saved. Play them with `save_games=True`, or `--save-games`.")
        return self._labelled(self._record.read_games())

    @property
    def complete(self) -> bool:
        """This is true if all that was asked for has been played."""
        return is_complete(self._record)

    def _blocks(self) -> Iterable[Block]:
        if not self.complete:
            played = f"{self._record.played:,} of its {self._record.plan.things}"
            yield Note(f"This run is not complete. The figures are of what has been played so far: {played}.")
        yield from super()._blocks()

    def _labelled(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """A sweep adds a column for each key and toggle."""
        return table


class Sweep(Results):
    """A sweep's `summary()` has each combination's figures, and its `effects()` what each change does."""

    def effects(self) -> "pd.DataFrame":
        """Return each change and each pair's interaction, `alone`, `last` and on `average`, as `compare` would."""
        return frame(sweeps.effect_rows(self._record), sweeps.EFFECT_COLUMNS)

    def _labelled(self, table: "pd.DataFrame") -> "pd.DataFrame":
        for name, values in sweeps.factor_columns(self._record).items():
            table[f"./{name}" if name in table else name] = table["rules"].map(values)  # a rule file named `count`
        return table


class Balance(Summarised):
    """This has the winner's `rules` and `handicap`, as `simulate` takes them, and whether it `meets` the targets.

    `summary()` has every finalist's figures, from games that the search never saw.
    """

    def __init__(self, record: RunRecord) -> None:
        super().__init__(record)
        job = record.plan.jobs[0]
        self.rules, self.meets = job.rule_set.name, outcome_of(record).winner.meets.value
        self.handicap = job.lineup.typed_handicap or None


class Tuning(Summarised):
    """The best script is in `strategy`, and `summary()` is how it did on games that the search never saw."""

    def __init__(self, record: RunRecord) -> None:
        super().__init__(record)
        self.strategy = record.plan.jobs[0].lineup.strategies[0]


class Learning(Tuning):
    """The new player is in `strategy`, and `summary()` is how it and `expert` did on games that practice never saw."""

    def tips(self) -> "pd.DataFrame":
        """Return when it lays each card that has an effect, and how often it draws on purpose, as the card `pass`."""
        return frame(tip_rows(self._record.plan.details), TIP_COLUMNS)


IN_FOLDERS = dict.fromkeys(("run", "match", "compare", "worth", "tournament"), Results) | {"sweep": Sweep}
"""These commands have a results folder, which opens as this class."""
