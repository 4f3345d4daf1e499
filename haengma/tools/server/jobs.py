"""Answering a request in the background, so that it can show its progress and be stopped.

The reply is a stream of JSON lines: any number with `progress` or `partial`, and then one with the
`result` or an `error`. A page stops the work by closing the connection.
"""

import dataclasses
import json
import logging
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from numba.core import event

from haengma.errors import HaengmaError

MOST_JOBS = 24
_SECONDS_BETWEEN_LINES = 0.25  # writing one is how a closed connection is noticed


class StoppedError(Exception):
    """Nobody waits for the answer any more."""


class Job:
    """What a request's work can tell the page. Once it is stopped, that raises an error."""

    def __init__(self) -> None:
        self.lines: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self.is_stopped = False

    def progress(self, task: str, done: int = 0, total: int | None = None) -> None:
        """As for `Workers`."""
        self._send(progress={"task": task, "done": done, "total": total})

    def partial(self, result: object) -> None:
        """The answer so far."""
        self._send(partial=result)

    def _send(self, **line: object) -> None:
        if self.is_stopped:
            raise StoppedError
        self.lines.put(line)


class _CompilerWatch(event.Listener):  # type: ignore[misc]
    """Counts the kernels that Numba is compiling, one inside another."""

    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1


class Jobs:
    """The threads are kept, as each has its own working memory for the models."""

    def __init__(self) -> None:
        self._threads, self._room = ThreadPoolExecutor(MOST_JOBS), threading.Semaphore(MOST_JOBS)
        self._compiler = _CompilerWatch()
        event.register("numba:compile", self._compiler)

    def stream(self, work: Callable[[Job], object]) -> Iterator[str]:
        """The lines of a reply."""
        job, line = Job(), dict[str, Any]()
        if self._room.acquire(blocking=False):
            self._threads.submit(self._run, work, job)
        else:
            job.lines.put({"error": "too much work is going on: wait a moment, and try again"})
        try:
            while not line.keys() & {"result", "error"}:
                try:
                    line = job.lines.get(timeout=_SECONDS_BETWEEN_LINES)
                except queue.Empty:
                    line = {"is_compiling": self._compiler.depth > 0}
                yield json.dumps(line, default=dataclasses.asdict) + "\n"
        finally:
            job.is_stopped = True

    def _run(self, work: Callable[[Job], object], job: Job) -> None:
        try:
            job.lines.put({"result": work(job)})
        except StoppedError:
            pass
        except HaengmaError as error:
            job.lines.put({"error": str(error)})
        except Exception as error:  # one request must not end the others, nor wait for ever
            logging.getLogger(__name__).error("error: %r", error)
            job.lines.put({"error": f"Haengma failed: {error!r}"})
        finally:
            self._room.release()
