"""The rows of `advise`."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from unosim.engine.tallies.counts import COLUMNS
from unosim.run.job import Job
from unosim.run.tally import Integers, Tally
from unosim.stats.differences import FEWEST_BATCHES
from unosim.stats.figures import mean_of
from unosim.stats.intervals import TAIL, Estimate, share
from unosim.stats.jackknife import jackknife, ratios_leaving_out
from unosim.summaries.record import Row, RunRecord, once_per_record

POINTS_LEFT = "points_left_by_player"
METRICS = ("win_rate", "win_rate_gap", "points_left")


class Wins(NamedTuple):
    """By batch. Each choice has the same deals in a batch."""

    wins: Integers
    games: Integers

    @property
    def rate(self) -> Estimate:
        return share(int(self.wins.sum()), int(self.games.sum()))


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
    wins = [_wins(job, start.seat, tally) for job, start, tally in starts]
    moves = [
        WeighedMove(start.name, its_wins.rate, gap, mean_of(tally, POINTS_LEFT, start.seat))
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


def gaps_to_best(choices: Sequence[Wins]) -> list[Estimate]:
    """Each one's win rate less the highest. The interval is for its gap to the one that is truly best.

    That one could be any, so each choice is held against every other, with the error shared among them. An interval
    that reaches 0 belongs to a choice that could be the best.
    """
    counted = [choice for choice in choices if choice.games.any()]
    if not counted:
        return [Estimate()] * len(choices)
    best, tail = max(counted, key=lambda choice: choice.rate.estimate), TAIL / max(1, len(counted) - 1)
    gaps = []
    for choice in choices:
        if not choice.games.any():
            gaps.append(Estimate())
            continue
        leads = {id(other): _lead(choice, other, tail) for other in counted if other is not choice}
        low = min([0.0, *(lead.low for lead in leads.values())])
        high = min([0.0, *(lead.high for lead in leads.values())])
        gap = leads.get(id(best), Estimate(0.0, 0.0))
        gaps.append(Estimate(gap.estimate, gap.se, max(low, -1.0), high, min(choice.rate.n, best.rate.n)))
    return gaps


def _lead(choice: Wins, other: Wins, tail: float) -> Estimate:
    """Paired by the jackknife. Where too few batches differ to trust that, the shares' intervals are combined."""
    rate, rival = choice.rate, other.rate
    lead, in_use = rate.estimate - rival.estimate, (choice.games + other.games) > 0
    differing = min(
        np.count_nonzero(choice.wins != other.wins),
        np.count_nonzero(2 * abs(choice.wins - other.wins) < choice.games + other.games),
    )
    if differing >= FEWEST_BATCHES:
        first, second = (ratios_leaving_out(side.wins / 1, side.games / 1) for side in (choice, other))
        se = jackknife(lead, (first - second)[in_use], 0).se
        if se > 0:
            half_width = float(special.stdtrit(in_use.sum() - 1, 1 - tail)) * se
            return Estimate(lead, se, lead - half_width, lead + half_width)
    widening = float(special.ndtri(tail) / special.ndtri(TAIL))
    below = math.hypot(rate.estimate - rate.low, rival.high - rival.estimate)
    above = math.hypot(rate.high - rate.estimate, rival.estimate - rival.low)
    return Estimate(lead, math.hypot(rate.se, rival.se), lead - widening * below, lead + widening * above)
