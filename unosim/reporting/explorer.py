"""The block that lets a reader pick any combination of a sweep. Its script only shows this finished text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from unosim.reporting.blocks import Cell, DataTable, Interactive, Judged
from unosim.request.grid import Factor
from unosim.wording.phrases import one_line

MAX_ROWS = 4096  # in the file's own table; a browser takes seconds to read many more


class Shown(NamedTuple):
    """One figure of one combination."""

    value: float
    rounded: str
    with_margin: str
    change: str
    """This is its change from the base."""


class AtCount(NamedTuple):
    """One combination at one player count."""

    figures: Sequence[Shown]
    answers: Sequence[tuple[float, Judged]]
    """Each comes with the figure that it is sorted by."""
    caution: str
    options: str
    """These end its command."""


class ShownCombination(NamedTuple):
    name: str
    command: str
    """This is its start, or nothing if no command can name the rules and players."""
    readings: Mapping[int, AtCount]
    """There is one for each player count that it seats."""


@dataclass(frozen=True)
class Explorer(Interactive):
    caption: str
    controls: Sequence[Factor]
    """A toggle gets a switch, and a key a choice of its values."""
    combinations: Sequence[ShownCombination]
    """They come in the order of counting, with the last control as the last digit."""
    base: ShownCombination
    figures: Sequence[str]
    columns: int
    """The table has this many of the figures."""
    questions: Sequence[str]
    counts: Sequence[int]
    focus: int

    @property
    def headers(self) -> list[str]:
        return ["Combination", *self.figures[: self.columns], *self.questions]

    @property
    def listed_counts(self) -> Sequence[int]:
        """These counts have rows that stand without the script."""
        return self.counts if len(self.counts) * len(self.combinations) <= MAX_ROWS else [self.focus]

    def rows(self, players: int) -> Iterator[tuple[int, str, AtCount | None]]:
        """Yield each combination's number, name and reading, from the lowest first figure up."""

        def first_figure(number: int) -> float:
            reading = self.combinations[number].readings.get(players)
            return reading.figures[0].value if reading and not math.isnan(reading.figures[0].value) else math.inf

        for number in sorted(range(len(self.combinations)), key=first_figure):
            yield number, self.combinations[number].name, self.combinations[number].readings.get(players)

    def as_table(self) -> DataTable:
        rows: list[list[Cell]] = []
        for players in self.listed_counts:
            for _, name, reading in self.rows(players):
                cells: list[Cell] = ["cannot be played", *[""] * (len(self.headers) - 2)]
                if reading:
                    cells = [figure.rounded for figure in reading.figures[: self.columns]]
                    cells += [Judged(judged.answer, "") for _, judged in reading.answers]
                rows.append([name, str(players), *cells])
        return DataTable(self.caption, [self.headers[0], "Players", *self.headers[1:]], rows)

    def for_script(self) -> dict[str, Any]:
        """Return the data for JSON. Most texts come up many times, so each is stored once and known by its place."""
        texts: dict[str, int] = {}

        def entry(value: float, *written: str) -> list[float | None]:
            places = (texts.setdefault(text, len(texts)) for text in written)
            return [float(f"{value:.5g}") if math.isfinite(value) else None, *places]

        def packed(reading: AtCount) -> list[Any]:
            figures = [entry(*figure) for figure in reading.figures]
            answers = [entry(value, *judged) for value, judged in reading.answers]
            return [figures, answers, *(texts.setdefault(text, len(texts)) for text in reading[2:])]

        def whole(combination: ShownCombination) -> list[Any]:
            readings = {str(players): packed(reading) for players, reading in combination.readings.items()}
            return [one_line(combination.name), combination.command, readings]

        combinations, base = list(map(whole, self.combinations)), whole(self.base)
        return {"combinations": combinations, "base": base, "texts": list(texts), "columns": self.columns}
