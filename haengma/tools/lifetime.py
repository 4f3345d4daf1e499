"""A command's lifetime: the imports with which it begins, and what it holds until it ends."""

import contextlib
import gc
import sys
from collections.abc import Iterator
from typing import TypeVar

Held = TypeVar("Held")

_running: list[contextlib.ExitStack] = []  # one command may run others


@contextlib.contextmanager
def command_running() -> Iterator[None]:
    """The lifetime of one command."""
    with contextlib.ExitStack() as stack:
        _running.append(stack)
        stack.callback(_running.pop)
        yield


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """Around a command's imports of the library, which its help must not wait for.

    They make a great many objects that live to the end. Searching those for cycles would take a
    fifth of a short command's time, so the garbage collector is told to pass them over.
    """
    known = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > known:
            gc.freeze()
        gc.enable()


def hold(manager: contextlib.AbstractContextManager[Held]) -> Held:
    """Enter a context, and leave it when the command ends."""
    return _running[-1].enter_context(manager)
