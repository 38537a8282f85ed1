"""Charts, each a function that draws on its `ax`, in whatever matplotlib style is in force. Sizes are in points.

`house_style` gives them the look of a report. Only it and `deck` import matplotlib before something is drawn.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from rich.cells import cell_len

from unosim.errors import printable
from unosim.run.tally import Integers
from unosim.stats.intervals import Estimate, share
from unosim.wording.numbers import number, tick

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Spread: TypeAlias = tuple[Integers, Integers]
"""A histogram is its values, and how often each came up."""
Level: TypeAlias = tuple[str, float]
"""A dashed line has a name and a value."""

BAR, GAP = 10, 11
MAX_BINS = 40
MAX_LINES = 10  # a style has ten colours, so a key cannot tell more apart
SHOWN_SHARE = 0.995  # the rarest values would squeeze the rest into a corner
FAR = 2.5  # a mark this many times higher than every figure would flatten them, and is left out
MARKERS = "os^D"  # so that series differ in more than their colours
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.5)), (0, (5, 1.5, 1, 1.5)))
LINE = 1.35  # the height of a line of text, in font sizes
PALE, STRONG, UNSURE = ("C0", 0.45), ("C1", 1.0), ("slategrey", 0.4)
"""The colours of bars, each with its opacity. The first two come from the style's colour cycle."""
DASHED: dict[str, Any] = {"color": "slategrey", "linestyle": (0, (3, 2)), "linewidth": 1.1}
PIECES = re.compile(r"[^\s+,/\u2e80-\uffef]+[,/]?\s*|\+[^\s+,/\u2e80-\uffef]*\s*|.\s*")
"""A line may break between these: words, the parts of a rules expression, and Chinese characters."""


class Bar(NamedTuple):
    name: str
    value: Estimate
    text: str
    clear: bool = True


def ranking(
    bars: Sequence[Bar], label: str, par: float | None = None, mark: Level | None = None, *, ax: "Axes"
) -> "Axes":
    """Draw a bar under each name, so that long names cost no width. The y axis runs downwards, in points.

    With a `par`, bars run from there and their colour tells which way. Those that are not `clear` are grey.
    """
    origin, (room, size) = par or 0, room_and_font_size(ax)
    room -= 12 + max(width(bar.text, size) for bar in bars)
    paper = {"facecolor": ax.get_facecolor(), "edgecolor": "none", "pad": 1}
    places, depth = [], 0.0
    for bar in bars:
        lines = wrapped(bar.name, room, size, max_lines=2)
        depth += len(lines) * size * LINE
        for side, text, writer in ((0, "\n".join(lines), ax.title), (1, bar.text, ax.xaxis.label)):
            look = {"ha": "right" if side else "left", "color": writer.get_color(), "bbox": paper}
            ax.text(side, depth - 4, text, look, transform=ax.get_yaxis_transform())
        places.append(depth + BAR / 2 + 1)
        depth += BAR + GAP
    values, rising = [bar.value for bar in bars], PALE if par is None else STRONG
    colours = [(rising if bar.value.estimate > origin else PALE) if bar.clear else UNSURE for bar in bars]
    ax.barh(places, [value.estimate - origin for value in values], BAR, origin, color=colours)
    _error_bars(ax, [value.estimate for value in values], places, xerr=_reach(values))
    tops, bottoms = ([place + side * 0.8 * BAR for place in places] for side in (-1, 1))
    ax.vlines([origin] * len(places), tops, bottoms, DASHED["color"], lw=1)
    key = {mark[0]: ax.vlines([mark[1]] * len(places), tops, bottoms, **DASHED)} if mark else {}
    least, most = _extent([*values, Estimate(origin), Estimate(mark[1] if mark else origin)])
    spare = 0.03 * (most - least) or 1
    ax.set(xlim=(least - spare, most + spare), ylim=(depth, 0), yticks=[])
    _number_axis(ax, "x")
    return labelled(ax, label, key=key)


def columns(values: Sequence[Estimate], texts: Sequence[str], x_label: str, y_label: str, *, ax: "Axes") -> "Axes":
    """Draw a numbered column for each value, with its text above it, and a line at their mean."""
    places, heights = range(1, len(values) + 1), [value.estimate for value in values]
    equal_share, highest = sum(heights) / len(heights), _extent(values)[1]
    ax.bar(places, heights, 0.62, color=PALE)
    _error_bars(ax, places, heights, yerr=_reach(values))
    size = "medium" if len(values) * max(map(len, texts)) <= 32 else "small"
    for place, value, text in zip(places, values, texts, strict=True):
        top = _extent([value])[1]
        above = place, equal_share if 0 < equal_share - top < 0.16 * highest else top  # clear of the line
        ax.annotate(text, above, (0, 4), textcoords="offset points", ha="center", size=size)
    ax.grid(False)
    ax.set(xticks=places, xlim=(0.4, len(values) + 0.6), ylim=(0, 1.16 * highest or 1))
    _number_axis(ax, "y")
    return labelled(ax, x_label, y_label, {"An equal share": ax.axhline(equal_share, **DASHED)})


