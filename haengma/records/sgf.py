"""A fast and forgiving reader of the main line of an SGF game.

It works on bytes, so that each game of a collection can have its own encoding, and it counts
parentheses rather than recursing into them.
"""

import functools
import re
import string
from typing import TypeVar

from haengma.records import draft as kinds
from haengma.records.draft import PASS_LETTERS, UNREADABLE_LETTERS, Draft, UnreadableError
from haengma.records.encodings import DOUBLE_BYTE_LEADS, encoding_of, known_encoding
from haengma.records.headers import parse_size
from haengma.records.limits import MAX_HEADER_BYTES, MAX_NESTING, MAX_STEPS
from haengma.records.lines import Lines
from haengma.rules.grid import COLUMN_LETTERS

_NAME = rb"[A-Z][A-Za-z]{0,30}+\s*+\["
GAME_START = re.compile(rb"\(\s*+(?:;\s*+(?:[;()]|[a-z]{0,30}+" + _NAME + rb")|[A-Z]{2}\s*+\[)")
FIRST_NODE = re.compile(rb"\s*+;\s*+" + _NAME)
ROOT_NODE = re.compile(rb"\s*+;\s*+(?:GM|FF|SZ|CA|AP)\[")
_TOKEN = re.compile(
    # The bulk of most records. With `*+`, early releases of Python 3.11 would match half a move.
    rb"(?P<moves>;[BW]\[[a-z]{2}\](?:\s*+;[BW]\[[a-z]{2}\]){0,999})"
    rb"|(?<![A-Za-z])(?P<name>[A-Za-z]*+)\s{0,99}+\["
    rb"|(?P<open>\()|(?P<close>\))"
)
_NAMELESS = b""
_NOT_CLOSED = "cut short: the closing parenthesis is missing"

# What follows a `]` that really ends a value.
_SEQUEL = (
    rb"\s*+(?:\[|\)|\Z|"
    + _NAME
    + rb"|;\s*+(?:[;()]|\Z|"
    + _NAME
    + rb")|\(\s*+(?:;|"
    + _NAME
    + b"))"
)
_IS_SEQUEL = re.compile(_SEQUEL)
_PLAIN_VALUE = re.compile(rb"([^\]\\\x80-\xff]*+)\](?=%b)" % _SEQUEL)
# Its leading bytes include those of the other encodings in which a character can hide a bracket.
_ANY_DOUBLE_BYTE = "gb18030"
_MAY_HIDE_BRACKET = re.compile(rb"[\x81-\xfe](?:\\|\](?!%b))" % _SEQUEL)
_BRACKET = re.compile(rb"[\[\]]")
_NEXT_MOVE = re.compile(rb"\s*+;\s*+([BW])\[")
_SWALLOWED_MOVE = re.compile(rb"(?:\\\]\s{0,9})?;([BW])\[[a-z]{2}\Z")
_PLAYERS_NODE = re.compile(rb"\s*+;(?:\s*+[A-Z]{0,2}\[[^\]]{0,200}+\]){0,20}?\s*+P[BW]\[")

_MOVES = {b"B": kinds.BLACK_MOVE, b"W": kinds.WHITE_MOVE}
_MOVE_NAMES = frozenset([*_MOVES, b"Black", b"White"])
_SETUP = {b"AB": kinds.BLACK_SETUP, b"AW": kinds.WHITE_SETUP, b"AE": kinds.ERASE}
_HEADERS = frozenset(b"AP BR CA DT GM HA HD KM KO PB PC PL PW RD RE RU SZ TC TT WR".split())
_LOWER_CASE = string.ascii_lowercase.encode()
_PUNCTUATION = b";[]" + string.whitespace.encode()
_LINE_BREAK = re.compile(r"\r\n|\n\r|[\r\n\t\v\f]")
_POINTS = re.compile(rb"([a-z])([a-z])(?::([a-z])([a-z]))?")
_VERTEX = re.compile(rb"([A-HJ-Z])([0-9]{1,2})")

AnyParser = TypeVar("AnyParser", bound="Parser")


def parse(data: bytes, start: int, kind: type[AnyParser]) -> AnyParser:
    """Read one game. Where its values end never depends on a guess at its encoding.

    Any character is at first taken to have two bytes. If that matters, and the encoding then
    turns out to be known, the game is read once more.
    """
    parser = kind(data, start, _ANY_DOUBLE_BYTE)
    parser.run()
    record = data[start : parser.end]
    if record.isascii() or not _MAY_HIDE_BRACKET.search(record):
        return parser
    if encoding := known_encoding(record, parser.header(b"CA")):
        parser = kind(data, start, encoding)
        parser.run()
    return parser


