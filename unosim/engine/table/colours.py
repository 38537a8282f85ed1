"""Counts by colour. All of them share one word, so that one addition keeps them up."""

from unosim.cards.deck import MAX_COLOURS
from unosim.engine.compiler.bits import first, select
from unosim.engine.compiler.kernels import kernel
from unosim.engine.table.rng import times
from unosim.engine.table.side import SideRecord
from unosim.engine.table.sizes import ByColour, Cards

LANE_BITS = 10  # the top one is spare, since a deck has fewer than 512 cards
LANE = (1 << LANE_BITS) - 1
SPARE_BIT = LANE_BITS - 1
ONE_OF_EACH: ByColour = sum(1 << (LANE_BITS * colour) for colour in range(MAX_COLOURS))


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
