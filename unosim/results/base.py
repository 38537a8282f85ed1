"""What all results share: a record behind them, its summary as a DataFrame, and the terminal's text when printed."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from unosim.reporting.blocks import Block, DataTable, has_content
from unosim.reporting.terminal import as_text
from unosim.reporting.topics.balance import balance_blocks
from unosim.reporting.topics.cards import worth_blocks
from unosim.reporting.topics.comparison import comparison_blocks, removal_blocks
from unosim.reporting.topics.run import run_blocks
from unosim.reporting.topics.strategies import learn_blocks, tournament_blocks, tune_blocks
from unosim.reporting.topics.sweep import effects_blocks, sweep_blocks
from unosim.request.options import Players, read_switch
from unosim.results.plots import chart_for, draw
from unosim.summaries.commands import summary_rows
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.sweeps import effect_rows
from unosim.summaries.wide import wide_rows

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
