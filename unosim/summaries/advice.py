"""The rows of `advise`: each move's chances, and its gap to a best move that is picked from the same games."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from unosim.engine.tallies.counts import COLUMNS
from unosim.run.job import Job, Start
from unosim.run.tally import Integers, Tally
from unosim.stats.differences import MIN_BATCHES
from unosim.stats.figures import mean_of
from unosim.stats.intervals import TAIL, Estimate, jackknife, ratios_leaving_out, share
from unosim.summaries.record import Row, RunRecord

POINTS_LEFT = "points_left_by_player"
METRICS = ("win_rate", "win_rate_gap", "points_left")
MAX_UNTOLD = 0.001  # the share of games without a winner that hardly shows in a chance


class AdviceDetails(NamedTuple):
    """A plan of `advise` knows this beyond its jobs. For a typed position, `turn` is 0."""

    seat: int
    unscripted: tuple[str, ...]
    """These strategies played the other seats up to the position, and are no scripts."""
    reuses_deals: bool = False
    game: int = 0
    turn: int = 0
    script: str = ""
    script_move: Start | None = None


class Wins(NamedTuple):
    """A move's wins and games by batch, and their share. Each move has the same deals in a batch."""

    wins: Integers
    games: Integers
    rate: Estimate


class WeighedMove(NamedTuple):
    start: Start
    win_rate: Estimate
    """A share of all the games played on. With teams, it is the team's."""
    win_rate_gap: Estimate
    points_left: Estimate
    no_winner: Estimate

    @property
    def could_be_best(self) -> bool:
        return self.win_rate_gap.high == 0


@lru_cache(maxsize=1)  # the rows and several sentences ask for it
def weighed_moves(record: RunRecord) -> list[WeighedMove]:
    """List the moves, the best first."""
    details: AdviceDetails = record.plan.details
    wins, moves = [_wins(job, details, tally) for job, tally in record.tallies.items()], []
    for (job, tally), its_wins, gap in zip(record.tallies.items(), wins, gaps_to_best(wins), strict=True):
        assert job.start
        points = mean_of(tally, POINTS_LEFT, details.seat)
        points = _widened(details, points, tally.by_batch(POINTS_LEFT, details.seat), tally.by_batch("won")).within(0)
        moves.append(WeighedMove(job.start, its_wins.rate, gap, points, share(tally.played - points.n, tally.played)))
    return sorted(moves, key=lambda move: -move.win_rate.estimate)


def lacks_winners(record: RunRecord) -> bool:
    return any(move.no_winner.estimate > MAX_UNTOLD for move in weighed_moves(record))


def advice_rows(record: RunRecord) -> Iterator[Row]:
    rules = record.plan.jobs[0].rule_set.name
    for move in weighed_moves(record):
        name = move.start.text(by_id=True)
        yield from ({"rules": rules, "move": name, "metric": key, **getattr(move, key)._asdict()} for key in METRICS)


def bluff_rate(record: RunRecord) -> Estimate:
    """Find the share of the deals in which another seat's restricted card of the pending chain was a bluff."""
    tally = max(record.tallies.values(), key=lambda tally: tally.total("won"))
    return share(tally.total("bluffs"), tally.total("won"))


def _wins(job: Job, details: AdviceDetails, tally: Tally) -> Wins:
    team = range(details.seat % job.teams, job.players, job.teams)
    wins = tally.batches[:, COLUMNS["wins_by_seat"]][:, team].sum(axis=1)
    games = tally.played_by_batch
    return Wins(wins, games, _widened(details, share(int(wins.sum()), tally.played), wins, games).within(0, 1))


def _widened(details: AdviceDetails, figure: Estimate, sums: Integers, games: Integers) -> Estimate:
    """Games that share their deals tell less than independent ones, and the spread of the batches shows by how much."""
    middle, se, low, high, n = figure
    batched = jackknife(middle, ratios_leaving_out(sums / 1, games / 1)[games > 0], n).se
    if not (details.reuses_deals and batched > se > 0):
        return figure
    return Estimate(middle, batched, middle - (middle - low) * batched / se, middle + (high - middle) * batched / se, n)


def gaps_to_best(choices: Sequence[Wins]) -> list[Estimate]:
    """Find each move's win rate less the highest. The interval is for its gap to the move that is truly best.

    That one could be any, so each move is held against every other, with the error shared among them. An interval
    that reaches 0 belongs to a move that could be the best.
    """
    best, tail = max(choices, key=lambda choice: choice.rate.estimate), TAIL / max(1, len(choices) - 1)
    gaps = []
    for choice in choices:
        leads = {id(other): _lead(choice, other, tail) for other in choices if other is not choice}
        low = min([0.0, *(lead.low for lead in leads.values())])
        high = min([0.0, *(lead.high for lead in leads.values())])
        gap = leads.get(id(best), Estimate(0.0, 0.0))
        gaps.append(Estimate(gap.estimate, gap.se, max(low, -1.0), high, choice.rate.n))
    return gaps


def _lead(choice: Wins, other: Wins, tail: float) -> Estimate:
    """Pair two moves by the jackknife. Where too few batches differ to trust that, combine their own intervals."""
    rate, rival, in_use = choice.rate, other.rate, choice.games > 0
    lead, apart = rate.estimate - rival.estimate, abs(choice.wins - other.wins)
    if min(np.count_nonzero(apart), np.count_nonzero(apart < choice.games)) >= MIN_BATCHES:
        first, second = (ratios_leaving_out(side.wins / 1, side.games / 1) for side in (choice, other))
        se = jackknife(lead, (first - second)[in_use], 0).se
        if se > 0:
            half_width = float(special.stdtrit(in_use.sum() - 1, 1 - tail)) * se
            return Estimate(lead, se, lead - half_width, lead + half_width)
    widening = float(special.ndtri(tail) / special.ndtri(TAIL))
    below = math.hypot(rate.estimate - rate.low, rival.high - rival.estimate)
    above = math.hypot(rate.high - rate.estimate, rival.estimate - rival.low)
    return Estimate(lead, math.hypot(rate.se, rival.se), lead - widening * below, lead + widening * above)
