"""The Go Text Protocol, version 2: lines in, replies out. It knows nothing of Go."""

import inspect
import logging
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import IO, NamedTuple

from haengma.errors import HaengmaError
from haengma.text import printable

MAX_LINE_BYTES = 65_536
MAX_INTEGER = 2**31 - 1


class Stream(NamedTuple):
    """A reply that comes line by line. A None is no line, but a moment at which it may end."""

    lines: Iterator[str | None]
    ends_on_input: bool


# A command takes its words as arguments. It returns its reply, or raises a HaengmaError.
Command = Callable[..., str | Stream | None]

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
    incoming = _Incoming(requests)
    for line, is_whole in incoming:
        words = [word for word in re.split("[ \t]", line.partition("#")[0]) if word]
        if not words:
            continue
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        try:
            if not is_whole and "#" not in line:
                raise HaengmaError(f"a line has at most {MAX_LINE_BYTES:,} bytes")
            status, reply = "=", _run(known, words) or ""
        except HaengmaError as error:
            status, reply = "?", printable(error)
        if isinstance(reply, Stream):
            print(f"={number}", file=replies, flush=True)
            _relay(reply, incoming, replies)
        else:
            print(f"{status}{number} {reply}", file=replies)
        print(file=replies, flush=True)
        if words[:1] == ["quit"]:
            return


class _Incoming:
    """The lines of input. While a stream runs, a thread waits for the next one."""

    def __init__(self, requests: IO[bytes]) -> None:
        self._lines = _lines(requests)
        self._ahead: list[tuple[str, bool]] = []

    def __iter__(self) -> Iterator[tuple[str, bool]]:
        while line := self._ahead.pop() if self._ahead else next(self._lines, None):
            yield line

    def watch(self) -> threading.Thread:
        """A thread that ends with the next line, or with the input. Join it before reading on."""
        thread = threading.Thread(
            target=lambda: self._ahead.extend(islice(self._lines, 1)), daemon=True
        )
        thread.start()
        return thread


def _relay(stream: Stream, incoming: _Incoming, replies: IO[str]) -> None:
    watcher = incoming.watch() if stream.ends_on_input else None
    try:
        for line in stream.lines:
            if line is not None:
                print(line, file=replies, flush=True)
            if watcher and not watcher.is_alive():
                break
    except HaengmaError as error:  # too late for a question mark
        logging.getLogger(__name__).warning("%s", error)
    if watcher:
        watcher.join()


def _lines(requests: IO[bytes]) -> Iterator[tuple[str, bool]]:
    """Each line without its control characters, and whether that is all of it."""
    while line := requests.readline(MAX_LINE_BYTES):
        rest, is_whole = line, True
        while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest, is_whole = requests.readline(MAX_LINE_BYTES), False
        yield _CONTROL.sub("", line.decode(errors="surrogateescape")), is_whole


def _run(known: Mapping[str, Command], words: list[str]) -> str | Stream | None:
    if not words or words[0] not in known:
        raise HaengmaError("unknown command")
    command, arguments = known[words[0]], words[1:]
    try:
        inspect.signature(command).bind(*arguments)
    except TypeError as error:
        raise HaengmaError(f"syntax error: {error}") from None
    return command(*arguments)


def parse_float(word: str) -> float:
    """An argument that is a number."""
    is_number = re.fullmatch(r"[-+]?([0-9]{1,20}(\.[0-9]*)?|\.[0-9]+)", word)
    if not is_number or abs(float(word)) > MAX_INTEGER:
        raise HaengmaError(f"syntax error: not a number up to {MAX_INTEGER}")
    return float(word)


def parse_int(word: str) -> int:
    """An argument that is a whole number."""
    if not re.fullmatch("-?[0-9]+", word):
        raise HaengmaError("syntax error: not a whole number")
    return int(parse_float(word))
