"""One rule for every file that the user names: only unosim's own, unedited, is replaced without `overwrite`."""

import errno
import json
import os
import shutil
from pathlib import Path

import matplotlib.image
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import unosim
from tests.batch.helpers import snapshot
from unosim.experiments.report import FIGURE_ENDING
from unosim.store.files import MARK, OutputFile

WRITTEN_BY_RELEASE_1 = Path(__file__).parent / "release-1.0.0-late/written"
PLAY = {"players": 2, "games": 1, "threads": 1}
WRITERS = {
    "page.html": lambda out, **more: unosim.report(unosim.tournament(["random", "novice"], **PLAY), out=out, **more),
    "page.md": lambda out, **more: unosim.report(unosim.tournament(["random", "novice"], **PLAY)).save(out, **more),
    "tuned.toml": lambda out, **more: unosim.tune(**PLAY, out=out, **more),
    "balanced.toml": lambda out, **more: unosim.balance(
        vary="deal.cards=6-7", target="turns=1-500", **PLAY | {"games": 20}, out=out, **more
    ),
}


@pytest.fixture(scope="module")
def report():
    return unosim.report(unosim.simulate(players=2, games=40))


@pytest.mark.parametrize("name", WRITERS)
def test_only_an_unedited_file_of_ours_is_replaced_unasked(name, monkeypatch):
    monkeypatch.setattr("unosim.experiments.training.GENERATIONS", 0)  # it is slow, and writes no file itself
    write, path = WRITERS[name], Path("new folder", name)
    write(path)
    write(path)
    ours = path.read_bytes()
    for theirs in (b"My notes", ours + b"# and mine\n", b"#\n" + ours, ours.replace(b"a", b"e", 1)):
        path.write_bytes(theirs)
        with pytest.raises(unosim.InputError, match=f"{name}.*--overwrite"):
            write(path)
        assert path.read_bytes() == theirs
    write(path, overwrite=True)
    assert path.read_bytes() == ours


@pytest.mark.parametrize(
    ("command", "theirs"),
    [
        ("report official --out NOTES.md", "NOTES.md"),
        ("report official --out NOTES.md", "NOTES-deck.svg"),
        ("report official --out NOTES.html", "NOTES.html"),
        ("tune --out NOTES.toml", "NOTES.toml"),
        ("balance --vary deal.cards=5-7 --target turns=1-50 --out NOTES.toml", "NOTES.toml"),
    ],
)
def test_a_users_file_is_refused_before_play(unosim_cli, monkeypatch, command, theirs):
    monkeypatch.setattr("unosim.run.schedule.Threads.submit", lambda *_: pytest.fail("It played."))
    Path(theirs).write_text("mine")
    before = snapshot(Path())
    done = unosim_cli(*command.split())
    assert (done.returncode, f"`{theirs}`" in done.stderr) == (2, True)
    assert snapshot(Path()) == before


def test_overwrite_replaces_a_page_and_its_figures_and_nothing_else(unosim_cli):
    unosim.simulate(players=2, games=5, out="results")
    for name in ("NOTES.md", "NOTES-deck.svg", "NOTES-logo.svg"):
        Path(name).write_text("mine")
    for more in (["--overwrite"], []):
        assert unosim_cli("report", "results", "--out", "NOTES.md", *more).returncode == 0
    assert [path.name for path in Path().glob("NOTES*") if path.read_text("utf-8") == "mine"] == ["NOTES-logo.svg"]


def test_each_figure_of_the_kept_reports_is_checked_before_play():
    figures = [path.name.removeprefix("official") for path in Path(__file__).parents[2].glob("reports/official-*.svg")]
    assert figures
    assert all(map(FIGURE_ENDING.fullmatch, figures))


def test_the_files_of_release_1_are_ours_and_so_are_the_figures_that_its_page_links(report):
    shutil.copytree(WRITTEN_BY_RELEASE_1, ".", dirs_exist_ok=True)
    for path in Path().iterdir():
        OutputFile(path, False)
    shutil.copy("my page-deck.svg", "other-deck.svg")
    Path("tuned.toml").write_bytes(Path("tuned.toml").read_bytes() + b"# mine")
    for name in ("other-deck.svg", "tuned.toml"):
        with pytest.raises(unosim.InputError, match=name):
            OutputFile(name, False)
    report.save("my page.md")
    assert f"unosim {unosim.__version__}" in Path("my page.md").read_text("utf-8")


def test_a_file_that_is_edited_during_play_is_kept():
    output = OutputFile("mine.toml", False)
    Path("mine.toml").write_text("mine")
    with pytest.raises(unosim.InputError, match="edited"):
        output.write_toml("")
    assert Path("mine.toml").read_text() == "mine"


def test_an_empty_file_is_replaced_and_a_link_is_followed():
    Path("real.toml").touch()
    Path("link.toml").symlink_to("real.toml")
    OutputFile("link.toml", False).write_toml("a = 1\n")
    assert Path("link.toml").is_symlink()
    assert Path("real.toml").read_text().startswith("a = 1\n")


def test_formats_without_comments_carry_the_mark_and_stay_readable():
    with OutputFile("a.json", False).writing() as file:
        file.write(json.dumps({"a": [1], "mark": MARK}).encode())
    with OutputFile("a.parquet", False).writing() as file:
        pq.write_table(pa.table({"a": [1]}, metadata={"mark": MARK}), file)
    with OutputFile("a.png", False).writing() as file:
        matplotlib.image.imsave(file, [[0, 1]], format="png")
        file.write(MARK.encode())
    assert json.loads(Path("a.json").read_text())["a"] == pd.read_parquet("a.parquet")["a"].tolist() == [1]
    assert matplotlib.image.imread("a.png").shape == (1, 2, 4)
    assert len([OutputFile(path, False) for path in Path().iterdir()]) == 3


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (".", "a folder"),
        ("file/a", "not a directory"),
        ("x" * 300, "too long"),
        ("loop", "loop"),
        ("", "path"),
        (3, "path"),
    ],
)
def test_what_cannot_be_a_file(out, cause):
    Path("file").touch()
    Path("loop").symlink_to("loop")
    with pytest.raises(unosim.InputError, match=cause):
        OutputFile(out, True)


def test_a_protected_folder_is_tried_once(monkeypatch):
    tries = []

    def protected(path, *_):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "open", protected)
    with pytest.raises(unosim.InputError, match=r"`mine\.toml`: permission denied"):
        OutputFile("mine.toml", False)
    assert len(tries) == 1


def test_a_full_disk_names_the_file_and_leaves_nothing(report, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left on device: 'page\.md'"):
        report.save("page.md")
    assert not list(Path().iterdir())
