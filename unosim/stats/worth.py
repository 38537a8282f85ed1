"""What becomes of each card: the copies that are played and left, and what one in the dealt hand is worth."""

import math
from collections import Counter
from collections.abc import Container, Iterator

import numpy as np

from unosim.engine.tallies.counts import COLUMNS, Feature
from unosim.engine.tallies.sheet import BATCHES
from unosim.run.job import Job
from unosim.run.tally import CARD_COLUMNS, Integers, Tally
from unosim.stats import intervals
from unosim.stats.differences import MIN_BATCHES, ROUNDING
from unosim.stats.figures import Figure, FigureKind, Slot, figures, with_practice
from unosim.stats.intervals import Estimate, Floats, jackknife

CARD_METRICS = PLAYED, LEFT, WORTH = "played", "left", "worth"
WORTH_PRACTISED = "worth_practised"
CARD_WIDTH = max(columns.stop for columns in CARD_COLUMNS.values())


def copies_by_group(job: Job, side: int = 0) -> Counter[str]:
    """Count the copies in each group of `worth` on one side. Games start on the front, so only its cards are dealt."""
    groups, kinds = job.worth_groups, job.rule_set.rules.deck.sides[side].kinds
    return Counter(groups[kind.card.id] for kind in kinds for _ in range(kind.copies))


def hands_can_differ(job: Job) -> bool:
    """Return False if all hands of one size hold the same copies, so that no card has a slope."""
    return len(copies_by_group(job)) > 1


def card_figures(job: Job, tally: Tally) -> Iterator[Figure]:
    """Yield `played` and `left` for every group of cards, and `worth` for those that are dealt."""
    groups, dealt, won = job.worth_ids, copies_by_group(job), tally.total("won")
    sums = np.zeros((BATCHES, len(groups), CARD_WIDTH), np.int64) if tally.cards is None else tally.cards
    by_card = dict(zip(groups, sums.swapaxes(0, 1), strict=True))
    for metric in (PLAYED, LEFT):
        for card, by_batch in by_card.items():
            total, squares = (sum(_column(by_batch, name).tolist()) for name in (metric, f"{metric}_squares"))
            yield with_practice(job, Figure(metric, card, FigureKind.MEAN, intervals.mean(total, squares, won)))
    for card in filter(dealt.get, groups):
        value = _worth(job, tally, by_card[card], dealt[card] / dealt.total())
        yield with_practice(job, Figure(WORTH, card, FigureKind.SLOPE, value, step=1 / job.teams))


def figures_with_cards(
    job: Job, tally: Tally, slot: Slot | None, only: Container[str] | None, features: Feature
) -> list[Figure]:
    """Return the usual figures, and after them those of the cards if the job counts these."""
    return [*figures(job, tally, slot, only, features), *(card_figures(job, tally) if job.worth else ())]


def _column(card: Integers, name: str) -> Integers:
    return card[:, CARD_COLUMNS[name].start]


def _worth(job: Job, tally: Tally, card: Integers, share_of_deck: float) -> Estimate:
    """Return what a copy adds in place of a card picked at random from the whole deck.

    The slope of winning on copies dealt is what it adds in place of some other card, and the pick is one of those in
    all but `share_of_deck` of cases. The seats of a game are not independent, hence the jackknife.
    """
    won, players = tally.by_batch("won"), range(job.players)
    handicaps = np.array(job.lineup.handicap or [0] * job.players)
    by_hand_size = handicaps[:, None] == np.unique(handicaps)  # a row a player, and a column a hand size
    partners = np.array([[player % job.teams == other % job.teams for other in players] for player in players])
    first_out = tally.batches[:, COLUMNS["wins_by_player"]][:, : job.players]

    hands = won[:, None] * by_hand_size.sum(axis=0)
    copies = card[:, CARD_COLUMNS["dealt_by_player"]][:, : job.players] @ by_hand_size
    wins = first_out @ partners @ by_hand_size
    squares, products = _column(card, "dealt_squares"), _column(card, "dealt_to_winners")

    sums = (hands, copies, wins, squares, products)
    slopes = (1 - share_of_deck) * _slopes(*map(_whole_then_leaving_out, sums))
    slope, games = float(slopes[0]), int(won.sum())
    if np.isfinite(_slopes(*(by_batch / 1 for by_batch in sums))).sum() < MIN_BATCHES:
        return Estimate(slope, n=games)  # a few odd hands that all lost would pass for certainty
    return jackknife(slope, slopes[1:][won > 0], games).within(-1.0, 1.0)


def _slopes(hands: Floats, copies: Floats, wins: Floats, squares: Floats, products: Floats) -> Floats:
    """Return a slope for each row of sums, or NaN if no hands differ. The first three have a column a hand size."""
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = squares - (copies * copies / hands).sum(axis=1)
        slopes = (products - (copies * wins / hands).sum(axis=1)) / spread
    return np.where(spread > ROUNDING * squares, slopes, math.nan)


def _whole_then_leaving_out(by_batch: Integers) -> Floats:
    """Return the sum over all batches, and then without each in turn."""
    whole = by_batch.sum(axis=0, keepdims=True)
    return np.concatenate([whole, whole - by_batch]).astype(np.float64)
