"""What each verb, word and fact does at a set-up table."""

import pytest

from tests.engine.tabletop import Tabletop
from unosim import Strategy

SEEDS = range(25)


def stories(rules, hands, top, turns=1, others="casual", **keys):
    """Everything that seat 1 may do on its last turn, over many seeds."""
    players = [Strategy("mine", **keys)] + [others] * hands.count("|")
    found = set()
    for seed in SEEDS:
        table = Tabletop(rules, hands, top, play=players, seed=seed)
        if turns > 1:
            table.turn(turns - 1)
        assert table.to_play == 1
        found.add(table.turn())
    return found


def played(line, hand, top="r5", rules="tang", others="g1 g2 | b1 b2 b3"):
    return {story.split(",")[0].split()[-1] for story in stories(rules, f"{hand} | {others}", top, play=[line])}


@pytest.mark.parametrize(
    ("word", "cards"),
    [
        ("any", "r0 r7 rS rR r+2 b5 W W4"),
        ("coloured", "r0 r7 rS rR r+2 b5"),
        ("black", "W W4"),
        ("number", "r0 r7 b5"),
        ("zero", "r0"),
        ("seven", "r7"),
        ("skip", "rS"),
        ("reverse", "rR"),
        ("draw2", "r+2"),
        ("wild", "W"),
        ("wild4", "W4"),
        ("action", "rS rR r+2"),
        ("penalty", "r+2 W4"),
        ("bluff", "W4"),
        ("same_colour", "r0 r7 rS rR r+2"),
        ("same_symbol", "b5"),
        ("longest_colour", "r0 r7 rS rR r+2"),
        ("shortest_colour", "b5"),
        ("most_points", "W W4"),
        ("linked", "r7"),
        ("pair", "rS"),
        ("scarce_colour", "r0 r7 rS rR r+2"),
        ("scarce_symbol", "r0"),
    ],
)
def test_prefer_keeps_the_cards_that_a_word_names(word, cards):
    assert played(f"prefer {word}", "r0 r7 rS*2 rR r+2 b5 g7 W W4") == set(cards.split())


def test_the_best_colour_is_among_the_cards_left_but_counted_over_the_hand():
    assert played("prefer longest_colour", "r1 r2 b5 b6 b7 g1 g2 g3 g4") == {"b5"}
    assert played("prefer longest_colour", "r1 r2 b5 b6 g1 g2 g3 W") == {"r1", "r2", "b5"}
    assert played("prefer shortest_colour", "r1*300 b5*150 g1", rules="tang") == {"b5"}


def test_each_card_of_a_sum_lends_its_symbol():
    for card in ("b2", "g3"):
        mine = Strategy("mine", play=["prefer same_symbol"])
        table = Tabletop("tang+sum-jump", f"r5 r9 {card} | y7 | r2 r3 y8", "b5", play=[mine, "casual", "casual"])
        assert table.turn(2).endswith(f"1 play {card}")


def test_prefer_and_avoid_never_leave_nothing():
    assert played("prefer skip", "r1 r2 b9") == played("avoid number", "r1 r2 b9") == {"r1", "r2"}
    assert played("prefer bluff", "W W4 b9") == {"W", "W4"}


def test_hold_draws_only_where_the_rules_let_it():
    hands = "W b9 | g1 g2"
    assert stories("tang", hands, "r5", play=["hold black"]) == {"1 draws y9"}
    assert stories("tang+forced-play", hands, "r5", play=["hold black"]) == {"1 play W, 1 names blue"}
    assert played("hold black", "W r1 b9", rules="tang+forced-play") == {"r1"}


@pytest.mark.parametrize(
    ("fact", "value"),
    [
        ("hand", 5),
        ("coloured_hand", 4),
        ("next_hand", 3),
        ("previous_hand", 6),
        ("fewest_hand", 3),
        ("partner_hand", 2),
        ("pending", 0),
        ("players", 4),
    ],
)
@pytest.mark.parametrize("sign", ["<", "<=", "==", "!=", ">=", ">"])
def test_a_condition_compares_a_fact(fact, value, sign):
    for number in (value, value + 1, max(0, value - 1)):
        mine = Strategy("mine", play=[f"prefer wild if {fact} {sign} {number}", "prefer number"])
        table = Tabletop("tang+partners", "r1 b1*3 W | g1*3 | g1*2 | g1*6", "r5", play=mine)
        assert table.turn().startswith("1 play W") == eval(f"{value} {sign} {number}")


