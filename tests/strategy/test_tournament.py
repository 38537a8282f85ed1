import random
import re

import numpy as np
import pytest

import unosim
from unosim.experiments import training
from unosim.request.arguments import Request
from unosim.rules.expression import parse_rules
from unosim.run.chunk import Order, play_chunk
from unosim.run.job import duel
from unosim.strategy.edits import Editor
from unosim.strategy.script import find_strategy, script_keys
from unosim.summaries.strategies import duel_figures


@pytest.mark.parametrize(("rules", "players"), [("tang", "2,3,7"), ("tang+partners+draw.empty_stock=void", "4,10")])
@pytest.mark.parametrize("name", ["casual", "novice"])
def test_a_strategy_against_itself_is_exactly_at_par(name, rules, players):
    ratios = (
        unosim.tournament([name], rules=rules, players=players, games=1001).summary().query("metric == 'win_ratio'")
    )
    assert set(zip(ratios["estimate"], ratios["se"], strict=True)) == {(1, 0)}


def test_rows_cover_each_field_and_all_in_whole_deals():
    rows = unosim.tournament(["casual", "random"], players=3, games=1000).summary()
    assert list(rows) == ["rules", "players", "strategy", "field", "metric", "estimate", "se", "low", "high", "n"]
    rates = rows.query("metric == 'win_rate' and strategy == 'casual'").set_index("field")
    assert rates["n"].to_dict() == {"casual": 1002, "random": 1002, "all": 2004}
    assert rates["estimate"]["all"] == pytest.approx(rates["estimate"][["casual", "random"]].mean())


def test_a_tournament_agrees_with_shuffled_seats():
    rows = unosim.tournament(["expert"], field="random", players=3, games=60_000).summary().set_index("metric")
    seats = unosim.simulate(seats="expert,random,random", seating="shuffle", games=60_000, seed=1).summary()
    [shuffled] = seats.query("metric == 'win_rate_by_player' and group == '1'").itertuples()
    assert abs(rows["estimate"]["win_rate"].iloc[0] - shuffled.estimate) < 6 * shuffled.se


def test_points_left_are_those_of_the_strategys_own_hand():
    left = unosim.tournament(["casual"], players=4, games=4000).summary().query("metric == 'points_left'")
    points = unosim.simulate(players=4, games=1000).summary().query("metric == 'points'")
    assert left["estimate"].iloc[0] == pytest.approx(points["estimate"].iloc[0] / 4)


def test_intervals_of_a_win_rate_cover_95_percent():
    [table] = Request({"players": 2}, 1).jobs([parse_rules("tang")])
    job = duel(table, find_strategy("casual"), find_strategy("random"))
    tallies = [play_chunk(Order(job, start, start + 512, 10**9)).tally for start in range(0, 1000 * 512, 512)]
    rates = [duel_figures([(job, tally)])["win_rate"] for tally in tallies]
    truth = np.mean([rate.estimate for rate in rates])
    assert 0.93 <= np.mean([rate.low <= truth <= rate.high for rate in rates]) <= 0.97


@pytest.mark.parametrize(
    ("strategies", "cause"),
    [
        (["casual"] * 65, "1 to 64"),
        ([unosim.Strategy("all")], "`all` is taken"),
        ([unosim.Strategy("casual", play=[]), "casual"], "`casual` is taken"),
    ],
)
def test_bad_tournaments_are_refused(strategies, cause):
    with pytest.raises(unosim.InputError, match=re.escape(cause)):
        unosim.tournament(strategies)


@pytest.mark.slow
def test_tuning_improves_on_casual_under_rules_that_it_has_not_met(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "GENERATIONS", 5)
    out = tmp_path / "better.toml"
    tuning = unosim.tune(rules="official+seven-zero", players=3, games=4_000, out=out)
    assert tuning.summary().set_index("metric")["low"]["win_rate_gain"] > 0.01
    assert script_keys(find_strategy(out)) == script_keys(tuning.strategy)
    assert len(out.read_text().splitlines()) < 60


