"""The names that need the whole board or the game's last move: the centre point, and tenuki."""

from collections.abc import Iterator

from haengma.naming.candidate import NEARBY, Candidate
from haengma.naming.description import MoveName, vertices_of
from haengma.patterns.rings import CELLS_IN, OFFSETS, rings_in
from haengma.rules.grid import (
    NEIGHBOURS,
    Colour,
    is_stone,
    point_at,
    vertex_of,
)
from haengma.rules.state import past_move

CENTRE, TENUKI = "centre point", "tenuki"

_WITHIN_REACH = OFFSETS[: CELLS_IN[rings_in(7)]].tolist()  # as far as a large knight's move
_ELSEWHERE, _ELSEWHERE_ON_SMALL_BOARDS = 14, 10  # in Coulom's distance
_SMALL = 11


def centre_names(move: Candidate) -> Iterator[MoveName]:
    """Tengen, if the board has a middle and no stone is near it."""
    (column, has_column), (row, has_row) = divmod(move.board.width, 2), divmod(move.board.height, 2)
    is_centre = has_column and has_row and move.point == point_at(column, row)
    if is_centre and not any(is_stone(move.colour[move.point + step]) for step in NEARBY):
        yield MoveName(CENTRE, "opening", (), "takes the centre point")


def tenuki_names(move: Candidate) -> Iterator[MoveName]:
    """The opponent has just played near the mover's stones, and the move is far from all that."""
    last = past_move(move.board, 1)
    if move.colour[last] != move.enemy or not move.around(last, move.mover, _WITHIN_REACH):
        return
    is_small = max(move.board.width, move.board.height) <= _SMALL
    far = _ELSEWHERE_ON_SMALL_BOARDS if is_small else _ELSEWHERE
    if move.distance(last) < far:
        return
    involved = {move.block[last + step] for step in (0, *NEIGHBOURS)} - {0}
    if involved.isdisjoint(move.block[move.point + step] for step in NEARBY):
        text = f"plays elsewhere, leaving {Colour(move.enemy)}'s {vertex_of(last)} unanswered"
        yield MoveName(TENUKI, "other", vertices_of([last]), text)
