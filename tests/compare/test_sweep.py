import itertools

import pandas as pd
import pytest

import unosim
from unosim.results.runs import Sweep, record_of
from unosim.run.tally import Tally
from unosim.summaries import record
from unosim.summaries.record import RunRecord

SMALL = {"players": 4, "games": 1000}
TOGGLES = ["stacking", "jump-in", "draw-to-match"]


@pytest.fixture(scope="module")
def swept():
    return unosim.sweep("official", toggle=TOGGLES, vary={"deal.cards": [5, 7]}, **SMALL)


def turns(rows, **columns):
    own = rows[rows["metric"] == "turns"]
    for column, value in columns.items():
        own = own[own[column] == value]
    return own


def effect(results, change, context):
    return turns(results.effects(), change=change, context=context)["difference"].item()


def mean(rules):
    return turns(unosim.simulate(rules, **SMALL).summary())["estimate"].item()


def test_every_combination_is_the_run_of_its_name(swept):
    rows, names = swept.summary(), [*TOGGLES, "deal.cards"]
    combinations = set(rows[names].itertuples(index=False, name=None))
    assert combinations == set(itertools.product(*[[False, True]] * 3, [5, 7]))
    own = rows[rows["jump-in"] & ~rows["stacking"] & ~rows["draw-to-match"] & (rows["deal.cards"] == 5)]
    run = unosim.simulate("official+jump-in+deal.cards=5", **SMALL).summary()
    pd.testing.assert_frame_equal(own.drop(columns=names).reset_index(drop=True), run)


def test_alone_and_last_are_comparisons(swept):
    rows = swept.effects()
    for context, base in (("alone", "official"), ("last", "official+stacking+draw-to-match")):
        own = rows[(rows["change"] == "jump-in") & (rows["context"] == context)].reset_index(drop=True)
        compared = unosim.compare(base, "+jump-in", **SMALL).summary()
        pd.testing.assert_frame_equal(own.drop(columns=["rules", "change", "context"]), compared.drop(columns="rules"))


def test_averages_and_interactions(swept):
    rows = turns(swept.summary())
    cells = rows.groupby(["jump-in", "deal.cards"])["estimate"].mean()
    assert effect(swept, "deal.cards=5", "average") == pytest.approx((cells[:, 5] - cells[:, 7]).mean())
    twice = (cells[True, 5] - cells[True, 7]) - (cells[False, 5] - cells[False, 7])
    assert effect(swept, "jump-in*deal.cards=5", "average") == pytest.approx(twice)
    added = mean("official+jump-in") + mean("official+draw-to-match") - mean("official")
    assert effect(swept, "jump-in*draw-to-match", "alone") == pytest.approx(
        mean("official+jump-in+draw-to-match") - added
    )
    assert swept.effects()["change"].nunique() == 4 + 6


def test_values_are_measured_from_the_bases_own_even_if_it_is_not_listed():
    results = unosim.sweep("official", toggle="jump-in", vary="deal.cards=5,9", **SMALL)
    assert set(results.summary()["deal.cards"]) == {5, 9}
    assert effect(results, "deal.cards=9", "alone") == mean("official+deal.cards=9") - mean("official")
    assert effect(results, "jump-in", "alone") == mean("official+jump-in") - mean("official")
    gains = [mean(f"official+jump-in+deal.cards={n}") - mean(f"official+deal.cards={n}") for n in (5, 9)]
    assert effect(results, "jump-in", "average") == pytest.approx(sum(gains) / 2)
    assert "deal.cards=5*deal.cards=9" not in set(results.effects()["change"])


def test_a_toggle_that_sets_a_varied_key_is_still_measured_on_the_base():
    results = unosim.sweep("official", toggle="deck-112", vary="deck.wild=4,8", **SMALL)
    assert effect(results, "deck-112", "alone") == mean("official+deck-112") - mean("official")


def test_refused_combinations_are_skipped(caplog):
    results = unosim.sweep(toggle="finish-on-number,jump-in", vary=["deck.number=0,2", "deck.zero=0,1"], **SMALL)
    assert results.summary()["rules"].nunique() == 14
    [notice] = [it for it in caplog.messages if "biased" not in it]  # with four number cards, a game may never end
    assert "needs number cards" in notice
    assert effect(results, "finish-on-number", "average") > 0


def test_only_parts_that_are_always_idle_get_a_notice(caplog):
    unosim.sweep("official", toggle="stack-anything,stacking", vary="deal.cards=6,7", players=2, games=10)
    assert not caplog.messages
    results = unosim.sweep("tang", toggle="stacking,jump-in,seven-zero", players=2, games=200)
    [notice] = caplog.messages
    assert notice.startswith("`stacking` changes nothing")
    rows = results.effects()
    assert (rows[rows["change"].str.contains("stacking")][["difference", "difference_se"]] == 0).all(axis=None)


def test_a_big_sweep_says_its_size_before_it_plays(caplog):
    def stop(*_):
        assert "102,400,000 games" in caplog.text
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        unosim.sweep(vary={"deal.cards": range(4, 8)}, players=2, games="25.6M", progress=stop)


def test_results_without_tallies_have_empty_effects(swept):
    plan = record_of(swept).plan
    assert Sweep(RunRecord(plan, dict.fromkeys(plan.jobs, Tally()))).effects()["difference"].isna().all()


