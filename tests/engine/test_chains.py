"""Chains and challenges on a set-up table, starting with the rulebook's own examples."""

import pytest

from tests.engine.tabletop import Tabletop, pile
from unosim.strategy.script import Strategy

BOLD = Strategy("bold", play=["prefer wild4"], answer=[], challenge=[])
CANDIDATES = [f"{colour}{symbol}" for colour in "rb" for symbol in ("S", "R", "+2", "5")] + ["W", "W4"]


def answers_after(rules, opening, seat):
    """The cards with which `seat` of four answers, once the first seats have laid `opening`."""
    found = set()
    for card in CANDIDATES:
        hands = [f"{laid} b1 b1" for laid in opening] + ["g1"] * (4 - len(opening))
        table = Tabletop(rules, "|".join(hands), "b3", play=Strategy("opener", play=["avoid number"]))
        table.turn(len(opening))
        table.give(seat, card)
        assert table.to_play == seat
        if table.turn().startswith(f"{seat} answer"):
            found.add(card)
    return found


@pytest.mark.parametrize(
    ("second", "seat", "cards", "answers"),
    [("bS", 4, 2, "bR rS bS b+2"), ("bR", 1, 2, "bS rR bR b+2"), ("r+2", 3, 4, "rS rR r+2 b+2")],
)
def test_the_rulebooks_chain(second, seat, cards, answers):
    table = Tabletop("tang", f"b+2 g1 | {second} g1 | g1 | g1", "b3")
    assert table.turn(3) == f"1 play b+2, 2 answer {second}, {seat} takes {cards} for chain"
    assert answers_after("tang", ["b+2", second], seat) == set(answers.split())


def test_four_wild4s_make_the_fifth_seat_draw_16():
    table = Tabletop("tang", "W4 g1 | W4 g1 | W4 g1 | W4 g1 | g1", "b3")
    assert table.turn(5).endswith("4 answer W4, 4 names green, 5 takes 16 for chain")


@pytest.mark.parametrize(
    ("rules", "top", "answers"),
    [
        ("official", "b+2", ""),
        ("official", "W4", ""),
        ("official+stack.draw2=true", "b+2", "r+2 b+2"),
        ("official+stack.draw2=true", "W4", ""),
        ("official+stack.deflect=true", "b+2", "bS bR"),
        ("official+stack.deflect=true", "W4", ""),
        ("official+stack.wild4=true", "b+2", ""),
        ("official+stack.wild4=true", "W4", "W4"),
        ("official+wild4-on-draw2", "b+2", "W4"),
        ("official+wild4-on-draw2", "W4", ""),
        ("official+stack.draw2_on_wild4=named-colour", "W4", "b+2"),
        ("official+stack.draw2_on_wild4=always", "W4", "r+2 b+2"),
        ("official+stack.draw2_on_wild4=always", "b+2", ""),
    ],
)
def test_what_answers_what(rules, top, answers):
    assert answers_after(rules, [top], 2) == set(answers.split())


@pytest.mark.parametrize(("rules", "card"), [("tang", "bS"), ("tang+two-player", "bR")])
def test_between_two_players_a_deflection_that_skips_lands_on_its_own_player(rules, card):
    table = Tabletop(rules, f"b+2 g1 | {card} g1", "b3")
    assert table.turn(3) == f"1 play b+2, 2 answer {card}, 2 takes 2 for chain"


def test_a_winner_does_not_draw_the_penalty_that_it_deflects_onto_itself():
    assert Tabletop("tang", "b+2 g1 | bS", "b3").turn(2) == "1 play b+2, 2 answer bS, 2 went out"


def test_answering_is_never_forced():
    table = Tabletop("tang+forced-play", "b+2 g1 | r+2 g1", "b3", play=["casual", Strategy("shy", play=["hold any"])])
    assert table.turn(2) == "1 play b+2, 2 takes 2 for chain"


@pytest.mark.parametrize(("rules", "third_turn"), [("tang", "3 draws y9"), ("official", "3 play r+2")])
def test_after_a_penalty_the_rulebook_follows_colour_only(rules, third_turn):
    assert Tabletop(rules, "b+2 g1 | g1 | r+2 g1", "b3").turn(3).endswith(third_turn)


def test_a_penalty_need_not_end_the_turn():
    table = Tabletop("official+penalty.ends_turn=false", "b+2 g1 | b5 g1 | g1", "b3")
    assert table.turn(2) == "1 play b+2, 2 takes 2 for chain, 2 play b5"


@pytest.mark.parametrize(
    ("hands", "verdict"),
    [
        ("W4 g1 | W4 r1 | W4 b1", "4 takes 18 for challenge"),
        ("W4 g1 | W4 g1 r1 r1 | W4 b1", "2 takes 12 for challenge, 4 play b5"),
        ("W4 y1 g1 g1 | W4 r1 | W4 r1 b1 b1", "1 takes 6 for challenge, 3 takes 6 for challenge, 4 play b5"),
    ],
)
def test_challenging_a_whole_chain(hands, verdict):
    table = Tabletop("tang+challenge", f"{hands} | b5 g5", "y3", play=BOLD)
    table.turn(3)
    assert table.turn() == f"4 challenges 1, 4 challenges 2, 4 challenges 3, {verdict}"


def test_odd_cards_go_to_the_earliest_bluffers():
    table = Tabletop("tang+challenge", "W4 r1 | W4 r1 | W4 r1 | W4 b1 | g1", "r3", play=BOLD)
    table.turn(4)
    assert "1 takes 6 for challenge, 2 takes 5 for challenge, 3 takes 5 for challenge, 5 draws" in table.turn()


def test_one_bluff_makes_a_seat_guilty_and_nobody_challenges_itself():
    table = Tabletop("tang+challenge", "W4 W4 r1 | W4 g1", "r3", play=BOLD)
    table.turn(3)
    assert table.turn() == "2 challenges 1, 1 takes 12 for challenge, 2 draws y9"
    assert table.hand(1) == pile("r1 y9*12")


def test_a_wild4_under_a_draw2_cannot_be_challenged():
    table = Tabletop("official+stack-anything", "W4 r1 | g+2 g1 | g1", "r3", play=BOLD)
    assert table.turn(3).endswith("2 answer g+2, 3 takes 6 for chain")


def test_an_enforced_restriction_holds_in_a_chain_too():
    table = Tabletop("tang+no-bluffing", "W4 g1 | W4 g2", "r3", play=BOLD)
    assert table.turn(2) == "1 play W4, 1 names green, 2 takes 4 for chain"
