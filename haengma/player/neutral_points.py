"""What filling the neutral points shows: the sekis, and the points that must still be filled."""

import itertools

from haengma.rules import Board, Colour, is_self_atari
from haengma.rules.atari import is_capture
from haengma.rules.board import point_of
from haengma.rules.grid import EDGE, NEIGHBOURS, vertex_of


def can_take(board: Board, point: int, colour: Colour) -> bool:
    """Whether a player can put a stone there that is not in atari."""
    vertex = vertex_of(point)
    return board.is_legal(vertex, colour) and not is_self_atari(board, vertex, colour)


def shared_liberties(board: Board, neutral: list[int], safe: set[int], dead: set[int]) -> list[int]:
    """Those of sekis, on a board without its `dead` stones: what is left once the rest are filled.

    The `safe` stones fill first, so that a seki loses its outside liberties before its shared ones.
    """
    filled, left, safe = board.copy(), list(neutral), set(safe)
    state = filled.state
    while True:
        beside_safe = ((at, at + step) for at in left for step in NEIGHBOURS if at + step in safe)
        outside = [(point, Colour(state.colour[stone])) for point, stone in beside_safe]
        for point, colour in itertools.chain(outside, itertools.product(left, Colour)):
            is_quiet = can_take(filled, point, colour) and not is_capture(state, point, int(colour))
            if is_quiet and not _leaves_one_small_eye(filled, point, colour, dead):
                filled.play(vertex_of(point), colour)
                left.remove(point)
                safe |= {point} if (point, colour) in outside else set()
                break
        else:
            colours = board.state.colour
            return [at for at in left if set(Colour) <= {colours[at + step] for step in NEIGHBOURS}]


def _leaves_one_small_eye(board: Board, point: int, colour: Colour, dead: set[int]) -> bool:
    """Whether a stone's block would have nothing but one eye, with two liberties in it.

    X X X X O O O O O      Neither side can take a, although that is no self-atari.
    . . X a O . X . O
    """
    after, vertex = board.copy(), vertex_of(point)
    after.play(vertex, colour)
    liberties = {point_of(after, each) for each in after.liberties(vertex)}
    if len(liberties - dead) > 2:
        return False
    eye, state = [min(liberties)], after.state
    for inside in eye:
        for near in (inside + step for step in NEIGHBOURS):
            if near in liberties:
                if near not in eye:
                    eye.append(near)
            elif state.colour[near] != EDGE and state.block[near] != state.block[point]:
                return False
    return len(eye) == len(liberties)


def points_to_fill(board: Board, neutral: set[int]) -> set[int]:
    """The points of territory that a player must fill, once the `neutral` ones are all taken.

    X X X O O      White must connect at a, because n will leave the stone beside it in atari.
    X n O a O
    """
    board, filled = board.copy(), set[int]()
    outside = set(map(vertex_of, neutral))
    while True:
        blocks = {int(block) for block in board.state.block if block}
        for block in sorted(blocks):
            inside, colour = board.liberties(vertex_of(block)) - outside, board[vertex_of(block)]
            if len(inside) == 1 and board.is_legal(vertex := inside.pop(), colour):
                board.play(vertex, colour)
                filled.add(point_of(board, vertex))
                break
        else:
            return filled
