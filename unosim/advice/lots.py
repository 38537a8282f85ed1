"""The cards that a seat cannot place, and the odds with which the engine deals them so that all deals are as likely.

Cards that the same slots may take form a lot. Each slot picks one of its lots with a chance in proportion to the lot's
weight w, as if cards were put back. Picks that take u cards from a lot of N stand for N!/(N-u)! deals and come up in
proportion to w^u, so they are kept in proportion to the quotient. That is exact for any weights. These make the
quotient peak at the usual u, so that most picks are kept.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from unosim.advice.position import Position, Seen
from unosim.engine.positions.layout import Setting
from unosim.engine.table.deck_setup import pieces_of
from unosim.engine.table.layout import CERTAIN
from unosim.engine.table.sizes import NO_CARD

ROUNDS = 200  # of fitting the weights

LotNumbers: TypeAlias = tuple[int, ...]


class Unseen:
    """A deck, sorted by what a seat knows. Cards go by their place in `cards`, and pieces by theirs in the deck."""

    def __init__(self, position: Position) -> None:
        deck, side, cards = position.deck, position.game().side_up, position.cards
        self.cards, self.is_two_sided, printed, sides = cards, deck.is_two_sided, len(deck.pairs), pieces_of(deck)
        self.faces = list(sides[side])
        self.backs = [*sides[1 - side][:printed], *[NO_CARD] * (deck.size - printed)]
        self.pool, self.loose_backs = list(range(deck.size)), Counter(sides[1 - side][printed:])
        self.pieces = {number: self._place(card) for number, card in enumerate(cards) if self.is_known(card)}
        self.unknown = [number for number in range(len(cards)) if number not in self.pieces]

    def one_deal(self) -> list[int] | None:
        """Order the pool so that no unknown card gets a face that it cannot have, if that can be done."""
        cards = [self.cards[number] for number in self.unknown]
        if not any(card.is_not for card in cards):
            return self.pool
        from scipy.sparse import csgraph, csr_array  # late, as most positions do without

        may_take = csr_array([[card.may_be(self.faces[piece]) for piece in self.pool] for card in cards])
        taken = list(csgraph.maximum_bipartite_matching(may_take, perm_type="column"))
        return None if -1 in taken else [self.pool[place] for place in dict.fromkeys([*taken, *range(len(self.pool))])]

    def in_engine(self, piece: int) -> int:
        """On a one-sided deck, the engine knows a piece only by its kind."""
        return piece if self.is_two_sided else self.faces[piece]

    def is_known(self, card: Seen) -> bool:
        return card.face is not None and (card.back is not None or not self.is_two_sided)

    def _place(self, card: Seen) -> int:
        """Take the printed piece with these faces if one is left, and otherwise a loose one that gets this back."""
        alike = [piece for piece in self.pool if self.faces[piece] == card.face]
        piece = next(piece for back in (card.back, NO_CARD) for piece in alike if self.backs[piece] == back)
        self.pool.remove(piece)
        if card.back is not None and self.backs[piece] == NO_CARD:
            self.backs[piece] = card.back
            self.loose_backs[card.back] -= 1
        return self.in_engine(piece)


def encode_lots(unseen: Unseen, setting: Setting) -> list[int]:
    """Write a typed position's lots and their odds. Returns the partly known cards, in the order of their slots."""
    members, choices = _lots(unseen)
    cards, order, pool = list[int](), list[int](), list[int]()
    for component, lots in zip(setting.components, connected_components(choices.values()), strict=False):
        cards += [number for number in choices if choices[number][0] in lots]
        order += sorted(lots)
        component.slots_end, component.lots_end = len(cards), len(order)
        setting.component_count += 1
    order += sorted(set(range(len(members))) - set(order))
    kinds, most = Counter(choices.values()), Counter(itertools.chain(*choices.values()))
    weights = _weights(kinds, list(map(len, members)))
    for limits, number in zip(setting.limits, cards, strict=False):
        sums = list(itertools.accumulate(weights[lot] if lot in choices[number] else 0 for lot in order))
        limits[: len(sums)] = [round(CERTAIN * (so_far / sums[-1])) for so_far in sums]
    for record, lot in zip(setting.lots, order, strict=False):
        record.start, record.size = len(pool), len(members[lot])
        record.keep_rates[: record.size + 1] = _keep_rates(record.size, weights[lot], kinds[lot,], most[lot])
        pool += members[lot]
    setting.pool[: len(pool)], setting.lot_count, setting.free_slots = pool, len(order), len(cards)
    return cards


def _lots(unseen: Unseen) -> tuple[list[list[int]], dict[int, LotNumbers]]:
    """Return the pieces of each lot, and the lots that each partly known card can come from."""
    cards = unseen.cards
    partly_known = [number for number in unseen.unknown if cards[number].face is not None or cards[number].is_not]
    lots: dict[tuple[int, ...], list[int]] = {}
    for piece in unseen.pool:
        takers = tuple(number for number in partly_known if cards[number].may_be(unseen.faces[piece]))
        lots.setdefault(takers, []).append(unseen.in_engine(piece))
    choices = {number: tuple(lot for lot, takers in enumerate(lots) if number in takers) for number in partly_known}
    return list(lots.values()), choices


def _weights(kinds: Counter[LotNumbers], sizes: Sequence[int]) -> list[float]:
    """Each weight is about the number of cards that are left in its lot after a deal."""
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


def connected_components(slots: Iterable[LotNumbers]) -> list[set[int]]:
    """Find the sets of lots that slots tie together. Each can be dealt on its own.

    >>> connected_components([(0, 1), (3,), (1, 2)])
    [{3}, {0, 1, 2}]
    """
    found: list[set[int]] = []
    for lots in dict.fromkeys(slots):
        touched = [component for component in found if not component.isdisjoint(lots)]
        found = [*(component for component in found if component not in touched), set(lots).union(*touched)]
    return found
