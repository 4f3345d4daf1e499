"""Handcoded knowledge as questions to ask of a `Board`. The modules beside this one answer them."""

from haengma.rules import atari, benson, eyes, ladders
from haengma.rules.board import Board, all_points, mover_of, point_of, scratch_state, stone_at
from haengma.rules.grid import Colour, vertex_of


def is_simple_eye(board: Board, vertex: str, colour: Colour) -> bool:
    """The local test for a one-point eye.

    The point is empty, its neighbours are all stones of `colour`, and the opponent has at most
    one of its diagonals, or none at the edge.
    """
    return eyes.is_simple_eye(board.state, point_of(board, vertex), mover_of(board, colour))


def simple_eyes(board: Board, colour: Colour) -> set[str]:
    """All the points that pass that test."""
    return {vertex for vertex in board.vertices() if is_simple_eye(board, vertex, colour)}


def is_exact_eye(board: Board, vertex: str, colour: Colour) -> bool:
    """The exact test: the point is empty, and its neighbours are all in one block of `colour`."""
    return eyes.is_exact_eye(board.state, point_of(board, vertex), mover_of(board, colour))


def is_self_atari(board: Board, vertex: str, colour: Colour | None = None) -> bool:
    """Whether the move is legal and leaves its own block one liberty, after any captures."""
    point, mover = point_of(board, vertex), mover_of(board, colour)
    is_legal = board.is_legal(vertex, colour)
    return is_legal and atari.is_self_atari(scratch_state(board), point, mover)


def is_in_ladder(board: Board, vertex: str) -> bool:
    """Whether this stone's block can be captured by a run of ataris.

    A block with one liberty moves first, and with two the attacker does. Three are safe.
    """
    return ladders.is_laddered(scratch_state(board), stone_at(board, vertex))


def unconditionally_alive(board: Board, colour: Colour) -> set[str]:
    """The stones that cannot be captured even if `colour` always passes (Benson, 1976)."""
    return safe_points(board, colour) & board.stones(colour)


def safe_territory(board: Board, colour: Colour) -> set[str]:
    """The regions enclosed by unconditionally alive stones that are too small to live in.

    At most one point of such a region touches none of those stones. Dead stones are included.
    """
    return safe_points(board, colour) - board.stones(colour)


def safe_points(board: Board, colour: Colour) -> set[str]:
    """The unconditionally alive stones together with their safe territory."""
    colour, safety = Colour(colour), benson.Safety.blank()
    benson.find_safe_points(board.state, safety)
    owners = safety.owner.tolist()
    return {vertex_of(point) for point in all_points(board) if owners[point] == colour}
