"""Picking the chart that fits some figures, and drawing it in the user's own matplotlib style."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from unosim import charts
from unosim.errors import InputError, join_words, near_miss_or_list, notify, quoted
from unosim.reading import plain_name
from unosim.reporting.topics.comparison import variants
from unosim.request.grid import ALONE
from unosim.request.options import Players, read_players
from unosim.stats.figures import ALL, metric_of, player_wins
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Verdict
from unosim.store.files import MARK, MARKUP_MARK, OutputFile
from unosim.summaries.commands import figure_rows, read_figures
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.sweeps import effect_findings
from unosim.wording.labels import metric_name, short_cause, worth_names
from unosim.wording.numbers import known, plus_minus, typeset
from unosim.wording.phrases import capital, listed, nearest_count

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

OWN_FIGURE = "unosim"  # the label of axes that have a figure to themselves, which may be resized
MAX_BARS = 60
REAL_VERDICTS = (Verdict.HIGHER, Verdict.LOWER)
KINDS = {"compare": ("figures",), "sweep": ("figures", "pairs")}
USUAL_METRICS = {"compare": "minutes", "worth": "worth"} | dict.fromkeys(("tournament", "tune", "learn"), "win_ratio")
PARS = {"win_ratio": 1, "worth": 0, "worth_practised": 0, "win_rate_gain": 0, "win_rate_gap": 0}

Chart: TypeAlias = Callable[..., "Axes"]


class Mark(NamedTuple):
    """One figure on a chart."""

    name: str
    value: Estimate
    is_real: bool | None
    """Only a change has a verdict."""
    players: int = 0
    group: str = ALL


def plot(
    rows: "pd.DataFrame | Mapping[str, pd.DataFrame]",
    label: str = "",
    *,
    par: float | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw figures of your own, from the columns `estimate`, `low` and `high`, and return the Axes.

    Each row is a bar, named by the index. With a `par`, bars start there, and are grey unless their `verdict`, or
    else their interval, sets them apart from it. A dict of DataFrames, indexed by player count, is a line each.
    """
    if isinstance(rows, Mapping):
        if not (rows and all(_estimates(its) and its.index.dtype.kind in "iuf" for its in rows.values())):
            raise InputError("To draw lines, `plot` needs a dict of DataFrames that are indexed by player count.")
        series = {str(name): dict(zip(its.index, _estimates(its), strict=True)) for name, its in rows.items()}
        return draw(partial(charts.trend, series, label), "", ax)
    values = _estimates(rows)
    verdicts = rows["verdict"].isin(REAL_VERDICTS) if "verdict" in rows else [None] * len(rows)
    return draw(_bars(list(map(Mark, map(str, rows.index), values, verdicts)), label, par), "", ax)


def _estimates(rows: "pd.DataFrame") -> list[Estimate]:
    if not ({"estimate", "low", "high"} <= set(getattr(rows, "columns", ())) and len(rows)):
        raise InputError("`plot` draws the rows of a DataFrame that has the columns `estimate`, `low` and `high`.")
    ends = rows[["estimate", "low", "high"]].to_numpy(float, na_value=math.nan).tolist()
    return [Estimate(middle, low=low, high=high) for middle, low, high in ends]


def chart_for(record: RunRecord, metric: str | None, players: Players | None, kind: str | None) -> tuple[Chart, str]:
    """Return the chart that was asked for, or else the usual one, and its title."""
    kinds, played = ("hist", *KINDS.get(record.plan.command, ())), sorted({job.players for job in record.plan.jobs})
    if kind is not None and kind not in kinds:
        raise InputError(f"These results have no plot of the kind {quoted(kind)}.{near_miss_or_list(str(kind), kinds)}")
    counts = () if players is None else read_players(players)
    if not set(counts) <= set(played):
        raise InputError(f"`players` must be among those that played: {join_words(list(map(str, played)))}.")
    if kind == "hist":
        return _distribution(record, metric or "turns", _one_count(counts, played))
    rows = figure_rows(record)
    figures = read_figures([metric or _usual_metric(record, len(counts or played))], rows)
    if len({figure.metric for figure in figures}) > 1:
        raise InputError(f"A plot is of one metric, not {quoted(metric)}. `ax` sets several plots side by side.")
    metric, changes = figures[0].metric, record.plan.command in KINDS and kind != "figures"
    is_counted, par = "group" in rows[0], 0 if changes else PARS.get(metric)
    is_share = not metric_of(metric).unit if is_counted else metric.startswith("win_rate")
    marks = [
        mark._replace(value=mark.value.per(0.01 if is_share else 1))
        for mark in (_changes(record, metric, kind) if changes else _figures(record, metric, rows))
        if (metric, mark.group) in figures and mark.players in (counts or played) and known(mark.value)
    ]
    if not marks:
        what = "pair of changes" if kind == "pairs" else "change" if changes else "figure"
        raise InputError(f"There is nothing to draw: no {what} has a `{metric}` here. Were any games won?")
    label = metric_name(metric) if is_counted else metric.replace("_", " ")
    if len(figures) == 1 and figures[0].group != ALL:
        label += f" ({_group_name(record, metric, marks[0].group)})"
    label = f"Change in {label}" if changes else capital(label)
    label += " beyond the sum of the two" if kind == "pairs" else ""
    label += (", in %" if par is None else ", in percentage points") if is_share else ""
    return _fitting_chart(record, marks, metric, label, par, counts)


