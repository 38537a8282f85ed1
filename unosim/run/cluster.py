"""Workers on a Dask cluster. They play the same chunks as threads, only larger."""

import functools
import logging
import math
import pickle
import re
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, cast

from unosim.errors import InputError, is_from_users_code, near_miss, notify, printable, quoted
from unosim.release import ENGINE, RELEASE
from unosim.run.chunk import Chunk, Order, play_chunk
from unosim.run.tally import Tally

LOCAL = "local"
ADDRESS = re.compile(r"((tcp|tls|ws|wss)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})/?")
LOOPBACK = "127.0.0.1"
ANY_PORT = f"{LOOPBACK}:0"
CONNECT_SECONDS = 10
SECONDS_BETWEEN_COUNTS = 1.0
VERSION = f"unosim {RELEASE} with the engine {ENGINE}"


def read_cluster(cluster: Any) -> Any:
    """Check `local`, an address or a Client, as far as that can be done without connecting."""
    if not find_spec("distributed"):
        raise InputError('A cluster needs Dask, the extra `cluster`. In a clone of unosim: pip install ".[cluster]"')
    if isinstance(cluster, str):
        if cluster.strip().lower() == LOCAL:
            return LOCAL
        if (address := ADDRESS.fullmatch(cluster.strip())) and 0 < int(address["port"]) < 2**16:
            return address[0]
    else:
        from distributed import Client

        if isinstance(cluster, Client) and not cluster.asynchronous:
            if cluster.status != "running":
                raise InputError("The Dask `Client` given as `cluster` is closed, or has lost its scheduler.")
            return cluster
    choices = "`local`, a scheduler's address like `tcp://127.0.0.1:8786`, or a blocking Dask `Client`"
    raise InputError(f"`cluster` is {choices}, not {quoted(cluster)}.{near_miss(str(cluster), [LOCAL])}")


@contextmanager
def cluster_workers(cluster: Any, threads: int) -> Iterator["Cluster"]:
    """Whatever is started or connected here is closed here. A caller's own Client stays open."""
    from distributed import Client
    from distributed.utils import silence_logging_cmgr

    with ExitStack() as stack:
        if isinstance(cluster, str):
            stack.enter_context(silence_logging_cmgr(logging.CRITICAL))  # what matters is told in our own words
            address = stack.enter_context(_local_cluster(threads)).scheduler_address if cluster == LOCAL else cluster
            try:
                cluster = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
            except Exception as error:  # something that is no scheduler can answer anything
                raise InputError(f"Cannot reach a Dask scheduler at {quoted(address)}. Is it running?") from error
            stack.callback(cluster.close)
        yield stack.enter_context(closing(Cluster(cluster)))


def _local_cluster(threads: int) -> Any:
    from distributed import LocalCluster

    return LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=1,
        threads_per_worker=threads,
        processes=False,  # the engine releases the GIL, and a process of Dask's would run the user's script again
        protocol="tcp://",
        host=LOOPBACK,
        memory_limit=None,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": ANY_PORT},  # even with no dashboard it serves HTTP, by default on 8787
        silence_logs=logging.CRITICAL,
    )


@dataclass
class _Task:
    """Unpickling this plays the order. So only bytes travel, and the scheduler needs no unosim."""

    order: bytes | None

    def __reduce__(self) -> tuple[Any, ...]:
        return play_task, (VERSION, self.order)


def play_task(version: str, order: bytes | None) -> bytes | str:
    """A worker returns its pickled chunk, or else its own version if that is another. It may have joined just now."""
    if version != VERSION:
        return VERSION
    try:
        unpacked = order and pickle.loads(order)
    except (ImportError, AttributeError) as error:
        raise InputError(f"A worker lacks what a strategy's function needs: {printable(str(error))}.") from None
    return pickle.dumps(unpacked and play_chunk(unpacked))


def _submit(executor: Any, order: Order | None) -> Future[bytes | str]:
    import cloudpickle  # it comes with Dask, and sends the code of a function that a worker could not import

    try:
        task = _Task(cloudpickle.dumps(order) if order else None)
    except Exception as error:
        raise InputError(f"A strategy's function cannot be sent to a cluster: {printable(str(error))}.") from None
    try:
        return cast(Future[bytes | str], executor.submit(pickle.loads, pickle.dumps(task)))
    except Exception as error:
        raise _failed(error) from error


def _result(task: Future[bytes | str], worker: str) -> Any:
    try:
        answer = task.result()
    except BaseException as error:  # as a cancelled task's may be
        if isinstance(error, InputError) or is_from_users_code(error):
            raise
        if not isinstance(error, ImportError | AttributeError):
            raise _failed(error) from error
        answer = f"no unosim, or an earlier release ({error})"  # it found no `play_task`
    if isinstance(answer, str):
        raise InputError(f"{worker} has {printable(answer)}, and this is {VERSION}. Install the same on every worker.")
    return pickle.loads(answer)


def _failed(error: BaseException) -> ConnectionError:
    cause = printable(str(error).partition("\n")[0]).rstrip(".") or "its scheduler is gone, or dropped the tasks"
    return ConnectionError(f"The cluster failed: {cause}.")


class Cluster:
    chunk_work = 80_000_000  # about half a second

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._under_way: set[Future[bytes | str]] = set()
        self._threads, self._counted_at = -1, -math.inf
        self._check_workers()

    def _check_workers(self) -> None:
        """Refuse a worker with another unosim before a folder is touched. One that does not answer is checked later."""
        workers = self._client.nthreads()
        checks = {_submit(self._client.get_executor(pure=False, workers=[it]), None): it for it in workers}
        answered, silent = wait(checks, CONNECT_SECONDS)
        for task in silent:
            task.cancel()
            notify(f"The worker at {quoted(checks[task])} does not answer. The run starts anyway.")
        for task in answered:
            _result(task, f"The worker at {quoted(checks[task])}")

    @property
    def count(self) -> int:
        """Workers come and go. While there is none, a few tasks wait, which also wakes a cluster that adapts."""
        if time.monotonic() - self._counted_at >= SECONDS_BETWEEN_COUNTS:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise _failed(error) from error
            if self._threads and not threads:
                notify("The cluster has no workers. Waiting for one to join.")
            self._threads, self._counted_at = threads, time.monotonic()
        return max(1, self._threads)

    def submit(self, order: Order) -> Future[Chunk]:
        chunk, task = Future[Chunk](), _submit(self._executor, order)
        self._under_way.add(task)
        task.add_done_callback(functools.partial(self._deliver, order, chunk))
        return chunk

    def _deliver(self, order: Order, chunk: Future[Chunk], task: Future[bytes | str]) -> None:
        from distributed import KilledWorker

        self._under_way.discard(task)
        try:
            chunk.set_result(_result(task, "A worker that joined the cluster"))
        except BaseException as error:
            if isinstance(error.__cause__, KilledWorker):  # Dask blames a task for its fourth lost worker
                # With no game played, the whole order is handed out again.
                chunk.set_result(Chunk(order.start, order.start, 0, Tally(), None))
            else:
                chunk.set_exception(error)

    def close(self) -> None:
        if self._client.status == "running":
            for task in list(self._under_way):
                task.cancel()
