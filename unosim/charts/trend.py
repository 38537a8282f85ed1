"""A few figures, each against the player count."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes

from unosim.charts.ranking import Entry, ranking
from unosim.charts.style import DASHED, SERIES, canvas, dashes, dot, highest, reach
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import number

FAR = 2.5  # a mark this many times higher than every figure would flatten them, and is left out
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.5)), (0, (5, 1.5, 1, 1.5)))


def trend(
    title: str,
    y_label: str,
    series: Mapping[str, Mapping[int, Estimate]],
    mark: tuple[str, float] | None = None,
    joined: bool = True,
    close: bool = False,
) -> Axes:
    """Series that lie `close` are set side by side and differ in their dashes, on an axis that need not start at 0."""
    every = [value for values in series.values() for value in values.values()]
    top = highest(every)
    if mark and mark[1] > FAR * top > 0:
        mark = None
    counts = sorted({count for values in series.values() for count in values})
    if len(counts) == 1:  # one player count is no trend
        bars = [Entry(name, value, number(value, 1)) for name, line in series.items() for value in line.values()]
        return ranking(title, y_label, bars, mark=mark)
    looks = dict(zip(series, SERIES, strict=False))
    key = [dot(name, *look) for name, look in looks.items()] if len(series) > 1 else []
    axes = canvas(title, "Players at the table", y_label, key=key + ([dashes(mark[0])] if mark else []))
    for place, (name, (colour, marker)) in enumerate(looks.items()):
        values = list(series[name].values())
        aside = (place - (len(series) - 1) / 2) * (0.2 if close or not joined else 0)
        places, heights = [count + aside for count in series[name]], [value.estimate for value in values]
        look: dict[str, Any] = {"color": colour, "marker": marker, "ls": DASHES[place * close] if joined else "none"}
        axes.errorbar(places, heights, reach(values), markersize=5, lw=1.4, clip_on=False, **look)
    if mark:
        axes.axhline(mark[1], **DASHED)
    axes.set_xticks(counts)
    top = max(top, mark[1] if mark else 0)
    bottom = min(mark[1] if mark else top, *(min(value.estimate, value.low) for value in every)) if close else 0
    spare = 0.1 * (top - bottom) or 1
    axes.set(xlim=(counts[0] - 0.5, counts[-1] + 0.5), ylim=(max(0, bottom - spare), top + spare))
    return axes
