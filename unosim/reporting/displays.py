"""The kinds of table and chart that several topics show. A chart comes with its caption, and its figures in words."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

from unosim import charts
from unosim.charts import Bar
from unosim.engine.tallies.counts import Feature
from unosim.reporting.blocks import Cell, DataTable, Picture
from unosim.reporting.samples import Sample
from unosim.run.job import Job
from unosim.stats.figures import ALL
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Finding
from unosim.wording.differences import MARKS, change_plus_minus
from unosim.wording.labels import short_cause
from unosim.wording.numbers import MISSING, number, plus_minus, rare_percent, tenths
from unosim.wording.phrases import slot_minutes

Subject = TypeVar("Subject")
Header = TypeVar("Header", bound=str | tuple[str, str])
"""A column's header may come after the name of its group, which tells it from others with the same header."""
Column: TypeAlias = Callable[[Sample], Cell]
Written: TypeAlias = Callable[[Estimate], str]
Series: TypeAlias = Mapping[str, Mapping[int, Estimate]]
MAX_BARS = 12
ONE_DECIMAL = partial(number, most_decimals=1)


def tabulate(
    corner: str, rows: Mapping[Any, Subject], columns: Mapping[Header, Callable[[Subject], Cell]], caption: str = ""
) -> DataTable:
    """Make a row of each subject, such as the sample of each rule set. Each column writes its own cells."""
    cells = [[str(name), *(cell(subject) for cell in columns.values())] for name, subject in rows.items()]
    headers = [header if isinstance(header, str) else header[1] for header in columns]
    groups = Counter(header[0] for header in columns if isinstance(header, tuple))
    return DataTable(caption, [corner, *headers], cells, over=list(groups.items()))


def by_count(samples: Iterable[Sample], columns: Mapping[Header, Column], caption: str = "") -> DataTable:
    """Make a row of each player count. Without a caption it is for the terminal, which sets the counts as numbers."""
    table = tabulate("Players", {sample.players: sample for sample in samples}, columns, caption)
    return table._replace(words=1 if caption else 0)


def per_100(value: Estimate, most_decimals: int = 1) -> str:
    """Write a share as so many of 100, with a margin that stays within 0 and 100."""
    return plus_minus(value.per(0.01), most_decimals, "%").replace("%", "")


def figure(metric: str, written: Written = tenths, group: str = ALL) -> Column:
    """Return the column of one figure. It is empty where the table has no such seat or team."""
    return lambda sample: written(sample.at(metric, group)) if group in (ALL, *sample.by(metric)) else ""


def _ever(samples: Collection[Sample], metric: str, group: str = ALL) -> bool:
    return any(sample.at(metric, group).estimate > 0 for sample in samples)


def by_group(samples: Collection[Sample], metric: str, written: Written, header: str, caption: str = "") -> DataTable:
    """Make a row of each player count, and a column of each seat or team, or of each cause that ever came up."""
    groups = dict.fromkeys(group for sample in samples for group in sample.by(metric))
    shown = (group for group in groups if group.isdigit() or _ever(samples, metric, group))
    columns = {header.format(short_cause(group)): figure(metric, written, group) for group in shown}
    return by_count(samples, columns, caption)


def outcome_columns(samples: Collection[Sample]) -> dict[str, Column]:
    """Return the columns of games won within the slot, and of each way in which some were not won."""
    rates = {f"Won within\n{slot_minutes(sample.slot)}": "within_slot_rate" for sample in samples if sample.slot}
    rates |= {lost.capitalize(): f"{lost}_rate" for lost in ("void", "unfinished") if _ever(samples, f"{lost}_rate")}
    return {header: figure(rate, rare_percent) for header, rate in rates.items()}


