"""How strategies play: in duels against a table of another, and by the habits that practice gives them.

The games of one deal share their cards, so a duel's errors come from batches of deals.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce

from unosim.cards.deck import Card
from unosim.engine.learning.layout import BUCKETS, GAP_LIMITS, PASSING, SIZE_LIMITS, Aspect
from unosim.run.job import Job
from unosim.run.practice import ON_A_TURN, count_habits
from unosim.run.tally import Integers, Tally
from unosim.stats.figures import ALL, practice_error_of_count, practice_error_of_win_rate
from unosim.stats.intervals import Estimate, Floats, jackknife, ratios_leaving_out, share
from unosim.strategy.language import Decision
from unosim.strategy.policy import classes_under
from unosim.strategy.script import deciders_of
from unosim.summaries.record import Row, RunRecord

WORK = 5_000_000  # turns and cards that are watched
MIN_TURNS = 200  # on each side of a condition
MIN_DIFFERENCE = 0.2  # that a condition must make to the share of turns on which a card is laid

# A condition is that one of these is at most a number. Of two that tell as much, the earlier is the plainer.
SIZES = (Aspect.NEXT_HAND, Aspect.OWN_HAND, Aspect.LEADER_HAND)
GAPS = (Aspect.OVER_LEADER, Aspect.OVER_PREVIOUS)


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


class Split(NamedTuple):
    aspect: Aspect
    at_most: int
    up_to: Estimate
    """This is the share of turns on which the card is laid where the aspect is `at_most` so much."""
    above: Estimate

    def explained(self) -> float:
        """Return how much of the variance of laying the card this accounts for."""
        up_to, above = self.up_to, self.above
        return (up_to.estimate - above.estimate) ** 2 * up_to.n * above.n / (up_to.n + above.n)


class Habit(NamedTuple):
    cards: tuple[Card, ...]
    """These do the same, so the player treats them alike. Drawing on purpose has none."""
    rate: Estimate
    """Of the turns on which it could lay one and had another choice, it does so on this share."""
    split: Split | None


def watch_habits(job: Job) -> list[Habit]:
    """Count what the first player's policy does, for each class of cards with an effect, and then for drawing."""
    policy, rules = deciders_of(job.lineup.strategies[0])[Decision.PLAY], job.rule_set.rules
    offered, laid = count_habits(job, policy, WORK)
    by_class: dict[int, dict[Card, None]] = {}
    for card, of_class in classes_under(rules):
        found = rules.deck.cards[card]
        if not found.is_plain or found in rules.seven_zero_cards:
            by_class.setdefault(of_class, {})[found] = None
    by_class[PASSING] = {}
    habits = []
    for at, cards in by_class.items():
        if turns := int(offered[ON_A_TURN, at]):
            best = max(_splits(offered[:, at], laid[:, at]), key=Split.explained, default=None)
            habits.append(Habit(tuple(cards), share(int(laid[ON_A_TURN, at]), turns), best))
    return habits


def _splits(offered: Integers, laid: Integers) -> Iterator[Split]:
    for aspect in (*SIZES, *GAPS):
        for buckets, at_most in enumerate(SIZE_LIMITS if aspect in SIZES else GAP_LIMITS, 1):
            parts = slice(aspect, aspect + buckets), slice(aspect + buckets, aspect + BUCKETS)
            up_to, above = (share(int(laid[rows].sum()), int(offered[rows].sum())) for rows in parts)
            if min(up_to.n, above.n) >= MIN_TURNS and abs(up_to.estimate - above.estimate) >= MIN_DIFFERENCE:
                yield Split(aspect, at_most, up_to, above)
