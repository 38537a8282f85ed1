"""Workers: whatever plays chunks side by side. These are threads of this process."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from unosim.run.chunk import Chunk, Halt, Order, play_chunk


class Workers(Protocol):
    chunk_work: int
    """The turns and cards in a chunk: enough to dwarf the cost of handing it out."""

    @property
    def count(self) -> int:
        """How many chunks can be played at once just now. It raises if the workers are gone for good."""

    def submit(self, order: Order) -> Future[Chunk]: ...

    def close(self) -> None:
        """Drop what is still under way, without waiting for it."""


class Threads:
    chunk_work = 24_000_000  # about a seventh of a second

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(count, "unosim")
        self._halt = Halt()

    def submit(self, order: Order) -> Future[Chunk]:
        return self._pool.submit(play_chunk, order, self._halt)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._halt.halt()
