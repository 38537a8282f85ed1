"""The odds with which the engine deals unseen cards, so that every deal that fits is as likely as another.

Cards that the same slots may take form a lot. Each slot picks one of its lots with a chance in proportion to the lot's
weight w, as if cards were put back. Picks that take u cards from a lot of N stand for N!/(N-u)! deals and come up in
proportion to w^u, so they are kept in proportion to the quotient. That is exact for any weights. These make the
quotient peak at the usual u, so that most picks are kept.
"""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from unosim.engine.table.layout import CERTAIN

ROUNDS = 200  # of fitting the weights

Lots: TypeAlias = tuple[int, ...]
"""By number: those that a slot may take from."""


class Odds(NamedTuple):
    limits: dict[Lots, list[int]]
    """For each kind of slot, the chance of each lot and those before it, out of CERTAIN."""
    keep_rates: list[list[int]]
    """By lot, and by the number taken from it."""


def odds_for(slots: Sequence[Lots], sizes: Sequence[int]) -> Odds:
    kinds = Counter(slots)
    weights = _weights(kinds, sizes)
    limits = {}
    for lots in kinds:
        sums = list(itertools.accumulate(weights[lot] for lot in lots))
        limits[lots] = [round(CERTAIN * (so_far / sums[-1])) for so_far in sums]
    most = Counter(lot for lots in slots for lot in lots)
    rates = [_keep_rates(size, weights[lot], kinds[lot,], most[lot]) for lot, size in enumerate(sizes)]
    return Odds(limits, rates)


def _weights(kinds: Mapping[Lots, int], sizes: Sequence[int]) -> list[float]:
    """Each is about the number of cards that are left in its lot after a deal."""
    may_take = np.zeros((len(kinds), len(sizes)))
    for row, lots in zip(may_take, kinds, strict=True):
        row[list(lots)] = 1
    slots, weights = np.array(list(kinds.values())), (whole := np.array(sizes) + 0.5)
    for _ in range(ROUNDS):
        weights = whole / (1 + (slots / (may_take @ weights)) @ may_take)
    return list(map(float, weights))


def _keep_rates(size: int, weight: float, least: int, most: int) -> list[int]:
    logs = [-math.lgamma(size - taken + 1) - taken * math.log(weight) for taken in range(size + 1)]
    peak = max(logs[least : most + 1])
    return [round(CERTAIN * math.exp(min(0, log - peak))) for log in logs]


def tangles_of(slots: Sequence[Lots]) -> list[set[int]]:
    """The sets of lots that slots tie together. Each can be dealt on its own.

    >>> tangles_of([(0, 1), (3,), (1, 2)])
    [{3}, {0, 1, 2}]
    """
    tangles: list[set[int]] = []
    for lots in dict.fromkeys(slots):
        touched = [tangle for tangle in tangles if not tangle.isdisjoint(lots)]
        tangles = [*(tangle for tangle in tangles if tangle not in touched), set(lots).union(*touched)]
    return tangles


def can_be_filled(slots: Sequence[Lots], sizes: Sequence[int]) -> bool:
    """Whether every slot can have a card of its own."""
    if all(len(lots) == 1 for lots in slots):
        return all(taken <= sizes[lot] for (lot,), taken in Counter(slots).items())
    from scipy.sparse import csgraph, csr_array  # late, as most positions do without

    lot_of_card = np.repeat(range(len(sizes)), sizes)
    may_take = csr_array(np.array([np.isin(lot_of_card, lots) for lots in slots]))
    return bool((csgraph.maximum_bipartite_matching(may_take, perm_type="column") >= 0).all())