@functools.cache
def _value_pattern(encoding: str) -> re.Pattern[bytes]:
    """Matches a value's bytes up to the first `]` that is neither escaped nor in a character."""
    leads = DOUBLE_BYTE_LEADS.get(encoding)
    if not leads:
        return re.compile(rb"(?:[^\]\\]++|\\.)*+", re.DOTALL)
    # Some editors escape a character's second byte and some do not; and a name that was cut
    # short can end in half a character. What follows tells which it is.
    end = rb"(?=%b)(?![^\[\]]{0,999}+\])" % _SEQUEL
    second = rb"(?:\\\\(?!\](?!%b))|\\\](?!%b)|\](?!%b)|[^\]])?" % (end, end, _SEQUEL)
    return re.compile(rb"(?:[^\]\\%b]++|\\.|[%b]%b)*+" % (leads, leads, second), re.DOTALL)


def _text(value: bytes, encoding: str) -> str:
    """A header's value without its escapes, on one line."""
    if b"\\" in value:
        leads = DOUBLE_BYTE_LEADS.get(encoding)
        character = rb"([%b])(?:\\([\\\]])|(.))|" % leads if leads else b"()()()(?!)|"
        pattern = character + rb"\\(?:\r\n?|\n\r?|(.))"
        value = re.sub(pattern, rb"\1\2\3\4", value, flags=re.DOTALL)
    return _LINE_BREAK.sub(" ", value.decode(encoding, "replace")).strip()


