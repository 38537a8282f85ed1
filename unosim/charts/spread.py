"""How a count is spread over games: as a histogram, or as the share that reaches each value."""

import math
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from unosim.charts.style import INK, ORANGE, PLOT_WIDTH, SERIES, SKY, canvas, dot
from unosim.run.tally import Integers
from unosim.stats.intervals import share

MOST_BARS = 40
SHOWN_SHARE = 0.995  # the rarest values would squeeze the rest into a corner


def _shown_end(values: Integers, counts: Integers) -> int:
    return int(values[np.searchsorted(np.cumsum(counts), SHOWN_SHARE * counts.sum())])


def _whole_ticks(axes: Axes) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))


def histogram(title: str, x_label: str, things: str, spread: tuple[Integers, Integers], long: float, unit: int) -> Axes:
    """`unit` values make one step of the axis. Whole bars are either up to `long` or past it, and differ in colour."""
    values, counts = spread
    end, total = _shown_end(values, counts) / unit, int(counts.sum())
    step = max(1, math.ceil(end / MOST_BARS))
    edges = np.arange(long % step - step, end + step, step) + 0.5 / unit
    shares = [share(int(count), total).per(0.01) for count in np.histogram(values / unit, edges, weights=counts)[0]]
    key = [dot(f"Most {things}", SKY, "s"), dot("The longest tenth", ORANGE, "s")]
    axes = canvas(title, x_label + f" (each bar spans {step:,})" * (step > 1), f"Share of {things}, in %", key=key)
    middles, heights = edges[:-1] + step / 2, [bar.estimate for bar in shares]
    colours = [SKY if middle <= long else ORANGE for middle in middles]
    axes.vlines(middles, 0, heights, colours, lw=0.85 * PLOT_WIDTH * step / edges[-1])  # far quicker to draw than bars
    axes.vlines(middles, [bar.low for bar in shares], [bar.high for bar in shares], INK, lw=0.8)
    axes.set(xlim=(0, edges[-1]), ylim=(0, 1.08 * max(bar.high for bar in shares)))
    _whole_ticks(axes)
    return axes


def reaching(title: str, x_label: str, y_label: str, series: Mapping[str, tuple[Integers, Integers]]) -> Axes:
    axes = canvas(title, x_label, y_label, key=[dot(name, *look) for name, look in zip(series, SERIES, strict=False)])
    end = max(_shown_end(*spread) for spread in series.values()) + 1
    places = np.unique(np.linspace(1, end, MOST_BARS).round())
    for (values, counts), (colour, marker) in zip(series.values(), SERIES, strict=False):
        shares = [share(int(counts[values >= place].sum()), int(counts.sum())).per(0.01) for place in places]
        estimates, _, lows, highs, _ = zip(*shares, strict=True)
        axes.plot(places, estimates, color=colour, marker=marker, markersize=3.5, lw=1.4)
        axes.fill_between(places, lows, highs, color=colour, alpha=0.25, lw=0)
    axes.set(xlim=(0, end + 0.5), ylim=(0, 104))
    _whole_ticks(axes)
    return axes
