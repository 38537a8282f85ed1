"""Positions as people type them, and those that cannot be."""

import re

import pytest

import unosim
from tests.advice.fuzz import advise_at_random
from tests.advice.positions import dealt_tables, faces_in, holds_the_whole_deck, job_at
from unosim.advice.card_names import CardNames, id_of
from unosim.engine.positions.layout import DISCARDS
from unosim.rules.expression import parse_rules

USUAL = {"hand": "red 5, blue 7", "top": "red 7", "others": "3"}
FACING_WILD4 = {"top": "wild4", "colour": "red", "pending": 4}


def moves(rules, **position):
    return set(unosim.advise(rules, games=2, **USUAL | position).summary()["move"])


@pytest.mark.parametrize(
    ("rules", "typed", "cards"),
    [
        ("official", "R5,b+2 , GREEN Skip;+4", "red 5, blue draw2, green skip, wild4"),
        (
            "official",
            "red 5 blue +2 wild4 y0 Wild g reverse",
            "red 5, blue draw2, wild4, yellow 0, wild, green reverse",
        ),
        (
            "official",
            "Wild Draw Four, wild +4, w, blue draw two and ｒｅｄ　５,",
            "wild4, wild4, wild, blue draw2, red 5",
        ),
        ("official", ["red 5", "5 red, rs"], "red 5, red 5, red skip"),
        (
            "no-mercy",
            "red Discard All +10 blue +4 wild color roulette",
            "red discard_all, wild10, blue draw4, roulette",
        ),
        ("crazy-eights", "8, King of Hearts, s7, club 9", "wild, hearts king, spades 7, clubs nine"),
        ("crazy-eights", "8 of hearts, 10h, Kh", "wild, hearts ten, hearts king"),
        ("crazy-eights", "ace of spades, Ah, hearts 1", "spades 1, hearts 1, hearts 1"),
        ("no-mercy", "wild reverse +4, Wild Reverse Draw Four", "wild_reverse4, wild_reverse4"),
        ("mau-mau", "hearts 7, jack, spades skip", "hearts draw2, wild, spades skip"),
    ],
)
def test_spellings(rules, typed, cards):
    side = parse_rules(rules).rules.deck.sides[0]
    assert ", ".join(id_of(side, card) for card in CardNames(side).cards("hand", typed)) == cards


@pytest.mark.parametrize("rules", ["official", "no-mercy", "flip", "all-wild", "crazy-eights", "mau-mau"])
def test_every_id_and_name_is_read(rules):
    for side in parse_rules(rules).rules.deck.sides:
        places, names = list(range(len(side.kinds))), CardNames(side)
        assert names.cards("hand", [id_of(side, place) for place in places]) == places
        assert names.cards("hand", [side.name_of(place).upper() for place in places]) == places


@pytest.mark.parametrize(
    ("rules", "position", "expected"),
    [
        ("official", {}, {"red 5", "blue 7", "draw"}),
        ("official+forced-play", {}, {"red 5", "blue 7"}),
        ("official+forced-play", {"top": "green 1"}, {"draw"}),
        ("official", FACING_WILD4, {"draw"}),
        ("official", {"top": "blue wild"}, {"blue 7", "draw"}),
        ("official", {"top": "+4 Red"}, {"red 5", "draw"}),
        ("official", FACING_WILD4 | {"previous_colour": "blue"}, {"draw", "challenge"}),
        ("official+wild4.restriction=enforced", FACING_WILD4 | {"previous_colour": "blue"}, {"draw"}),
        ("official+wild4.restriction=enforced", {"hand": "red 5, +4"}, {"red 5", "draw"}),
        ("official+stacking", {"hand": "red 5, blue +2", "top": "red +2", "pending": 6}, {"blue draw2", "draw"}),
        ("no-mercy", {"hand": "roulette, blue 1"}, {"roulette"}),
        ("no-mercy", {"top": "roulette", "pending": 1}, {"draw"}),
        ("no-mercy", {"hand": "red +2, red +4", "top": "blue +4", "pending": 6}, {"red draw4", "draw"}),
        ("all-wild", {"hand": "wild, wild skip", "top": "wild"}, {"wild", "wild_skip", "draw"}),
        ("flip", {"hand": "pink 3, teal flip", "top": "teal 5"}, {"teal flip", "draw"}),
        (
            "flip",
            {"hand": "teal 1", "top": "wild draw colour", "colour": "pink", "previous_colour": "t"},
            {"draw", "challenge"},
        ),
        ("official", {"top": None}, {"any"}),
    ],
)
def test_the_moves(rules, position, expected):
    assert moves(rules, **position) == expected


