"""What a player that has practised really does: when it lays each card, and how often it draws on purpose."""

from collections.abc import Iterator
from typing import NamedTuple

from unosim.cards.deck import Card
from unosim.engine.learning.layout import BUCKETS, GAP_LIMITS, PASSING, SIZE_LIMITS, Aspect
from unosim.run.job import Job
from unosim.run.practice import ON_A_TURN, count_habits
from unosim.run.tally import Integers
from unosim.stats.intervals import Estimate, share
from unosim.strategy.language import Decision
from unosim.strategy.policy import classes_under
from unosim.strategy.script import deciders_of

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
        if not found.is_plain or (rules.play_seven_zero and found.number in (0, 7)):
            by_class.setdefault(of_class, {})[found] = None
    by_class[PASSING] = {}
    habits = (_habit(tuple(cards), offered[:, at], laid[:, at]) for at, cards in by_class.items())
    return [habit for habit in habits if habit.rate.n]


def _habit(cards: tuple[Card, ...], offered: Integers, laid: Integers) -> Habit:
    best = max(_splits(offered, laid), key=_explained, default=None)
    return Habit(cards, share(int(laid[ON_A_TURN]), int(offered[ON_A_TURN])), best)


def _splits(offered: Integers, laid: Integers) -> Iterator[Split]:
    for aspect in (*SIZES, *GAPS):
        for buckets, at_most in enumerate(SIZE_LIMITS if aspect in SIZES else GAP_LIMITS, 1):
            parts = slice(aspect, aspect + buckets), slice(aspect + buckets, aspect + BUCKETS)
            up_to, above = (share(int(laid[rows].sum()), int(offered[rows].sum())) for rows in parts)
            if min(up_to.n, above.n) >= MIN_TURNS and abs(up_to.estimate - above.estimate) >= MIN_DIFFERENCE:
                yield Split(aspect, at_most, up_to, above)


def _explained(split: Split) -> float:
    """Return how much of the variance of laying the card the split accounts for."""
    up_to, above = split.up_to, split.above
    return (up_to.estimate - above.estimate) ** 2 * up_to.n * above.n / (up_to.n + above.n)
