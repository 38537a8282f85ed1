"""One side of the deck, as the tables that kernels read. `deck_setup.py` fills them from the cards' definitions.

Counts by colour share one word, so that one addition keeps them all up.
"""

import ctypes
from typing import Annotated, TypeAlias

from unosim.cards.deck import MAX_COLOURS
from unosim.cards.effects import MAX_NUMBER
from unosim.engine.compiler.bits import first, select, times
from unosim.engine.compiler.kernels import kernel
from unosim.engine.compiler.records import Array, Byte, Record, Short
from unosim.engine.table.sizes import COLOURS, KINDS, ByColour, Card, Cards

# In place of a number of cards, as a card's penalty and as the pending one.
UNTIL_COLOUR, ROULETTE = -1, -2

NUMBERS = 10
Totals: TypeAlias = Annotated[Array[Short], 1 << NUMBERS]
LANE_BITS = 10  # the top one is spare, since a deck has fewer than 512 cards
LANE = (1 << LANE_BITS) - 1
SPARE_BIT = LANE_BITS - 1
ONE_OF_EACH: ByColour = sum(1 << (LANE_BITS * colour) for colour in range(MAX_COLOURS))


class Symbol(Record):
    """How the cards of one id pass on the turn, whatever else happens."""

    reverses: Byte
    skips: Short
    plays_again: bool


class SideRecord(Record):
    # Sets of cards.
    black: Cards
    coloured: Cards
    plain: Cards
    sevens: Cards  # the plain ones
    zeros: Cards
    wilds: Cards  # black, with no effect
    penalising: Cards
    restricted: Cards
    always_guilty: Cards  # holding one makes a restricted card a bluff
    guilty_if_matching: Cards
    act_when_drawn: Cards
    special: Cards  # those whose effects the tables below cannot tell
    unusual: Cards  # black or special
    followed_up: Cards  # those after which more may happen, even if nobody can jump in
    jumpable: Cards  # by an identical card, or paired
    chain_enders: Cards
    flips: Cards
    may_come_back: Cards  # those whose Move can give their own player the next turn
    finishers: Cards  # those that may be laid as a seat's only card
    starters: Cards
    reinserted: Cards  # if they are turned up to start; other cards that may not start stay in the discards
    dealer_starts: Cards  # as start cards
    colour_marks: Cards  # one card of each colour; a colour with no cards has a place that no card takes
    all_colours: Cards
    head_start: ByColour  # how many fewer cards each colour has than the largest

    # By card.
    matches: Annotated[Array[Cards], KINDS]  # the cards that may follow it, before any colour is named
    colour_of: Annotated[Array[Cards], KINDS]
    one_of: Annotated[Array[ByColour], KINDS]
    penalty: Annotated[Array[Annotated[int, ctypes.c_int16]], KINDS]
    move: Annotated[Array[Byte], KINDS]  # a Move
    symbol: Annotated[Array[Byte], KINDS]
    number: Annotated[Array[Byte], KINDS]
    colour_number: Annotated[Array[Byte], KINDS]
    card_id: Annotated[Array[Byte], KINDS]  # its row in the counts of `worth`
    points: Annotated[Array[Short], KINDS]
    answers: Annotated[Array[Cards], KINDS]  # to a chain with it on top
    answers_in_colour: Annotated[Array[Cards], KINDS]  # likewise, if they have the colour that was named
    same_id: Annotated[Array[Cards], KINDS]
    same_symbol: Annotated[Array[Cards], KINDS]  # those that share one with it
    summands: Annotated[Array[Cards], KINDS]  # the cards that could be part of a sum on it
    double_summands: Annotated[Array[Cards], KINDS]  # twice
    symbol_copies: Annotated[Array[Short], KINDS]  # in the deck
    in_each_colour: Annotated[Array[Annotated[Array[Card], COLOURS]], KINDS]  # the cards with its symbol

    colours: Annotated[Array[Cards], COLOURS]
    penalties_up_to: Annotated[Array[Cards], MAX_NUMBER + 1]  # by N; without the cards that end chains
    sums_of: Annotated[Array[Totals], COLOURS]  # the totals that two or more make, by a set of the colour's first kinds
    symbols: Annotated[Array[Symbol], KINDS]


@kernel
def amount(counts: ByColour, colour: int) -> int:
    return (counts >> (LANE_BITS * colour)) & LANE


@kernel
def total(counts: ByColour) -> int:
    return amount(times(counts, ONE_OF_EACH), MAX_COLOURS - 1)


@kernel
def reaching(counts: ByColour, least: int) -> ByColour:
    """Give 1 for each colour whose count is at least this. Such a count, topped up, spills into the spare bit."""
    return ((counts + ONE_OF_EACH * ((1 << SPARE_BIT) - least)) >> SPARE_BIT) & ONE_OF_EACH


@kernel
def reversed_order(counts: ByColour) -> ByColour:
    """Return counts in which the lowest of these is the highest."""
    return counts ^ (ONE_OF_EACH * LANE)


@kernel
def without(side: SideRecord, counts: ByColour, colours: Cards) -> ByColour:
    """Set the counts of these colours to 0."""
    while colours:
        counts &= ~(side.one_of[first(colours)] * LANE)
        colours &= ~side.colour_of[first(colours)]
    return counts


@kernel
def whole_colours(side: SideRecord, cards: Cards) -> Cards:
    """Return every card of each colour that these cards have."""
    found = 0
    for colour in range(len(side.colours)):
        found |= select(cards & side.colours[colour] != 0, side.colours[colour], 0)
    return found


@kernel
def colours_with_most(side: SideRecord, counts: ByColour, tiebreak: ByColour, cards: Cards) -> Cards:
    """Among the colours of these cards, find those with the highest count, and then the highest `tiebreak`."""
    most = best = 0
    for colour in range(len(side.colours)):
        most = max(most, select(cards & side.colours[colour] != 0, _rank(counts, tiebreak, colour), 0))
    for colour in range(len(side.colours)):
        best |= select(_rank(counts, tiebreak, colour) == most, side.colours[colour], 0)
    return best


@kernel
def _rank(counts: ByColour, tiebreak: ByColour, colour: int) -> int:
    return (amount(counts, colour) << LANE_BITS) | amount(tiebreak, colour)
