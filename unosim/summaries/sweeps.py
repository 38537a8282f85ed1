"""What a sweep's record gives: each combination's figures, and each change's effect."""

import itertools
import math
import statistics
from collections.abc import Iterator
from functools import cache

from unosim.request.grid import CONTEXTS, SweepEffect
from unosim.request.metrics import MetricChoice, each_covered, figures_on_offer
from unosim.rules.values import Value
from unosim.run.job import JOB_COLUMNS, Job
from unosim.stats.differences import contrast
from unosim.stats.figures import Figure, FigureSource, metric_of, player_wins
from unosim.stats.verdicts import FINDING_COLUMNS, ByPlayers, judge_changes
from unosim.stats.worth import figures_with_cards
from unosim.summaries.record import Row, RunRecord, finding_rows

ADDED_METRICS = ("within_slot_rate", "knockouts", "last_standing_rate", "flips", "lead_changes", "comeback")
EFFECT_COLUMNS = (*JOB_COLUMNS, *FINDING_COLUMNS, "change", "context")


def jobs_asked_for(record: RunRecord) -> list[Job]:
    """Leave out the jobs that are played only so that effects can be measured against them."""
    return [job for job in record.tallies if job.rule_set.name in record.plan.sweep.combinations]


def sweep_rows(record: RunRecord) -> Iterator[Row]:
    names = [factor.name for factor in record.plan.sweep.grid.factors]
    for job in jobs_asked_for(record):
        columns, values = job.columns, dict(zip(names, record.plan.sweep.combinations[job.rule_set.name], strict=True))
        yield from (columns | figure.row() | values for figure in record.figures(job))


def chosen_figures(record: RunRecord) -> list[Figure]:
    """Return the figures to show: by default the lengths, named players' wins, and what an option or a deck adds."""
    plan, job = record.plan, record.plan.jobs[0]
    named = [name for place, name in enumerate(job.lineup.names, 1) if name != str(place)]
    usual = [MetricChoice("minutes_p50"), MetricChoice("minutes_p90")]
    usual += [MetricChoice(player_wins(job), name) for name in named]
    usual += map(MetricChoice, ADDED_METRICS)
    return each_covered(plan.sweep.metrics or usual, figures_on_offer(plan.jobs, plan.slot))


def best_first(record: RunRecord, choice: MetricChoice) -> list[str]:
    """Rank the rule sets. Each player count is measured against its median, as not every combination seats all."""
    values: dict[str, dict[int, float]] = {job.rule_set.name: {} for job in jobs_asked_for(record)}
    for job in jobs_asked_for(record):
        for figure in record.figures(job):
            if choice.covers(figure) and not math.isnan(figure.value.estimate):
                values[job.rule_set.name][job.players] = figure.value.estimate
    counts = {players for known in values.values() for players in known}
    usual = {count: statistics.median(known[count] for known in values.values() if count in known) for count in counts}
    sign = -1 if metric_of(choice.metric).more_is_better else 1
    sizes = {
        name: [sign * value / abs(usual[at] or 1) for at, value in known.items()] for name, known in values.items()
    }
    return sorted(values, key=lambda name: statistics.fmean(sizes[name] or [math.inf]))


def factor_columns(record: RunRecord) -> dict[str, dict[str, Value | None]]:
    """Return each key's and toggle's value by the rule set's name. A yardstick has the base's value for some."""
    sweep, played = record.plan.sweep, {job.rule_set.name: job.rule_set.rules for job in record.plan.jobs}
    combinations = {sweep.name_of(yardstick): yardstick for yardstick in sweep.grid.yardsticks()} | sweep.combinations
    columns: dict[str, dict[str, Value | None]] = {factor.name: {} for factor in sweep.grid.factors}
    for name, rules in played.items():
        for key, value in zip(columns, combinations[name], strict=True):
            columns[key][name] = rules.value(key) if value is None else value
    return columns


def effect_findings(record: RunRecord, source: FigureSource = figures_with_cards) -> dict[SweepEffect, ByPlayers]:
    """Judge every effect. The changes of a context are judged as in `compare`, and all its pairs together."""
    sweep, name_of = record.plan.sweep, cache(record.plan.sweep.name_of)
    contrasts = {effect: [tuple(map(name_of, block)) for block in blocks] for effect, blocks in sweep.grid.effects()}
    found = contrast(record.tallies, contrasts, record.plan.slot, source=source)
    judged: dict[SweepEffect, ByPlayers] = {}
    for context, size in itertools.product(CONTEXTS, (1, 2)):
        family = {effect: found[effect] for effect in found if (effect.context, len(effect.changes)) == (context, size)}
        judged |= judge_changes(family, sweep.margin, together=size == 2)
    return {effect: judged[effect] for effect in found}


def effect_rows(record: RunRecord) -> Iterator[Row]:
    base, lineup = record.plan.sweep.base, record.plan.jobs[0].lineup.label
    for effect, by_players in effect_findings(record).items():
        which = {"change": "*".join(effect.changes), "context": effect.context}
        yield from (row | which for row in finding_rows(base, lineup, by_players))
