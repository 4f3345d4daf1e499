"""The line-based formats of three servers: Tygem's GIB, WBaduk's NGF and Pandanet's UGF."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator

from haengma.records.draft import (
    BLACK_MOVE,
    BLACK_SETUP,
    PASS_LETTERS,
    UNREADABLE_LETTERS,
    WHITE_MOVE,
    WHITE_SETUP,
    Draft,
    UnreadableError,
)
from haengma.records.encodings import encoding_of
from haengma.records.headers.dates import parse_date
from haengma.records.headers.fields import parse_rank, parse_size
from haengma.records.limits import MAX_HEADER_BYTES
from haengma.records.names import split_name
from haengma.rules.handicap import star_points

_GIB_RESULTS = {"0": "B+", "1": "W+", "3": "B+R", "4": "W+R", "7": "B+T", "8": "W+T"}
_GIB_STONE = re.compile(r"STO +[0-9]+ +[0-9]+ +([12]) +([0-9]{1,2}) +([0-9]{1,2})\b")
_NGF_END = re.compile(rb"(\nPM[A-Z]{7} *\n+(?:ID[BW].*\n)?)(?!PM|ID[BW]|\n)")
_NGF_START = re.compile(rb"[\r\n]PMAB[BW][A-Z]{2}")
_NGF_MOVE = re.compile(r"PM[A-Z]{2}([BW])([A-Z])([A-Z])")
# Lines of comment, or of a mail, may come before a first header, but no SGF record may.
_PREAMBLE = rb"(?:\s*+(?>#|(?![^\r\n]*\(\s*;))[^\r\n]*+)*?\s*+"
_GIB_START = re.compile(rb"\s*\\(?:HS|GS|\[[A-Z]+=)|%b\\HS\s*\\\[" % _PREAMBLE)
_UGF_START = re.compile(rb"(?i)\s*\[header\]|%b\[header\]\s*(?:#|\w+=)" % _PREAMBLE)
_UGF_RULES = {"JPN": "Japanese", "CHN": "Chinese", "CH": "Chinese"}
_UGF_MOVE = re.compile(r"([A-Z])([A-Z]) *, *([BW]|MK)[0-9]* *, *([0-9]+)")
_UGF_REASONS = {"C": "R", "R": "R", "T": "T", "F": "F"}
_UGF_WITHOUT_WINNER = {"D": "0", "N": "Void", "O": "Void", "A": "Void"}
_UGF_TEAM = range(1, 5)


def read_gib(data: bytes) -> Draft:
    """A Tygem record. Its board is 19x19, and its komi and margin are in tenths of a point."""
    lines = _lines(data)
    draft = Draft(_gib_headers(_fields(lines, r"\\\[([A-Z]+)=(.*)\\\]")))
    turn = BLACK_MOVE
    for line in lines:
        if draft.has_too_many_steps():
            return draft
        if handicap := re.match(r"INI +[0-9]+ +[0-9]+ +([0-9]{1,3})", line):
            _add_handicap(draft, int(handicap[1]), 19)
            turn = WHITE_MOVE if draft.steps else BLACK_MOVE
        elif stone := _GIB_STONE.match(line):
            mover = BLACK_MOVE if stone[1] == "1" else WHITE_MOVE
            draft.add(mover, int(stone[2]), int(stone[3]))
            turn = BLACK_MOVE + WHITE_MOVE - mover
        elif line.startswith(("SKI", "STO")):
            draft.add_letters(turn, PASS_LETTERS if line[1] == "K" else UNREADABLE_LETTERS)
            turn = BLACK_MOVE + WHITE_MOVE - turn
    if "\\GE" not in lines:
        if lines[-1].startswith(("SKI", "STO")):
            del draft.steps[-3:]  # its last number may have lost a digit
        draft.note("cut short: the closing \\GE is missing")
    return draft


def _gib_headers(fields: dict[str, str]) -> dict[str, str]:
    """Tygem states komi, result and date up to three times, and any of them may be missing."""
    info = dict(re.findall(r"([A-Z]+):([^,]*)", fields.get("GAMEINFOMAIN", "")))
    # The players' names come last in the tag, and can look like its other fields.
    tag = dict(reversed(re.findall(r"(?:^|,)\s*([A-Z])(-?[0-9:]+)", fields.get("GAMETAG", ""))))
    komi = info.get("GONGJE") or tag.get("G") or fields.get("GAMEGONGJE", "")
    result = _GIB_RESULTS.get(info.get("GRLT") or tag.get("W", ""), "")
    if result.endswith("+"):
        result += _tenths(info.get("ZIPSU") or tag.get("Z", ""))
    date = parse_date(fields.get("GAMEDATE", "")) or tag.get("C", "").replace(":", "-")
    headers = {"KM": _tenths(komi), "RE": result or fields.get("GAMERESULT", ""), "DT": date}
    headers["PC"] = "Tygem"
    headers["PB"], headers["BR"] = split_name(fields.get("GAMEBLACKNAME", ""))
    headers["PW"], headers["WR"] = split_name(fields.get("GAMEWHITENAME", ""))
    return headers


def read_ngf(data: bytes) -> Draft:
    """A WBaduk record. Its headers are known by their line, in one of two layouts."""
    lines = _lines(data)
    while len(lines) > 1 and not lines[0] and not lines[1].isdecimal():
        del lines[0]  # the title itself may be blank, and then the size comes next
    head = [line.removeprefix("GI")[:MAX_HEADER_BYTES] for line in [*lines[:11], *[""] * 11]]
    if lines[0].startswith("GI"):
        _, white, black, _, _, date, size, handicap, _, komi = head[:10]
        result = lines[-1][:MAX_HEADER_BYTES] if lines[-1].startswith("ID") else ""
        result = re.sub(r"^ID[BW]\[[0-9]*\] *|\[EndTxt\]$", "", result)
    else:
        _, size, white, black, _, handicap, _, komi, date, _, result = head[:11]
    if not re.fullmatch("[0-9]{1,3}", handicap):
        raise UnreadableError("damaged header: the handicap is not on its line")
    if int(handicap) == 0 and komi.isdecimal():
        komi += ".5"  # an even game's half point is not written
    draft = Draft({"SZ": size, "KM": komi, "DT": date, "RE": result, "PC": "WBaduk"})
    for letter, player in (("B", black), ("W", white)):
        name, _, rank = player.rpartition(" ")
        name, rank = (name.strip(), rank) if parse_rank(rank) else (player, "")
        draft.headers[f"P{letter}"], draft.headers[f"{letter}R"] = name, rank

    width = parse_size(size)[0]
    _add_handicap(draft, int(handicap), width)
    setup = len(draft.steps) // 3
    for line in lines[11:]:
        if draft.has_too_many_steps():
            return draft
        if move := _NGF_MOVE.match(line.upper()):
            column, row = ord(move[2]) - ord("B"), ord(move[3]) - ord("B")
            _add_or_pass(draft, ord(move[1]), column, row, width)
        elif line.startswith("PM") and line != lines[-1]:
            draft.add_letters(BLACK_MOVE, UNREADABLE_LETTERS)
    stated = head[10] if lines[0].startswith("GI") else "".join(lines[11:12])
    if re.fullmatch("[0-9]{1,4}", stated) and len(draft.steps) // 3 - setup < int(stated):
        draft.note(f"cut short: it ends before move {stated}, which should be its last")
    return draft


def read_ugf(data: bytes) -> Draft:
    """A Pandanet record. Setup stones have move number 0."""
    lines = _lines(data)
    fields = _fields(_section(lines, "[header]"), r"(\w+)=(.*)")

    def part(name: str, index: int) -> str:
        return [*fields.get(name, "").split(","), ""][index].strip()

    if part("Crypt", 0).strip("0") and not part("Crypt", 1).upper().startswith("PLAIN"):
        raise UnreadableError("encrypted: the record cannot be read")
    draft = Draft({"SZ": part("Size", 0), "DT": part("Date", 0), "PC": "Pandanet"}, ugf=lines)
    draft.headers["HA"], draft.headers["KM"] = part("Hdcp", 0), part("Hdcp", 1)
    for letter in "BW":
        team = (key for number in _UGF_TEAM for key in _ugf_keys(letter, number))
        members = {part(key, 0): part(key, 1) for key in team if part(key, 0)}
        draft.headers[f"P{letter}"] = " & ".join(members)[:MAX_HEADER_BYTES]
        draft.headers[f"{letter}R"] = " & ".join(filter(None, members.values()))[:MAX_HEADER_BYTES]
    draft.headers["RU"] = _UGF_RULES.get(part("Rule", 0).upper(), part("Rule", 0))
    draft.headers["RE"] = _ugf_result(part("Winner", 0).upper(), part("Winner", 1).upper())

    size = parse_size(draft.headers["SZ"])[0]
    counts_from_top = fields.get("CoordinateType", "IGS").upper() != "IGS"
    for line in _section(lines, "[data]"):
        if draft.has_too_many_steps():
            return draft
        if move := _UGF_MOVE.match(line.upper()):
            column, row = ord(move[1]) - ord("A"), ord(move[2]) - ord("A")
            is_setup = not move[4].strip("0")
            mover = move[3]
            if mover == "MK":  # a pass that names no player
                mover = "W" if draft.steps[-3:-2].upper() == b"B" else "B"
            kind = {"B": BLACK_SETUP, "W": WHITE_SETUP}[mover] if is_setup else ord(mover)
            _add_or_pass(draft, kind, column, row if counts_from_top else size - 1 - row, size)
        elif line and not line.startswith(("#", ".")):  # a comment, or a mark for the viewer
            draft.add_letters(BLACK_MOVE, UNREADABLE_LETTERS)
    return draft


def _ugf_keys(letter: str, number: int) -> tuple[str, str]:
    """The two headers that may name a player, or a partner in pair go."""
    return f"Player{letter}{number if number > 1 else ''}", f"{letter}Memb{number}"


def _ugf_result(winner: str, margin: str) -> str:
    """In place of a margin, a letter may give the reason, as C does for a resignation."""
    if winner not in ("B", "W"):
        return _UGF_WITHOUT_WINNER.get(winner[:1], "")
    if re.fullmatch(r"[0-9]{1,4}(\.[0-9]+)?", margin):
        return f"{winner}+{float(margin) or ''}".removesuffix(".0")
    return f"{winner}+{_UGF_REASONS.get(margin[:1], '')}"


def reader_for(head: bytes) -> Callable[[bytes], Iterator[Draft]] | None:
    """The reader for a file that begins like this, if it is in one of these formats.

    Each has one game in a file, but files may have been joined.
    """
    if re.match(rb"\s*\(\s*;", head):
        return None
    if _GIB_START.match(head):
        return lambda data: _each(read_gib, _split_before(rb"\\HS\b", _GIB_START, data))
    if _UGF_START.match(head):
        return lambda data: _each(read_ugf, _split_before(rb"(?i:\[header\])", _UGF_START, data))
    if _NGF_START.search(head):
        return lambda data: _each(read_ngf, _split_ngf(data))
    return None


def _each(read: Callable[[bytes], Draft], records: Iterable[bytes]) -> Iterator[Draft]:
    """A record that is refused does not cost those after it."""
    for record in records:
        try:
            yield read(record)
        except UnreadableError as error:
            yield Draft(refusal=str(error))


def _split_before(opening: bytes, start: re.Pattern[bytes], data: bytes) -> list[bytes]:
    """What comes before the first opening is dropped, unless it `start`s like a record too."""
    first, *others = re.split(rb"(?=%b\s*[\r\n])" % opening, data)
    return [first, *others] if start.match(first.removeprefix(codecs.BOM_UTF8)) else others


def _split_ngf(data: bytes) -> Iterator[bytes]:
    """A game has no opening mark, so it ends where its moves do if another first move follows."""
    data = b"\n".join(_split_lines(data))
    start = 0
    for later in list(_NGF_START.finditer(data))[1:]:
        if end := _NGF_END.search(data, max(start, later.start() - 4096), later.start()):
            yield data[start : end.end()]
            start = end.end()
    yield data[start:]


def _split_lines(data: bytes) -> list[bytes]:
    """A file that was converted twice has a blank line after each line, and those are dropped."""
    lines = data.rstrip().splitlines() or [b""]
    return lines if any(lines[1::2]) else lines[::2]


def _lines(data: bytes) -> list[str]:
    encoding = encoding_of(data)
    return [
        line.decode(encoding, "replace").strip().lstrip("\ufeff") for line in _split_lines(data)
    ]


def _fields(lines: list[str], pattern: str) -> dict[str, str]:
    matches = filter(None, map(re.compile(pattern).fullmatch, lines))
    return {match[1]: match[2].strip()[:MAX_HEADER_BYTES] for match in matches}


def _section(lines: list[str], title: str) -> list[str]:
    """The lines under a title such as `[data]`."""
    section, is_inside = [], False
    for line in lines:
        if line.startswith("["):
            is_inside = line.lower() == title
        elif is_inside:
            section.append(line)
    return section


def _tenths(number: str) -> str:
    return f"{int(number) / 10:g}" if re.fullmatch("-?[0-9]{1,5}", number) else ""


def _add_or_pass(draft: Draft, kind: int, column: int, row: int, size: int) -> None:
    """These formats write a pass as a point off the board."""
    if 0 <= column < size and 0 <= row < size:
        draft.add(kind, column, row)
    else:
        draft.add_letters(kind, PASS_LETTERS)


def _add_handicap(draft: Draft, stones: int, size: int) -> None:
    """Put a handicap on the star points, which Tygem and WBaduk take in GTP's order."""
    if stones < 2:
        return
    if stones > 9 or size < 7 or (size % 2 == 0 and stones > 4):
        raise UnreadableError(f"handicap: where the {stones} stones stood is not recorded")
    draft.headers["HA"] = str(stones)
    for column, row in star_points(size, size, stones):
        draft.add(BLACK_SETUP, column, size - 1 - row)
