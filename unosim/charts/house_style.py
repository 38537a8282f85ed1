"""The look of a report's figures. They are narrow, so that their words can still be read on a phone."""

import io
import math
import re
import warnings
from collections.abc import Callable
from html import escape
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from unosim.charts import LINE, width, wrapped
from unosim.errors import printable

WIDTH, HEIGHT, EDGE, SIZE, TITLE_SIZE = 344, 140, 5, 11, 11.5  # points
BOLD = 1.1  # times as wide
INK, GREY = "#1f2933", "#5b6672"
CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei", "WenQuanYi Zen Hei")
FALLBACK_FONTS = [name for name in CHINESE_FONTS if name in get_font_names()][:1]
BROWSER_FONTS = "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"
STYLE: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", *FALLBACK_FONTS],
    "font.size": SIZE,
    "text.color": INK,
    "text.parse_math": False,
    # These are Okabe and Ito's colours, which colour-blind readers can tell apart.
    "axes.prop_cycle": "cycler(color=['#0072b2', '#e69f00', '#009e73', '#cc79a7'])",
    "axes.edgecolor": GREY,
    "axes.labelcolor": GREY,
    "axes.axisbelow": True,
    "axes.grid": True,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
    "grid.color": "#e2e6ea",
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.columnspacing": 1,
    "legend.handlelength": 1.3,
    "legend.handletextpad": 0.4,
    "figure.constrained_layout.w_pad": EDGE / 72,
    "figure.subplot.left": 0.05,
    "figure.subplot.right": 0.95,
    "svg.fonttype": "none",  # the browser draws the letters, Chinese ones too
}


def drawn(chart: Callable[..., Axes], title: str) -> Figure:
    """Draw a chart under its title, in a figure that is as high as its content needs."""
    with style.context(STYLE, after_reset=True):  # the user's own settings do not count
        figure = Figure(figsize=(WIDTH / 72, 1), dpi=144, layout="constrained")
        ax = chart(ax=figure.add_subplot())
        heading = wrapped(title, WIDTH - 2 * EDGE, BOLD * TITLE_SIZE, max_lines=8)
        figure.suptitle("\n".join(heading), x=EDGE / WIDTH, ha="left", size=TITLE_SIZE, weight="bold", linespacing=1.3)
        ax.tick_params(length=0, pad=5, labelcolor=GREY)
        above = wrapped(ax.get_ylabel(), WIDTH - 4 * SIZE, SIZE) if ax.get_ylabel() else []
        if above:  # a level label is easier to read
            ax.set_title("\n".join(above), loc="left", size=SIZE, color=GREY)
            ax.set_ylabel("")
            ax.grid(False, axis="x")
        lines = len(heading) + len(above) + len(ax.get_xlabel().splitlines()) + _key_below(figure, ax)
        plot = ax.get_ylim()[0] if ax.yaxis_inverted() else HEIGHT  # a chart of rows counts downwards, in points
        figure.set_figheight((plot + lines * SIZE * LINE + (36 if ax.get_xticks().size else 16)) / 72)
    return figure


def _key_below(figure: Figure, ax: Axes) -> float:
    """Move the legend out of the plot, and return how many lines of text it takes."""
    if not (legend := ax.get_legend()):
        return 0
    names = [text.get_text() for text in legend.get_texts()]
    widths = sorted((width(name, SIZE) + 2.7 * SIZE for name in names), reverse=True)
    across = max([1, *(count for count in range(1, len(names) + 1) if sum(widths[:count]) <= WIDTH - 2 * EDGE)])
    figure.legend([*filter(None, legend.legend_handles)], names, loc="outside lower center", ncols=across)
    legend.remove()
    return 0.5 + math.ceil(len(names) / across)


def as_svg(figure: Figure, name: str, title: str, description: str) -> str:
    """Give the same bytes each time. The title and the description are for readers who cannot see the figure."""
    saved = io.StringIO()
    own_ids = {"svg.hashsalt": name}  # apart from those of other figures on its page
    with style.context([STYLE, own_ids], after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser has its own fonts
        figure.savefig(saved, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    start, _, body = saved.getvalue().partition("<svg ")[2].partition(">")
    body = re.sub(r'<g id="[^"]*"', "<g", body)  # every figure numbers its groups alike
    return (
        f'<svg {start} role="img" aria-labelledby="{name}-title {name}-desc">'
        f'<title id="{name}-title">{escape(printable(title))}</title>'
        f'<desc id="{name}-desc">{escape(printable(description))}</desc>'
        f"<style>text {{ font-family: {BROWSER_FONTS} !important }}</style>{body}"
    )
