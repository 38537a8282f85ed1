"""Jobs that start from a position, and their deals."""

from collections import Counter

import numpy as np

import unosim
from unosim.advice.position import Unseen
from unosim.engine.positions.dealing import deal_position
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE
from unosim.engine.table.deck_setup import pieces_of
from unosim.engine.table.pieces import back_of, face_of, list_hand
from unosim.engine.table.rng import start_stream, substream
from unosim.engine.tallies.sheet import BATCHES
from unosim.results.runs import record_of
from unosim.run.chunk import table_for

STOCK = -1


def job_at(rules, **position):
    return record_of(unosim.advise(rules, games=1, threads=1, **position)).plan.jobs[0]


def dealt_tables(job, count):
    """The same table each time. Kernels that are not compiled cannot pass the end of an array unnoticed."""
    table = table_for(job)
    for number in range(count):
        start_stream(table, substream(0, number))
        table.setting.batch = number % BATCHES
        deal_position(table)
        yield table


def dealt_faces(job, position, seat):
    """Give a row for each of a replay's deals, with the faces of one hand."""
    unseen = Unseen(position)
    deals = np.frombuffer(position.deals, np.uint8).reshape(-1, len(unseen.pool) * len(job.rule_set.rules.deck.sides))
    hidden = deals[:, [place for place, card in enumerate(unseen.unknown) if position.cards[card].holder == seat]]
    known = [card.face for card in position.held_by(seat) if unseen.is_known(card)]
    return np.hstack([hidden, np.tile(np.array(known, np.uint8), (len(deals), 1))])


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
