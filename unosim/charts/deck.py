"""A deck as its cards: a fan for each, in the colours that it comes in."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import XKCD_COLORS, to_rgb
from matplotlib.patches import Ellipse, FancyBboxPatch, Patch

from unosim.charts import LINE, labelled, room_and_font_size, width, wrapped

BLACK = "#22262b"
INKS = {"red": "#d7382f", "yellow": "#f2c12e", "green": "#3d9b4f", "blue": "#1c6fc2", "purple": "#7a43b6"}
INKS |= {"orange": "#f07f1d", "pink": "#ee7fb4", "teal": "#12a5a5", "brown": "#8a5a34", "grey": "#9aa4ae"}
MIN_APART = 0.25  # as points in the cube of red, green and blue
ACROSS = 5
ROUNDED = "round,pad=0,rounding_size=3.5"
CARD_WIDTH, CARD_HEIGHT, SPREAD, SMALL = 25, 35, 5.5, 9.5  # points


class Fan(NamedTuple):
    face: str
    """The few signs that are printed on the card."""
    name: str
    copies: str
    colours: Sequence[str]
    """The names of its colours. A black card has none."""


def inks(names: Iterable[str]) -> dict[str, str]:
    """Give each name the colour that it stands for, if that is unlike the others, and else a free one.

    >>> inks(["hearts", "Red", "crimson"])
    {'hearts': '#f2c12e', 'Red': '#d7382f', 'crimson': '#8c000f'}
    """
    names = list(dict.fromkeys(names))
    found: dict[str, str] = {}

    def room(colour: str) -> float:
        return min(math.dist(to_rgb(colour), to_rgb(taken)) for taken in (BLACK, "white", *found.values()))

    for name in names:
        if name.lower() in INKS and INKS[name.lower()] not in found.values():
            found[name] = INKS[name.lower()]
    for name in names:
        if name not in found and room(known := str(XKCD_COLORS.get(f"xkcd:{name.lower()}", BLACK))) >= MIN_APART:
            found[name] = known
    for name in names:
        if name not in found:
            found[name] = max(INKS.values(), key=lambda colour: min(room(colour), MIN_APART))
    return {name: found[name] for name in names}


def deck(fans: Sequence[Fan], label: str, *, ax: Axes) -> Axes:
    """Draw the fans in rows. The y axis runs downwards, in points."""
    colours = inks(name for fan in fans for name in fan.colours)
    room, top, shapes = room_and_font_size(ax)[0], 2.0, list[Patch]()
    for start in range(0, len(fans), ACROSS):
        lines = 0
        for place, fan in enumerate(fans[start : start + ACROSS]):
            middle = (place + 0.5) * room / ACROSS
            front = middle + max(0, len(fan.colours) - 1) * SPREAD / 2
            shapes += _cards(fan, colours, front, top)
            size = max(SMALL, min(13, 0.6 * CARD_WIDTH / width(fan.face or " ", 1)))
            baseline = top + CARD_HEIGHT / 2 + 0.36 * size
            ax.text(front, baseline, fan.face, ha="center", size=size, weight="bold", color=BLACK)
            name = wrapped(fan.name, room / ACROSS, SMALL, max_lines=3) if fan.name != fan.face else []
            for line, text in enumerate([*name, fan.copies], 1):
                colour = (ax.xaxis.label if line > len(name) else ax.title).get_color()
                ax.text(middle, top + CARD_HEIGHT + line * SMALL * LINE, text, ha="center", size=SMALL, color=colour)
            lines = max(lines, len(name) + 1)
        top += CARD_HEIGHT + lines * SMALL * LINE + 10
    ax.add_collection(PatchCollection(shapes, match_original=True))
    ax.set(xlim=(0, room), ylim=(top, 0), xticks=[], yticks=[], frame_on=False)
    return labelled(ax, label, key={name: Patch(color=ink) for name, ink in colours.items()})


def _cards(fan: Fan, colours: Mapping[str, str], front: float, top: float) -> Iterator[Patch]:
    """Yield the shapes from the back of the fan to the front, whose middle is at `front`."""
    faces = [colours[name] for name in fan.colours] or [BLACK]
    for behind, ink in reversed(list(enumerate(faces))):
        corner = front - CARD_WIDTH / 2 - behind * SPREAD, top
        yield FancyBboxPatch(corner, CARD_WIDTH, CARD_HEIGHT, ROUNDED, fc=ink, ec="white", lw=0.9)
    yield Ellipse((front, top + CARD_HEIGHT / 2), 19.5, 27, angle=20, fc="white", ec="none")
