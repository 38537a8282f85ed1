"""Drawing, the other options and slips on a set-up table."""

import pytest

from tests.engine.random_jobs import careless
from tests.engine.tabletop import Tabletop, pile
from unosim.engine.tallies.counts import Outcome
from unosim.strategy.script import Strategy

HOARDER = Strategy("hoarder", play=["hold any"])
EVERY_FINE = "tang+misplay-fine+five-seconds+sum-jump"


@pytest.mark.parametrize(
    ("rules", "stock", "story"),
    [
        ("tang", "r9", "1 draws r9"),
        ("tang+draw.play_drawn=must", "r9", "1 draws r9, 1 drawn r9"),
        ("tang+draw.voluntary=false", "r9", "1 play r5"),
        ("tang", "", "1 play r5"),
        ("tang+draw.empty_stock=void", "", "1 play r5"),
    ],
)
def test_a_seat_that_would_rather_not_play(rules, stock, story):
    assert Tabletop(rules, "r5 g1 | g1", "r3", stock=stock, play=HOARDER).turn() == story


def test_with_both_piles_empty_a_draw_ends_and_the_rest_is_forgiven():
    table = Tabletop("official+draw-to-match", "b1 | W4 b1 | g1", "r3", stock="")
    assert (table.turn(), table.to_play) == ("", 2)
    assert table.turn(2) == "2 play W4, 2 names blue, 3 takes 1 for chain, 1 reshuffled"
    assert (table.outcome, table.turn()) == (Outcome.PLAYING, "1 play b1, 1 went out")


def test_a_game_is_void_when_a_card_is_missing_not_when_the_last_is_taken():
    table = Tabletop("tang+draw.empty_stock=void", "b1 | b1", "r3", under="g1", stock="y9")
    assert (table.turn(), table.outcome) == ("1 draws y9", Outcome.PLAYING)
    assert (table.turn(), table.outcome) == ("", Outcome.VOID)


def test_the_winning_cards_penalty_never_voids_the_game():
    table = Tabletop("tang+draw.empty_stock=void", "r+2 | b1", "r3", stock="y9")
    assert (table.turn(), table.outcome) == ("1 play r+2, 1 went out, 2 takes 1 for chain", Outcome.WON)


@pytest.mark.parametrize("card", ["rS", "rR", "r+2", "W", "W4", "SH", "SW"])
def test_a_last_card_that_is_no_number_may_not_be_played(card):
    table = Tabletop("tang+finish-on-number", f"{card} | b1", "r3")
    assert table.turn() == "1 draws y9"
    table = Tabletop("tang+finish-on-number", f"{card} | b1", "r3", stock=card)
    assert table.turn().startswith(f"1 draws {card}, 1 drawn {card}")


@pytest.mark.parametrize("card", ["r7", "r0", "SH", "SW", "W"])
def test_a_last_card_moves_no_hands(card):
    swapper = Strategy("swapper", wild=["prefer swap"])
    table = Tabletop("tang+seven-zero+wild-choices+last-place", f"{card} | b1 | g1 g2", "r3", play=swapper)
    assert table.turn().endswith("1 went out")
    assert (table.hand(2), table.hand(3)) == (pile("b1"), pile("g1 g2"))


def test_a_0_passes_hands_in_the_direction_of_play():
    table = Tabletop("tang+seven-zero", "rR b1 | b2 | r0 b3", "r3")
    table.turn(2)
    assert [table.hand(seat) for seat in (1, 2, 3)] == [pile("b2"), pile("b3"), pile("b1")]


def test_shuffled_hands_are_dealt_from_the_next_seat_and_the_colour_is_named_after():
    table = Tabletop("tang", "SH b1 | b1*6 | b1", "r3")
    assert table.turn() == "1 play SH, 1 shuffled hands, 1 names blue"
    assert [table.hand(seat).total() for seat in (1, 2, 3)] == [2, 3, 3]


def test_swap_hands_names_a_colour_for_the_new_hand():
    assert Tabletop("tang", "SW b1 | y1 y1 | g1", "r3").turn() == "1 play SW, 1 swaps with 3, 1 names green"


@pytest.mark.parametrize(("word", "seat"), [("next", 2), ("fewest_cards", 3), ("most_cards", 4), ("previous", 5)])
def test_each_word_for_a_target_names_its_seat(word, seat):
    chooser = Strategy("chooser", target=[f"prefer {word}"])
    for seed in range(5):
        table = Tabletop("tang+seven-zero", "r7 b1 | y1*2 | g1 | y2*4 | g2*3", "r3", play=chooser, seed=seed)
        assert table.turn() == f"1 play r7, 1 swaps with {seat}"


@pytest.mark.parametrize("choice", ["peek", "swap"])
def test_after_a_wilds_other_choices_the_colour_stays_and_no_symbol_matches(choice):
    chooser = Strategy("chooser", wild=[f"prefer {choice}"], target=["prefer next"])
    table = Tabletop("tang+wild-choices", "W b4 | g3 | r1 g1", "r3", play=chooser)
    table.turn()
    assert table.turn(2) == "2 draws y9, 3 play r1"


