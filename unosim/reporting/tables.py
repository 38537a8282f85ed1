"""The kinds of table that the terminal and the page both show: figures, changes and players."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from unosim.reporting.blocks import Cell, DataTable
from unosim.reporting.samples import Sample
from unosim.run.job import Job
from unosim.stats.figures import ALL
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Finding
from unosim.wording.labels import short_cause
from unosim.wording.numbers import MISSING, rare_percent, tenths
from unosim.wording.phrases import slot_minutes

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


def _ever(samples: Collection[Sample], metric: str, group: str = ALL) -> bool:
    return any(sample.at(metric, group).estimate > 0 for sample in samples)


def group_columns(
    samples: Collection[Sample], metric: str, written: Callable[[Estimate], str], header: str = "{}"
) -> dict[str, Column]:
    """Return a column for each seat or team, or for each cause that ever came up."""
    groups = dict.fromkeys(group for sample in samples for group in sample.by(metric))
    shown = (group for group in groups if group.isdigit() or _ever(samples, metric, group))
    return {header.format(short_cause(group)): figure(metric, written, group) for group in shown}


def outcome_columns(samples: Collection[Sample]) -> dict[str, Column]:
    """Return the columns of games won within the slot, and of each way in which some were not won."""
    rates = {f"Won within\n{slot_minutes(sample.slot)}": "within_slot_rate" for sample in samples if sample.slot}
    rates |= {lost.capitalize(): f"{lost}_rate" for lost in ("void", "unfinished") if _ever(samples, f"{lost}_rate")}
    return {header: figure(rate, rare_percent) for header, rate in rates.items()}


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
