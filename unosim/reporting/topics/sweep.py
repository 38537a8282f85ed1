"""What each change of a sweep does, alone and in company, and what `unosim sweep` prints."""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from unosim.reporting.blocks import Blocks, DataTable, Note, Paragraph
from unosim.reporting.displays import change_table, marked, tabulate
from unosim.reporting.samples import Sample, by_rule_set, what_was_played
from unosim.reporting.topics import ranking
from unosim.reporting.topics.ranking import LENGTH, Changes, Measure, how_to_settle, largest_first, pick
from unosim.request.grid import ALONE, AVERAGE, LAST, SweepEffect
from unosim.request.metrics import MetricChoice
from unosim.stats.differences import Difference
from unosim.stats.figures import SHARES, Figure, FigureKind, is_time, metric_of
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import ByPlayers, Finding, Verdict
from unosim.summaries.record import RunRecord
from unosim.summaries.sweeps import best_first, chosen_figures, effect_findings, jobs_asked_for
from unosim.wording import differences, numbers
from unosim.wording.bias import RARE
from unosim.wording.differences import change_in_short, change_plus_minus, percent_changed, shown_scale, shown_unit
from unosim.wording.labels import figure_name
from unosim.wording.numbers import PLUS_MINUS_NOTE, about, exact_percent, give_or_take
from unosim.wording.phrases import MAX_NAMED, capital, counts, listed, many, nearest_count, plural_of

MAX_LINES = 64
AT_EACH_END = 15
MAX_PAIRS = 15
MAX_CHANGES = 32  # beyond it there are too many pairs to work out unasked
MAX_IN_WORDS = 4  # figures that get a sentence
USUAL_TABLES = 2  # where each figure needs its own, and none was asked for
CONTEXT_NAMES = {ALONE: "On its own", LAST: "Added last", AVERAGE: "On average"}
CONTEXT_NOTE = (
    "“On its own” adds a change to the base. “Added last” adds it when all other toggles are on, so it is also what "
    "dropping it would undo. “On average” is over every combination of the others."
)


def on_average(findings: Mapping[SweepEffect, ByPlayers], size: int) -> Changes:
    """Return what the single changes or the pairs do, over all combinations of the others."""
    chosen = (effect for effect in findings if len(effect.changes) == size and effect.context == AVERAGE)
    return {" with ".join(effect.changes): findings[effect] for effect in chosen}


class Pair(NamedTuple):
    """Two changes that really interact on the base. `apart` is the sum of their effects alone, as it is written."""

    changes: tuple[str, ...]
    players: int
    apart: str
    together: str
    does_more: bool
    interaction: Difference


