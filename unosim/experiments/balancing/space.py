"""The candidates of `balance`: a grid too large to list, so it is walked from the base outwards, or step by step."""

import heapq
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unosim.errors import RulesConflict
from unosim.request.grid import Combination, Factor, Grid
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.keys import Rules
from unosim.rules.values import Value
from unosim.run.job import Job
from unosim.strategy.lineup import Lineup, handicapped, why_not_dealt
from unosim.summaries.standings import Candidate, Cost

MAX_DEALS = 3  # the largest hand that is tried, in times `deal.cards`
SAMPLE = 64  # rule sets from which the player counts and the metrics on offer are taken
FEW_VALUES = 8  # a step may go to any of so few, and to ever more distant ones among more


class Space:
    def __init__(self, table: Job, grid: Grid, lineups: Sequence[Lineup]) -> None:
        """The `table` has the base's rules. Every candidate plays on its seed, and counts what it counts."""
        self.table, self.base, self.grid, self.lineups = table, table.rule_set, grid, lineups
        self._costs = [
            {value: (_size_of_change(self.base, factor, value), place) for place, value in enumerate(factor.values)}
            for factor in grid.factors
        ]
        self.tried: dict[Combination, RuleSet | None] = {}
        self._candidates: dict[tuple[Combination, tuple[int, ...]], Candidate] = {}
        self.size, self.cheapest = grid.size, next(self.cheapest_first())

    def parts(self, combination: Combination) -> tuple[str, ...]:
        """Return the parts of its expression, without those that leave the base as it is."""
        chosen = zip(self.grid.factors, combination, strict=True)
        return tuple(factor.part(value) for factor, value in chosen if value != factor.unchanged)

    def cost(self, combination: Combination) -> Cost:
        chosen = [costs[value] for costs, value in zip(self._costs, combination, strict=True) if value is not None]
        sizes = [size for size, _ in chosen if size]
        return Cost(len(sizes), math.fsum(sizes), tuple(place for _, place in chosen))

    def _rule_set(self, combination: Combination) -> RuleSet | None:
        if combination not in self.tried:
            try:
                parts = self.parts(combination)
                self.tried[combination] = parse_rules(" + ".join(parts), on=self.base) if parts else self.base
            except RulesConflict:
                self.tried[combination] = None
        return self.tried[combination]

    def candidate(self, combination: Combination, handicap: tuple[int, ...] = ()) -> Candidate | None:
        """Return the same one each time, with the nearest handicap that fits, or None unless it seats every count."""
        if (rule_set := self._rule_set(combination)) is None:
            return None
        handicap = _nearest_dealt(handicap, rule_set.rules)
        handicap = handicap if any(handicap) else self.lineups[0].handicap
        if (key := (combination, handicap)) not in self._candidates:
            lineups = [handicapped(lineup, handicap) for lineup in self.lineups]
            if any(why_not_dealt(rule_set.rules, lineup) for lineup in lineups):
                return None
            jobs = tuple(replace(self.table, rule_set=rule_set, lineup=lineup) for lineup in lineups)
            self._candidates[key] = Candidate(combination, self.parts(combination), self.cost(combination), jobs)
        return self._candidates[key]

    def cheapest_first(self) -> Iterator[Combination]:
        ladders = [sorted(costs, key=costs.__getitem__) for costs in self._costs]

        def entry(rungs: tuple[int, ...]) -> tuple[Cost, tuple[int, ...], Combination]:
            combination = tuple(ladder[rung] for ladder, rung in zip(ladders, rungs, strict=True))
            return self.cost(combination), rungs, combination

        waiting = [entry((0,) * len(ladders))]
        while waiting:
            _, rungs, combination = heapq.heappop(waiting)
            yield combination
            # Only the last factor that has moved, or a later one, moves on. So each is reached in one way.
            for at in range(max((at for at, rung in enumerate(rungs) if rung), default=0), len(rungs)):
                if rungs[at] + 1 < len(ladders[at]):
                    heapq.heappush(waiting, entry((*rungs[:at], rungs[at] + 1, *rungs[at + 1 :])))

    def steps_from(self, combination: Combination) -> Iterator[Combination]:
        """Yield the combinations with another value for one factor."""
        for at, costs in enumerate(self._costs):
            values = list(costs)
            if len(values) > FEW_VALUES:
                values = sorted(values, key=lambda value: value if isinstance(value, int) else -1)
                here, last = [*values, None].index(combination[at]), len(values) - 1
                strides = (sign << power for power in range(last.bit_length() + 1) for sign in (1, -1))
                reached = (values[min(max(here + stride, 0), last)] for stride in strides)
                values = list(dict.fromkeys([min(costs, key=costs.__getitem__), *reached]))
            yield from (_with_value(combination, at, value) for value in values if value != combination[at])

    def swaps_from(self, combination: Combination) -> Iterator[Combination]:
        """Yield the combinations in which one change is taken back, and another step is made in its place."""
        for at, usual in enumerate(self.cheapest):
            if usual != combination[at]:
                yield from self.steps_from(_with_value(combination, at, usual))

    def at_random(self, chance: random.Random) -> Combination:
        return tuple(chance.choice(factor.values) for factor in self.grid.factors)

    def sample(self) -> list[Combination]:
        """Return all of a small space, or of a larger one the cheapest, each factor's ends, and some from anywhere."""
        if self.size <= SAMPLE:
            return list(self.cheapest_first())
        cheapest, chance = itertools.islice(self.cheapest_first(), SAMPLE // 4), random.Random(0)
        factors = enumerate(self.grid.factors)
        ends = (_with_value(self.cheapest, at, factor.values[end]) for at, factor in factors for end in (0, -1))
        return list(dict.fromkeys([*cheapest, *ends, *(self.at_random(chance) for _ in range(SAMPLE // 2))]))


def _with_value(combination: Combination, at: int, value: Value | None) -> Combination:
    return (*combination[:at], value, *combination[at + 1 :])


def _size_of_change(base: RuleSet, factor: Factor, value: Value) -> float:
    """A switch or a choice counts 1. A number counts less, by how far it moves against its size."""
    usual = False if factor.toggled else base.rules.value(factor.name)
    if type(value) is int and type(usual) is int:
        return abs(value - usual) / (max(value, usual) + 1)
    return float(value != usual)


def largest_hand(rules: Rules, players: int) -> int:
    in_deck = rules.deck.size - players  # the others have a card each, and one starts the pile
    return min(MAX_DEALS * rules.deal_cards, in_deck, (rules.knockout_cards or in_deck + 1) - 1)


def _nearest_dealt(handicap: tuple[int, ...], rules: Rules) -> tuple[int, ...]:
    """Return the nearest handicap that these rules can deal, if they can deal any. Equal hands stay equal."""
    largest = largest_hand(rules, len(handicap))
    hands = [max(1, min(rules.deal_cards + cards, largest)) for cards in handicap]
    while sum(hands) >= rules.deck.size and max(hands) > 1:
        hands = [min(hand, max(hands) - 1) for hand in hands]
    return tuple(hand - rules.deal_cards for hand in hands)
