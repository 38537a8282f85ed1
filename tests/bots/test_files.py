"""A Python file as a strategy, and functions in results folders and on a cluster."""

from pathlib import Path

import pytest

import unosim
from tests.batch.helpers import assert_same
from unosim import InputError, Strategy

BOT = '''"""Keeps its black cards."""
open("ran", "a").write("x")
extends = "bluffer"

def play(view):
    coloured = [card for card in view.options if view.colour_of[card] >= 0]
    return (coloured or view.options)[0]
'''
FEW = {"players": 2, "threads": 1}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text(BOT)


def test_a_file_is_a_strategy_and_runs_once(unosim_cli):
    done = unosim_cli("run", "--seats", "bot.py,me=bot.py,casual", "--games", 20)
    assert done.returncode == 0, done.stderr
    assert Path("ran").read_text() == "x"
    assert "Keeps its black cards.\nDecided by a Python function: play," in unosim_cli("strategies", "bot.py").stdout


@pytest.mark.parametrize("module", ["utils", "lib.utils"])
def test_two_files_each_get_their_own_neighbours(module):
    for place in (0, -1):
        helper = Path(f"at{place}", f"{module.replace('.', '/')}.py")
        helper.parent.mkdir(parents=True)
        helper.write_text(f"PLACE = {place}")
        Path(f"at{place}/bot.py").write_text(f"import {module}\ndef play(view): return view.options[{module}.PLACE]")
        twin = Strategy("twin", play=lambda view, place=place: view.options[place])
        found, right = (unosim.simulate(strategy=it, games=20, **FEW) for it in (f"at{place}/bot.py", twin))
        assert found.table("turns").turns.item() == right.table("turns").turns.item()


def test_a_decision_may_be_spelt_as_in_a_script_and_a_constant_is_none(unosim_cli):
    Path("bot.py").write_text("WILD = -1\ndef name_color(view): return view.options[0]")
    assert "Decided by a Python function: name_colour." in unosim_cli("strategies", "bot.py").stdout


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("def play(view):\n    return 1 // 0", 1, 'bot.py", line 2, in play'),
        ("def play(view):\n    open('missing')", 1, "FileNotFoundError"),
        ("def play(view)", 1, "SyntaxError"),
        ("def plays(view): ...", 2, "no function that is named for a decision"),
        ("def play(): ...", 2, "one argument"),
    ],
)
def test_a_fault_in_a_file_is_told_with_its_own_lines_only(unosim_cli, text, status, cause):
    Path("bot.py").write_text(text)
    done = unosim_cli("run", "--strategy", "bot.py", "--games", 5)
    assert (done.returncode, cause in done.stderr, "unosim/" in done.stderr) == (status, True, False), done.stderr


def test_a_script_cannot_have_a_python_file_run(unosim_cli):
    Path("mine.toml").write_text('extends = "bot.py"')
    done = unosim_cli("run", "--strategy", "mine.toml")
    assert (done.returncode, "cannot extend `bot.py`" in done.stderr, Path("ran").exists()) == (2, True, False)


def test_a_folder_opens_without_its_file_and_never_runs_it(unosim_cli):
    made = unosim.simulate(strategy="bot.py", games=30, out="out", **FEW)
    Path("ran").unlink()
    Path("bot.py").write_text(f"{BOT}\n")
    assert_same(unosim.load("out"), made)
    assert unosim_cli("report", "out", "--out", "page.md").returncode == 0
    with pytest.raises(InputError, match="original command"):
        unosim.resume("out", games=60)
    assert not Path("ran").exists()


def test_a_folder_resumes_only_with_the_same_source_weights_and_choices():
    place = [0]

    def run(games, play=lambda view: view.options[place[0]], out="out"):
        return unosim.simulate(strategy=Strategy("mine", play=play), games=games, out=out, **FEW)

    def weighted(view):
        return view.options[0]

    run(20)
    assert_same(run(50), run(50, out=None))
    with pytest.raises(InputError, match="another function"):
        run(60, lambda view: view.options[0])
    place[0] = -1
    with pytest.raises(InputError, match="other choices"):
        run(60)
    run(20, unosim.compiled(weighted, [1]), "weighted")
    with pytest.raises(InputError, match="other weights"):
        run(30, unosim.compiled(weighted, [2]), "weighted")


def test_a_cluster_is_sent_the_code_and_sends_back_its_exceptions():
    seats = ["bot.py", Strategy("fast", play=unosim.compiled(lambda view: view.options[-1]))]
    assert_same(*(unosim.simulate(seats=seats, games=50, threads=1, cluster=cluster) for cluster in ("local", None)))
    with pytest.raises(AttributeError, match="stok") as raised:
        unosim.simulate(strategy=Strategy("mine", play=lambda view: view.stok), games=5, cluster="local", **FEW)
    assert "of game 0" in raised.value.__notes__[0]
