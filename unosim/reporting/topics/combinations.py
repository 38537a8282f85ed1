"""A page on many rule sets: the shortest and the longest, an explorer of them all, and a sweep's effects."""

from collections.abc import Mapping, Sequence

from unosim.charts import Bar
from unosim.engine.tallies.counts import Feature
from unosim.reporting import pictures
from unosim.reporting.blocks import Block, Blocks, Lead, Note, Paragraph, folded, run_on
from unosim.reporting.commands import can_be_typed, command_line, flag, game_options, shell_word
from unosim.reporting.explorer import AtCount, Explorer, ShownCombination
from unosim.reporting.report_data import ReportData, plainly
from unosim.reporting.samples import Sample
from unosim.reporting.topics import changes, fairness, ranking, verdict
from unosim.reporting.topics.ranking import LENGTH, LONG, PENALTIES, TYPICAL, Changes, pick
from unosim.reporting.topics.setup import descriptions
from unosim.reporting.topics.sweep import CONTEXT_NOTE, Effects, on_average
from unosim.request.grid import Factor
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import ALL, Figure, Slot, is_time, player_wins
from unosim.stats.verdicts import Finding, widened
from unosim.stats.worth import figures_with_cards
from unosim.summaries.sweeps import effect_findings
from unosim.wording.differences import change_in_words
from unosim.wording.labels import unit_of
from unosim.wording.numbers import duration, known, minutes, number, tenths
from unosim.wording.phrases import brief, listed, many, named, one_line, player, span

MAX_COLUMNS = 7
NOT_LISTED = {"games_per_match": "Games in a match", **changes.WHERE_COUNTED}


def section(data: ReportData, compared: Changes, largest: str) -> Blocks:
    """`largest` tells the changes that do most. A sweep's combinations are too many to have been `compared`."""
    asked_for = dict.fromkeys(data.plan.sweep.combinations if data.is_sweep else data.names)
    here = [sample for sample in data.samples if sample.players == data.focus and sample.name in asked_for]
    told = [largest, _shortest_and_longest(data, here), _how_many_pass(data, here) if here else ""]
    if closest := min(filter(fairness.chances, here), key=fairness.unevenness, default=None):
        name = named(data.short(closest.name))
        told.insert(0, f"The players’ chances came closest under {name}. {fairness.of_100_won(closest)}")
    first, *more = filter(None, told)
    yield from (Lead(first), *map(Paragraph, more))
    if data.is_sweep:
        yield from folded("What the rules mean", [descriptions([data.subject.rule_set, data.plan.jobs[-1].rule_set])])
    explorer, shown = _explorer(data, list(asked_for), compared)
    yield explorer
    is_cut = explorer.listed_counts != explorer.counts
    yield Note(
        f"Half of all {data.subject.things} are shorter than the typical one, and one in ten outlasts the long one.",
        f"The base is {named(data.short(data.base))}." if data.has_baseline else "",
        "± is the margin of error.",
        f"On paper and without scripts, the table is only for {data.focus} players." if is_cut else "",
    )
    yield changes.what_same_means(shown, data.subject.thing)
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
    if meet(shortest, longest):
        return f"{start} takes about {duration(shortest[TYPICAL.metric])}, and no {data.kind} is clearly the shortest."
    return f"{start} is shortest at {end(shortest)}, and longest at {end(longest)}."


def _how_many_pass(data: ReportData, samples: Sequence[Sample]) -> str:
    sentences = [f"With {data.focus} players there are {many(len(samples), data.kind)}."]
    for question in verdict.open_questions(data.subject, data.slot):
        given = verdict.by_answer(dict(enumerate(samples)), question)
        answers = (f"{answer} for {f'{len(which):,}' if len(given) > 1 else 'all'}" for answer, which in given.items())
        sentences.append(f"{question}: {', '.join(answers)}.")
    return " ".join(sentences)


def _explorer(data: ReportData, names: Sequence[str], compared: Changes) -> tuple[Explorer, list[Finding | None]]:
    """Return the explorer, and each change that it shows."""
    job, counts = data.subject.job, sorted({job.players for job in data.plan.jobs})
    rows = {measure.header: (measure.metric, ALL) for measure in (TYPICAL, LONG, PENALTIES)}
    if not any(other.in_teams for other in data.plan.jobs):
        rows |= {f"{player(name)} wins, of 100": (player_wins(job), name) for name in job.lineup.names}
    listed = len(rows) if len(rows) <= MAX_COLUMNS else 3
    rows |= {header: (metric, ALL) for metric, header in NOT_LISTED.items() if data.sample.by(metric)}
    readings, shown = {name: dict[int, AtCount]() for name in data.names}, list[Finding | None]()
    for count in counts:  # one at a time, as the largest sweep's findings would fill the memory
        samples = [sample for sample in data.samples if sample.players == count]
        found = data.compared(samples) if data.is_sweep else compared
        for sample in samples:
            moved = {row: pick(found.get(data.short(sample.name), {}), *row).get(count) for row in rows.values()}
            readings[sample.name][count] = _reading(sample, moved, listed, bool(compared))
            shown += moved.values()
            data.went_through(sample.tally)
    # In a sweep these two have every part between them.
    can_type = can_be_typed([job, data.plan.jobs[-1]] if data.is_sweep else data.plan.jobs)

    def combination(name: str) -> ShownCombination:
        command = command_line(["match" if data.plan.matches else "run", name]) if can_type else ""
        label = data.short(name) + (" (the base)" if name == data.base else "")
        return ShownCombination(label, command, readings.get(name, {}))

    labels, columns = list(map(data.short, names)), [*list(rows)[:listed], *(["Change in typical"] if compared else [])]
    controls = data.plan.sweep.grid.factors if data.is_sweep else [Factor("Rules", False, labels, labels[0])]
    choices, base = list(map(combination, names)), combination(data.base) if data.has_baseline else None
    figures, questions, focus = list(rows), verdict.questions(data.slot), data.focus
    explorer = Explorer(data.kind, data.is_sweep, controls, choices, base, figures, columns, questions, counts, focus)
    return explorer, shown


def _reading(sample: Sample, moved: Mapping[tuple[str, str], Finding | None], listed: int, compared: bool) -> AtCount:
    """`moved` has each figure's change, by metric and group. The first are `listed` in the table too."""
    figures, cells = [], []
    for (metric, group), change in moved.items():
        value = sample.at(metric, group).per(1 if unit_of(metric) else 0.01)
        figures.append((tenths(value), change_in_words(change)))
        cells.append((value.estimate, minutes(value) if is_time(metric) else number(value, 1)))
    typical = moved[TYPICAL.metric, ALL]
    cells[listed:] = [(typical.value.difference if typical else 0.0, change_in_words(typical))] if compared else []
    answers = [(sample[verdict.METRICS[asked]].estimate, judged) for asked, judged in verdict.judged(sample).items()]
    caution = f"Here {sample.bias}, and the figures count only the others." if sample.bias else ""
    options = game_options(sample.job, sample.count or None, sample.slot) + flag("drama", sample.job.drama)
    return AtCount(figures, cells, answers, one_line(caution), " ".join(map(shell_word, options)))


def effects_section(data: ReportData) -> tuple[str, list[Block]]:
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
    if not (pairs := ranking.ranked(averages, players, LENGTH.metric)):
        return
    title, found, thing = effects.no_pair(pairs.values()), "no pair clearly does", effects.thing
    if real := ranking.largest_first(pairs):
        title = f"{named(brief(real[0]))} {ranking.claim(pairs[real[0]], LENGTH, thing)}, beyond their separate effects"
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