def test_matches():
    rows = unosim.sweep(vary="match.target=100,500", players=3, matches=300).effects()
    assert set(rows[rows["metric"] == "games_per_match"]["verdict"]) == {"lower"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "needs something"),
        ({"toggle": "stackng"}, "Did you mean `stacking`"),
        ({"toggle": "official"}, "is a base"),
        ({"toggle": [3]}, "lists house rules"),
        ({"vary": "deal.cards"}, "is written like"),
        ({"vary": "deal.card=5"}, "Did you mean `deal.cards`"),
        ({"vary": {"deal.cards": []}}, "no value"),
        ({"vary": "deal.cards=5,many"}, "`many`"),
        ({"vary": "match.target=500,1,000"}, "`1,000`"),
        ({"vary": "match.target=500,1,500"}, "`1,500`"),
        ({"vary": ["deal.cards=5", "deal.cards=6"]}, "twice"),
        ({"vary": "deal.cards=60,70"}, "No combination can be played"),
        ({"vary": {"match.target": range(1, 10**30)}}, "at most 4,096"),
        ({"vary": {"match.target": itertools.count(1)}}, "at most 4,096"),
        ({"vary": {f"pace.{key}": range(600) for key in ("deal", "turn", "draw")}}, "216,000,000"),
        ({"toggle": [f"deal.cards={n}" for n in range(1, 14)]}, "8,192"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(unosim.InputError, match=cause):
        unosim.sweep(**options)


def test_the_command(unosim_cli):
    done = unosim_cli(
        "sweep", "--toggle=jump-in", "--vary=deal.cards=5,7", "--players=2", "--games=200", "--effects", "--format=csv"
    )
    assert done.stdout.splitlines()[0].endswith("p,verdict,n,change,context")
    assert "jump-in*deal.cards=5,alone" in done.stdout


def test_the_base_moves_where_measuring_from_it_would_take_too_many_rule_sets(monkeypatch, caplog):
    monkeypatch.setattr("unosim.experiments.runs.MAX_RULE_SETS", 4)
    results = unosim.sweep(vary={"deal.cards": [4, 5], "deck.wild": [1, 2]}, **SMALL)
    assert "measured from `tang+deal.cards=4+deck.wild=1`" in caplog.text
    assert results.histogram()["rules"].nunique() == 4
    assert effect(results, "deal.cards=5", "alone") == mean("deal.cards=5+deck.wild=1") - mean(
        "deal.cards=4+deck.wild=1"
    )


def test_a_folder_gives_the_same_effects(tmp_path):
    results = unosim.sweep(toggle="jump-in", vary="deal.cards=5,9", margin="5%", out=tmp_path / "sweep", **SMALL)
    loaded = unosim.load(tmp_path / "sweep")
    pd.testing.assert_frame_equal(loaded.effects(), results.effects())
    pd.testing.assert_frame_equal(loaded.summary(), results.summary())


def test_a_space_in_a_list_does_not_turn_a_toggle_into_the_base(unosim_cli):
    done = unosim_cli("sweep", "--toggle", "stacking,", "jump-in")
    assert done.returncode == 2
    assert "no spaces" in done.stderr


def test_figures_are_worked_out_once_for_a_folder_and_the_output(tmp_path, monkeypatch):
    asked, figures = [], record.plan_figures
    monkeypatch.setattr(record, "plan_figures", lambda plan, job, tally: asked.append(job) or figures(plan, job, tally))
    results = unosim.sweep("official", toggle="stacking", players=4, games=200, out=tmp_path)
    summary = results.summary()
    assert len(asked) == 2
    assert summary.equals(unosim.load(tmp_path).summary())


def test_every_table_has_the_keys_and_toggles():
    vary = {"deal.cards": [5, 9], "draw.play_drawn": ["may", "never"]}
    results = unosim.sweep("official", toggle="stacking", vary=vary, players=2, games=20, save_games=True)
    columns = ["rules", "stacking", "deal.cards", "draw.play_drawn"]
    expected = results.summary()[columns].drop_duplicates(ignore_index=True)
    for table in (results.games(), results.histogram(), results.extremes()):
        assert list(table.columns[-3:]) == columns[1:]
        found = table[columns].drop_duplicates(ignore_index=True)
        pd.testing.assert_frame_equal(found[: len(expected)], expected)
        assert set(found[len(expected) :]["deal.cards"]) == {7}  # played to measure effects from


def test_a_no_in_text_saves_no_games():
    options = {"players": 2, "games": 10, "save_games": "no"}
    for results in (unosim.sweep(toggle="jump-in", **options), unosim.compare("tang", "+jump-in", **options)):
        with pytest.raises(unosim.InputError, match="not saved"):
            results.games()


def test_each_skipped_count_is_given_its_own_cause(caplog):
    unosim.sweep("official+deal.cards=15", toggle="partners", players="3,4,8,10", games=1)
    assert "+partners` cannot seat 3 players: they do not make two or more teams" in caplog.text
    assert "cannot seat 8 or 10 players: with 8, `deal.cards=15` and a start card take 121" in caplog.text
    assert "The same goes for 1 more" in caplog.text
