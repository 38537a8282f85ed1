"""The rows of `advise`."""

from collections.abc import Iterator
from typing import NamedTuple

from unosim.engine.tallies.counts import COLUMNS
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.best import Wins, gaps_to_best
from unosim.stats.figures import mean_of
from unosim.stats.intervals import Estimate, share
from unosim.summaries.record import Row, RunRecord, once_per_record

POINTS_LEFT = "points_left_by_player"
METRICS = ("win_rate", "win_rate_gap", "points_left")


class WeighedMove(NamedTuple):
    move: str
    win_rate: Estimate
    """With teams, the team's."""
    win_rate_gap: Estimate
    points_left: Estimate

    @property
    def could_be_best(self) -> bool:
        return self.win_rate_gap.high == 0


@once_per_record
def weighed_moves(record: RunRecord) -> list[WeighedMove]:
    """The best first."""
    starts = [(job, job.start, tally) for job, tally in record.tallies.items() if job.start]
    wins = [_wins(job, start.position.seat, tally) for job, start, tally in starts]
    moves = [
        WeighedMove(start.move.name, its_wins.rate, gap, mean_of(tally, POINTS_LEFT, start.position.seat))
        for (_, start, tally), its_wins, gap in zip(starts, wins, gaps_to_best(wins), strict=True)
    ]
    return sorted(moves, key=lambda move: -move.win_rate.estimate if move.win_rate.n else 1)


def advice_rows(record: RunRecord) -> Iterator[Row]:
    rules = record.plan.jobs[0].rule_set.name
    for move in weighed_moves(record):
        for metric in METRICS:
            yield {"rules": rules, "move": move.move, "metric": metric, **getattr(move, metric)._asdict()}


def overview_rows(record: RunRecord) -> Iterator[Row]:
    for move in weighed_moves(record):
        estimates = {metric: getattr(move, metric).estimate for metric in METRICS}
        yield {"move": move.move, **estimates, "could_be_best": move.could_be_best}


def bluff_rate(record: RunRecord) -> Estimate:
    """The share of the deals in which another seat's restricted card of the pending chain was a bluff."""
    tally = max(record.tallies.values(), key=lambda tally: tally.total("won"))
    return share(tally.total("bluffs"), tally.total("won"))


def _wins(job: Job, seat: int, tally: Tally) -> Wins:
    team = range(seat % job.teams, job.players, job.teams)
    return Wins(tally.batches[:, COLUMNS["wins_by_seat"]][:, team].sum(axis=1), tally.by_batch("won"))
