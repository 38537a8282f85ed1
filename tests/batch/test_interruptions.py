"""Real processes, stopped in every way. After resuming, the rows are those of an unbroken run."""

import os
import signal
import subprocess
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import unosim
from tests.batch.helpers import PATIENCE, assert_same, played, snapshot, wait_until

OUT = Path("out")
ENDLESS = ("run", "--players", "4", "--games", "1e9", "--threads", "2", "--save-games", "--out", OUT)
SHORT = ("run", "--players", "2-4", "--games", "40000", "--threads", "2", "--save-games", "--out", OUT)


@pytest.fixture(scope="module")
def unbroken():
    return unosim.simulate(players="2-4", games=40_000, save_games=True, threads=1)


def assert_resumes_endless():
    games = played(OUT) + 1000
    resumed = unosim.simulate(players=4, games=games, save_games=True, out=OUT)
    assert_same(resumed, unosim.simulate(players=4, games=games, save_games=True))
    assert len(pd.read_parquet(OUT / "games")) == games


def assert_no_row_is_doubled():
    if list(OUT.glob("games/*")):
        query = f"select count(*), count(distinct (players, game)) from read_parquet('{OUT}/games/*')"
        [(rows, distinct)] = duckdb.sql(query).fetchall()
        assert rows == distinct == len(pd.read_parquet(OUT / "games"))


@pytest.mark.parametrize(
    ("number", "status", "message"),
    [(signal.SIGINT, 130, "Stopped."), (signal.SIGTERM, 1, "Terminated."), (signal.SIGKILL, -signal.SIGKILL, "")],
)
def test_signals_at_several_moments(start_unosim, number, status, message):
    moments = [(OUT / "manifest.json").exists, lambda: played(OUT) > before, lambda: played(OUT) > before + 100_000]
    for moment in moments:
        before = played(OUT)
        process = start_unosim(*ENDLESS)
        wait_until(moment, process)
        process.send_signal(number)
        stdout, stderr = process.communicate(timeout=PATIENCE)
        assert (process.returncode, stdout, stderr.strip().partition(" ")[0]) == (status, "", message)
        assert not unosim.load(OUT).complete
        assert not (OUT / "summary.csv").exists()
        assert_no_row_is_doubled()
    assert_resumes_endless()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_what_was_played_since_the_last_save(start_unosim, number):
    setup = f"""
import os, unosim.cli.progress as progress
saver.SECONDS_BETWEEN_SAVES = 1e6
progress._LogLines.__call__ = lambda self, done, total: print(done, flush=True) or os.kill(os.getpid(), {number:d})
"""
    stdout, stderr = start_unosim(*ENDLESS, setup=setup).communicate(timeout=PATIENCE)
    assert played(OUT) == int(stdout) > 0
    assert f"Progress is saved in `out` (games: {int(stdout):,}). To go on: `unosim resume out`." in stderr


@pytest.mark.parametrize(
    "reaction",
    ["interrupt()", "disguise()"],
    ids=["plain", "turned into an ImportError"],
)
def test_ctrl_c_during_the_first_imports(spawn, reaction):
    code = f"""
import signal, sys
def interrupt(*_):
    signal.raise_signal(signal.SIGINT)
def disguise():
    try:
        interrupt()
    except KeyboardInterrupt:
        raise ImportError from None
def importing(event, arguments):
    if event == "import" and arguments[0] == "click":
        {reaction}
sys.addaudithook(importing)
from unosim.cli import main; main()
"""
    process = spawn("-c", code, "run")
    assert (*process.communicate(timeout=PATIENCE), process.returncode) == ("", "Stopped.\n", 130)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_log_loses_nothing_and_a_full_output_is_named(start_unosim):
    with_a_notice = "run", "limits.turns=30", "--players", 2, "--games", 100, "--format", "csv"
    with Path("/dev/full").open("w") as full:
        logging, writing = start_unosim(*with_a_notice, stderr=full), start_unosim(*with_a_notice, stdout=full)
    assert "unfinished_rate" in logging.communicate(timeout=PATIENCE)[0]
    assert "Cannot write the output: no space left" in writing.communicate(timeout=PATIENCE)[1]
    assert (logging.returncode, writing.returncode) == (0, 1)


def killed_before(name, nth):
    return f"""
import os, pathlib
saver.SECONDS_BETWEEN_SAVES = 0
replace, seen = pathlib.Path.replace, []
def dying(self, target):
    seen.append(target.name.startswith({name!r}))
    return os.kill(os.getpid(), 9) if sum(seen) == {nth} else replace(self, target)
pathlib.Path.replace = dying
"""


