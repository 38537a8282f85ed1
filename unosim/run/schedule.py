"""Cutting ranges of games into chunks for the workers, and putting what comes back in order."""

import functools
import heapq
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeAlias

from unosim.engine.table.layout import Table
from unosim.run.askers import is_interpreted
from unosim.run.chunk import Chunk, Order, play_chunk
from unosim.run.cluster import Cluster
from unosim.run.job import Job
from unosim.run.practised import practised
from unosim.strategy.language import Decision
from unosim.strategy.script import Strategy, deciders_of, lines_of

USUAL_WORK = 150  # turns and cards in a game, until a job's own are known
MAX_SHRINKING = 32  # chunks shrink at the end, so that all workers finish together
LINES_PER_WORK = 16  # script lines and conditions that take as long as a plain turn
LINES_PER_DECIDER = 64  # that take as long as asking a player that is no script
LINES_IN_PYTHON = 4000  # likewise, for a function that is not compiled
MAX_SAVED = 1 << 15  # games in a chunk, when each has a row that waits in memory
POLL_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait


class Threads:
    """Workers play chunks side by side, `count` at once. These are threads of this process."""

    chunk_work = 24_000_000  # turns and cards: about a seventh of a second, which dwarfs the cost of handing it out

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(count, "unosim")
        self._tables: dict[int, Table] = {}
        self._is_closed = False

    def submit(self, order: Order) -> Future[Chunk]:
        if not is_interpreted(order.job):
            return self._pool.submit(play_chunk, order, self._watch)
        played = Future[Chunk]()  # on the caller's thread, Ctrl-C and a debugger reach the function itself
        played.set_result(play_chunk(order))
        return played

    def _watch(self, table: Table) -> None:
        self._tables[threading.get_ident()] = table
        if self._is_closed:
            table.turn_limit = 0

    def close(self) -> None:
        """Drop what is still under way, even in mid-game, without waiting for it."""
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._is_closed = True
        for table in list(self._tables.values()):
            table.turn_limit = 0  # every game checks it before every turn


Workers: TypeAlias = Threads | Cluster


class _Stretch:
    """Keeps track of one job's games: those not yet handed out, and those that came back early."""

    def __init__(self, job: Job, games: range, chunk_work: int) -> None:
        self.job, self.due = job, games.start
        self.gaps = [(games.start, games.stop)]
        self.early: dict[int, Chunk] = {}
        lines = max(LINES_PER_WORK, *map(_script_size, job.lineup.strategies), LINES_IN_PYTHON * is_interpreted(job))
        self.chunk_work = chunk_work * LINES_PER_WORK // lines
        self.size = max(1, self.chunk_work // (USUAL_WORK * (10 if job.matches else 1)))

    def hand_out(self, fair_share: int, saves_games: bool) -> Order:
        start, end = heapq.heappop(self.gaps)
        size = min(self.size, MAX_SAVED) if saves_games else self.size
        cut = min(end, start + min(size, max(fair_share, size // MAX_SHRINKING, 1)))
        if cut < end:
            heapq.heappush(self.gaps, (cut, end))
        return Order(self.job, start, cut, 2 * self.chunk_work, saves_games)

    def take_back(self, order: Order, chunk: Chunk) -> Iterator[Chunk]:
        if chunk.end < order.end:
            heapq.heappush(self.gaps, (chunk.end, order.end))
        if chunk.end == chunk.start:  # a cluster has lost it
            return
        self.size = max(1, (chunk.end - chunk.start) * self.chunk_work // chunk.work)
        self.early[chunk.start] = chunk
        while self.due in self.early:
            chunk = self.early.pop(self.due)
            self.due = chunk.end
            yield chunk


@functools.lru_cache(maxsize=256)
def _script_size(strategy: Strategy) -> int:
    if deciders_of(strategy):
        return LINES_PER_DECIDER
    return sum(1 + len(line.conditions) for line in lines_of(strategy, Decision.PLAY))


def play(ranges: Mapping[Job, range], workers: Workers, saves_games: bool) -> Iterator[tuple[Job, Chunk]]:
    """Play these games. Each job's chunks come in order, so what a caller has merged is always a run of its own."""
    jobs = practised([job for job, games in ranges.items() if games], workers.count)
    waiting = deque(_Stretch(job, ranges[job], workers.chunk_work) for job in jobs)
    not_handed_out = sum(map(len, ranges.values()))
    under_way: dict[Future[Chunk], tuple[_Stretch, Order]] = {}
    while waiting or under_way:
        count = workers.count
        while waiting and len(under_way) < 2 * count:
            stretch = waiting[0]
            if len(stretch.early) > 8 * count and stretch.gaps[0][0] > max(stretch.early):
                break  # one chunk is late, and those behind it must not pile up
            order = stretch.hand_out(not_handed_out // (2 * count - 1), saves_games)
            not_handed_out -= order.end - order.start
            under_way[future := workers.submit(order)] = stretch, order
            if not stretch.gaps:
                waiting.popleft()
            if future.done():
                break
        for future in wait(under_way, POLL_SECONDS, FIRST_COMPLETED).done:
            (stretch, order), chunk = under_way.pop(future), future.result()
            not_handed_out += order.end - chunk.end
            if chunk.end < order.end and not stretch.gaps:
                waiting.appendleft(stretch)
            for ready in stretch.take_back(order, chunk):
                yield stretch.job, ready
