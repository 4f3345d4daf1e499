"""The questions that a player asks, and the goal that answers each."""

import dataclasses
import itertools

from haengma.errors import HaengmaError
from haengma.reading.answers import OPPOSITE_KINDS, Budget, Outcome, Reading
from haengma.reading.capture import CAPTURE
from haengma.reading.connection import CONNECTION
from haengma.reading.pursuit import pursue
from haengma.rules import Board, Colour, Move
from haengma.rules.board import in_board_order, require_board, stone_at
from haengma.rules.grid import parse_vertex, vertex_of

_ABOUT_TWO = ("cut", "connection", "race")
_FOR_THE_OPPONENT = ("capture", "cut", "kill")


def read(
    board: Board,
    kind: str,
    *vertices: str,
    first: Colour | None = None,
    move: str | None = None,
    budget: Budget | None = None,
) -> Reading:
    """Answer a local question about the stones on `vertices`. The board is left as it is.

    The kinds are `capture` and `rescue` for a block, `cut` and `connection` for two blocks of one
    colour, `kill` and `life` for a group, and `race` for a block against one of the other colour.
    The side that the kind speaks for moves first, unless `first` names the other. With `move`, the
    first move is given.
    """
    require_board(board)
    owner = _owner_of(board, kind, vertices)
    colour = owner.opponent if kind in _FOR_THE_OPPONENT else owner
    mover, position = colour if first is None else Colour(first), board
    opening: tuple[Move, ...] = ()
    if move is not None:
        position = board.copy()
        position.play(move, mover)
        opening = (Move(mover, vertex_of(parse_vertex(move, board.width, board.height))),)
        mover = mover.opponent
    budget = budget or Budget()
    stones = set().union(*map(board.block, vertices))
    match kind:
        case "capture" | "rescue":
            found = pursue(CAPTURE, position, owner.opponent, mover, stones, budget)
        case "cut" | "connection":
            found = pursue(CONNECTION, position, owner, mover, stones, budget)
        case _:
            blocks = [sorted(board.block(vertex)) for vertex in vertices]
            found = _read_fight(position, owner, blocks, mover, budget)
    found = found if found.colour == colour else found.opposite()
    return dataclasses.replace(found, line=opening + found.line) if opening else found


def _read_fight(
    board: Board, owner: Colour, blocks: list[list[str]], first: Colour, budget: Budget
) -> Reading:
    """The life of one block, or the race of two. A given move may have captured one of them."""
    from haengma.reading.life import read_life, read_race  # which load the solver and the network

    if all(board[block[0]] for block in blocks):
        own, *others = (sorted(board.block(block[0])) for block in blocks)
        if others:
            return read_race(board, own, others[0], first, budget)
        return read_life(board, own, first, budget)
    outcome = Outcome.SUCCESS if board[blocks[0][0]] else Outcome.FAILURE
    kind, stones = "race" if blocks[1:] else "life", in_board_order(board, itertools.chain(*blocks))
    return Reading(kind, owner, tuple(stones), outcome, outcome, "read", (), 0)


def _owner_of(board: Board, kind: str, vertices: tuple[str, ...]) -> Colour:
    """The colour of the first stone, if the question makes sense."""
    if kind not in OPPOSITE_KINDS:
        raise HaengmaError(f"the questions are {', '.join(sorted(OPPOSITE_KINDS))}, not {kind!r}")
    if len(vertices) != (2 if kind in _ABOUT_TWO else 1):
        wanted = "two stones" if kind in _ABOUT_TWO else "one stone"
        raise HaengmaError(f"a question of {kind} names {wanted}, not {len(vertices)}")
    colours = [Colour(board.state.colour[stone_at(board, vertex)]) for vertex in vertices]
    if (colours[0] != colours[-1]) != (kind == "race"):
        have = "the same colour" if kind == "race" else "different colours"
        needs = "a race needs one of each" if kind == "race" else "only one player's can be joined"
        names = " and ".join(map(str.upper, vertices))
        raise HaengmaError(f"the stones on {names} have {have}, and {needs}")
    return colours[0]
