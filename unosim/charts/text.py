"""Fitting text to a width, the same on every machine. Sizes and widths are in points."""

import functools
import re
import unicodedata
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font, LoadFlags

from unosim.errors import printable

EM = 100
PIECES = re.compile(r"[^\s+,/\u2e80-\uffef]+[,/]?\s*|\+[^\s+,/\u2e80-\uffef]*\s*|.\s*")


@functools.cache
def _font(bold: bool) -> FT2Font:
    """Matplotlib's own font is wider than those of browsers, so what fits in it fits in them."""
    font = FT2Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")))
    font.set_size(EM, 72)
    return font


@functools.cache
def _advance(character: str, bold: bool) -> float:
    if unicodedata.east_asian_width(character) in "WF" or not _font(bold).get_char_index(ord(character)):
        return 1.05
    return _font(bold).load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / EM


def width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in text)


def wrapped(text: str, room: float, size: float, bold: bool = False, most_lines: int = 4) -> list[str]:
    """Lines that fit. If there are too many the middle is dropped, since long names differ at their ends.

    >>> wrapped("official+stacking+seven-zero", 100, 10)
    ['official+stacking', '+seven-zero']
    """
    lines = [""]
    for piece in PIECES.findall(printable(text)):
        for part in [piece] if width(piece.rstrip(), size, bold) <= room else piece:
            if lines[-1] and width((lines[-1] + part).rstrip(), size, bold) > room:
                lines.append("")
            lines[-1] += part
    lines = [line.strip() for line in lines]
    if len(lines) <= most_lines:
        return lines
    end = printable(text)[-len(lines[-1]) - len(lines[-2]) - 1 :]
    while width(f"…{end}", size, bold) > room:
        end = end[1:]
    return [*lines[: most_lines - 1], f"…{end}"]
