"""How far a figure of `learned` would move if practice had gone otherwise. No number of games takes that away.

These standard deviations are at or above what `python -m benchmarks.learned spread` measures.
"""

from unosim.run.job import Job
from unosim.strategy.script import practises

OF_FAIR_SHARE = 0.025  # of the wins in single games
MATCHES_MAGNIFY = 3
OF_WORTH, OF_WORTH_BY_SIZE = 0.001, 0.03
MIN_OF_COUNT, MAX_OF_COUNT = 0.015, 0.2  # as shares of the count


def of_win_rate(job: Job) -> float:
    """Where all play alike, wins are a matter of seats, which practice hardly moves."""
    if not (job.practises and len(set(job.lineup.strategies)) > 1):
        return 0.0
    return OF_FAIR_SHARE / job.teams * (MATCHES_MAGNIFY if job.matches else 1)


def of_worth(job: Job, worth: float) -> float:
    return OF_WORTH + OF_WORTH_BY_SIZE * abs(worth) if job.practises else 0.0


def of_count(job: Job, count: float) -> float:
    """Lengths are unsteady where players draw on purpose, since practice finds only by degrees how far that pays."""
    learners = sum(map(practises, job.lineup.strategies)) / job.players
    stalling = job.policy.stalling if job.policy else 1.0  # a job that does not carry its policy is taken at its worst
    return abs(count) * min(MIN_OF_COUNT + learners * stalling, MAX_OF_COUNT) if learners else 0.0
