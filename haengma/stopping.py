"""Stopping tidily: a process when the system asks, and a thread's work when nobody waits for it."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

# A closed terminal sends the second, and on Windows Ctrl-Break sends the third.
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
_SECONDS_TO_RETRY = 0.02
_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


class StoppedError(Exception):
    """Nobody waits for the answer any more."""


@contextlib.contextmanager
def stopped_by(event: threading.Event) -> Iterator[None]:
    """Within this, the thread's long work raises `StoppedError` soon after the event is set."""
    outer = _stop.set(event)
    try:
        yield
    finally:
        _stop.reset(outer)


def raise_if_stopped() -> None:
    """Long work calls this wherever Ctrl-C could end it, several times a second."""
    if (event := _stop.get()) and event.is_set():
        raise StoppedError


@contextlib.contextmanager
def stopping_tidily() -> Iterator[None]:
    """Within this, SIGTERM unwinds the stack as Ctrl-C does, and only then ends the process.

    A signal that the program handles or ignores is left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    fatal = [each for each in _SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    if not fatal:
        yield
        return
    received, is_unwinding, usual_hook = 0, False, sys.unraisablehook

    def interrupt(number: int, _: object) -> None:
        nonlocal received, is_unwinding
        if not is_unwinding:  # `timeout` sends two, and the second must not spoil the tidying
            received, is_unwinding = number, True
            raise KeyboardInterrupt

    def interrupt_again(dropped: Any) -> None:
        """Python drops an exception in a callback, and the compiler makes many of those."""
        nonlocal is_unwinding
        if dropped.exc_type is KeyboardInterrupt:
            is_unwinding, number = False, received or signal.SIGINT
            threading.Timer(_SECONDS_TO_RETRY, signal.raise_signal, [number]).start()
        else:
            usual_hook(dropped)

    try:
        sys.unraisablehook = interrupt_again
        for each in fatal:
            signal.signal(each, interrupt)
        yield
    finally:
        sys.unraisablehook = usual_hook
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)
        if received:
            with contextlib.suppress(OSError, ValueError):
                sys.stdout.flush()
            signal.raise_signal(received)