def _shown_end(values: Integers, counts: Integers) -> int:
    """Return the last value of a histogram that is worth its room."""
    return int(values[np.searchsorted(np.cumsum(counts), SHOWN_SHARE * counts.sum())])


def histogram(spread: Spread, label: str, things: str, long: float | None, unit: int = 1, *, ax: "Axes") -> "Axes":
    """Draw how often each value came up. `unit` values make one step of the axis, and bars past `long` stand out."""
    values, counts = spread
    end, total = _shown_end(values, counts) / unit, int(counts.sum())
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
    _number_axis(ax, "x", whole=True)
    _number_axis(ax, "y")
    spans = f" (each bar spans {step:,})" if step > 1 else ""
    return labelled(ax, label + spans, f"Share of {things}, in %", key if long else None)


def trend(
    series: Mapping[str, Mapping[int, Estimate]],
    label: str,
    mark: Level | None = None,
    joined: bool = True,
    close: bool = False,
    x_label: str = "Players at the table",
    *,
    ax: "Axes",
) -> "Axes":
    """Draw each series against the player count, or as a bar if there is only one count.

    Series that lie `close` are set side by side and differ in their dashes, on an axis that need not start at 0.
    """
    every = [value for values in series.values() for value in values.values()]
    if mark and mark[1] > FAR * _extent(every)[1] > 0:
        mark = None
    counts = sorted({count for values in series.values() for count in values})
    if len(counts) == 1:
        bars = [Bar(name, value, number(value, 1)) for name, line in series.items() for value in line.values()]
        return ranking(bars, label, mark=mark, ax=ax)
    key: dict[str, Any] = {}
    for place, (name, line) in enumerate(series.items()):
        values, kind = list(line.values()), place % len(MARKERS)
        aside = (place - (len(series) - 1) / 2) * (min(0.2, 0.8 / len(series)) if close or not joined else 0)
        places, heights = [count + aside for count in line], [value.estimate for value in values]
        look: dict[str, Any] = {"marker": MARKERS[kind], "ls": DASHES[kind if close else 0] if joined else "none"}
        drawn = ax.errorbar(places, heights, _reach(values), color=f"C{place}", ms=5, lw=1.4, clip_on=False, **look)
        if len(series) > 1:
            key[name] = drawn.lines[0]
    if mark:
        key[mark[0]] = ax.axhline(mark[1], **DASHED)
    least, top = _extent([*every, Estimate(mark[1])] if mark else every)
    bottom = least if close else min(0, least)
    spare = 0.1 * (top - bottom) or 1
    floor = bottom - spare if least < 0 else max(0, bottom - spare)
    ax.set(xticks=counts, xlim=(counts[0] - 0.5, counts[-1] + 0.5), ylim=(floor, top + spare))
    _number_axis(ax, "y")
    return labelled(ax, x_label, label, key)


def reaching(series: Mapping[str, Spread], x_label: str, y_label: str, *, ax: "Axes") -> "Axes":
    """Draw, for each histogram, the share of games in percent that reach each value."""
    key, end = {}, max(_shown_end(*spread) for spread in series.values()) + 1
    places = np.unique(np.linspace(1, end, MAX_BINS).round())
    for kind, (name, (values, counts)) in enumerate(series.items()):
        shares = [share(int(counts[values >= place].sum()), int(counts.sum())).per(0.01) for place in places]
        estimates, _, lows, highs, _ = np.array(shares).T
        [key[name]] = ax.plot(places, estimates, color=f"C{kind}", marker=MARKERS[kind % len(MARKERS)], ms=3.5, lw=1.4)
        ax.fill_between(places, lows, highs, color=f"C{kind}", alpha=0.25, lw=0)
    ax.set(xlim=(0, end + 0.5), ylim=(0, 104))
    _number_axis(ax, "x", whole=True)
    _number_axis(ax, "y")
    return labelled(ax, x_label, y_label, key if len(key) <= MAX_LINES else None)


def room_and_font_size(ax: "Axes") -> tuple[float, float]:
    """Return how wide the axes are, and how large their labels."""
    return ax.bbox.width * 72 / ax.figure.dpi, float(ax.xaxis.label.get_fontsize())


def _number_axis(ax: "Axes", axis: Literal["x", "y"], whole: bool = False) -> None:
    """Give the axis a few round ticks."""
    ax.locator_params(axis, nbins=6, steps=[1, 2, 5, 10], integer=whole)
    (ax.xaxis if axis == "x" else ax.yaxis).set_major_formatter(lambda value, _: tick(value))


def _error_bars(ax: "Axes", x: Sequence[float], y: Sequence[float], **errors: Any) -> None:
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


def _reach(values: Sequence[Estimate]) -> list[list[float]]:
    """Return how far each interval runs below and above its estimate, for `errorbar`."""
    return [
        [max(0, value.estimate - value.low) for value in values],
        [max(0, value.high - value.estimate) for value in values],
    ]


def _extent(values: Sequence[Estimate]) -> tuple[float, float]:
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
