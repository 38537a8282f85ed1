"""Sums: two or more number cards that add up to the number on top."""

from unosim.engine.compiler.bits import first, has, only, only_card, rarely, rest, select, word_at
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.game.laying import lay
from unosim.engine.table.events import Way, record_next
from unosim.engine.table.layout import Hand, Table
from unosim.engine.table.pieces import holders, side_in_play
from unosim.engine.table.rng import random_bits, scaled
from unosim.engine.table.seats import end_turn
from unosim.engine.table.side import NUMBERS
from unosim.engine.table.sizes import Card, Cards, Seat, Seats
from unosim.rules.keys import SumJump

TOTALS = (1 << NUMBERS) - 1  # a set of totals, from 0 to 9


@kernel
def number_of(table: Table, card: Card) -> int:
    return side_in_play(table).number[card]


@kernel
def _totals_of(table: Table, cards: Cards) -> int:
    """Return the totals that those of the top card's colour add up to with no number twice."""
    side, top = side_in_play(table), table.top
    colour = side.colour_number[top]
    start = first(side.colours[colour])
    return side.sums_of[colour][word_at(cards, start) & (word_at(side.summands[top], start) & TOTALS)]


@kernel
def might_have_sum(table: Table, seats: Seats) -> Seats:
    """Take a quick look, which is exact for one colour with no number twice and otherwise errs towards yes."""
    side, top = side_in_play(table), table.top
    if table.rules.jump_sum == SumJump.ANY_COLOUR:
        return holders(table, seats, side.summands[top])
    found = twice = 0
    for seat in range(table.players - 1, -1, -1):
        found = 2 * found + (_totals_of(table, table.hands[seat].cards) & only(side.number[top]))
        twice |= table.hands[seat].twice
    found >>= side.number[top]
    if rarely(twice & side.double_summands[top] != 0):
        found |= _hold_twice(table, side.double_summands[top])
    return found & seats


@cold_kernel
def _hold_twice(table: Table, cards: Cards) -> Seats:
    found = 0
    for seat in range(table.players):
        found |= select(table.hands[seat].twice & cards != 0, only(seat), 0)
    return found


@kernel
def has_sum(table: Table, hand: Hand, cards: Cards) -> bool:
    """Say whether these held cards make a sum that the rules let the seat jump in with."""
    target = number_of(table, table.top)
    if not table.rules.jump_sum_only_to_win and has(_totals_of(table, cards), target):
        return True
    of_one = of_several = whole = 0
    left = cards
    while left:
        number, copies = number_of(table, first(left)), hand.copies[first(left)]
        whole += number * copies
        for _ in range(min(copies, 9)):
            of_several |= ((of_one | of_several) << number) & TOTALS
            of_one |= only(number)
        left = rest(left)
    if table.rules.jump_sum_only_to_win and (cards != hand.cards or whole != target):
        return False
    return has(of_several, target)


@hot_kernel
def lay_sum(table: Table, seat: Seat, cards: Cards) -> None:
    """Lay one of the sums with the most cards, each distinct one as likely as another."""
    hand, due, zeros = table.hands[seat], number_of(table, table.top), cards & side_in_play(table).zeros
    kinds = whole = 0
    cards &= ~zeros
    while cards:
        kinds += 1
        table.spare_pile[kinds] = first(cards)
        whole += number_of(table, first(cards)) * hand.copies[first(cards)]
        cards = rest(cards)
    needs_all = whole == due
    if not needs_all:
        _count_sums(table, hand, kinds, due)
    table.sum_cards = table.colours = table.matches = 0
    for kind in range(kinds, 0, -1):
        card, bits = table.spare_pile[kind], random_bits(table)
        copies = hand.copies[card] if needs_all else _choose_copies(table, bits, kind, number_of(table, card), due)
        due -= copies * number_of(table, card)
        _lay_copies(table, seat, card, copies)
    while zeros:
        _lay_copies(table, seat, first(zeros), hand.copies[first(zeros)])
        zeros = rest(zeros)
    table.sum_ended_at = table.counts.cards_played
    end_turn(table, seat)
    record_next(table)


@cold_kernel
def _count_sums(table: Table, hand: Hand, kinds: int, target: int) -> None:
    """For the first k kinds in `spare_pile` and each total, find the most cards that make it, and in how many ways."""
    most, ways = table.most_in_sum, table.ways_to_sum
    for total in range(target + 1):
        most[0][total], ways[0][total] = 0, 1 if total == 0 else 0
    for kind in range(1, kinds + 1):
        card = table.spare_pile[kind]
        number = number_of(table, card)
        for total in range(target + 1):
            most[kind][total] = ways[kind][total] = 0
            copies = 0
            while copies <= hand.copies[card] and copies * number <= total:
                before = total - copies * number
                size = most[kind - 1][before] + copies
                if ways[kind - 1][before] and size >= most[kind][total]:
                    ways[kind][total] = ways[kind - 1][before] + (ways[kind][total] if size == most[kind][total] else 0)
                    most[kind][total] = size
                copies += 1


@kernel
def _choose_copies(table: Table, bits: int, kind: int, number: int, due: int) -> int:
    """Pick how many of this kind go into the sum, in proportion to the ways that the earlier kinds complete it."""
    way, copies = scaled(bits, table.ways_to_sum[kind][due]), 0
    while True:
        before = due - copies * number
        if table.most_in_sum[kind - 1][before] + copies == table.most_in_sum[kind][due]:
            way -= table.ways_to_sum[kind - 1][before]
        if way < 0:
            return copies
        copies += 1


@kernel
def _lay_copies(table: Table, seat: Seat, card: Card, copies: int) -> None:
    for _ in range(copies):
        lay(table, seat, card, Way.SUM)
        table.sum_cards |= only_card(card)
        table.colours |= side_in_play(table).colour_of[card]
        table.matches |= side_in_play(table).matches[card]
