"""Cards of themed editions, at a table set up by hand: chance, choices, conditions, draws that act, more symbols."""

from collections import Counter

import pytest
from scipy import stats

from tests.engine.random_jobs import job_of
from tests.engine.tabletop import Tabletop, pile, with_card
from tests.engine.test_effects import laid
from unosim.engine.table.events import EventKind
from unosim.rules.effects import effect_text
from unosim.rules.expression import parse_rules
from unosim.run.chunk import WatchedGame
from unosim.strategy.script import Strategy


def test_sudden_death_fills_every_hand_and_knocks_nobody_out():
    rules = "official+knockout.cards=25"
    table, story = laid("all draw up to 24", others="g1*24 | y1*23 | b1", rules=rules, stock="y9*60")
    assert story == "3 takes 1 for card, 4 takes 23 for card, 1 takes 22 for card"
    assert [table.hand(seat).total() for seat in (1, 2, 3, 4)] == [24] * 4


@pytest.mark.parametrize(("hand", "story"), [("b7 W4", ""), ("b7 bS bS g+2", "2 takes 3 for card")])
def test_final_attack_counts_the_cards_left_in_the_hand(hand, story):
    assert laid("next draws 1 for each action", hand=hand)[1] == story


def test_cards_are_counted_once_for_all_who_draw():
    story = laid("all draw 2 for each 9", hand="b9", others="g1", stock="y9*9")[1]
    assert story == "2 takes 2 for card, 1 takes 2 for card"


def test_a_creeper_stops_the_drawing_and_sets_off_no_other():
    rules = with_card("official+draw-to-match", black=True, when_drawn=["self draws 3"])
    table = Tabletop(rules, "b7 | g1", "r5", stock="odd*9")
    assert table.turn() == "1 draws odd, 1 shows odd, 1 takes 3 for card"
    assert (table.hand(1), table.to_play) == (pile("b7 odd*4"), 2)


@pytest.mark.parametrize(
    ("rules", "on_a_draw", "then"),
    [
        ("official", ["self draws 1 if hand > 2"], ", 1 shows r.odd"),
        ("official", ["next draws 1 for each same_colour"], ", 1 shows r.odd, 2 takes 1 for card"),
        ("official+deal.cards=1+knockout.cards=2", ["next draws 1"], ", 1 knocked out"),
        (
            "official+deal.cards=1+knockout.cards=3",
            ["self draws 2", "next draws 1"],
            ", 1 shows r.odd, 1 takes 1 for card, 1 knocked out",
        ),
    ],
)
def test_a_card_that_acts_when_drawn_ends_the_turn(rules, on_a_draw, then):
    table = Tabletop(with_card(rules, when_drawn=on_a_draw), "b7 | g1 | g2", "r5", stock="r.odd*9")
    assert (table.turn(), table.to_play) == (f"1 draws r.odd{then}", 2)


