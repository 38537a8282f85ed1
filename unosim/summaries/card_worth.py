"""The rows of `worth`: each card's figures, and those that an option asks for."""

from collections.abc import Iterator

from unosim.request.plan import Plan
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import DRAMA_METRICS, Figure, figures
from unosim.stats.worth import card_figures
from unosim.summaries.record import Row, RunRecord

ON_REQUEST = ("within_slot_rate", *DRAMA_METRICS)


def worth_figures(plan: Plan, job: Job, tally: Tally) -> list[Figure]:
    return [*card_figures(job, tally), *figures(job, tally, plan.slot, ON_REQUEST)]


def worth_rows(record: RunRecord) -> Iterator[Row]:
    for job, tally in record.tallies.items():
        yield from (job.columns | figure.row() for figure in worth_figures(record.plan, job, tally))