def _usual_metric(record: RunRecord, counts: int) -> str:
    job, command = record.plan.jobs[0], record.plan.command
    if command == "sweep":
        return str(record.plan.sweep.metrics[0]) if record.plan.sweep.metrics else "minutes_p50"
    if command in USUAL_METRICS or job.start:
        return USUAL_METRICS.get(command, "win_rate")
    if job.lineup.names:
        return player_wins(job)
    if counts > 1 or any(other.rule_set.name != job.rule_set.name for other in record.plan.jobs):
        return "minutes_p50"
    return "match_win_rate_by_seat" if job.matches else "win_rate"


def _one_count(asked: Sequence[int], played: Sequence[int]) -> int:
    if len(asked) > 1:
        raise InputError(f"This chart has room for one player count, such as `players={asked[0]}`.")
    return nearest_count(asked or played)


def _changes(record: RunRecord, metric: str, kind: str | None) -> Iterator[Mark]:
    """Give what each variant changes, or in a sweep what each change or pair does by itself."""
    if record.plan.command == "sweep":
        changes = {
            " and ".join(effect.changes): found
            for effect, found in effect_findings(record).items()
            if effect.context == ALONE and len(effect.changes) == (2 if kind == "pairs" else 1)
        }
    else:
        changes = variants(record)
    for name, by_players in changes.items():
        for players, findings in by_players.items():
            of_metric = (found for found in findings if found.value.metric == metric)
            yield from (Mark(name, found.value.change, found.real, players, found.value.group) for found in of_metric)


def _figures(record: RunRecord, metric: str, rows: list[Row]) -> Iterator[Mark]:
    """Name each figure by what tells it from the others. A tournament's are those against all of its fields."""
    keys = [key for key in ("rules", "strategy", "move", "handicap") if len({row.get(key) for row in rows}) > 1]
    for row in [row for row in rows if row.get("field") == ALL] or rows:
        if row["metric"] == metric:
            name = ", ".join(row[key] for key in keys if row[key]) or str(row.get("strategy", row["rules"]))
            players = row.get("players", record.plan.jobs[0].players)
            yield Mark(name, Estimate.from_row(row), None, players, row.get("group", ALL))


def _group_name(record: RunRecord, metric: str, group: str) -> str:
    kind = metric_of(metric).group
    if kind == "card":
        return next(names[group] for names in map(worth_names, record.plan.jobs) if group in names)
    if kind == "player or team":
        kind = "team" if record.plan.jobs[0].in_teams else "player"
    return short_cause(group) if kind == "cause" else f"{kind} {group}" if group.isdigit() else group


def _fitting_chart(
    record: RunRecord, marks: list[Mark], metric: str, label: str, par: float | None, counts: Sequence[int]
) -> tuple[Chart, str]:
    """Draw lines against the player count where there is room, and otherwise one count's seats or its ranking."""
    names, played = list(dict.fromkeys(mark.name for mark in marks)), sorted({mark.players for mark in marks})
    has_groups, is_change = len({mark.group for mark in marks}) > 1, marks[0].is_real is not None
    subject = names[0] if len(names) == 1 else ""
    if is_change:
        base = record.plan.sweep.base if record.plan.command == "sweep" else record.plan.comparison.baseline
        subject = f"{subject} against {base}" if subject else f"Against {base}"
    is_ranking = par is not None and len(names) > 1 and not counts
    if len(played) > 1 and len(names) <= charts.MAX_LINES and not (has_groups or is_ranking):
        series = {name: {mark.players: mark.value for mark in marks if mark.name == name} for name in names}
        return partial(charts.trend, series, label, ("No change", 0) if is_change else None), subject
    count = _one_count(counts, played)
    marks, title = [mark for mark in marks if mark.players == count], f"{subject}, {count} players".removeprefix(", ")
    if unseated := sorted(set(names) - {mark.name for mark in marks}):
        title += f", which leaves out {listed(unseated)}"
    by_seat, seats = has_groups and metric_of(metric).group == "seat", f"Seat (1 starts, {count} deals)"
    if by_seat and len(names) == 1 and par is None:
        values = [mark.value for mark in marks]
        return partial(charts.columns, values, list(map(plus_minus, values)), seats, label), title
    if by_seat and 1 < len(names) <= charts.MAX_LINES:
        series = {mark.name: {int(it.group): it.value for it in marks if it.name == mark.name} for mark in marks}
        return partial(charts.trend, series, label, close=True, x_label=seats), title
    if has_groups:
        groups = {group: _group_name(record, metric, group) for group in {mark.group for mark in marks}}
        marks = [mark._replace(name=(f"{mark.name}: " if names[1:] else "") + groups[mark.group]) for mark in marks]
    if not by_seat:
        marks.sort(key=lambda mark: -mark.value.estimate)
    return _bars(marks, label, par), title


