"""The controller's side of GTP: an engine in a process of its own, which may crash or hang."""

import contextlib
import logging
import os
import queue
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from typing import Self

from haengma.errors import HaengmaError

Program = str | Sequence[str]

STARTING_SECONDS = 600  # an engine may have to compile, or to load a network
_MAX_REPLY_BYTES = 1 << 20
_SECONDS_TO_QUIT, _SECONDS_TO_HINT = 1, 15


class EngineError(HaengmaError):
    """An engine has `crashed`, `hung`, or `babbled` something that is not GTP. It is stopped."""

    def __init__(self, fault: str, message: str) -> None:
        super().__init__(message)
        self.fault = fault


class RefusalError(EngineError):
    """An engine has answered `?`. It can still be talked to."""


def command_line(command: Program) -> str:
    """A program's command as text, for messages and records."""
    return command if isinstance(command, str) else shlex.join(command)


class Client:
    """Starts an engine from a list of arguments, or from a command line. No shell is involved.

    Use it in a `with` statement, or call `stop`.
    """

    def __init__(self, command: Program) -> None:
        self.command = command_line(command)
        if not self.command.strip():
            raise HaengmaError("cannot start an engine whose command is empty")
        needs_splitting = isinstance(command, str) and os.name != "nt"  # Windows splits it itself
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                shlex.split(self.command) if needs_splitting else command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                start_new_session=True,  # so that a wrapper's children can be stopped with it
            )
        except (OSError, ValueError) as error:
            self._errors.close()
            why = error.strerror if isinstance(error, OSError) else error
            raise HaengmaError(f"cannot start {self.command!r}: {why}") from None
        self._replies: queue.Queue[bytes | None] = queue.Queue()
        self._requests: queue.Queue[bytes | None] = queue.Queue()
        self._on_report: Callable[[str], None] | None = None
        for work in (self._read, self._write):
            threading.Thread(target=work, daemon=True).start()
        self.is_stopped = False
        hint = f"waiting for {self.command!r}, which is slow to start, or is not in GTP mode"
        self._hint = threading.Timer(_SECONDS_TO_HINT, logging.getLogger(__name__).info, [hint])
        self._hint.daemon = True

    def ask(self, *commands: str, seconds: float = STARTING_SECONDS) -> str:
        """Send some commands at once, and return the last one's reply."""
        self._requests.put("".join(f"{command}\n" for command in commands).encode())
        if self._hint.ident is None:
            self._hint.start()
        deadline = time.monotonic() + seconds
        replies = [self._reply(command, deadline) for command in commands]
        for command, reply in zip(commands, replies, strict=True):
            if reply.startswith("?"):
                why = reply[1:].strip()[:200]
                raise RefusalError("refused", f"{self.command!r} refused {command!r}: {why}")
        return replies[-1][1:].strip()

    def follow(self, command: str, is_enough: Callable[[str], bool]) -> str:
        """Let a command write lines of `info` until one is enough, and return the last of them."""
        last, is_stopped = "", False

        def take(report: str) -> None:
            nonlocal last, is_stopped
            last = report
            if not is_stopped and is_enough(report):
                is_stopped = True
                self._requests.put(b"name\n")  # any input ends an analysis

        self._on_report = take
        try:
            self.ask(command)
        finally:
            self._on_report = None
        if is_stopped:
            self._reply("name", time.monotonic() + STARTING_SECONDS)
        return last

    def stop(self) -> None:
        """Ask the engine to quit, and then see to it."""
        if not self.is_stopped:
            self.is_stopped = True
            self._requests.put(b"quit\n")
            self._requests.put(None)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(_SECONDS_TO_QUIT)
            with contextlib.suppress(OSError, AttributeError):  # Windows has no process groups
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            self._errors.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _reply(self, command: str, deadline: float) -> str:
        try:
            reply = self._replies.get(timeout=max(deadline - time.monotonic(), 0))
        except queue.Empty:
            raise self._failure("hung", f"did not answer {command!r} in time") from None
        finally:
            self._hint.cancel()
        if reply is None:
            raise self._failure("crashed", f"ended at {command!r}{self._last_words()}")
        text = reply.decode(errors="replace")
        if text[0] not in "=?" or len(reply) >= _MAX_REPLY_BYTES:
            raise self._failure(
                "babbled", f"answered {command!r} with {text[:60]!r}, which is not GTP"
            )
        return text

    def _failure(self, fault: str, what: str) -> EngineError:
        self.stop()
        return EngineError(fault, f"{self.command!r} {what}")

    def _last_words(self) -> str:
        with contextlib.suppress(ValueError):  # another thread may have stopped the engine
            self._errors.seek(max(self._errors.seek(0, os.SEEK_END) - 300, 0))
            if lines := self._errors.read().decode(errors="replace").strip().splitlines():
                return f": {lines[-1]}"
        return ""

    def _read(self) -> None:
        """A reply ends in an empty line. Whatever does not start like one ends the reading."""
        assert self._process.stdout
        reply = b""
        with self._process.stdout as lines:
            while line := lines.readline(_MAX_REPLY_BYTES):
                if (on_report := self._on_report) and line.startswith(b"info "):
                    on_report(line.decode(errors="replace"))
                    continue
                reply += line if line.strip() else b""
                is_garbage = reply[:1] not in b"=?" or len(reply) >= _MAX_REPLY_BYTES
                if is_garbage or (reply and not line.strip()):
                    self._replies.put(reply)
                    reply = b""
                if is_garbage or self._replies.qsize() > _MAX_REPLY_BYTES:
                    break
        self._replies.put(None)

    def _write(self) -> None:
        """In a thread, as an engine that has stopped reading would block the writer."""
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while request := self._requests.get():
                pipe.write(request)
                pipe.flush()


class Clients:
    """Starts engines, and stops them all at the end of a `with` statement."""

    def __init__(self) -> None:
        self._started: list[Client] = []
        self._lock, self.is_closed = threading.Lock(), False

    def start(self, command: Program) -> Client:
        """A new engine."""
        with self._lock:
            if self.is_closed:
                raise HaengmaError("the engines have been stopped")
            self._started = [each for each in self._started if not each.is_stopped]
            self._started.append(Client(command))
            return self._started[-1]

    def close(self) -> None:
        """Stop them, which also ends any thread's wait for a reply."""
        with self._lock:
            self.is_closed = True
        for client in self._started:
            client.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
