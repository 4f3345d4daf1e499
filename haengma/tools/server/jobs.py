"""Answering a request in the background, so that it can show its progress and be stopped.

The reply is a stream of JSON lines: any number with `progress`, `partial` or `waiting`, and then
one with the `result` or an `error`. A page stops the work by closing the connection.
"""

import dataclasses
import enum
import json
import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from numba.core import event

from haengma.errors import HaengmaError
from haengma.stopping import StoppedError, raise_if_stopped, stopped_by
from haengma.tools.server.memory import give_back_memory

MOST_JOBS = 24
_SECONDS_BETWEEN_LINES = 0.1  # writing one is how a closed connection is noticed
_LONG_JOB = 0.15  # seconds, in which it may have loaded a model or filled a table


class Lane(enum.Enum):
    """Jobs of one lane take turns in one thread, so that no quick job waits for a slow one.

    A thread has its own working memory, and each search that runs at once needs its own tables. So
    this is also what bounds the server's memory.
    """

    TREE = enum.auto()
    GLANCE = enum.auto()
    SEARCH = enum.auto()
    REVIEW = enum.auto()


class Job:
    """What a request's work can tell the page. Once it is stopped, that raises an error."""

    def __init__(self) -> None:
        self.lines: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self.stop, self.has_begun = threading.Event(), False
        self.is_large = False  # whether it takes much memory, however soon it ends

    def progress(self, task: str, done: int = 0, total: int | None = None) -> None:
        """As for `Workers`."""
        self._send(progress={"task": task, "done": done, "total": total})

    def partial(self, result: object) -> None:
        """The answer so far."""
        self._send(partial=result)

    def _send(self, **line: object) -> None:
        raise_if_stopped()
        self.lines.put(line)


class _CompilerWatch(event.Listener):  # type: ignore[misc]
    """Counts the kernels that Numba is compiling, one inside another."""

    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1


class Jobs:
    """The lanes, and the jobs that wait in them."""

    def __init__(self) -> None:
        self._threads = {lane: ThreadPoolExecutor(1, lane.name) for lane in Lane}
        self._room, self._compiler = threading.Semaphore(MOST_JOBS), _CompilerWatch()
        event.register("numba:compile", self._compiler)

    def stream(self, lane: Lane, work: Callable[[Job], object]) -> Iterator[str]:
        """The lines of a reply."""
        job, line = Job(), dict[str, Any]()
        if not self._room.acquire(blocking=False):
            yield json.dumps({"error": "too much work is going on: wait, and try again"}) + "\n"
            return
        waiting = self._threads[lane].submit(self._run, work, job)
        waiting.add_done_callback(lambda _: self._room.release())
        try:
            while not line.keys() & {"result", "error"}:
                try:
                    line = job.lines.get(timeout=_SECONDS_BETWEEN_LINES)
                except queue.Empty:
                    is_compiling = self._compiler.depth > 0
                    line = {"waiting": {"is_compiling": is_compiling, "has_begun": job.has_begun}}
                yield json.dumps(line, default=dataclasses.asdict) + "\n"
        finally:
            job.stop.set()
            if lane != Lane.TREE:  # an edit is made even if its tab has closed
                waiting.cancel()

    def _run(self, work: Callable[[Job], object], job: Job) -> None:
        job.has_begun, start = True, time.thread_time()
        try:
            with stopped_by(job.stop):
                job.lines.put({"result": work(job)})
        except StoppedError:
            pass
        except HaengmaError as error:
            job.lines.put({"error": str(error)})
        except Exception as error:  # one request must not end the others, nor wait for ever
            logging.getLogger(__name__).error("error: %r", error)
            job.lines.put({"error": f"Haengma failed: {error!r}"})
        if job.is_large or time.thread_time() - start > _LONG_JOB:
            give_back_memory()
