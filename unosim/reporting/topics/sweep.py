"""What `unosim sweep` prints: a line a combination, or with `--effects` a line a change."""

from collections.abc import Callable, Mapping, Sequence

from unosim.reporting.blocks import Blocks, DataTable, Note, Paragraph
from unosim.reporting.caveats import what_was_played
from unosim.reporting.samples import Sample, by_rule_set
from unosim.reporting.tables import change_table, tabulate
from unosim.reporting.topics.effects import CONTEXT_NOTE, Effects
from unosim.reporting.topics.ranking import measure_of
from unosim.request.metrics import MetricChoice, SweepView, figures_on_offer
from unosim.stats.figures import SHARES, Figure, FigureKind, is_time, metric_of
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Finding
from unosim.summaries.record import RunRecord
from unosim.summaries.sweeps import best_first, chosen_figures, effect_findings, jobs_asked_for
from unosim.wording import numbers
from unosim.wording.bias import RARE
from unosim.wording.differences import MARKS, change_in_short, change_plus_minus
from unosim.wording.labels import figure_name
from unosim.wording.numbers import PLUS_MINUS_NOTE, exact_percent
from unosim.wording.phrases import capital, many, nearest_count

MAX_LINES = 64
AT_EACH_END = 15
MAX_PAIRS = 15
MAX_CHANGES = 32  # beyond it there are too many pairs to work out unasked
MAX_IN_WORDS = 4  # figures that get a sentence
USUAL_TABLES = 2  # where each figure needs its own, and none was asked for
USUAL_VIEW = SweepView()


def _figures(run: RunRecord, view: SweepView) -> dict[str, Figure]:
    """Return the figures to show, by their names."""
    on_offer = {(figure.metric, figure.group): figure for figure in figures_on_offer(run.plan.jobs, run.plan.slot)}
    teams = any(job.in_teams for job in run.plan.jobs)
    chosen = (on_offer[choice.metric, str(choice.group)] for choice in chosen_figures(run, view))
    return {figure_name(figure, teams): figure for figure in chosen}


def _effects(run: RunRecord, figures: Mapping[str, Figure]) -> list[Effects]:
    findings = effect_findings(run)
    return [Effects(run, findings, measure_of(figure.metric, figure.group, name)) for name, figure in figures.items()]


def _opening(run: RunRecord, by_figure: Sequence[Effects]) -> Blocks:
    """Tell the first figure in full, and of each other one the change that does most."""
    samples = [Sample(run, job) for job in jobs_asked_for(run)]
    yield from what_was_played(f"{many(len(by_rule_set(samples)), 'combination')} on {run.plan.sweep.base}", samples)
    if by_figure and by_figure[0].changes:
        (first, *others), players = by_figure[:MAX_IN_WORDS], nearest_count(by_figure[0].counts)
        largest = (sentence for effects in others for sentence in effects.largest(players))
        yield from map(Paragraph, [*first.sentences(players), *first.pair_sentences(), *largest])


def sweep_blocks(run: RunRecord, view: SweepView = USUAL_VIEW) -> Blocks:
    figures, sweep = _figures(run, view), run.plan.sweep
    is_small = sum(len(factor.values) - 1 for factor in sweep.grid.factors) <= MAX_CHANGES
    yield from _opening(run, _effects(run, figures) if is_small else [])
    first, played = next(iter(figures.values())), by_rule_set(Sample(run, job) for job in jobs_asked_for(run))
    rows = []
    for name in best_first(run, MetricChoice(first.metric, first.group))[: view.best]:
        label = " + ".join(sweep.grid.parts(sweep.combinations[name])) or "(no change)"
        rows.append((label + (" *" if any(sample.bias for sample in played[name]) else ""), played[name]))
    if len(rows) > MAX_LINES and view.best is None:
        rows[AT_EACH_END:-AT_EACH_END] = [(f"... {len(rows) - 2 * AT_EACH_END:,} more", [])]
    order = "Highest" if metric_of(first.metric).more_is_better else "Shortest" if is_time(first.metric) else "Lowest"
    # A player's name keeps its own spelling.
    titled = {name if name.startswith(figure.group) else capital(name): figure for name, figure in figures.items()}
    counts = sorted({job.players for job in jobs_asked_for(run)})
    if len(counts) == 1:
        columns = {title.replace(" ", "\n", 1): _column(it, counts[0], _in_full) for title, it in titled.items()}
        yield tabulate(f"{order} first", dict(rows), columns)
    else:
        for title, figure in list(titled.items())[: None if view.metrics else USUAL_TABLES]:
            columns = {str(count): _column(figure, count, _in_short) for count in counts}
            corner = f"{order} first" if figure is first else "In that order"
            yield tabulate(corner, dict(rows), columns, f"{title}, by player count")
    if any(sample.bias for _, samples in rows for sample in samples):
        yield Note(f"* Over one in {RARE:,} of these {run.plan.things} had no winner, and those are left out.")
    if view.best and view.best < len(played):
        yield Note(f"These are the best {view.best:,} of {len(played):,}.")
    legend = numbers.PLUS_MINUS_NOTE if len(counts) == 1 else "The last digit may be in doubt."
    yield Note(legend, "--metric shows other figures, --effects ranks the changes, and --format csv gives everything.")


def _column(figure: Figure, players: int, written: Callable[[Figure, Estimate], str]) -> Callable[[list[Sample]], str]:
    """Return the column of a figure at one player count. It is empty for a combination that cannot seat so many."""
    return lambda samples: next((written(figure, it.at(*figure[:2])) for it in samples if it.players == players), "")


def _in_full(figure: Figure, value: Estimate) -> str:
    if figure.kind == FigureKind.SLOPE:
        return numbers.points_plus_minus(value)
    if figure.kind in SHARES:
        return numbers.rare_percent(value) if figure.kind == FigureKind.RATE else numbers.percent_plus_minus(value)
    return numbers.plus_minus(value, 0 if figure.kind == FigureKind.QUANTILE and not is_time(figure.metric) else 2)


def _in_short(figure: Figure, value: Estimate) -> str:
    if figure.kind in SHARES:
        return numbers.percent(value).replace("%", " pt" if figure.kind == FigureKind.SLOPE else "%")
    if is_time(figure.metric):
        return numbers.minutes(value)
    return numbers.number(value, 0 if figure.kind == FigureKind.QUANTILE else 2)


def effects_blocks(run: RunRecord, view: SweepView = USUAL_VIEW) -> Blocks:
    by_figure = _effects(run, _figures(run, view))
    effects, changes = by_figure[0], by_figure[0].changes
    yield from _opening(run, by_figure)
    if not changes:
        yield Paragraph("No change has an effect to show: that takes a rule set with it, and one without.")
        return
    if view.best and not metric_of(effects.measure.metric).more_is_better:
        changes = sorted(changes, key=lambda change: (not effects.of_change(change), effects.mean_effect(change)))
    changes, is_one_count = changes[: view.best], len(effects.counts) == 1
    for figure in by_figure if view.metrics or is_one_count else by_figure[:USUAL_TABLES]:
        yield figure.by_context(nearest_count(effects.counts), _marked, changes)
        if not is_one_count:
            yield change_table("Average, by players", {it: figure.of_change(it) for it in changes}, change_in_short)
    pairs, most_pairs = effects.pairs(), view.best or MAX_PAIRS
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
