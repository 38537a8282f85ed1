"""A position as kernels read it: where each card lies, and how the unseen ones are dealt."""

from enum import IntEnum
from typing import Annotated, TypeAlias

from unosim.cards.deck import MAX_KINDS
from unosim.engine.compiler.records import Array, Byte, Record, Short
from unosim.engine.table.sizes import NO_CARD, PILE, Card, Cards, Seat
from unosim.engine.tallies.counts import SEATS

DISCARDS, SET_ASIDE = SEATS, SEATS + 1  # in place of a seat, as the holder of a card
MAX_CLAIMS = 16
MAX_DEAL_BYTES = 1 << 23

Pool: TypeAlias = Annotated[Array[Short], PILE]
Limits: TypeAlias = Annotated[Array[int], MAX_KINDS]


class Choice(IntEnum):
    """In place of a card, as the move that a turn must make."""

    DRAW = NO_CARD  # which takes a pending penalty
    CHALLENGE = NO_CARD - 1
    ANY = NO_CARD - 2  # the script chooses


class CardSlot(Record):
    """The place of one card that is not in the stock."""

    piece: Short
    holder: Byte
    place: Short  # in a pile
    viewers: Short  # the seats that were shown it
    claims: Short  # the set of those that were made while it was in the claimant's hand
    lot: Short  # the one that it takes from in this deal


class Lot(Record):
    """A stretch of the pool. Every slot may take either any of it or none."""

    start: Short
    size: Short
    taken: Short
    keep_rates: Annotated[Array[int], PILE + 1]  # for each number taken


class Component(Record):
    """Slots that compete for some lots, and with no other slot. Both begin where those of the last component end."""

    slots_end: Short
    lots_end: Short


class ClaimRecord(Record):
    """A restricted card of the pending chain, and what its player faced."""

    seat: Seat
    card: Card
    top: Card
    colours: Cards
    matches: Cards
    pending: int
    last_penalty: int
    follows_script: bool  # only hands from which the seat's script lays the card are dealt


class Setting(Record):
    """Slots come in this order: those of the components, those that take any card, and those whose piece is known."""

    move: int  # a card or a Choice
    move_colour: Cards  # the colour that it names, if any
    free_slots: int  # where each kind of slot begins or ends
    known_slots: int
    slot_count: int
    component_count: int
    lot_count: int
    claim_count: int
    pool_size: int
    loose_count: int  # the backs that no printed pair ties to a piece
    deals_per_batch: int  # in `Table.deals`, where they are prepared before the games
    batch: int  # of the game in play
    failed_tries: int  # over all the games played
    slots: Annotated[Array[CardSlot], PILE]
    components: Annotated[Array[Component], MAX_KINDS]
    lots: Annotated[Array[Lot], MAX_KINDS]
    limits: Annotated[Array[Limits], PILE]  # each slot takes from the first lot whose limit is above a random number
    claims: Annotated[Array[ClaimRecord], MAX_CLAIMS]
    loose_backs: Pool
    pool: Pool
    shuffled: Pool  # the pool in this deal: what is taken from a lot moves to its end
