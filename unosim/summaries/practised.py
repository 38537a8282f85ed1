"""The tables of `learned` that are played beside a job, and the habits that such a player shows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from unosim.cards.deck import Card
from unosim.cards.effects import MOVES, PENALTIES
from unosim.engine.learning.layout import BUCKETS, GAP_LIMITS, PASSING, SIZE_LIMITS, Aspect
from unosim.rules.expression import parse_rules
from unosim.rules.keys import Rules
from unosim.run.job import Job
from unosim.run.practice import ON_A_TURN, count_habits
from unosim.run.tally import Integers
from unosim.stats.intervals import Estimate, share
from unosim.strategy.language import Decision
from unosim.strategy.lineup import Lineup
from unosim.strategy.policy import classes_under
from unosim.strategy.script import LEARNED, deciders_of, find_strategy

MIN_GAMES_FOR_PRACTICE = 20_000  # whoever asks for fewer wants a quick answer
MAX_PRACTISED_GAMES = 200_000  # at an added table, where more would hardly narrow a worth and games can be long
MIN_STALLING = 0.05  # of the turns on which it could play
MIN_DRAG = 1.5  # times the usual length


def rewards_practice(rules: Rules) -> bool:
    """Say whether a card does more than skip, reverse or add a penalty, or the rules move hands."""
    deck, moves_hands = rules.deck, bool(rules.seven_zero_cards) or rules.wild_choices
    return moves_hands or bool(deck.actions - MOVES - PENALTIES) or any(card.when_drawn for card in deck.cards.values())


def among_learned(job: Job) -> Job:
    """Return the job that counts the same cards with every seat `learned`."""
    lineup = Lineup(LEARNED, (find_strategy(LEARNED),) * job.players)
    return Job(job.rule_set, lineup, job.seed, worth=True, pools_numbers=job.pools_numbers)


def with_forced_play(job: Job) -> Job:
    """Return the table of `learned` at which nobody may draw on purpose."""
    return among_learned(replace(job, rule_set=parse_rules("forced-play", on=job.rule_set)))


def may_practise(games: int, asked: bool | None) -> bool:
    return games >= MIN_GAMES_FOR_PRACTICE if asked is None else asked


def with_practised_tables(jobs: Sequence[Job], games: int, asked: bool | None) -> list[Job]:
    """Add a table of `learned` for each job, as asked, or else where it may change what a card is worth."""
    wanted = [job for job in jobs if may_practise(games, asked) and (asked or rewards_practice(job.rule_set.rules))]
    return [*jobs, *(among_learned(job) for job in wanted if set(job.lineup.strategies) != {find_strategy(LEARNED)})]


def practised_tables(jobs: Iterable[Job]) -> dict[Job, Job | None]:
    """Return the jobs that were asked for, each with the table of `learned` that was added for it, if any."""
    played = {job: job for job in jobs}  # an equal job may lack the policy
    added = {job: played.get(among_learned(job)) for job in played if job != among_learned(job)}
    tables = set(added.values())
    return {job: added.get(job) for job in played if job not in tables}


def is_added(job: Job, jobs: Iterable[Job]) -> bool:
    return job.practises and job not in practised_tables(jobs)


def drags_by_stalling(table: Job, turns: float, usual_turns: float) -> bool:
    """Tell whether games at a table of `learned` are much longer than usual, and its players draw on purpose."""
    return bool(table.policy and table.policy.stalling >= MIN_STALLING and turns >= MIN_DRAG * usual_turns)


WORK = 5_000_000  # turns and cards that are watched
MIN_TURNS = 200  # on each side of a condition
MIN_DIFFERENCE = 0.2  # that a condition must make to the share of turns on which a card is laid

# A condition is that one of these is at most a number. Of two that tell as much, the earlier is the plainer.
SIZES = (Aspect.NEXT_HAND, Aspect.OWN_HAND, Aspect.LEADER_HAND)
GAPS = (Aspect.OVER_LEADER, Aspect.OVER_PREVIOUS)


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
