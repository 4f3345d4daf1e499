"""Naming a move on a board: which names are tried, and in what order."""

import functools
from collections.abc import Iterator

from haengma.naming import life, tactics
from haengma.naming.candidate import Candidate
from haengma.naming.connections import CUTS_AND_CONNECTIONS, GUARDS
from haengma.naming.contact import CONTACT
from haengma.naming.corners import CORNERS
from haengma.naming.description import MoveName
from haengma.naming.diagrams import Matcher
from haengma.naming.sides import SIDES
from haengma.naming.steps import STEPS
from haengma.naming.whole_board import CENTRE, TENUKI, centre_names, tenuki_names
from haengma.rules import Board, Colour
from haengma.rules.board import mover_of, scratch_state
from haengma.rules.grid import (
    PASS,
    parse_vertex,
)

RULES = (*CUTS_AND_CONNECTIONS, *CONTACT, *GUARDS, *CORNERS, *SIDES, *STEPS)

_PASS = MoveName("pass", "other", (), "passes")


def move_names() -> tuple[str, ...]:
    """Every name that a move can have, roughly the most telling first."""
    drawn = (rule.name for rule in RULES)
    return tuple(dict.fromkeys((*tactics.NAMES, *life.NAMES, *drawn, CENTRE, TENUKI, _PASS.name)))


def name_move(board: Board, move: str, colour: Colour | None = None) -> str | None:
    """What a Go book would call a move, such as `hane`; None if it has no name.

    The move is a vertex or `pass`, and must be legal. The board is left as it was.
    """
    return next((each.name for each in _names(board, move, colour)), None)


def describe_move(board: Board, move: str, colour: Colour | None = None) -> list[MoveName]:
    """All the names that are true of a legal move, the most telling first."""
    return list(_names(board, move, colour))


@functools.cache
def matcher() -> Matcher:
    """The matcher of all the RULES, made when it is first needed."""
    return Matcher(RULES)


def _names(board: Board, move: str, colour: Colour | None) -> Iterator[MoveName]:
    if not board.is_legal(move, colour):
        board.play(move, colour)  # which refuses, and says why
    point = parse_vertex(move, board.width, board.height)
    if point == PASS:
        return iter([_PASS])
    return _names_of_stone(Candidate(scratch_state(board), point, mover_of(board, colour)))


def _names_of_stone(move: Candidate) -> Iterator[MoveName]:
    yield from tactics.tactical_names(move)
    yield from life.life_names(move)
    yield from centre_names(move)
    if not tactics.captured_blocks(move):  # a diagram would speak of stones that are gone
        yield from matcher().names(move.board, move.point, move.mover)
    yield from tactics.escapes(move, by_connecting=True)
    yield from tenuki_names(move)