def event_columns(like: Sample, features: Feature) -> dict[str, Column]:
    """Return the columns of knockouts and flips, if those are among the `features`."""
    columns = {}
    if Feature.KNOCKOUTS in features:
        columns[f"Knockouts\nin a {like.thing}"] = figure("knockouts", plus_minus)
    if Feature.KNOCKOUTS in features and not like.job.matches:
        columns["Won by the last\nat the table"] = figure("last_standing_rate", rare_percent)
    if Feature.FLIPS in features:
        columns[f"Flips\nin a {like.thing}"] = figure("flips", plus_minus)
    return columns


def marked(finding: Finding) -> str:
    """Write a change, and after it a mark if it is not real."""
    return f"{change_plus_minus(finding.value)} {MARKS.get(finding.verdict, ' ')}"


def change_table(
    corner: str, rows: Mapping[Any, Mapping[Any, Finding | None]], written: Callable[[Finding], str], caption: str = ""
) -> DataTable:
    """Lay out findings by row and by column, with player counts in order. Leave out an empty column, unless all are."""
    headers = list(dict.fromkeys(header for row in rows.values() for header in row))
    headers = sorted(headers) if all(isinstance(header, int) for header in headers) else headers
    headers = [header for header in headers if any(row.get(header) for row in rows.values())] or headers
    cells = [
        [str(name), *(written(found) if (found := row.get(header)) else MISSING for header in headers)]
        for name, row in rows.items()
    ]
    return DataTable(caption, [corner, *map(str, headers)], cells)


def player_table(job: Job, columns: Mapping[str, Iterable[object]]) -> DataTable:
    """Make a row of each named player. A column has a cell for each player, or one for each team."""
    shown: dict[str, Sequence[object]] = {"Strategy": [strategy.name for strategy in job.lineup.strategies]}
    if job.in_teams:
        shown["Team"] = range(1, job.teams + 1)
    if job.lineup.handicap:
        shown["Dealt"] = job.hands
    shown |= {header: list(cells) for header, cells in columns.items()}
    rows = [
        [name, *(str(cells[place % len(cells)]) for cells in shown.values())]
        for place, name in enumerate(job.lineup.names)
    ]
    return DataTable("", ["Player", *shown], rows, words=2)


def line_chart(
    name: str, title: str, label: str, series: Series, written: Written = ONE_DECIMAL, hint: str = "", **options: Any
) -> Picture:
    """Draw a line for each series, against the player count. `options` are those of `trend`."""
    lines = (
        f"{line}: {', '.join(f'{written(value)} with {count} players' for count, value in values.items())}."
        for line, values in series.items()
    )
    caption = f"{hint} Thin lines show the margin of error, where it is large enough to see.".strip()
    chart = partial(charts.trend, series, label, **options)
    is_trend = len({count for values in series.values() for count in values}) > 1
    return Picture(name, title, caption, f"{label}. {' '.join(lines)}", chart, on_page=is_trend)


def seat_chart(name: str, title: str, label: str, values: Sequence[Estimate], decimals: int, players: int) -> Picture:
    texts = [number(value, decimals) for value in values]
    chart = partial(charts.columns, values, texts, f"Seat (1 starts, {players} deals)", label)
    description = f"{label}, from the first seat on: {', '.join(texts)}."
    return Picture(name, title, "The small black marks show the margin of error.", description, chart)


def bar_chart(name: str, title: str, label: str, bars: Sequence[Bar], hint: str = "", **options: Any) -> Picture:
    """Draw a bar for each entry of a ranking, or for both ends of a long one. `options` are those of `ranking`."""
    if (hidden := len(bars) - MAX_BARS) > 1:
        bars = [*bars[: MAX_BARS // 2], *bars[-MAX_BARS // 2 :]]
        hint += f" The {hidden:,} in the middle are left out."
    figures = "; ".join(f"{bar.name}: {bar.text}" for bar in bars)
    caption = f"{hint} The black marks show the margin of error.".strip()
    return Picture(name, title, caption, f"{label}. {figures}.", partial(charts.ranking, bars, label, **options))
