"""What the changes of a sweep do to a figure, alone and in company, and which pairs interact."""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from unosim.charts.bars import Bar
from unosim.engine.tallies.counts import Feature
from unosim.reporting import pictures
from unosim.reporting.blocks import Blocks, DataTable, Paragraph, folded
from unosim.reporting.report_data import ReportData
from unosim.reporting.tables import change_table
from unosim.reporting.topics import changes
from unosim.reporting.topics.ranking import LENGTH, Changes, Measure, claim, how_to_settle, largest_first, pick, ranked
from unosim.request.grid import ALONE, AVERAGE, LAST, SweepEffect
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import SHARES, Figure, Slot
from unosim.stats.verdicts import Finding, Verdict
from unosim.stats.worth import figures_with_cards
from unosim.summaries.contrasts import ByPlayers
from unosim.summaries.record import RunRecord
from unosim.summaries.sweeps import effect_findings, sweep_grid
from unosim.wording.differences import amount, change_in_words, percent_changed, shown_change, shown_scale, shown_unit
from unosim.wording.numbers import about, decimals, give_or_take, known, minutes, rounded
from unosim.wording.phrases import (
    MAX_NAMED,
    brief,
    capital,
    counts,
    listed,
    many,
    named,
    nearest_count,
    plural_of,
    span,
)

CONTEXT_NAMES = {ALONE: "On its own", LAST: "Added last", AVERAGE: "On average"}
CONTEXT_NOTE = (
    "“On its own” adds a change to the base. “Added last” adds it when all other toggles are on, so it is also what "
    "dropping it would undo. “On average” is over every combination of the others."
)


class Pair(NamedTuple):
    """Two changes that really interact when they are added to the base."""

    changes: tuple[str, ...]
    players: int
    apart: float
    """This is the sum of their effects alone."""
    finding: Finding

    @property
    def together(self) -> float:
        return self.apart + self.finding.value.difference

    @property
    def does_more(self) -> bool:
        return abs(self.together) - abs(self.apart) > give_or_take(self.finding.value.change)

    def written(self) -> tuple[str, str]:
        """Write their effects apart and together, to the digit that the interaction's interval supports."""
        scale = shown_scale(self.finding.value)
        places = max(0, decimals(scale * give_or_take(self.finding.value.change), 2))
        return rounded(scale * self.apart, places, signed=True), rounded(scale * self.together, places, signed=True)


