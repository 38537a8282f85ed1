"""What a results folder, saved games and a cluster cost. Each figure is a ratio within this run, but a task's cost."""

import statistics
import tempfile
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

import click
from distributed import LocalCluster

from benchmarks.processes import Cost, command
from unosim.request.arguments import Request
from unosim.rules.expression import parse_rules
from unosim.run.chunk import Chunk, Order, play_chunk
from unosim.run.cluster import ANY_PORT, LOCAL, LOOPBACK, Cluster, cluster_workers
from unosim.run.job import Job

TASKS = 500
IN_FLIGHT = 16


def run(games: int, *options: str | Path) -> Cost:
    return command("run", "--players", "4", "--games", str(games), "--threads", "2", *options)


def whole_chunk(job: Job) -> tuple[float, int]:
    """How long a worker plays one task, and how many games that is."""
    play_chunk(Order(job, 0, 1, 1))
    start = time.perf_counter()
    chunk = play_chunk(Order(job, 0, 10**9, Cluster.chunk_work))
    return time.perf_counter() - start, chunk.end


def task_seconds(job: Job) -> float:
    """Processor time of the client and the scheduler together, for a task with a tally of the usual kind."""
    order = Order(job, 0, 2000, 10**9)
    loopback: dict[str, Any] = {"host": LOOPBACK, "dashboard_address": ANY_PORT}
    # The workers are processes, so that their time is not counted.
    processes = LocalCluster(n_workers=2, threads_per_worker=1, **loopback)  # type: ignore[no-untyped-call]
    with processes, cluster_workers(processes.scheduler_address, 2) as workers:
        wait([workers.submit(order) for _ in range(TASKS // 2)])  # until both workers are up
        total, under_way, start = play_chunk(order).tally, set[Future[Chunk]](), time.process_time()
        for _ in range(TASKS):
            under_way.add(workers.submit(order))
            if len(under_way) == IN_FLIGHT:
                done, under_way = wait(under_way, return_when=FIRST_COMPLETED)
                total = sum((future.result().tally for future in done), total)
        wait(under_way)
        return (time.process_time() - start) / TASKS


@click.command()
@click.option("--seconds", default=12.0, show_default=True, help="About how long a long run is.")
@click.option("--rounds", default=3, show_default=True, help="Speeds are the median of this many.")
@click.option("--saved", default=2_000_000, show_default=True, help="Saved games in the smaller run.")
def main(seconds: float, rounds: int, saved: int) -> None:
    job = Job(parse_rules("tang"), Request({"players": 4}, 1).lineups[0], 0)
    run(1)  # fills the engine's cache
    with tempfile.TemporaryDirectory() as scratch:
        out = "--out", scratch, "--overwrite"
        # First, while this process is small: a child's peak memory starts at its parent's.
        few, many = (run(count, *out, "--save-games") for count in (saved, 10 * saved))
        chunk, chunk_games = whole_chunk(job)
        games = round(2 * seconds / chunk * chunk_games)
        folder, cluster = [], []
        for _ in range(rounds):  # the plain run goes between the two, so that a drift touches both alike
            kept, plain, spread = run(games, *out), run(games), run(games, "--cluster", LOCAL)
            folder.append(plain.seconds / kept.seconds)
            cluster.append(plain.seconds / spread.seconds)
    task = task_seconds(job)
    print(f"{games:,} games a run, median of {rounds}")
    print(f"speed with --out / without:              {statistics.median(folder):.3f}  (aim: above 0.97)")
    print(f"speed of a local cluster / threads:      {statistics.median(cluster):.3f}  (aim: 0.85 or more)")
    print(f"memory for ten times the saved games:    {many.megabytes / few.megabytes:.3f}  (aim: about 1)")
    print(f"a task costs the client and scheduler:   {1000 * task:.1f} ms")
    print(f"a task keeps a worker busy for:          {1000 * chunk:.0f} ms")
    print(f"worker threads that one client can feed: {chunk / task:.0f}")


if __name__ == "__main__":
    main()
