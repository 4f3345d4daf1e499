"""The games in an SGF stream, of which only a window is in memory."""

import re
from collections.abc import Iterator
from typing import IO

import numpy as np

from haengma.records.draft import Draft, UnreadableError
from haengma.records.limits import MAX_RECORD_BYTES, MAX_SKIPPED_BYTES, MIB
from haengma.records.parsers.sgf import (
    FAR_LOOKAHEAD,
    GAME_START,
    LOOKAHEAD,
    ROOT_NODE,
    Parser,
    parse,
)

_LONG_GAME = MIB // 4  # from here on a game is measured first, as parsing is far slower
_SCAN_BYTES = MIB // 16
_ROOT = re.compile(rb"\(" + ROOT_NODE.pattern)
# A backslash that is the second byte of a value's last character, in Shift JIS or the like.
_SECOND_BYTE = re.compile(rb"\\(?<=[\x81-\xfe].)(?=\]\s{0,9}[();](?![^\[\]]{0,999}+\]))")
_IS_DELIMITER = np.isin(np.arange(256), list(b"[]()"))
_TOO_LONG = f"over a limit: a record is longer than {MAX_RECORD_BYTES // MIB} MiB"
_GIVEN_UP = "so the rest of the file is not read"


class _Window:
    """What has been read of a stream. The bytes before `at` are done with."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.data, self.at, self.is_last = b"", 0, False
        self._stream = stream

    def __len__(self) -> int:
        return len(self.data) - self.at

    def settled(self) -> int:
        """Where the bytes end whose meaning does not depend on those yet to be read."""
        return len(self.data) if self.is_last else max(len(self.data) - LOOKAHEAD, self.at)

    def extend(self, size: int) -> None:
        if not self.is_last:
            more = self._stream.read(size)
            self.data, self.at, self.is_last = self.data[self.at :] + more, 0, len(more) < size


def read_sgf(stream: IO[bytes]) -> Iterator[Draft]:
    """Each game in a stream. Other text is passed over, and so is the rest of a refused game."""
    window = _Window(stream)
    while _find_game(window):
        parser = _parse_game(window)
        draft = parser.finish() if parser else Draft(refusal=_TOO_LONG)
        if parser and not (draft.refusal or draft.has_too_many_steps()):
            window.at = parser.end
        elif not _skip_game(window):
            raise UnreadableError(
                f"{_TOO_LONG} and has not ended after {MAX_SKIPPED_BYTES // MIB} MiB, {_GIVEN_UP}"
            )
        yield draft


def _find_game(window: _Window) -> bool:
    """Move to the start of the next game, if there is one."""
    passed_over = 0
    while not (start := GAME_START.search(window.data, window.at)):
        if window.is_last:
            return False
        passed_over += window.settled() - window.at
        window.at = window.settled()
        if passed_over > MAX_RECORD_BYTES:
            raise UnreadableError(
                f"over a limit: {MAX_RECORD_BYTES // MIB} MiB of text hold no game, {_GIVEN_UP}"
            )
        window.extend(MIB)
    window.at = start.start()
    return True


def _parse_game(window: _Window) -> Parser | None:
    """The game at the start of the window, which grows to hold it. None if it is too long."""
    is_measured = False
    while True:
        parser = parse(window.data, window.at)
        if parser.end - window.at > MAX_RECORD_BYTES:
            return None
        if window.is_last or parser.end + FAR_LOOKAHEAD < len(window.data):
            return parser
        if is_measured:  # but it is malformed, and the parser reads on where the scanner stops
            window.extend(MAX_RECORD_BYTES)
        elif len(window) < _LONG_GAME:
            window.extend(MIB)
        elif not (is_measured := _hold_game(window)):
            return None


def _hold_game(window: _Window) -> bool:
    """Extend the window to the end of the game at its start, unless the game is too long."""
    scanner, scanned = _Scanner(), 0
    while scanned <= MAX_RECORD_BYTES:
        window.extend(MIB)
        start, stop = window.at + scanned, window.settled()
        end = scanner.end_in(window.data, start, stop)
        if end is not None or window.is_last:
            return (stop if end is None else end) - window.at <= MAX_RECORD_BYTES
        scanned = stop - window.at
    return False


def _skip_game(window: _Window) -> bool:
    """Move past the game at the start of the window, unless it goes on for too long."""
    scanner, skipped = _Scanner(), 0
    while skipped <= MAX_SKIPPED_BYTES:
        stop = window.settled()
        end = scanner.end_in(window.data, window.at, stop)
        skipped += stop - window.at
        window.at = stop if end is None else end
        if end is not None or window.is_last:
            return True
        window.extend(MIB)
    return False


class _Scanner:
    """Finds where a game tree ends by its delimiters alone, in bytes that come piece by piece.

    It ends where its parentheses balance, or where another root opens.
    """

    def __init__(self) -> None:
        self._depth = 0
        self._is_in_value = self._is_escaped = False

    def end_in(self, data: bytes, start: int, stop: int) -> int | None:
        """The end, if it is in this next piece."""
        for at in range(start, stop, _SCAN_BYTES):
            if (end := self._scan(data, at, min(at + _SCAN_BYTES, stop))) is not None:
                return end
        return None

    def _scan(self, data: bytes, start: int, stop: int) -> int | None:
        text = b" " + data[start + 1 : stop] if self._is_escaped else data[start:stop]
        text = _SECOND_BYTE.sub(b" ", text).replace(b"\\\\", b"  ").replace(b"\\]", b"  ")
        self._is_escaped = text.endswith(b"\\")
        # The first mark stands for the pieces before this one.
        letters = np.frombuffer((b"[" if self._is_in_value else b"]") + text, np.uint8)
        places = np.flatnonzero(_IS_DELIMITER.take(letters))
        marks = letters.take(places)
        last_bracket = np.maximum.accumulate(np.arange(len(marks)) * (marks >= ord("[")))
        is_in_value = marks.take(last_bracket) == ord("[")
        opens, closes = (marks == ord("(")) & ~is_in_value, (marks == ord(")")) & ~is_in_value
        depths = self._depth + np.cumsum(opens.view(np.int8) - closes.view(np.int8))
        self._depth, self._is_in_value = int(depths[-1]), bool(is_in_value[-1])

        roots = (root.start() for root in _ROOT.finditer(data, start, stop + LOOKAHEAD))
        offsets = start - 1 + places
        is_root = opens & (depths > 1) & np.isin(offsets, np.fromiter(roots, np.intp))
        ends = (offsets + closes)[is_root | (closes & (depths == 0))]
        return int(ends[0]) if len(ends) else None
