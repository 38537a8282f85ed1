"""Which handicaps of a rule set are tried. Ten players have 21¹⁰, so a model of the results so far picks them."""

import random
from collections.abc import Iterable, Iterator

import numpy as np

from unosim.experiments.balancing.contest import Contest
from unosim.experiments.balancing.handicap_model import HandicapModel
from unosim.experiments.balancing.space import Space, largest_hand
from unosim.request.grid import Combination
from unosim.rules.keys import Rules
from unosim.run.tally import Integers
from unosim.summaries.standings import AS_EVEN, Standing

AT_RANDOM = 32
MOST_GUESSES = 6
MOST_EVEN = 6  # that are played after each guess
SMALLEST = 4  # that are played for each of the slacks
SLACKS = (0.5 * AS_EVEN, AS_EVEN, 1.5 * AS_EVEN, 2 * AS_EVEN)
KEPT_BY_SIZE = 4
STRIDES = (-8, -4, -2, -1, 1, 2, 4, 8)
MOST_STEPS = 40
MISS_WEIGHT = 3  # missing a target by 1% is as bad as this many points of unevenness


def search_handicaps(contest: Contest, space: Space, combination: Combination) -> None:
    if (plain := space.candidate(combination, ())) is None:
        return
    rules, players = plain.jobs[0].rule_set.rules, plain.jobs[0].players

    def enter(tables: Iterable[Iterable[int]]) -> int:
        handicaps = (tuple(int(hand) - rules.deal_cards for hand in hands) for hands in tables)
        return contest.enter(space.candidate(combination, handicap) for handicap in handicaps)

    def with_winners() -> list[Standing]:
        with_these_rules = (standing for standing in contest.leaders() if standing.candidate.combination == combination)
        return [standing for standing in with_these_rules if standing.unevenness() <= 1]

    contest.enter([plain])
    enter(_at_random(rules, players, random.Random(space.seed)))
    for _ in range(MOST_GUESSES):
        if contest.has_spent(0.7) or not (standings := with_winners()):
            break
        if not enter(_promising(HandicapModel(standings), _hands(standings), rules)):
            break
        contest.race(rounds_left_out=2)
    if (standings := with_winners()) and not contest.has_spent(0.7):  # in case the model is wrong just there
        enter(_steps_from(_hands(standings[:1]), rules, (-1, 1)))
        contest.race(rounds_left_out=2)


def fitted(handicap: tuple[int, ...], rules: Rules) -> tuple[int, ...]:
    """The nearest that these rules can deal, if they can deal the players at all."""
    largest = largest_hand(rules, len(handicap))
    hands = [max(1, min(rules.deal_cards + cards, largest)) for cards in handicap]
    while sum(hands) >= rules.total_cards and max(hands) > 1:
        hands[hands.index(max(hands))] -= 1
    return tuple(hand - rules.deal_cards for hand in hands)


def _hands(standings: Iterable[Standing]) -> Integers:
    return np.array([standing.candidate.jobs[0].hands for standing in standings])


def _at_random(rules: Rules, players: int, chance: random.Random) -> Iterator[list[int]]:
    """Each player meets hands from the smallest to the largest. One card matters most in a small hand."""
    sizes = np.geomspace(1, largest_hand(rules, players), AT_RANDOM).round().astype(int).tolist()
    for hands in zip(*(chance.sample(sizes, len(sizes)) for _ in range(players)), strict=True):
        yield [rules.deal_cards + cards for cards in fitted(tuple(hand - rules.deal_cards for hand in hands), rules)]


def _steps_from(tables: Integers, rules: Rules, strides: Iterable[int]) -> Integers:
    """The tables with one hand changed that the rules can deal."""
    players = tables.shape[1]
    moves = np.concatenate([stride * np.eye(players, dtype=np.int64) for stride in strides])
    reached: Integers = (tables[:, None] + moves).reshape(-1, players)
    in_range = ((reached >= 1) & (reached <= largest_hand(rules, players))).all(axis=1)
    return reached.compress(in_range & (reached.sum(axis=1) < rules.total_cards), axis=0)


def _promising(model: HandicapModel, start: Integers, rules: Rules) -> Integers:
    """The most even tables, and the ones that move the fewest cards among those that are nearly as even."""
    tables = _best_of_each_size(model, start, rules)
    scores = model.distances(tables).max(axis=1) + MISS_WEIGHT * model.misses(tables)
    by_size = np.lexsort((scores, np.abs(tables - rules.deal_cards).sum(axis=1)))
    smallest = (by_size[scores[by_size] <= scores.min() + slack][:SMALLEST] for slack in SLACKS)
    chosen: Integers = tables[np.concatenate([*smallest, np.argsort(scores, kind="stable")[:MOST_EVEN]])]
    return chosen


def _best_of_each_size(model: HandicapModel, start: Integers, rules: Rules) -> Integers:
    """A beam search on the model, which keeps a few tables for each number of cards moved."""
    beam = new = start
    for _ in range(MOST_STEPS):
        tables = np.concatenate([beam, _steps_from(new, rules, STRIDES)])
        distances, moved = model.distances(tables), np.abs(tables - rules.deal_cards).sum(axis=1)
        # The largest distance alone would not reward a step that helps any other player.
        scores = distances.max(axis=1) + np.linalg.norm(distances, axis=1) / 2 + MISS_WEIGHT * model.misses(tables)
        order = np.lexsort((scores, moved))
        order = order[np.diff(tables[order], axis=0, prepend=0).any(axis=1)]  # equal tables are side by side
        kept = order[np.arange(len(order)) - np.searchsorted(moved[order], moved[order]) < KEPT_BY_SIZE]
        beam, new = tables[kept], tables[kept[kept >= len(beam)]]
        if not len(new):
            break
    return beam
