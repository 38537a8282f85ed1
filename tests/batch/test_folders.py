"""What is refused, and that a refusal changes nothing."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import unosim
from tests.batch.helpers import assert_same, snapshot
from unosim.store import files, manifest, tally_files

OUT = Path("out")
TALLIES = OUT / "tallies/jobs-000000.parquet"


def run(**more):
    return unosim.simulate(**{"players": 2, "games": 100, "save_games": True, "out": OUT} | more)


def edit_manifest(change, sign=True):
    stored = json.loads((OUT / "manifest.json").read_text())
    change(stored)
    if sign:
        stored["checksum"] = manifest.checksum(stored)
    (OUT / "manifest.json").write_text(json.dumps(stored))


def edit_tallies():
    rows = pd.read_parquet(TALLIES)
    rows[rows["name"] != "wins_by_seat.1"].to_parquet(TALLIES)


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[200] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "no manifest": lambda: (OUT / "manifest.json").unlink(),
    "empty manifest": lambda: (OUT / "manifest.json").write_text(""),
    "deep manifest": lambda: (OUT / "manifest.json").write_text("[" * 100_000),
    "list as manifest": lambda: (OUT / "manifest.json").write_text("[]"),
    "edited seed": lambda: edit_manifest(lambda it: it["jobs"][0].update(seed=1), sign=False),
    "no jobs": lambda: edit_manifest(lambda it: it.pop("jobs"), sign=False),
    "version as text": lambda: edit_manifest(lambda it: it.update(format_version="1")),
    "huge hand": lambda: edit_manifest(lambda it: it["rule_sets"][0]["keys"].update({"deal.cards": 10**9})),
    "unknown base": lambda: edit_manifest(lambda it: it["rule_sets"][0].update(base="other.toml")),
    "eleven players": lambda: edit_manifest(lambda it: it["lineups"][0].update(scripts=[0] * 11)),
    "no such script": lambda: edit_manifest(lambda it: it["lineups"][0].update(scripts=[0, 5])),
    "bad line": lambda: edit_manifest(lambda it: it["scripts"][0].update(play=["win"])),
    "job twice": lambda: edit_manifest(lambda it: it["request"].update(order=[0, 0])),
    "seed as a list": lambda: edit_manifest(lambda it: it["jobs"][0].update(seed=[1])),
    "switch as a number": lambda: edit_manifest(lambda it: it["jobs"][0].update(drama=7)),
    "switch as null": lambda: edit_manifest(lambda it: it["jobs"][0].update(matches=None)),
    "switch as text": lambda: edit_manifest(lambda it: it["jobs"][0].update(drama="false")),
    "no switch": lambda: edit_manifest(lambda it: it["jobs"][0].pop("matches")),
    "trial as null": lambda: edit_manifest(lambda it: it["jobs"][0].update(trial=None)),
    "name as a number": lambda: edit_manifest(lambda it: it["rule_sets"][0].update(name=5)),
    "handicap as text": lambda: edit_manifest(lambda it: it["lineups"][0].update(handicap="12", names=["a", "b"])),
    "request as a list": lambda: edit_manifest(lambda it: it.update(request=[])),
    "place below 0": lambda: edit_manifest(lambda it: it["jobs"][0].update(lineup=-1)),
    "run as a number": lambda: edit_manifest(lambda it: it.update(run=5)),
    "fewer games": lambda: edit_manifest(lambda it: it["request"].update(count=5)),
    "no tallies": TALLIES.unlink,
    "short tallies": lambda: TALLIES.write_bytes(TALLIES.read_bytes()[:-20]),
    "flipped bit": lambda: flip_a_byte(TALLIES),
    "edited tallies": edit_tallies,
    "other tallies": lambda: (run(seed=1, out="other"), shutil.copy("other/tallies/jobs-000000.parquet", TALLIES)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_folder_is_left_untouched_until_overwritten(damage):
    run()
    DAMAGE[damage]()
    before = snapshot(OUT)
    for attempt in (lambda: unosim.load(OUT), lambda: run(games=200)):
        with pytest.raises(unosim.InputError, match=r"`out` is (damaged: .*(manifest|tallies)|not a results folder)"):
            attempt()
    assert snapshot(OUT) == before
    assert_same(run(overwrite=True), run(out=None))


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"PAR1")])
def test_lost_games_are_noticed(damage):
    run()
    run(games=200)
    damage(min(OUT.glob("games/*")))
    for attempt in (unosim.load(OUT).games, lambda: run(games=300)):
        with pytest.raises(unosim.InputError, match=r"damaged.*games"):
            attempt()


def test_any_changed_byte_of_saved_games_is_noticed():
    run(games=3)
    [path] = OUT.glob("games/*")
    sound, read_games = path.read_bytes(), unosim.load(OUT).games
    for place in range(0, len(sound), 13):
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        with pytest.raises(unosim.InputError, match="damaged"):
            read_games()
    path.write_bytes(sound.replace(b"biggest_hand", b"biggest_band"))
    with pytest.raises(unosim.InputError, match=r"damaged: `games/job.* has been changed"):
        run(games=3)


def test_a_file_longer_than_a_block_is_checked_throughout(monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 3000)
    assert len(run(games=2000).games()) == 2000
    flip_a_byte(*OUT.glob("games/*"))
    with pytest.raises(unosim.InputError, match="has been changed"):
        run(games=2000)


def test_what_git_or_the_system_leaves_counts_as_empty():
    (OUT / "lost+found").mkdir(parents=True)
    (OUT / ".gitkeep").touch()
    assert run().complete
    assert (OUT / ".gitkeep").exists()


def test_a_folder_named_like_a_file_gets_a_notice_once(caplog):
    for _ in range(2):
        run(out="res.csv")
    [notice] = caplog.messages
    assert "`--format csv > res.csv`" in notice


def test_a_newer_format_is_not_even_overwritten():
    run()
    edit_manifest(lambda it: it.update(format_version=2))
    before = snapshot(OUT)
    for attempt in (lambda: unosim.load(OUT), run, lambda: run(overwrite=True)):
        with pytest.raises(unosim.InputError, match=r"newer `format_version` `2`.*Upgrade"):
            attempt()
    assert snapshot(OUT) == before


def test_a_folder_holds_its_own_definition_of_each_card():
    run()
    assert json.loads((OUT / "manifest.json").read_text())["rule_sets"][0]["keys"]["cards.draw2.does"] == ["penalty 2"]
    edit_manifest(lambda it: it["rule_sets"][0]["keys"].update({"cards.draw2.does": ["penalty 3"]}))
    with pytest.raises(unosim.InputError, match=r"`cards\.draw2\.does` was .*penalty 3"):
        run()


def test_a_key_from_a_later_release_is_named():
    run()
    edit_manifest(lambda it: (it["rule_sets"][0]["keys"].update({"moon.phase": 8}), it.update(release="9.0")))
    with pytest.raises(unosim.InputError, match=r"unosim `9\.0`.*`moon\.phase`"):
        unosim.load(OUT)


def test_tallies_are_read_by_name(monkeypatch):
    rows = tally_files._rows

    def of_another_release(*arguments):
        own = list(rows(*arguments))
        return [own[0]._replace(name="flips"), *(row for row in reversed(own) if row.name != "jumps")]

    monkeypatch.setattr(tally_files, "_rows", of_another_release)
    results = run(rules="official")
    pd.testing.assert_frame_equal(unosim.load(OUT).summary(), results.summary(), check_exact=True)


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "summary.csv", "games/mine.parquet"])
@pytest.mark.parametrize("overwrite", [False, True])
def test_another_programs_folder_is_refused(name, overwrite):
    (OUT / name).parent.mkdir(parents=True)
    (OUT / name).write_text('{"format_version": 1}')
    before = snapshot(OUT)
    with pytest.raises(unosim.InputError, match="neither empty nor"):
        run(overwrite=overwrite)
    assert snapshot(OUT) == before


def test_overwriting_removes_only_our_own_files():
    run(games=5, players="2-10", rules=["tang", "official"])
    theirs = [OUT / "notes.txt", OUT / "games/mine.parquet", OUT / "tallies/mine.parquet"]
    for path in theirs:
        path.write_text("mine")
    old = unosim.load(OUT)
    run(seed=1, save_games=False, overwrite=True)
    assert sorted(OUT.glob("[!.]*/*")) == sorted([TALLIES, *theirs[1:]])
    assert [path.read_text() for path in theirs] == ["mine"] * 3
    with pytest.raises(unosim.InputError, match="replaced"):
        old.games()


def test_links_lead_no_write_out_of_the_folder():
    Path("real").mkdir()
    OUT.symlink_to("real")
    run()
    Path("precious").write_text("mine")
    (OUT / "summary.csv").unlink()
    (OUT / "summary.csv").symlink_to("../precious")
    run(overwrite=True)
    assert Path("precious").read_text() == "mine"
    (OUT / "games").rename("elsewhere")
    (OUT / "games").symlink_to("../elsewhere")
    with pytest.raises(unosim.InputError, match="not a link"):
        run(overwrite=True)
    assert len(unosim.load(OUT).games()) == 100


@pytest.mark.parametrize(
    ("out", "cause"),
    [("file", "not a folder"), ("file/in", "not a directory"), ("x" * 300, "too long"), ("", "path"), (3, "path")],
)
def test_what_cannot_be_a_folder(out, cause):
    Path("file").write_text("mine")
    with pytest.raises(unosim.InputError, match=cause):
        run(out=out)
    with pytest.raises(unosim.InputError):
        unosim.load(out)
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]


@pytest.mark.parametrize("bad", [{"threads": 0}, {"cluster": "?"}, {"precision": "fun=1"}, {"games": "2e9"}])
def test_bad_input_creates_and_removes_nothing(bad):
    run()
    before = snapshot(Path())
    for out in (OUT, "new"):
        with pytest.raises(unosim.InputError, match=re.escape(next(iter(bad)))):
            run(out=out, overwrite=True, **bad)
    assert snapshot(Path()) == before


def test_loading_writes_nothing():
    results = run()
    shutil.rmtree(OUT / ".unosim")
    before = snapshot(OUT)
    assert_same(unosim.load(OUT), results)
    assert snapshot(OUT) == before
