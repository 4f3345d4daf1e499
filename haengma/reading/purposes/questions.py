"""Which questions a move may bear on: those about the blocks near it, and their links."""

import itertools
from collections.abc import Iterator

from haengma.naming.candidate import Candidate
from haengma.naming.tactics import captured_blocks
from haengma.patterns.rings import CELLS_IN, OFFSETS, rings_in
from haengma.rules.grid import column_of, distance, row_of, vertex_of
from haengma.rules.ladders import is_laddered

_WITHIN_A_KNIGHTS_MOVE = OFFSETS[: CELLS_IN[rings_in(5)]].tolist()
_WITHIN_A_LARGE_KNIGHTS_MOVE = OFFSETS[: CELLS_IN[rings_in(7)]].tolist()
_MOST_LIBERTIES = 4  # of a block that may be captured
_MOST_BLOCKS, _MOST_PAIRS = 4, 3  # of each colour


def nearest_blocks(move: Candidate, colour: int, is_wide: bool = False) -> list[int]:
    """The nearest stone of each block around the move, the nearest first and then the largest.

    The blocks that the move takes off the board are left out, here and below.
    """
    steps = _WITHIN_A_LARGE_KNIGHTS_MOVE if is_wide else _WITHIN_A_KNIGHTS_MOVE
    stones = sorted(
        move.around(move.point, colour, steps),
        key=lambda stone: (move.distance(stone), -len(move.stones(stone))),
    )
    return _one_of_each_block(move, stones)


def weak_blocks(move: Candidate, colour: int) -> list[int]:
    """A stone of each block of one colour whose capture the move may decide.

    Such a block is near the move, or fights a block that the move touches, or is in a ladder that
    the move makes or breaks.
    """
    other = move.mover + move.enemy - colour
    touched = [each for each in move.blocks(other) if move.liberties(each) <= _MOST_LIBERTIES]
    fighting = (each for stone in move.stones(*touched) for each in move.around(stone, colour))
    stones = _one_of_each_block(move, [*nearest_blocks(move, colour), *fighting])
    weak = [stone for stone in stones if move.liberties(stone) <= _MOST_LIBERTIES]
    weak.sort(key=lambda stone: move.liberties(stone) + (move.distance(stone) > 2))
    return _one_of_each_block(move, [*weak[:_MOST_BLOCKS], *_ladders_changed(move, colour)])


def pairs_across(move: Candidate, colour: int, without: set[str]) -> list[tuple[int, int]]:
    """Pairs of blocks that the move stands between, the closest first. `without` holds stones."""
    stones = [each for each in nearest_blocks(move, colour) if vertex_of(each) not in without]
    pairs = [pair for pair in itertools.combinations(stones, 2) if _is_between(move, *pair)]
    return sorted(pairs, key=lambda pair: sum(map(move.distance, pair)))[:_MOST_PAIRS]


def _is_between(move: Candidate, one: int, other: int) -> bool:
    """Whether neither stone is in the way from the move to the other."""
    apart = distance(column_of(one) - column_of(other), row_of(one) - row_of(other))
    return apart + 2 >= max(move.distance(one), move.distance(other))


def _ladders_changed(move: Candidate, colour: int) -> Iterator[int]:
    board = move.board
    points = board.points[: board.width * board.height]
    is_short = (board.block[points] == points) & (board.liberties[points] <= 2)
    for block in points[is_short & (board.colour[points] == colour)].tolist():
        was_laddered = is_laddered(board, block)
        with move.played():
            has_changed = move.colour[block] == colour and is_laddered(board, block) != was_laddered
        if has_changed:
            yield block


def _one_of_each_block(move: Candidate, stones: list[int]) -> list[int]:
    firsts, taken = dict[int, int](), {move.block[stone] for stone in captured_blocks(move)}
    for stone in stones:
        if move.block[stone] not in taken:
            firsts.setdefault(move.block[stone], stone)
    return list(firsts.values())
