"""Real schedulers and workers, on loopback only."""

import json
import os
import re
import runpy
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import unosim
from tests.batch.helpers import PATIENCE, assert_same, played, wait_until
from unosim.run import cluster
from unosim.run.cluster import ANY_PORT, LOOPBACK

OUT = Path("out")
GUARD = Path(__file__).parent / "guard"
MANUAL = Path(__file__).parents[2] / "docs/batch-runs.md"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture(scope="module")
def guard():
    runpy.run_path(str(GUARD / "sitecustomize.py"))


@pytest.fixture(autouse=True)
def sockets(guard, tmp_path, monkeypatch):
    log = tmp_path / "sockets.log"
    log.touch()
    monkeypatch.setenv("SOCKET_LOG", str(log))
    monkeypatch.setenv("PYTHONPATH", str(GUARD), prepend=os.pathsep)
    yield log
    assert "stopped" not in log.read_text()


@pytest.fixture
def scheduler(spawn):
    """It has no unosim, and fails a task at its first lost worker."""
    file = Path("scheduler.json")
    options = "--host", LOOPBACK, "--port", 0, "--no-dashboard", "--dashboard-address", ANY_PORT
    code = "import sys; sys.modules['unosim'] = None; from distributed.cli.dask_scheduler import main; main()"
    settings = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}
    process = spawn("-c", code, *options, "--scheduler-file", file, env=settings, **QUIET)
    wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"), process)
    process.address = json.loads(file.read_text())["address"]
    return process


@pytest.fixture
def client(scheduler):
    from distributed import Client

    with Client(scheduler.address, set_as_default=False, timeout=PATIENCE) as client:
        yield client


@pytest.fixture
def add_worker(spawn, scheduler, client):
    """Start a worker with the manual's options, but on loopback and with one thread."""
    unosim.simulate(games=1)
    options = re.search(r"dask worker \S+ (.*)", MANUAL.read_text(encoding="utf-8"))[1]
    options = re.sub(r"10\.0\.0\.\d+", LOOPBACK, options).split()
    assert options[options.index("--host") + 1] == LOOPBACK
    assert options[options.index("--dashboard-address") + 1] == ANY_PORT

    def add():
        before = set(client.nthreads())
        command = "-m", "distributed.cli.dask_worker", scheduler.address, *options, "--nthreads", 1, "--no-nanny"
        process = spawn(*command, **QUIET)
        wait_until(lambda: set(client.nthreads()) - before, process)
        return process

    return add


def test_a_run_outlives_its_workers_and_ends_with_its_scheduler(scheduler, client, add_worker, monkeypatch):
    monkeypatch.setattr(cluster.Cluster, "chunk_work", 300_000)
    monkeypatch.setattr(cluster, "SECONDS_BETWEEN_COUNTS", 0)
    workers, in_flight, lost, failed = [], [], [], cluster._failed
    monkeypatch.setattr(cluster, "notify", lambda no_workers: workers.append(add_worker()))
    monkeypatch.setattr(cluster, "_failed", lambda error: lost.append(type(error).__name__) or failed(error))

    def lose_a_worker_with_a_task(done, total):
        in_flight.append(len(client.futures))
        if len(in_flight) == 3:
            workers[0].send_signal(signal.SIGSTOP)
            monkeypatch.setattr(cluster, "_submit", submit_and_kill)

    def submit_and_kill(*arguments, submit=cluster._submit):
        monkeypatch.setattr(cluster, "_submit", submit)
        task = submit(*arguments)
        wait_until(lambda: any(client.processing().values()))
        workers[0].kill()
        return task

    asked = {"players": [2, 5], "games": 10_000, "save_games": True}
    results = unosim.simulate(**asked, cluster=client, out="whole", progress=lose_a_worker_with_a_task)
    assert (len(workers), set(lost)) == (2, {"KilledWorker"})
    assert max(in_flight) <= 4 < len(in_flight)
    assert_same(results, unosim.simulate(**asked))
    assert client.submit(abs, -2).result() == 2  # the caller's Client is still open

    with pytest.raises(ConnectionError, match="cluster failed"):
        unosim.simulate(
            players=4, games=10**9, cluster=scheduler.address, out=OUT, progress=lambda *_: scheduler.kill()
        )
    games = played(OUT) + 10
    assert games > 10
    assert_same(unosim.simulate(players=4, games=games, out=OUT), unosim.simulate(players=4, games=games))


def test_a_worker_that_is_silent_or_has_another_unosim_is_named(client, add_worker, monkeypatch):
    worker, notices = add_worker(), []
    [address] = client.nthreads()
    monkeypatch.setattr(cluster.Cluster, "chunk_work", 100_000)
    with monkeypatch.context() as impatient:
        impatient.setattr(cluster, "CONNECT_SECONDS", 0.1)
        impatient.setattr(cluster, "notify", lambda text: (notices.append(text), worker.send_signal(signal.SIGCONT)))
        worker.send_signal(signal.SIGSTOP)
        assert unosim.simulate(players=2, games=100, cluster=client).complete
    assert [address in notice for notice in notices] == [True]

    def change_engine(*_):
        client.run(exec, "from unosim.run import cluster; cluster.VERSION = 'another engine'", {})

    with pytest.raises(unosim.InputError, match="joined the cluster has another engine"):
        unosim.simulate(players=2, cluster=client, progress=change_engine)
    for change, cause in {
        "pass": "another engine",
        "from unosim.run import cluster; del cluster.play_task": "an earlier release",
        "import sys; sys.modules['unosim.run.cluster'] = None": "no unosim",
    }.items():
        client.run(exec, change, {})
        with pytest.raises(unosim.InputError, match=f"{address}.*{cause}"):
            unosim.simulate(cluster=client, out=OUT)
    assert not OUT.exists()


def test_a_local_cluster_gives_the_rows_of_threads_and_stays_on_loopback(sockets):
    asked = {"players": "2,3", "matches": 200, "threads": 2}
    assert_same(unosim.match(**asked, cluster="local"), unosim.match(**asked))
    assert "allowed socket.bind 127.0.0.1" in sockets.read_text()


def test_ctrl_c_stops_a_local_cluster_quietly(start_unosim):
    process = start_unosim("run", "--players", 4, "--games", "1e9", "--threads", 1, "--cluster", "local", "--out", OUT)
    wait_until(lambda: played(OUT), process)
    process.send_signal(signal.SIGINT)
    [message] = process.communicate(timeout=PATIENCE)[1].strip().splitlines()
    assert process.returncode == 130
    assert f"{played(OUT):,}" in message


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))  # and never listens
        address = f"tcp://{LOOPBACK}:{closed.getsockname()[1]}"
        with pytest.raises(unosim.InputError, match=f"Cannot reach.*{address}"):
            unosim.simulate(cluster=address, out=OUT)
    assert not OUT.exists()


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(unosim.InputError, match=r"pip install.*\[cluster\]"):
        unosim.simulate(cluster="local")


@pytest.mark.parametrize("typed", ["", "locl", "8786", "127.0.0.1:99999", "inproc://127.0.0.1:1", 2, False])
def test_what_is_no_cluster(typed):
    with pytest.raises(unosim.InputError, match="`cluster` is `local`"):
        cluster.read_cluster(typed)
