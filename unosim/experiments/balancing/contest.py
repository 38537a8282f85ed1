"""All candidates that have been played, on one seed, and which of them can still win."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, product, zip_longest

from more_itertools import chunked

from unosim.experiments.playing import Arena, doubling
from unosim.request.metrics import EVEN_ENOUGH
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.verdicts import Answer
from unosim.summaries.standings import AS_MEASURED, AT_BEST, AT_WORST, BETTER_END, Candidate, Cost, Goals, Standing

FIRST_ROUND = 1_000  # at least, where the last round leaves room: fewer take no less time
MIN_ROUNDS = 4
MAX_PLACES = 128
MIN_PLACES = 6
AT_ONCE = 64
AS_EVEN = 0.01  # a handicap this close to the best is as good, and may move fewer cards
WARILY, HOPEFULLY = 0.5, -0.5  # doubts, halfway to each end of an interval


class Contest:
    """A candidate plays at most `last_round` games at a player count, and all together play at most `budget`."""

    def __init__(self, goals: Goals, arena: Arena, last_round: int, budget: int) -> None:
        self.goals, self.arena, self.last_round, self.budget = goals, arena, last_round, budget
        self.rounds = doubling(last_round, max(MIN_ROUNDS, (last_round // FIRST_ROUND).bit_length()))
        self.standings: dict[Candidate, Standing] = {}
        self._tallies: dict[Candidate, dict[Job, Tally]] = {}
        self._is_out_of_games = False

    def has_spent(self, part: float = 1.0) -> bool:
        return self._is_out_of_games or self.arena.played >= part * self.budget

    def enter(self, candidates: Iterable[Candidate | None]) -> int:
        """Play the first round of those that are new, and say how many those were."""
        new = [candidate for candidate in dict.fromkeys(candidates) if candidate and candidate not in self.standings]
        for batch in chunked(new, AT_ONCE):
            self._play(batch, self.rounds[0])
        return len(new)

    def race(self, rounds_left_out: int = 0) -> None:
        """Play on with those that can still win, but for so many of the longest rounds. Each round halves them."""
        if not (rounds := self.rounds[1 : len(self.rounds) - rounds_left_out]):
            return
        rivals = [rival for rival in self.contenders() if self.standings[rival].games < rounds[-1]][:MAX_PLACES]
        for number, games in enumerate(rounds, 1):
            self._play([rival for rival in rivals if self._needs_games(self.standings[rival])], games)
            rivals = [rival for rival in self.contenders() if rival in rivals][: max(MIN_PLACES, MAX_PLACES >> number)]

    def _needs_games(self, standing: Standing) -> bool:
        """A candidate needs none if it surely meets its goals and is not ranked by evenness, or if it lacks winners."""
        return (self.goals.even or not standing.surely_meets) and not standing.surely_lacks_winners

    def _play(self, candidates: Sequence[Candidate], games: int) -> None:
        ranges, planned = dict[Candidate, range](), self.arena.played
        for candidate in candidates:
            if candidate in self.standings and self.standings[candidate].games >= games:
                continue
            more = range(self.standings[candidate].games if candidate in self._tallies else 0, games)
            planned += len(more) * len(candidate.jobs)
            if planned > self.budget and (ranges or self.standings):
                self._is_out_of_games = True
                break
            ranges[candidate] = more
        tallies = {job: tally for candidate in ranges for job, tally in self._tallies.get(candidate, {}).items()}
        self.arena.play({job: more for candidate, more in ranges.items() for job in candidate.jobs}, tallies)
        self._tallies |= {candidate: {job: tallies[job] for job in candidate.jobs} for candidate in ranges}
        self.standings |= {candidate: self.goals.judge(candidate, tallies) for candidate in ranges}
        if len(self._tallies) > MAX_PLACES:  # tallies are large, and a candidate that comes back can start again
            kept = self.contenders()[:MAX_PLACES]
            self._tallies = {rival: self._tallies[rival] for rival in kept if rival in self._tallies}

    def sure_cost(self) -> Cost | None:
        """Return the cost of the cheapest rule set that surely meets every goal."""
        return min((rival.candidate.cost for rival in self.standings.values() if rival.surely_meets), default=None)

    def contenders(self) -> list[Candidate]:
        """Return those that do not clearly lose: in turn the simplest that may well win, and the safest."""
        standings = list(self.standings.values())
        if (sure := self.sure_cost()) is not None:
            standings = [rival for rival in standings if rival.candidate.cost <= sure and not rival.miss(AT_BEST)]
            safe = min(rival.unevenness(AT_WORST) for rival in standings if rival.surely_meets)
            standings = [
                rival
                for rival in standings
                if rival.candidate.cost < sure or rival.unevenness(AT_BEST) <= safe + AS_EVEN
            ]
        else:
            nearest = min((rival.miss(AT_WORST) for rival in standings), default=math.inf)
            standings = [rival for rival in standings if rival.miss(AT_BEST, EVEN_ENOUGH + AS_EVEN) <= nearest]
        hopeful = simplest_first(standings, HOPEFULLY, HOPEFULLY)
        safest = sorted(standings, key=lambda rival: (rival.miss(WARILY), rival.candidate.cost, rival.unevenness()))
        return list(dict.fromkeys(rival.candidate for rival in chain(*zip_longest(hopeful, safest)) if rival))

    def leaders(self) -> list[Standing]:
        """Rank all candidates by their figures as they stand."""
        return simplest_first(list(self.standings.values()))

    def finalists(self, count: int) -> list[Candidate]:
        """Pick the likely winner, those that it must be measured against, and then the next best."""
        contenders = [self.standings[rival] for rival in self.contenders()]
        # Among many that played few games, some look better than they are.
        most_games = max(rival.games for rival in contenders)
        proven = [rival for rival in contenders if rival.games == most_games or not self._needs_games(rival)]
        winner, hopeful = ranked(proven)[0], simplest_first(proven, HOPEFULLY)
        alike = [rival for rival in proven if rival.candidate.cost == winner.candidate.cost]
        most_even = min(alike, key=lambda rival: (rival.miss(), rival.unevenness()))
        sure = [rival for rival in hopeful if rival.surely_meets]
        others = (rival for rival in chain(hopeful, self.leaders()) if not rival.surely_lacks_winners)
        chosen = chain([winner, most_even, *sure[:1]], others)
        return list(dict.fromkeys(rival.candidate for rival in chosen))[:count]

    def play_final(self, finalists: list[Candidate], seed: int, games: int) -> tuple[list[Standing], dict[Job, Tally]]:
        """Rank the finalists on games that the search never saw."""
        fresh = [replace(rival, jobs=tuple(replace(job, seed=seed) for job in rival.jobs)) for rival in finalists]
        ranges = {job: range(games) for finalist in fresh for job in finalist.jobs}
        self.arena.expected, self.arena.final = self.arena.played + games * len(ranges), 0
        tallies = self.arena.play(ranges, tallies={})
        return ranked([self.goals.judge(rival, tallies) for rival in fresh]), tallies


def ranked(standings: Sequence[Standing]) -> list[Standing]:
    """Rank by `meets`, and then the simplest first. Luck in evenness gets nobody past a plainer rival."""
    waiting, order = [], []
    for answer, lacks_winners in product((Answer.YES, Answer.UNCLEAR, Answer.NO), (False, True)):
        alike = [rival for rival in standings if (rival.meets, rival.lacks_winners()) == (answer, lacks_winners)]
        waiting += simplest_first(alike, AS_MEASURED if answer == Answer.NO else BETTER_END)
    while waiting:
        leader = waiting[0]
        unbeaten = (
            rival
            for rival in waiting
            if rival.rank_by_targets <= leader.rank_by_targets and not leader.is_shown_more_even(rival)
        )
        order.append(min(unbeaten, key=lambda rival: (rival.candidate.cost, rival.candidate.cards_moved)))
        waiting.remove(order[-1])
    return order


def simplest_first(
    standings: Sequence[Standing], doubt: float = AS_MEASURED, doubt_of_evenness: float = AS_MEASURED
) -> list[Standing]:
    """Sort by the miss, and then the cost. Of the handicaps that are as even as the best, the smallest leads."""
    even_enough = max(EVEN_ENOUGH, AS_EVEN + min((standing.unevenness() for standing in standings), default=0))
    even_enough = even_enough if even_enough < math.inf else EVEN_ENOUGH
    levels = {standing: (standing.miss(doubt, even_enough), standing.candidate.cost) for standing in standings}
    best: dict[tuple[float, Cost], float] = {}
    for standing, level in levels.items():
        best[level] = min(best.get(level, math.inf), standing.unevenness())

    def place(standing: Standing) -> tuple[object, ...]:
        # With few games the most even is so by luck, and a point is less than the games can tell.
        beyond = min(standing.unevenness(doubt_of_evenness) - AS_EVEN, standing.unevenness(BETTER_END))
        is_as_even = beyond <= best[levels[standing]]
        return levels[standing], standing.candidate.cards_moved if is_as_even else math.inf, standing.unevenness()

    return sorted(standings, key=place)
