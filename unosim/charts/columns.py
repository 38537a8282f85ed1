"""A column for each seat, with its figure written above it."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from unosim.charts.style import DASHED, INK, SIZE, SKY, canvas, dashes, highest, reach
from unosim.stats.intervals import Estimate


def columns(
    title: str, x_label: str, y_label: str, values: Sequence[Estimate], texts: Sequence[str], equal_share: float
) -> Axes:
    axes = canvas(title, x_label, y_label, height=130, key=[dashes("An equal share")])
    places, heights = range(1, len(values) + 1), [value.estimate for value in values]
    axes.bar(places, heights, 0.62, color=SKY)
    axes.errorbar(places, heights, reach(values), linestyle="none", color=INK, lw=1.1, capsize=2.5)
    axes.axhline(equal_share, **DASHED)
    size = SIZE if len(values) * max(map(len, texts)) <= 32 else SIZE - 2
    for place, value, text in zip(places, values, texts, strict=True):
        top = highest([value])
        above = place, equal_share if 0 < equal_share - top < 0.16 * highest(values) else top  # clear of the line
        axes.annotate(text, above, (0, 4), textcoords="offset points", ha="center", size=size)
    axes.grid(False)
    axes.set_xticks(places)
    axes.set(xlim=(0.4, len(values) + 0.6), ylim=(0, 1.16 * highest(values) or 1))
    return axes
