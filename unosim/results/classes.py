"""The public face of a record, as DataFrames."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from unosim.errors import InputError
from unosim.run.job import JOB_COLUMNS
from unosim.stats.figures import ALL
from unosim.stats.worth import WORTH
from unosim.summaries import advice, runs, sweeps
from unosim.summaries.commands import is_complete, summary_rows
from unosim.summaries.record import Row, RunRecord
from unosim.wording.numbers import four_digits

if TYPE_CHECKING:
    import pandas as pd

INCOMPLETE = "This run is not complete: the figures are of what has been played so far."
HEADLINES = ("games_per_match", "turns", "minutes", "penalty_cards", "seat_imbalance", "within_slot_rate")


def frame(rows: Iterable[Row], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    import pandas as pd  # late, because the commands print rows without it

    return pd.DataFrame(list(rows), columns=None if columns is None else list(columns))


class Summarised:
    """What a public function returns. Users see only its methods, and the rest of unosim reads `record_of` it."""

    def __init__(self, record: RunRecord) -> None:
        self._record = record

    def summary(self) -> "pd.DataFrame":
        """A row a figure, with its 95% interval."""
        return frame(summary_rows(self._record))


def record_of(results: Summarised) -> RunRecord:
    return results._record  # noqa: SLF001 (a public attribute would have to be kept for ever)


class Results(Summarised):
    """What a run found. Each method gives a DataFrame."""

    def histogram(self, metric: str = "turns") -> "pd.DataFrame":
        """How many won games (or finished matches) had each value. Those past the last bin have the value `inf`."""
        rows = runs.histogram_rows(self._record, metric)
        return self._labelled(frame(rows, [*JOB_COLUMNS, "value", "count", "share"]))

    def extremes(self) -> "pd.DataFrame":
        """Each metric's highest value over won games, and the first void and unfinished game, with their numbers."""
        thing = self._record.plan.jobs[0].thing
        rows = (
            {**job.columns, "metric": metric, "value": value, thing: number}
            for job in self._record.tallies
            for metric, (value, number) in runs.job_extremes(self._record, job).items()
        )
        return self._labelled(frame(rows, [*JOB_COLUMNS, "metric", "value", thing]))

    def games(self) -> "pd.DataFrame":
        """A row a game, if they were saved."""
        if self._record.plan.matches or self._record.plan.command == "tournament":
            raise InputError("Matches and tournaments do not save their games. `simulate` does, with `save_games`.")
        if self._record.read_games is None:
            raise InputError("These games were not saved. Play them with `save_games=True`, or `--save-games`.")
        return self._labelled(self._record.read_games())

    @property
    def complete(self) -> bool:
        """Whether all that was asked for has been played."""
        return is_complete(self._record)

    def __repr__(self) -> str:
        table = self._overview().to_string(max_rows=60, index=False, float_format=four_digits)
        return table if self.complete else f"{INCOMPLETE}\n{table}"

    def _repr_html_(self) -> str:
        table = self._overview().to_html(max_rows=60, index=False, float_format=four_digits)
        return table if self.complete else f"<p>{INCOMPLETE}</p>\n{table}"

    def _labelled(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """A sweep adds a column for each key and toggle."""
        return table

    def _overview(self) -> "pd.DataFrame":
        """The headline figures, for a notebook."""
        rows = self.summary()
        headlines = rows[rows["metric"].isin(HEADLINES) & (rows["group"] == ALL)]
        return headlines.drop(columns="group").reset_index(drop=True)


class Comparison(Results):
    """Rule sets against a baseline. `summary()` has a row a figure: its difference, 95% interval and verdict."""

    def _overview(self) -> "pd.DataFrame":
        return super()._overview().drop(columns=["lineup", "difference_se", "p", "n"])


class Sweep(Results):
    """Every combination of some changes. `summary()` has each one's figures, and `effects()` what each change does."""

    def effects(self) -> "pd.DataFrame":
        """Each change, and each pair's interaction: `alone`, `last` and on `average`, in the rows of `compare`."""
        return frame(sweeps.effect_rows(self._record), sweeps.EFFECT_COLUMNS)

    def _labelled(self, table: "pd.DataFrame") -> "pd.DataFrame":
        for name, values in sweeps.factor_columns(self._record).items():
            table[f"./{name}" if name in table else name] = table["rules"].map(values)  # a rule file named `count`
        return table

    def _overview(self) -> "pd.DataFrame":
        view = self._record.view
        rows = self.summary() if view.metrics else super()._overview()
        chosen = sweeps.chosen_figures(self._record, view)
        if view.metrics:
            rows = rows[[figure in chosen for figure in zip(rows["metric"], rows["group"], strict=True)]]
        if any(view):
            places = {name: place for place, name in enumerate(sweeps.best_first(self._record, chosen[0]))}
            rows = rows[rows["rules"].map(places) < (view.best or len(places))]
            rows = rows.sort_values("rules", key=lambda names: names.map(places), kind="stable")
        return rows.drop(columns=[factor.name for factor in sweeps.sweep_grid(self._record).factors])


class CardWorth(Results):
    """What becomes of each card. `summary()` has its `played`, `left` and `worth`, with its id as the `group`."""

    def _overview(self) -> "pd.DataFrame":
        rows = self.summary()
        ranked = rows[rows["metric"] == WORTH].sort_values([*JOB_COLUMNS, "estimate"], ascending=[True] * 3 + [False])
        return ranked.reset_index(drop=True)


class Tournament(Results):
    """Each strategy against each field, and against the field `all`, which gives them equal weight."""

    def extremes(self) -> "pd.DataFrame":
        raise InputError("A tournament's games cannot be replayed by number. Use `simulate` with `seats` for that.")

    def _overview(self) -> "pd.DataFrame":
        rows = self.summary()
        return rows[(rows["field"] == ALL) & (rows["metric"] == "win_ratio")].reset_index(drop=True)


class Tuning(Summarised):
    """The script that tuning found, in `strategy`. `summary()` is how it did on games that the search never saw."""

    def __init__(self, record: RunRecord) -> None:
        super().__init__(record)
        self.strategy = record.plan.jobs[0].lineup.strategies[0]

    def __repr__(self) -> str:
        return f"{self.strategy!r}\n\n{self.summary()!r}"

    def _repr_html_(self) -> str:
        return self.summary().to_html(index=False)


class Advice(Summarised):
    """Each legal move's chances, the best first."""

    def __repr__(self) -> str:
        return self._overview().to_string(index=False, float_format=four_digits)

    def _repr_html_(self) -> str:
        return self._overview().to_html(index=False, float_format=four_digits)

    def _overview(self) -> "pd.DataFrame":
        return frame(advice.overview_rows(self._record))


IN_FOLDERS: dict[str, type[Results]] = {
    "run": Results,
    "match": Results,
    "compare": Comparison,
    "sweep": Sweep,
    "worth": CardWorth,
    "tournament": Tournament,
}
"""The commands that have a results folder, and what it is opened as."""
