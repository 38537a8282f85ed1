"""What sets each command's results apart: its rows, long or wide, and the stop rule that says how far it plays.

A stop rule sees only tallies, so a break in a run never moves its end.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from unosim.engine.tallies.sheet import BATCHES
from unosim.request.metrics import MetricChoice, check_metrics, each_covered, metrics_named, read_metric
from unosim.request.plan import Plan
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import ALL, DRAMA_METRICS, FIGURE_COLUMNS, Figure, figures
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import compare_tallies
from unosim.stats.worth import WORTH, WORTH_PRACTISED, card_figures, hands_can_differ
from unosim.summaries import advice, standings, strategies, sweeps
from unosim.summaries.added import MAX_PRACTISED_GAMES, is_added, practised_tables
from unosim.summaries.record import Row, RunRecord, Tallies, finding_rows, plan_figures

Group: TypeAlias = tuple[Job, ...]
"""A group's jobs stop together."""
Intervals: TypeAlias = Iterator[tuple[Job, str, Estimate]]
"""Each is of a job and a metric. A precision in percent is taken of its `estimate`."""

ON_REQUEST = ("within_slot_rate", *DRAMA_METRICS)
FIRST_LOOK = 16_384
MAX_USEFUL_GAMES = 2_000_000  # with `learned`, after which only the luck of practice is left in an interval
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


def look_at_or_after(played: int) -> int:
    """Looks are at fixed counts, each a quarter above the last, so where a run stops depends on its games alone."""
    look = FIRST_LOOK
    while look < played:
        look = math.ceil(look * 5 / (4 * BATCHES)) * BATCHES
    return look


class StopRule:
    """Each job plays the plan's count, or until its figures, or in a comparison its differences, are precise."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.metrics = [target.metric for target in plan.precision]

    def groups(self) -> list[Group]:
        """In a comparison, the rule sets at one player count play the same games. Any other job stops by itself."""
        if self.plan.command != "compare":
            return [(job,) for job in dict.fromkeys(self.plan.jobs)]
        counts = sorted({job.players for job in self.plan.jobs})
        return [tuple(job for job in self.plan.jobs if job.players == players) for players in counts]

    def intervals(self, group: Group, tallies: Tallies, only: Sequence[str] | None) -> Intervals:
        """Yield all that a precision can name. With `only`, the other metrics may be left out."""
        plan, job = self.plan, group[0]
        if plan.command == "compare":
            return self._differences(group, tallies, only)
        of_cards, tally = plan.command == "worth", tallies[job]
        found = worth_figures(plan, job, tally) if of_cards else plan_figures(plan, job, tally, only)
        return ((job, figure.metric, figure.value) for figure in found)

    def _differences(self, group: Group, tallies: Tallies, only: Sequence[str] | None) -> Intervals:
        details, arms = self.plan.comparison, {job: tallies[job] for job in group}
        found = compare_tallies(arms, details.baseline, details.others, self.plan.slot, 0.0, metrics=only)
        for job in (job for job in group if job.rule_set.name in found):
            for row in (finding.value for finding in found[job.rule_set.name][job.players]):
                # No interval is ever a percentage of 0 wide, so the other rule set's figure then stands in.
                yield job, row.metric, row.change._replace(estimate=row.baseline or row.estimate)

    def check_precision(self) -> None:
        def kind(job: Job) -> object:
            """A job's metrics depend on these alone, and a big sweep has too many jobs to ask each."""
            return bool(job.lineup.names), job.in_teams, job.rule_set.rules.play_to_last_place, job.practises

        samples = {tuple(map(kind, group)): group for group in self.groups()}.values()
        unplayed = dict.fromkeys(self.plan.jobs, Tally())
        known = (metric for group in samples for _, metric, _ in self.intervals(group, unplayed, None))
        check_metrics("precision", self.metrics, known)

    def cap(self, group: Group) -> int:
        count = self.plan.count_for(group[0])
        if self.plan.command == "worth" and is_added(group[0], self.plan.jobs):
            count = min(count, MAX_PRACTISED_GAMES)
        return min(count, MAX_USEFUL_GAMES) if self.plan.precision and any(job.practises for job in group) else count

    def next_stop(self, group: Group, tallies: Tallies) -> int | None:
        """Return the count up to which these jobs are to play next, or None if they are done."""
        cap, played = self.cap(group), [tallies[job].played for job in group]
        if min(played) >= cap:
            return None
        if not self.plan.precision:
            return cap
        look = look_at_or_after(max(played))
        if min(played) < look:
            return min(look, cap)
        missed = self._worst_shortfall(group, tallies)
        if missed <= 1 or (missed == math.inf and any(not tallies[job].total("won") for job in group)):
            return None
        return min(look_at_or_after(look + 1), cap)

    def likely_end(self, group: Group, tallies: Tallies) -> int:
        """Estimate where these jobs will stop for good. An interval narrows with the square root of the games."""
        if not self.plan.precision:
            return self.cap(group)
        played = min(tallies[job].played for job in group)
        missed = self._worst_shortfall(group, tallies) if played else math.inf
        return round(min(self.cap(group), played * missed * missed)) if missed < math.inf else played

    def shortfalls(self, group: Group, tallies: Tallies) -> dict[Job, float]:
        """Return how many times too wide each job's widest interval is. 1 or less meets every target."""
        worst = dict.fromkeys(group, 0.0)
        for job, metric, value in self.intervals(group, tallies, self.metrics):
            # No number of games gives a slope to a card that fills every hand.
            if value.low == value.high or (metric in (WORTH, WORTH_PRACTISED) and not hands_can_differ(job)):
                continue
            for target in (target for target in self.plan.precision if target.metric == metric):
                allowed = target.half_width * (abs(value.estimate) if target.relative else 1)
                ratio = (value.high - value.low) / 2 / allowed if allowed else math.inf
                worst[job] = max(worst[job], math.inf if math.isnan(ratio) else ratio)
        return worst

    def _worst_shortfall(self, group: Group, tallies: Tallies) -> float:
        """A rule set that is never won does not cut the others short."""
        missed = self.shortfalls(group, tallies).values()
        return max([ratio for ratio in missed if 1 < ratio < math.inf] or missed)


