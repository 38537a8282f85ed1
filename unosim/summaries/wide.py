"""Any command's figures as one wide table, with a column for each metric."""

from collections.abc import Iterable, Sequence

from unosim.request.metrics import MetricChoice, each_covered, metrics_named, read_metric
from unosim.stats.figures import ALL, DRAMA_METRICS, FIGURE_COLUMNS
from unosim.summaries.commands import run_rows, summary_rows
from unosim.summaries.record import Row, RunRecord
from unosim.summaries.sweeps import chosen_figures

RANKED_BY = {
    "minutes": "Mean\nminutes",
    "minutes_p90": "Long\nminutes",
    "penalty_cards": "Penalty\ncards",
    "seat_imbalance": "Seat\nimbalance",
}
"""A comparison leads with these, under these headers."""
AFTER_LENGTH = (
    *("minutes_p50", "minutes_p90", "penalty_cards", "win_rate", "match_win_rate_by_seat", "match_win_rate"),
    *("win_rate_by_player", "win_rate_by_team", "place_by_seat", "within_slot_rate", "knockouts"),
    *("last_standing_rate", "flips", *DRAMA_METRICS),
)


def figure_rows(record: RunRecord) -> list[Row]:
    """Return the summary's rows, but for a comparison each rule set's own figures, the baseline's too."""
    return list(run_rows(record) if record.plan.command == "compare" else summary_rows(record))


def figure_of(row: Row) -> MetricChoice:
    return MetricChoice(row["metric"], row.get("group", ALL))


def read_figures(typed: Iterable[object], rows: Sequence[Row]) -> list[MetricChoice]:
    """Return each figure that is named. A metric without a group stands for all of its groups."""
    on_offer = list(dict.fromkeys(map(figure_of, rows)))
    return each_covered([read_metric("metric", name, on_offer) for name in metrics_named(*typed)], on_offer)


def usual_figures(record: RunRecord, rows: Sequence[Row]) -> list[MetricChoice]:
    """Return the figures that the terminal shows."""
    command, on_offer = record.plan.command, dict.fromkeys(map(figure_of, rows))
    if command == "sweep":
        return [MetricChoice(figure.metric, figure.group) for figure in chosen_figures(record)]
    if command not in ("run", "match", "balance", "compare"):
        return list(on_offer)
    length = "games_per_match" if record.plan.matches else "turns"
    lost = (row["metric"] for row in rows if row["metric"] in ("void_rate", "unfinished_rate") and row["estimate"] > 0)
    metrics = RANKED_BY if command == "compare" else (f"{length}_p50", f"{length}_p90", *AFTER_LENGTH)
    return [figure for metric in dict.fromkeys((*metrics, *lost)) for figure in on_offer if figure.metric == metric]


def wide_rows(record: RunRecord, metrics: Sequence[object], intervals: bool) -> tuple[Iterable[Row], list[str]]:
    """Return the rows and their columns. In a comparison, each figure is followed by its change from the baseline."""
    rows = figure_rows(record)
    figures = read_figures(metrics, rows) if metrics else usual_figures(record, rows)
    grouped = {row["metric"] for row in rows if row.get("group", ALL) != ALL}
    headers = {figure: str(figure) if figure.metric in grouped else figure.metric for figure in figures}
    own = {"": "estimate", "_low": "low", "_high": "high"} if intervals else {"": "estimate"}
    sources, keys = [(rows, own)], [key for key in rows[0] if key not in FIGURE_COLUMNS]
    if record.plan.command == "compare":
        changes = {f"_change{ending}": f"difference{ending}" for ending in own}
        sources.append((list(summary_rows(record)), changes))
    table: dict[tuple[object, ...], Row] = {}
    for source, endings in sources:
        for row in source:
            names = {key: row[key] for key in keys}
            cells = table.setdefault(tuple(names.values()), names)
            if header := headers.get(figure_of(row)):
                cells |= {header + ending: row[column] for ending, column in endings.items()}
    values = [header + ending for header in headers.values() for _, endings in sources for ending in endings]
    return table.values(), [*keys, *values]