@pytest.mark.slow
def test_tuning_among_equally_good_scripts_reports_no_gain_on_average(monkeypatch):
    """Every rival plays as `random` does, but deals other games, so each search picks a lucky one."""

    def equal(editor, strategy):
        line = f"hold any if chance > {editor.chance.randrange(100, 10**6)}"
        return unosim.Strategy(
            strategy.name, extends="random", **{editor.chance.choice(["play", "play_drawn", "answer"]): [line]}
        )

    monkeypatch.setattr(Editor, "edit", equal)
    monkeypatch.setattr(Editor, "borrowings", lambda *_: [])
    for name, value in {"GENERATIONS": 1, "RIVALS": 4, "ROUNDS": 1, "SURE_ENOUGH": 0, "LINE_COST": 0}.items():
        monkeypatch.setattr(training, name, value)
    tunings = (unosim.tune("random", players=2, games=256, seed=seed, threads=1) for seed in range(100))
    gains = np.array(
        [gain for tuning in tunings for gain in tuning.summary().query("metric == 'win_rate_gain'")["estimate"]]
    )
    assert np.count_nonzero(gains) > 50
    assert abs(gains.mean()) < 3.5 * gains.std() / len(gains) ** 0.5


def test_an_interrupted_search_keeps_its_best_script(tmp_path, caplog):
    out = tmp_path / "best.toml"

    def stop_once_improved(*_):
        if script_keys(find_strategy(out))["play"] != ["avoid black"]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        unosim.tune(players=2, games=10_000, out=out, progress=stop_once_improved)
    assert "no final test" in caplog.text
    assert script_keys(find_strategy(out))["play"] != ["avoid black"]


def test_tune_does_not_replace_a_users_own_script(tmp_path):
    (tmp_path / "mine.toml").write_text("play = []")
    with pytest.raises(unosim.InputError, match="not written by"):
        unosim.tune(out=tmp_path / "mine.toml")
    assert (tmp_path / "mine.toml").read_text() == "play = []"


def test_every_edit_is_a_script_that_can_be_written_and_read():
    rules = parse_rules("official+stacking+jump-in+seven-zero+wild-choices+partners").rules
    editor, script = Editor(rules, [4, 6], random.Random(0)), find_strategy("casual")
    for _ in range(400):
        script = editor.edit(script)
        assert unosim.Strategy(**script_keys(script)) == script


def test_a_notice_of_unfinished_games_names_the_pairing(caplog):
    idle = unosim.Strategy("idle", play=["hold any if hand < 3"])
    unosim.tournament([idle, "casual"], rules="limits.turns=2000", players=2, games=20)
    assert "100% of games were unfinished for `idle among idle`" in caplog.text
    assert "casual among casual" not in caplog.text


def test_tune_replaces_its_own_script_only_until_that_is_edited(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(training, "GENERATIONS", 0)
    monkeypatch.setenv("HOME", str(tmp_path))
    for _ in range(2):
        unosim.tune(rules="misplay-fine+limits.turns=1", players=2, games=10, out="~/best.toml")
    assert "no seated strategy makes that slip" in caplog.text
    assert "100% of games were unfinished" in caplog.text
    [out] = tmp_path.iterdir()
    edited = out.read_text().replace("avoid black", "prefer black")
    out.write_text(edited)
    with pytest.raises(unosim.InputError, match="has been edited"):
        unosim.tune(out=out, overwrite="no")
    assert out.read_text() == edited


@pytest.mark.parametrize(
    ("rules", "players", "asks"), [("tang", [4], False), ("tang", [2, 4], True), ("last-place", [4], True)]
)
def test_borrowed_lines_ask_for_the_player_count_only_where_it_varies(rules, players, asks):
    scripts = Editor(parse_rules(rules).rules, players, random.Random(0)).borrowings(find_strategy("casual"))
    text = "".join(script.to_toml() for script in scripts)
    assert "prefer scarce_symbol" in text
    assert ("players" in text) == ("avoid linked" in text) == asks