def is_complete(record: RunRecord) -> bool:
    stop_rule = StopRule(record.plan)
    return all(stop_rule.next_stop(group, record.tallies) is None for group in stop_rule.groups())


def run_rows(record: RunRecord) -> Iterator[Row]:
    for job in record.tallies:
        columns = job.columns
        yield from (columns | figure.row() for figure in record.figures(job))


def worth_figures(plan: Plan, job: Job, tally: Tally) -> list[Figure]:
    """A table of `learned` that was added to the plan gives only the worth, as `worth_practised`."""
    of_cards = card_figures(job, tally)
    if is_added(job, plan.jobs):
        return [figure._replace(metric=WORTH_PRACTISED) for figure in of_cards if figure.metric == WORTH]
    return [*of_cards, *figures(job, tally, plan.slot, ON_REQUEST)]


def worth_rows(record: RunRecord) -> Iterator[Row]:
    for job, table in practised_tables(record.tallies).items():
        for played in filter(None, (job, table)):
            for figure in worth_figures(record.plan, played, record.tallies[played]):
                yield job.columns | figure.row()


def comparison_rows(record: RunRecord) -> Iterator[Row]:
    for name, by_players in record.findings.items():
        yield from finding_rows(name, record.plan.jobs[0].lineup.label, by_players)


ROWS: dict[str, Callable[[RunRecord], Iterator[Row]]] = {
    "run": run_rows,
    "match": run_rows,
    "compare": comparison_rows,
    "sweep": sweeps.sweep_rows,
    "worth": worth_rows,
    "balance": standings.balance_rows,
    "tournament": strategies.tournament_rows,
    "learn": strategies.tournament_rows,
    "tune": strategies.tuning_rows,
    "advise": advice.advice_rows,
}


def summary_rows(record: RunRecord) -> Iterator[Row]:
    """Yield the rows of `summary()`, of `--format csv` and of a folder's `summary.csv`."""
    return ROWS[record.plan.command](record)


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
        return [MetricChoice(figure.metric, figure.group) for figure in sweeps.chosen_figures(record)]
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
