"""Folders that an earlier release wrote open, resume and extend. A later release may give more rows and columns."""

import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import unosim
from tests.batch.helpers import assert_same_frame
from tests.batch.kept import COUNT, REQUESTS, TABLES
from tests.report.pages import text_of
from unosim.experiments.playing import execute
from unosim.request.arguments import Request
from unosim.results.runs import record_of
from unosim.stats.metrics import COUNTED_METRICS
from unosim.store import manifest

KEPT = Path(__file__).parent / "release-1.0.0"
FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("release-*/*/manifest.json"))
LATE = Path(__file__).parent / "release-1.0.0-late"
OUT = Path("out")
NAMING = ["rules", "players", "lineup", "strategy", "field", "metric", "group", "game", "change", "context"]
LATER_METRICS = [
    name
    for name, metric in COUNTED_METRICS.items()
    if not (metric.needs or metric.only_in_matches or name in manifest.FIRST_SAVED_METRICS)
]


def label(folder):
    return f"{folder.parent.name}/{folder.name}"


def assert_has_the_rows(frame, path):
    found, expected = (pd.read_csv(table, dtype={"group": str}) for table in (io.StringIO(frame.to_csv()), path))
    naming = [name for name in NAMING if name in expected]
    assert len(expected)
    if "low" in expected:  # release 1.0.0 had a wrong `worth`, and let the interval of a rare count reach below 0
        expected = expected[expected.get("metric", expected["rules"]) != "worth"].reset_index(drop=True)
        expected["low"] = expected["low"].clip(lower=0)
    pd.testing.assert_frame_equal(expected[naming].merge(found, how="left")[expected.columns], expected, rtol=1e-9)


def assert_is_as_unbroken(results, unbroken):
    """A metric that came later, and that these games could have, has no figure: the folder never counted it."""
    found, expected = results.summary(), unbroken.summary()
    later = found["metric"].isin(LATER_METRICS) if "metric" in found else pd.Series(False, found.index)
    assert found[later].filter(["low", "difference"]).isna().all(axis=None)
    assert_same_frame(found[~later], expected[~later])


@pytest.mark.parametrize("folder", FOLDERS, ids=label)
def test_a_folder_opens_with_its_rows(folder):
    results = unosim.load(folder)
    assert results.complete == (folder.name != "partial")
    if results.complete:
        assert_has_the_rows(results.summary(), folder / "summary.csv")
    if table := TABLES.get(folder.name):
        assert_has_the_rows(getattr(results, table)(), folder.with_name(f"{folder.name}-{table}.csv"))


@pytest.mark.parametrize("folder", [it for it in FOLDERS if it.name not in ("worth", "blank-cards")], ids=label)
def test_a_folder_resumes_and_extends_to_an_unbroken_run(folder):
    name = folder.name
    shutil.copytree(folder, OUT)
    assert_is_as_unbroken(unosim.resume(OUT), REQUESTS[name](COUNT))
    resumed, unbroken = REQUESTS[name](2 * COUNT, out=OUT), REQUESTS[name](2 * COUNT)
    for results in (resumed, unosim.load(OUT)):
        assert_is_as_unbroken(results, unbroken)
        assert_same_frame(results.histogram("minutes"), unbroken.histogram("minutes"))
    if record_of(unbroken).plan.saves_games:
        games = unbroken.games().drop(columns=LATER_METRICS)
        assert_same_frame(resumed.games(), games)
        assert_same_frame(pd.read_parquet(OUT / "games"), games)


def played_afresh(results, count):
    return type(results)(execute(replace(record_of(results).plan, count=count), Request({}, count)))


def test_an_older_folder_of_worth_keeps_its_one_number_row():
    shutil.copytree(LATE / "worth", OUT)
    unbroken = played_afresh(unosim.load(OUT), 20 * COUNT)
    for results in (REQUESTS["worth"](2 * COUNT, out=OUT), unosim.resume(OUT), unosim.load(OUT)):
        assert_is_as_unbroken(results, unbroken)
        assert {"7", "number"} & set(results.summary()["group"]) == {"number"}
    REQUESTS["worth"](COUNT, out="new")
    assert {"7", "number"} <= set(unosim.load("new").summary()["group"])


def test_a_folder_keeps_the_rules_that_a_house_rule_then_had():
    shutil.copytree(LATE / "blank-cards", OUT)
    with pytest.raises(unosim.InputError, match=r"`deck\.wild` was 7"):
        REQUESTS["blank-cards"](2 * COUNT, out=OUT)
    assert_is_as_unbroken(
        unosim.resume(OUT, games=2 * COUNT), played_afresh(unosim.load(LATE / "blank-cards"), 2 * COUNT)
    )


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
        fewer = {
            "counted": tuple(name for name in manifest.TALLY_NAMES if name not in later),
            "saved_metrics": tuple(
                name for name in manifest.saved_metrics(record_of(run(1)).plan) if name not in later
            ),
            "script_keys": frozenset(["play", "missed_uno"]),
        }
        earlier_release.setattr(
            manifest.Manifest, "for_new_folder", lambda plan: manifest.Manifest(plan, (0,), **fewer)
        )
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


def test_a_later_decision_is_not_compared():
    shutil.copytree(KEPT / "run", OUT)
    stored = json.loads((OUT / "manifest.json").read_text(encoding="utf-8"))
    for script in stored["scripts"]:
        del script["play"], script["slips"]["missed_uno"]
    (OUT / "manifest.json").write_text(json.dumps(stored | {"checksum": manifest.checksum(stored)}))
    assert_is_as_unbroken(REQUESTS["run"](99, out=OUT), REQUESTS["run"](99))


def test_an_older_folder_grows_to_cards_and_a_decision_that_came_later():
    shutil.copytree(KEPT / "compare", OUT)
    odd = {"does": ["choose next draws 1-2 or nothing"], "amount": 3, "when_drawn": ["self draws 1 if hand < 4"]}
    changes = ["+stacking", {"extends": "official", "cards.odd": odd | {"also_matches": ["7"]}, "deck.odd": 2}]

    def compare(games, line, **more):
        picky = unosim.Strategy("casual", choose=[line])
        return unosim.compare("official", *changes, strategy=picky, players=2, games=games, **more)

    compare(COUNT, "prefer first", out=OUT)
    assert_is_as_unbroken(unosim.resume(OUT, games=2 * COUNT), compare(2 * COUNT, "prefer first"))
    with pytest.raises(unosim.InputError, match="another `choose`"):
        compare(3 * COUNT, "prefer second", out=OUT)
