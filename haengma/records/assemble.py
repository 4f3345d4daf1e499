"""From a parser's `Draft` to a `Game`: headers are interpreted and the moves are checked."""

import functools
import re
import threading

import numpy as np

from haengma.kernels import Array
from haengma.kernels.direct import Direct
from haengma.records.draft import (
    BLACK_MOVE,
    BLACK_SETUP,
    PASS_LETTERS,
    WHITE_MOVE,
    WHITE_SETUP,
    Draft,
    UnreadableError,
)
from haengma.records.game import Game
from haengma.records.headers import fields
from haengma.records.headers.dates import parse_date
from haengma.records.headers.results import parse_winner
from haengma.records.headers.rule_names import parse_rules
from haengma.records.headers.settling import server_in
from haengma.records.limits import MAX_STEPS
from haengma.records.names import split_name
from haengma.rules import Colour, Move
from haengma.rules.grid import BLACK, NO_POINT, ORIGIN, PASS, WHITE, point_at, vertex_of
from haengma.rules.moves import LEGAL
from haengma.rules.rule_sets import CHINESE, JAPANESE, RuleSet
from haengma.rules.state import BoardState
from haengma.rules.steps import STEP, WHY_STOPPED, replay_under

_STEP_BY_KIND = np.zeros(256, STEP)  # any other kind erases
_STEP_BY_KIND[[BLACK_MOVE, WHITE_MOVE]] = [(0, BLACK, True), (0, WHITE, True)]
_STEP_BY_KIND[[BLACK_SETUP, WHITE_SETUP]] = [(0, BLACK, False), (0, WHITE, False)]
_WORD_BY_KIND = _STEP_BY_KIND.view(np.uint32)  # NumPy is slow with records

_EVEN_START = bytes([BLACK_MOVE, WHITE_MOVE])
_GO = re.compile(r"0*1?|go", re.IGNORECASE)
_HANDICAP = re.compile(r"[0-9]{1,3}")
_SCRATCH = threading.local()


def assemble(draft: Draft, source: str) -> Game:
    """The game in a draft, as far as it is sound. Raises UnreadableError if it cannot be used."""
    if draft.refusal:
        raise UnreadableError(draft.refusal)
    get = draft.headers.get
    if not _GO.fullmatch(get("GM", "")):
        raise UnreadableError(f"not Go: the game is GM[{get('GM', '')[:20]}]")
    if draft.has_too_many_steps():
        raise UnreadableError(f"over a limit: more than {MAX_STEPS:,} moves and setup stones")
    width, height = fields.parse_size(get("SZ", ""))
    steps, handicap, placing = _place_handicap(draft, _steps_on_board(draft, width, height))
    rules = parse_rules(get("RU", ""))
    steps = _legal_steps(draft, steps, width, height, len(placing) + 1, rules)

    black, white = split_name(get("PB", "")), split_name(get("PW", ""))
    return Game(
        source,
        width,
        height,
        steps,
        komi=_komi(draft, steps, rules),
        black=get("PB") or None,
        white=get("PW") or None,
        black_rank=get("BR") or black[1] or None,
        white_rank=get("WR") or white[1] or None,
        date=parse_date(get("DT") or get("RD", "")),
        result=get("RE") or None,
        winner=parse_winner(get("RE", "")),
        next_player=_next_player(draft, steps),
        notes=tuple(draft.notes),
        handicap=handicap,
        rules=get("RU") or None,
        handicap_moves=placing,
        server=server_in(f"{get('PC', '')} {get('AP', '')}"),
    )


@functools.lru_cache(maxsize=16)
def _points_by_letters(width: int, height: int) -> Array:
    """A table from a step's two letters to its point, or NO_POINT if that is off the board."""
    table = np.full((256, 256), NO_POINT, np.uint16)
    for row in range(height):
        for column in range(width):
            table[ord("a") + row, ord("a") + column] = point_at(column, height - 1 - row)
    table[tuple(PASS_LETTERS)] = PASS
    if width <= 19 or height <= 19:
        table[tuple(b"tt")] = PASS
    return table.ravel()


