"""The facts of a script's conditions at the table. Like the words, they read nothing that a seat cannot see."""

from unosim.cards.conditions import Fact
from unosim.engine.compiler.bits import count, has, only
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.table.colours import total
from unosim.engine.table.layout import Table
from unosim.engine.table.pieces import back_of, is_two_sided, list_hand
from unosim.engine.table.rng import random_below
from unosim.engine.table.seats import fewest_held, next_seat, opponents, previous_seat
from unosim.engine.table.sizes import Cards, Seat

BACK_FACTS = (1 << Fact.NEXT_BLACK_BACKS) | (1 << Fact.NEXT_PENALTY_BACKS)


@kernel
def read_facts(table: Table, seat: Seat, wanted: int) -> None:
    facts, hand = table.facts, table.hands[seat]
    facts[Fact.HAND] = hand.size
    facts[Fact.COLOURED_HAND] = total(hand.by_colour)
    facts[Fact.NEXT_HAND] = table.hands[next_seat(table, seat)].size
    if has(wanted, Fact.FEWEST_HAND):
        facts[Fact.FEWEST_HAND] = fewest_held(table, opponents(table, seat))
    if wanted >= only(Fact.PREVIOUS_HAND):  # most scripts read no others
        _read_other_facts(table, seat, wanted)


@cold_kernel
def _read_other_facts(table: Table, seat: Seat, wanted: int) -> None:
    facts, following, previous = table.facts, next_seat(table, seat), previous_seat(table, seat)
    facts[Fact.PREVIOUS_HAND] = table.hands[previous].size
    facts[Fact.PENDING] = table.pending if table.pending >= 0 else 1
    facts[Fact.PLAYERS] = count(table.seated)
    facts[Fact.NEXT_IS_PARTNER] = has(table.partners[seat], following)
    facts[Fact.PREVIOUS_IS_PARTNER] = has(table.partners[seat], previous)
    facts[Fact.ROOM] = table.knockout_at - table.hands[seat].size
    facts[Fact.NEXT_ROOM] = table.knockout_at - table.hands[following].size
    if has(wanted, Fact.PARTNER_HAND):
        facts[Fact.PARTNER_HAND] = fewest_held(table, table.partners[seat] & table.seated)
    if has(wanted, Fact.CHANCE):
        facts[Fact.CHANCE] = random_below(table, 100)
    if is_two_sided(table) and wanted & BACK_FACTS:
        backs = table.sides[table.side_up ^ 1]
        facts[Fact.NEXT_BLACK_BACKS] = backs_among(table, following, backs.black)
        facts[Fact.NEXT_PENALTY_BACKS] = backs_among(table, following, backs.penalising)


@kernel
def backs_among(table: Table, seat: Seat, cards: Cards) -> int:
    """Count the seat's cards that have one of these on their back."""
    found = 0
    for place in range(list_hand(table, table.hands[seat], table.seen_backs, 0)):
        found += has(cards, back_of(table, table.seen_backs[place]))
    return found