@pytest.mark.parametrize(
    ("does", "kind", "faces"),
    [("next draws 0-8", EventKind.ROLLED, 9), ("roll skip or reverse or nothing", EventKind.BRANCHED, 3)],
)
def test_a_launcher_and_a_roll_are_fair(does, kind, faces):
    job = job_of(with_card("official+limits.turns=60", does, black=True) | {"deck.odd": 60}, "random", 4)
    events = (event for number in range(60) for event in WatchedGame(job, number).events())
    rolled = Counter(event.number for event in events if event.kind == kind)
    assert sorted(rolled) == list(range(faces))
    assert rolled.total() > 500
    assert stats.chisquare(list(rolled.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("top", "card", "is_legal"),
    [("bR", "r.odd", True), ("r.odd", "g+2", True), ("r.odd", "gS", False), ("bR", "g+2", False)],
)
def test_reverse_draw_two_has_both_symbols(top, card, is_legal):
    rules = with_card("official", "reverse", "penalty 2", also_matches=["reverse", "draw2"])
    assert Tabletop(rules, f"{card} y1 | g1", top).turn().startswith("1 play") == is_legal


def test_a_symbol_that_the_deck_lacks_is_shared_too_and_makes_no_run():
    rules = with_card("official+same-number", also_matches=["draw5"]) | {"cards.7.also_matches": ["draw5"]}
    assert Tabletop(rules, "g7 y.odd y1 | g1", "r.odd").turn() in ("1 play g7", "1 play y.odd")


@pytest.mark.parametrize(("rules", "held"), [("official", "y1"), ("official+partners", "y1 b7")])
def test_passing_to_a_partner(rules, held):
    assert laid("give 1 to partner", rules=rules)[0].hand(3) == pile(held)


@pytest.mark.parametrize(("flips", "points"), [(False, 1), (True, 9)])
def test_a_last_flip_can_score_the_other_side(flips, points):
    table = Tabletop(f"flip+play.last_card_flips={flips}", "r.flip | g1/p9", "r5", stock="y9*4")
    table.turn()
    assert table.points == points


@pytest.mark.parametrize(
    ("held", "guilty_under"),
    [("r1", ["colour", "colour-or-wild", "any-match"]), ("W", ["colour-or-wild"]), ("b5", ["any-match"]), ("W4", [])],
)
@pytest.mark.parametrize("guilt", ["colour", "colour-or-wild", "any-match"])
def test_what_makes_a_bluff(guilt, held, guilty_under):
    script = Strategy("bold", play=["prefer wild4"], challenge=[])
    table = Tabletop(f"official+wild4.guilt={guilt}", f"W4 {held} y1 | g1", "r5", play=script)
    assert ("1 takes 4 for challenge" in table.turn(2)) == (guilt in guilty_under)


def test_taking_spares_a_last_card_and_ends_with_a_knockout():
    assert laid("take 2 from all", others="g1*3 | y1 | b1*2")[1] == "2 loses g1, 2 loses g1, 4 loses b1"
    story = laid("take 2 from all", others="g1*3 | b1*3", rules="official+deal.cards=1+knockout.cards=3")[1]
    assert story == "2 loses g1, 1 knocked out"


@pytest.mark.parametrize(
    ("lines", "story", "then"),
    [(["prefer first"], "2 takes 2 for card", 2), (["prefer third", "avoid first if hand == 2"], "", 3)],
)
def test_a_script_chooses(lines, story, then):
    table, told = laid("choose next draws 2 or skip", play=Strategy("picky", choose=lines))
    assert (told, table.to_play) == (story, then)


def test_a_condition_is_read_when_its_moment_comes():
    assert laid("skip if next_hand <= 3", "next draws 1")[0].to_play == 3
    assert laid("next draws 1", "skip if next_hand <= 3")[0].to_play == 2


def test_a_last_card_only_makes_the_others_draw():
    does = ("take 1 from next", "peek at next", "next draws 1 if hand < 5", "roll skip or skip", "all draw up to 2")
    assert laid(*does, hand="")[1] == "3 takes 1 for card, 1 went out"


def test_a_colour_is_named_first_only_if_the_outcome_needs_it():
    does, scripts = "choose self discards all same_colour or next draws 1", ("prefer first", "prefer second")
    first, second = (laid(does, hand="b7 b7 g1", black=True, play=Strategy("a", choose=[it]))[1] for it in scripts)
    assert first == "1 names blue, 1 discards b7, 1 discards b7"
    assert second == "2 takes 1 for card, 1 names blue"


@pytest.mark.parametrize(
    ("does", "becomes"),
    [
        (["skip", "next draws 1-3", "penalty 2"], "skip, next draws 5, penalty 2"),
        (["skip 1", "next draws 1"], "skip 5, next draws 1"),
        (["skip if hand < 2", "self discards all 7", "penalty 1"], "skip if hand < 2, self discards all 7, penalty 5"),
        (["roll nothing or give 1 to next or skip 2"], "roll nothing or give 5 to next or skip 2"),
    ],
)
def test_amount_replaces_the_first_number_that_is_written(does, becomes):
    rules = parse_rules(with_card("official", *does)).rules.with_keys({"cards.odd.amount": 5})
    assert ", ".join(map(effect_text, rules.deck.cards["odd"].does)) == becomes
