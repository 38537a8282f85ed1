"""Cards going into and out of a hand."""

from typing import Any

from llvmlite import ir

from unosim.cards import KINDS, Card, Cards
from unosim.engine.bits import either, first, only, rest, wide
from unosim.engine.chance import below
from unosim.engine.compiling import emit_zeros, field_pointer, instruction, kernel, kernel_apart
from unosim.engine.kinds import one_of
from unosim.engine.records import bytes_of
from unosim.engine.table import Hand, Seats, Table


@instruction(emit_zeros)
def clear_hand(hand: Hand) -> None:
    bytes_of(hand).fill(0)


@kernel
def add_card(hand: Hand, card: Card) -> None:
    hand.cards |= only(card)
    hand.size += 1
    hand.by_colour += one_of(card)
    hand.copies[card] += 1


@kernel
def remove_card(hand: Hand, card: Card) -> None:
    left = wide(hand.copies[card]) - 1
    hand.copies[card] = left
    hand.cards ^= either(left == 0, only(card), 0)
    hand.size -= 1
    hand.by_colour -= one_of(card)


@kernel
def holders(table: Table, seats: Seats, cards: Cards) -> Seats:
    """Those of the seats that hold any of the cards."""
    found = 0
    while seats:
        found |= either(table.hands[first(seats)].cards & cards != 0, only(first(seats)), 0)
        seats = rest(seats)
    return found


def _emit_held_twice(_: Any, builder: Any, hand: Any) -> Any:
    vector = ir.VectorType(ir.IntType(16), KINDS)
    copies = builder.load(field_pointer(builder, hand, Hand, "copies", vector), align=2)
    return builder.bitcast(builder.icmp_unsigned(">", copies, vector([1] * KINDS)), ir.IntType(KINDS))


@instruction(_emit_held_twice)
def held_twice(hand: Hand) -> Cards:
    return sum(only(card) for card in range(KINDS) if hand.copies[card] > 1)


@kernel
def points_in(table: Table, hand: Hand) -> int:
    points = 0
    for card in range(KINDS):
        points += wide(hand.copies[card]) * wide(table.points_of[card])
    return points


@kernel_apart
def pull_at_random(table: Table, hand: Hand, among: Cards) -> Card:
    """One of the held cards `among` these kinds. Unlike in `pick`, every copy has its own chance."""
    copies, cards = 0, among
    while cards:
        copies += wide(hand.copies[first(cards)])
        cards = rest(cards)
    place = below(table, copies)
    while place >= hand.copies[first(among)]:
        place -= wide(hand.copies[first(among)])
        among = rest(among)
    return first(among)
