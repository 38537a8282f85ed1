"""The block that lets a reader pick any of many rule sets. Its script only shows this finished text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from unosim.reporting.blocks import Cell, DataTable, Interactive, Judged
from unosim.reporting.commands import can_be_typed, command_line, flag, game_options, shell_word
from unosim.reporting.report_data import ReportData, plainly
from unosim.reporting.samples import Sample
from unosim.reporting.topics import verdict
from unosim.reporting.topics.ranking import LONG, PENALTIES, TYPICAL, WHERE_COUNTED, Changes, pick, what_same_means
from unosim.request.grid import Factor
from unosim.stats.figures import ALL, is_time, player_wins
from unosim.stats.verdicts import Finding
from unosim.wording.differences import change_in_words
from unosim.wording.labels import unit_of
from unosim.wording.numbers import minutes, number, tenths
from unosim.wording.phrases import capital, one_line, player

MAX_ROWS = 4096  # in the file's own table; a browser takes seconds to read many more
MAX_ROWS_TO_READ = 200  # of a plain list of rule sets, which is read and not looked up in
MAX_COLUMNS = 7
NOT_LISTED = {"games_per_match": "Games in a match", **WHERE_COUNTED}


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


def _reading(sample: Sample, moved: Mapping[tuple[str, str], Finding | None], listed: int, compared: bool) -> AtCount:
    """`moved` has each figure's change, by metric and group. The first are `listed` in the table too."""
    figures, cells = [], []
    for (metric, group), change in moved.items():
        value = sample.at(metric, group).per(1 if unit_of(metric) else 0.01)
        figures.append((tenths(value), change_in_words(change)))
        cells.append((value.estimate, minutes(value) if is_time(metric) else number(value, 1)))
    typical = moved[TYPICAL.metric, ALL]
    cells[listed:] = [(typical.value.difference if typical else 0.0, change_in_words(typical))] if compared else []
    answers = [(sample[verdict.METRICS[asked]].estimate, judged) for asked, judged in verdict.judged(sample).items()]
    caution = f"Here {sample.bias}, and the figures count only the others." if sample.bias else ""
    options = game_options(sample.job, sample.count or None, sample.slot) + flag("drama", sample.job.drama)
    return AtCount(figures, cells, answers, one_line(caution), " ".join(map(shell_word, options)))


class Explorer(Interactive):
    def __init__(self, data: ReportData, compared: Changes) -> None:
        job, jobs = data.subject.job, data.plan.jobs
        self.kind, self.is_grid, self.base, self.focus = data.kind, data.is_sweep, data.base, data.focus
        self.names = list(data.plan.sweep.combinations if self.is_grid else data.names)
        """They come in the order of counting, with the last control as the last digit."""
        self.counts, self.questions = sorted({other.players for other in jobs}), verdict.questions(data.slot)
        too_many = len(self.counts) * len(self.names) > (MAX_ROWS if self.is_grid else MAX_ROWS_TO_READ)
        self.listed_counts = [self.focus] if too_many else self.counts
        """These counts have rows that stand without the script."""
        every = [*self.names, *data.names]  # with those that seat nobody, and those that only effects need
        self.readings = {name: dict[int, AtCount]() for name in every}
        self.labels = {name: data.short(name) + (" (the base)" if name == self.base else "") for name in every}
        # In a sweep the first and the last job have every part between them.
        self._can_type, self._matches = can_be_typed([job, jobs[-1]] if self.is_grid else jobs), job.matches

        choices = list(map(data.short, self.names))
        factors = data.plan.sweep.grid.factors if self.is_grid else [Factor("Rules", False, choices, choices[0])]
        self.controls = [(plainly(factor.name), factor) for factor in factors]
        """Each comes after its label. A toggle gets a switch, and a key a choice of its values."""

        self.figures = {measure.header: (measure.metric, ALL) for measure in (TYPICAL, LONG, PENALTIES)}
        if not any(other.in_teams for other in jobs):
            self.figures |= {f"{player(name)} wins, of 100": (player_wins(job), name) for name in job.lineup.names}
        listed = list(self.figures)[: None if len(self.figures) <= MAX_COLUMNS else 3]
        self.figures |= {header: (metric, ALL) for metric, header in NOT_LISTED.items() if data.sample.by(metric)}
        self.headers = [capital(self.kind), *listed, *(["Change in typical"] if compared else []), *self.questions]
        self.note = what_same_means(self._read(data, compared, len(listed)), job.thing)

    def _read(self, data: ReportData, compared: Changes, listed: int) -> list[Finding | None]:
        """Fill in the readings, and return their changes. A sweep has too many to have `compared` all at once."""
        shown = list[Finding | None]()
        for count in self.counts:
            samples = [sample for sample in data.samples if sample.players == count]
            found = data.compared(samples) if self.is_grid else compared
            for sample in samples:
                its_own = found.get(data.short(sample.name), {})
                moved = {figure: pick(its_own, *figure).get(count) for figure in self.figures.values()}
                self.readings[sample.name][count] = _reading(sample, moved, listed, bool(compared))
                shown += moved.values()
                data.went_through(sample.tally)
        return shown

    def command(self, name: str) -> str:
        """Return its start, or nothing if no command can name the rules and players."""
        return command_line(["match" if self._matches else "run", name]) if self._can_type else ""

    def rows(self, players: int) -> Iterator[tuple[int, str, AtCount | None]]:
        """Yield each combination's number, name and reading, from the lowest first figure up."""

        def first_figure(numbered: tuple[int, str]) -> float:
            reading = self.readings[numbered[1]].get(players)
            return reading.cells[0][0] if reading and not math.isnan(reading.cells[0][0]) else math.inf

        for place, name in sorted(enumerate(self.names), key=first_figure):
            yield place, self.labels[name], self.readings[name].get(players)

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

        def whole(name: str) -> list[Any]:
            readings = {str(players): packed(reading) for players, reading in self.readings[name].items()}
            return [one_line(self.labels[name]), self.command(name), readings]

        combinations, base = list(map(whole, self.names)), whole(self.base) if self.base else None
        return {"combinations": combinations, "base": base, "texts": list(texts)}
