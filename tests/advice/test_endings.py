"""Endings that can be worked out by hand."""

import numpy as np
import pytest

import unosim
from unosim.results.runs import record_of
from unosim.stats.intervals import share
from unosim.summaries.advice import Wins, bluff_rate, gaps_to_best, weighed_moves

GAMES = 20_000


def figures(rules, metric="win_rate", games=GAMES, **position):
    rows = unosim.advise(rules, games=games, **position).summary()
    return dict(rows.query("metric == @metric")[["move", "estimate"]].to_numpy())


def tiny(extends="official", **deck):
    numbers = {"colours": 2, "highest_number": 2, "zero": 0, "number": 1}
    return {
        "extends": extends,
        "deal": {"cards": 1},
        "deck": numbers | dict.fromkeys(("skip", "reverse", "draw2", "wild", "wild4"), 0) | deck,
    }


def test_a_last_card_wins_and_leaves_no_points():
    position = {"hand": "red 5", "top": "red 7", "others": "3,3", "games": 500}
    assert figures("official", **position)["red 5"] == 1
    assert figures("official", "points_left", **position)["red 5"] == 0


def test_a_skip_gives_the_turn_back_and_its_colour_matters():
    wins = figures("official", hand="red skip, red 3", top="red 7", others=1, strategy="casual", games=2000)
    assert wins["red skip"] == 1 > wins["red 3"]
    wins = figures("official", hand="wild4, blue 3", top="green 7", others=1, strategy="casual", games=2000)
    assert wins["wild4 blue"] == 1 > wins["wild4 red"]


def test_the_opponent_holds_one_of_two_cards():
    """It is yellow 1 or yellow 2. It goes out if that number is played, and otherwise must draw and watch."""
    rules = tiny(highest_number=3) | {"draw": {"play_drawn": "never"}}
    position = {"hand": "red 1, red 2", "top": "red 3", "gone": "yellow 3", "others": 1, "strategy": "casual"}
    wins, points = figures(rules, **position), figures(rules, "points_left", **position)
    assert (wins["red 1"], wins["red 2"]) == pytest.approx((1 / 2, 1 / 2), abs=0.012)
    assert wins["red 1"] + wins["red 2"] == pytest.approx(1, abs=1e-12)  # each deal is won by just one of the two
    assert (points["red 1"], points["red 2"]) == pytest.approx((1, 1 / 2), abs=0.03)


def test_naming_the_colour_that_the_opponent_lacks():
    rules = "official+draw.play_drawn=never+deck.wild=1+deck.wild4=0"
    wins = figures(rules, hand="wild, blue 3", top="red 7", others=1, lacks="1=blue", strategy="casual", games=2000)
    assert wins["wild blue"] == 1 > wins["wild red"]


def test_a_partner_who_goes_out_wins_for_the_team():
    rules = tiny(colours=1, highest_number=9, skip=1) | {"teams": {"size": 2}}
    wins = figures(rules, hand="red skip, red 1, red 2", top="red 9", others="1,1,1", games=500)
    assert (wins["red skip"], wins["red 1"]) == (1, 0)


@pytest.mark.parametrize(("field", "bluffs"), [("casual", 0), ("aggressive", 1 / 2), ("random", 1 / 3)])
def test_a_challenge_wins_as_often_as_the_field_bluffs(field, bluffs):
    """The opponent's last card is red 1 or yellow 1. With red 1 it bluffed, which `random` does half of the time."""
    position = {"hand": "yellow 2", "top": "wild4 yellow", "previous_colour": "red", "gone": "red 2", "others": 1}
    advice = unosim.advise(tiny(wild4=1), field=field, strategy="casual", games=GAMES, **position)
    wins = advice.summary().query("metric == 'win_rate'").set_index("move")["estimate"]
    assert bluff_rate(record_of(advice)).estimate == pytest.approx(bluffs, abs=0.012)
    assert wins["challenge"] >= bluff_rate(record_of(advice)).estimate
    assert field != "casual" or wins["challenge"] == wins["draw"] == 0


def test_a_knockout_is_certain():
    position = {"top": "wild10", "colour": "red", "pending": 10, "others": 3, "games": 200}
    hand = [f"{colour} {number}" for colour in ("red", "blue") for number in range(8)]
    assert figures("no-mercy", hand=hand, **position) == {"draw": 0}
    assert figures("no-mercy", "points_left", hand=hand, **position) == {"draw": 250}


def test_a_given_move_is_made_without_a_slip():
    clumsy = unosim.Strategy("clumsy", slips={"misplay": 1})
    position = {"hand": "red skip, blue skip", "top": "red 7", "others": 1, "strategy": clumsy, "games": 200}
    assert figures("official+misplay-fine", **position)["red skip"] == 1


def test_a_hand_just_dealt_has_the_first_seats_chances_on_average():
    rules = tiny(highest_number=3)
    hands = [f"{colour} {number}" for colour in ("red", "yellow") for number in (1, 2, 3)]
    chances = [figures(rules, hand=hand, players=3, strategy="casual")["any"] for hand in hands]
    rows = unosim.simulate(rules, players=3, games=6 * GAMES).summary()
    assert np.mean(chances) == pytest.approx(rows.query("metric == 'win_rate'")["estimate"].iloc[0], abs=0.007)


def test_threads_change_no_number():
    position = {"hand": "red 5, wild", "top": "red 7", "others": "2,3", "lacks": "1=red,2=blue", "games": 9000}
    assert unosim.advise(threads=1, **position).summary().equals(unosim.advise(threads=3, **position).summary())


def test_chances_are_shares_of_all_games_also_where_most_are_void(caplog):
    position = {"hand": "red 5, blue 7, blue 2, wild4", "top": "red 7", "others": [9] * 8, "games": 4000}
    advice = unosim.advise("official+draw-to-match+draw.empty_stock=void", **position)
    best = advice.summary().iloc[0]
    assert (best["estimate"], best["n"]) == (pytest.approx(0.39, abs=0.025), 4000)
    assert weighed_moves(record_of(advice))[0].no_winner.estimate == pytest.approx(0.575, abs=0.025)
    assert "winner" in repr(advice).partition("──")[0]
    assert "void" in caplog.text


def test_nobody_wins_a_game_that_is_cut_short():
    assert figures("official+limits.turns=1", hand="red 1, red 2", top="red 7", others=5, games=50)["red 1"] == 0


def random_wins(chance, games, rate):
    wins = chance.binomial(games, rate, 128)
    return Wins(wins, np.full(128, games), share(wins.sum(), 128 * games))


@pytest.mark.parametrize("games", [1, 200])
def test_equal_moves_are_seldom_called_worse(games):
    """Eight moves with the same chances, so that any of them can come out on top."""
    chance, wrong = np.random.default_rng(0), 0
    for _ in range(100):
        choices = [random_wins(chance, games, 0.4) for _ in range(8)]
        gaps = gaps_to_best(choices)
        assert max(gap.estimate for gap in gaps) == 0 > max(gap.low for gap in gaps)
        wrong += sum(gap.high < 0 for gap in gaps)
    assert wrong <= 0.025 * 800


def test_a_clear_gap_is_found():
    chance = np.random.default_rng(1)
    best, worse = gaps_to_best([random_wins(chance, 200, rate) for rate in (0.5, 0.45)])
    assert best[:4] == (0, 0, 0, 0)
    assert worse.low < -0.05 < worse.high < -0.03
