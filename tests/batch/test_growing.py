"""A folder that grows plays only what is new, and equals a fresh run of the whole request."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import unosim
from tests.batch.helpers import Interruption, assert_same, assert_same_frame, interrupt, snapshot
from tests.batch.kept import COUNT, GRID
from unosim.experiments import playing
from unosim.store import manifest

OUT = Path("out")
GAMES = 120
FEW = {"games": GAMES}
SAVED = {"games": GAMES, "save_games": True}


def request(function, *arguments, **options):
    return lambda **more: function(*arguments, **options | more)


def sweep(toggle, vary=None, players=2):
    return request(unosim.sweep, "official", toggle=toggle, vary=vary, players=players, **SAVED)


# The first request, the second, and how many jobs are new.
STEPS = {
    "rule sets and players": (
        request(unosim.simulate, "tang", players=3, **SAVED),
        request(unosim.simulate, ["official", "tang"], players="2-3", **SAVED),
        3,
    ),
    "past one tally file": (
        request(unosim.match, "official+match.target=50", matches=GAMES),
        request(unosim.match, ["match.target=50", "official+match.target=50"], matches=GAMES),
        9,
    ),
    "a toggle": (sweep("stacking"), sweep("jump-in,stacking"), 2),
    "another order": (sweep("stacking,jump-in", "deal.cards=5,7"), sweep("jump-in,stacking", "deal.cards=7,5"), 0),
    "a key": (sweep("stacking"), sweep("stacking", "deal.cards=6,7", players="2,3"), 6),
    "a value that was a yardstick": (sweep(None, "deal.cards=5,9"), sweep(None, "deal.cards=5,6,7,9"), 1),
    "a toggle that changes nothing": (sweep("stacking"), sweep("stacking,challenge"), 2),
    "rules with more metrics": (
        request(unosim.simulate, ["official", "flip"], players=3, **SAVED),
        request(unosim.simulate, ["no-mercy", "official", "flip"], players=3, **SAVED),
        1,
    ),
    "another baseline": (
        request(unosim.compare, "official", "+stacking", players=2, **FEW),
        request(unosim.compare, "official+stacking", "+jump-in", "official", players=2, **FEW),
        1,
    ),
    "a strategy": (
        request(unosim.tournament, ["random", "novice"], players=2, **FEW),
        request(unosim.tournament, ["novice", "expert", "random"], players=2, **FEW),
        5,
    ),
}


@pytest.fixture
def dealt(monkeypatch):
    """The size of each range of games that is played."""
    sizes, play = [], playing.play

    def counting(ranges, *rest):
        sizes.extend(map(len, ranges.values()))
        return play(ranges, *rest)

    monkeypatch.setattr(playing, "play", counting)
    return sizes


@pytest.mark.parametrize("step", STEPS)
def test_only_what_is_new_is_played(step, dealt):
    first, second, new_jobs = STEPS[step]
    first(out=OUT)
    dealt.clear()
    grown = second(out=OUT)
    assert sum(dealt) == new_jobs * GAMES
    fresh = second(out="fresh")
    for results in (grown, unosim.load(OUT), unosim.resume(OUT)):
        assert_same(results, fresh)
    assert (OUT / "summary.csv").read_bytes() == Path("fresh/summary.csv").read_bytes()
    if (OUT / "games").exists():
        files = (pd.read_parquet(f"{folder}/games") for folder in (OUT, "fresh"))
        assert_same_frame(*(rows.sort_values(["rules", "players", "game"], ignore_index=True) for rows in files))


def test_a_folder_grows_from_a_partial_run_twice_and_with_more_games():
    with pytest.raises(Interruption):
        sweep("stacking")(out=OUT, progress=interrupt, threads=1)
    with pytest.raises(Interruption):
        sweep("jump-in,stacking")(out=OUT, progress=interrupt, threads=1)
    whole = sweep("seven-zero,stacking,jump-in")
    assert_same(whole(out=OUT, games=200), whole(games=200))


def test_a_folder_of_the_first_release_grows():
    shutil.copytree(Path(__file__).parent / "release-1.0.0/sweep", OUT)
    grown = request(unosim.sweep, "official", toggle=GRID["toggle"], vary="deal.cards=5-7", players="2-3", games=COUNT)
    assert_same_frame(grown(out=OUT).effects(), grown().effects())


def test_what_the_first_release_could_not_have_is_0_in_its_games():
    shutil.copytree(Path(__file__).parent / "release-1.0.0/partial", OUT)
    grown = request(unosim.simulate, ["no-mercy", "tang"], players="2-3", games=COUNT, save_games=True)
    fresh = grown()
    for results in (grown(out=OUT), unosim.load(OUT)):
        assert_same(results, fresh)
    assert fresh.summary().query("rules == 'tang' and metric == 'knockouts'")["estimate"].tolist() == [0, 0]
    assert pd.read_parquet(OUT / "games")["knockouts"].sum() == fresh.games()["knockouts"].sum() > 0


def test_a_comparison_grows_to_the_same_precision_but_not_against_another_baseline():
    asked = {"players": 2, "precision": "turns=0.9%"}
    unosim.compare("official", "+stacking", **asked, out=OUT)
    grown = request(unosim.compare, "official", "+draw-to-match", "+stacking", **asked)
    assert_same(grown(out=OUT), grown())
    with pytest.raises(unosim.InputError, match="another baseline, `official`"):
        unosim.compare("official+stacking", "official", "official+draw-to-match", **asked, out=OUT)


@pytest.mark.parametrize(
    ("smaller", "named"),
    [
        (sweep("stacking", players="2-3"), "holds `official+jump-in` with 2 players"),
        (sweep("stacking,jump-in", players="3-4"), "`--players` was 2, not 4"),
    ],
)
def test_a_request_that_lacks_a_job_is_refused(smaller, named):
    sweep("stacking,jump-in", players="2-3")(out=OUT)
    before = snapshot(OUT)
    with pytest.raises(unosim.InputError, match=re.escape(named)):
        smaller(out=OUT)
    assert snapshot(OUT) == before


def test_new_rules_may_not_need_what_the_folder_does_not_count(monkeypatch):
    with monkeypatch.context() as earlier_release:
        usual, fewer = manifest.Manifest.for_new_folder, tuple(n for n in manifest.TALLY_NAMES if "place_by" not in n)
        earlier_release.setattr(manifest.Manifest, "for_new_folder", lambda plan: replace(usual(plan), counted=fewer))
        sweep("stacking")(out=OUT)
    assert_same(sweep("stacking,jump-in")(out=OUT), sweep("stacking,jump-in")())
    with pytest.raises(unosim.InputError, match=r"before unosim counted `place_by_seat\.1`"):
        sweep("stacking,jump-in,last-place")(out=OUT)


def test_resume_needs_no_other_file(dealt):
    Path("ours.toml").write_text("[deal]\ncards = 5")
    Path("mia.toml").write_text('play = ["prefer black"]')
    run = request(unosim.compare, "ours.toml", "+jump-in", seats="mia=mia.toml,casual", slot="2-6", margin="9%")
    expected = run(games=100), run(games=250)
    with pytest.raises(Interruption):
        run(games=100, out=OUT, progress=interrupt, threads=1)
    manifest = (OUT / "manifest.json").read_bytes()
    for name in ("ours.toml", "mia.toml"):
        Path(name).unlink()
    dealt.clear()
    assert_same(unosim.resume(OUT), expected[0])
    assert (OUT / "manifest.json").read_bytes() == manifest
    assert_same(unosim.resume(OUT, games=250), expected[1])
    assert sum(dealt) == 400


def test_resume_counts_matches_in_a_folder_of_matches(caplog):
    unosim.match(players=2, matches=5, out=OUT)
    assert_same(unosim.resume(OUT, matches=7), unosim.match(players=2, matches=7))
    assert_same(unosim.resume(OUT, games=9), unosim.match(players=2, matches=9))
    assert "`games` counts matches" in caplog.text


@pytest.mark.parametrize(
    ("folder", "options", "cause"),
    [
        ("out", {"games": 5}, r"more than the 5 that `--games` asks for\.$"),
        ("out", {"games": "many"}, "`games` must be"),
        ("out", {"matches": 50}, "holds single games"),
        ("elsewhere", {}, "does not exist"),
        (".", {}, "not a results folder"),
    ],
)
def test_what_resume_refuses(folder, options, cause):
    unosim.simulate(players=2, games=10, out=OUT)
    before = snapshot(Path())
    with pytest.raises(unosim.InputError, match=cause):
        unosim.resume(folder, **options)
    assert snapshot(Path()) == before
