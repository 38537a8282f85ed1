"""What each rule set changes, on a page: one against a baseline, many in an overview, and the effects of a sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from unosim.charts import Bar
from unosim.engine.tallies.counts import Feature
from unosim.errors import join_words
from unosim.reporting.blocks import Block, Blocks, DataTable, Lead, Note, Paragraph, Picture, Points, folded, run_on
from unosim.reporting.displays import MAX_BARS, bar_chart, change_table
from unosim.reporting.report_data import ReportData, plainly
from unosim.reporting.samples import Sample, bias_caution
from unosim.reporting.topics import fairness, ranking, verdict
from unosim.reporting.topics.appendix import descriptions
from unosim.reporting.topics.comparison import comparison_sentences
from unosim.reporting.topics.explorer import Explorer
from unosim.reporting.topics.ranking import LENGTH, LONG, PENALTIES, TYPICAL, Changes, headline, ranked
from unosim.reporting.topics.sweep import CONTEXT_NOTE, Effects, on_average
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import Figure, Slot
from unosim.stats.verdicts import Finding, widened
from unosim.stats.worth import figures_with_cards
from unosim.summaries.sweeps import effect_findings
from unosim.wording import differences
from unosim.wording.differences import before_and_after, change_in_words, shown_change, shown_unit
from unosim.wording.numbers import duration, known, minutes
from unosim.wording.phrases import MAX_NAMED, brief, capital, listed, many, named, nearest_count, plural_of, span

COLUMNS = {metric: measure.header for metric, measure in ranking.MEASURES.items() if measure != LENGTH}
PICTURES = {"length": LONG, "penalties": PENALTIES, "imbalance": ranking.IMBALANCE}


def finding(data: ReportData, changes: Changes) -> str:
    found = [measure for measure in (LONG, PENALTIES) if ranked(changes, data.focus, measure.metric)]
    told = [headline(changes, data.focus, measure, data.subject.thing) for measure in found]
    opening = f"With {data.focus} players, "
    if len(told) > 1 and told[0].startswith(opening) and ", but with " not in told[0]:  # it is all of that one count
        name = told[0].partition("” ")[0] + "”"
        told[1] = told[1].replace(name, "it", 1).removeprefix(opening)
    return " ".join(f"{capital(sentence)}." for sentence in told)


def section(data: ReportData, changes: Changes) -> Blocks:
    baseline = data.baseline
    if not data.others:
        return
    measured = named(data.subject.label) if data.is_pair else "Each rule set"
    if data.plan.removals:  # this section leads such a page
        measured = "Each card is taken out in turn, and the game"
        yield Lead(finding(data, changes))
    one_deck = all(other.rule_set.rules.deck == baseline.rule_set.rules.deck for other in data.others)
    shuffles = ", on the same shuffles" if one_deck else ""
    yield Paragraph(f"{measured} is measured against {named(baseline.label)}{shuffles}.")
    if apart := [named(other.name) for other in data.others if not other.main.keys() & baseline.main.keys()]:
        yield Note(f"Left out, as they share no player count with it: {', '.join(apart)}.")
    yield from in_figures(data, changes, baseline.thing)
    if 0 < len(changes) <= MAX_NAMED:
        for_page = partial(comparison_sentences, things=baseline.things, teams=baseline.in_teams, slot=False)
        told = {name: " ".join(for_page(by_players)) for name, by_players in changes.items()}
        yield from folded("The changes in words", [Paragraph(*told.values()) if data.is_pair else Points(told.items())])
    matches = [sample for variant in data.variants if variant.games for sample in variant.matches.values()]
    if found := data.compared(matches):
        biased = bias_caution(it for it in matches if it.name != data.subject.name)  # its own are told under Length
        yield from folded("Over a whole match", [biased, *in_figures(data, found, "match", only_length=True)])


def in_figures(data: ReportData, changes: Changes, thing: str, only_length: bool = False) -> Blocks:
    """Yield a table and a picture of the long games, and the other pictures in a fold."""
    drawn: dict[ranking.Measure, Block] = {}
    for name, measure in PICTURES.items():
        found = ranked(changes, data.focus, measure.metric)
        if found and len(changes) == 1:  # with nothing to rank it against, it is shown at each player count
            [by_players] = changes.values()
            found = {f"{count} players": finding for count, finding in ranking.pick(by_players, measure.metric).items()}
        if found and (measure == LONG or (not only_length and any(finding.real for finding in found.values()))):
            unit = shown_unit(next(iter(found.values())).value)
            label = f"{capital(plural_of(unit))} added to {measure.subject.format(thing=thing)}"
            chart = picture(f"change_in_{thing}_{name}", headline(changes, data.focus, measure, thing), label, found)
            drawn[measure] = replace(chart, on_page=len(found) > 1)
    lengths, table = [drawn.pop(LONG)] if LONG in drawn else [], _table(data, changes, thing)
    yield from [*table, *lengths] if data.is_pair else [*lengths, *table]
    others = join_words([f"the change in {measure.quantity}" for measure in drawn], "and")
    yield from folded(capital(others), drawn.values())


def _table(data: ReportData, changes: Changes, thing: str) -> Blocks:
    """Set a pair's figures side by side. Of more rule sets, rank the changes."""
    rows = ranking.ranked_rows(changes, data.focus, COLUMNS | ranking.WHERE_COUNTED, LONG)
    findings = [finding for row in rows.values() for finding in row.values()]
    if not data.is_pair:
        yield change_table("Change", rows, change_in_words, f"The change in a {thing} with {data.focus} players")
        yield ranking.what_same_means(findings, thing)
    elif any(findings):
        [(name, by_players)], [row] = changes.items(), rows.values()
        cells = [[header, *before_and_after(it.value), change_in_words(it)] for header, it in row.items() if it]
        caption = f"A {thing} with {nearest_count(by_players, data.focus)} players"
        yield DataTable(caption, ["", data.baseline.label, name, "Change"], cells)
        yield ranking.what_same_means(findings, thing, "Each figure is rounded on its own.")


