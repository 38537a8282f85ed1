"""What the changes of a sweep do to a figure, alone and in company, and which pairs interact."""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from unosim.charts import Bar
from unosim.engine.tallies.counts import Feature
from unosim.reporting import pictures
from unosim.reporting.blocks import Block, Blocks, DataTable, Paragraph, folded, run_on
from unosim.reporting.report_data import ReportData, plainly
from unosim.reporting.tables import change_table
from unosim.reporting.topics import changes
from unosim.reporting.topics.ranking import (
    LENGTH,
    LONG,
    Changes,
    Measure,
    claim,
    how_to_settle,
    largest_first,
    pick,
    ranked,
)
from unosim.request.grid import ALONE, AVERAGE, LAST, SweepEffect
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import SHARES, Figure, Slot
from unosim.stats.verdicts import ByPlayers, Finding, Verdict
from unosim.stats.worth import figures_with_cards
from unosim.summaries.record import RunRecord
from unosim.summaries.sweeps import effect_findings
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


def on_average(findings: Mapping[SweepEffect, ByPlayers], size: int) -> Changes:
    """Return what the single changes or the pairs do, over all combinations of the others."""
    chosen = (effect for effect in findings if len(effect.changes) == size and effect.context == AVERAGE)
    return {" with ".join(effect.changes): findings[effect] for effect in chosen}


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
    """What each change does to one figure."""

    def __init__(self, sweep: RunRecord, findings: Mapping[SweepEffect, ByPlayers], measure: Measure = LENGTH) -> None:
        self.measure, self.thing, self.things = measure, sweep.plan.jobs[0].thing, sweep.plan.things
        self.subject, self.quantity = (words.format(thing=self.thing) for words in (measure.subject, measure.quantity))
        self.measured = {effect: pick(found, measure.metric, measure.group) for effect, found in findings.items()}
        self._seated = on_average(findings, 1)
        self.counts = sorted({players for by_players in self._seated.values() for players in by_players})
        averages = [finding.value for change in self._seated for finding in self.of_change(change).values()]
        self._is_relative = all(value.baseline and value.kind not in SHARES for value in averages)
        self.unit = next(map(shown_unit, averages), "")
        self.added = f"{capital(plural_of(self.unit))} added" if self.unit else "Added"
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

    def _does(self, finding: Finding) -> str:
        return claim(finding, self.measure, self.thing) + (" on average" if self.is_averaged else "")

    def largest(self, players: int) -> Iterator[str]:
        """Name the change that does most, if any is real."""
        here = self._at(players)
        for change in largest_first(here)[:1]:
            most = ", the most of any change" if len(here) > 1 else ""
            yield f"With {players} players, {change} {self._does(here[change])}{most}."

    def sentences(self, players: int) -> Iterator[str]:
        """Say which changes do most on average at this player count."""
        here = self._at(players)
        for verdict in (Verdict.HIGHER, Verdict.LOWER):
            if real := largest_first(here, verdict):
                size = percent_changed if self._is_relative else lambda value: amount([value])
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
                ends = shown_change(alone.value), shown_change(last.value)
                first, then = (about(end.estimate, give_or_take(end), signed=True) for end in ends)
                gives = f"gives {many(first, self.unit)} alone, but {then} after all other toggles"
                yield f"Company matters: {change} {gives}."

    def pair_sentences(self) -> Iterator[str]:
        pairs = self.pairs()
        for does_more in (True, False):
            for pair in [pair for pair in pairs if pair.does_more == does_more][: MAX_NAMED if does_more else 1]:
                (apart, together), do = pair.written(), "do more than apart" if does_more else "do not add up"
                sizes = f"{many(together, self.unit)} with {pair.players} players, where their effects alone sum to"
                yield f"Together, {' and '.join(pair.changes)} {do}: {sizes} {apart}."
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


def section(data: ReportData) -> tuple[str, list[Block]]:
    """Return the largest effects in words, and the section."""

    def counting(job: Job, tally: Tally, slot: Slot | None, _: object, features: Feature) -> list[Figure]:
        data.went_through(tally)
        return figures_with_cards(job, tally, slot, data.tested, features)

    typed = effect_findings(data.record, counting)
    findings = {effect._replace(changes=tuple(map(plainly, effect.changes))): typed[effect] for effect in typed}
    effects, averages = Effects(data.record, findings), on_average(findings, 1)
    largest = changes.finding(data, averages)
    over = "That is on average over the other changes." if largest and effects.is_averaged else ""
    return run_on(largest, over), [
        Paragraph("Each change is shown by what it does on average, over all the combinations of the others."),
        *changes.in_figures(data, averages, effects.thing),
        *folded("The changes in words", [Paragraph(*effects.sentences(data.focus))]),
        *folded("Changes that work on each other", _interactions(effects, on_average(findings, 2), data.focus)),
        *folded("The longest and shortest combinations", _longest_and_shortest(data, effects.thing)),
    ]


def _interactions(effects: Effects, averages: Changes, players: int) -> Blocks:
    if not (pairs := ranked(averages, players, LENGTH.metric)):
        return
    title, found, thing = effects.no_pair(pairs.values()), "no pair clearly does", effects.thing
    if real := largest_first(pairs):
        title = f"{named(brief(real[0]))} {claim(pairs[real[0]], LENGTH, thing)}, beyond their separate effects"
        sizes = listed(f"{named(pair)} ({change_in_words(pairs[pair])})" for pair in real)
        found = f"these pairs clearly do, by so many minutes: {sizes}"
    meaning = "Two changes together can do more, or less, than their separate effects added up."
    yield Paragraph(meaning, f"With {players} players, and on average over the other changes, {found}.")
    yield changes.picture("interactions", title, f"Minutes in an average {thing}, beyond the two effects", pairs)
    yield changes.what_same_means(pairs.values(), thing)
    yield from (Paragraph(CONTEXT_NOTE), effects.by_context(players, change_in_words, effects.changes))
    lengths = (found.get(players) for effect, found in effects.measured.items() if len(effect.changes) == 1)
    yield changes.what_same_means(lengths, thing)


def _longest_and_shortest(data: ReportData, thing: str) -> Blocks:
    long = {data.short(sample.name): sample[LONG.metric] for sample in data.samples if sample.players == data.focus}
    entries = [Bar(name, length, minutes(length)) for name, length in long.items() if known(length)]
    if len(entries) > 1:
        entries.sort(key=lambda entry: -entry.value.estimate)
        lengths = many(span(entries[-1].text, entries[0].text), "minute")
        title = f"With {data.focus} players a long {thing} takes about {lengths}, over these combinations"
        hint = f"One {thing} in ten takes longer than its bar."
        yield pictures.bars("combinations", title, f"Minutes in a long {thing}", entries, hint)
