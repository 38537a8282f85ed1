"""Figures that follow from the rules alone."""

import numpy as np
import pytest
from scipy.stats import chisquare

from tests.engine.audit import FIRST_METRIC, played, watched
from tests.engine.random_jobs import careless, job_of
from unosim.engine.compiler.records import columns_of
from unosim.engine.table.events import EventKind
from unosim.engine.tallies.counts import COLUMNS, Cause
from unosim.engine.tallies.sheet import SavedGame
from unosim.strategy.language import Slip
from unosim.strategy.lineup import Seating
from unosim.strategy.script import Strategy


@pytest.mark.parametrize(("slip", "fine", "chances"), [("slow_play", 3, 1), ("advice", 2, 3)])
def test_cards_fined_are_rate_times_fine_times_chances(slip, fine, chances):
    tally = played(job_of(f"tang+deck.copies=4+fines.{slip}={fine}", careless(0.01, slip), 4), 20_000).tally
    assert tally.total("won") == 20_000
    fined = tally.total("penalty_cards_by_cause", Cause[slip.upper()])
    assert fined == pytest.approx(0.01 * fine * chances * tally.total("turns"), rel=0.05)


def test_a_due_call_is_fined_unless_it_is_made_or_every_opponent_overlooks_it():
    watchers = [careless(rate, "overlook_uno") for rate in (0.5, 0.9, 0.6)]
    job = job_of("official+deal.cards=2+partners", [careless(0.8, "missed_uno"), *watchers])
    due = fined = 0
    gains = {EventKind.DEALT: 1, EventKind.DREW: 1, EventKind.TOOK: 1, EventKind.LAID: -1}
    for game in watched(job, 1500):
        held = 0
        for kind, seat, card, _, _ in game:
            if seat == 0:
                held += gains.get(kind, 0)
                due += kind == EventKind.LAID and held == 1
                fined += kind == EventKind.OWES and card == Cause.MISSED_UNO
    chance = 0.8 * (1 - 0.5 * 0.6)
    assert chisquare([fined, due - fined], [due * chance, due * (1 - chance)]).pvalue > 1e-5


@pytest.mark.parametrize("strategy", ["random", "casual"])
@pytest.mark.parametrize("base", ["tang", "official+jump-in+seven-zero+deck-112"])
@pytest.mark.parametrize("change", ["teams.size=2", "teams.size=3", "wild-choices"])
def test_teams_and_wild_choices_change_no_game_of_a_baseline(strategy, base, change):
    before, after = (played(job_of(rules, strategy, 6), 500).games for rules in (base, f"{base}+{change}"))
    teams = columns_of(SavedGame)["winning_teams"]
    assert np.array_equal(np.delete(before, teams, axis=1), np.delete(after, teams, axis=1))


def test_pace_changes_no_game():
    before, after = (played(job_of(rules, "novice", 4), 500).games for rules in ("tang", "tang+pace.turn=9"))
    assert np.flatnonzero((before != after).any(axis=0)).tolist() == [FIRST_METRIC + COLUMNS["seconds"].start]


@pytest.mark.parametrize("players", [2, 5, 10])
@pytest.mark.parametrize(
    ("rules", "slip"), [("tang+jump-in+sum-jump", Slip.FALSE_JUMP), ("tang+jump-in", Slip.FALSE_UNO)]
)
def test_games_in_which_everyone_always_slips_come_to_an_end(rules, slip, players):
    assert played(job_of(rules, careless(1, slip.name), players), 5).tally.played == 5


def test_shuffled_seating_gives_equal_players_equal_wins_whatever_the_seats_are_worth():
    tally = played(job_of("tang+deal.cards=1", "casual", 5, seating=Seating.SHUFFLE), 50_000).tally
    assert chisquare([tally.total("wins_by_seat", seat) for seat in range(5)]).pvalue < 1e-9
    assert chisquare([tally.total("wins_by_player", player) for player in range(5)]).pvalue > 1e-5


@pytest.mark.parametrize("seating", [Seating.SHUFFLE, Seating.ROTATE])
def test_a_strategy_follows_its_player_from_seat_to_seat(seating):
    never_out = Strategy("never out", play=["hold any if hand == 1"])
    tally = played(job_of("tang+deck.copies=4", [never_out, "casual", "casual"], seating=seating), 3000).tally
    assert tally.total("wins_by_player", 0) == 0
    assert all(tally.total("wins_by_seat", seat) > 800 for seat in range(3))
