import json

import pandas as pd
import pytest

import unosim
from tests.compare.test_tables import sentences
from unosim.results.runs import Results, record_of
from unosim.run.tally import Tally
from unosim.summaries.record import RunRecord

COLUMNS = (
    "rules,players,lineup,metric,group,baseline,estimate,difference,difference_se,difference_low,difference_high,"
    "p,verdict,n"
)


def row(rows, metric):
    [found] = rows[rows["metric"] == metric].itertuples()
    return found


def test_the_arms_are_the_runs_themselves():
    rows = unosim.compare("official", "+stacking", players=[2, 5], games=3000, seed=7, slot=5).summary()
    assert ",".join(rows.columns) == COLUMNS
    assert set(rows["rules"]) == {"official+stacking"}
    for column, rules in (("baseline", "official"), ("estimate", "official+stacking")):
        run = unosim.simulate(rules, players=[2, 5], games=3000, seed=7, slot=5).summary()
        pd.testing.assert_series_equal(rows[column], run["estimate"], check_names=False, check_exact=True)
    assert (rows["difference"] == rows["estimate"] - rows["baseline"]).all()


def test_shared_seeds_narrow_the_interval():
    found = row(unosim.compare("official", "+stacking", players=2, games=10_000).summary(), "turns")
    own = row(unosim.simulate("official", players=2, games=10_000).summary(), "turns")
    assert found.difference_se < 0.9 * 2**0.5 * own.se


def test_real_changes_are_found():
    rows = unosim.compare("official", "+deal.cards=3", "+draw-to-match", players=4, games=3000).summary()
    assert rows[rows["metric"] == "turns"]["verdict"].tolist() == ["lower", "higher"]


def test_the_margin_decides_what_is_the_same():
    rows = unosim.compare("official", "+deal.cards=6", players=4, games=5000, margin="30%").summary()
    assert row(rows, "turns").verdict == "same"
    assert row(rows, "turns").p < 0.001


@pytest.mark.parametrize("other", ["tang", "+stacking", "+two-player", "+match.target=50", "+challenge"])
def test_identical_rules_differ_by_exactly_0(other):
    rows = unosim.compare("tang", other, players=4, games=2000, slot=5).summary()
    assert (rows[["difference", "difference_se", "difference_low", "difference_high"]] == 0).all(axis=None)
    assert set(zip(rows["p"], rows["verdict"], strict=True)) == {(1, "same")}


def test_a_rule_that_nobody_uses_gives_the_very_same_games():
    results = unosim.compare("tang", "+challenge", players=4, games="20k")
    assert set(results.summary()["verdict"]) == {"same"}
    assert "very same games" in sentences(results)[0]


def test_a_few_games_that_are_the_same_by_luck_settle_nothing():
    few, many = (unosim.compare("official", "+limits.turns=120", players=4, games=games) for games in (10, 1000))
    assert (few.summary()["difference"].dropna() == 0).all()
    assert row(few.summary(), "turns").verdict == "unclear"
    assert "by luck" in sentences(few)[0]
    assert row(many.summary(), "unfinished_rate").difference > 0


@pytest.mark.parametrize(
    ("change", "moved"),
    [("+pace.deal=120", "minutes"), ("+score.black=9", "points"), ("+cards.wild.points=1", "points")],
)
def test_the_pace_changes_only_the_time_and_the_score_only_the_points(change, moved):
    rows = unosim.compare("tang", change, players=3, games=2000).summary()
    assert row(rows, moved).verdict in ("higher", "lower")
    assert (rows[~rows["metric"].str.startswith(moved)]["difference_high"] == 0).all()


def test_typical_and_long_lengths_are_judged_by_the_margin():
    def verdicts(margin):
        rows = unosim.compare("official", "+pace.deal=75", players=4, games=20_000, margin=margin).summary()
        assert row(rows, "minutes_p50").difference == pytest.approx(0.25)
        return row(rows, "minutes_p50").verdict, row(rows, "minutes_p90").verdict

    assert (verdicts("10%"), verdicts("1%")) == (("same", "same"), ("higher", "higher"))


def test_another_rule_set_changes_no_verdict():
    alone, among = (
        unosim.compare("official", others, players=3, games=3000).summary()
        for others in ("+stacking", ["+stacking", "tang", "official+stacking"])
    )
    pd.testing.assert_frame_equal(alone, among[among["rules"] == "official+stacking"])


def test_only_counts_that_both_seat_are_played(caplog):
    results = unosim.compare("tang", "+partners", players="3-5", games=500)
    assert set(results.histogram()["players"]) == set(results.summary()["players"]) == {4}
    assert "win_rate_by_team" not in set(results.summary()["metric"])
    assert "cannot seat 3 or 5 players" in caplog.text


def test_matches():
    rows = unosim.compare("tang", "+match.target=100", "+partners", players=4, matches=500).summary()
    shorter, teams = (own for _, own in rows.groupby("rules"))
    assert row(shorter, "games_per_match").verdict == "lower"
    assert "match_win_rate" in set(shorter["metric"])
    assert "match_win_rate" not in set(teams["metric"])  # team 1 is not player 1


def test_results_without_tallies_have_empty_rows():
    plan = record_of(unosim.compare("tang", "+jump-in", players=2, games=10)).plan
    results = Results(RunRecord(plan, dict.fromkeys(plan.jobs, Tally())))
    assert not results.complete
    assert results.summary()["difference"].isna().all()


@pytest.mark.parametrize(
    ("others", "options", "cause"),
    [
        ([], {}, "nothing to compare"),
        (["+stackng"], {}, "Did you mean `stacking`"),
        ([5], {}, "Rules are an expression"),
        (["+jump-in"], {"games": 10, "matches": 10}, "not both"),
        (["+jump-in"], {"games": 10, "save_games": "perhaps"}, "must be True or False"),
        (["+jump-in"], {"margin": 2}, "Did you mean `2%`"),
        (["+jump-in"], {"margin": "-1%"}, "`margin`"),
        (["+jump-in"], {"margin": "nan"}, "`margin`"),
        (["+jump-in"], {"precision": "trns=1"}, "Did you mean `turns`"),
        (["+partners"], {"players": 3}, "cannot seat 3"),
        (["+partners"], {"players": 4, "precision": "win_rate_by_team=0.01"}, "`win_rate_by_team`"),
    ],
)
def test_bad_input(others, options, cause):
    with pytest.raises(unosim.InputError, match=cause):
        unosim.compare("tang", *others, **options)


def test_the_command(unosim_cli):
    done = unosim_cli("compare", "official", "+draw.empty_stock=void", "--players=10", "--games=2k", "--format=json")
    assert ",".join(json.loads(done.stdout)[0]) == COLUMNS
    assert "biased" in done.stderr
