"""What a command holds until it ends, such as its claims on its outputs."""

import contextlib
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


def hold(manager: contextlib.AbstractContextManager[Held]) -> Held:
    """Enter a context, and leave it when the command ends."""
    return _running[-1].enter_context(manager)
