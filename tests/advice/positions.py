"""Jobs that start from a position, and their deals."""

from collections import Counter

import unosim
from unosim.engine.positions.dealing import deal_position
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE
from unosim.engine.table.deck_setup import pieces_of
from unosim.engine.table.faces import back_of, face_of
from unosim.engine.table.hands import list_hand
from unosim.engine.table.rng import start_stream, substream
from unosim.results.classes import record_of
from unosim.run.chunk import table_for

STOCK = -1


def job_at(rules, **position):
    return record_of(unosim.advise(rules, games=1, threads=1, **position)).plan.jobs[0]


def dealt_tables(job, count):
    """The same table each time. Kernels that are not compiled cannot pass the end of an array unnoticed."""
    table = table_for(job)
    for number in range(count):
        start_stream(table, substream(0, number))
        deal_position(table)
        yield table


def faces_in(table, holder):
    piles = {
        STOCK: (table.stock, table.stock_size),
        DISCARDS: (table.discards, table.discard_size),
        SET_ASIDE: (table.set_aside, table.set_aside_size),
    }
    pile, size = piles.get(holder) or (table.spare_pile, list_hand(table, table.hands[holder], table.spare_pile, 0))
    return [(face_of(table, piece), back_of(table, piece) if len(table.sides) > 1 else None) for piece in pile[:size]]


def fits(card, faces):
    face, back = faces
    return card.face in (None, face) and card.back in (None, back) and not (card.is_not >> face) & 1


def holds_the_whole_deck(table, deck):
    cards = [
        faces for holder in (STOCK, DISCARDS, SET_ASIDE, *range(table.players)) for faces in faces_in(table, holder)
    ]
    cards = [faces[::-1] for faces in cards] if table.side_up else cards
    fronts, backs = pieces_of(deck)
    has_faces = sorted(front for front, _ in cards) == sorted(fronts)
    has_backs = sorted(back for _, back in cards if back is not None) == sorted(backs)
    return has_faces and has_backs and Counter(deck.pairs) <= Counter(cards)
