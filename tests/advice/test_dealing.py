"""The deals agree with all that the seat knows, and are otherwise uniform: held against every deal of tiny decks."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest
from scipy import stats

from tests.advice.positions import dealt_tables, faces_in, fits, job_at
from tests.engine.random_jobs import job_of
from unosim.advice.knowledge import Knowledge
from unosim.advice.position import Position, Seen
from unosim.advice.replayed import sample_deals
from unosim.advice.start import Move
from unosim.engine.game.start import clear_table
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE
from unosim.engine.table.deck_setup import pieces_of
from unosim.reporting.replay.open_table import OpenTable
from unosim.run.chunk import WatchedGame, table_for

NO_ACTIONS = {"skip": 0, "reverse": 0, "draw2": 0, "wild4": 0}
DEALS = 1500


def tiny(**deck):
    return {"extends": "official", "deal": {"cards": 1}, "deck": NO_ACTIONS | deck}


def outcome(cards, dealt):
    """What each holder has, in no order."""
    return tuple(sorted((card.holder, faces) for card, faces in zip(cards, dealt, strict=True)))


def every_deal(deck, side, cards):
    """For each pairing of the loose faces, and each way to fill the slots."""
    fronts, backs = pieces_of(deck)
    printed, found = len(deck.pairs), Counter()
    for loose in permutations(backs[printed:]):
        pieces = list(zip(fronts, [*backs[:printed], *loose] or [None] * deck.size, strict=True))
        pieces = [piece[::-1] for piece in pieces] if side else pieces
        found.update(
            outcome(cards, dealt) for dealt in permutations(pieces, len(cards)) if all(map(fits, cards, dealt))
        )
    return found


def assert_dealt_as_often_as(job, weights):
    holders = {card.holder for card in job.start.position.cards}
    seen = Counter(
        tuple(sorted((holder, faces) for holder in holders for faces in faces_in(table, holder)))
        for table in dealt_tables(job, DEALS)
    )
    assert len(weights) > 2
    assert set(seen) <= set(weights)
    expected = [DEALS * weight / sum(weights.values()) for weight in weights.values()]
    assert stats.chisquare([seen[deal] for deal in weights], expected).pvalue > 0.001


@pytest.mark.parametrize(
    ("others", "lacks"),
    [("2,1", None), ("2,2", "1=red,2=yellow"), ("2,2,1", "1=red, 2=green, 3=red,yellow"), ("3,2", "1=yellow,2=red")],
)
def test_hands_that_lack_colours(others, lacks):
    rules = tiny(colours=3, highest_number=1, zero=0, number=2, wild=2)
    job = job_at(rules, hand="red 1", top="green 1", others=others, lacks=lacks)
    assert_dealt_as_often_as(job, every_deal(job.rule_set.rules.deck, 0, job.start.position.cards))


PAIRS = ["red 0 / red 1", "red 1 / red 1", "red 1 / yellow 0", "yellow 0 / yellow 1", "yellow 1 / red 0"]


@pytest.mark.parametrize(("printed", "side"), [(5, 0), (0, 0), (2, 0), (3, 1), (1, 1)])
def test_faces_known_on_either_side(printed, side):
    """Red 0, red 1, yellow 0 and yellow 1 are the kinds 0 to 3 of both sides."""
    rules = tiny(colours=2, highest_number=1, zero=1, number=2, wild=0)
    rules["back"] = {"zero": 1, "number": 2, "colour_names": ["red", "yellow"], "pairs": PAIRS[:printed]}
    job = job_of(rules, "casual", 2)
    cards = (Seen(0, face=1), Seen(1, back=1), Seen(SET_ASIDE, back=3), Seen(DISCARDS, face=3))
    table = table_for(job)
    clear_table(table)
    table.side_up = side
    position, game = Position.at(job.rule_set.rules.deck, table, cards), WatchedGame(job, 0)
    deals = sample_deals(game, position, Knowledge(0, OpenTable(job.rule_set.rules, 2)), 200_000)
    job = replace(job, start=Move(replace(position, deals=deals)))
    assert_dealt_as_often_as(job, every_deal(job.rule_set.rules.deck, side, cards))


@pytest.mark.parametrize("field", ["casual", "random", "aggressive"])
def test_a_hand_is_as_likely_as_its_script_is_to_lay_the_wild4(field):
    rules = tiny(colours=2, highest_number=2, zero=1, number=1, wild=1, wild4=1)
    position = {"hand": "yellow 0", "top": "wild4", "colour": "yellow", "previous_colour": "red", "others": 2}
    job = job_at(rules, field=field, **position)
    kinds, weights = job.rule_set.rules.deck.sides[0].kinds, {}
    for deal, count in every_deal(job.rule_set.rules.deck, 0, job.start.position.cards).items():
        hand = [kinds[face] for holder, (face, _) in deal if holder == 1]
        reds, wilds = sum(kind.colour == 0 for kind in hand), sum(kind.card.black for kind in hand)
        chance = {"casual": (reds == 0) / (1 + wilds), "random": 1 / (1 + reds + wilds), "aggressive": 1}[field]
        weights |= {deal: count * chance} if chance else {}
    assert_dealt_as_often_as(job, weights)
    reds = sum(1 << place for place, kind in enumerate(kinds) if kind.colour == 0)
    assert all(bool(table.bluffers) == bool(table.hands[1].cards & reds) for table in dealt_tables(job, 50))
