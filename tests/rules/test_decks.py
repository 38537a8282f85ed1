"""From keys to a deck: counts, definitions, two sides and the editions."""

import json
import pickle
from collections import Counter
from dataclasses import replace

import pytest

from unosim.cards.effects import Action, Effect, Who
from unosim.rules import card_keys, deck_keys, keys
from unosim.rules.expression import parse_rules
from unosim.rules.keys import Rules
from unosim.rules.parts import bases

TAX = {"cards": {"tax": {"name": "The Tax", "black": True, "does": ["others draw 1", "skip"]}}, "deck": {"tax": 2}}


def rules_of(rules):
    return parse_rules(rules).rules


def copies(rules, side=0):
    faces = rules_of(rules).deck.sides[side]
    return {faces.name_of(place): kind.copies for place, kind in enumerate(faces.kinds)}


def by_id(side):
    return {card: sum(kind.copies for kind in side.kinds if kind.card.id == card) for card in side.cards}


def numbers(ids, count):
    return dict.fromkeys(ids, count)


def test_a_defined_card_is_in_the_deck():
    card = rules_of({"extends": "score.black=33", **TAX}).deck.cards["tax"]
    assert (card.name, card.black, card.points, card.restricted, card.may_finish) == ("The Tax", True, 33, False, True)
    assert card.does == (Effect(Action.DRAW, 1, Who.OTHERS), Effect(Action.SKIP, 1))
    assert copies(TAX)["The Tax"] == 2


def test_a_section_without_fields_is_a_plain_card(save):
    card = rules_of(save("ours.toml", "[cards.blank]\n[deck]\nblank = 1")).deck.cards["blank"]
    assert (card.name, card.is_plain, card.points) == ("blank", True, 20)


def test_a_bundled_card_changes_field_by_field():
    deck, usual = rules_of("cards.wild4.name=Big One+cards.7.points=special").deck, rules_of("tang").deck
    assert deck.cards["wild4"] == replace(usual.cards["wild4"], name="Big One")
    assert deck.cards["7"].points == 40


@pytest.mark.parametrize("order", [1, -1])
def test_the_narrowest_count_wins_in_any_order(order):
    settings = ["deck.number=1", "deck.7=3", "deck.red.number=4", "deck.red.7=5", "deck.blue.number=6", "deck.0=2"]
    found = copies("+".join([*settings[::order], "deck.copies=2"]))
    expected = {"green 1": 1, "green 7": 3, "red 1": 4, "red 7": 5, "blue 7": 6, "red 0": 2, "red Skip": 2, "Wild": 4}
    assert {name: found[name] for name in expected} == {name: 2 * count for name, count in expected.items()}


def test_one_colour_and_numbers_beyond_the_highest():
    found = copies("official+deck.red.1=5+deck.blue.1=0")
    assert (sum(found.values()), found["red 1"], "blue 1" in found) == (109, 5, False)
    found = copies("deck.highest_number=3+deck.red.number=1+deck.9=2")
    assert (found["red 3"], "red 4" in found, found["red 9"]) == (1, False, 2)


def test_names_keep_their_case_and_keys_do_not():
    deck = {"colours": 2, "colour_names": ["Light Blue", "ROSE"], "light-blue": {"Skip": 7}}
    found = copies({"deck": deck, "Cards": {"SKIP": {"Name": "No Go"}}})
    assert (found["Light Blue No Go"], found["ROSE No Go"]) == (7, 2)


def test_a_base_drops_the_cards_of_earlier_parts():
    assert rules_of("flip+deck.shield=2+official").by_key() == rules_of("official").by_key()
    assert parse_rules("tang", on=parse_rules("mau-mau")).rules == rules_of("tang")


