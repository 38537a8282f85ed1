import io
import json
import os
import re
from pathlib import Path

import pandas as pd
import pytest

import unosim
from tests.batch.helpers import Interruption, assert_same, interrupt, played, snapshot
from unosim.results.runs import record_of
from unosim.run.schedule import Threads
from unosim.store import resuming, saver
from unosim.summaries.rows import write_csv, write_json

OUT = Path("周五 results/[a] b")
KINDS = {
    "run": lambda n, **more: unosim.simulate(["tang", "official+last-place"], players="2,10", games=n, **more),
    "match": lambda n, **more: unosim.match("tang+partners", players=4, matches=n, slot=40, **more),
    "compare": lambda n, **more: unosim.compare("official", "+stacking", players=3, games=n, **more),
    "itself": lambda n, **more: unosim.compare("tang", "tang", players=3, games=n, save_games=True, **more),
    "sweep": lambda n, **more: unosim.sweep(
        toggle=["jump-in"], vary={"deal.cards": [5, 7]}, players="2-6", games=n, **more
    ),
    "tournament": lambda n, **more: unosim.tournament(["random", "novice"], players="2,3", games=n, **more),
    "long games": lambda n, **more: unosim.simulate("pace.turn=600+deal.cards=50", players=2, games=n, **more),
    "never won": lambda n, **more: unosim.simulate("limits.turns=1", players=2, games=n, save_games=True, **more),
}


@pytest.mark.parametrize("kind", KINDS)
def test_interrupting_and_adding_games_equals_one_run(kind):
    run = KINDS[kind]
    run(101, out=OUT)
    with pytest.raises(Interruption):
        run(200, out=OUT, progress=interrupt)
    assert not (OUT / "summary.csv").exists()
    assert len(unosim.load(OUT).summary())
    unbroken = run(301)
    assert_same(run(301, out=OUT), unbroken)
    assert_same(unosim.load(OUT), unbroken)
    assert unosim.load(OUT).complete


@pytest.mark.parametrize("kind", KINDS)
def test_a_folder_with_hardly_any_games_opens(kind, monkeypatch):
    monkeypatch.setattr(Threads, "chunk_work", 1000)
    with pytest.raises(Interruption):
        KINDS[kind](1_000_000, out=OUT, progress=interrupt)
    partial = unosim.load(OUT)
    assert not partial.complete
    assert len(partial.summary())
    assert repr(partial)


def test_a_complete_run_plays_nothing_but_renews_the_summary_for_make(unosim_cli):
    command = "run", "--players", 2, "--games", 500, "--out", OUT, "--format", "csv"
    assert unosim_cli(*command).stdout == (OUT / "summary.csv").read_text()
    os.utime(OUT / "summary.csv", (0, 0))
    before = snapshot(OUT)
    unosim.simulate(players=2, games=500, out=OUT, progress=interrupt)
    after = snapshot(OUT)
    assert [path.name for path in after if after[path] != before[path]] == ["summary.csv"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 1}, "`--seed` was 0, not 1"),
        ({"rules": "deal.cards=5"}, "`deal.cards` was 7, not 5"),
        ({"players": "3-4"}, "`--players` was 2, not 3"),
        ({"strategy": "random"}, "`random`"),
        ({"strategy": unosim.Strategy("casual", slips={"misplay": 0.1})}, "`slips`"),
        ({"seating": "shuffle"}, "`--seating` was fixed, not shuffle"),
        ({"drama": True}, "`--drama` was false, not true"),
        ({"games": 100}, "20,000 games"),
        ({"save_games": True}, "without `--save-games`"),
        ({"precision": "turns=1%"}, "without `--precision`"),
    ],
)
def test_a_difference_is_refused_by_name_unless_overwriting(change, named):
    asked = {"players": 2, "games": 20_000}
    unosim.simulate(**asked, out=OUT)
    before = snapshot(OUT)
    with pytest.raises(unosim.InputError, match=re.escape(named)):
        unosim.simulate(**asked | change, out=OUT)
    assert snapshot(OUT) == before
    unosim.simulate(**asked | change, out=OUT, overwrite=True)
    assert_same(unosim.load(OUT), unosim.simulate(**asked | change))


def test_another_command_engine_or_way_of_saving_is_refused(monkeypatch):
    unosim.simulate(players=2, games=10, save_games=True, out=OUT)
    with pytest.raises(unosim.InputError, match="results of `run`, not of `match`"):
        unosim.match(players=2, matches=10, out=OUT)
    with pytest.raises(unosim.InputError, match="started with `--save-games`"):
        unosim.simulate(players=2, games=20, out=OUT)
    with pytest.raises(unosim.InputError, match=r"`--seats` was casual, not .*a=casual,b=casual"):
        unosim.simulate(seats="a=casual,b=casual", games=20, save_games=True, out=OUT)
    monkeypatch.setattr(resuming, "ENGINE", "later")
    with pytest.raises(unosim.InputError, match="another engine"):
        unosim.simulate(players=2, games=20, save_games=True, out=OUT)
    assert unosim.load(OUT).complete


