"""What the functions that play games return: a record, its rows as DataFrames, and the terminal's text if printed."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from unosim.errors import InputError
from unosim.reporting.blocks import Block, DataTable, Note, has_content
from unosim.reporting.samples import not_complete
from unosim.reporting.terminal import as_text
from unosim.reporting.topics.balance import balance_blocks
from unosim.reporting.topics.cards import worth_blocks
from unosim.reporting.topics.comparison import comparison_blocks, removal_blocks
from unosim.reporting.topics.run import run_blocks
from unosim.reporting.topics.strategies import TIP_COLUMNS, learn_blocks, tip_rows, tournament_blocks, tune_blocks
from unosim.reporting.topics.sweep import effects_blocks, sweep_blocks
from unosim.request.options import Players, read_switch
from unosim.results.plots import chart_for, draw
from unosim.run.job import JOB_COLUMNS
from unosim.summaries.commands import is_complete, summary_rows, wide_rows
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.standings import outcome_of
from unosim.summaries.sweeps import EFFECT_COLUMNS, effect_rows, factor_columns

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

BLOCKS: dict[str, Callable[[RunRecord], Iterable[Block]]] = {
    "run": run_blocks,
    "match": run_blocks,
    "compare": lambda record: removal_blocks(record) if record.plan.removals else comparison_blocks(record),
    "sweep": sweep_blocks,
    "balance": balance_blocks,
    "worth": worth_blocks,
    "tournament": tournament_blocks,
    "tune": tune_blocks,
    "learn": learn_blocks,
}


def frame(rows: Iterable[Row | Sequence[object]], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    import pandas as pd  # late, because the commands print rows without it

    return pd.DataFrame(list(rows), columns=None if columns is None else list(columns))


class Summarised:
    """A public function returns one of these. Users see only its methods, and unosim reads `record_of` it."""

    def __init__(self, record: RunRecord) -> None:
        self._record = record

    def summary(self) -> "pd.DataFrame":
        """Return a row for each figure, with its 95% interval."""
        return frame(summary_rows(self._record))

    def table(self, *metrics: str | Iterable[str], intervals: bool = False) -> "pd.DataFrame":
        """Return a row for each rule set and player count, and a column for each metric, like `turns` or `win_rate:1`.

        With no metric it has the terminal's figures. `intervals` adds columns like `turns_low` and `turns_high`.
        """
        return frame(*wide_rows(self._record, metrics, read_switch("intervals", intervals)))

    def plot(
        self,
        metric: str | None = None,
        ax: "Axes | None" = None,
        *,
        players: Players | None = None,
        kind: str | None = None,
    ) -> "Axes":
        """Draw the chart that fits, with its intervals. `players` picks the count, and `kind="hist"` a distribution."""
        return draw(*chart_for(self._record, metric, players, kind), ax)

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return "\n".join(map(_in_a_notebook, filter(has_content, self._blocks())))

    def _blocks(self) -> Iterable[Block]:
        return BLOCKS[self._record.plan.command](self._record)


def _in_a_notebook(block: Block) -> str:
    if isinstance(block, DataTable):
        table = frame(block.rows, [header.replace("\n", " ") for header in block.full_headers()])
        return f"<p>{html.escape(block.caption)}</p>{table.to_html(index=False)}"
    return f"<pre>{html.escape(as_text([block]))}</pre>"


def record_of(results: Summarised) -> RunRecord:
    return results._record  # noqa: SLF001 (a public attribute would have to be kept for ever)


def contents_of(results: Summarised, effects: bool) -> tuple[Iterable[Block], Iterable[Row]]:
    """Return what a command prints: blocks for people, and rows for programs. A sweep can show its `effects`."""
    record = record_of(results)
    if effects:
        return effects_blocks(record), effect_rows(record)
    return results._blocks(), summary_rows(record)  # noqa: SLF001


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
            yield Note(not_complete(self._record))
        yield from super()._blocks()

    def _labelled(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """A sweep adds a column for each key and toggle."""
        return table


class Sweep(Results):
    """A sweep's `summary()` has each combination's figures, and its `effects()` what each change does."""

    def effects(self) -> "pd.DataFrame":
        """Return each change and each pair's interaction, `alone`, `last` and on `average`, as `compare` would."""
        return frame(effect_rows(self._record), EFFECT_COLUMNS)

    def _labelled(self, table: "pd.DataFrame") -> "pd.DataFrame":
        for name, values in factor_columns(self._record).items():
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
