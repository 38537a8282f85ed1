"""The kinds of picture that several sections show: a chart with its caption, and its figures in words."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from unosim.charts.columns import columns
from unosim.charts.ranking import Entry, ranking
from unosim.charts.trend import trend
from unosim.reporting.blocks import Picture
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import number

MOST_BARS = 12
ONE_DECIMAL = partial(number, most_decimals=1)


def by_players(
    name: str,
    title: str,
    label: str,
    series: Mapping[str, Mapping[int, Estimate]],
    written: Callable[[Estimate], str] = ONE_DECIMAL,
    hint: str = "",
    **options: Any,
) -> Picture:
    """A line for each series, against the player count. `options` are those of `trend`."""
    lines = (
        f"{line}: {', '.join(f'{written(value)} with {count} players' for count, value in values.items())}."
        for line, values in series.items()
    )
    caption = f"{hint} Thin lines show the margin of error, where it is large enough to see.".strip()
    chart = partial(trend, y_label=label, series=series, **options)
    is_trend = len({count for values in series.values() for count in values}) > 1
    return Picture(name, title, caption, f"{label}. {' '.join(lines)}", chart, on_page=is_trend)


def by_seat(name: str, title: str, label: str, values: Sequence[Estimate], decimals: int, players: int) -> Picture:
    texts, equal_share = [number(value, decimals) for value in values], sum(value.estimate for value in values)
    options: dict[str, Any] = {"values": values, "texts": texts, "equal_share": equal_share / len(values)}
    chart = partial(columns, x_label=f"Seat (1 starts, {players} deals)", y_label=label, **options)
    description = f"{label}, from the first seat on: {', '.join(texts)}."
    return Picture(name, title, "The small black marks show the margin of error.", description, chart)


def bars(name: str, title: str, label: str, entries: Sequence[Entry], hint: str = "", **options: Any) -> Picture:
    """A bar for each entry. `options` are those of `ranking`."""
    figures = "; ".join(f"{entry.name}: {entry.text}" for entry in entries)
    caption = f"{hint} The black marks show the margin of error.".strip()
    return Picture(
        name, title, caption, f"{label}. {figures}.", partial(ranking, x_label=label, entries=entries, **options)
    )