def points_of_draft(draft: Draft, width: int, height: int) -> Array:
    """Each step's point: PASS for a pass, and NO_POINT if it is off the board."""
    letters = np.ndarray(len(draft.steps) // 3, "<u2", bytes(draft.steps[1:]), strides=3)
    return _points_by_letters(width, height).take(letters)


def _steps_on_board(draft: Draft, width: int, height: int) -> Array:
    """The draft's steps, up to the first that is not on the board."""
    kinds, points = draft.steps[::3], points_of_draft(draft, width, height)
    steps = (_WORD_BY_KIND.take(np.frombuffer(kinds, np.uint8)) | points).view(STEP)
    if not np.count_nonzero(points < ORIGIN):
        return steps
    steps = steps[steps["is_move"] | (points != PASS)]
    outside = (steps["point"] == NO_POINT).nonzero()[0]
    if not len(outside):
        return steps
    end = outside[0]
    number = np.count_nonzero(steps["is_move"][:end]) + 1
    if number == 1 and not steps[end]["is_move"]:
        raise UnreadableError(f"bad setup: a stone is not on the {width}x{height} board")
    what = "move" if steps[end]["is_move"] else "a setup stone before move"
    draft.note(
        f"off the board: {what} {number} names no point of {width}x{height}; the game ends there"
    )
    return steps[:end]


def _stated_handicap(draft: Draft) -> int:
    stated = _HANDICAP.match(draft.headers.get("HA") or draft.headers.get("HD", ""))
    return int(stated[0]) if stated else 0


def _place_handicap(draft: Draft, steps: Array) -> tuple[Array, int, tuple[Move, ...]]:
    """The steps, the handicap, and any moves that placed it, whose stones become setup."""
    handicap = _stated_handicap(draft)
    if handicap < 2 and draft.steps[:6:3] == _EVEN_START:
        return steps, 0, ()
    start = int(steps["is_move"].argmax()) if len(steps) else 0
    if not len(steps) or not steps[start]["is_move"]:
        return steps, handicap if len(steps) and handicap >= 2 else 0, ()

    stones: dict[int, None] = {}
    end = start
    for index in range(start, len(steps)):
        point, colour, is_move = steps[index].item()
        if is_move and colour == BLACK and point != PASS and point not in stones:
            stones[point], end = None, index + 1
        elif not (colour == WHITE and point == PASS and start + len(stones) < handicap):
            break  # some servers have White pass between the stones

    if start + len(stones) == handicap >= 2 or (start == 0 and len(stones) >= 2):
        if stones:
            moves = f"{len(stones)} moves are taken as setup stones"
            move = "move is taken as a setup stone"
            draft.note(f"handicap: Black's first {moves if len(stones) > 1 else move}")
        setup = np.array([(point, BLACK, False) for point in stones], STEP)
        placing = tuple(
            Move(Colour(each[1]), vertex_of(each[0])) for each in steps[start:end].tolist()
        )
        steps = np.concatenate([steps[:start], setup, steps[end:]])
        return steps, start + len(stones), placing
    if start == 0 and handicap >= 2:
        if not stones:
            raise UnreadableError(f"handicap: where the {handicap} stones stood is not recorded")
        draft.note(f"handicap: HA[{handicap}] is ignored, as the game opens like an even one")
    is_black_only = start >= 2 and (steps["colour"][:start] == BLACK).all()
    if handicap < 2 and is_black_only and steps[start]["colour"] == WHITE:
        handicap = len(set(steps["point"][:start].tolist()))
    return steps, handicap if start and handicap >= 2 else 0, ()


def _legal_steps(
    draft: Draft, steps: Array, width: int, height: int, first_number: int, rules: RuleSet | None
) -> Array:
    """The steps up to the first illegal one. Superko is not enforced on records."""
    if not hasattr(_SCRATCH, "replay"):
        _SCRATCH.replay = Direct(replay_under, 0, 0, steps, False, fixed=(BoardState.blank(),)).call
    end, verdict = _SCRATCH.replay(width, height, steps, bool(rules and rules.allows_suicide))
    if verdict == LEGAL:
        return steps
    point, colour, is_move = steps[end].item()
    number = np.count_nonzero(steps["is_move"][:end]) + first_number
    if is_move:
        what = f"illegal move: move {number}, {Colour(colour)} {vertex_of(point)}"
    elif end == 0:
        raise UnreadableError("bad setup: some stones have no liberties")
    else:
        what = f"bad setup: before move {number}"
    draft.note(f"{what} ({WHY_STOPPED[verdict]}); the game ends there")
    return steps[:end]


def _komi(draft: Draft, steps: Array, rules: RuleSet | None) -> float | None:
    get = draft.headers.get
    text = get("KM") or get("KO", "")
    is_fox = _is_from_fox(draft)
    komi = fields.parse_komi(text, is_fox, rules == CHINESE)
    if komi == 0 and is_fox and not _stated_handicap(draft) and steps["is_move"].all():
        komi = (rules or JAPANESE).even_komi
        draft.note(f"komi: Fox writes 0 for an even game, which is read as {komi:g}")
        return komi
    if not text and _stated_handicap(draft) == 1:
        draft.note("komi: HA[1] without KM is read as 0")
        return 0.0
    if komi is None and text:
        draft.note(f"komi: {text[:20]!r} is not a number")
    elif komi is not None and not _says(text, komi):
        draft.note(f"komi: {text[:20]!r} is read as {komi:g}")
    return komi


def _is_from_fox(draft: Draft) -> bool:
    """Fox's older records name only GNU Go, which itself never writes the clock as TC and TT."""
    program = draft.headers.get("AP", "").lower().replace(" ", "")
    return "fox" in program or (program == "gnugo:3.8" and {"TC", "TT"} <= draft.headers.keys())


def _says(text: str, number: float) -> bool:
    try:
        return float(text) == number
    except ValueError:
        return False


def _next_player(draft: Draft, steps: Array) -> Colour | None:
    """Whose turn it is in a record that ends on a setup, such as a problem."""
    if len(steps) and steps["is_move"][-1]:
        return None
    stated = draft.headers.get("PL", "")[:1].upper()
    if not stated and re.fullmatch("[2-9]", draft.headers.get("HA", "")):
        stated = "W"
    return {"B": Colour.BLACK, "1": Colour.BLACK, "W": Colour.WHITE, "2": Colour.WHITE}.get(stated)