@pytest.mark.parametrize(("mine", "theirs", "swapped"), [(5, 4, 3), (2, 4, 2), (5, 1, 1)])
def test_a_wild_swaps_as_many_as_the_smaller_hand_allows(mine, theirs, swapped):
    swapper = Strategy("swapper", wild=["prefer swap"])
    table = Tabletop("tang+wild-choices", f"W b1*{mine} | g1*{theirs}", "r3", play=swapper)
    table.turn()
    assert table.hand(1) == pile(f"b1*{mine - swapped} g1*{swapped}")
    assert table.hand(2) == pile(f"g1*{theirs - swapped} b1*{swapped}")


def test_only_the_last_card_of_a_run_is_on_top_and_takes_effect():
    table = Tabletop("tang+same-number+seven-zero", "r7 b7 r1 | g1", "g7", play=Strategy("red", play=["prefer linked"]))
    story = table.turn()
    assert story in {"1 play r7, 1 run b7, 1 swaps with 2", "1 play b7, 1 run r7, 1 swaps with 2"}
    assert table.turn().startswith("2 play r1") == ("run r7" in story)


def test_no_run_follows_a_draw_or_a_jump():
    assert Tabletop("tang+same-number", "b9 | g1", "r3", stock="r9").turn() == "1 draws r9, 1 drawn r9"
    assert Tabletop("tang+same-number+jump-in", "r5 g1 | r5 b5", "r3").turn() == "1 play r5, 2 jump r5"


@pytest.mark.parametrize(
    ("rules", "card", "then"),
    [("official", "rS", 3), ("official", "rR", 3), ("official", "r+2", 3), ("tang+penalty.ends_turn=false", "r+2", 2)],
)
def test_play_goes_on_after_a_last_card(rules, card, then):
    table = Tabletop(f"{rules}+last-place", f"{card} | b1 | b1", "r3")
    table.turn()
    assert (table.outcome, table.to_play) == (Outcome.PLAYING, then)


def test_two_players_are_two_still_at_the_table_and_points_are_taken_at_the_first_out():
    table = Tabletop("official+last-place", "r5 | rR bR | b2", "r3")
    assert table.turn(3) == "1 play r5, 1 went out, 2 play rR, 2 play bR, 2 went out"
    assert (table.outcome, table.points) == (Outcome.WON, 42)


def test_once_a_seat_is_out_an_empty_stock_ends_the_game_as_won():
    table = Tabletop("tang+last-place+draw.empty_stock=void", "r5 | b1 | b2", "r3", stock="")
    table.turn(2)
    assert table.outcome == Outcome.WON


def test_a_turn_runs_advice_slow_play_misplay():
    table = Tabletop(EVERY_FINE, "r5 b1 | g1", "r3", play=careless(1, "advice", "slow_play", "misplay"))
    assert table.turn() == (
        "2 advice, 2 takes 4 for advice, 1 slow_play, 1 takes 1 for slow_play, 1 misplay, 1 takes 1 for misplay"
    )


def test_a_play_runs_its_effect_uno_fines_false_jumps_jumps():
    table = Tabletop(EVERY_FINE, "r5 b1 | r2 r3", "r9", play=[careless(1, "missed_uno", "false_jump"), "casual"])
    assert table.turn().startswith(
        "1 play r5, 1 missed_uno, 1 takes 2 for missed_uno, 1 false_jump, 1 takes 1 for false_jump, 2 sum"
    )


def test_a_misplay_in_a_chain_draws_the_penalty_with_no_answer():
    table = Tabletop(EVERY_FINE, "r+2 b1 | g+2 g1", "r9", play=["casual", careless(1, "misplay")])
    assert table.turn(2) == "1 play r+2, 2 misplay, 2 takes 2 for chain, 2 takes 1 for misplay"


def test_a_wrong_card_after_a_draw_needs_another_legal_card():
    strategy = careless(1, "wrong_card_after_draw", play=["hold number"], play_drawn=[])
    assert Tabletop("tang", "b1 | g1", "r3", stock="r9*9", play=strategy).turn() == "1 draws r9, 1 drawn r9"
    assert Tabletop("tang", "r1 | g1", "r3", stock="r9*9", play=strategy).turn() == (
        "1 draws r9, 1 wrong_card_after_draw, 1 takes 3 for wrong_card_after_draw"
    )


def test_partners_never_tell():
    seats = [careless(1, "missed_uno"), careless(1, "overlook_uno"), "casual", careless(1, "overlook_uno")]
    assert "takes" not in Tabletop("tang+partners", "r5 b1 | g1 | g1 | g1", "r3", play=seats).turn()
    assert "takes 2" in Tabletop("tang", "r5 b1 | g1 | g1 | g1", "r3", play=seats).turn()


def test_nobody_slips_on_a_last_card_and_no_slip_happens_without_its_fine():
    strategy = careless(1, "false_uno", "false_jump")
    assert Tabletop(f"{EVERY_FINE}+last-place", "r5 | g1 | g1", "r3", play=strategy).turn() == "1 play r5, 1 went out"
    assert Tabletop("official+jump-in", "r5 b1 b2 | g1", "r3", play=strategy).turn() == "1 play r5"


def test_a_fine_is_no_chain():
    table = Tabletop("tang", "r5 b1 | g5 g1", "r3", play=[careless(1, "missed_uno"), "casual"])
    assert table.turn(2).endswith("1 takes 2 for missed_uno, 2 play g5")