class Effects:
    def __init__(
        self, sweep: RunRecord, measure: Measure = LENGTH, findings: Mapping[SweepEffect, ByPlayers] | None = None
    ) -> None:
        """`findings` are those of another `Effects` of this sweep, which saves working them out again."""
        self.measure, self.findings = measure, effect_findings(sweep) if findings is None else findings
        self.thing, self.things = sweep.plan.jobs[0].thing, sweep.plan.things
        self.subject, self.quantity = (words.format(thing=self.thing) for words in (measure.subject, measure.quantity))
        self.measured = {effect: pick(found, measure.metric, measure.group) for effect, found in self.findings.items()}
        averages = [finding.value for change in self.of(1, AVERAGE) for finding in self.of_change(change).values()]
        self._is_relative = all(value.baseline and value.kind not in SHARES for value in averages)
        self._brief = "length" if measure == LENGTH else self.quantity
        self.unit = next(map(shown_unit, averages), "")
        self.changes = sorted(self.of(1, AVERAGE), key=self._mean_effect, reverse=True)
        """They run from the one that adds most to the one that takes most off."""
        factors = sum(len(factor.values) > 1 for factor in sweep_grid(sweep).factors)
        self._on_average = " on average" if factors > 1 else ""
        """With other factors to average over, an effect is not the gap between any two rows."""
        self.counts = sorted({players for by_players in self.of(1, AVERAGE).values() for players in by_players})

    def of(self, size: int, context: str) -> Changes:
        """Return the single changes or the pairs, in one context."""
        chosen = (effect for effect in self.findings if len(effect.changes) == size and effect.context == context)
        return {" with ".join(effect.changes): self.findings[effect] for effect in chosen}

    def of_change(self, change: str, context: str = AVERAGE) -> Mapping[int, Finding]:
        return self.measured.get(SweepEffect((change,), context), {})

    def _mean_effect(self, change: str) -> float:
        values = [finding.value for finding in self.of_change(change).values()]
        shares = [value.relative if self._is_relative else value.difference for value in values]
        return statistics.fmean(shares) if shares else -math.inf

    def best_first(self, more_is_better: bool) -> list[str]:
        known = [change for change in self.changes if self.of_change(change)]
        return (known if more_is_better else known[::-1]) + self.changes[len(known) :]

    @property
    def added(self) -> str:
        """A caption starts with this, like `Minutes added`."""
        return f"{capital(plural_of(self.unit))} added" if self.unit else "Added"

    def by_context(self, players: int, written: Callable[[Finding], str], only: Sequence[str] = ()) -> DataTable:
        rows = {
            change: {header: self.of_change(change, context).get(players) for context, header in CONTEXT_NAMES.items()}
            for change in only or self.changes
        }
        return change_table("Change", rows, written, f"{self.added} to {self.subject} with {players} players")

    def pairs(self) -> list[Pair]:
        """Return the pairs that interact, largest first, each at the most usual player count at which that is real."""
        pairs = []
        for effect, by_players in self.measured.items():
            real = [players for players, finding in by_players.items() if finding.real]
            if len(effect.changes) == 2 and effect.context == ALONE and real:
                players = nearest_count(real)
                apart = sum(self.of_change(change, ALONE)[players].value.difference for change in effect.changes)
                pairs.append(Pair(effect.changes, players, apart, by_players[players]))
        return sorted(pairs, key=lambda pair: -abs(pair.finding.value.difference))

    def _at(self, players: int) -> dict[str, Finding]:
        return {change: self.of_change(change)[players] for change in self.changes if players in self.of_change(change)}

    def largest(self, players: int) -> Iterator[str]:
        """Name the change that does most, if any is real."""
        here = self._at(players)
        for change in largest_first(here)[:1]:
            does = claim(here[change], self.measure, self.thing)
            most = ", the most of any change" if len(here) > 1 else ""
            yield f"With {players} players, {change} {does}{self._on_average}{most}."

    def sentences(self, players: int) -> Iterator[str]:
        """Say which changes do most on average at this player count."""
        here = self._at(players)
        for verdict in (Verdict.HIGHER, Verdict.LOWER):
            if real := largest_first(here, verdict):
                size = percent_changed if self._is_relative else lambda value: amount([value])
                first, *rest = (f"{change} ({size(here[change].value)})" for change in real)
                first = first if self._is_relative else real[0]
                followed = f", followed by {listed(rest)}" if rest else ""
                does = claim(here[real[0]], self.measure, self.thing)
                yield f"With {players} players, {first} {does}{self._on_average}{followed}."
                yield from self._in_company(real[0], players)
        verdicts = {change: {finding.verdict for finding in self.of_change(change).values()} for change in self.changes}
        if same := [change for change in self.changes if verdicts[change] == {Verdict.SAME}]:
            yield f"On average, {self._brief} changes too little to matter with {listed(same)}."
        if unclear := largest_first(here, Verdict.UNCLEAR):
            to_do = how_to_settle(map(here.__getitem__, unclear), self.things)
            figure = f" on {self.quantity}" if self.measure != LENGTH else ""
            yield f"With {players} players, the effect of {listed(unclear)}{figure} is unclear: {to_do}."
        averages = self.of(1, AVERAGE)
        if missing := {count for name in averages for count in averages[name] if count not in self.of_change(name)}:
            cause = "was never won" if self.measure == LENGTH else "lacks this figure"
            yield f"With {counts(missing)} players some combination {cause}, so averages over it are missing."

    def _in_company(self, change: str, players: int) -> Iterator[str]:
        alone, last = (self.of_change(change, context).get(players) for context in (ALONE, LAST))
        if alone and last:
            ends = alone.value.change, last.value.change
            if abs(ends[0].estimate - ends[1].estimate) > sum(map(give_or_take, ends)) + alone.margin:
                shown = shown_change(alone.value), shown_change(last.value)
                first, second = (about(end.estimate, give_or_take(end), signed=True) for end in shown)
                first = many(first, self.unit)
                yield f"Company matters: {change} gives {first} alone, but {second} after all other toggles."

    def pair_sentences(self) -> Iterator[str]:
        pairs = self.pairs()
        for does_more in (True, False):
            for pair in [pair for pair in pairs if pair.does_more == does_more][: MAX_NAMED if does_more else 1]:
                apart, together = pair.written()
                yield (
                    f"Together, {' and '.join(pair.changes)} do {'more than apart' if does_more else 'not add up'}: "
                    f"{many(together, self.unit)} with {pair.players} players, "
                    f"where their effects alone sum to {apart}."
                )
        tested = [(effect.changes, found) for effect, found in self.measured.items() if len(effect.changes) == 2]
        findings = [finding for _, found in tested for finding in found.values()]
        real = {changes for changes, found in tested if any(finding.real for finding in found.values())}
        if elsewhere := real - {pair.changes for pair in pairs}:
            names = listed(sorted(" & ".join(changes) for changes in elsewhere))
            yield f"Among other changes, though not clearly on the base, these pairs interact: {names}."
        elif findings and not pairs:
            yield f"{_no_pair(findings, self._brief, self.things)}."