class Effects:
    """What each change does to one figure."""

    def __init__(self, sweep: RunRecord, findings: Mapping[SweepEffect, ByPlayers], measure: Measure = LENGTH) -> None:
        self.measure, self.thing, self.things = measure, sweep.plan.jobs[0].thing, sweep.plan.things
        self.quantity = measure.quantity.format(thing=self.thing)
        self.measured = {effect: pick(found, measure.metric, measure.group) for effect, found in findings.items()}
        self._seated = on_average(findings, 1)
        self.counts = sorted({players for by_players in self._seated.values() for players in by_players})
        averages = [finding.value for change in self._seated for finding in self.of_change(change).values()]
        self._is_relative = all(value.baseline and value.kind not in SHARES for value in averages)
        self.unit = next(map(shown_unit, averages), "")
        self.added = capital(f"{plural_of(self.unit or 'amount')} added to {measure.subject.format(thing=self.thing)}")
        self.changes = sorted(self._seated, key=self.mean_effect, reverse=True)
        """They run from the one that adds most to the one that takes most off."""
        self.is_averaged = sum(len(factor.values) > 1 for factor in sweep.plan.sweep.grid.factors) > 1
        """With other factors to average over, an effect is not the gap between any two rows."""

    def of_change(self, change: str, context: str = AVERAGE) -> Mapping[int, Finding]:
        return self.measured.get(SweepEffect((change,), context), {})

    def mean_effect(self, change: str) -> float:
        values = [finding.value for finding in self.of_change(change).values()]
        shares = [value.relative if self._is_relative else value.difference for value in values]
        return statistics.fmean(shares) if shares else -math.inf

    def by_context(self, players: int, written: Callable[[Finding], str], changes: Sequence[str]) -> DataTable:
        rows = {
            change: {header: self.of_change(change, context).get(players) for context, header in CONTEXT_NAMES.items()}
            for change in changes
        }
        return change_table("Change", rows, written, f"{self.added} with {players} players")

    def pairs(self) -> list[Pair]:
        """Return the pairs that interact, largest first, each at the most usual player count at which that is real."""
        pairs = []
        for effect, by_players in self.measured.items():
            real = [players for players, finding in by_players.items() if finding.real]
            if len(effect.changes) == 2 and effect.context == ALONE and real:
                players = nearest_count(real)
                apart = sum(self.of_change(change, ALONE)[players].value.difference for change in effect.changes)
                value = by_players[players].value
                together, doubt, scale = apart + value.difference, give_or_take(value.change), shown_scale(value)
                places = max(0, numbers.decimals(scale * doubt, 2))
                sums = [numbers.rounded(scale * size, places, signed=True) for size in (apart, together)]
                pairs.append(Pair(effect.changes, players, sums[0], sums[1], abs(together) - abs(apart) > doubt, value))
        return sorted(pairs, key=lambda pair: -abs(pair.interaction.difference))

    def _at(self, players: int) -> dict[str, Finding]:
        return {change: self.of_change(change)[players] for change in self.changes if players in self.of_change(change)}

    def _does(self, finding: Finding) -> str:
        return ranking.claim(finding, self.measure, self.thing) + (" on average" if self.is_averaged else "")

    def largest(self, players: int) -> str:
        """Name the change that does most, if any is real."""
        here = self._at(players)
        real, most = largest_first(here), ", the most of any change" if len(here) > 1 else ""
        return f"With {players} players, {real[0]} {self._does(here[real[0]])}{most}." if real else ""

    def sentences(self, players: int) -> Iterator[str]:
        """Say which changes do most on average at this player count."""
        here = self._at(players)
        for verdict in (Verdict.HIGHER, Verdict.LOWER):
            if real := largest_first(here, verdict):
                size = percent_changed if self._is_relative else lambda value: differences.amount([value])
                first, *rest = (f"{change} ({size(here[change].value)})" for change in real)
                first = first if self._is_relative else real[0]
                followed = f", followed by {listed(rest)}" if rest else ""
                yield f"With {players} players, {first} {self._does(here[real[0]])}{followed}."
                yield from self._in_company(real[0], players)
        verdicts = {change: {finding.verdict for finding in self.of_change(change).values()} for change in self.changes}
        if same := [change for change in self.changes if verdicts[change] == {Verdict.SAME}]:
            yield f"On average, {self.quantity} changes too little to matter with {listed(same)}."
        if unclear := largest_first(here, Verdict.UNCLEAR):
            to_do = how_to_settle([here[change] for change in unclear], self.things)
            yield f"With {players} players, the effect of {listed(unclear)} on {self.quantity} is unclear: {to_do}."
        if missing := {at for name, seated in self._seated.items() for at in seated if at not in self.of_change(name)}:
            cause = "was never won" if self.measure == LENGTH else "lacks this figure"
            yield f"With {counts(missing)} players some combination {cause}, so averages over it are missing."

    def _in_company(self, change: str, players: int) -> Iterator[str]:
        alone, last = (self.of_change(change, context).get(players) for context in (ALONE, LAST))
        if alone and last:
            doubt = give_or_take(alone.value.change) + give_or_take(last.value.change)
            if abs(alone.value.difference - last.value.difference) > doubt + alone.margin:
                ends = differences.shown_change(alone.value), differences.shown_change(last.value)
                first, then = (about(end.estimate, give_or_take(end), signed=True) for end in ends)
                gives = f"gives {many(first, self.unit)} alone, but {then} after all other toggles"
                yield f"Company matters: {change} {gives}."

    def pair_sentences(self) -> Iterator[str]:
        pairs = self.pairs()
        for does_more in (True, False):
            for pair in [pair for pair in pairs if pair.does_more == does_more][: MAX_NAMED if does_more else 1]:
                do, together = "do more than apart" if does_more else "do not add up", many(pair.together, self.unit)
                sizes = f"{together} with {pair.players} players, where their effects alone sum to {pair.apart}"
                yield f"Together, {' and '.join(pair.changes)} {do}: {sizes}."
        tested = [(it.changes, found) for it, at in self.measured.items() if it.changes[1:] for found in at.values()]
        if elsewhere := {changes for changes, found in tested if found.real} - {pair.changes for pair in pairs}:
            names = listed(sorted(" & ".join(changes) for changes in elsewhere))
            yield f"Among other changes, though not clearly on the base, these pairs interact: {names}."
        elif tested and not pairs:
            yield f"{self.no_pair([found for _, found in tested])}."

    def no_pair(self, findings: Iterable[Finding]) -> str:
        """Say that none of these interactions is real."""
        if unclear := [finding for finding in findings if finding.verdict == Verdict.UNCLEAR]:
            return f"No pair clearly interacts, but some may: {how_to_settle(unclear, self.things)}"
        return f"No pair interacts enough to matter: their effects on {self.quantity} add up"


def _figures(run: RunRecord) -> dict[str, Figure]:
    """Return the figures to show, by their names."""
    teams = any(job.in_teams for job in run.plan.jobs)
    return {figure_name(figure, teams): figure for figure in chosen_figures(run)}


