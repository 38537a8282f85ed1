"""Two-sided decks: pairing the faces, and turning everything over."""

from unosim.engine.compiler.bits import has
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import hot_kernel, kernel
from unosim.engine.game.matching import follow, name_colour_rarely
from unosim.engine.scripts.memory import forget_discards, remember_backs, remember_discard
from unosim.engine.table.events import EventKind, record_hands, record_piece
from unosim.engine.table.layout import Hand, Table, is_watched
from unosim.engine.table.pieces import add_card, face_of, list_hand, side_in_play
from unosim.engine.table.rng import random_below
from unosim.engine.table.sizes import Seat


@hot_kernel
def pair_loose_faces(table: Table) -> None:
    """The backs that no printed pair fixes go to their fronts at random."""
    backs = table.faces[1]
    for piece in range(table.printed_pairs, table.deck_size):
        other = table.printed_pairs + random_below(table, piece - table.printed_pairs + 1)
        backs[piece] = backs[other]
        backs[other] = table.backs[piece]


@hot_kernel
def flip(table: Table, seat: Seat) -> None:
    """The stock is in no order, so it needs no turning. `seat` names the colour of a black card that comes up."""
    table.side_up ^= 1
    table.just_flipped = True
    table.counts.flips += 1
    clear(table.in_hands)
    for holder in range(table.players):
        _turn_hand(table, table.hands[holder])
    discards, top_place = table.discards, table.discard_size - 1
    for place in range(table.discard_size >> 1):
        discards[place], discards[top_place - place] = discards[top_place - place], discards[place]
    table.top = face_of(table, discards[top_place])
    if table.remembers:
        forget_discards(table)  # nobody saw the backs of the cards that they laid themselves
        remember_discard(table, table.top)
        clear(table.last_colour)
    record_piece(table, EventKind.FLIPPED, seat, discards[top_place], 0)
    if is_watched(table):
        record_hands(table)
    if has(side_in_play(table).black, table.top):
        table.colours = 0
        name_colour_rarely(table, seat)
    else:
        follow(table, table.top)


@kernel
def _turn_hand(table: Table, hand: Hand) -> None:
    size = list_hand(table, hand, table.spare_pile, 0)
    clear(hand.copies)
    hand.cards = hand.twice = hand.size = hand.by_colour = 0
    hand.uncalled_pair = False
    for place in range(size):
        add_card(table, hand, table.spare_pile[place])
    if table.remembers:
        remember_backs(hand)