@pytest.mark.parametrize(
    ("name", "sides"),
    [
        (
            "no-mercy",
            [
                numbers("0123456789", 8)
                | {"skip": 12, "reverse": 12, "draw2": 12, "draw4": 8, "skip_everyone": 8, "discard_all": 12}
                | {"wild_reverse4": 8, "wild6": 4, "wild10": 4, "roulette": 8}
            ],
        ),
        (
            "flip",
            [
                numbers([*"123456789", "draw1", "skip", "reverse", "flip"], 8) | {"wild": 4, "wild_draw2": 4},
                numbers([*"123456789", "draw5", "skip_everyone", "reverse", "flip"], 8)
                | {"wild": 4, "wild_draw_colour": 4},
            ],
        ),
        (
            "all-wild",
            [
                {"wild": 54, "wild_reverse": 14, "wild_skip": 14, "wild_skip2": 6, "wild_draw2": 10}
                | {"wild4": 6, "targeted2": 4, "swap_hands": 4}
            ],
        ),
        ("crazy-eights", [numbers([*"1234567", "nine", "ten", "jack", "queen", "king", "wild"], 4)]),
        ("mau-mau", [numbers(["draw2", "skip", "nine", "ten", "queen", "king", "ace", "wild"], 4)]),
    ],
)
def test_the_cards_of_an_edition(name, sides):
    assert list(map(by_id, rules_of(name).deck.sides)) == sides
    assert parse_rules(name).notices == ()


def test_flip_prints_every_face_once_for_each_pack():
    deck = rules_of("flip+deck.copies=2").deck
    for side, faces in zip(deck.sides, zip(*deck.pairs, strict=True), strict=True):
        assert Counter(faces) == {place: kind.copies for place, kind in enumerate(side.kinds)}
    front, back = deck.pairs[0]
    assert (deck.sides[0].name_of(front), deck.sides[1].name_of(back)) == ("red 1", "pink 3")


def test_a_pair_whose_face_has_run_out_is_dropped():
    pairs = ["red 0 / red 1", "Red 0 / red 2", "wild / purple 1", "wild/blue 1"]
    rules = rules_of({"deck": {"flip": 1, "wild4": 0}, "back": {"number": 3, "pairs": pairs}})
    front, back = rules.deck.sides
    assert [(front.name_of(a), back.name_of(b)) for a, b in rules.deck.pairs] == [
        ("red 0", "red 1"),
        ("Wild", "blue 1"),
    ]
    assert rules.deck_keys.dropped_pairs == ("red 0 / red 2", "wild / purple 1")


@pytest.mark.parametrize("rules", [*(base.name for base in bases()), TAX, "deck.red.7=0+cards.wild.name=10"])
def test_keys_make_a_round_trip(rules):
    rules = rules_of(rules)
    again = Rules.from_keys(json.loads(json.dumps(rules.by_key())))
    assert (again, hash(again), again.by_key()) == (rules, hash(rules), rules.by_key())
    assert pickle.loads(pickle.dumps(rules)) == rules


def test_stored_definitions_outlast_a_change_to_the_bundled_cards(monkeypatch):
    rules = rules_of("flip")
    deck, stored = rules.deck, rules.by_key() | rules.definitions_by_key()
    edited = {card: it | {"name": "other", "may_finish": False} for card, it in card_keys.bundled_cards().items()}
    monkeypatch.setattr(deck_keys, "bundled_cards", lambda: edited)
    monkeypatch.setattr(keys, "shared_deck_keys", keys.shared_deck_keys.__wrapped__)
    assert Rules.from_keys(stored).deck == deck
    assert Rules.from_keys(rules.by_key()).deck != deck


def test_rules_are_equal_if_their_decks_are():
    assert rules_of("deck.7=2+deck.shield=0+cards.skip.name=Skip") == rules_of("tang")
    for other in ("deck.7=3", "cards.skip.name=Stop", "cards.skip.points=20", "cards.7.may_finish=false"):
        assert rules_of(other) != rules_of("tang")
    assert rules_of("tang").differences(rules_of("deck.7=3+deck.8=2")) == {"deck.7": (2, 3)}


@pytest.mark.parametrize(
    ("rules", "key", "value"),
    [
        ("tang", "deck.7", 2),
        ("tang", "deck.shield", 0),
        ("tang", "deck.red.0", 1),
        ("tang", "deck.red.number", 2),
        ("deck.7=3", "deck.red.number", None),
        ("tang", "cards.skip.points", 20),
        ("tang", "back.wild", None),
        ("flip", "back.pink.draw5", 2),
    ],
)
def test_the_value_of_a_key_that_is_not_set_leaves_the_deck_alone(rules, key, value):
    rules = rules_of(rules)
    assert rules.value(key) == value
    assert rules.with_keys({key: value}).deck == rules.deck
