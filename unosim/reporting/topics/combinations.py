"""Many rule sets, such as a sweep's combinations: the shortest and the longest, and an explorer of them all."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from unosim.reporting.blocks import Blocks, Lead, Note, Paragraph, folded
from unosim.reporting.commands import can_be_typed, command_line, flag, game_options, shell_word
from unosim.reporting.explorer import AtCount, Explorer, Shown, ShownCombination
from unosim.reporting.report_data import ReportData
from unosim.reporting.samples import Sample
from unosim.reporting.topics import fairness, verdict
from unosim.reporting.topics.changes import WHERE_COUNTED, what_same_means
from unosim.reporting.topics.ranking import LONG, PENALTIES, TYPICAL, Changes, pick
from unosim.reporting.topics.setup import descriptions
from unosim.request.grid import Factor
from unosim.stats.figures import ALL, is_time, player_wins
from unosim.stats.verdicts import Answer, Finding, widened
from unosim.wording.differences import change_in_words
from unosim.wording.numbers import duration, known, minutes, number, tenths
from unosim.wording.phrases import many, named, one_line, player

MAX_COLUMNS = 7
NOT_LISTED = {"games_per_match": "Games in a match", **WHERE_COUNTED}


class Explored(NamedTuple):
    """A figure that the explorer shows."""

    header: str
    metric: str
    group: str = ALL
    per: float = 1


def _kind(data: ReportData) -> str:
    return "combination" if data.is_sweep else "rule set"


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
    yield what_same_means(shown, data.subject.thing)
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

    shortest, longest = (pick(timed, key=lambda sample: sample[TYPICAL.metric].estimate) for pick in (min, max))
    start = f"With {data.focus} players, a typical {data.subject.thing}"
    if meet(shortest, longest):
        about = duration(shortest[TYPICAL.metric])
        return f"{start} takes about {about}, and no {_kind(data)} is clearly the shortest."
    return f"{start} is shortest at {end(shortest)}, and longest at {end(longest)}."


def _how_many_pass(data: ReportData, samples: Sequence[Sample]) -> str:
    sentences = [f"With {data.focus} players there are {many(len(samples), _kind(data))}."]
    for question in verdict.open_questions(data.subject, data.slot):
        given = Counter(verdict.judged(sample)[question].answer for sample in samples)
        answers = [f"{answer} for {given[answer]:,}" for answer in Answer if given[answer]]
        sentences.append(f"{question}: {', '.join(answers) if len(given) > 1 else f'{next(iter(given))} for all'}.")
    return " ".join(sentences)


def _explorer(data: ReportData, names: Sequence[str], compared: Changes) -> tuple[Explorer, list[Finding | None]]:
    """Return the explorer, and each change that it shows."""
    job, counts = data.subject.job, sorted({job.players for job in data.plan.jobs})
    rows = [Explored(measure.header, measure.metric) for measure in (TYPICAL, LONG, PENALTIES)]
    if not any(other.in_teams for other in data.plan.jobs):
        rows += [Explored(f"{player(name)} wins, of 100", player_wins(job), name, 0.01) for name in job.lineup.names]
    listed = len(rows) if len(rows) <= MAX_COLUMNS else 3
    rows += [Explored(header, metric) for metric, header in NOT_LISTED.items() if data.sample.by(metric)]
    readings, shown = {name: dict[int, AtCount]() for name in data.names}, []
    for count in counts:  # one at a time, as the largest sweep's findings would fill the memory
        samples = [sample for sample in data.samples if sample.players == count]
        found = data.compared(samples) if data.is_sweep else compared
        for sample in samples:
            changes = [pick(found.get(data.short(sample.name), {}), row.metric, row.group).get(count) for row in rows]
            readings[sample.name][count] = _reading(sample, rows, listed, changes, bool(compared))
            shown += changes
            data.went_through(sample.tally)
    # In a sweep these two have every part between them.
    can_type = can_be_typed([job, data.plan.jobs[-1]] if data.is_sweep else data.plan.jobs)

    def combination(name: str) -> ShownCombination:
        command = command_line(["match" if data.plan.matches else "run", name]) if can_type else ""
        label = data.short(name) + (" (the base)" if name == data.base else "")
        return ShownCombination(label, command, readings.get(name, {}))

    labels, headers = list(map(data.short, names)), [row.header for row in rows]
    explorer = Explorer(
        _kind(data),
        data.is_sweep,
        data.plan.sweep.grid.factors if data.is_sweep else [Factor("Rules", False, labels, labels[0])],
        list(map(combination, names)),
        combination(data.base) if data.has_baseline else None,
        headers,
        [*headers[:listed], *(["Change in typical"] if compared else [])],
        verdict.questions(data.slot),
        counts,
        data.focus,
    )
    return explorer, shown


def _reading(
    sample: Sample, rows: Sequence[Explored], listed: int, changes: Sequence[Finding | None], lists_change: bool
) -> AtCount:
    """The first `listed` figures are also cells of the table."""
    values = [sample.at(row.metric, row.group).per(row.per) for row in rows]
    figures = [Shown(tenths(value), change_in_words(change)) for value, change in zip(values, changes, strict=True)]
    cells = [
        (value.estimate, minutes(value) if is_time(row.metric) else number(value, 1))
        for row, value in zip(rows[:listed], values, strict=False)
    ]
    if lists_change:
        cells.append((changes[0].value.difference if changes[0] else 0.0, figures[0].change))
    answers = [(sample[verdict.METRICS[asked]].estimate, judged) for asked, judged in verdict.judged(sample).items()]
    caution = f"Here {sample.bias}, and the figures count only the others." if sample.bias else ""
    options = game_options(sample.job, sample.count or None, sample.slot) + flag("drama", sample.job.drama)
    return AtCount(figures, cells, answers, one_line(caution), " ".join(map(shell_word, options)))