def picture(name: str, title: str, label: str, found: Mapping[str, Finding]) -> Picture:
    largest = sorted(found, key=lambda row: (not found[row].real, -abs(found[row].value.difference)))[:MAX_BARS]
    shown = {row: finding for row, finding in found.items() if row in largest}
    entries = [Bar(row, shown_change(bar.value), change_in_words(bar), bar.real) for row, bar in shown.items()]
    hint = "Bars to the right mean more, and bars to the left less. "
    hint += "A grey bar is too small to matter, or could be chance among so many figures."
    hint += f" Of {len(found):,}, the {MAX_BARS} largest are shown." if len(found) > MAX_BARS else ""
    return bar_chart(name, title, label, entries, hint, par=0)


def full_tables(changes: Changes, thing: str) -> Blocks:
    for name, by_players in changes.items():
        columns = {header: ranking.pick(by_players, metric) for metric, header in COLUMNS.items()}
        rows = {count: {header: column.get(count) for header, column in columns.items()} for count in by_players}
        yield change_table("Players", rows, differences.change_and_verdict, f"What {named(name)} changes in a {thing}")


def overview(data: ReportData, compared: Changes, largest: str) -> Blocks:
    """Open a page on many rule sets. `largest` tells the changes that do most."""
    explorer = Explorer(data, compared)
    asked_for = set(explorer.names)
    here = [sample for sample in data.samples if sample.players == data.focus and sample.name in asked_for]
    told = [largest, _shortest_and_longest(data, here), _how_many_pass(data, here) if here else ""]
    if closest := min(filter(fairness.chances, here), key=fairness.unevenness, default=None):
        name = named(data.short(closest.name))
        told.insert(0, f"The players’ chances came closest under {name}. {fairness.of_100_won(closest)}")
    first, *more = filter(None, told)
    yield from (Lead(first), *map(Paragraph, more))
    if data.is_sweep:
        yield from folded("What the rules mean", [descriptions([data.subject.rule_set, data.plan.jobs[-1].rule_set])])
    yield explorer
    is_cut = explorer.listed_counts != explorer.counts
    yield Note(
        f"Half of all {data.subject.things} are shorter than the typical one, and one in ten outlasts the long one.",
        f"The base is {named(data.short(data.base))}." if data.has_baseline else "",
        "± is the margin of error.",
        f"On paper and without scripts, the table is only for {data.focus} players." if is_cut else "",
    )
    yield explorer.note
    yield from verdict.how_judged(data)


