"""What the shell hands over: repeated options, values that it cut at a space, and requests for tab completion."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from unosim.cli.group import run_command

FAMILY = "run official --seats mia=novice,dad=expert --games 10"
POSITION = "advise official --others 3 --games 10"


@pytest.fixture
def typed(unosim_cli):
    return lambda line: unosim_cli(*shlex.split(line))


@pytest.mark.parametrize(
    ("twice", "once"),
    [
        (f"{FAMILY} --handicap mia=-3 --handicap dad=2", f"{FAMILY} --handicap mia=-3,dad=2"),
        (f"{POSITION} --top R1 --hand R5 --hand B1", f"{POSITION} --top R1 --hand R5,B1"),
        (f"{FAMILY} --games=10", FAMILY),
    ],
)
def test_lists_add_up(typed, twice, once):
    first, second = typed(twice), typed(once)
    assert (first.returncode, first.stdout) == (0, second.stdout)
    assert "more than once" not in first.stderr


def test_the_last_value_counts_and_gets_a_notice(typed):
    done = typed(f"{FAMILY} --seats=casual,expert")
    assert done.stdout == typed("run official --seats casual,expert --games 10").stdout
    assert "`--seats`" in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{FAMILY} --handicap mia=-3, dad=2", "`dad"),
        (f"{POSITION} --top R1 --hand red 5", "5`"),
        ("sweep official --toggle stacking --metric turns, minutes", "`minutes`"),
        ("sweep --toggle stacking, jump-in", "`stacking,`"),
    ],
)
def test_a_value_that_was_cut_is_refused_and_its_rest_named(typed, line, cause):
    done = typed(line)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("unosim tourn", "tournament"),
        ("unosim run --games 1 --games 2 --pl", "--players"),
        ("unosim run official+jump", "official+jump-in"),
        ("unosim run --seats casual,exp", "casual,expert"),
        ("unosim run ./mi", "file"),
        ("unosim nosuch --ver", "--version"),
    ],
)
def test_tab_completion(capfd, monkeypatch, shell, line, offered):
    words = line.split()
    monkeypatch.setenv("_UNOSIM_COMPLETE", f"{shell}_complete")
    monkeypatch.setenv("COMP_WORDS", line)
    monkeypatch.setenv("COMP_CWORD", words[-1] if shell == "fish" else str(len(words) - 1))
    with pytest.raises(SystemExit) as stop:
        run_command([])
    printed = capfd.readouterr()
    assert (stop.value.code, printed.err) == (0, "")
    assert offered in printed.out


def test_bash_completes_with_the_script_that_unosim_prints():
    script = """eval "$(_UNOSIM_COMPLETE=bash_source unosim)"
    COMP_WORDS=(unosim tourn) COMP_CWORD=1; _unosim_completion unosim; echo "${COMPREPLY[@]}" """
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=os.environ | path, capture_output=True, text=True)
    assert done.stdout == "tournament\n"


@pytest.mark.parametrize("line", ["run --games 3 --format json", "replay --game 0-9 --format json"])
def test_what_a_bot_prints_spoils_no_rows(typed, tmp_path, line):
    (tmp_path / "bot.py").write_text('print("loaded")\ndef play(view):\n    print("asked")\n    return view.options[0]')
    done = typed(f"{line} --seats bot.py,casual")
    assert json.loads(done.stdout)
    assert {"loaded", "asked"} <= set(done.stderr.splitlines())