class Parser:
    """One pass over one game tree. The main line is everything before the first `)`."""

    def __init__(self, data: bytes, start: int, encoding: str) -> None:
        self.data = data
        self.start, self.end = start, start + 1
        self.headers: dict[bytes, bytes] = {}
        self.draft = Draft()
        self._value = _value_pattern(encoding)
        self._lines = Lines()
        self._trunk_names_players = False

    def run(self) -> None:
        """Read up to the end of the game tree, which `end` then marks, or up to a limit."""
        lines, name = self._lines, _NAMELESS
        while token := _TOKEN.search(self.data, self.end):
            self.end = token.end()
            if token.lastgroup == "name":
                name = token["name"] or name  # a property's further values have no name
                value = self._read_value()
                if value is None:
                    self.draft.note("cut short: the record ends inside a value")
                    return
                lines.moves += name in _MOVE_NAMES
                if lines.is_main:
                    self.take(name, self._without_swallowed_move(name, value))
            elif token.lastgroup == "moves":
                name = _NAMELESS
                lines.moves += token[0].count(b";")
                if lines.is_main:
                    self.take_moves(token)
            else:
                name = _NAMELESS
                if not (self._open() if token.lastgroup == "open" else self._close()):
                    return
            if self.draft.has_too_many_steps():
                return
        self.end = len(self.data)
        self.draft.note(_NOT_CLOSED)

    def _open(self) -> bool:
        """Take in a `(`, and say whether the game goes on."""
        if self._lines.depth == 1 and self._starts_another_game():
            self.end -= 1
            self.draft.note(_NOT_CLOSED)
            return False
        self._lines.open()
        if self._lines.depth > MAX_NESTING:
            self.draft.refusal = f"over a limit: variations nest over {MAX_NESTING:,} deep"
        return not self.draft.refusal

    def _close(self) -> bool:
        """Take in a `)`, and say whether the game goes on."""
        if self._lines.depth == 1 and _NEXT_MOVE.match(self.data, self.end):
            self.draft.note("syntax: a stray ) stands before the last moves")
        else:
            self._lines.close()
        return self._lines.depth > 0

    def finish(self) -> Draft:
        """The draft, with its headers decoded."""
        note = self._lines.longer_variation()
        if note and kinds.WHITE_SETUP not in self.draft.steps[::3]:  # a problem's answer is short
            self.draft.note(note)
        self.draft.sgf = self.data[self.start : self.end]
        is_ascii = b"".join(self.headers.values()).isascii()
        encoding = "ascii" if is_ascii else encoding_of(self.draft.sgf, self.header(b"CA"))
        for name, value in self.headers.items():
            self.draft.headers[name.decode()] = _text(value, encoding)
        if not is_ascii and "\ufffd" in "".join(self.draft.headers.values()):
            self.draft.note("damaged text: some characters in the headers are lost")
        return self.draft

    def header(self, name: bytes) -> str:
        """A header that has been read so far, and that should be in ASCII."""
        return self.headers.get(name, b"").decode("latin-1")

    def _starts_another_game(self) -> bool:
        """Whether the `(` just read opens a game, because this one was never closed.

        Each variation may name its own players, but only if the nodes before it do not.
        """
        if self._lines.is_main:
            self._trunk_names_players = b"PB" in self.headers or b"PW" in self.headers
        if self._trunk_names_players and _PLAYERS_NODE.match(self.data, self.end):
            return bool(self.draft.steps)
        has_moves = kinds.WHITE_MOVE in self.draft.steps[: 3 * MAX_STEPS : 3]
        return bool(ROOT_NODE.match(self.data, self.end)) and has_moves

    def _read_value(self) -> bytes | None:
        """The value that starts at `end`, or None if the data ends inside it."""
        data, start = self.data, self.end
        if plain := _PLAIN_VALUE.match(data, start):
            self.end = plain.end()
            return plain[1]
        unmatched = 0
        while True:
            text = self._value.match(data, self.end)
            close = text.end() if text else self.end
            if not data.startswith(b"]", close):
                self.end = len(data)
                return None
            unmatched += data.count(b"[", self.end, close) - 1
            self.end = close + 1
            if _IS_SEQUEL.match(data, self.end):
                return data[start:close]
            # Either junk follows the value, or this bracket should have been escaped.
            following = _BRACKET.search(data, self.end)
            if not following or (unmatched < 0 and following[0] == b"["):
                return data[start:close]
            self.draft.note("syntax: a ] in a text is not escaped")

    def _without_swallowed_move(self, name: bytes, value: bytes) -> bytes:
        """A value that lacks its `]`, or ends in a backslash, runs on into the next move.

        That move is given back, but only if the moves on both sides of it are the other player's.
        """
        swallowed = b";" in value and _SWALLOWED_MOVE.search(value, max(0, len(value) - 20))
        following = swallowed and _NEXT_MOVE.match(self.data, self.end)
        if not (swallowed and following):
            return value
        if swallowed[1] in (following[1], name if name in _MOVES else self.draft.steps[-3:-2]):
            return value
        self.draft.note("syntax: a value is not closed")
        self.end -= len(swallowed[0]) + 1
        return value[: swallowed.start()]

    def take_moves(self, moves: re.Match[bytes]) -> None:
        """Take in a run of nodes of the main line, each of which starts with a plain move."""
        self.draft.steps += moves[0].translate(None, _PUNCTUATION)

    def take(self, name: bytes, value: bytes) -> None:
        """Take in a value of the main line, which `end` is just after."""
        if not name.isupper():
            name = name.translate(None, _LOWER_CASE)  # FF[3] allows `AddBlack` for `AB`
        if name in _MOVES:
            self._add_move(_MOVES[name], b"".join(value.split()))
        elif name in _SETUP:
            self._add_setup(_SETUP[name], value.strip())
        elif name == b"AP":  # Fox names itself in the second of two
            self.headers[name] = (self.headers.get(name, b"") + value)[:MAX_HEADER_BYTES]
        elif name in _HEADERS and (name == b"PL" or not self.headers.get(name)):
            self.headers[name] = value[:MAX_HEADER_BYTES]

    def _add_move(self, kind: int, value: bytes) -> None:
        if value.lower() in (b"", b"pass"):
            self.draft.add_letters(kind, PASS_LETTERS)
        elif len(value) == 2 and value.isalpha():
            self.draft.add_letters(kind, value)
        elif vertex := _VERTEX.fullmatch(value.upper()):
            self.draft.note("syntax: points are written like D4")
            column = COLUMN_LETTERS.index(vertex[1].decode())
            self.draft.add(kind, column, self._height() - int(vertex[2]))
        else:
            self.draft.add_letters(kind, UNREADABLE_LETTERS)

    def _add_setup(self, kind: int, value: bytes) -> None:
        """Add a point, a rectangle such as `aa:cc`, or a list of them."""
        for item in value.replace(b",", b" ").split():
            if self.draft.has_too_many_steps():
                return
            corners = _POINTS.fullmatch(item)
            if not corners:
                self._add_move(kind, item)
                continue
            left, right = sorted(corners[1] + (corners[3] or corners[1]))
            top, bottom = sorted(corners[2] + (corners[4] or corners[2]))
            for column in range(left, right + 1):
                for row in range(top, bottom + 1):
                    self.draft.add_letters(kind, bytes([column, row]))

    def _height(self) -> int:
        try:
            return parse_size(self.header(b"SZ"))[1]
        except UnreadableError:
            return 0  # the game will be skipped for its size
