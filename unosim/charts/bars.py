"""Charts of bars: a ranking of named things, a column a seat, and a histogram."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from unosim.charts import axes
from unosim.charts.axes import DASHED, LINE, PALE, STRONG, UNSURE
from unosim.run.tally import Integers
from unosim.stats.intervals import Estimate, share

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BAR, GAP = 10, 11  # points
MAX_BINS = 40
SHOWN_SHARE = 0.995  # the rarest values would squeeze the rest into a corner


class Bar(NamedTuple):
    name: str
    value: Estimate
    text: str
    clear: bool = True


def ranking(
    bars: Sequence[Bar],
    label: str,
    par: float | None = None,
    mark: tuple[str, float] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a bar under each name, so that long names cost no width. The y axis runs downwards, in points.

    With a `par`, bars run from there and their colour tells which way. Those that are not `clear` are grey.
    """
    ax, origin = axes.given_or_new(ax), par or 0
    room, size = axes.room_and_font_size(ax)
    room -= 12 + max(axes.width(bar.text, size) for bar in bars)
    paper = {"facecolor": ax.get_facecolor(), "edgecolor": "none", "pad": 1}
    places, depth = [], 0.0
    for bar in bars:
        lines = axes.wrapped(bar.name, room, size, max_lines=2)
        depth += len(lines) * size * LINE
        for side, text, writer in ((0, "\n".join(lines), ax.title), (1, bar.text, ax.xaxis.label)):
            look = {"ha": "right" if side else "left", "color": writer.get_color(), "bbox": paper}
            ax.text(side, depth - 4, text, look, transform=ax.get_yaxis_transform())
        places.append(depth + BAR / 2 + 1)
        depth += BAR + GAP
    values, rising = [bar.value for bar in bars], PALE if par is None else STRONG
    colours = [(rising if bar.value.estimate > origin else PALE) if bar.clear else UNSURE for bar in bars]
    ax.barh(places, [value.estimate - origin for value in values], BAR, origin, color=colours)
    axes.error_bars(ax, [value.estimate for value in values], places, xerr=axes.reach(values))
    tops, bottoms = ([place + side * 0.8 * BAR for place in places] for side in (-1, 1))
    ax.vlines([origin] * len(places), tops, bottoms, DASHED["color"], lw=1)
    key = {mark[0]: ax.vlines([mark[1]] * len(places), tops, bottoms, **DASHED)} if mark else {}
    least, most = axes.extent([*values, Estimate(origin), Estimate(mark[1] if mark else origin)])
    spare = 0.03 * (most - least) or 1
    ax.set(xlim=(least - spare, most + spare), ylim=(depth, 0), yticks=[])
    axes.number_axis(ax, "x")
    return axes.labelled(ax, label, key=key)


def columns(
    values: Sequence[Estimate], texts: Sequence[str], x_label: str, y_label: str, ax: "Axes | None" = None
) -> "Axes":
    """Draw a numbered column for each value, with its text above it, and a line at their mean."""
    ax = axes.given_or_new(ax)
    places, heights = range(1, len(values) + 1), [value.estimate for value in values]
    equal_share, highest = sum(heights) / len(heights), axes.extent(values)[1]
    ax.bar(places, heights, 0.62, color=PALE)
    axes.error_bars(ax, places, heights, yerr=axes.reach(values))
    size = "medium" if len(values) * max(map(len, texts)) <= 32 else "small"
    for place, value, text in zip(places, values, texts, strict=True):
        top = axes.extent([value])[1]
        above = place, equal_share if 0 < equal_share - top < 0.16 * highest else top  # clear of the line
        ax.annotate(text, above, (0, 4), textcoords="offset points", ha="center", size=size)
    ax.grid(False)
    ax.set(xticks=places, xlim=(0.4, len(values) + 0.6), ylim=(0, 1.16 * highest or 1))
    axes.number_axis(ax, "y")
    return axes.labelled(ax, x_label, y_label, {"An equal share": ax.axhline(equal_share, **DASHED)})


def shown_end(values: Integers, counts: Integers) -> int:
    """Return the last value of a histogram that is worth its room."""
    return int(values[np.searchsorted(np.cumsum(counts), SHOWN_SHARE * counts.sum())])


def histogram(
    spread: tuple[Integers, Integers],
    label: str,
    things: str,
    long: float | None,
    unit: int = 1,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw how often each value came up. `unit` values make one step of the axis, and bars past `long` stand out."""
    ax, (values, counts) = axes.given_or_new(ax), spread
    end, total = shown_end(values, counts) / unit, int(counts.sum())
    step = max(1, math.ceil(end / MAX_BINS))
    edges = np.arange((long or 0) % step - step, end + step, step) + 0.5 / unit
    shares = [share(int(count), total).per(0.01) for count in np.histogram(values / unit, edges, weights=counts)[0]]
    heights, _, lows, highs, _ = np.array(shares).T
    middles = edges[:-1] + step / 2
    is_long = middles > (long or math.inf)
    parts = {f"Most {things}": (~is_long, PALE), "The longest tenth": (is_long, STRONG)}
    key = {name: ax.stairs(heights * part, edges, fill=True, color=ink, lw=0) for name, (part, ink) in parts.items()}
    ax.vlines(edges[1:], 0, heights, ax.get_facecolor(), lw=1.2)  # two outlines with gaps draw far quicker than bars
    ax.vlines(middles, lows, highs, ax.title.get_color(), lw=0.8)
    ax.set(xlim=(0 if values[0] else edges[0], edges[-1]), ylim=(0, 1.08 * highs.max()))
    axes.number_axis(ax, "x", whole=True)
    axes.number_axis(ax, "y")
    spans = f" (each bar spans {step:,})" if step > 1 else ""
    return axes.labelled(ax, label + spans, f"Share of {things}, in %", key if long else None)
