"""What all results share: a record behind them, its summary as a DataFrame, and how a notebook shows them."""

import html
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from unosim.request.options import Players, read_switch
from unosim.results.plots import chart_for, draw
from unosim.summaries.commands import summary_rows
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.wide import wide_rows

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def frame(rows: Iterable[Row], columns: Sequence[str] | None = None) -> "pd.DataFrame":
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
        table = self._overview().to_string(max_rows=60, index=False, float_format="{:.4g}".format)
        return f"{caption}\n{table}" if (caption := self._caption()) else table

    def _repr_html_(self) -> str | None:
        table = self._overview().to_html(max_rows=60, index=False, float_format="{:.4g}".format)
        return f"<pre>{html.escape(caption)}</pre>\n{table}" if (caption := self._caption()) else table

    def _caption(self) -> str:
        return ""

    def _overview(self) -> "pd.DataFrame":
        """Return the rows that are shown when the results are printed."""
        return self.summary()


def record_of(results: Summarised) -> RunRecord:
    return results._record  # noqa: SLF001 (a public attribute would have to be kept for ever)
