"""Blocks and coloured prose as lines for a terminal. Only words are wrapped: a number or a command is never split."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.style import Style
from rich.text import Text

from unosim.errors import printable
from unosim.reporting.blocks import Block, Command, DataTable, Heading, Lead, Note, Paragraph, Points, has_content

WIDTH = 80
MAX_WORD = 32  # no number is longer, so only names are ever cut
CLOSE_TOGETHER = {(Heading, Note), (Heading, Points), (Paragraph, Paragraph), (Paragraph, Points), (Note, Note)}
BREAKS = re.compile(r"(?<= )|(?<=\w)(?=\+\w)|(?<=\D,)")
TIE = "\uffff"  # a space at which no line ends; `printable` keeps it out of users' text
CONSOLE = Console()  # rich needs one to wrap, and prints nothing to it
BLACK_CARD = "bold reverse"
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


def lines(blocks: Iterable[Block], width: int = WIDTH) -> Iterator[Text]:
    last: Block | None = None
    for block in filter(has_content, blocks):
        if last is not None and (type(last), type(block)) not in CLOSE_TOGETHER:
            yield Text()
        style = "bold" if isinstance(block, Heading) else ""
        yield from (Text(line.rstrip(), style=style) for line in _lines(block, width))
        last = block


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(line.plain for line in lines(blocks))


def colour_styles(names: Sequence[str]) -> list[str]:
    """Pick a style for each colour. One with an unusual name takes a style that none of the others has.

    >>> colour_styles(["Yellow", "hearts", "spades"])
    ['bright_yellow', 'bright_red', 'bright_green']
    """
    words = [name.lower() for name in names]
    spare = (style for word, style in COLOUR_STYLES.items() if word not in words)
    return [COLOUR_STYLES.get(word) or next(spare) for word in words]


def painted(text: str, style: str = "") -> str:
    """Give a name or a card its style, and keep it on one line unless it is very long. See `painted_lines`."""
    text = printable(text)
    return Style.parse(style).render(text.replace(" ", TIE) if cell_len(text) <= MAX_WORD else text)


def painted_lines(prose: str, width: int, label: Text, indent: int) -> Iterator[Text]:
    """Wrap prose with `painted` parts. It starts with the label, and further lines are indented."""
    for line in Text.from_ansi(prose).wrap(CONSOLE, width - max(len(label), indent)):
        line.plain = line.plain.rstrip().replace(TIE, " ")
        yield label + line
        label = Text(" " * indent)


def _lines(block: Block, width: int) -> Iterator[str]:
    match block:
        case Heading(text) | Lead(text) | Paragraph(text) | Note(text):
            yield from _wrapped(text, width)
        case Points(points):
            margin = 1 + max((cell_len(label) for label, _ in points), default=0)
            for label, text in points:
                rows = zip_longest([printable(label)], _wrapped(text, width - margin), fillvalue="")
                yield from (_padded(start, margin, left=True) + line for start, line in rows)
        case Command(caption, text):
            yield from _wrapped(caption, width)
            yield from (("  " if caption else "") + line for line in text.split("\n"))
        case DataTable():
            yield from _wrapped(block.caption, width)
            yield from _table(block, width)


def _wrapped(text: str, width: int) -> list[str]:
    found: list[str] = []
    for word in BREAKS.split(printable(text)):
        for piece in chop_cells(word, max(width, MAX_WORD)):
            if found and cell_len((found[-1] + piece).rstrip()) <= width:
                found[-1] += piece
            else:
                found.append(piece)
    return [line.rstrip() for line in found if line]


def _padded(text: str, width: int, left: bool) -> str:
    gap = " " * (width - cell_len(text))
    return text + gap if left else gap + text


def _table(table: DataTable, width: int) -> Iterator[str]:
    """Names wrap to make room. Columns that still do not fit go into further tables, which repeat the first."""
    cells = [[header.split("\n") for header in table.headers], *([[str(cell)] for cell in row] for row in table.rows)]
    cells = [[list(map(printable, cell)) for cell in row] for row in cells]
    room = max(width // 3, (width - sum(1 + size for size in _widths(cells)[table.words :])) // max(1, table.words))
    for row in cells[1:]:
        row[: table.words] = [_wrapped(cell[0], room) for cell in row[: table.words]]
    widths, rest = _widths(cells), list(range(1, len(table.headers)))
    while rest:
        shown = [0, rest.pop(0)]
        while rest and sum(1 + widths[column] for column in (*shown, rest[0])) - 1 <= width:
            shown.append(rest.pop(0))
        used = sum(widths[column] for column in shown)
        gap = " " * min(3, max(1, (width - used) // (len(shown) - 1)))
        for number, row in enumerate(cells):
            height = max(len(row[column]) for column in shown)
            # A header ends on the last of its lines, and a cell starts on the first.
            stacks = [row[column] if number else [""] * (height - len(row[column])) + row[column] for column in shown]
            for texts in zip_longest(*stacks, fillvalue=""):
                placed = zip(texts, shown, strict=True)
                yield gap.join(_padded(text, widths[column], column < table.words) for text, column in placed)
            if number == 0:
                yield "─" * (used + len(gap) * (len(shown) - 1))
        if rest:
            yield ""


def _widths(cells: Sequence[Sequence[Sequence[str]]]) -> list[int]:
    return [max((cell_len(line) for cell in column for line in cell), default=0) for column in zip(*cells, strict=True)]
