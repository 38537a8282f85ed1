"""A deck as its cards: a fan for each, in the colours that it comes in."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import XKCD_COLORS, to_rgb
from matplotlib.patches import Ellipse, FancyBboxPatch, Patch

from unosim.charts.style import EDGE, GREY, INK, LINE, WIDTH, canvas, dot
from unosim.charts.text import width, wrapped

BLACK = "#22262b"
INKS = {"red": "#d7382f", "yellow": "#f2c12e", "green": "#3d9b4f", "blue": "#1c6fc2", "purple": "#7a43b6"}
INKS |= {"orange": "#f07f1d", "pink": "#ee7fb4", "teal": "#12a5a5", "brown": "#8a5a34", "grey": "#9aa4ae"}
LEAST_APART = 0.25  # as points in the cube of red, green and blue
ACROSS, CARD_WIDTH, CARD_HEIGHT, SPREAD, SMALL = 5, 25, 35, 5.5, 9.5  # points, but for the first


class Fan(NamedTuple):
    face: str
    """A few signs."""
    name: str
    copies: str
    colours: Sequence[str]
    """By name. A black card has none."""


def inks(names: Iterable[str]) -> dict[str, str]:
    """The colour that each name stands for, if it is one and is unlike the others. The rest get free ones.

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
        if name not in found and room(known := str(XKCD_COLORS.get(f"xkcd:{name.lower()}", BLACK))) >= LEAST_APART:
            found[name] = known
    for name in names:
        if name not in found:
            found[name] = max(INKS.values(), key=lambda colour: min(room(colour), LEAST_APART))
    return {name: found[name] for name in names}


def deck(title: str, x_label: str, fans: Sequence[Fan]) -> Axes:
    colours = inks(name for fan in fans for name in fan.colours)
    room = WIDTH - 2 * EDGE
    names = [wrapped(fan.name, room / ACROSS - 2, SMALL, most_lines=3) if fan.name != fan.face else [] for fan in fans]
    tops = [0.0]
    for start in range(0, len(fans), ACROSS):
        lines = 1 + max(map(len, names[start : start + ACROSS]))
        tops.append(tops[-1] + CARD_HEIGHT + lines * SMALL * LINE + 10)
    axes = canvas(
        title, x_label, height=tops[-1], key=[dot(name, ink, "s") for name, ink in colours.items()], bare=True
    )
    axes.set(xlim=(0, room), ylim=(tops[-1], 0), xticks=[], yticks=[])
    shapes: list[Patch] = []
    for place, (fan, lines_of_name) in enumerate(zip(fans, names, strict=True)):
        middle, top = (place % ACROSS + 0.5) * room / ACROSS, tops[place // ACROSS] + 2
        front = middle + max(0, len(fan.colours) - 1) * SPREAD / 2
        shapes += _cards(fan, colours, front, top)
        size = max(SMALL, min(13, 0.72 * CARD_WIDTH / width(fan.face or " ", 1, bold=True)))
        axes.text(
            front,
            top + CARD_HEIGHT / 2 + 0.36 * size,
            fan.face,
            ha="center",
            size=size,
            weight="bold",
        )
        for line, text in enumerate([*lines_of_name, fan.copies], 1):
            colour = GREY if line > len(lines_of_name) else INK
            axes.text(middle, top + CARD_HEIGHT + line * SMALL * LINE, text, ha="center", size=SMALL, color=colour)
    axes.add_collection(PatchCollection(shapes, match_original=True))
    return axes


def _cards(fan: Fan, colours: Mapping[str, str], front: float, top: float) -> Iterator[Patch]:
    """From the back of the fan to the front, whose middle is at `front`."""
    faces = [colours[name] for name in fan.colours] or [BLACK]
    for behind, ink in reversed(list(enumerate(faces))):
        corner = front - CARD_WIDTH / 2 - behind * SPREAD, top
        yield FancyBboxPatch(
            corner, CARD_WIDTH, CARD_HEIGHT, "round,pad=0,rounding_size=3.5", fc=ink, ec="white", lw=0.9
        )
    yield Ellipse((front, top + CARD_HEIGHT / 2), 19.5, 27, angle=20, fc="white", ec="none")
