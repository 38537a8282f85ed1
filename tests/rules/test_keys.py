import json
import subprocess
import sys

import pytest

from tests.key_values import values_to_try
from unosim.errors import InputError, RulesConflict
from unosim.rules.expression import parse_rules
from unosim.rules.keys import KEYS, OFF_VALUES, Rules, SumJump
from unosim.rules.values import Key
from unosim.strategy.lineup import why_not_seated


def rules_of(expression: str) -> Rules:
    return parse_rules(expression).rules


def test_rules_survive_json() -> None:
    rules = rules_of("official+sum-jump+partners")
    again = Rules.from_keys(json.loads(json.dumps(rules.by_key())))
    assert (again, hash(again)) == (rules, hash(rules))
    assert again.jump_sum is SumJump.SAME_COLOUR
    assert rules.by_key()["jump.sum"] == "same-colour"


def test_a_key_that_is_left_out_is_off_or_else_missed() -> None:
    keys = rules_of("official+draw.limit=3").by_key()
    del keys["draw.limit"], keys["deck.colour_names"]
    assert Rules.from_keys(keys) == rules_of("official")
    del keys["deal.cards"]
    with pytest.raises(InputError, match=r"deal\.cards"):
        Rules.from_keys(keys)


@pytest.mark.parametrize("cards", [0, 54, 250])
def test_invalid_rules_cannot_be_built(cards: int) -> None:
    with pytest.raises(InputError, match=r"deal\.cards"):
        rules_of("tang").with_keys({"deal.cards": cards})


def test_each_row_holds_together() -> None:
    for name, key in KEYS.items():
        assert [key.read(value) for value in values_to_try(name)] == list(values_to_try(name))
        assert name not in OFF_VALUES or key.read(key.off) == key.off
        assert bool(key.topic) >= bool(key.says)
        assert isinstance(key.says, str) or key.says.keys() <= key.choices.keys()
        for needed, _, value in (need.partition("=") for need in key.needs):
            assert KEYS[needed].read(value) == value if value else needed in OFF_VALUES


def test_the_bases_differ_in_just_these_keys() -> None:
    tang, official = rules_of("tang").by_key(), rules_of("official").by_key()
    assert {key: (tang[key], official[key]) for key in KEYS if tang[key] != official[key]} == {
        "start.card": ("dealer", "official"),
        "start.wild4": ("play", "reinsert"),
        "stack.draw2": (True, False),
        "stack.wild4": (True, False),
        "stack.deflect": (True, False),
        "penalty.then_colour_only": (True, False),
        "wild4.restriction": ("none", "challenge"),
        "play.two_player_reverse_skips": (False, True),
        "score.partner_hands": (True, False),
        "match.dealer": ("winner", "rotate"),
        "fines.false_uno": (2, 0),
        "fines.wrong_card_after_draw": (3, 0),
        "fines.advice": (4, 0),
    }


@pytest.mark.parametrize("key", [key for key in KEYS.values() if key.kind is int], ids=lambda key: key.name)
def test_a_number_out_of_range_is_no_conflict(key: Key) -> None:
    for value in (key.low - 1, key.high + 1):
        with pytest.raises(InputError, match=f"`{key.name}` must be a whole number") as refusal:
            parse_rules(f"{key.name}={value}")
        assert not isinstance(refusal.value, RulesConflict)


@pytest.mark.parametrize(
    ("allowed", "refused", "cause"),
    [
        ("deck.wild=396", "deck.wild=397", "501 cards"),
        ("deal.cards=53", "deal.cards=54", "need 109 cards"),
        ("teams.size=5+deal.cards=10", "teams.size=5+deal.cards=11", "two teams"),
        ("deck.number=0+finish-on-number", "deck.number=0+deck.zero=0+finish-on-number", "needs number cards"),
        ("deck.zero=0+start.card=number", "deck.number=0+deck.zero=0+start.card=number", "needs number cards"),
    ],
)
def test_keys_are_checked_together(allowed: str, refused: str, cause: str) -> None:
    parse_rules(allowed)
    with pytest.raises(RulesConflict, match=cause):
        parse_rules(refused)


def test_only_the_final_rules_are_checked_together() -> None:
    assert rules_of("deal.cards=60+deck.copies=2").deal_cards == 60


def test_the_standard_deck() -> None:
    [side] = rules_of("official").deck.sides
    assert side.size == 108
    assert sum(kind.copies * kind.card.points for kind in side.kinds) == 1240


def test_the_blank_cards_of_the_larger_deck_score_40() -> None:
    [side] = rules_of("official+deck-112").deck.sides
    wilds = [(kind.copies, kind.card.points) for kind in side.kinds if kind.card.black and not kind.card.does]
    assert (side.size, wilds) == (112, [(4, 50), (3, 40)])


def test_the_ace_of_crazy_eights_keeps_its_id() -> None:
    ace = rules_of("crazy-eights").deck.cards["1"]
    assert (ace.name, ace.points) == ("Ace", 1)


def test_an_odd_deck() -> None:
    rules = rules_of(
        "deck.colours=1+deck.highest_number=2+deck.zero=3+deck.skip=0+deck.reverse=0+deck.draw2=1"
        "+deck.wild=5+deck.wild4=0+deck.swap_hands=1+deck.copies=2+score.special=7"
    )
    found = [(kind.card.id, kind.copies, kind.card.points) for kind in rules.deck.sides[0].kinds]
    assert found == [("0", 6, 0), ("1", 4, 1), ("2", 4, 2), ("draw2", 2, 20), ("wild", 10, 50), ("swap_hands", 2, 7)]


@pytest.mark.parametrize(
    ("expression", "seated"),
    [
        ("tang", [2, 3, 4, 5, 6, 7, 8, 9, 10]),
        ("partners", [4, 6, 8, 10]),
        ("teams.size=3", [6, 9]),
        ("deal.cards=27", [2, 3]),
    ],
)
def test_player_counts(expression: str, seated: list[int]) -> None:
    assert [n for n in range(12) if why_not_seated(rules_of(expression), n) is None] == seated


def test_rules_load_no_numerical_library() -> None:
    code = (
        "import sys, unosim.rules.expression, unosim.reporting.rulebook;"
        "print({'numba', 'numpy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
