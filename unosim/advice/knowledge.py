"""What one seat learns of the cards as it watches a game."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from unosim.advice.position import Seen
from unosim.engine.positions.inference import NO_DECISION
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE
from unosim.engine.table.events import Event, EventKind, Way
from unosim.reporting.replay.open_table import Faces, OpenTable


class Observation(NamedTuple):
    """A decision that a seat was seen to make. See `ObservationRecord`."""

    seat: int
    decision: int
    chosen: int | None = None
    """A card or a colour."""
    draws: int = 0
    had_legal_card: bool = False
    colour: int | None = None
    """One that the seat has named in this turn, as it faced a roulette."""
    leaves: int | None = None
    time: int = 0
    """The number of events before it."""
    turn: int = 0
    sizes: tuple[int, ...] = ()


class Departure(NamedTuple):
    card: Seen
    """What was known of it while it was held."""
    face: int | None
    time: int


@dataclass
class SeenHand:
    """A hand and its past, which move together. The past is kept only while the hand has unseen cards."""

    cards: list[Seen] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    departures: list[Departure] = field(default_factory=list)


class Knowledge:
    """A seat keeps what it is shown and counts cards. It reads an open hand only when it could know all of it."""

    def __init__(self, seat: int, table: OpenTable) -> None:
        self.seat, self.table, self.deck, self.time = seat, table, table.rules.deck, 0
        self.hands = [SeenHand() for _ in table.hands]
        self.discards: list[Seen] = []
        self.set_aside: list[Seen] = []
        self._is_turning_over, self._shuffled_in = False, Counter[int]()

    def cards(self) -> tuple[Seen, ...]:
        """List all that it has seen. Hands move, so each card's `holder` is set only now."""
        unordered = {**{seat: hand.cards for seat, hand in enumerate(self.hands)}, SET_ASIDE: self.set_aside}
        piles = {holder: sorted(cards, key=repr) for holder, cards in unordered.items()} | {DISCARDS: self.discards}
        return tuple(card._replace(holder=holder) for holder, cards in piles.items() for card in cards)

    def note_claim(self, seat: int, number: int) -> None:
        hand = self.hands[seat]
        hand.cards = [card._replace(claims=card.claims | (1 << number)) for card in hand.cards]

    def observe(self, observation: Observation) -> None:
        hand, sizes = self.hands[observation.seat], tuple(len(hand.cards) for hand in self.hands)
        if _has_unknown(hand.cards):
            hand.observations.append(observation._replace(time=self.time, turn=self.table.turns, sizes=sizes))

    def see(self, event: Event) -> None:
        seat, faces = event.seat, Faces.of(event)
        if event.kind != EventKind.DEALT:
            self._end_dealing()
        self.table.follow(event)
        match event.kind:
            case EventKind.DEALT | EventKind.DREW | EventKind.TOOK:
                self._take(seat, faces)
            case EventKind.TURNED_UP:
                self.discards.append(Seen(DISCARDS, faces.face))
            case EventKind.PUT_BACK:
                self.discards.pop()
            case EventKind.LAID:
                self.discards.append(self._shed(seat, faces, just_drawn=event.number == Way.DRAWN))
            case EventKind.DISCARDED:
                self.discards.insert(-1, self._shed(seat, faces))
            case EventKind.RESHUFFLED:
                self._count_cards()
                self.discards, self.set_aside = self.discards[-1:], []
            case EventKind.CHALLENGED | EventKind.PEEKED:
                self._show(event.number, seat)
            case EventKind.GAVE | EventKind.ROBBED:
                self._give(seat, event.number, faces, at_random=event.kind == EventKind.ROBBED)
            case EventKind.REVEALED:
                cards = self.hands[seat].cards
                cards[-1] = cards[-1]._replace(face=faces.face, viewers=(1 << len(self.hands)) - 1)
            case EventKind.SWAPPED_HANDS | EventKind.PASSED_HANDS:
                self._move_hands(self.table.givers(event))
            case EventKind.SHUFFLED_HANDS:
                self._shuffled_in = _known_faces(card for hand in self.hands for card in hand.cards)
                self.hands = [SeenHand() for _ in self.hands]
            case EventKind.FLIPPED:
                self._turn_over(faces.face)
            case EventKind.WENT_OUT | EventKind.KNOCKED_OUT:
                self.set_aside += self.hands[seat].cards
                self.hands[seat] = SeenHand()
        self.time += 1

    def _take(self, seat: int, faces: Faces) -> None:
        """A seat sees its own faces and the others' backs. After a flip it has seen both sides of every hand."""
        if self._is_turning_over:
            card = Seen(seat, *faces, viewers=(1 << len(self.hands)) - 1)
        else:
            card = Seen(seat, faces.face) if seat == self.seat else Seen(seat, back=faces.back)
        self.hands[seat].cards.append(card._replace(since=self.time))

    def _end_dealing(self) -> None:
        """After hands are shuffled, a lone opponent holds the known cards that did not come to this seat."""
        if self._shuffled_in and not self.deck.is_two_sided:
            others = [hand.cards for seat, hand in enumerate(self.hands) if hand.cards and seat != self.seat]
            gone = self._shuffled_in - _known_faces(self.hands[self.seat].cards)
            for place, face in enumerate(sorted(gone.elements()) if len(others) == 1 else ()):
                others[0][place] = others[0][place]._replace(face=face)
        self._is_turning_over = False
        self._shuffled_in.clear()

    def _count_cards(self) -> None:
        """The stock is empty, so the cards that the seat has not seen are those that it cannot see in hands."""
        if self.deck.is_two_sided:  # flips hide the faces of discards
            return
        hidden = [seat for seat, hand in enumerate(self.hands) if _has_unknown(hand.cards)]
        if len(hidden) == 1 and not _has_unknown(self.set_aside):
            self._learn(hidden[0])
            return
        known = _known_faces(self.cards())
        all_seen = sum(1 << face for face, kind in enumerate(self.table.side.kinds) if known[face] == kind.copies)
        for hand in self.hands:
            hand.cards = [
                card._replace(is_not=card.is_not | all_seen) if card.face is None else card for card in hand.cards
            ]

    def _shed(self, seat: int, faces: Faces, just_drawn: bool = False) -> Seen:
        """A card leaves a hand, face up."""
        hand = self.hands[seat]
        card = hand.cards[-1] if just_drawn else _likeliest(hand.cards, faces)
        self._leave(seat, card, faces.face)
        return card._replace(face=faces.face, is_not=0)

    def _leave(self, seat: int, card: Seen, face: int | None) -> None:
        hand = self.hands[seat]
        if not hand.observations or hand.observations[-1].time != self.time:
            self.observe(Observation(seat, NO_DECISION))
        if card.face is None:
            hand.observations[-1] = hand.observations[-1]._replace(leaves=face)
        hand.cards.remove(card)
        hand.departures.append(Departure(card, face, self.time))
        if not _has_unknown(hand.cards):
            self.hands[seat] = SeenHand(hand.cards)

    def _show(self, seat: int, viewer: int) -> None:
        hand = self.hands[seat]
        hand.cards = [card._replace(viewers=card.viewers | (1 << viewer)) for card in hand.cards]
        if viewer == self.seat:
            self._learn(seat)

    def _learn(self, seat: int) -> None:
        cards, self.hands[seat] = self.hands[seat].cards, SeenHand()
        for faces in sorted(self.table.hands[seat]):
            cards.remove(card := _likeliest(cards, faces))
            self.hands[seat].cards.append(card._replace(face=faces.face, back=faces.back, is_not=0))

    def _move_hands(self, givers: dict[int, int]) -> None:
        self.hands = [self.hands[givers.get(seat, seat)] for seat in range(len(self.hands))]
        for taker, giver in givers.items():
            self._show(taker, giver)
        if self.seat in givers:
            self._learn(self.seat)

    def _give(self, giver: int, taker: int, faces: Faces, at_random: bool) -> None:
        """Others see only a back go, so they are no longer sure of the giver's cards that have that back."""
        cards = self.hands[giver].cards
        if self.seat in (giver, taker):
            card = self._shed(giver, faces)._replace(back=faces.back)
            if at_random and (seen := self.hands[giver].observations):  # each copy had a chance of its own
                seen[-1] = seen[-1]._replace(leaves=None)
        else:
            if len({(card.face, card.is_not) for card in cards if card.back == faces.back}) > 1:
                cards[:] = [card._replace(face=None, is_not=0) if card.back == faces.back else card for card in cards]
            card = _likeliest(cards, faces)
            self._leave(giver, card, card.face)
        cards[:] = [left._replace(viewers=left.viewers & (1 << taker)) for left in cards]
        self.hands[taker].cards.append(card._replace(viewers=1 << giver, since=self.time))

    def _turn_over(self, top: int) -> None:
        """The events that follow list the hands anew."""
        self.discards, self.set_aside = (
            [Seen(card.holder, card.back, card.face) for card in pile] for pile in (self.discards[::-1], self.set_aside)
        )
        self.discards[-1] = self.discards[-1]._replace(face=top)
        self.hands, self._is_turning_over = [SeenHand() for _ in self.hands], True


def _known_faces(cards: Iterable[Seen]) -> Counter[int]:
    return Counter(card.face for card in cards if card.face is not None)


def _has_unknown(cards: Iterable[Seen]) -> bool:
    return any(card.face is None for card in cards)


def _likeliest(cards: list[Seen], faces: Faces) -> Seen:
    """Of the cards that could be this one, the best known goes: nobody can be sure that it is still there."""

    def sureness(card: Seen) -> tuple[int, ...]:
        known = (card.face is not None) + (card.back is not None)
        return known, card.is_not.bit_count(), card.viewers.bit_count(), card.viewers, card.claims, card.since

    return max((card for card in cards if card.may_be(faces.face) and card.back in (None, faces.back)), key=sureness)
