"""The rows of duels, in which one script meets a table of another: a tournament's, and the final test of `tune`."""

from collections.abc import Iterator, Mapping

from unosim.run.job import Job
from unosim.stats.duels import duel_figures, win_ratio
from unosim.stats.figures import ALL
from unosim.stats.intervals import Estimate
from unosim.summaries.record import Row, RunRecord


def tournament_rows(record: RunRecord) -> Iterator[Row]:
    entries: dict[tuple[int, str], list[Job]] = {}
    for job in record.tallies:
        entries.setdefault((job.players, job.lineup.strategies[0].name), []).append(job)
    for jobs in entries.values():
        fields = {job.lineup.strategies[1].name: [job] for job in jobs} | {ALL: jobs}
        for field, duels in fields.items():
            yield from _rows(jobs[0], field, duel_figures([(job, record.tallies[job]) for job in duels]))


def tuning_rows(record: RunRecord) -> Iterator[Row]:
    """The plan has the tuned script's duel at each table, and then those of the script that it started from."""
    duels = [(job, record.tallies[job]) for job in record.plan.jobs]
    tables = len(duels) // 2
    for tuned, start in zip(duels[:tables], duels[tables:], strict=True):
        job, tally = tuned
        gain = win_ratio([tuned, start], [1, -1]).per(job.teams)._replace(n=tally.total("won"))
        yield from _rows(job, job.lineup.strategies[1].name, duel_figures([tuned]) | {"win_rate_gain": gain})


def _rows(job: Job, field: str, values: Mapping[str, Estimate]) -> Iterator[Row]:
    start = {"rules": job.rule_set.name, "players": job.players, "strategy": job.lineup.strategies[0].name}
    return ({**start, "field": field, "metric": metric, **value._asdict()} for metric, value in values.items())
