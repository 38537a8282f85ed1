"""One contract for every built-in script, and what each is said to be good at."""

import pytest

import unosim
from tests.engine.random_jobs import job_of
from tests.referee.game import referee
from unosim.run.chunk import WatchedGame
from unosim.strategy.script import built_in_strategies, find_strategy

EVERYTHING = "official+stacking+jump-in+sum-jump+seven-zero+wild-choices+same-number+partners+misplay-fine"


@pytest.mark.parametrize("name", built_in_strategies())
class TestContract:
    def test_it_says_what_it_does(self, name):
        description = find_strategy(name).description
        assert description.endswith(".")
        assert len(description.split()) > 4

    @pytest.mark.parametrize("rules", ["tang", "official", EVERYTHING])
    def test_it_plays_by_the_rules(self, name, rules):
        job = job_of(rules, name, 4)
        for number in range(5):
            events = list(WatchedGame(job, number).events())
            assert referee(job.rule_set.rules, job.lineup.strategies, events)

    def test_a_table_of_it_finishes_its_games(self, name):
        rows = unosim.simulate(["tang", "official"], players=[2, 10], strategy=name, games=3000).summary()
        assert rows.query("metric in ('void_rate', 'unfinished_rate')")["estimate"].max() == 0


def ratios(strategy, rules, players, field="casual", games=40_000):
    rows = unosim.tournament([strategy], rules=rules, field=field, players=players, games=games).summary()
    return rows.query("metric == 'win_ratio' and field != 'all'").set_index("players")


@pytest.mark.parametrize("rules", ["tang", "official"])
def test_expert_beats_casual_at_every_player_count(rules):
    rows = ratios("expert", rules, "2-10")
    assert (rows["low"] > 1).all()
    assert all(rows["estimate"][players] / players > 1 / players + 0.01 for players in (3, 4))


def test_expert_beats_the_published_records():
    rows = ratios("expert", "official+wild4.restriction=none", [2, 6], "random", 100_000)
    assert rows["low"][2] / 2 > 0.688
    assert rows["low"][6] / 6 > 0.242


def events_of(name, rules):
    games = (unosim.replay(rules, strategy=name, game=game).events() for game in range(40))
    return [row for events in games for row in events.to_dict("records")]


def test_bluffer_bluffs_and_challenges():
    assert {row["detail"] for row in events_of("bluffer", "official") if row["event"] == "challenged"} == {
        "bluff",
        "fair",
    }


def test_trickster_makes_each_of_a_wilds_choices():
    assert {"named", "peeked", "gave"} <= {row["event"] for row in events_of("trickster", "tang+wild-choices")}


def test_teammate_gains_by_minding_its_partner():
    alone = unosim.Strategy("alone", play=["avoid black", "prefer longest_colour"])
    assert ratios("teammate", "tang+partners", 4, alone, 200_000)["low"][4] > 1


def test_novice_incurs_every_fine():
    rules = "tang+sum-jump+misplay-fine+five-seconds"
    rows = unosim.simulate(rules, strategy="novice", players=4, games=2000).summary()
    assert set(rows.query("metric == 'penalty_cards_by_cause' and estimate == 0")["group"]) == {"challenge"}
