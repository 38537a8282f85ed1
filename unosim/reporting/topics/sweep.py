"""What `unosim sweep` prints: a line a combination, or with `--effects` a line a change."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from unosim.reporting.blocks import Blocks, DataTable, Heading, Note, Paragraph
from unosim.reporting.caveats import what_was_played
from unosim.reporting.samples import Sample, by_rule_set
from unosim.reporting.tables import change_table
from unosim.reporting.topics.effects import CONTEXT_NOTE, Effects
from unosim.reporting.topics.ranking import measure_of
from unosim.request.metrics import MetricChoice, SweepView, figures_on_offer
from unosim.stats.figures import SHARES, FigureKind, is_time, metric_of
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Finding
from unosim.summaries.record import RunRecord
from unosim.summaries.sweeps import best_first, chosen_figures, jobs_asked_for, sweep_combinations, sweep_grid
from unosim.wording.bias import RARE
from unosim.wording.differences import MARKS, change_in_short, change_plus_minus
from unosim.wording.labels import figure_name
from unosim.wording.numbers import (
    PLUS_MINUS_NOTE,
    exact_percent,
    known,
    minutes,
    number,
    of_100,
    percent,
    percent_plus_minus,
    plus_minus,
    points_plus_minus,
    rare_percent,
)
from unosim.wording.phrases import capital, many, nearest_count

MAX_LINES = 64
AT_EACH_END = 15
MAX_PAIRS = 15
MAX_CHANGES = 32  # beyond it there are too many pairs to work out unasked
MAX_IN_WORDS = 4  # figures that get a sentence
USUAL_TABLES = 2  # where each figure needs its own, and none was asked for
USUAL_VIEW = SweepView()


class _Column(NamedTuple):
    """A figure that is shown."""

    metric: str
    group: str
    kind: FigureKind
    name: str

    def in_full(self, value: Estimate) -> str:
        if self.kind == FigureKind.SLOPE:
            return points_plus_minus(value)
        if self.kind in SHARES:
            return rare_percent(value) if self.kind == FigureKind.RATE else percent_plus_minus(value)
        return plus_minus(value, 0 if self.kind == FigureKind.QUANTILE and not is_time(self.metric) else 2)

    def in_short(self, value: Estimate) -> str:
        if self.kind == FigureKind.SLOPE and known(value):
            return f"{of_100(value)} pt"
        if self.kind in SHARES:
            return percent(value)
        return minutes(value) if is_time(self.metric) else number(value, 0 if self.kind == FigureKind.QUANTILE else 2)


def _columns(run: RunRecord, view: SweepView) -> list[_Column]:
    on_offer = {(figure.metric, figure.group): figure for figure in figures_on_offer(run.plan.jobs, run.plan.slot)}
    teams = any(job.in_teams for job in run.plan.jobs)
    chosen = (on_offer[choice.metric, str(choice.group)] for choice in chosen_figures(run, view))
    return [_Column(figure.metric, figure.group, figure.kind, figure_name(figure, teams)) for figure in chosen]


def _effects(run: RunRecord, columns: Sequence[_Column]) -> list[Effects]:
    first, *others = (measure_of(column.metric, column.group, column.name) for column in columns)
    effects = Effects(run, first)
    return [effects, *(Effects(run, measure, effects.findings) for measure in others)]


def sweep_blocks(run: RunRecord, view: SweepView = USUAL_VIEW) -> Blocks:
    columns = _columns(run, view)
    yield from _opening(run)
    if sum(len(factor.values) - 1 for factor in sweep_grid(run).factors) <= MAX_CHANGES:
        yield from map(Paragraph, _sentences(_effects(run, columns[:MAX_IN_WORDS])))
    yield from _combinations(run, view, columns)


def _sentences(by_figure: Sequence[Effects]) -> Iterator[str]:
    """Tell the first figure in full, and of each other one the change that does most."""
    first, *others = by_figure[:MAX_IN_WORDS]
    if first.changes:
        yield from first.sentences(players := nearest_count(first.counts))
        yield from first.pair_sentences()
        yield from (sentence for effects in others for sentence in effects.largest(players))


def _opening(run: RunRecord) -> Blocks:
    samples = [Sample(run, job) for job in jobs_asked_for(run)]
    yield Heading(f"{many(len(by_rule_set(samples)), 'combination')} on {run.plan.sweep.base}")
    yield from what_was_played(samples)


def _combinations(run: RunRecord, view: SweepView, columns: Sequence[_Column]) -> Blocks:
    first = columns[0]
    names = best_first(run, MetricChoice(first.metric, first.group))
    shown = names[: view.best]
    gap = len(shown) - 2 * AT_EACH_END if len(shown) > MAX_LINES and view.best is None else 0
    samples: dict[str, dict[int, Sample]] = {name: {} for name in shown[:AT_EACH_END] + shown[AT_EACH_END + gap :]}
    for job in jobs_asked_for(run):
        samples.get(job.rule_set.name, {})[job.players] = Sample(run, job)
    biased = {name for name, found in samples.items() if any(sample.bias for sample in found.values())}
    counts = sorted({job.players for job in jobs_asked_for(run)})
    order = "Highest" if metric_of(first.metric).more_is_better else "Shortest" if is_time(first.metric) else "Lowest"

    def label(name: str) -> str:
        parts = sweep_grid(run).parts(sweep_combinations(run)[name])
        return (" + ".join(parts) or "(no change)") + (" *" if name in biased else "")

    def table(caption: str, headers: Sequence[str], cells: Mapping[str, Sequence[str]], ranks: bool) -> DataTable:
        rows = [[label(name), *row] for name, row in cells.items()]
        if gap:
            rows.insert(AT_EACH_END, [f"... {gap:,} more", *[""] * len(headers)])
        return DataTable(caption, [f"{order} first" if ranks else "In that order", *headers], rows)

    if len(counts) == 1:
        cells = {
            name: [column.in_full(at[counts[0]].at(*column[:2])) for column in columns] for name, at in samples.items()
        }
        yield table("", [_title(column).replace(" ", "\n", 1) for column in columns], cells, ranks=True)
        legend = PLUS_MINUS_NOTE
    else:
        for column in columns if view.metrics else columns[:USUAL_TABLES]:
            cells = {
                name: [column.in_short(at[count].at(*column[:2])) if count in at else "" for count in counts]
                for name, at in samples.items()
            }
            yield table(f"{_title(column)}, by player count", list(map(str, counts)), cells, ranks=column is first)
        legend = "The last digit may be in doubt."
    if biased:
        yield Note(f"* Over one in {RARE:,} of these {run.plan.things} had no winner, and those are left out.")
    if len(shown) < len(names):
        yield Note(f"These are the best {len(shown):,} of {len(names):,}.")
    yield Note(
        f"{legend} --metric shows other figures, --effects ranks the changes, and --format csv gives everything."
    )


def _title(column: _Column) -> str:
    """A name keeps its own spelling."""
    return column.name if column.name.startswith(column.group) else capital(column.name)


def effects_blocks(run: RunRecord, view: SweepView = USUAL_VIEW) -> Blocks:
    by_figure = _effects(run, _columns(run, view))
    effects = by_figure[0]
    yield from _opening(run)
    if not effects.changes:
        yield Paragraph("No change has an effect to show: that takes a rule set with it, and one without.")
        return
    yield from map(Paragraph, _sentences(by_figure))
    changes, players = effects.changes, nearest_count(effects.counts)
    if view.best:
        changes = effects.best_first(metric_of(effects.measure.metric).more_is_better)[: view.best]
    for figure in by_figure if view.metrics or len(effects.counts) == 1 else by_figure[:USUAL_TABLES]:
        yield figure.by_context(players, _marked, changes)
        if len(effects.counts) > 1:
            averages = {change: dict.fromkeys(effects.counts) | dict(figure.of_change(change)) for change in changes}
            yield change_table("Average, by players", averages, change_in_short)
    pairs, most_pairs = effects.pairs(), view.best or MAX_PAIRS
    if pairs:
        rows = [
            [" & ".join(pair.changes), str(pair.players), *pair.written(), change_plus_minus(pair.finding.value)]
            for pair in pairs[:most_pairs]
        ]
        caption = f"{effects.added} to {effects.subject} by pairs"
        yield DataTable(caption, ["Pair", "Players", "Apart", "Together", "Interaction"], rows)
    if len(pairs) > most_pairs:
        yield Note(f"{len(pairs) - most_pairs:,} more pairs interact, by less.")
    yield Note(
        f"{CONTEXT_NOTE} {PLUS_MINUS_NOTE} = is within the margin of {exact_percent(run.plan.sweep.margin)}, "
        "and ? unclear. --format csv gives the effects on every figure."
    )


def _marked(finding: Finding) -> str:
    return f"{change_plus_minus(finding.value)} {MARKS.get(finding.verdict, ' ')}"
