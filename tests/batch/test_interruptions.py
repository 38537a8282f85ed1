"""Runs that are stopped in every way. After resuming, the rows are those of an unbroken run."""

import errno
import fcntl
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import unosim
from tests.batch.helpers import PATIENCE, assert_same, played, snapshot, wait_until
from unosim.run.schedule import Threads
from unosim.store import saver

OUT = Path("out")
ENDLESS = ("run", "--players", "4", "--games", "1e9", "--threads", "1", "--save-games", "--out", OUT)
SHORT = {"players": "2-3", "games": 2000, "save_games": True, "threads": 1}
SMALL_CHUNKS = "from unosim.run.schedule import Threads; Threads.chunk_work = 300_000"


def assert_resumes_endless():
    games = played(OUT) + 1000
    resumed = unosim.simulate(players=4, games=games, save_games=True, out=OUT)
    assert_same(resumed, unosim.simulate(players=4, games=games, save_games=True))
    assert len(pd.read_parquet(OUT / "games")) == games


def assert_is_a_sound_partial_run(folder):
    assert not (folder / "summary.csv").exists()
    if list(folder.glob("games/*")):
        assert not pd.read_parquet(folder / "games").duplicated(["rules", "players", "game"]).any()


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 1)])
def test_a_signal_saves_what_was_played_since_the_last_save(start_unosim, number, status):
    setup = f"""
import os, unosim.cli.progress as progress
{SMALL_CHUNKS}
saver.SECONDS_BETWEEN_SAVES = 1e6
progress._LogLines.__call__ = lambda self, done, total: os.write(1, b"%d" % done) and os.kill(os.getpid(), {number:d})
"""
    process = start_unosim(*ENDLESS, setup=setup)
    stdout, stderr = process.communicate(timeout=PATIENCE)
    assert process.returncode == status
    assert played(OUT) == int(stdout) > 0
    assert f"{int(stdout):,}" in stderr
    assert "`unosim resume out`" in stderr
    assert not unosim.load(OUT).complete
    assert_is_a_sound_partial_run(OUT)
    assert_resumes_endless()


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


@pytest.fixture
def kills(monkeypatch):
    """Play a request into `OUT`, and return what a kill would leave just before each file appears."""

    def play(request):
        copies, replace = [], Path.replace

        def copying(draft, target):
            copies.append(shutil.copytree(OUT, Path(f"killed-{len(copies)}-before-{target.name}")))
            return replace(draft, target)

        with monkeypatch.context() as watching:
            watching.setattr(saver, "SECONDS_BETWEEN_SAVES", 0)
            watching.setattr(Threads, "chunk_work", 200_000)
            watching.setattr(Path, "replace", copying)
            request(out=OUT)
        assert {copy.name.split("-")[3] for copy in copies} == {"manifest.json", "job", "jobs", "summary.csv"}
        return copies

    return play


def test_a_kill_just_before_any_file_appears(kills):
    unbroken = unosim.simulate(**SHORT)
    for folder in kills(lambda out: unosim.simulate(**SHORT, out=out)):
        assert_is_a_sound_partial_run(folder)
        assert_same(unosim.simulate(**SHORT, out=folder), unbroken)
        assert len(pd.read_parquet(folder / "games")) == 4000
        assert not list(folder.glob(".unosim/*.draft"))


def test_a_kill_while_a_folder_grows_loses_nothing(kills):
    """The old jobs change their order and their names."""

    def sweep(**more):
        return unosim.sweep("official", toggle="stacking", players=2, games=50, save_games=True, threads=1, **more)

    sweep(out=OUT)
    unbroken = sweep(vary="deal.cards=5,7")
    for folder in kills(lambda out: sweep(vary="deal.cards=5,7", out=out)):
        assert len(unosim.load(folder).games()) >= 100
        assert_same(sweep(vary="deal.cards=5,7", out=folder), unbroken)
        assert set(pd.read_parquet(folder / "games")["rules"]) == set(unbroken.summary()["rules"])


@pytest.mark.parametrize("max_bytes", [100, 15_000], ids=["manifest", "games"])
def test_a_write_that_fails_as_on_a_full_disk(unosim_cli, max_bytes):
    unosim.simulate(**SHORT | {"games": 100}, out=OUT)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, usual[1]))
    try:
        done = unosim_cli("resume", OUT, "--games", SHORT["games"])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    [message] = done.stderr.splitlines()
    assert (done.returncode, "`out`: file too large" in message) == (1, True)
    assert played(OUT) >= 100
    assert not list(OUT.glob(".unosim/*.draft"))
    assert_same(unosim.simulate(**SHORT, out=OUT), unosim.simulate(**SHORT))


def test_a_second_writer_is_refused_until_the_first_is_killed_and_a_reader_is_not(start_unosim, unosim_cli):
    first = start_unosim(*ENDLESS, setup=SMALL_CHUNKS)
    wait_until(lambda: played(OUT), first)
    partial = unosim.load(OUT)
    first.send_signal(signal.SIGSTOP)
    os.waitpid(first.pid, os.WUNTRACED)
    before = snapshot(OUT)
    for more in ((), ("--overwrite",)):
        second = unosim_cli(*ENDLESS, *more)
        assert (second.returncode, "Another run" in second.stderr) == (2, True)
    assert snapshot(OUT) == before
    first.kill()
    first.wait()
    assert partial.games()["game"].tolist() == list(range(partial.summary()["n"].max()))
    assert_is_a_sound_partial_run(OUT)
    assert_resumes_endless()


@pytest.mark.filterwarnings("ignore:.*flock")
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK], ids=errno.errorcode.get)
def test_on_a_file_system_without_flock_the_lock_is_named(monkeypatch, number):
    def unsupported(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", unsupported)
    with pytest.raises(unosim.InputError, match=r"`out/\.unosim/lock`"):
        unosim.simulate(**SHORT, out=OUT, progress=lambda *_: unosim.simulate(**SHORT, out=OUT))


def test_ctrl_c_does_not_wait_for_the_compiler(start_unosim):
    never = """
import os, threading, unittest.mock as mock
mock.patch("unosim.run.chunk.engine_for", lambda _: os.write(1, b"\\n") and threading.Event().wait()).start()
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
    assert "1,000,000,000" in line
    assert line.strip().isprintable()
    process.stdout.close()
    assert process.wait(PATIENCE) == 1
    assert played(OUT) > 0


@pytest.mark.parametrize("format", ["table", "csv"])
def test_closed_output_is_quiet_and_loses_nothing(start_unosim, format):
    process = start_unosim("run", "--players", 2, "--games", 100, "--out", OUT, "--format", format)
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait(PATIENCE) == 1
    assert (OUT / "summary.csv").exists()
