"""Sorting a deck by what a seat knows: the cards that it can place, and the lots that the others are dealt from."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from unosim.advice.odds import Lots, can_be_filled
from unosim.advice.position import Seen
from unosim.cards.deck import Deck
from unosim.engine.table.deck_setup import pieces_of
from unosim.engine.table.sizes import NO_CARD


class Lot(NamedTuple):
    members: list[int]
    """Pieces, or backs that no printed pair ties to a piece."""
    holds_backs: bool = False


class Unseen:
    """A card is known by its number in `cards`. On a one-sided deck, the deck's kinds are its pieces."""

    def __init__(self, deck: Deck, side: int, cards: Sequence[Seen]) -> None:
        self.is_two_sided, printed, sides = deck.is_two_sided, len(deck.pairs), pieces_of(deck)
        self.faces = list(sides[side])
        self.backs = [*sides[1 - side][:printed], *[NO_CARD] * (deck.size - printed)]
        self._pool, self._loose_backs = list(range(deck.size)), Counter(sides[1 - side][printed:])
        self.pieces = {number: self._place(card) for number, card in enumerate(cards) if self._is_known(card)}
        """Of the cards that are fully known."""
        hints = {number: card for number, card in enumerate(cards) if number not in self.pieces and _has_hint(card)}
        self.lots: list[Lot] = []
        self.choices: dict[int, Lots] = {}
        """Of the cards that are partly known: the lots that each can come from."""
        self.loose_pieces = self._loose_backs.total()
        self.least_loose_pieces = self.least_loose_backs = 0
        self._sort_into_lots(hints)

    def can_be_dealt(self) -> bool:
        return can_be_filled(list(self.choices.values()), [len(lot.members) for lot in self.lots])

    def _is_known(self, card: Seen) -> bool:
        return card.face is not None and (card.back is not None or not self.is_two_sided)

    def _place(self, card: Seen) -> int:
        """The printed piece with these faces if one is left, and otherwise a loose one that gets this back."""
        alike = [piece for piece in self._pool if self.faces[piece] == card.face]
        piece = next(piece for back in (card.back, NO_CARD) for piece in alike if self.backs[piece] == back)
        self._pool.remove(piece)
        if card.back is not None and self.backs[piece] == NO_CARD:
            self.backs[piece] = card.back
            self._loose_backs[card.back] -= 1
        return self._in_engine(piece)

    def _in_engine(self, piece: int) -> int:
        return piece if self.is_two_sided else self.faces[piece]

    def _fits(self, hint: Seen, piece: int) -> bool:
        face = self.faces[piece]
        return hint.face in (None, face) and hint.back in (None, self.backs[piece]) and not (hint.is_not >> face) & 1

    def _sort_into_lots(self, cards: dict[int, Seen]) -> None:
        hints = {number: Seen(0, card.face, card.back, card.is_not) for number, card in cards.items()}
        wanted = Counter(hints.values())
        by_takers: dict[tuple[Seen, ...], list[int]] = {}
        for piece in self._pool:
            by_takers.setdefault(tuple(hint for hint in wanted if self._fits(hint, piece)), []).append(piece)
        self.lots += [Lot(list(map(self._in_engine, pieces))) for pieces in by_takers.values()]
        takers = list(by_takers)
        for back, copies in (+self._loose_backs).items():
            self.lots.append(Lot([back] * copies, holds_backs=True))
            takers.append(tuple(hint for hint in wanted if hint.back == back))
        lots_for = {hint: tuple(lot for lot, fitting in enumerate(takers) if hint in fitting) for hint in wanted}
        self.choices = {number: lots_for[hint] for number, hint in hints.items()}
        for hint, count in wanted.items() if self.loose_pieces else ():
            printed = sum(self._fits(hint, piece) and self.backs[piece] != NO_CARD for piece in self._pool)
            if hint.back is None:
                self.least_loose_pieces += max(0, count - printed)
            else:
                self.least_loose_backs += max(0, count - printed)


def _has_hint(card: Seen) -> bool:
    return card.face is not None or card.back is not None or card.is_not != 0
