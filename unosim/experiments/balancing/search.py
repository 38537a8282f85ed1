"""A whole search: rule sets, handicaps or both, and then the final on a fresh seed."""

import itertools
import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from unosim.experiments.balancing.contest import AT_ONCE, Contest
from unosim.experiments.balancing.handicaps import HandTables, hands_of
from unosim.experiments.balancing.space import Space
from unosim.experiments.playing import Arena, search_seeds
from unosim.request.arguments import Progress
from unosim.request.grid import Combination, Grid
from unosim.run.job import Job
from unosim.run.schedule import Workers
from unosim.run.tally import Integers, Tally
from unosim.strategy.lineup import Seating
from unosim.summaries.standings import Goals, Standing

SMALL_SPACE = 1_024  # a space of so many rule sets is searched in full
OPENING = 192  # of a larger one, so many of the cheapest are tried
AT_RANDOM = 64
MAX_TRIED = 2_048
LEADERS = 4  # the neighbours of so many are tried
FIRST_BATCH = 16
FEW_RULE_SETS = 12  # so few each get a search for handicaps
EVENED_FIRST = 3  # of more, so many of the cheapest do
EVENED_IN_A_TURN = 3
TURNS = 2  # of searching rule sets, and then handicaps for the best of them
MAX_GUESSES = 6  # of a rule set's best handicaps
FOR_RULES, FOR_HANDICAPS = 0.9, 0.7  # parts of the budget, after which no new ones are looked for
LAST_RACES = 3
FINALS_IN_A_SMALL_SEARCH = 16  # its budget, in the games of one finalist
SMALL_FINAL = 3


def search(contest: Contest, space: Space) -> None:
    if contest.goals.even:
        _search_both(contest, space)
    else:
        _search_rules(contest, space)
    for _ in range(LAST_RACES):  # one race has too few places if many are close
        contest.race()


def _search_rules(contest: Contest, space: Space, handicap: tuple[int, ...] = ()) -> None:
    """Try the cheapest rule sets first, and in a large space then those beside the best so far."""
    tried: set[Combination] = set()

    def enter(combinations: Iterable[Combination], limit: int) -> int:
        sure = contest.sure_cost()
        new = (combination for combination in dict.fromkeys(combinations) if combination not in tried)
        worth_it = (combination for combination in new if sure is None or space.cost(combination) < sure)
        batch = list(itertools.islice(worth_it, min(limit, MAX_TRIED - len(tried))))
        tried.update(batch)
        contest.enter(space.candidate(combination, handicap) for combination in batch)
        if batch:
            contest.race(rounds_left_out=2)
        return len(batch)

    in_order = itertools.islice(space.cheapest_first(), SMALL_SPACE if space.size <= SMALL_SPACE else OPENING)
    size = FIRST_BATCH
    while batch := list(itertools.islice(in_order, size)):
        if contest.has_spent() or enter(batch, size) < len(batch):
            return  # all that is left costs more than a rule set that is sure
        size = AT_ONCE
    if space.size <= SMALL_SPACE:
        return
    chance = random.Random(space.table.seed)
    enter((space.at_random(chance) for _ in range(AT_RANDOM)), AT_RANDOM)
    while not contest.has_spent(FOR_RULES):
        leaders = [standing.candidate.combination for standing in contest.leaders()[:LEADERS]]
        # The first leader that has neighbours left is the one to move from.
        steps = itertools.chain(map(space.steps_from, leaders), map(space.swaps_from, leaders[:2]))
        if not any(enter(neighbours, 2 * AT_ONCE) for neighbours in steps):
            return


def _search_both(contest: Contest, space: Space) -> None:
    """Handicaps take many games, so only the cheapest and the most promising rule sets get a search for them."""
    evened: list[Combination] = []

    def even(combinations: Sequence[Combination], most: int) -> None:
        for combination in [combination for combination in combinations if combination not in evened][:most]:
            sure = contest.sure_cost()
            if (sure is None or space.cost(combination) <= sure) and not contest.has_spent(FOR_HANDICAPS):
                evened.append(combination)
                _search_handicaps(contest, space, combination)

    cheapest = list(itertools.islice(space.cheapest_first(), FEW_RULE_SETS))
    even(cheapest, FEW_RULE_SETS if space.size <= FEW_RULE_SETS else EVENED_FIRST)
    for _ in range(TURNS if space.size > FEW_RULE_SETS else 0):
        if (sure := contest.sure_cost()) is not None and sure <= space.cost(cheapest[EVENED_FIRST]):
            return
        even(_promising_rule_sets(contest, space), EVENED_IN_A_TURN)


def _search_handicaps(contest: Contest, space: Space, combination: Combination) -> None:
    if (plain := space.candidate(combination)) is None:
        return
    tables, deal = HandTables(plain.jobs[0]), plain.jobs[0].rule_set.rules.deal_cards

    def enter(chosen: Integers) -> int:
        return contest.enter(space.candidate(combination, tuple(cards)) for cards in (chosen - deal).tolist())

    def to_go_on_from() -> list[Standing]:
        """Return these rules' handicaps that have won games, the best first, while there are games to spend."""
        leaders = [] if contest.has_spent(FOR_HANDICAPS) else contest.leaders()
        return [rival for rival in leaders if rival.candidate.combination == combination and rival.unevenness() <= 1]

    contest.enter([plain])
    if len(tables.alike) == 1 and not contest.goals.targets:
        return  # equal players in shuffled seats have equal chances
    enter(tables.at_random(random.Random(space.table.seed)))
    for _ in range(MAX_GUESSES):
        if not (standings := to_go_on_from()) or not enter(tables.promising(standings)):
            break
        contest.race(rounds_left_out=2)
    if standings := to_go_on_from():  # in case the model is wrong just there
        enter(tables.steps_from(hands_of(standings[:1]), (-1, 1)))
        contest.race(rounds_left_out=2)


def _promising_rule_sets(contest: Contest, space: Space) -> list[Combination]:
    """Rank rule sets under the best handicap so far. It was made for other rules, so targets come before evenness."""
    handicap = next((leader.candidate.handicap for leader in contest.leaders()), ())
    goals = replace(contest.goals, even=not contest.goals.targets)
    left = contest.budget - contest.arena.played
    trial = Contest(goals, contest.arena, contest.last_round, contest.arena.played + left // 3)
    _search_rules(trial, space, handicap)
    return [standing.candidate.combination for standing in trial.leaders()]


def even_handicap(job: Job, budget: int, workers: Workers, progress: Progress | None = None) -> tuple[Job, Tally]:
    """Search for the handicap that about evens a job's named players, in at most `budget` games or matches (or 100).

    Return the job with that handicap in place of its own and shuffled seats, and its games on the job's seed.
    """
    budget = max(budget, 100)
    games, arena = budget // FINALS_IN_A_SMALL_SEARCH, Arena(workers, progress, budget)
    lineup = replace(job.lineup, seating=Seating.SHUFFLE, handicap=())
    space = Space(Job(job.rule_set, lineup, next(search_seeds(job.seed)), job.matches), Grid(()), [lineup])
    contest = Contest(Goals((), even=True), arena, games // 2, budget - SMALL_FINAL * games)
    search(contest, space)
    finalists, tallies = contest.play_final(contest.finalists(SMALL_FINAL), job.seed, games)
    [winner] = finalists[0].candidate.jobs
    return winner, tallies[winner]
