"""The kinds of table that the terminal and the page both show: figures, changes and players."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from unosim.reporting.blocks import Cell, DataTable
from unosim.reporting.samples import Sample
from unosim.run.job import Job
from unosim.stats.figures import ALL
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Finding
from unosim.wording.numbers import MISSING, tenths

Subject = TypeVar("Subject")
Column: TypeAlias = Callable[[Sample], Cell]


def tabulate(
    corner: str,
    rows: Mapping[Any, Subject],
    columns: Mapping[str, Callable[[Subject], Cell]],
    caption: str = "",
    **layout: Any,
) -> DataTable:
    """Make a row of each subject, such as the sample of each player count. Each column writes its own cells.

    Two columns can have the same header: what stands before a tab only tells them apart.
    """
    cells = [[str(name), *(cell(subject) for cell in columns.values())] for name, subject in rows.items()]
    return DataTable(caption, [corner, *(header.rpartition("\t")[2] for header in columns)], cells, **layout)


def figure(metric: str, written: Callable[[Estimate], str] = tenths, group: str = ALL) -> Column:
    """Return the column of one figure. It is empty where the table has no such seat or team."""
    return lambda sample: written(sample.at(metric, group)) if group in (ALL, *sample.by(metric)) else ""


def change_table(
    corner: str,
    rows: Mapping[Any, Mapping[Any, Finding | None]],
    written: Callable[[Finding], str],
    caption: str = "",
) -> DataTable:
    """Lay out findings by row and column. A column that has none is left out, unless all are empty."""
    headers = list(dict.fromkeys(header for row in rows.values() for header in row))
    headers = [header for header in headers if any(row.get(header) for row in rows.values())] or headers
    cells = [
        [str(name), *(written(found) if (found := row.get(header)) else MISSING for header in headers)]
        for name, row in rows.items()
    ]
    return DataTable(caption, [corner, *map(str, headers)], cells)


def player_table(job: Job, columns: Mapping[str, Sequence[object]]) -> DataTable:
    """Make a row of each named player. A column has a cell for each player, or one for each team."""
    shown: dict[str, Sequence[object]] = {"Strategy": [strategy.name for strategy in job.lineup.strategies]}
    if job.in_teams:
        shown["Team"] = range(1, job.teams + 1)
    if job.lineup.handicap:
        shown["Dealt"] = job.hands
    shown |= columns
    rows = [
        [name, *(str(cells[place % len(cells)]) for cells in shown.values())]
        for place, name in enumerate(job.lineup.names)
    ]
    return DataTable("", ["Player", *shown], rows, words=2)
