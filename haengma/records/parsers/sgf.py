"""A fast and forgiving reader of one SGF game. Every repair of its syntax is decided here.

It works on bytes, so that each game of a collection can have its own encoding, and it counts
parentheses rather than recursing into them. It puts the main line into a `Draft`. If it is asked
to, it also lists all the record's tokens, from which `tree_reader.py` builds the whole tree.
"""

import re
import string

from haengma.records import draft as kinds
from haengma.records.draft import PASS_LETTERS, UNREADABLE_LETTERS, Draft, UnreadableError
from haengma.records.encodings import encoding_of, known_encoding
from haengma.records.headers.fields import parse_size
from haengma.records.limits import MAX_HEADER_BYTES, MAX_NESTING, MAX_STEPS
from haengma.records.parsers import run_ons
from haengma.records.parsers.lines import Lines
from haengma.records.parsers.values import (
    NAME,
    SEQUEL,
    decoded,
    letters_in,
    listed_points,
    standard_point,
    text_of,
    value_pattern,
)

Token = tuple[bytes, bytes]  # a property's name and one value; or one of `(;)` and nothing

LOOKAHEAD = 1024  # what a bracket means can depend on this many bytes after it
FAR_LOOKAHEAD = 128 * 1024  # and whether a parenthesis opens another game, on this many

GAME_START = re.compile(rb"\(\s*+(?:;\s*+(?:[;()]|[a-z]{0,30}+" + NAME + rb")|[A-Z]{2}\s*+\[)")
FIRST_NODE = re.compile(rb"\s*+;\s*+" + NAME)
ROOT_NODE = re.compile(rb"\s*+;\s*+(?:GM|FF|SZ|CA|AP)\[")
_MOVE = rb";[BW]\[[a-z][a-z]\]"
_TOKEN = re.compile(
    # The bulk of most records. With `*+`, early releases of Python 3.11 would match half a move.
    rb"(?P<moves>%b(?:\s*+%b(?:%b|)){0,199})"
    % (_MOVE, _MOVE, 4 * _MOVE)
    + rb"|(?<![A-Za-z])(?P<name>[A-Za-z]++[0-9]{0,9}+|)\s{0,99}+\["
    rb"|(?P<open>\()|(?P<close>\))"
)
# A run of properties that need no repair, and neither move nor place a stone. Each has one value.
_PROPERTY = re.compile(rb"([A-Z]++)\[([^\]]*+)")
_PLAIN_RUN = re.compile(
    rb"(?:(?![BW]\[|A[BWE]\[)[A-Z]{1,2}\[[^\[\]\\\x80-\xff]*+\]\s*+(?=%b|;\s*+%b)){1,99}"
    % (NAME, NAME)
)
_NAMELESS = b""
_NOT_CLOSED = "cut short: the closing parenthesis is missing"
_RUNS_ON = "syntax: a value is not closed, or ends in a backslash"

_IS_SEQUEL = re.compile(SEQUEL)
_PLAIN_VALUE = re.compile(rb"([^\[\]\\\x80-\xff]*+)\](?=%b)" % SEQUEL)
# Its leading bytes include those of the other encodings in which a character can hide a bracket.
_ANY_DOUBLE_BYTE = "gb18030"
_MAY_HIDE_BRACKET = re.compile(rb"[\x81-\xfe](?:\\|\](?!%b))" % SEQUEL)
_BRACKET = re.compile(rb"[\[\]]")
_PARENTHESIS_OR_VALUE = re.compile(rb"[()\[]")
_PLAIN_MOVE = re.compile(rb"([BW])\[(..)\]")
_NEXT_MOVE = re.compile(rb"\s*+;\s*+([BW])\[")
_PLAYERS_NODE = re.compile(rb"\s*+;(?:\s*+[A-Z]{0,2}\[[^\]]{0,200}+\]){0,20}?\s*+P[BW]\[")

_MOVES = {b"B": kinds.BLACK_MOVE, b"W": kinds.WHITE_MOVE}
_SETUP = {b"AB": kinds.BLACK_SETUP, b"AW": kinds.WHITE_SETUP, b"AE": kinds.ERASE}
_HEADERS = frozenset(b"AP BR CA DT GM HA HD KM KO PB PC PL PW RD RE RU SZ TC TT WR".split())
_LOWER_CASE = string.ascii_lowercase.encode()
_PUNCTUATION = b";[]" + string.whitespace.encode()
_BREAK = re.compile(r"[\n\t\v\f]")


def parse(data: bytes, start: int, lists_tokens: bool = False) -> "Parser":
    """Read one game. Where its values end never depends on a guess at its encoding.

    Any character is at first taken to have two bytes. If that matters, and the encoding then
    turns out to be known, the game is read once more.
    """
    parser = Parser(data, start, _ANY_DOUBLE_BYTE, lists_tokens)
    parser.run()
    record = data[start : parser.end]
    if record.isascii() or not _MAY_HIDE_BRACKET.search(record):
        return parser
    if encoding := known_encoding(record, parser.header(b"CA")):
        parser = Parser(data, start, encoding, lists_tokens)
        parser.run()
    return parser


