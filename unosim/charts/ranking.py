"""A bar for each of several named things. Names stand above their bars, so long ones cost no width."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes

from unosim.charts import style
from unosim.charts.style import GREY, INK, LINE, ORANGE, SIZE, SKY, canvas, dashes, reach
from unosim.charts.text import width, wrapped
from unosim.stats.intervals import Estimate

BAR, GAP = 10, 11  # points
UNSURE = "#c5cbd2"


class Entry(NamedTuple):
    name: str
    value: Estimate
    text: str
    clear: bool = True


def ranking(
    title: str, x_label: str, entries: Sequence[Entry], par: float | None = None, mark: tuple[str, float] | None = None
) -> Axes:
    """With a `par`, bars run from there, and their colour tells which way. Those not clearly off it are grey."""
    origin = par or 0
    room = style.WIDTH - 2 * style.RIGHT - 12 - max(width(entry.text, SIZE) for entry in entries)
    names = [wrapped(entry.name, room, SIZE, most_lines=2) for entry in entries]
    height = sum(len(lines) * SIZE * LINE + BAR + GAP for lines in names)
    axes = canvas(title, x_label, height=height, key=[dashes(mark[0])] if mark else [])
    across, paper = axes.get_yaxis_transform(), {"facecolor": "white", "edgecolor": "none", "pad": 1}
    places, depth = [], 0.0
    for entry, lines in zip(entries, names, strict=True):
        for line in lines:
            depth += SIZE * LINE
            axes.text(0, depth - 4, line, transform=across, bbox=paper)
        axes.text(1, depth - 4, entry.text, transform=across, ha="right", color=GREY, bbox=paper)
        places.append(depth + BAR / 2 + 1)
        depth += BAR + GAP
    values = [entry.value for entry in entries]
    rising = SKY if par is None else ORANGE
    colours = [(rising if entry.value.estimate > origin else SKY) if entry.clear else UNSURE for entry in entries]
    axes.barh(places, [value.estimate - origin for value in values], BAR, origin, color=colours)
    estimates = [value.estimate for value in values]
    axes.errorbar(estimates, places, xerr=reach(values), ls="none", color=INK, lw=1.1, capsize=2.5)
    tops, bottoms = ([place + side * 0.8 * BAR for place in places] for side in (-1, 1))
    axes.vlines([origin] * len(places), tops, bottoms, GREY, lw=1)
    if mark:
        axes.vlines([mark[1]] * len(places), tops, bottoms, **style.DASHED)
    ends = [end for value in values for end in (value.estimate, value.low, value.high) if math.isfinite(end)]
    ends += [origin, mark[1] if mark else origin]
    spare = 0.03 * (max(ends) - min(ends)) or 1
    axes.set(xlim=(min(ends) - spare, max(ends) + spare), ylim=(height, 0), yticks=[])
    return axes
