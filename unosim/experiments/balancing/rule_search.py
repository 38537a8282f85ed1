"""Which rule sets are tried: the cheapest first, and in a large space then those beside the best so far."""

import itertools
import random
from collections.abc import Callable, Iterable

from unosim.experiments.balancing.contest import AT_ONCE, Contest
from unosim.experiments.balancing.space import Space
from unosim.request.grid import Combination
from unosim.summaries.standings import Candidate

SMALL_SPACE = 1_024  # it is searched in full
OPENING = 192  # the cheapest of a larger one
AT_RANDOM = 64
MOST_TRIED = 2_048
LEADERS = 4  # whose neighbours are tried
FIRST_BATCH = 16


def search_rules(contest: Contest, space: Space, candidate: Callable[[Combination], Candidate | None]) -> None:
    tried: set[Combination] = set()

    def enter(combinations: Iterable[Combination], most: int) -> int:
        sure = contest.sure_cost()
        new = (combination for combination in dict.fromkeys(combinations) if combination not in tried)
        worth_it = (combination for combination in new if sure is None or space.cost(combination) < sure)
        batch = list(itertools.islice(worth_it, min(most, MOST_TRIED - len(tried))))
        tried.update(batch)
        contest.enter(map(candidate, batch))
        if batch:
            contest.race(rounds_left_out=2)
        return len(batch)

    in_order = itertools.islice(space.cheapest_first(), SMALL_SPACE if space.size <= SMALL_SPACE else OPENING)
    for size in itertools.chain([FIRST_BATCH], itertools.repeat(AT_ONCE)):
        batch = list(itertools.islice(in_order, size))
        if batch and (contest.has_spent() or enter(batch, size) < len(batch)):
            return  # all that is left costs more than a rule set that is sure
        if not batch:
            break
    if space.size <= SMALL_SPACE:
        return
    chance = random.Random(space.seed)
    enter((space.at_random(chance) for _ in range(AT_RANDOM)), AT_RANDOM)
    while not contest.has_spent(0.9):
        leaders = [standing.candidate.combination for standing in contest.leaders()[:LEADERS]]
        # The first leader that has neighbours left is the one to move from.
        steps = itertools.chain(map(space.steps_from, leaders), map(space.swaps_from, leaders[:2]))
        if not any(enter(neighbours, 2 * AT_ONCE) for neighbours in steps):
            return
