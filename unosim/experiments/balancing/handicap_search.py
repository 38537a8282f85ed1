"""Which handicaps of a rule set are tried. Ten players have 21¹⁰, so a model of the results so far picks them."""

import random
from collections.abc import Iterable, Iterator

import numpy as np

from unosim.experiments.balancing.contest import Contest
from unosim.experiments.balancing.handicap_model import HandicapModel
from unosim.experiments.balancing.space import Space, largest_hand
from unosim.request.grid import Combination
from unosim.rules.keys import Rules
from unosim.run.job import Job
from unosim.run.tally import Integers
from unosim.summaries.standings import AS_EVEN, Standing

AT_RANDOM = 32
MAX_GUESSES = 6
EVENEST = 6  # so many of the most even tables are played after each guess
SMALLEST = 4  # and so many of the smallest, for each of the slacks
SLACKS = (0.5 * AS_EVEN, AS_EVEN, 1.5 * AS_EVEN, 2 * AS_EVEN)
KEPT_BY_SIZE = 4
STRIDES = (-8, -4, -2, -1, 1, 2, 4, 8)
MAX_STEPS = 40
MISS_WEIGHT = 3  # missing a target by 1% is as bad as this many points of unevenness


def search_handicaps(contest: Contest, space: Space, combination: Combination) -> None:
    if (plain := space.candidate(combination, ())) is None:
        return
    job = plain.jobs[0]

    def enter(tables: Iterable[Iterable[int]]) -> int:
        handicaps = (tuple(int(hand) - job.rule_set.rules.deal_cards for hand in hands) for hands in tables)
        return contest.enter(space.candidate(combination, handicap) for handicap in handicaps)

    def with_winners() -> list[Standing]:
        with_these_rules = (standing for standing in contest.leaders() if standing.candidate.combination == combination)
        return [standing for standing in with_these_rules if standing.unevenness() <= 1]

    contest.enter([plain])
    if len(_alike(job)) == 1 and not contest.goals.targets:
        return  # equal players in shuffled seats have equal chances
    enter(_at_random(job, random.Random(space.seed)))
    for _ in range(MAX_GUESSES):
        if contest.has_spent(0.7) or not (standings := with_winners()):
            break
        if not enter(_promising(HandicapModel(standings), _hands(standings), job)):
            break
        contest.race(rounds_left_out=2)
    if (standings := with_winners()) and not contest.has_spent(0.7):  # in case the model is wrong just there
        enter(_steps_from(_hands(standings[:1]), job, (-1, 1)))
        contest.race(rounds_left_out=2)


def fitted(handicap: tuple[int, ...], rules: Rules) -> tuple[int, ...]:
    """Return the nearest handicap that these rules can deal, if they can deal any. Equal hands stay equal."""
    largest = largest_hand(rules, len(handicap))
    hands = [max(1, min(rules.deal_cards + cards, largest)) for cards in handicap]
    while sum(hands) >= rules.total_cards and max(hands) > 1:
        hands = [min(hand, max(hands) - 1) for hand in hands]
    return tuple(hand - rules.deal_cards for hand in hands)


def _hands(standings: Iterable[Standing]) -> Integers:
    return np.array([standing.candidate.jobs[0].hands for standing in standings])


def _cards_moved(tables: Integers, job: Job) -> Integers:
    return np.asarray(np.abs(tables - job.rule_set.rules.deal_cards).sum(axis=1))


def _alike(job: Job) -> Integers:
    """Return a row for each strategy, with a 1 for each of its players. They all get the same handicap."""
    strategies = job.lineup.strategies
    return np.array([[own == kind for own in strategies] for kind in dict.fromkeys(strategies)], np.int64)


def _at_random(job: Job, chance: random.Random) -> Iterator[list[int]]:
    """Give each strategy hands from the smallest to the largest. One card matters most in a small hand."""
    rules, alike = job.rule_set.rules, _alike(job)
    sizes = np.geomspace(1, largest_hand(rules, job.players), AT_RANDOM).round().astype(int).tolist()
    for hands in np.array([chance.sample(sizes, len(sizes)) for _ in alike]).T @ alike:
        yield [rules.deal_cards + cards for cards in fitted(tuple(hands - rules.deal_cards), rules)]


def _steps_from(tables: Integers, job: Job, strides: Iterable[int]) -> Integers:
    """Return the tables that the rules can deal in which the hands of one strategy are changed."""
    rules, players = job.rule_set.rules, job.players
    moves = np.concatenate([stride * _alike(job) for stride in strides])
    reached: Integers = (tables[:, None] + moves).reshape(-1, players)
    in_range = ((reached >= 1) & (reached <= largest_hand(rules, players))).all(axis=1)
    return reached.compress(in_range & (reached.sum(axis=1) < rules.total_cards), axis=0)


def _promising(model: HandicapModel, start: Integers, job: Job) -> Integers:
    """Return the most even tables, and the ones that move the fewest cards among those that are nearly as even."""
    tables = _best_of_each_size(model, start, job)
    scores = model.distances(tables).max(axis=1) + MISS_WEIGHT * model.misses(tables)
    by_size = np.lexsort((scores, _cards_moved(tables, job)))
    smallest = (by_size[scores[by_size] <= scores.min() + slack][:SMALLEST] for slack in SLACKS)
    chosen: Integers = tables[np.concatenate([*smallest, np.argsort(scores, kind="stable")[:EVENEST]])]
    return chosen


def _best_of_each_size(model: HandicapModel, start: Integers, job: Job) -> Integers:
    """Search the model with a beam, which keeps a few tables for each number of cards moved."""
    beam = new = start
    for _ in range(MAX_STEPS):
        tables = np.concatenate([beam, _steps_from(new, job, STRIDES)])
        distances, moved = model.distances(tables), _cards_moved(tables, job)
        # The largest distance alone would not reward a step that helps any other player.
        scores = distances.max(axis=1) + np.linalg.norm(distances, axis=1) / 2 + MISS_WEIGHT * model.misses(tables)
        order = np.lexsort((scores, moved))
        order = order[np.diff(tables[order], axis=0, prepend=0).any(axis=1)]  # equal tables are side by side
        kept = order[np.arange(len(order)) - np.searchsorted(moved[order], moved[order]) < KEPT_BY_SIZE]
        beam, new = tables[kept], tables[kept[kept >= len(beam)]]
        if not len(new):
            break
    return beam