def _shortest_and_longest(data: ReportData, samples: Sequence[Sample]) -> str:
    """Name the ends by their typical length. Of combinations that tie, name the first, as the table does."""
    timed = [sample for sample in samples if known(sample[TYPICAL.metric])]
    if not timed:
        return f"Too few {data.subject.things} have been won to tell how long they take."

    def meet(*pair: Sample) -> bool:
        first, second = (widened(sample[TYPICAL.metric], len(timed) / 2) for sample in pair)
        return first.low <= second.high and second.low <= first.high

    def end(sample: Sample) -> str:
        length, name = sample[TYPICAL.metric], data.short(sample.name)
        alike = sum(meet(sample, other) for other in timed) - 1
        return f"{duration(length)} under {named(name)}" + (f" (and {many(alike, 'other')} like it)" if alike else "")

    shortest, longest = (most(timed, key=lambda sample: sample[TYPICAL.metric].estimate) for most in (min, max))
    start = f"With {data.focus} players, a typical {data.subject.thing}"
    if len(timed) == 1:
        return f"{start} takes about {end(shortest)}."
    if meet(shortest, longest):
        return f"{start} takes about {duration(shortest[TYPICAL.metric])}, and no {data.kind} is clearly the shortest."
    return f"{start} is shortest at {end(shortest)}, and longest at {end(longest)}."


def _how_many_pass(data: ReportData, samples: Sequence[Sample]) -> str:
    sentences = [f"With {data.focus} players, {many(len(samples), data.kind)} can be played."]
    for question in verdict.open_questions(data.subject, data.slot):
        given = verdict.by_answer(dict(enumerate(samples)), question)
        answers = (f"{answer} for {f'{len(which):,}' if len(given) > 1 else 'all'}" for answer, which in given.items())
        sentences.append(f"{question}: {', '.join(answers)}.")
    return " ".join(sentences)


def effects_section(data: ReportData) -> tuple[str, list[Block]]:
    """Return the largest effects in words, and the section."""

    def counting(job: Job, tally: Tally, slot: Slot | None, _: object, features: Feature) -> list[Figure]:
        data.went_through(tally)
        return figures_with_cards(job, tally, slot, data.tested, features)

    typed = effect_findings(data.record, counting)
    findings = {effect._replace(changes=tuple(map(plainly, effect.changes))): typed[effect] for effect in typed}
    effects, averages = Effects(data.record, findings), on_average(findings, 1)
    largest = finding(data, averages)
    over = "That is on average over the other changes." if largest and effects.is_averaged else ""
    return run_on(largest, over), [
        Paragraph("Each change is shown by what it does on average, over all the combinations of the others."),
        *in_figures(data, averages, effects.thing),
        *folded("The changes in words", [Paragraph(*effects.sentences(data.focus))]),
        *folded("Changes that work on each other", _interactions(effects, on_average(findings, 2), data.focus)),
        *folded("The longest and shortest combinations", _longest_and_shortest(data, effects.thing)),
    ]


def _interactions(effects: Effects, averages: Changes, players: int) -> Blocks:
    if not (pairs := ranked(averages, players, LENGTH.metric)):
        return
    title, found, thing = effects.no_pair(pairs.values()), "no pair clearly does", effects.thing
    if real := ranking.largest_first(pairs):
        title = f"{named(brief(real[0]))} {ranking.claim(pairs[real[0]], LENGTH, thing)}, beyond their separate effects"
        sizes = listed(f"{named(pair)} ({change_in_words(pairs[pair])})" for pair in real)
        found = f"{'these pairs clearly do' if real[1:] else 'this pair clearly does'}, by so many minutes: {sizes}"
    meaning = "Two changes together can do more, or less, than their separate effects added up."
    yield Paragraph(meaning, f"With {players} players, and on average over the other changes, {found}.")
    yield picture("interactions", title, f"Minutes in an average {thing}, beyond the two effects", pairs)
    yield from (Paragraph(CONTEXT_NOTE), effects.by_context(players, change_in_words, effects.changes))
    lengths = (found.get(players) for effect, found in effects.measured.items() if len(effect.changes) == 1)
    yield ranking.what_same_means([*pairs.values(), *lengths], thing)


def _longest_and_shortest(data: ReportData, thing: str) -> Blocks:
    long = {data.short(sample.name): sample[LONG.metric] for sample in data.samples if sample.players == data.focus}
    entries = [Bar(name, length, minutes(length)) for name, length in long.items() if known(length)]
    if len(entries) > 1:
        entries.sort(key=lambda entry: -entry.value.estimate)
        lengths = many(span(entries[-1].text, entries[0].text), "minute")
        title = f"With {data.focus} players a long {thing} takes about {lengths}, over these combinations"
        hint = f"One {thing} in ten takes longer than its bar."
        yield bar_chart("combinations", title, f"Minutes in a long {thing}", entries, hint)
