"""What all charts share: their axes, colours, labels and error bars. Sizes are in points."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from rich.cells import cell_len

from unosim.errors import printable
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import tick

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OWN = "unosim"  # the label of axes that have a figure to themselves, which may be resized
LINE = 1.35  # the height of a line of text, in font sizes
PALE, STRONG, UNSURE = ("C0", 0.45), ("C1", 1.0), ("slategrey", 0.4)
"""The colours of bars, each with its opacity. The first two come from the style's colour cycle."""
DASHED: dict[str, Any] = {"color": "slategrey", "linestyle": (0, (3, 2)), "linewidth": 1.1}
PIECES = re.compile(r"[^\s+,/\u2e80-\uffef]+[,/]?\s*|\+[^\s+,/\u2e80-\uffef]*\s*|.\s*")
"""A line may break between these: words, the parts of a rules expression, and Chinese characters."""


def given_or_new(ax: "Axes | None") -> "Axes":
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(layout="constrained", subplot_kw={"label": OWN})
    return ax


def room_and_font_size(ax: "Axes") -> tuple[float, float]:
    """Return how wide the axes are, and how large their labels."""
    return ax.bbox.width * 72 / ax.figure.dpi, float(ax.xaxis.label.get_fontsize())


def number_axis(ax: "Axes", axis: Literal["x", "y"], whole: bool = False) -> None:
    """Give the axis a few round ticks."""
    ax.locator_params(axis, nbins=6, steps=[1, 2, 5, 10], integer=whole)
    (ax.xaxis if axis == "x" else ax.yaxis).set_major_formatter(lambda value, _: tick(value))


def error_bars(ax: "Axes", x: Sequence[float], y: Sequence[float], **errors: Any) -> None:
    ax.errorbar(x, y, linestyle="none", color=ax.title.get_color(), lw=1.1, capsize=2.5, **errors)


def labelled(ax: "Axes", x_label: str, y_label: str = "", key: Mapping[str, Any] | None = None) -> "Axes":
    """Add the labels, and a legend of the artists in `key`. A `$` in a user's text is not taken for mathematics."""
    room, size = room_and_font_size(ax)
    texts = [*ax.texts, ax.set_xlabel("\n".join(wrapped(x_label, room, size))), ax.set_ylabel(y_label)]
    if key:
        names = [wrapped(name, room - 3 * size, size, max_lines=1)[0] for name in key]
        texts += ax.legend(list(key.values()), names).get_texts()
    for text in texts:
        text.set_parse_math(False)
    return ax


def reach(values: Sequence[Estimate]) -> list[list[float]]:
    """Return how far each interval runs below and above its estimate, for `errorbar`."""
    return [
        [max(0, value.estimate - value.low) for value in values],
        [max(0, value.high - value.estimate) for value in values],
    ]


def extent(values: Sequence[Estimate]) -> tuple[float, float]:
    """Return the least and the most that the estimates and their intervals reach."""
    ends = [end for value in values for end in (value.estimate, value.low, value.high) if math.isfinite(end)]
    return min(ends, default=0), max(ends, default=0)


def width(text: str, size: float) -> float:
    """Estimate a text's width generously. It cannot be measured, since a browser draws it in a font of its own."""
    return size * sum(1 if c in "MWmw%@" or cell_len(c) > 1 else 0.7 if c.isupper() else 0.54 for c in text)


def wrapped(text: str, room: float, size: float, max_lines: int = 4) -> list[str]:
    """Break a text into lines that fit. Of too many the middle is dropped, since long names differ at their ends.

    >>> wrapped("official+stacking+seven-zero", 100, 10)
    ['official+stacking', '+seven-zero']
    """
    lines = [""]
    for piece in PIECES.findall(printable(text)):
        for part in [piece] if width(piece.rstrip(), size) <= room else piece:
            if lines[-1] and width((lines[-1] + part).rstrip(), size) > room:
                lines.append("")
            lines[-1] += part
    if len(lines) > max_lines:
        end = "".join(lines[-2:])
        while end and width(f"…{end}", size) > room:
            end = end[1:]
        lines[max_lines - 1 :] = [f"…{end}"]
    return [line.strip() for line in lines]
