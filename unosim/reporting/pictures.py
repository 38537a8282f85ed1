"""The kinds of picture that several sections show: a chart with its caption, and its figures in words."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from unosim.charts import Bar, columns, ranking, trend
from unosim.reporting.blocks import Picture
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import number

MAX_BARS = 12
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
    """Draw a line for each series, against the player count. `options` are those of `trend`."""
    lines = (
        f"{line}: {', '.join(f'{written(value)} with {count} players' for count, value in values.items())}."
        for line, values in series.items()
    )
    caption = f"{hint} Thin lines show the margin of error, where it is large enough to see.".strip()
    chart = partial(trend, series, label, **options)
    is_trend = len({count for values in series.values() for count in values}) > 1
    return Picture(name, title, caption, f"{label}. {' '.join(lines)}", chart, on_page=is_trend)


def by_seat(name: str, title: str, label: str, values: Sequence[Estimate], decimals: int, players: int) -> Picture:
    texts = [number(value, decimals) for value in values]
    chart = partial(columns, values, texts, f"Seat (1 starts, {players} deals)", label)
    description = f"{label}, from the first seat on: {', '.join(texts)}."
    return Picture(name, title, "The small black marks show the margin of error.", description, chart)


def bars(name: str, title: str, label: str, entries: Sequence[Bar], hint: str = "", **options: Any) -> Picture:
    """Draw a bar for each entry of a ranking, or for both ends of a long one. `options` are those of `ranking`."""
    if (hidden := len(entries) - MAX_BARS) > 1:
        entries = [*entries[: MAX_BARS // 2], *entries[-MAX_BARS // 2 :]]
        hint += f" The {hidden:,} in the middle are left out."
    figures = "; ".join(f"{entry.name}: {entry.text}" for entry in entries)
    caption = f"{hint} The black marks show the margin of error.".strip()
    return Picture(name, title, caption, f"{label}. {figures}.", partial(ranking, entries, label, **options))
