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

from unosim.advice.position import Seen
from unosim.cards.deck import Deck
from unosim.engine.positions.layout import Setting
from unosim.engine.table.deck_setup import pieces_of
from unosim.engine.table.layout import CERTAIN
from unosim.engine.table.sizes import NO_CARD

ROUNDS = 200  # of fitting the weights

LotNumbers: TypeAlias = tuple[int, ...]


class Unseen:
    """A deck, sorted by what a seat knows. Cards go by their place in `cards`, and pieces by theirs in the deck."""

    def __init__(self, deck: Deck, side: int, cards: Sequence[Seen]) -> None:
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


class Lots:
    """The pool of a typed position, in lots. `choices` has those that each partly known card can come from."""

    def __init__(self, unseen: Unseen) -> None:
        cards = {number: unseen.cards[number] for number in unseen.unknown}
        hints = {number: Seen(0, card.face, is_not=card.is_not) for number, card in cards.items()}
        hints = {number: hint for number, hint in hints.items() if hint != Seen(0)}
        wanted, by_takers = dict.fromkeys(hints.values()), dict[tuple[Seen, ...], list[int]]()
        for piece in unseen.pool:
            takers = tuple(hint for hint in wanted if hint.may_be(unseen.faces[piece]))
            by_takers.setdefault(takers, []).append(unseen.in_engine(piece))
        self.members = list(by_takers.values())
        self.choices = {
            number: tuple(lot for lot, takers in enumerate(by_takers) if hint in takers)
            for number, hint in hints.items()
        }

    def encode(self, setting: Setting) -> list[int]:
        """Write the lots and their odds. Returns the partly known cards, in the order of their slots."""
        cards, order = list[int](), list[int]()
        for record, lots in zip(setting.components, connected_components(self.choices.values()), strict=False):
            cards += [number for number, choices in self.choices.items() if choices[0] in lots]
            order += sorted(lots)
            record.slots_end, record.lots_end = len(cards), len(order)
            setting.component_count += 1
        order += sorted(set(range(len(self.members))) - set(order))
        kinds = Counter(self.choices.values())
        weights, options = _weights(kinds, list(map(len, self.members))), itertools.count()
        first_option: dict[LotNumbers, int] = {}
        for choices in kinds:
            sums = list(itertools.accumulate(weights[lot] for lot in choices))
            for lot, so_far, number in zip(choices, sums, options, strict=False):
                first_option.setdefault(choices, number)
                option = setting.options[number]
                option.lot, option.limit = order.index(lot), round(CERTAIN * (so_far / sums[-1]))
        for slot, number in zip(setting.slots, cards, strict=False):
            slot.first_option = first_option[self.choices[number]]
        pool, rates, most = list[int](), list[int](), Counter(itertools.chain(*self.choices.values()))
        for stretch, lot in zip(setting.lots, order, strict=False):
            stretch.start, stretch.size, stretch.first_rate = len(pool), len(self.members[lot]), len(rates)
            pool += self.members[lot]
            rates += _keep_rates(stretch.size, weights[lot], kinds[lot,], most[lot])
        setting.pool[: len(pool)], setting.keep_rates[: len(rates)] = pool, rates
        setting.lot_count, setting.free_slots = len(order), len(cards)
        return cards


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
