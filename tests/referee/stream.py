"""Reading a game's events one by one, and objecting to them."""

from itertools import takewhile
from typing import NamedTuple

from tests.referee.piles import Piece
from unosim.engine.table.events import EventKind

WITH_A_CARD = {
    EventKind.DEALT,
    EventKind.TURNED_UP,
    EventKind.PUT_BACK,
    EventKind.LAID,
    EventKind.DREW,
    EventKind.TOOK,
    EventKind.GAVE,
    EventKind.DISCARDED,
    EventKind.FLIPPED,
    EventKind.ROBBED,
    EventKind.REVEALED,
}
KINDS = list(EventKind)


class Objection(AssertionError):
    pass


class Event(NamedTuple):
    kind: EventKind | None
    seat: int
    card: object
    number: int
    back: object = None

    @property
    def piece(self):
        return Piece(self.card, self.back)

    def __repr__(self):
        return "the end" if self.kind is None else f"{self.kind.name} {self.seat} {self.card} {self.number}"


END = Event(None, -1, None, -1)


def _decoded(events, deck):
    """A code is a place on the side in play, and a back's on the other."""
    faces, backs = deck.sides[0].by_code, deck.sides[1].by_code if deck.sides[1:] else {}
    for kind, seat, card, number, back in events:
        if kind == EventKind.FLIPPED:
            faces, backs = backs, faces
        yield Event(KINDS[kind], seat, faces.get(card) if kind in WITH_A_CARD else card, number, backs.get(back))


class Stream:
    def __init__(self, events, deck):
        self.events = [*_decoded(events, deck), END]
        self.place = 0

    @property
    def next(self):
        return self.events[self.place]

    def comes(self, kind, **fields):
        event = self.events[self.place]
        return event.kind == kind and all(getattr(event, name) == value for name, value in fields.items())

    def cards_ahead(self, seat, way):
        """Those that the seat is about to lay in a row, in this way."""
        ahead = map(self.events.__getitem__, range(self.place, len(self.events)))
        laid = takewhile(lambda event: (event.kind, event.seat, event.number) == (EventKind.LAID, seat, way), ahead)
        return [event.card for event in laid]

    def accept(self, kind, **fields):
        """The next event if it is of this sort, or None."""
        if not self.comes(kind, **fields):
            return None
        self.place += 1
        return self.events[self.place - 1]

    def expect(self, kind, **fields):
        return self.accept(kind, **fields) or self.object(f"Expected {kind.name} {fields}")

    def require(self, holds, objection):
        if not holds:
            self.object(objection)

    def object(self, objection):
        before = " | ".join(map(repr, self.events[max(0, self.place - 14) : self.place]))
        after = " | ".join(map(repr, self.events[self.place : self.place + 4]))
        raise Objection(f"{objection}, at event {self.place}: {before} >>> {after}")