@pytest.mark.parametrize(
    ("rules", "position", "cause"),
    [
        ("official", {"hand": "+4,+4,+4", "gone": "+4 +4"}, r"5 of `\+4`, and the deck has only 4"),
        ("official", {"hand": "red 5, wild10"}, "`wild10`, which is no card of this deck"),
        ("official", {"hand": "red skp"}, "Did you mean `red Skip`"),
        ("crazy-eights", {"hand": "hearts 1-0", "top": "clubs 2"}, "no card of this deck"),
        ("official", {"hand": "skip"}, "needs its colour"),
        ("official", {"hand": "red 5 wild +4"}, "Put commas"),
        ("official", {"hand": ""}, "names no card"),
        ("official", {"hand": None}, "Give a position"),
        ("official", {"top": "red 7, red 8"}, "one card"),
        ("official", {"others": "60,46"}, "take 109 cards, and the deck has only 108"),
        ("official", {"others": "3,0"}, "`others` must be a whole number from 1"),
        ("official", {"others": [1] * 10}, "1 to 9 other hands"),
        ("official", {"others": None}, "Give `others`"),
        ("official", {"players": 4}, "a table of 2"),
        ("official", {"pending": 2}, "part of no penalty"),
        ("official", {"top": "red +2", "pending": 4}, "comes to 2"),
        ("official+stacking", {"top": "red +2", "pending": 3}, "comes to 2, 4"),
        ("official+stacking", FACING_WILD4 | {"hand": "+4, +4", "pending": 400}, "cannot be 400"),
        ("official", {"top": "wild"}, "is black, so give the `colour`"),
        ("official", {"colour": "blue"}, "named for a black card"),
        ("official", {"top": "wild", "colour": "pink"}, "must be red, yellow, green or blue"),
        ("official", {"previous_colour": "blue"}, "the top card is `red 7`"),
        ("official", {"lacks": "2=blue"}, "count from 1 to 1"),
        ("official", {"lacks": "blue"}, "like `1=blue`"),
        ("official", {"others": 9, "lacks": {1: ["r", "y", "g", "b"]}}, "Too few"),
        ("official", {"others": "5,5", "lacks": "1=r,y,g,b 2=r,y,g,b"}, "Too few"),
        ("official", {"top": None, "gone": "red 1"}, "just dealt"),
        ("official", {"turn": 3}, "from a replay"),
        ("official+teams.size=2", {"others": "3,3"}, "teams of 2"),
        ("no-mercy", {"others": 25}, "knocked out"),
        ("flip", {"hand": "pink 3, pink 4"}, "`red 7`.*of one side"),
        ("flip", {"hand": "p3", "top": "pink 1"}, "could be `pink 3` or `purple 3`"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(rules, position, cause):
    with pytest.raises(unosim.InputError, match=cause):
        moves(rules, **position)


def test_a_turn_must_be_one_of_the_game():
    with pytest.raises(unosim.InputError, match="ends with turn"):
        unosim.advise("official", game=1, turn=5000)
    with pytest.raises(unosim.InputError, match="Give the `turn`"):
        unosim.advise("official", game=1)


def test_the_first_card_gone_is_at_the_bottom_of_a_two_sided_pile():
    job = job_at("flip", hand="teal 1", top="pink 3", gone="orange 9, pink 5", others=2)
    deck = job.rule_set.rules.deck
    for table in dealt_tables(job, 5):
        assert [deck.sides[1].name_of(face) for face, _ in faces_in(table, DISCARDS)] == [
            "orange 9",
            "pink 5",
            "pink 3",
        ]
        assert holds_the_whole_deck(table, deck)


def test_cards_go_by_their_decks_own_names_and_rows_keep_their_ids(unosim_cli):
    position = {"hand": "7 of hearts, jack", "top": "king of hearts", "others": "3", "games": "50"}
    said = unosim_cli("advise", "mau-mau", *(f"--{name}={value}" for name, value in position.items())).stdout
    advice = unosim.advise("mau-mau", **position)
    for text in (said, repr(advice)):
        assert "hearts 7" in text
        assert "Jack clubs" in text
        assert not re.search("draw2|wild", text, re.IGNORECASE)
    assert {"hearts draw2", "wild clubs"} < set(advice.summary()["move"])


def test_a_hand_from_which_the_script_would_hardly_ever_lay_the_card_is_taken_to_be_honest():
    claims = [
        job_at("official", **USUAL | FACING_WILD4 | {"others": size, "previous_colour": "blue"}).start.position.claims
        for size in (4, 40)
    ]
    assert [claim.follows_script for [claim] in claims] == [True, False]


def test_without_the_previous_colour_challenge_is_left_out_with_a_notice(caplog):
    moves("official", **FACING_WILD4)
    assert "`challenge` is left out" in caplog.text


@pytest.mark.slow
def test_random_positions_are_refused_or_dealt_in_full():
    assert 8 < advise_at_random(range(50)) < 47
