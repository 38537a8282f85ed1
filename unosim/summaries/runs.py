"""What each job's tally gives by itself: figures, cards' worths, histograms and extremes."""

import math
from collections.abc import Container, Iterator

from unosim.engine.tallies.counts import COLUMNS
from unosim.engine.tallies.sheet import BINS
from unosim.errors import InputError, quoted
from unosim.reading import plain_name
from unosim.request.metrics import metric_hint
from unosim.request.plan import Plan
from unosim.run.job import Job
from unosim.run.tally import NONE, Tally
from unosim.stats.figures import DRAMA_METRICS, Figure, figures, metric_columns
from unosim.stats.worth import WORTH, WORTH_PRACTISED, card_figures, figures_with_cards
from unosim.summaries.practised import practised_tables
from unosim.summaries.record import Row, RunRecord, once_per_record

MAX_REMEMBERED = 10_000  # jobs whose figures stay in memory
ON_REQUEST = ("within_slot_rate", *DRAMA_METRICS)


@once_per_record
def _remembered_figures(_: RunRecord) -> dict[Job, list[Figure]]:
    return {}


def plan_figures(plan: Plan, job: Job, tally: Tally, only: Container[str] | None = None) -> list[Figure]:
    """A report counts cards too, but has them in no row."""
    source = figures_with_cards if plan.command in ("sweep", "balance") else figures
    return source(job, tally, plan.slot, only, plan.features)


def job_figures(record: RunRecord, job: Job) -> list[Figure]:
    """Return a job's figures without their batches, which only differences need."""
    remembered = _remembered_figures(record)
    if job in remembered:
        return remembered[job]
    found = [figure._replace(batches=None) for figure in plan_figures(record.plan, job, record.tallies[job])]
    if len(remembered) < MAX_REMEMBERED:
        remembered[job] = found
    return found


def run_rows(record: RunRecord) -> Iterator[Row]:
    for job in record.tallies:
        columns = job.columns
        yield from (columns | figure.row() for figure in job_figures(record, job))


def histogram_column(record: RunRecord, metric: str) -> tuple[str, int]:
    known = metric_columns(record.plan.matches, record.plan.features)
    if (name := plain_name(str(metric))) not in known:
        hint = metric_hint(name, known)
        raise InputError(f"There is no histogram of {quoted(metric)}.{hint}")
    return known[name]


def histogram_rows(record: RunRecord, metric: str) -> Iterator[Row]:
    column, unit = histogram_column(record, metric)
    for job, tally in record.tallies.items():
        won = tally.total("won")
        for value, count in zip(*(array.tolist() for array in tally.histogram(column)), strict=True):
            shown = math.inf if value == BINS - 1 else _in_units(value, unit)
            yield {**job.columns, "value": shown, "count": count, "share": count / won}


def job_extremes(record: RunRecord, job: Job) -> dict[str, tuple[float, int]]:
    """Return each metric's highest value and the first game with it. `void` and `unfinished` have only a game."""
    tally, found = record.tallies[job], {}
    for metric, (column, unit) in metric_columns(job.matches, job.features).items():
        value, number = tally.most[COLUMNS[column].start]
        found[metric] = _in_units(value, unit), number
    found |= {"void": (math.nan, tally.first_void), "unfinished": (math.nan, tally.first_unfinished)}
    return {metric: (value, number) for metric, (value, number) in found.items() if number != NONE}


def _in_units(value: int, unit: int) -> float:
    return value if unit == 1 else value / unit


def worth_figures(plan: Plan, job: Job, tally: Tally) -> list[Figure]:
    """A table of `learned` that was added to the plan gives only the worth, as `worth_practised`."""
    if job.practises and job not in practised_tables(plan.jobs):
        return [
            figure._replace(metric=WORTH_PRACTISED) for figure in card_figures(job, tally) if figure.metric == WORTH
        ]
    return [*card_figures(job, tally), *figures(job, tally, plan.slot, ON_REQUEST)]


def worth_rows(record: RunRecord) -> Iterator[Row]:
    for job, table in practised_tables(record.tallies).items():
        for played in filter(None, (job, table)):
            yield from (
                job.columns | figure.row() for figure in worth_figures(record.plan, played, record.tallies[played])
            )
