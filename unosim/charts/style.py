"""The one look of all figures. They are narrow, so that their words can still be read on a phone."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from unosim.charts.text import width, wrapped
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import tick

FONT = "DejaVu Sans"
CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei", "WenQuanYi Zen Hei")
WIDTH, EDGE = 344, 5  # points
LEFT, RIGHT = 42, 14
PLOT_WIDTH = WIDTH - LEFT - RIGHT
SIZE, TITLE_SIZE, LINE = 11, 11.5, 1.35

INK, GREY, FAINT = "#1f2933", "#5b6672", "#e2e6ea"
# Okabe and Ito's colours, which colour-blind readers can tell apart. Series differ in their markers too.
BLUE, ORANGE, GREEN, SKY, PINK = "#0072b2", "#e69f00", "#009e73", "#8cc4e8", "#cc79a7"
SERIES = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"), (PINK, "D"))
DASHED: dict[str, Any] = {"color": GREY, "linestyle": (0, (3, 2)), "linewidth": 1.1}


@functools.cache
def _settings() -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": [FONT, *[name for name in CHINESE_FONTS if name in installed][:1]],
        "font.size": SIZE,
        "text.color": INK,
        "text.parse_math": False,
        "axes.edgecolor": GREY,
        "axes.labelcolor": GREY,
        "axes.axisbelow": True,
        **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
        "legend.frameon": False,
        "svg.fonttype": "none",  # the browser draws the letters, Chinese ones too
        "svg.hashsalt": "unosim",
    }


@contextmanager
def house_style() -> Iterator[None]:
    """The user's own matplotlib settings are ignored in here, and restored afterwards."""
    with matplotlib.style.context(_settings(), after_reset=True):
        yield


def drawn(chart: Callable[[str], Axes], title: str) -> Figure:
    with house_style():
        figure = chart(title).figure
    assert isinstance(figure, Figure)
    return figure


def canvas(
    title: str, x_label: str, y_label: str = "", height: float = 140, key: Sequence[Line2D] = (), bare: bool = False
) -> Axes:
    """Axes `height` points high, under their title and key. `bare` ones are for a drawing, and have no scale.

    Margins are worked out here, because Matplotlib's layout engines would draw everything twice.
    """
    room, labels = WIDTH - EDGE - RIGHT, [str(entry.get_label()) for entry in key]
    lines = wrapped(title, room, TITLE_SIZE, bold=True, most_lines=8)
    under = wrapped(x_label, room - 30, SIZE)
    title_end = EDGE + len(lines) * TITLE_SIZE * LINE + 6
    key_end = title_end + -(-len(key) // _key_columns(labels)) * (SIZE * LINE + 3) + 4 * bool(key)
    scale = 0 if bare else 23
    top, bottom = key_end + (26 if y_label else 4), scale + 5 + len(under) * SIZE * LINE
    left, right = (EDGE, EDGE) if bare else (LEFT if y_label else RIGHT, RIGHT)
    total = top + height + bottom

    figure = Figure(figsize=(WIDTH / 72, total / 72), dpi=144)
    figure.suptitle(
        "\n".join(lines), x=EDGE / WIDTH, y=1 - EDGE / total, ha="left", size=TITLE_SIZE, weight="bold", linespacing=1.3
    )
    axes = figure.add_axes((left / WIDTH, bottom / total, (WIDTH - left - right) / WIDTH, height / total))
    axes.set_xlabel("\n".join(under))
    axes.xaxis.set_label_coords(0.5, -scale / height)
    axes.spines["bottom"].set_visible(not bare)
    axes.set_ylabel(y_label, rotation=0, ha="left", va="bottom")  # level, above the axis, where it is easy to read
    axes.yaxis.set_label_coords(EDGE / WIDTH, (bottom + height + 9) / total, figure.transFigure)
    axes.tick_params(length=0, pad=5, labelcolor=GREY, labelsize=SIZE)
    axes.grid(axis="y" if y_label else "x", color=FAINT, linewidth=0.8)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(lambda value, _: tick(value)))
    if key:
        spacing = {"borderpad": 0, "borderaxespad": 0, "columnspacing": 1, "handlelength": 1.3, "handletextpad": 0.4}
        corner, columns = (EDGE / WIDTH, 1 - title_end / total), _key_columns(labels)
        figure.legend(key, labels, loc="upper left", bbox_to_anchor=corner, ncols=columns, **spacing)
    return axes


def dot(label: str, colour: str, marker: str = "o") -> Line2D:
    """An entry of a key."""
    [shown] = wrapped(label, WIDTH - 4 * SIZE, SIZE, most_lines=1)
    return Line2D([], [], color=colour, marker=marker, linestyle="none", label=shown)


def dashes(label: str) -> Line2D:
    return Line2D([], [], label=label, **DASHED)


def _key_columns(labels: Sequence[str]) -> int:
    widths = sorted((width(label, SIZE) + 2.7 * SIZE for label in labels), reverse=True)
    return max(1, int(np.searchsorted(np.cumsum(widths), WIDTH - 2 * EDGE + SIZE)))


def reach(values: Sequence[Estimate]) -> list[list[float]]:
    """How far each interval runs below and above its estimate, for `errorbar`."""
    return [
        [max(0, value.estimate - value.low) for value in values],
        [max(0, value.high - value.estimate) for value in values],
    ]


def highest(values: Sequence[Estimate]) -> float:
    return max((end for value in values for end in (value.estimate, value.high) if np.isfinite(end)), default=0)