def test_conditions_join_with_and_and_may_compare_two_facts():
    assert played("prefer skip if hand > next_hand and hand == previous_hand", "r1 rS b9") == {"rS"}
    assert played("prefer skip if hand > next_hand and hand < previous_hand", "r1 rS b9") == {"r1", "rS"}


def test_chance_is_rolled_for_each_decision():
    assert stories("tang", "r1 b2 | g1", "r5", play=["hold any if chance < 50"]) == {"1 draws y9", "1 play r1"}
    assert stories("tang", "r1 b2 | g1", "r5", play=["hold any if chance < 100"]) == {"1 draws y9"}


@pytest.mark.parametrize("word", ["next_lacks", "next_unlikely"])
def test_a_script_remembers_on_which_colour_the_next_seat_drew(word):
    assert stories(
        "tang", "r3 r1 b3 b2 | g7 g8", "r5", turns=3, play=["prefer linked if hand == 4", f"prefer {word}"]
    ) == {"1 play r1"}


def test_a_colour_is_named_by_the_same_words():
    hands = "W g1 g2 b1 | y1"
    assert stories("tang", hands, "r5", name_colour=["prefer same_colour"]) == {"1 play W, 1 names red"}
    assert stories("tang", hands, "r5", name_colour=["avoid longest_colour", "prefer longest_colour"]) == {
        "1 play W, 1 names blue"
    }


@pytest.mark.parametrize(
    ("word", "seats"),
    [
        ("next", "2"),
        ("previous", "4"),
        ("partner", "3"),
        ("opponent", "24"),
        ("fewest_cards", "34"),
        ("most_cards", "2"),
    ],
)
def test_a_target_is_chosen_by_seat_words(word, seats):
    found = stories("tang+partners+seven-zero", "r7 r1 | g1*5 | g1*2 | g1*2", "b7", target=[f"prefer {word}"])
    assert found == {f"1 play r7, 1 swaps with {seat}" for seat in seats}


def test_what_a_peek_showed_is_used():
    keys = {"wild": ["prefer peek"], "play": ["prefer wild", "avoid next_holds"]}
    assert stories("tang+wild-choices", "W r1 b3 g9 | r3 b8 g8", "r5", turns=3, **keys) == {"1 play r1"}


def test_what_a_swap_showed_is_used():
    found = stories("tang+seven-zero", "r7 r3 b8 | r1 b3 g9", "r5", turns=3, play=["prefer seven", "prefer next_holds"])
    assert found == {"1 play b3"}


def test_a_seat_gives_the_cards_that_its_script_picks():
    keys = {"wild": ["prefer swap"], "give": ["prefer most_points"]}
    [story] = stories("tang+wild-choices", "W b1 b2 b8 b9 gS | y1*4", "r5", **keys)
    assert [part for part in story.split(", ") if part.startswith("1 gives")] == [
        "1 gives gS",
        "1 gives b9",
        "1 gives b8",
    ]


def test_a_seat_seen_with_the_colour_is_a_suspect():
    bluffer = Strategy("bluffer", play=["prefer wild4"])
    keys = {"wild": ["prefer peek"], "challenge": ["hold any if hand > 9", "prefer suspect", "hold cleared"]}
    [story] = stories("official+wild-choices", "W g1 g2 | W4 r1 r2", "r5", turns=3, others=bluffer, **keys)
    assert story.startswith("1 challenges 2, 2 takes 4 for challenge")
    keys["challenge"] = ["hold suspect"]
    [story] = stories("official+wild-choices", "W g1 g2 | W4 r1 r2", "r5", turns=3, others=bluffer, **keys)
    assert story == "1 takes 4 for chain"


def test_a_seat_that_drew_on_the_colour_is_cleared():
    for word, start in (("cleared", "1 takes 4"), ("suspect", "1 challenges 2")):
        mine = Strategy("mine", challenge=[f"hold {word}"])
        table = Tabletop("official", "r1 g1 g2 | b7 b8", "r5", stock="W4*20", play=[mine, "casual"])
        table.turn(2)
        assert table.turn().startswith(start)


def test_a_script_can_keep_to_its_partners_colour():
    mine = Strategy("mine", name_colour=["prefer partner_colour"], play=["prefer number"])
    table = Tabletop("tang+partners", "r1 W b3 | r2 b9 | g2 b9 | y2 b9", "r5", play=[mine, *["casual"] * 3])
    table.turn(4)
    assert table.turn() == "1 play W, 1 names green"
