"""Charts of lines: figures against the player count, and the share of games that reach each value."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from unosim.charts import axes
from unosim.charts.bars import MAX_BINS, Bar, ranking, shown_end
from unosim.run.tally import Integers
from unosim.stats.intervals import Estimate, share
from unosim.wording.numbers import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FAR = 2.5  # a mark this many times higher than every figure would flatten them, and is left out
MARKERS = "os^D"  # so that series differ in more than their colours
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.5)), (0, (5, 1.5, 1, 1.5)))


def trend(
    series: Mapping[str, Mapping[int, Estimate]],
    label: str,
    mark: tuple[str, float] | None = None,
    joined: bool = True,
    close: bool = False,
    x_label: str = "Players at the table",
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw each series against the player count, or as a bar if there is only one count.

    Series that lie `close` are set side by side and differ in their dashes, on an axis that need not start at 0.
    """
    every = [value for values in series.values() for value in values.values()]
    if mark and mark[1] > FAR * axes.extent(every)[1] > 0:
        mark = None
    counts = sorted({count for values in series.values() for count in values})
    if len(counts) == 1:
        bars = [Bar(name, value, number(value, 1)) for name, line in series.items() for value in line.values()]
        return ranking(bars, label, mark=mark, ax=ax)
    ax, key = axes.given_or_new(ax), dict[str, Any]()
    for place, (name, line) in enumerate(series.items()):
        values, kind = list(line.values()), place % len(MARKERS)
        aside = (place - (len(series) - 1) / 2) * (min(0.2, 0.8 / len(series)) if close or not joined else 0)
        places, heights = [count + aside for count in line], [value.estimate for value in values]
        look: dict[str, Any] = {"marker": MARKERS[kind], "ls": DASHES[kind if close else 0] if joined else "none"}
        drawn = ax.errorbar(places, heights, axes.reach(values), color=f"C{place}", ms=5, lw=1.4, clip_on=False, **look)
        if len(series) > 1:
            key[name] = drawn.lines[0]
    if mark:
        key[mark[0]] = ax.axhline(mark[1], **axes.DASHED)
    least, top = axes.extent([*every, Estimate(mark[1])] if mark else every)
    bottom = least if close else min(0, least)
    spare = 0.1 * (top - bottom) or 1
    floor = bottom - spare if least < 0 else max(0, bottom - spare)
    ax.set(xticks=counts, xlim=(counts[0] - 0.5, counts[-1] + 0.5), ylim=(floor, top + spare))
    axes.number_axis(ax, "y")
    return axes.labelled(ax, x_label, label, key)


def reaching(
    series: Mapping[str, tuple[Integers, Integers]], x_label: str, y_label: str, ax: "Axes | None" = None
) -> "Axes":
    """Draw, for each histogram, the share of games in percent that reach each value."""
    ax, key = axes.given_or_new(ax), {}
    end = max(shown_end(*spread) for spread in series.values()) + 1
    places = np.unique(np.linspace(1, end, MAX_BINS).round())
    for kind, (name, (values, counts)) in enumerate(series.items()):
        shares = [share(int(counts[values >= place].sum()), int(counts.sum())).per(0.01) for place in places]
        estimates, _, lows, highs, _ = np.array(shares).T
        [key[name]] = ax.plot(places, estimates, color=f"C{kind}", marker=MARKERS[kind % len(MARKERS)], ms=3.5, lw=1.4)
        ax.fill_between(places, lows, highs, color=f"C{kind}", alpha=0.25, lw=0)
    ax.set(xlim=(0, end + 0.5), ylim=(0, 104))
    axes.number_axis(ax, "x", whole=True)
    axes.number_axis(ax, "y")
    return axes.labelled(ax, x_label, y_label, key)
