"""What can happen in a game, and recording it for a replay in the same kernels that play it."""

from enum import IntEnum, auto
from typing import NamedTuple

from unosim.engine.compiler.bits import first, rest
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.table.layout import EVENT_WINDOW, Table, is_watched
from unosim.engine.table.pieces import back_of, face_of, list_hand, side_in_play
from unosim.engine.table.sizes import NO_CARD, NOBODY, Card, Cards, Piece, Seat


class EventKind(IntEnum):
    """Each event has a seat, a card and a number. The comments say what they hold."""

    DEALT = 0  # seat, card: at the start, and again after hands are shuffled or flipped
    TURNED_UP = auto()  # card
    PUT_BACK = auto()  # card: it goes back into the stock
    TURN = auto()  # seat
    LAID = auto()  # seat, card, number: the Way
    NAMED = auto()  # seat, number: the colour
    NEXT = auto()  # after a card's effect. seat: whose turn is next, card: 1 if backwards, number: the pending penalty
    DREW = auto()  # seat, card
    OWES = auto()  # seat, card: the Cause, number: the cards due, or UNTIL_COLOUR if it draws until some card comes
    TOOK = auto()  # seat, card, number: the Cause
    RESHUFFLED = auto()  # number: the new stock's size
    NOTHING_TO_DRAW = auto()  # seat
    CHALLENGED = auto()  # seat, card: 1 if guilty, number: the seat challenged
    SWAPPED_HANDS = auto()  # seat, number: the other seat
    PASSED_HANDS = auto()  # seat, number: 1 if backwards
    SHUFFLED_HANDS = auto()  # seat
    PEEKED = auto()  # seat, number: the other seat
    GAVE = auto()  # seat, card, number: the seat that gets it
    SLIPPED = auto()  # seat, number: the Slip
    WENT_OUT = auto()  # seat, number: its place
    KNOCKED_OUT = auto()  # seat, number: its place
    DISCARDED = auto()  # seat, card: it goes under the top card
    BLOCKED = auto()  # seat, number: the penalty
    REFLECTED = auto()  # seat, card: the seat that last added to the penalty, number: the penalty
    FLIPPED = auto()  # seat, card: the new top card. From this event on, cards are those of the other side.
    TARGETED = auto()  # seat, number: the seat that it picks as a card's `chosen`
    BRANCHED = auto()  # seat, card: the place of a `choose`, `roll` or `if` on its card, number: that of its outcome
    ROLLED = auto()  # seat: the one that a range is rolled for, number: what came up
    ROBBED = auto()  # seat, card, number: the seat that takes it
    REVEALED = auto()  # seat, card: it was just drawn, and acts
    HOLDS = auto()  # seat, card: as its turn begins. Only with `records_held`.


class Way(IntEnum):
    """How a card came to be laid."""

    PLAY, DRAWN, ANSWER, RUN, PAIR, JUMP, SUM = range(7)


class Event(NamedTuple):
    """An `EventRecord` of the table, read out."""

    kind: int
    seat: int
    card: int
    number: int
    back: int = NO_CARD
    """The card's other face, in a two-sided deck."""


@kernel
def record_event(table: Table, kind: int, seat: Seat, card: Card, number: int) -> None:
    if is_watched(table):
        _write_event(table, kind, seat, card, number, NO_CARD)


@kernel
def record_piece(table: Table, kind: int, seat: Seat, piece: Piece, number: int) -> None:
    if is_watched(table):
        _write_event(table, kind, seat, face_of(table, piece), number, back_of(table, piece))


@kernel
def record_size(table: Table, size: int) -> None:
    """Set the hand size of the last event, where the table does not move its cards one event at a time."""
    if is_watched(table) and 0 < table.event_count - table.first_event <= EVENT_WINDOW:
        table.events[table.event_count - table.first_event - 1].hand_size = size


@kernel
def record_turn(table: Table, seat: Seat) -> None:
    record_event(table, EventKind.TURN, seat, NO_CARD, 0)
    if is_watched(table) and table.records_held:
        _record_held(table, seat, table.hands[seat].cards & ~side_in_play(table).black)
        _record_held(table, seat, table.hands[seat].cards & side_in_play(table).black)


@cold_kernel
def _record_held(table: Table, seat: Seat, cards: Cards) -> None:
    while cards:
        for _ in range(table.hands[seat].copies[first(cards)]):
            record_event(table, EventKind.HOLDS, seat, first(cards), 0)
        cards = rest(cards)


@kernel
def record_next(table: Table) -> None:
    record_event(table, EventKind.NEXT, table.to_play, table.backwards, table.pending)


@cold_kernel
def record_hands(table: Table) -> None:
    for seat in range(table.players):
        for place in range(list_hand(table, table.hands[seat], table.spare_pile, 0)):
            record_piece(table, EventKind.DEALT, seat, table.spare_pile[place], 0)
            record_size(table, place + 1)


@cold_kernel
def _write_event(table: Table, kind: int, seat: Seat, card: Card, number: int, back: Card) -> None:
    place = table.event_count - table.first_event
    table.event_count += 1
    if 0 <= place < EVENT_WINDOW:
        event = table.events[place]
        event.kind, event.seat, event.card, event.number, event.back = kind, seat, card, number, back
        event.turn, event.side = table.counts.turns, table.side_up
        if seat != NOBODY:
            event.hand_size, event.player = table.hands[seat].size, table.player_at[seat]
