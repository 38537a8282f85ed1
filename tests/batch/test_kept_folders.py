"""Folders that an earlier release wrote open, resume and extend. A later release may give more rows and columns."""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import unosim
from tests.batch.helpers import assert_same_frame
from tests.batch.kept import COUNT, REQUESTS
from tests.report.pages import text_of
from unosim.engine.tallies.counts import METRICS_BY_NAME
from unosim.results.classes import record_of
from unosim.store import manifest, schema
from unosim.summaries import saved_games

KEPT = Path(__file__).parent / "release-1.0.0"
OUT = Path("out")
NAMING = ["rules", "players", "lineup", "strategy", "field", "metric", "group", "game", "change", "context"]
LATER_METRICS = [
    name
    for name, metric in METRICS_BY_NAME.items()
    if not (metric.needs or metric.only_in_matches or name in schema.FIRST_SAVED_METRICS)
]


def assert_has_the_rows(frame, path):
    found, expected = (pd.read_csv(table, dtype={"group": str}) for table in (io.StringIO(frame.to_csv()), path))
    naming = [name for name in NAMING if name in expected]
    assert len(expected)
    if "low" in expected:  # release 1.0.0 let the interval of a rare count reach below 0
        expected["low"] = expected["low"].clip(lower=0)
    pd.testing.assert_frame_equal(expected[naming].merge(found, how="left")[expected.columns], expected, rtol=1e-9)


def assert_is_as_unbroken(results, unbroken):
    """A metric that came later, and that these games could have, has no figure: the folder never counted it."""
    found, expected = results.summary(), unbroken.summary()
    later = found["metric"].isin(LATER_METRICS) if "metric" in found else pd.Series(False, found.index)
    assert found[later].filter(["low", "difference"]).isna().all(axis=None)
    assert_same_frame(found[~later], expected[~later])


@pytest.mark.parametrize("name", REQUESTS)
def test_a_folder_opens_with_its_rows(name):
    """A rule key that is missing from `LATER_KEYS` fails here."""
    results = unosim.load(KEPT / name)
    assert results.complete == (name != "partial")
    assert_has_the_rows(
        results.summary(), KEPT / name / "summary.csv" if results.complete else KEPT / "partial-summary.csv"
    )


def test_saved_games_and_effects():
    assert_has_the_rows(unosim.load(KEPT / "run").games(), KEPT / "run-games.csv")
    assert_has_the_rows(unosim.load(KEPT / "sweep").effects(), KEPT / "sweep-effects.csv")


@pytest.mark.parametrize("name", REQUESTS)
def test_a_folder_resumes_and_extends_to_an_unbroken_run(name):
    shutil.copytree(KEPT / name, OUT)
    assert_is_as_unbroken(unosim.resume(OUT), REQUESTS[name](COUNT))
    for count in (COUNT, 3 * COUNT):
        resumed, unbroken = REQUESTS[name](count, out=OUT), REQUESTS[name](count)
        for results in (resumed, unosim.load(OUT)):
            assert_is_as_unbroken(results, unbroken)
            assert_same_frame(results.histogram("minutes"), unbroken.histogram("minutes"))
    if record_of(unbroken).plan.saves_games:
        games = unbroken.games().drop(columns=LATER_METRICS)
        assert_same_frame(resumed.games(), games)
        assert_same_frame(pd.read_parquet(OUT / "games"), games)


def test_a_changed_byte_in_the_games_of_a_release_without_file_checksums():
    shutil.copytree(KEPT / "run", OUT)
    [path] = OUT.glob("games/*")
    sound = path.read_bytes()
    for damaged in (sound.replace(b"limits", b"limitz", 1), sound.replace(b"biggest_hand", b"biggest_band")):
        path.write_bytes(damaged)
        with pytest.raises(unosim.InputError, match="damaged: `games/job"):
            REQUESTS["run"](COUNT, out=OUT)


def test_a_folder_keeps_to_what_it_first_counted(monkeypatch):
    def run(games, **more):
        return unosim.simulate("official", players=10, games=games, save_games=True, **more)

    later = ("reshuffles", "penalty_cards_by_cause.advice")
    with monkeypatch.context() as earlier_release:
        fewer = schema.Schema(
            tuple(name for name in schema.TALLY_NAMES if name not in later),
            tuple(name for name in saved_games.saved_metrics(record_of(run(1)).plan) if name not in later),
            frozenset(["play", "missed_uno"]),
        )
        earlier_release.setattr(schema.Schema, "for_new_folder", lambda plan: fewer)
        run(100, out=OUT)
    unbroken = run(300)
    for results in (run(300, out=OUT), unosim.load(OUT)):
        found, expected = results.summary(), unbroken.summary()
        unknown = (found["metric"] == "reshuffles") | (found["group"] == "advice")
        assert unknown.sum() == 2
        assert found.loc[unknown, ["estimate", "low", "high"]].isna().all(axis=None)
        assert results.histogram("reshuffles").empty
        assert "reshuffles" not in set(results.extremes()["metric"])
        assert_same_frame(found[~unknown], expected[~unknown])
        assert_same_frame(results.games(), unbroken.games().drop(columns="reshuffles"))
    assert "Penalty cards" in text_of(unosim.report(OUT))
    with pytest.raises(unosim.InputError, match="before unosim counted `reshuffles`"):
        run(400, out=OUT, precision="reshuffles=1%")


def test_a_folder_that_counts_more_opens_but_is_not_resumed():
    shutil.copytree(KEPT / "match", OUT)
    stored = json.loads((OUT / "manifest.json").read_text())
    (OUT / "manifest.json").write_text(json.dumps(stored | {"counted": [*stored["counted"], "sighs"]}))
    assert unosim.load(OUT).complete
    with pytest.raises(unosim.InputError, match="counts other games"):
        REQUESTS["match"](2 * COUNT, out=OUT)


def test_a_later_key_has_its_frozen_value_and_a_later_decision_is_not_compared(monkeypatch):
    shutil.copytree(KEPT / "run", OUT)
    stored = json.loads((OUT / "manifest.json").read_text(encoding="utf-8"))
    del stored["rule_sets"][0]["keys"]["match.target"]
    for script in stored["scripts"]:
        del script["play"], script["slips"]["missed_uno"]
    (OUT / "manifest.json").write_text(json.dumps(stored | {"checksum": manifest.checksum(stored)}))
    monkeypatch.setitem(schema.LATER_KEYS, "match.target", 77)
    assert record_of(unosim.load(OUT)).plan.jobs[0].rule_set.rules.match_target == 77
    monkeypatch.setitem(schema.LATER_KEYS, "match.target", 500)
    assert_is_as_unbroken(REQUESTS["run"](99, out=OUT), REQUESTS["run"](99))
