"""Prose with cards and names in it. They stay values, so that a terminal can colour them and keep them on one line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len
from rich.text import Text

from unosim.errors import printable

BLACK_CARD, QUIET, LOUD = "bold reverse", "dim", "bold"
COLOUR_STYLES = {
    "red": "bright_red",
    "yellow": "bright_yellow",
    "green": "bright_green",
    "blue": "bright_blue",
    "purple": "medium_purple1",
    "orange": "dark_orange",
    "pink": "hot_pink",
    "teal": "dark_cyan",
}


class Span(NamedTuple):
    """Words that belong together."""

    text: str
    style: str = ""


Prose: TypeAlias = list[str | Span]


def colour_styles(names: Sequence[str]) -> list[str]:
    """Pick a style for each colour. One with an unusual name takes a style that none of the others has.

    >>> colour_styles(["Yellow", "hearts", "spades"])
    ['bright_yellow', 'bright_red', 'bright_green']
    """
    words = [name.lower() for name in names]
    spare = (style for word, style in COLOUR_STYLES.items() if word not in words)
    return [COLOUR_STYLES.get(word) or next(spare) for word in words]


def in_a_list(items: Sequence[Prose]) -> Prose:
    """Join items with commas and an "and".

    >>> "".join(in_a_list([["a"], ["b"], ["c"]]))
    'a, b and c'
    """
    prose: Prose = []
    for place, item in enumerate(items):
        prose += [*([] if place == 0 else [" and " if place == len(items) - 1 else ", "]), *item]
    return prose


def wrapped(prose: Prose, width: int, first_margin: Span, margin: str) -> Iterator[Text]:
    line, used, gap = Text.assemble(first_margin), cell_len(first_margin.text), ""
    for word in _words(prose, width - len(margin)):
        size = sum(cell_len(span.text) for span in word)
        if gap and used + len(gap) + size > width:
            yield line
            line, used, gap = Text(margin), len(margin), ""
        line.append_tokens([(gap, None), *word])
        used, gap = used + len(gap) + size, " "
    yield line


def _words(prose: Iterable[str | Span], room: int) -> Iterator[list[Span]]:
    """Cut prose at the spaces where a line may end. A span too long for any line has such spaces too."""
    word: list[Span] = []
    for part in prose:
        text, style = (part, "") if isinstance(part, str) else part
        text = printable(text)
        for piece in [text] if isinstance(part, Span) and cell_len(text) < room else re.split("( )", text):
            if piece == " " and word:
                yield word
                word = []
            elif piece.strip():
                word.append(Span(piece, style))
    if word:
        yield word
