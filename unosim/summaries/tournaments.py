"""Duels, in which one script meets a table of another: a tournament's, and the final test of `tune`.

The games of one deal share their cards, so errors come from batches of deals.
"""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from more_itertools import map_reduce

from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.figures import ALL, practice_error_of_count, practice_error_of_win_rate
from unosim.stats.intervals import Estimate, Floats, jackknife, ratios_leaving_out, share
from unosim.summaries.record import Row, RunRecord


def tournament_rows(record: RunRecord) -> Iterator[Row]:
    for jobs in map_reduce(record.tallies, lambda job: (job.players, job.lineup.strategies[0].name)).values():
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


def duel_figures(duels: Sequence[tuple[Job, Tally]]) -> dict[str, Estimate]:
    """Return the first team's figures, averaged over duels at one player count."""
    job = duels[0][0]
    ratio = win_ratio(duels, [1 / len(duels)] * len(duels))
    if ratio.n and ratio.estimate in (0, job.teams):  # no batch differs, which says little of the true rate
        deals = share(ratio.estimate / job.teams * (ratio.n // job.teams), ratio.n // job.teams).per(1 / job.teams)
        ratio = ratio._replace(low=deals.low, high=deals.high)
    if deviation := max(practice_error_of_win_rate(job) for job, _ in duels):
        ratio = ratio.blurred(deviation * job.teams).within(0.0, job.teams)
    points = [_of_first_team(*duel, "points_left_by_player") / job.rule_set.rules.teams_size for duel in duels]
    left = _weighted(points, [tally for _, tally in duels], [1 / len(duels)] * len(duels))
    if deviation := max(practice_error_of_count(job, left.estimate) for job, _ in duels):
        left = left.blurred(deviation)
    return {"win_rate": ratio.per(job.teams), "win_ratio": ratio, "points_left": left.within(0.0)}


def win_ratio(duels: Sequence[tuple[Job, Tally]], weights: Sequence[float]) -> Estimate:
    """Add up the first team's wins over a fair share, with weights. Both signs give a paired difference."""
    wins = [_of_first_team(job, tally, "wins_by_player") * job.teams for job, tally in duels]
    ends = [weight * job.teams for (job, _), weight in zip(duels, weights, strict=True)]  # if it won every game
    least, most = (math.fsum(side(end, 0.0) for end in ends) for side in (min, max))
    return _weighted(wins, [tally for _, tally in duels], weights).within(least, most)


def _of_first_team(job: Job, tally: Tally, column: str) -> Floats:
    return np.asarray(sum(tally.by_batch(column, player) for player in range(0, job.players, job.teams)), float)


def _weighted(sums: Sequence[Floats], tallies: Sequence[Tally], weights: Sequence[float]) -> Estimate:
    won = [tally.by_batch("won") / 1 for tally in tallies]
    n = int(np.sum(won))
    if not all(batches.any() for batches in won):
        return Estimate(n=n)
    parts = list(zip(sums, won, weights, strict=True))
    estimate = math.fsum(weight * (top.sum() / bottom.sum()) for top, bottom, weight in parts)
    leaving_out = np.sum([weight * ratios_leaving_out(top, bottom) for top, bottom, weight in parts], axis=0)
    return jackknife(estimate, leaving_out[np.any(won, axis=0)], n)
