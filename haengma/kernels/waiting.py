"""The wait while kernels are compiled: it uses two cores, and it is never silent."""

import contextlib
import gc
import logging
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic

from numba.core import event

_SECONDS_BETWEEN_REPORTS = 5
_SECONDS_TO_HAND_OVER = 5e-4  # the interpreter lock, to the thread that calls LLVM

_log = logging.getLogger(__name__)


@dataclass
class _Progress:
    kernels: int = 0
    reported_at: float | None = None


_progress = _Progress()


@contextlib.contextmanager
def compiling(kernel: object) -> Iterator[None]:
    """Around the compiling of a kernel that Python calls, with all that it calls in turn."""
    if _progress.reported_at is None:
        _progress.reported_at = monotonic()
        _log.info("compiling; this takes up to a minute, the first time only")
    usual, collects = sys.getswitchinterval(), gc.isenabled()
    gc.disable()  # it would search the compiler's live objects again and again
    sys.setswitchinterval(_SECONDS_TO_HAND_OVER)
    try:
        with event.trigger_event("numba:compile", {"dispatcher": kernel}):
            yield
    finally:
        sys.setswitchinterval(usual)
        if collects:
            gc.enable()


def report_progress() -> None:
    """Count one more compiled kernel, and give the count now and then."""
    _progress.kernels += 1
    now, last = monotonic(), _progress.reported_at
    if last is not None and now - last > _SECONDS_BETWEEN_REPORTS:
        _progress.reported_at = now
        _log.info("still compiling; %d functions are done", _progress.kernels)
