"""What one seat learns of the cards as it watches a game."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from unosim.advice.position import Seen
from unosim.cards.deck import Deck
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE
from unosim.engine.table.events import Event, EventKind
from unosim.engine.table.seats import beside
from unosim.engine.table.sizes import NO_CARD


class Faces(NamedTuple):
    face: int
    back: int | None


class Hand(NamedTuple):
    """The two lists are in no shared order, so what is known cannot depend on which unseen card is which."""

    true: list[Faces]
    seen: list[Seen]


class Watcher:
    """It keeps what it was shown and counts cards, but infers nothing from how others play."""

    def __init__(self, seat: int, players: int, deck: Deck) -> None:
        self.seat, self.seated, self.deck = seat, (1 << players) - 1, deck
        self.hands = [Hand([], []) for _ in range(players)]
        self.discards: list[Seen] = []
        self.set_aside: list[Seen] = []
        self._is_turning_over = False
        self._shuffled_in = Counter[int]()

    def cards(self) -> tuple[Seen, ...]:
        """All that it has seen. Hands move, so each card's `holder` is set only now."""
        unordered = {**{seat: hand.seen for seat, hand in enumerate(self.hands)}, SET_ASIDE: self.set_aside}
        piles = {holder: sorted(cards, key=repr) for holder, cards in unordered.items()} | {DISCARDS: self.discards}
        return tuple(card._replace(holder=holder) for holder, cards in piles.items() for card in cards)

    def note_claim(self, seat: int, number: int) -> None:
        seen = self.hands[seat].seen
        seen[:] = [card._replace(claims=card.claims | (1 << number)) for card in seen]

    def see(self, event: Event) -> None:
        seat, faces = event.seat, Faces(event.card, None if event.back == NO_CARD else event.back)
        if event.kind != EventKind.DEALT:
            self._end_dealing()
        match event.kind:
            case EventKind.DEALT | EventKind.DREW | EventKind.TOOK:
                self._take(seat, faces)
            case EventKind.TURNED_UP:
                self.discards.append(Seen(DISCARDS, faces.face))
            case EventKind.PUT_BACK:
                self.discards.pop()
            case EventKind.LAID:
                self.discards.append(self._shed(seat, faces))
            case EventKind.DISCARDED:
                self.discards.insert(-1, self._shed(seat, faces))
            case EventKind.RESHUFFLED:
                self._count_cards()
                self.discards, self.set_aside = self.discards[-1:], []
            case EventKind.CHALLENGED | EventKind.PEEKED:
                self._show(event.number, seat)
            case EventKind.GAVE:
                self._give(seat, event.number, faces)
            case EventKind.SWAPPED_HANDS:
                self._move_hands({seat: event.number, event.number: seat})
            case EventKind.PASSED_HANDS:
                givers = [giver for giver in range(len(self.hands)) if (self.seated >> giver) & 1]
                self._move_hands({giver: beside(self.seated, giver, event.number) for giver in givers})
            case EventKind.SHUFFLED_HANDS:
                self._shuffled_in = _known_faces(card for hand in self.hands for card in hand.seen)
                self._empty_hands()
            case EventKind.FLIPPED:
                self._turn_over(faces.face)
            case EventKind.WENT_OUT | EventKind.KNOCKED_OUT:
                self.set_aside += self.hands[seat].seen
                self.hands[seat] = Hand([], [])
                self.seated &= ~(1 << seat)

    def _take(self, seat: int, faces: Faces) -> None:
        """A seat sees its own faces and the others' backs. After a flip it has seen both sides of every hand."""
        if self._is_turning_over:
            card = Seen(seat, *faces, viewers=(1 << len(self.hands)) - 1)
        else:
            card = Seen(seat, faces.face) if seat == self.seat else Seen(seat, back=faces.back)
        self.hands[seat].true.append(faces)
        self.hands[seat].seen.append(card)

    def _end_dealing(self) -> None:
        """After hands are shuffled, a lone opponent holds the known cards that did not come to this seat."""
        others = [hand for seat, hand in enumerate(self.hands) if hand.seen and seat != self.seat]
        if self._shuffled_in and len(others) == 1 and not self.deck.is_two_sided:
            for place, face in enumerate(
                sorted((self._shuffled_in - _known_faces(self.hands[self.seat].seen)).elements())
            ):
                others[0].seen[place] = others[0].seen[place]._replace(face=face)
        self._is_turning_over, self._shuffled_in = False, Counter()

    def _count_cards(self) -> None:
        """The stock is empty, so the cards that the seat has not seen are those that it cannot see in hands."""
        if self.deck.is_two_sided:  # flips hide the faces of discards
            return
        kinds, hidden = self.deck.sides[0].kinds, [hand for hand in self.hands if _has_unknown(hand.seen)]
        if len(hidden) == 1 and not _has_unknown(self.set_aside):
            self._learn(hidden[0])
            return
        known = _known_faces(self.cards())
        all_seen = sum(1 << face for face, kind in enumerate(kinds) if known[face] == kind.copies)
        for hand in hidden:
            hand.seen[:] = [
                card._replace(is_not=card.is_not | all_seen) if card.face is None else card for card in hand.seen
            ]

    def _shed(self, seat: int, faces: Faces) -> Seen:
        """A card leaves a hand, face up."""
        self.hands[seat].true.remove(faces)
        return _take_likeliest(self.hands[seat].seen, faces)._replace(face=faces.face, is_not=0)

    def _show(self, seat: int, viewer: int) -> None:
        self.hands[seat].seen[:] = [
            card._replace(viewers=card.viewers | (1 << viewer)) for card in self.hands[seat].seen
        ]
        if viewer == self.seat:
            self._learn(self.hands[seat])

    def _learn(self, hand: Hand) -> None:
        hand.seen[:] = [
            _take_likeliest(hand.seen, faces)._replace(face=faces.face, back=faces.back, is_not=0)
            for faces in sorted(hand.true)
        ]

    def _move_hands(self, takers: dict[int, int]) -> None:
        for giver, taker in takers.items():
            self._show(giver, giver)
            if taker == self.seat:
                self._learn(self.hands[giver])
        givers = {taker: giver for giver, taker in takers.items()}
        self.hands = [self.hands[givers.get(seat, seat)] for seat in range(len(self.hands))]

    def _give(self, giver: int, taker: int, faces: Faces) -> None:
        """Others see only a back go, so they are no longer sure of the giver's cards that have that back."""
        seen = self.hands[giver].seen
        if self.seat in (giver, taker):
            card = self._shed(giver, faces)._replace(back=faces.back)
        else:
            if len({(card.face, card.is_not) for card in seen if card.back == faces.back}) > 1:
                seen[:] = [card._replace(face=None, is_not=0) if card.back == faces.back else card for card in seen]
            self.hands[giver].true.remove(faces)
            card = _take_likeliest(seen, faces)
        seen[:] = [left._replace(viewers=left.viewers & (1 << taker)) for left in seen]
        self.hands[taker].true.append(faces)
        self.hands[taker].seen.append(card._replace(viewers=1 << giver))

    def _empty_hands(self) -> None:
        self.hands = [Hand([], []) for _ in self.hands]

    def _turn_over(self, top: int) -> None:
        """The events that follow list the hands anew."""
        self.discards, self.set_aside = (
            [Seen(card.holder, card.back, card.face) for card in pile] for pile in (self.discards[::-1], self.set_aside)
        )
        self.discards[-1] = self.discards[-1]._replace(face=top)
        self._empty_hands()
        self._is_turning_over = True


def _known_faces(cards: Iterable[Seen]) -> Counter[int]:
    return Counter(card.face for card in cards if card.face is not None)


def _has_unknown(cards: Iterable[Seen]) -> bool:
    return any(card.face is None for card in cards)


def _fits(card: Seen, faces: Faces) -> bool:
    return card.face in (None, faces.face) and card.back in (None, faces.back) and not (card.is_not >> faces.face) & 1


def _sureness(card: Seen) -> tuple[int, ...]:
    faces_known = (card.face is not None) + (card.back is not None)
    return faces_known, card.is_not.bit_count(), card.viewers.bit_count(), card.viewers, card.claims


def _take_likeliest(seen: list[Seen], faces: Faces) -> Seen:
    """Of the cards that could be this one, the best known goes: nobody can be sure that it is still there."""
    card = max((card for card in seen if _fits(card, faces)), key=_sureness)
    seen.remove(card)
    return card
