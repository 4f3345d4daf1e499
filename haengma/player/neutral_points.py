"""What filling the neutral points shows: the sekis, and the points that must still be filled."""

from haengma.rules import Board, Colour, is_self_atari
from haengma.rules.atari import is_capture
from haengma.rules.board import point_of
from haengma.rules.grid import NEIGHBOURS, vertex_of


def can_take(board: Board, point: int, colour: Colour) -> bool:
    """Whether a player can put a stone there that is not in atari."""
    vertex = vertex_of(point)
    return board.is_legal(vertex, colour) and not is_self_atari(board, vertex, colour)


def fill_neutral_points(board: Board, neutral: list[int], safe: set[int]) -> list[int]:
    """Fill what can be filled, on a board without dead stones. Returns the rest: those of sekis.

    The `safe` stones go first, so that a seki loses its outside liberties before its shared ones.
    """
    state, left, safe = board.state, list(neutral), set(safe)

    def moves() -> list[tuple[int, Colour]]:
        beside_safe = [(at, at + step) for at in left for step in NEIGHBOURS if at + step in safe]
        return [(at, Colour(state.colour[stone])) for at, stone in beside_safe]

    while True:
        anywhere = ((point, colour) for point in left for colour in Colour)
        for point, colour in (*(outside := moves()), *anywhere):
            if can_take(board, point, colour) and not is_capture(state, point, int(colour)):
                board.play(vertex_of(point), colour)
                left.remove(point)
                safe |= {point} if (point, colour) in outside else set()
                break
        else:
            return left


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