def test_a_folder_with_a_practised_table_names_the_flag_that_it_needs():
    unosim.worth(players=2, games=50, practised=True, out=OUT)
    with pytest.raises(unosim.InputError, match="needs `--practised`"):
        unosim.worth(players=2, games=50, practised=False, out=OUT)


def test_what_changes_no_game_may_change():
    unosim.compare("tang", "+deal.cards=5", players=2, games=300, out=OUT)
    Path("five.toml").write_text("[deal]\ncards = 5")
    asked = {"players": 2, "games": 400, "slot": 5, "margin": "10%"}
    unosim.compare("tang", "+five.toml", **asked, out=OUT)
    assert_same(unosim.load(OUT), unosim.compare("tang", "+five.toml", **asked))


def test_a_card_may_get_another_name():
    unosim.simulate("official", players=2, games=10, out=OUT)
    renamed = {"rules": "official+cards.skip.name=Stop", "players": 2, "games": 20}
    assert_same(unosim.simulate(**renamed, out=OUT), unosim.simulate(**renamed))


def test_a_precision_resumes_and_may_be_tightened_but_not_loosened():
    def run(width, **more):
        return unosim.simulate(players=[2, 3], precision=f"turns={width}%", **more)

    def interrupt_late(done, _):
        if done > 45_000:
            raise Interruption

    run(0.7, games=17_000, out=OUT)
    with pytest.raises(Interruption):
        run(0.7, out=OUT, progress=interrupt_late)
    assert not unosim.load(OUT).complete
    assert_same(run(0.7, out=OUT), run(0.7))
    assert_same(run(0.5, out=OUT), run(0.5))
    assert unosim.load(OUT).complete
    with pytest.raises(unosim.InputError, match="might have stopped sooner"):
        run(0.7, out=OUT)
    games = played(OUT) + 1
    assert_same(unosim.simulate(players=[2, 3], games=games, out=OUT), unosim.simulate(players=[2, 3], games=games))


def test_a_folder_stands_alone():
    Path("ours.toml").write_text('description = "周五"\n[deal]\ncards = 5', encoding="utf-8")
    Path("mia.toml").write_text('description = "Bold"\nplay = ["prefer black if hand > 2"]')
    results = unosim.simulate("ours.toml", seats="米娅=mia.toml,casual", games=200, out=OUT)
    Path("ours.toml").write_text("[deal]\ncards = 6")
    with pytest.raises(unosim.InputError, match=re.escape("`deal.cards` was 5, not 6")):
        unosim.simulate("ours.toml", seats="米娅=mia.toml,casual", games=200, out=OUT)
    Path("ours.toml").unlink()
    Path("mia.toml").unlink()
    loaded = unosim.load(OUT.rename("moved"))
    assert_same(loaded, results)
    assert record_of(loaded).plan == record_of(results).plan
    assert record_of(loaded).plan.jobs[0].lineup.strategies[0].description == "Bold"


def test_a_save_leaves_the_files_of_finished_jobs_alone(monkeypatch):
    written, write = [], saver.write_tallies
    monkeypatch.setattr(saver, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(saver, "write_tallies", lambda *given: (written.append(given[2]), write(*given)))
    unosim.sweep(vary={"deal.cards": range(4, 9)}, games=20, threads=1, out=OUT)
    assert set(written) == {0, 1, 2}
    assert 0 not in written[written.index(2) :]


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@x", "＝x"])
def test_no_name_opens_as_a_formula(name):
    unosim.simulate(seats=[(name, "casual"), ("b", unosim.Strategy(name))], games=10, out=OUT)
    rows = pd.read_csv(OUT / "summary.csv")
    assert f"'{name}" in set(rows["group"])
    assert set(rows["lineup"].str[0]) == {"'"}


def test_no_name_steers_a_terminal_or_starts_a_row():
    name = "a\r=1\x1b[2J\x9b\u202e米\u200d"
    written = {write_csv: io.StringIO(), write_json: io.StringIO()}
    for write, file in written.items():
        write([{name: name}], file)
    assert written[write_csv].getvalue() == "a\\r=1\\x1b[2J\\x9b\\u202e米\u200d\n" * 2
    assert json.loads(written[write_json].getvalue()) == [{name: name}]
    assert not {"\x1b", "\x9b", "\u202e"} & set(written[write_json].getvalue())


def test_a_script_may_gain_lines_that_cannot_apply():
    def run(games, *lines, **more):
        script = unosim.Strategy("mine", play=["avoid black", *lines])
        return unosim.simulate("official", strategy=script, players=3, games=games, **more)

    run(50, out=OUT)
    learnt = ("hold shield if chance < 50", "prefer skip if players == 2", "prefer number if knockouts")
    assert_same(run(100, *learnt, out=OUT), run(100))
    with pytest.raises(unosim.InputError, match="`play`"):
        run(150, *learnt, "prefer skip if players == 3", out=OUT)
