"""`--drama`: its metrics are metrics like the others, and its sentences say what the games show."""

import re
import shlex

import pandas as pd
import pytest
from click.testing import CliRunner

import unosim
from unosim.cli import group
from unosim.reporting.samples import Sample
from unosim.reporting.topics.drama import drama_points
from unosim.results.runs import record_of
from unosim.wording.numbers import games_in
from unosim.wording.phrases import SMALL_NUMBERS

METRICS = [
    *("lead_changes", "comeback", "final_lead", "near_misses", "choice_turns", "stuck_turns"),
    *("challenges", "challenges_won", "bluffs", "longest_wait"),
]
FEW = {"players": 3, "games": 1000}


def printed(command):
    done = CliRunner().invoke(group.unosim, shlex.split(command), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def points(results):
    record = record_of(results)
    return dict(drama_points(Sample(record, record.plan.jobs[0])).points)


def test_it_adds_rows_and_changes_no_game():
    plain, rows = (unosim.simulate("official+jump-in", drama=drama, **FEW).summary() for drama in (False, True))
    added = rows["metric"].isin(METRICS)
    assert rows[added]["metric"].tolist() == METRICS
    pd.testing.assert_frame_equal(rows[~added].reset_index(drop=True), plain)


def test_means_histograms_and_records_are_those_of_the_saved_games():
    results = unosim.simulate("official", strategy="bluffer", drama=True, save_games=True, **FEW)
    games, rows, records = (
        results.games(),
        results.summary().set_index("metric"),
        results.extremes().set_index("metric"),
    )
    for metric in METRICS:
        assert rows.loc[metric, "estimate"] == pytest.approx(games[metric].mean())
        assert results.histogram(metric).set_index("value")["count"].to_dict() == games[metric].value_counts().to_dict()
        assert records.loc[metric, ["value", "game"]].tolist() == [games[metric].max(), games[metric].idxmax()]


def test_the_sentences_are_those_of_the_games():
    results = unosim.simulate("official", strategy="bluffer", drama=True, save_games=True, **FEW)
    games, said = results.games(), points(results)
    far = SMALL_NUMBERS.index(re.search(r"once (\w+) or more", said["Comebacks"])[1])
    assert f"cards behind in {games_in((games['comeback'] >= far).mean())}," in said["Comebacks"]
    assert f"In {games_in((games['lead_changes'] == 0).mean())} it never does" in said["The lead"]
    assert f"In {games_in((games['final_lead'] == 0).mean())} the winner is level" in said["The finish"]
    assert float(said["Choices"].split("%")[0]) == pytest.approx(
        100 * games["choice_turns"].sum() / games["turns"].sum(), abs=0.5
    )
    assert f"bluffs in {games_in((games['bluffs'] > 0).mean())}" in said["Bluffs"]


def test_few_games_get_no_sentences():
    assert not points(unosim.simulate(players=3, games=20, drama=True))


@pytest.mark.parametrize("rules", ["official+deal.cards=1", "official+limits.turns=1", "all-wild", "no-mercy"])
@pytest.mark.parametrize("games", [1, 300])
def test_odd_games_are_told_without_a_missing_number(rules, games):
    assert not re.search(r"\b(nan|inf)\b|-%", printed(f"run {rules} --players 2,3 --games {games} --drama"))


def test_a_record_comes_with_the_command_that_replays_it():
    records = unosim.simulate("official", seed=5, drama=True, **FEW).extremes().set_index("metric")
    value, game = records.loc["comeback", ["value", "game"]]
    assert (
        f"from {value:.0f} cards behind.\n  unosim replay official --players 3 --seed 5 --game {game:.0f}\n"
        in printed("run official --players 3 --games 1000 --seed 5 --drama")
    )


def test_comparisons_and_sweeps_give_verdicts():
    rows = unosim.compare("official", "+seven-zero", "+pace.turn=9", drama=True, **FEW).summary()
    changes = rows[rows["metric"] == "lead_changes"]
    assert changes["verdict"].tolist() == ["higher", "same"]
    effects = unosim.sweep("official", toggle="seven-zero", drama=True, **FEW).effects()
    assert set(effects[effects["metric"] == "lead_changes"]["difference"]) == {changes["difference"].iloc[0]}
    assert "The lead changes hands" in printed("compare official +seven-zero --players 3 --games 1000 --drama")


def test_precision_takes_its_metrics():
    rows = unosim.simulate(players=2, drama=True, precision="comeback=0.02").summary().set_index("metric")
    assert 0.015 < (rows.loc["comeback", "high"] - rows.loc["comeback", "low"]) / 2 <= 0.02
    with pytest.raises(unosim.InputError, match=r"`comeback`.*`drama`"):
        unosim.simulate(players=2, precision="comeback=0.02")
    with pytest.raises(unosim.InputError, match=r"`comeback`.*`drama`"):
        unosim.simulate(**FEW).histogram("comeback")


def test_matches_have_none():
    for play in (lambda **how: unosim.compare("tang", "+jump-in", **how), unosim.sweep):
        with pytest.raises(unosim.InputError, match="`drama` cannot go with `matches`"):
            play(matches=10, drama=True)


def test_a_folder_resumes_and_grows_with_it(tmp_path):
    how = {"drama": True, "save_games": True}
    unosim.simulate("official", players=3, games=300, out=tmp_path / "kept", **how)
    unosim.simulate("official", players=[3, 4], games=500, out=tmp_path / "kept", **how)
    unosim.resume(tmp_path / "kept", games=700)
    kept, unbroken = unosim.load(tmp_path / "kept"), unosim.simulate("official", players=[3, 4], games=700, **how)
    for table in ("summary", "extremes", "games"):
        pd.testing.assert_frame_equal(getattr(kept, table)(), getattr(unbroken, table)())


@pytest.mark.parametrize("drama", [True, False])
def test_a_folder_cannot_switch(tmp_path, drama):
    unosim.simulate(drama=drama, out=tmp_path / "kept", **FEW)
    with pytest.raises(unosim.InputError, match="`--drama`"):
        unosim.simulate(drama=not drama, out=tmp_path / "kept", **FEW)


def test_a_final_lead_of_one_turn_is_the_last_turn():
    said = points(unosim.simulate("official+deal.cards=1", players=2, games=2000, drama=True))["The finish"]
    assert said.startswith("A typical winner leads for the last turn before the winning one.")