class Parser:
    """One pass over one game tree. The main line is everything before the first `)`."""

    def __init__(self, data: bytes, start: int, encoding: str, lists_tokens: bool) -> None:
        self.data = data
        self.start, self.end = start, start + 1
        self.draft = Draft()
        self.tokens: list[Token] = [(b"(", b"")] if lists_tokens else []
        self._headers: dict[bytes, bytes] = {}
        self._value = value_pattern(encoding)
        self._lines = Lines()
        self._trunk_names_players = False
        self._closes_at = 0  # the game's last `)`, once it has had to be looked for

    def run(self) -> None:
        """Read up to the end of the game tree, which `end` then marks, or up to a limit."""
        data, lines, tokens, name = self.data, self._lines, self.tokens, _NAMELESS
        while token := _TOKEN.search(data, self.end):
            if tokens:
                tokens += [(b";", b"")] * data.count(b";", self.end, token.start())
            self.end = token.end()
            if not tokens and (plain := _PLAIN_RUN.match(data, token.start())):
                self.end = plain.end()
                for name, value in _PROPERTY.findall(plain[0]):
                    if lines.is_main and name in _HEADERS:
                        self._take_header(name, value)
            elif token.lastgroup == "name":
                name = token["name"] or name  # a property's further values have no name
                if not (name.isupper() or name.islower()):
                    name = name.translate(None, _LOWER_CASE)  # FF[3] has `AddBlack`
                if (value := self._read_value(name)) is None:
                    return
                if name in _MOVES:
                    lines.moves, lines.mover = lines.moves + 1, name
                if lines.is_main:
                    self._take(name, value)
                if tokens and name:
                    tokens.append((name, value))
            elif token.lastgroup == "moves":
                name = _NAMELESS
                self._take_moves(token[0])
            else:
                name = _NAMELESS
                if not (self._open() if token.lastgroup == "open" else self._close()):
                    return
            if self.draft.has_too_many_steps():
                return
        self.end = len(data)
        self.draft.note(_NOT_CLOSED)

    def finish(self) -> Draft:
        """The draft, with its headers decoded."""
        note = self._lines.longer_variation()
        if note and kinds.WHITE_SETUP not in self.draft.steps[::3]:  # a problem's answer is short
            self.draft.note(note)
        self.draft.sgf = self.data[self.start : self.end]
        is_ascii = b"".join(self._headers.values()).isascii()
        encoding = "ascii" if is_ascii else self.encoding()
        for name, value in self._headers.items():
            text = value.decode() if is_ascii else decoded(value, encoding)
            if "\\" in text or not text.isprintable():
                text = _BREAK.sub(" ", text_of(text))
            self.draft.headers[name.decode()] = text.strip()
        if not is_ascii and "\ufffd" in "".join(self.draft.headers.values()):
            self.draft.note("damaged text: some characters in the headers are lost")
        return self.draft

    def header(self, name: bytes) -> str:
        """A header that has been read so far, and that should be in ASCII."""
        return self._headers.get(name, b"").decode("latin-1")

    def encoding(self) -> str:
        """That of the game which has been read."""
        return encoding_of(self.data[self.start : self.end], self.header(b"CA"))

    def _open(self) -> bool:
        """Take in a `(`, and say whether the game goes on."""
        if self._lines.depth == 1 and self._starts_another_game():
            self.end -= 1
            self.draft.note(_NOT_CLOSED)
            return False
        self._lines.open()
        if self.tokens:
            self.tokens.append((b"(", b""))
        if self._lines.depth > MAX_NESTING:
            self.draft.refusal = f"over a limit: variations nest over {MAX_NESTING:,} deep"
        return not self.draft.refusal

    def _close(self) -> bool:
        """Take in a `)`, and say whether the game goes on."""
        if self._lines.depth == 1 and _NEXT_MOVE.match(self.data, self.end):
            self.draft.note("syntax: a stray ) stands before the last moves")
            return True
        self._lines.close()
        if self.tokens:
            self.tokens.append((b")", b""))
        return self._lines.depth > 0

    def _starts_another_game(self) -> bool:
        """Whether the `(` just read opens a game, because this one was never closed.

        It must look like a game's start, with a root's properties or with other players. Some
        variations have those too, but then this game's own `)` is still to come.
        """
        if self._lines.is_main:
            self._trunk_names_players = b"PB" in self._headers or b"PW" in self._headers
        is_root = ROOT_NODE.match(self.data, self.end)
        if self._trunk_names_players and _PLAYERS_NODE.match(self.data, self.end):
            is_suspect = bool(self.draft.steps)
        else:
            is_suspect = bool(is_root) and kinds.WHITE_MOVE in self.draft.steps[: 3 * MAX_STEPS : 3]
        # Whole games that share no move are a collection, even within one more pair of parentheses.
        return is_suspect and (bool(is_root and not self._lines.moves) or not self._is_closed())

    def _is_closed(self) -> bool:
        """Whether the game has a `)` of its own, after the variation that has just been opened."""
        data, at, depth, stop = self.data, self.end, 2, self.end + FAR_LOOKAHEAD - LOOKAHEAD
        while self._closes_at < self.end and (mark := _PARENTHESIS_OR_VALUE.search(data, at, stop)):
            at = mark.end()
            if mark[0] == b"[":
                at = value.end() if (value := self._value.match(data, at, stop)) else at
            elif mark[0] == b")":
                depth -= 1
                self._closes_at = 0 if depth else at
            elif depth > 1 and (ROOT_NODE.match(data, at) or _PLAYERS_NODE.match(data, at)):
                return False  # the next game was not closed either
            else:
                depth += 1
        return self._closes_at >= self.end

    def _read_value(self, name: bytes) -> bytes | None:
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
                return self._last_value(name, start)
            unmatched += data.count(b"[", self.end, close) - data.count(b"]", self.end, close + 1)
            self.end = close + 1
            if _IS_SEQUEL.match(data, self.end):
                break
            # Either junk follows the value, or this bracket should have been escaped.
            following = _BRACKET.search(data, self.end)
            if not following or (unmatched < 0 and following[0] == b"["):
                break
            self.draft.note("syntax: a ] in a text is not escaped")
        value = data[start:close]
        return self._without_run_on(name, value) if value.rfind(b"[") > value.rfind(b"]") else value

    def _without_run_on(self, name: bytes, value: bytes) -> bytes:
        """The value that has just been read, less any property that it has swallowed."""
        is_header = name in _HEADERS
        mover = name if name in _MOVES else self._lines.mover
        if is_header and not self.draft.steps:
            mover = b"W"  # on an empty board, Black begins
        missing = _HEADERS - self._headers.keys() - {name} if not self._lines.moves else ()
        context = run_ons.Context(is_header, mover, self._lines.depth > 1, missing)
        found = run_ons.real_end(value, self.data[self.end : self.end + LOOKAHEAD], context)
        if not found:
            return value
        self.draft.note(_RUNS_ON)
        self.end += found[1] - len(value) - 1
        return value[: found[0]]

    def _last_value(self, name: bytes, start: int) -> bytes | None:
        """The value that starts here, which the data seem to end in. Of a comment, all is kept."""
        rest = self.data[start:]
        if (close := run_ons.end_of_last_value(rest)) is not None:
            self.draft.note(_RUNS_ON)
            self.end = start + close + 1
            return rest[:close]
        self.draft.note("cut short: the record ends inside a value")
        self.end = len(self.data)
        if self.tokens and name == b"C":
            self.tokens.append((name, rest))
        return None

    def _take_moves(self, moves: bytes) -> None:
        """Take in a run of nodes, each of which starts with a plain move."""
        self._lines.moves += moves.count(b";")
        self._lines.mover = moves[-5:-4]
        if self._lines.is_main:
            self.draft.steps += moves.translate(None, _PUNCTUATION)
        if self.tokens:
            for move in _PLAIN_MOVE.findall(moves):
                self.tokens += (b";", b""), move

    def _take(self, name: bytes, value: bytes) -> None:
        """Take in a value of the main line."""
        if name in _MOVES:
            self._add_step(_MOVES[name], b"".join(value.split()))
        elif name in _SETUP and _is_two_letters(value):
            self.draft.add_letters(_SETUP[name], value)
        elif name in _SETUP:
            for item in listed_points(value):
                if self.draft.has_too_many_steps():
                    return
                for letters in letters_in(item):
                    self._add_step(_SETUP[name], letters)
        elif name in _HEADERS:
            self._take_header(name, value)

    def _take_header(self, name: bytes, value: bytes) -> None:
        if name == b"AP":  # Fox names itself in the second of two
            self._headers[name] = (self._headers.get(name, b"") + value)[:MAX_HEADER_BYTES]
        elif name == b"PL" or not self._headers.get(name):
            self._headers[name] = value[:MAX_HEADER_BYTES]

    def _add_step(self, kind: int, value: bytes) -> None:
        if value and not _is_two_letters(value):
            value = standard_point(value, self._height())
            if _is_two_letters(value):
                self.draft.note("syntax: points are written like D4")
            elif value:
                value = UNREADABLE_LETTERS
        self.draft.add_letters(kind, value or PASS_LETTERS)

    def _height(self) -> int:
        try:
            return parse_size(self.header(b"SZ"))[1]
        except UnreadableError:
            return 0  # the game will be skipped for its size


def _is_two_letters(value: bytes) -> bool:
    return len(value) == 2 and value.isalpha()