def _bars(marks: Sequence[Mark], label: str, par: float | None) -> Chart:
    if (hidden := len(marks) - MAX_BARS) > 1:
        marks = [*marks[: MAX_BARS // 2], *marks[-MAX_BARS // 2 :]]
        label += f" (the {hidden:,} in the middle are left out)"
    bars = []
    for name, value, is_real, _, _ in marks:
        is_clear = par is None or not value.low <= par <= value.high if is_real is None else is_real
        bars.append(charts.Bar(name, value, typeset(plus_minus(value, signed=par == 0)), is_clear))
    return partial(charts.ranking, bars, label, par)


def _distribution(record: RunRecord, metric: str, players: int) -> tuple[Chart, str]:
    """Draw one table's histogram, or for several the share of games that reach each value."""
    metric, (column, unit) = plain_name(str(metric)), record.histogram_column(metric)
    jobs = [job for job, tally in record.tallies.items() if job.players == players and tally.total("won")]
    if not jobs:
        raise InputError(f"With {players} players no game was won, so there is no `{metric}` to draw.")
    label, things = f"{capital(metric_name(metric))} in a {jobs[0].thing}", jobs[0].things
    if len(jobs) == 1:
        figures = {it.metric: it.value.estimate for it in record.figures(jobs[0]) if known(it.value)}
        spread, long = record.tallies[jobs[0]].histogram(column), figures.get(f"{metric}_p90")
        chart = partial(charts.histogram, spread, label, things, long, unit)
        return chart, f"{jobs[0].rule_set.name}, {players} players"
    names = [(job.rule_set.name, job.lineup.label, job.start.text() if job.start else "") for job in jobs]
    differing = (part for part in zip(*names, strict=True) if len(set(part)) > 1)
    series = {}
    for job, *name in zip(jobs, *differing, strict=True):
        values, counts = record.tallies[job].histogram(column)
        series[", ".join(name)] = values // unit, counts
    chart = partial(charts.reaching, series, label, f"Share of {things} with at least so many, in %")
    return chart, f"{players} players, a line for each of {len(series):,}"


def draw(chart: Chart, title: str, ax: "Axes | None") -> "Axes":
    """Draw a chart under its title, give a ranking's rows their room, and write users' text in a font that has it."""
    from matplotlib.text import Text

    from unosim.charts.house_style import FALLBACK_FONTS

    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(layout="constrained", subplot_kw={"label": OWN_FIGURE})
    ax = chart(ax=ax)
    room, size = charts.room_and_font_size(ax)
    height = ax.bbox.height * 72 / ax.figure.dpi
    ax.set_ylabel("\n".join(charts.wrapped(ax.get_ylabel(), height, size)))
    if title:
        ax.set_title("\n".join(charts.wrapped(title, room, 1.2 * size, max_lines=2)), parse_math=False)
    if ax.yaxis_inverted():  # a ranking counts downwards, in points
        depth = ax.get_ylim()[0]
        ax.spines[["left", "right", "top"]].set_visible(False)  # its names and figures reach to the edges
        if ax.get_label() == OWN_FIGURE and (figure := ax.get_figure(root=True)):
            figure.set_figheight((depth + 8 * size) / 72)
        else:
            squeeze = min(1, height / depth)
            for text in ax.texts:
                text.set_fontsize(squeeze * float(text.get_fontsize()))
    for text in ax.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily([*text.get_fontfamily(), *FALLBACK_FONTS])
    return ax


def plot_file(name: str, overwrite: bool) -> OutputFile:
    output = OutputFile(name, overwrite, "Remove it, or give `--overwrite`, which also empties any results folder.")
    if output.path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"`--plot` writes a .png, .svg or .pdf file, not {quoted(name)}.")
    return output


def save_plot(record: RunRecord, output: OutputFile) -> None:
    """Draw the usual plot into a file. This needs no display, whatever backend the user has chosen."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure, format = Figure(layout="constrained"), output.path.suffix[1:].lower()
    draw(*chart_for(record, None, None, None), figure.add_subplot(label=OWN_FIGURE))
    with output.writing() as file, rc_context({"svg.fonttype": "none"}), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        figure.savefig(file, format=format)
        file.write((MARKUP_MARK if format == "svg" else f"\n%{MARK}\n").encode())
    if format != "svg" and any("missing from font" in str(warning.message) for warning in warned):
        notify("No installed font has all the letters of this plot. An .svg file leaves them to the viewer's fonts.")
