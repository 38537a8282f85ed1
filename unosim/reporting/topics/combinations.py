"""A sweep's answer: its shortest and longest combinations, and an explorer of them all."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from unosim.engine.tallies.counts import Feature
from unosim.reporting.blocks import Blocks, Lead, Note, Paragraph
from unosim.reporting.commands import can_be_typed, command_line, flag, game_options, shell_word
from unosim.reporting.explorer import AtCount, Explorer, Shown, ShownCombination
from unosim.reporting.report_data import ReportData
from unosim.reporting.samples import PageSample, Sample
from unosim.reporting.topics import fairness, verdict
from unosim.reporting.topics.changes import what_same_means
from unosim.reporting.topics.ranking import LONG, PENALTIES, TYPICAL
from unosim.stats.figures import ALL, is_time, player_wins
from unosim.stats.verdicts import Answer, Finding, widened
from unosim.summaries.contrasts import compare_tallies
from unosim.summaries.sweeps import sweep_combinations, sweep_grid
from unosim.wording.differences import change_in_words
from unosim.wording.numbers import duration, known, minutes, number, plus_minus
from unosim.wording.phrases import many, named, one_line, player

MAX_COLUMNS = 7


class Explored(NamedTuple):
    """A figure that the explorer shows."""

    header: str
    metric: str
    group: str = ALL
    per: float = 1


def section(data: ReportData) -> Blocks:
    asked_for = sweep_combinations(data.record)
    here = [sample for sample in data.samples if sample.players == data.focus and sample.job.rule_set.name in asked_for]
    if named_players := [sample for sample in here if fairness.chances(sample)]:
        closest = min(named_players, key=fairness.unevenness)
        name = named(data.short(closest.job.rule_set.name))
        yield Lead(f"The players’ chances came closest under {name}. {fairness.of_100_won(closest)}")
    yield (Paragraph if named_players else Lead)(_shortest_and_longest(data, here))
    if here:
        yield Paragraph(_how_many_pass(data, here))
    found: list[Finding] = []
    explorer = _explorer(data, found)
    yield explorer
    unlisted = (
        " Without scripts, the table has only that player count." if explorer.listed_counts != explorer.counts else ""
    )
    yield Note(
        f"Half of all {data.subject.things} are shorter than the typical one, and one in ten outlasts the long one. "
        f"The base is {named(data.base)}, and ± is the margin of error.{unlisted}"
    )
    yield from what_same_means(found, data.subject.thing)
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
        length, name = sample[TYPICAL.metric], data.short(sample.job.rule_set.name)
        alike = sum(meet(sample, other) for other in timed) - 1
        return f"{duration(length)} under {named(name)}" + (f" (and {many(alike, 'other')} like it)" if alike else "")

    shortest, longest = (pick(timed, key=lambda sample: sample[TYPICAL.metric].estimate) for pick in (min, max))
    start = f"With {data.focus} players, a typical {data.subject.thing}"
    if meet(shortest, longest):
        return f"{start} takes about {duration(shortest[TYPICAL.metric])}, and no combination is clearly the shortest."
    return f"{start} is shortest at {end(shortest)}, and longest at {end(longest)}."


def _how_many_pass(data: ReportData, samples: Sequence[Sample]) -> str:
    sentences = [f"With {data.focus} players there are {many(len(samples), 'combination')}."]
    for question in verdict.open_questions(data.subject, data.slot):
        given = Counter(verdict.judged(sample)[question].answer for sample in samples)
        answers = [f"{answer} for {given[answer]:,}" for answer in Answer if given[answer]]
        sentences.append(f"{question}: {', '.join(answers) if len(given) > 1 else f'{next(iter(given))} for all'}.")
    return " ".join(sentences)


def _rows(data: ReportData) -> list[Explored]:
    job = data.subject.job
    rows = [Explored(measure.header, measure.metric) for measure in (TYPICAL, LONG, PENALTIES)]
    if not any(other.in_teams for other in data.plan.jobs):
        wins = player_wins(job)
        rows += [Explored(f"{player(name)} wins, of 100", wins, name, 0.01) for name in job.lineup.names]
    return rows


def _rarer_rows(data: ReportData) -> Iterator[Explored]:
    """Yield the figures that the table has no room for."""
    if data.plan.matches:
        yield Explored("Games in a match", "games_per_match")
    rarer = {Feature.KNOCKOUTS: "knockouts", Feature.FLIPS: "flips", Feature.DRAMA: "lead_changes"}
    for feature, metric in rarer.items():
        if feature in data.plan.features:
            yield Explored(metric.replace("_", " ").capitalize(), metric)


def _explorer(data: ReportData, found: list[Finding]) -> Explorer:
    """Build the explorer, and add each change that it shows to `found`."""
    grid, listed = sweep_grid(data.record), _rows(data)
    rows, counts = [*listed, *_rarer_rows(data)], sorted({job.players for job in data.plan.jobs})
    base = grid.expression(data.base, tuple(factor.unchanged for factor in grid.factors))
    readings: dict[str, dict[int, AtCount]] = {}
    for count in counts:  # one at a time, as the largest sweep's findings would fill the memory
        played = {job: tally for job, tally in data.record.tallies.items() if job.players == count and tally.played}
        others = [job.rule_set.name for job in played if job.rule_set.name != base]
        compared = compare_tallies(played, base, others, data.slot, data.margin, among=len(counts))
        for job in (job for job in data.plan.jobs if job.players == count):
            name = job.rule_set.name
            findings = {finding.value[:2]: finding for finding in compared.get(name, {}).get(count, ())}
            changes = {row: finding for row in rows if (finding := findings.get(row[1:3])) and finding.value.exists}
            found += changes.values()
            readings.setdefault(name, {})[count] = _reading(PageSample(data.record, job), rows, changes)
    can_type = can_be_typed([data.subject.job, data.plan.jobs[-1]])

    def combination(name: str) -> ShownCombination:
        command = command_line(["match" if data.plan.matches else "run", name]) if can_type else ""
        return ShownCombination(data.short(name), command, readings.get(name, {}))

    return Explorer(
        "Every combination",
        grid.factors,
        list(map(combination, sweep_combinations(data.record))),
        combination(base),
        [row.header for row in rows],
        len(listed) if len(listed) <= MAX_COLUMNS else 3,
        verdict.questions(data.slot),
        counts,
        data.focus,
    )


def _reading(sample: Sample, rows: Sequence[Explored], changes: Mapping[Explored, Finding]) -> AtCount:
    figures = []
    for row in rows:
        value = sample.at(row.metric, row.group).per(row.per)
        rounded = minutes(value) if is_time(row.metric) else number(value, 1)
        figures.append(Shown(value.estimate, rounded, plus_minus(value, 1), change_in_words(changes.get(row))))
    answers = [
        (sample[verdict.METRICS[question]].estimate, judged) for question, judged in verdict.judged(sample).items()
    ]
    caution = f"Here {sample.bias}, and the figures count only the others." if sample.bias else ""
    options = game_options(sample.job, sample.count or None, sample.slot) + flag("drama", sample.job.drama)
    return AtCount(figures, answers, one_line(caution), " ".join(map(shell_word, options)))
