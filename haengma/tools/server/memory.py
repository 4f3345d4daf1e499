"""Keeping the server's memory small. Where a system lacks one of these calls, it goes without."""

import contextlib
import ctypes
import gc
import os

_M_MMAP_THRESHOLD = -3  # one of glibc's settings
_LARGE_BYTES = 2**19


def take_pages_only_when_used() -> None:
    """Call this before NumPy is imported.

    Most of a table, or of the room for the longest game on the largest board, is never used. It
    then costs nothing, unless it lies in huge pages, or in used memory that must be cleared for it.
    """
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    _call_c("mallopt", _M_MMAP_THRESHOLD, _LARGE_BYTES)


def give_back_memory() -> None:
    """What a job has let go of may be in a cycle, and Linux's C library keeps what is freed."""
    gc.collect()
    _call_c("malloc_trim", 0)


def _call_c(name: str, *arguments: int) -> None:
    with contextlib.suppress(AttributeError, OSError, TypeError):
        getattr(ctypes.CDLL(None), name)(*arguments)
