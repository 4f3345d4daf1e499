"""The Go Text Protocol, version 2: lines in, replies out. It knows nothing of Go."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from typing import IO

from haengma.errors import HaengmaError
from haengma.tools.console import printable

MAX_LINE_BYTES = 65_536

# A command takes its words as arguments. It returns its reply, or raises a HaengmaError.
Command = Callable[..., str | None]

_CONTROL = re.compile("[\0-\x08\x0a-\x1f\x7f\ufeff]")


def serve(commands: Mapping[str, Command], requests: IO[bytes], replies: IO[str]) -> None:
    """Answer until `quit`, or the end of the input."""
    known: dict[str, Command] = {
        "protocol_version": lambda: "2",
        "known_command": lambda name: "true" if name in known else "false",
        "list_commands": lambda: "\n".join(sorted(known)),
        "quit": lambda *_: None,
        **commands,
    }
    for line, is_whole in _lines(requests):
        words = [word for word in re.split("[ \t]", line.partition("#")[0]) if word]
        if not words:
            continue
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        try:
            if not is_whole and "#" not in line:
                raise HaengmaError(f"a line has at most {MAX_LINE_BYTES:,} bytes")
            reply = f"={number} {_run(known, words) or ''}"
        except HaengmaError as error:
            reply = f"?{number} {printable(error)}"
        print(reply, end="\n\n", file=replies, flush=True)
        if words[:1] == ["quit"]:
            return


def _lines(requests: IO[bytes]) -> Iterator[tuple[str, bool]]:
    """Each line without its control characters, and whether that is all of it."""
    while line := requests.readline(MAX_LINE_BYTES):
        rest, is_whole = line, True
        while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest, is_whole = requests.readline(MAX_LINE_BYTES), False
        yield _CONTROL.sub("", line.decode(errors="surrogateescape")), is_whole


def _run(known: Mapping[str, Command], words: list[str]) -> str | None:
    if not words or words[0] not in known:
        raise HaengmaError("unknown command")
    command, arguments = known[words[0]], words[1:]
    try:
        inspect.signature(command).bind(*arguments)
    except TypeError as error:
        raise HaengmaError(f"syntax error: {error}") from None
    return command(*arguments)
