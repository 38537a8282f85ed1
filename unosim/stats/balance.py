"""Is it fair, does it fit the slot, does it finish? Yes or no only if a whole interval says so."""

from enum import StrEnum

from unosim.stats.intervals import TAIL, Estimate, Z, z_value

MAX_IMBALANCE = 0.05
MIN_WITHIN_SLOT = 0.9
MIN_WON = 0.99


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    UNCLEAR = "unclear"


def is_under(value: Estimate, limit: float) -> Answer:
    return Answer.YES if value.high < limit else Answer.NO if value.low >= limit else Answer.UNCLEAR


def reaches(value: Estimate, least: float) -> Answer:
    return Answer.YES if value.low >= least else Answer.NO if value.high < least else Answer.UNCLEAR


def widened(value: Estimate, among: float) -> Estimate:
    """Widen a nearly normal interval so that this many of them hold all together, by Bonferroni's method."""
    times = z_value(TAIL / max(1, among)) / Z
    low, high = (value.estimate + times * (end - value.estimate) for end in (value.low, value.high))
    return value._replace(low=low, high=high)


def skill(expert_wins: Estimate, sides: int) -> Estimate:
    """Score an expert's share of wins among random players: 0 is pure luck, and 1 pure skill."""
    fair = 1 / sides
    estimate, se, low, high, n = expert_wins
    return Estimate(estimate - fair, se, low - fair, high - fair, n).per(1 - fair)