def _effects(run: RunRecord, figures: Mapping[str, Figure]) -> list[Effects]:
    findings = effect_findings(run)
    return [Effects(run, findings, ranking.measure_of(figure, name)) for name, figure in figures.items()]


def _opening(run: RunRecord, by_figure: Sequence[Effects]) -> Blocks:
    """Tell the first figure in full, and of each other one the change that does most."""
    samples = [Sample(run, job) for job in jobs_asked_for(run)]
    yield from what_was_played(f"{many(len(by_rule_set(samples)), 'combination')} on {run.plan.sweep.base}", samples)
    if by_figure and by_figure[0].changes:
        (first, *others), players = by_figure[:MAX_IN_WORDS], nearest_count(by_figure[0].counts)
        largest = (effects.largest(players) for effects in others)
        yield from map(Paragraph, [*first.sentences(players), *first.pair_sentences(), *largest])


def sweep_blocks(run: RunRecord) -> Blocks:
    figures, sweep = _figures(run), run.plan.sweep
    is_small = sum(len(factor.values) - 1 for factor in sweep.grid.factors) <= MAX_CHANGES
    yield from _opening(run, _effects(run, figures) if is_small else [])
    first, played = next(iter(figures.values())), by_rule_set(Sample(run, job) for job in jobs_asked_for(run))
    rows = []
    for name in best_first(run, MetricChoice(first.metric, first.group))[: sweep.best]:
        label = " + ".join(sweep.grid.parts(sweep.combinations[name])) or "(no change)"
        rows.append((label + (" *" if any(sample.bias for sample in played[name]) else ""), played[name]))
    if len(rows) > MAX_LINES and sweep.best is None:
        rows[AT_EACH_END:-AT_EACH_END] = [(f"... {len(rows) - 2 * AT_EACH_END:,} more", [])]
    order = "Highest" if metric_of(first.metric).more_is_better else "Shortest" if is_time(first.metric) else "Lowest"
    # A player's name keeps its own spelling.
    titled = {name if name.startswith(figure.group) else capital(name): figure for name, figure in figures.items()}
    counts = sorted({job.players for job in jobs_asked_for(run)})
    if len(counts) == 1:
        columns = {title.replace(" ", "\n", 1): _column(it, counts[0], _in_full) for title, it in titled.items()}
        yield tabulate(f"{order} first", dict(rows), columns)
    else:
        for title, figure in list(titled.items())[: None if sweep.metrics else USUAL_TABLES]:
            columns = {str(count): _column(figure, count, _in_short) for count in counts}
            corner = f"{order} first" if figure is first else "In that order"
            yield tabulate(corner, dict(rows), columns, f"{title}, by player count")
    if any(sample.bias for _, samples in rows for sample in samples):
        yield Note(f"* Over one in {RARE:,} of these {run.plan.things} had no winner, and those are left out.")
    if sweep.best and sweep.best < len(played):
        yield Note(f"These are the best {sweep.best:,} of {len(played):,}.")
    legend = PLUS_MINUS_NOTE if len(counts) == 1 else "The last digit may be in doubt."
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


def effects_blocks(run: RunRecord) -> Blocks:
    by_figure, sweep = _effects(run, _figures(run)), run.plan.sweep
    effects, changes = by_figure[0], by_figure[0].changes
    yield from _opening(run, by_figure)
    if not changes:
        yield Paragraph("No change has an effect to show: that takes a rule set with it, and one without.")
        return
    if sweep.best and not metric_of(effects.measure.metric).more_is_better:
        changes = sorted(changes, key=lambda change: (not effects.of_change(change), effects.mean_effect(change)))
    changes, is_one_count = changes[: sweep.best], len(effects.counts) == 1
    for figure in by_figure if sweep.metrics or is_one_count else by_figure[:USUAL_TABLES]:
        yield figure.by_context(nearest_count(effects.counts), marked, changes)
        if not is_one_count:
            yield change_table("Average, by players", {it: figure.of_change(it) for it in changes}, change_in_short)
    pairs, most_pairs = effects.pairs(), sweep.best or MAX_PAIRS
    rows = [
        [" & ".join(pair.changes), str(pair.players), pair.apart, pair.together, change_plus_minus(pair.interaction)]
        for pair in pairs[:most_pairs]
    ]
    yield DataTable(f"{effects.added} by pairs", ["Pair", "Players", "Apart", "Together", "Interaction"], rows)
    if len(pairs) > most_pairs:
        yield Note(f"{len(pairs) - most_pairs:,} more pairs interact, by less.")
    yield Note(
        f"{CONTEXT_NOTE} {PLUS_MINUS_NOTE} = is within the margin of {exact_percent(run.plan.sweep.margin)}, "
        "and ? unclear. --format csv gives the effects on every figure."
    )
