"""Pieces of card: what they show on the side in play, and how they go into and out of a hand."""

from unosim.engine.compiler.bits import first, only_card, rarely, rest, select
from unosim.engine.compiler.kernels import cold_kernel, false_if_one_sided, hot_kernel, kernel
from unosim.engine.table.layout import Hand, Pile, Table, has_jumps
from unosim.engine.table.rng import random_below
from unosim.engine.table.side import SideRecord
from unosim.engine.table.sizes import NO_CARD, Card, Cards, Piece, Seats


@false_if_one_sided
def is_two_sided(table: Table) -> bool:
    return len(table.sides) > 1


@kernel
def side_number(table: Table) -> int:
    return table.side_up if is_two_sided(table) else 0


@kernel
def side_in_play(table: Table) -> SideRecord:
    return table.sides[side_number(table)]


@kernel
def face_of(table: Table, piece: Piece) -> Card:
    """In a two-sided deck each piece has a number of its own. In any other, a piece is just its kind."""
    return table.faces[table.side_up][piece] if is_two_sided(table) else piece


@kernel
def back_of(table: Table, piece: Piece) -> Card:
    return table.faces[table.side_up ^ 1][piece] if is_two_sided(table) else NO_CARD


@kernel
def add_card(table: Table, hand: Hand, piece: Piece) -> Card:
    card = face_of(table, piece)
    if has_jumps(table):
        hand.twice |= hand.cards & only_card(card)
        table.in_hands[card] += 1
    hand.cards |= only_card(card)
    hand.copies[card] += 1
    hand.size += 1
    hand.by_colour += side_in_play(table).one_of[card]
    if is_two_sided(table):
        table.next_piece[piece] = hand.first_piece[card]
        hand.first_piece[card] = piece
    return card


@kernel
def remove_card(table: Table, hand: Hand, card: Card) -> Piece:
    left = hand.copies[card] - 1
    hand.copies[card] = left
    hand.cards ^= select(left == 0, only_card(card), 0)
    if has_jumps(table):
        hand.twice ^= select(left == 1, only_card(card), 0)
        table.in_hands[card] -= 1
    hand.size -= 1
    hand.by_colour -= side_in_play(table).one_of[card]
    return _remove_piece(table, hand, card, left) if is_two_sided(table) else card


@kernel
def _remove_piece(table: Table, hand: Hand, card: Card, others: int) -> Piece:
    """A seat does not see its own backs, so of cards with the same face each is as likely as another."""
    piece, steps = hand.first_piece[card], random_below(table, others + 1)
    if steps == 0:
        hand.first_piece[card] = table.next_piece[piece]
        return piece
    for _ in range(steps):
        before, piece = piece, table.next_piece[piece]
    table.next_piece[before] = table.next_piece[piece]
    return piece


@hot_kernel
def list_hand(table: Table, hand: Hand, pile: Pile, size: int) -> int:
    """Write the hand's pieces onto a pile of this size. Returns the new size."""
    cards = hand.cards
    while cards:
        card, copies = first(cards), hand.copies[first(cards)]
        piece = hand.first_piece[card] if is_two_sided(table) else card
        pile[size] = piece
        pile[size + 1] = piece = _next_copy(table, piece)  # if there is none, this is written over or left out
        if rarely(copies > 2):
            for place in range(size + 2, size + copies):
                pile[place] = piece = _next_copy(table, piece)
        cards, size = rest(cards), size + copies
    return size


@kernel
def _next_copy(table: Table, piece: Piece) -> Piece:
    return table.next_piece[piece] if is_two_sided(table) else piece


@kernel
def holders(table: Table, seats: Seats, cards: Cards) -> Seats:
    """Return those of the seats that hold any of the cards."""
    found = 0
    for seat in range(table.players - 1, -1, -1):
        found = 2 * found + (table.hands[seat].cards & cards != 0)
    return found & seats


@kernel
def copies_among(hand: Hand, cards: Cards) -> int:
    copies = 0
    while cards:
        copies += hand.copies[first(cards)]
        cards = rest(cards)
    return copies


@cold_kernel
def pull_at_random(table: Table, hand: Hand, among: Cards) -> Card:
    """Pick one of the held cards `among` these kinds. Unlike in `pick`, every copy has its own chance."""
    place = random_below(table, copies_among(hand, among))
    while place >= hand.copies[first(among)]:
        place -= hand.copies[first(among)]
        among = rest(among)
    return first(among)
