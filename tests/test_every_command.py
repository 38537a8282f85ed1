"""Every command, briefly. `make floors` also runs this on the oldest libraries that are admitted.

A command's wording is pinned in `snapshots/COMMAND.txt`, a transcript whose `$ unosim` and `$ cat` lines are run again.
To renew one: `pytest tests/test_every_command.py --renew -k "wording and COMMAND"`.
"""

import csv
import io
import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import unosim
from unosim.cli import group
from unosim.experiments import training
from unosim.results.runs import IN_FOLDERS

SNAPSHOTS = Path(__file__).parent / "snapshots"
COMMANDS = group.unosim.list_commands(click.Context(group.unosim))
BY_CHANCE = re.compile(r"^(Compiling .*|`learned` first practises.*|.* about \S+ left)\n", re.MULTILINE)


def typed_lines(command):
    return re.findall(r"^\$ (.*)", (SNAPSHOTS / f"{command}.txt").read_text(encoding="utf-8"), re.MULTILINE)


def arguments(command, *more):
    """The first line of a command's snapshot is a short run that succeeds."""
    return [*shlex.split(typed_lines(command)[0])[1:], *more]


def commands_with(flag):
    """The commands are asked, so that a new one is tried with each flag that it takes."""
    commands = {name: group.unosim.get_command(click.Context(group.unosim), name) for name in COMMANDS}
    return [name for name, command in commands.items() if any(flag in option.opts for option in command.params)]


@pytest.fixture(autouse=True)
def _kept_folder_and_short_search(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "batch/release-1.0.0/compare", tmp_path / "kept")
    monkeypatch.setattr(training, "GENERATIONS", 1)


@pytest.fixture
def printed(unosim_cli):
    def run(*typed):
        done = unosim_cli(*typed)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_its_wording(unosim_cli, command, tmp_path, request):
    transcript = ""
    for line in typed_lines(command):
        program, *words = shlex.split(line)
        if program == "cat":
            shown = (tmp_path / words[0]).read_text(encoding="utf-8")
        else:
            done = unosim_cli(*words)
            shown = BY_CHANCE.sub("", done.stderr) + done.stdout
        transcript += f"$ {line}\n{shown}\n"
    snapshot, transcript = SNAPSHOTS / f"{command}.txt", transcript.replace(unosim.__version__, "VERSION")
    transcript = re.sub(r"crc32:\w+", "CHECKSUM", transcript)  # It changes with the version and with matplotlib.
    if request.config.getoption("renew"):
        snapshot.write_text(transcript, encoding="utf-8")
    assert transcript == snapshot.read_text(encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_it_has_help(printed, command):
    assert f"Usage: unosim {command}" in printed(command, "--help")


@pytest.mark.parametrize("command", commands_with("--format"))
def test_its_csv_and_json_have_the_same_rows(printed, command):
    rows = list(csv.DictReader(io.StringIO(printed(*arguments(command, "--format", "csv")))))
    records = json.loads(printed(*arguments(command, "--format", "json")))
    assert rows
    assert [list(row) for row in rows] == [list(record) for record in records]


@pytest.mark.parametrize("command", IN_FOLDERS)
def test_its_folder_opens_with_the_rows_that_it_printed(printed, command, tmp_path):
    rows = json.loads(printed(*arguments(command, "--out", "results", "--format", "json")))
    stored = unosim.load(tmp_path / "results").summary()
    assert stored["estimate"].dropna().tolist() == [row["estimate"] for row in rows if row["estimate"] is not None]


def test_saved_games_are_reported_on(printed, tmp_path):
    printed(*arguments("run", "--save-games", "--out", "results"))
    assert unosim.load(tmp_path / "results").games().groupby("players").size().to_dict() == {2: 500, 4: 500}
    printed("report", "results", "--out", "report.md")
    assert "jump-in" in (tmp_path / "report.md").read_text(encoding="utf-8")
    assert list(tmp_path.rglob("*.svg"))


def test_a_cluster_gives_the_same_rows(printed):
    on_cluster = printed(*arguments("run", "--format", "csv", "--threads", "1", "--cluster", "local"))
    assert on_cluster == printed(*arguments("run", "--format", "csv"))