def _no_pair(findings: Iterable[Finding], quantity: str, things: str = "") -> str:
    """Say that no interaction is real. With `things`, add how many would settle those that are unclear."""
    if unclear := [finding for finding in findings if finding.verdict == Verdict.UNCLEAR]:
        return "No pair clearly interacts, but some may" + (f": {how_to_settle(unclear, things)}" if things else "")
    return f"No pair interacts enough to matter: their effects on {quantity} add up"


def _pair_headline(pairs: Mapping[str, Finding], thing: str) -> str:
    """Name the largest of these interactions, or say that there is none."""
    if not (real := largest_first(pairs)):
        return _no_pair(pairs.values(), "length")
    value = pairs[real[0]].value
    does = f"{amount([value])} {'longer' if value.difference > 0 else 'shorter'}"
    return f"{named(brief(real[0]))} makes a {thing} about {does} than their separate effects would suggest"


def section(data: ReportData) -> Blocks:
    def counting(job: Job, tally: Tally, slot: Slot | None, _: object, features: Feature) -> list[Figure]:
        data.went_through(tally)
        return figures_with_cards(job, tally, slot, data.tested, features)

    effects, thing = Effects(data.record, findings=effect_findings(data.record, counting)), data.subject.thing
    yield Paragraph("Each change is shown by what it does on average, over all the combinations of the others.")
    yield from changes.in_figures(data, effects.of(1, AVERAGE), thing)
    if sentences := " ".join(effects.sentences(data.focus)):
        yield from folded("The changes in words", [Paragraph(sentences)])
    yield from folded("Changes that work on each other", _interactions(data, effects, thing))
    yield from folded("The longest and shortest combinations", _longest_and_shortest(data, thing))


def _interactions(data: ReportData, effects: Effects, thing: str) -> Blocks:
    if pairs := ranked(effects.of(2, AVERAGE), data.focus, LENGTH.metric):
        real = [f"{named(pair)} ({change_in_words(pairs[pair])})" for pair in largest_first(pairs)]
        found = f"these pairs clearly do, by so many minutes: {listed(real)}" if real else "no pair clearly does"
        yield Paragraph(
            "Two changes together can do more, or less, than their separate effects added up. "
            f"With {data.focus} players, and on average over the other changes, {found}."
        )
        label = f"Minutes in an average {thing}, beyond the two effects added up"
        yield changes.picture("interactions", _pair_headline(pairs, thing), label, pairs)
        yield from changes.what_same_means(pairs.values(), thing)
        yield Paragraph(CONTEXT_NOTE)
        yield effects.by_context(data.focus, change_in_words)
        lengths = (found.get(data.focus) for effect, found in effects.measured.items() if len(effect.changes) == 1)
        yield from changes.what_same_means(lengths, thing)


def _longest_and_shortest(data: ReportData, thing: str) -> Blocks:
    long = {sample.job.rule_set.name: sample["minutes_p90"] for sample in data.samples if sample.players == data.focus}
    order = sorted((name for name in long if known(long[name])), key=lambda name: -long[name].estimate)
    if len(order) < 2:
        return
    entries = [Bar(data.short(name), long[name], minutes(long[name])) for name in order]
    lengths = many(span(entries[-1].text, entries[0].text), "minute")
    title = f"With {data.focus} players a long {thing} takes about {lengths}, over these combinations"
    hint = f"One {thing} in ten takes longer than its bar."
    yield pictures.bars("combinations", title, f"Minutes in a long {thing}", entries, hint)
