"""The block that lets a reader pick any of many rule sets. Its script only shows this finished text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from unosim.reporting.blocks import Cell, DataTable, Interactive, Judged
from unosim.request.grid import Factor
from unosim.wording.phrases import one_line

MAX_ROWS = 4096  # in the file's own table; a browser takes seconds to read many more
MAX_ROWS_TO_READ = 200  # of a plain list of rule sets, which is read and not looked up in


class AtCount(NamedTuple):
    """One combination at one player count."""

    figures: Sequence[tuple[str, str]]
    """Each has its margin, and then its change from the base."""
    cells: Sequence[tuple[float, str]]
    answers: Sequence[tuple[float, Judged]]
    """These two make its row of the table. Each comes with the figure that it is sorted by."""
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
    kind: str
    """This is what a row is, like `combination`."""
    is_grid: bool
    controls: Sequence[Factor]
    """A toggle gets a switch, and a key a choice of its values."""
    combinations: Sequence[ShownCombination]
    """They come in the order of counting, with the last control as the last digit."""
    base: ShownCombination | None
    figures: Sequence[str]
    columns: Sequence[str]
    questions: Sequence[str]
    counts: Sequence[int]
    focus: int

    @property
    def headers(self) -> list[str]:
        return [self.kind.capitalize(), *self.columns, *self.questions]

    @property
    def listed_counts(self) -> Sequence[int]:
        """These counts have rows that stand without the script."""
        limit = MAX_ROWS if self.is_grid else MAX_ROWS_TO_READ
        return self.counts if len(self.counts) * len(self.combinations) <= limit else [self.focus]

    def rows(self, players: int) -> Iterator[tuple[int, str, AtCount | None]]:
        """Yield each combination's number, name and reading, from the lowest first figure up."""

        def first_figure(number: int) -> float:
            reading = self.combinations[number].readings.get(players)
            return reading.cells[0][0] if reading and not math.isnan(reading.cells[0][0]) else math.inf

        for number in sorted(range(len(self.combinations)), key=first_figure):
            yield number, self.combinations[number].name, self.combinations[number].readings.get(players)

    def as_table(self) -> DataTable:
        rows: list[list[Cell]] = []
        for players in self.listed_counts:
            for _, name, reading in self.rows(players):
                cells: list[Cell] = ["cannot be played", *[""] * (len(self.headers) - 2)]
                if reading:
                    cells = [text for _, text in reading.cells]
                    cells += [Judged(judged.answer, "") for _, judged in reading.answers]
                rows.append([name, str(players), *cells])
        return DataTable(f"Every {self.kind}", [self.headers[0], "Players", *self.headers[1:]], rows)

    def for_script(self) -> dict[str, Any]:
        """Return the data for JSON. Most texts come up many times, so each is stored once and known by its place."""
        texts: dict[str, int] = {}

        def places(*written: str) -> list[int]:
            return [texts.setdefault(text, len(texts)) for text in written]

        def entry(value: float, *written: str) -> list[float | None]:
            return [float(f"{value:.5g}") if math.isfinite(value) else None, *places(*written)]

        def packed(reading: AtCount) -> list[Any]:
            figures, cells = [places(*figure) for figure in reading.figures], [entry(*cell) for cell in reading.cells]
            answers = [entry(value, *judged) for value, judged in reading.answers]
            return [figures, cells, answers, *places(reading.caution, reading.options)]

        def whole(combination: ShownCombination) -> list[Any]:
            readings = {str(players): packed(reading) for players, reading in combination.readings.items()}
            return [one_line(combination.name), combination.command, readings]

        combinations, base = list(map(whole, self.combinations)), self.base and whole(self.base)
        return {"combinations": combinations, "base": base, "texts": list(texts)}
