"""Where the steps of a long job run: on this machine's cores, or on a Dask cluster.

Harvesting, training and evaluation each map a function over shards of games, and reduce the
results in the order of the shards. So what they compute does not depend on where it ran.
"""

import contextlib
import itertools
import os
import pickle
import queue
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, Self, TypeVar

from haengma.errors import HaengmaError, require_range
from haengma.source import FITTING, code_digest

Result = TypeVar("Result")
Progress = Callable[[str, int, int | None], object]

MAX_JOBS = 1024
_CONNECT_SECONDS = 10


class Workers:
    """`jobs` cores (by default all), or the Dask cluster whose scheduler is at `scheduler`.

    `progress(task, done, total)` is called as work goes on; `total` is None if it is not known.
    Use it in a `with` statement to close the connection to a cluster.
    """

    def __init__(
        self,
        jobs: int | None = None,
        *,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.jobs = _core_count() if jobs is None else jobs
        require_range("the number of jobs", self.jobs, 1, MAX_JOBS)
        self.progress: Progress = progress or (lambda *_: None)
        self._cluster = None if scheduler is None else _Cluster(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._cluster:
            self._cluster.client.close()

    def map(
        self,
        function: Callable[..., Result],
        items: Iterable[Any],
        *shared: Any,
        processes: bool = False,
    ) -> Iterator[Result]:
        """`function(item, *shared)` for each item, in order. Only a few results wait in memory.

        `shared` must not change afterwards, as a cluster keeps it for the next call. On this
        machine threads do the work, or `processes` for a function that holds the interpreter lock.
        """
        if self._cluster:
            return self._cluster.map(function, items, shared)
        share_out = _map_in_processes if processes and self.jobs > 1 else map_in_threads
        return share_out(self.jobs, function, items, *shared)

    def track(self, task: str, results: Iterable[Result], total: int) -> Iterator[Result]:
        """Pass results on, and report how many of `total` have come."""
        self.progress(task, 0, total)
        for done, result in enumerate(results, 1):
            yield result
            self.progress(task, done, total)


def map_in_threads(
    jobs: int,
    function: Callable[..., Result],
    items: Iterable[Any],
    *shared: Any,
    on_stop: Callable[[], object] = lambda: None,
) -> Generator[Result]:
    """Like `Workers.map`, for work that must share this process's memory.

    `on_stop` is called before the threads are waited for, so that it can cut their work short.
    """
    if jobs == 1:
        yield from (function(item, *shared) for item in items)
    else:
        with ThreadPoolExecutor(jobs) as pool:
            futures = (pool.submit(function, item, *shared) for item in items)
            try:
                yield from _in_order(futures, 2 * jobs)
            finally:
                on_stop()


def _map_in_processes(
    jobs: int, function: Callable[..., Result], items: Iterable[Any], *shared: Any
) -> Generator[Result]:
    import multiprocessing

    import loky  # unlike multiprocessing, it neither forks threads nor reruns the user's script

    jobs = min(jobs, _MAX_PROCESSES)
    theirs, ours = multiprocessing.Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(jobs, initializer=_serve_parent, initargs=[theirs])
    with theirs, ours, pool:
        yield from _in_order((pool.submit(function, item, *shared) for item in items), 2 * jobs)


class Pool(Generic[Result]):
    """Objects that are costly to make, each of which is used by one thread at a time."""

    def __init__(self, make: Callable[[], Result]) -> None:
        self._make = make
        self._idle: queue.SimpleQueue[Result] = queue.SimpleQueue()

    @contextlib.contextmanager
    def borrow(self) -> Iterator[Result]:
        """An idle one, or else a new one."""
        try:
            member = self._idle.get_nowait()
        except queue.Empty:
            member = self._make()
        yield member
        self._idle.put(member)


def batches(items: Iterable[Result], length: int) -> Iterator[list[Result]]:
    """The items, several at a time, for a step whose result is costly to hand back."""
    rest = iter(items)
    while batch := list(itertools.islice(rest, length)):
        yield batch


# One process unpacks archives for all the others, and cannot keep more than these busy.
_MAX_PROCESSES = 4


def _serve_parent(pipe: Any) -> None:
    """Leave Ctrl-C to the parent process, and do not outlive it if it is killed.

    The parent writes nothing to the pipe, and every system closes that when the parent ends.
    """

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            pipe.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_order(futures: Iterator[Any], ahead: int) -> Iterator[Any]:
    """The futures' results, with at most `ahead` of them submitted and not yet taken."""
    waiting = deque(itertools.islice(futures, ahead))
    try:
        while waiting:
            result = waiting.popleft().result()
            waiting.extend(itertools.islice(futures, 1))
            yield result
    finally:
        for future in waiting:
            future.cancel()


class _Cluster:
    """A connection to Dask, which reruns the tasks of a worker that dies."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise HaengmaError("a cluster needs Dask: install Haengma's `cluster` extra") from None
        try:
            self.client: Any = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise HaengmaError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._sent: dict[int, tuple[Any, Any]] = {}

    def map(
        self, function: Callable[..., Result], items: Iterable[Any], shared: tuple[Any, ...]
    ) -> Iterator[Result]:
        import distributed

        self._sent = {id(each): self._sent.get(id(each)) or self._send(each) for each in shared}
        remote = [self._sent[id(each)][1] for each in shared]
        task = _apply, code_digest(*FITTING), function
        futures = (self._submit(*task, pickle.dumps(item), *remote) for item in items)
        try:
            yield from _in_order(futures, 2 * max(1, sum(self.client.nthreads().values())))
        except (distributed.KilledWorker, distributed.CancelledError, ConnectionError) as error:
            raise HaengmaError(f"the cluster failed: {error}") from None

    def _send(self, value: Any) -> tuple[Any, Any]:
        """As a task and not by `scatter`, so that the scheduler can restore a copy that is lost."""
        return value, self._submit(pickle.loads, pickle.dumps(value))

    def _submit(self, *call: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(*call, pure=False)


def _apply(code: str, function: Callable[..., Result], pickled_item: bytes, *shared: Any) -> Result:
    """Items travel pickled, or Dask would search each of them for tasks of its own."""
    if code != code_digest(*FITTING):
        raise HaengmaError(
            "a worker of the cluster has another version of Haengma: install this one"
        )
    return function(pickle.loads(pickled_item), *shared)