@pytest.mark.parametrize(
    ("name", "nth"), [("manifest", 1), ("job-", 2), ("jobs-", 1), ("jobs-", 2), ("summary", 1)], ids=str
)
def test_a_kill_just_before_a_file_appears(start_unosim, unbroken, name, nth):
    assert start_unosim(*SHORT, setup=killed_before(name, nth)).wait(PATIENCE) == -signal.SIGKILL
    assert not (OUT / "summary.csv").exists()
    assert_no_row_is_doubled()
    assert_same(unosim.simulate(players="2-4", games=40_000, save_games=True, out=OUT), unbroken)
    assert len(pd.read_parquet(OUT / "games")) == 120_000
    assert not list(OUT.glob(".unosim/*.draft"))


@pytest.mark.parametrize(("name", "nth"), [("manifest", 1), ("job-", 2), ("jobs-", 1)], ids=str)
def test_a_kill_while_a_folder_grows_loses_nothing(start_unosim, name, nth):
    """The old jobs change their order and their names."""
    shared = {"players": 2, "games": 500, "save_games": True}
    unosim.sweep("official", toggle="stacking", **shared, out=OUT)
    grown = "sweep", "official", "--toggle", "jump-in,stacking", "--vary", "deal.cards=5,7", "--players", 2
    process = start_unosim(*grown, "--games", 500, "--save-games", "--out", OUT, setup=killed_before(name, nth))
    assert process.wait(PATIENCE) == -signal.SIGKILL
    assert len(unosim.load(OUT).games()) == 1000
    grid, reports = {"toggle": "jump-in,stacking", "vary": "deal.cards=5,7"}, []
    resumed = unosim.sweep("official", **grid, **shared, out=OUT, progress=lambda done, _: reports.append(done))
    assert reports[0] > 1000
    assert_same(resumed, unosim.sweep("official", **grid, **shared))
    assert set(pd.read_parquet(OUT / "games")["rules"]) == set(resumed.summary()["rules"])


@pytest.mark.parametrize("most_bytes", [100, 50_000], ids=["manifest", "games"])
def test_a_write_that_fails_as_on_a_full_disk(start_unosim, unbroken, most_bytes):
    unosim.simulate(players="2-4", games=1000, save_games=True, out=OUT)
    setup = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({most_bytes}, {most_bytes}))"
    process = start_unosim(*SHORT, setup=setup)
    _, stderr = process.communicate(timeout=PATIENCE)
    assert process.returncode == 1
    [message] = stderr.splitlines()
    assert message.startswith("Error: Cannot write to `out`: file too large.")
    assert played(OUT) >= 1000
    assert not list(OUT.glob(".unosim/*.draft"))
    assert_same(unosim.simulate(players="2-4", games=40_000, save_games=True, out=OUT), unbroken)


def test_a_second_writer_is_refused_and_a_reader_is_not(start_unosim, unosim_cli):
    first = start_unosim(*ENDLESS)
    wait_until(lambda: played(OUT), first)
    partial = unosim.load(OUT)
    first.send_signal(signal.SIGSTOP)
    os.waitpid(first.pid, os.WUNTRACED)
    before = snapshot(OUT)
    for more in ((), ("--overwrite",)):
        second = unosim_cli(*ENDLESS, *more)
        assert second.returncode == 2
        assert "Another run is writing to `out`" in second.stderr
    assert snapshot(OUT) == before
    first.kill()
    first.wait()
    assert partial.games()["game"].tolist() == list(range(partial.summary()["n"].max()))
    assert_resumes_endless()


def test_ctrl_c_does_not_wait_for_the_compiler(start_unosim):
    never = """
import threading, unosim.run.chunk as chunk
chunk._load_engine = lambda *_: print(flush=True) or threading.Event().wait()
"""
    process = start_unosim(*ENDLESS, setup=never)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 130
    assert not unosim.load(OUT).complete


def test_a_log_gets_plain_lines_and_a_closed_pipe_ends_the_run(start_unosim):
    setup = "import unosim.cli.progress as p; p.SECONDS_TO_FIRST_LINE = 0"
    process = start_unosim(*ENDLESS, setup=setup, stderr=subprocess.STDOUT)
    line = process.stdout.readline()
    assert " of 1,000,000,000 games (0%), about " in line
    assert line.strip().isprintable()
    process.stdout.close()
    assert process.wait(PATIENCE) == 1
    assert played(OUT) > 0


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_closed_output_is_quiet_and_loses_nothing(start_unosim, format):
    process = start_unosim("run", "--games", "100", "--out", OUT, "--format", format)
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait(PATIENCE) == 1
    assert (OUT / "summary.csv").exists()
