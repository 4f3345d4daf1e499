"""Ending tidily when the system asks a process to stop."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

# A closed terminal sends the second, and on Windows Ctrl-Break sends the third.
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


@contextlib.contextmanager
def stopping_tidily() -> Iterator[None]:
    """Within this, SIGTERM unwinds the stack as Ctrl-C does, and only then ends the process.

    A signal that the program handles or ignores is left alone.
    """
    received = list[int]()

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` sends two, and the second must not spoil the tidying
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    fatal = [each for each in _SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    try:
        for each in fatal:
            signal.signal(each, interrupt)
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)
        if received:
            with contextlib.suppress(OSError, ValueError):
                sys.stdout.flush()
            signal.raise_signal(received[0])
