"""A study's rows as charts of the balance report. Their white paper keeps them legible on a dark page."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from analysis.figures import column, listed, number
from unosim.charts.bars import Bar, ranking
from unosim.charts.house_style import as_svg, drawn
from unosim.charts.lines import trend
from unosim.stats.intervals import Estimate


class Chart(NamedTuple):
    svg: str
    alternative: str


def bars(title: str, unit: str, rows: pd.DataFrame, par: float = 0, digits: int = 1, signed: bool = True) -> Chart:
    """Draw a bar from `par` for each row, named by the index. It is grey unless it is clearly off `par`."""
    texts = column(rows, digits, signed=signed and not par)
    real = (
        rows["verdict"].isin(["higher", "lower"]) if "verdict" in rows else (rows["low"] > par) | (rows["high"] < par)
    )
    chart = partial(ranking, list(map(Bar, rows.index, _estimates(rows), texts, real)), unit, par)
    return _chart(chart, title, f"{unit}: " + "; ".join(f"{name} {text}" for name, text in texts.items()))


def lines(title: str, unit: str, series: dict[str, pd.DataFrame]) -> Chart:
    """Draw a line for each series, whose rows are indexed by player count."""
    values = {name: dict(zip(rows.index, _estimates(rows), strict=True)) for name, rows in series.items()}
    told = "; ".join(f"{name}: {listed(map(number, rows['estimate']))}" for name, rows in series.items())
    players = listed(next(iter(series.values())).index)
    return _chart(partial(trend, values, unit), title, f"{unit}, with {players} players. {told}")


def _estimates(rows: pd.DataFrame) -> list[Estimate]:
    return [Estimate(row["estimate"], low=row["low"], high=row["high"]) for _, row in rows.iterrows()]


def _chart(chart: Callable[..., Any], title: str, description: str) -> Chart:
    return Chart(as_svg(drawn(chart, title), "chart", title, description), f"{title}. {description}.")
