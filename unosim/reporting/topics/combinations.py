"""Many rule sets, such as a sweep's combinations: the shortest and the longest, and an explorer of them all."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from unosim.engine.tallies.counts import Feature
from unosim.reporting.blocks import Blocks, Lead, Note, Paragraph, folded
from unosim.reporting.commands import can_be_typed, command_line, flag, game_options, shell_word
from unosim.reporting.explorer import AtCount, Explorer, Shown, ShownCombination
from unosim.reporting.report_data import ReportData
from unosim.reporting.samples import Sample
from unosim.reporting.topics import fairness, verdict
from unosim.reporting.topics.changes import what_same_means
from unosim.reporting.topics.ranking import LONG, PENALTIES, TYPICAL, Changes
from unosim.reporting.topics.setup import descriptions
from unosim.request.grid import Factor
from unosim.stats.figures import ALL, is_time, player_wins
from unosim.stats.verdicts import Answer, Finding, widened
from unosim.summaries.contrasts import compare_tallies
from unosim.summaries.sweeps import sweep_base, sweep_combinations, sweep_grid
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


def _kind(data: ReportData) -> str:
    return "combination" if data.is_sweep else "rule set"


def section(data: ReportData, compared: Changes) -> Blocks:
    """A sweep's combinations are too many to have been `compared`."""
    asked_for = dict.fromkeys(sweep_combinations(data.record) if data.is_sweep else data.names)
    here = [sample for sample in data.samples if sample.players == data.focus and sample.job.rule_set.name in asked_for]
    if named_players := [sample for sample in here if fairness.chances(sample)]:
        closest = min(named_players, key=fairness.unevenness)
        name = named(data.short(closest.job.rule_set.name))
        yield Lead(f"The players’ chances came closest under {name}. {fairness.of_100_won(closest)}")
    yield (Paragraph if named_players else Lead)(_shortest_and_longest(data, here))
    if here:
        yield Paragraph(_how_many_pass(data, here))
    if data.is_sweep:
        yield from folded("What the rules mean", descriptions([data.subject.rule_set, data.plan.jobs[-1].rule_set]))
    found: list[Finding] = []
    explorer = _explorer(data, list(asked_for), compared, found)
    yield explorer
    is_cut = explorer.listed_counts != explorer.counts
    unlisted = f" On paper and without scripts, the table is only for {data.focus} players." if is_cut else ""
    base = f"The base is {named(data.base)}. " if data.has_baseline else ""
    yield Note(
        f"Half of all {data.subject.things} are shorter than the typical one, and one in ten outlasts the long one. "
        f"{base}± is the margin of error.{unlisted}"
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


def _against_the_base(data: ReportData, players: int) -> Changes:
    base, among = sweep_base(data.record), len({job.players for job in data.plan.jobs})
    played = {sample.job: sample.tally for sample in data.samples if sample.players == players and sample.count}
    others = [job.rule_set.name for job in played if job.rule_set.name != base]
    found = compare_tallies(played, base, others, data.slot, data.margin, among, data.tested)
    return {data.short(name): by_players for name, by_players in found.items()}


def _explorer(data: ReportData, names: Sequence[str], compared: Changes, found: list[Finding]) -> Explorer:
    """Build the explorer, and add each change that it shows to `found`."""
    listed, counts = _rows(data), sorted({job.players for job in data.plan.jobs})
    rows, columns = [*listed, *_rarer_rows(data)], listed if len(listed) <= MAX_COLUMNS else listed[:3]
    base = sweep_base(data.record) if data.is_sweep else data.base
    readings: dict[str, dict[int, AtCount]] = {}
    for count in counts:  # one at a time, as the largest sweep's findings would fill the memory
        here = _against_the_base(data, count) if data.is_sweep else compared
        for sample in (sample for sample in data.samples if sample.players == count):
            name = sample.job.rule_set.name
            findings = {finding.value[:2]: finding for finding in here.get(data.short(name), {}).get(count, ())}
            changes = {row: finding for row in rows if (finding := findings.get(row[1:3])) and finding.value.exists}
            found += changes.values()
            data.went_through(sample.tally)
            readings.setdefault(name, {})[count] = _reading(sample, rows, columns, changes, bool(compared))
    # In a sweep these two have every part between them.
    can_type = can_be_typed([data.subject.job, data.plan.jobs[-1]]) if data.is_sweep else can_be_typed(data.plan.jobs)

    def combination(name: str) -> ShownCombination:
        command = command_line(["match" if data.plan.matches else "run", name]) if can_type else ""
        label = data.short(name) + (" (the base)" if name == base else "")
        return ShownCombination(label, command, readings.get(name, {}))

    labels = list(map(data.short, names))
    return Explorer(
        _kind(data),
        data.is_sweep,
        sweep_grid(data.record).factors if data.is_sweep else [Factor("Rules", False, labels, labels[0])],
        list(map(combination, names)),
        combination(base) if data.has_baseline else None,
        [row.header for row in rows],
        [*(row.header for row in columns), *(["Change in typical"] if compared else [])],
        verdict.questions(data.slot),
        counts,
        data.focus,
    )


def _reading(
    sample: Sample,
    rows: Sequence[Explored],
    columns: Sequence[Explored],
    changes: Mapping[Explored, Finding],
    lists_change: bool,
) -> AtCount:
    values = {row: sample.at(row.metric, row.group).per(row.per) for row in rows}
    figures = [Shown(plus_minus(value, 1), change_in_words(changes.get(row))) for row, value in values.items()]
    cells = [
        (values[row].estimate, minutes(values[row]) if is_time(row.metric) else number(values[row], 1))
        for row in columns
    ]
    if lists_change:
        cells.append((changes[rows[0]].value.difference if rows[0] in changes else 0.0, figures[0].change))
    answers = [
        (sample[verdict.METRICS[question]].estimate, judged) for question, judged in verdict.judged(sample).items()
    ]
    caution = f"Here {sample.bias}, and the figures count only the others." if sample.bias else ""
    options = game_options(sample.job, sample.count or None, sample.slot) + flag("drama", sample.job.drama)
    return AtCount(figures, cells, answers, one_line(caution), " ".join(map(shell_word, options)))
