"""The stones at stake in a mistake: those whose fate, when it is read, differs after the two moves.

The network only says which stones are worth a question. Stakes need both readings to finish.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.naming.candidate import NEARBY
from haengma.reading import Budget, Outcome, Reading, read
from haengma.rules import Board
from haengma.rules.board import all_points, in_board_order, point_of
from haengma.rules.grid import BLACK, NEIGHBOURS, WHITE, vertex_of
from haengma.study.analysts import Position
from haengma.study.coach.lookahead import Lookahead

_MOST_LIBERTIES = 4  # of a block that may be captured
_LEAST_SWING = 0.55  # in a block's ownership, which runs from -1 to 1
_SWING_OF_A_LIFE = 1.0  # as reading for life takes long
_MOST_BLOCKS = 4
_FOLLOWED, _LASTING_SWING = 3, 0.7  # moves, and the swing that must be left after them
# By what the mover is after: the kind of the stakes, and the nodes that a reading may take.
_GOALS = {
    "capture": ("capture", 10_000),
    "rescue": ("capture", 10_000),
    "connection": ("connection", 4000),
    "kill": ("life", 100_000),
    "life": ("life", 100_000),
    "race": ("race", 100_000),
}


class Question(NamedTuple):
    """A `goal` of the player to move, as `reading.read` names it, with a stone of each block."""

    goal: str
    vertices: tuple[str, ...]

    @property
    def kind(self) -> str:
        """That of its stakes."""
        return _GOALS[self.goal][0]

    @property
    def is_tactical(self) -> bool:
        """Whether it takes a millisecond to read, and not a tenth of a second."""
        return self.kind in ("capture", "connection")

    def after(self, board: Board, move: str | None) -> Reading:
        """How it ends after this move, or with None after the best."""
        budget = Budget(_GOALS[self.goal][1])
        return read(board, self.goal, *self.vertices, move=move, budget=budget)


@dataclass(frozen=True)
class Stakes:
    """The `stones` whose fate differs after the two moves. The `grade` is `read` or `proven`.

    The `kind` is `capture`, `life`, `race` or `connection`. `goal` and `targets` are the question
    that was read. Unless it `needs_move`, the goal was reached until the move played undid it.
    """

    kind: str
    stones: tuple[str, ...]
    grade: str
    goal: str
    targets: tuple[str, ...]
    needs_move: bool

    @property
    def question(self) -> Question:
        """What the better move answers."""
        return Question(self.goal, tuple(self.targets))

    def are_missed_by(self, move: str, board: Board, colours: Board) -> bool:
        """Whether a move misses them on another board, which must have the stones of `colours`."""
        if any(board[stone] != colours[stone] for stone in (*self.stones, *self.targets)):
            return False
        return self.question.after(board, None).succeeds and self.question.after(board, move).fails


class Reason(NamedTuple):
    """Some stakes, and the lines that show them: from the better move, and from the one played."""

    stakes: Stakes
    line: tuple[str, ...]
    refutation: tuple[str, ...]


def reason_for(board: Board, played: str, better: str, swings: Array) -> Reason | None:
    """`swings` has how much more of each point the mover seems to own after the `better` move."""
    blocks = _blocks_that_swing(board, swings)
    for question in _questions(board, better, blocks) if blocks else ():
        if not question.is_tactical and swings[board.index_of(blocks[0])] < _SWING_OF_A_LIFE:
            break
        if not (success := question.after(board, better)).succeeds:
            continue
        if not (failure := question.after(board, played)).fails:
            continue
        # Of two blocks that are cut apart, one may be safe all the same.
        stones = set().union(*map(board.block, blocks)) & {*success.stones} & {*failure.stones}
        grade = "proven" if success.grade == failure.grade == "proven" else "read"
        if changed := in_board_order(board, stones):
            needs_move = question.after(board, "pass").guess != Outcome.SUCCESS
            stakes = Stakes(question.kind, tuple(changed), grade, *question, needs_move)
            return Reason(stakes, line_of(success), line_of(failure))
    return None


def matters(reason: Reason, position: Position, lookahead: Lookahead) -> bool:
    """Whether the stones still change hands in likely play. Often neither side wants them."""
    places = list(map(position.board.index_of, reason.stakes.stones))
    kept, held = (
        lookahead.ownership_after(position, line[0], _FOLLOWED)
        for line in (reason.line, reason.refutation)
    )
    return bool((kept - held)[places].mean() >= _LASTING_SWING)


def line_of(reading: Reading) -> tuple[str, ...]:
    """Its moves, until one side gives up."""
    return tuple(itertools.takewhile("pass".__ne__, (move.vertex for move in reading.line)))


def _blocks_that_swing(board: Board, swings: Array) -> list[str]:
    """A stone of each, the one that means most points first."""
    blocks = board.state.block[all_points(board)]
    sizes, sums = np.bincount(blocks), np.bincount(blocks, swings)
    roots = np.flatnonzero((sums >= _LEAST_SWING * sizes) & (sizes > 0))
    roots = roots[np.isin(board.state.colour[roots], (BLACK, WHITE))]
    return list(map(vertex_of, roots[np.argsort(-sums[roots], kind="stable")].tolist()))


def _questions(board: Board, better: str, blocks: list[str]) -> Iterator[Question]:
    """About some blocks that change hands. The quick ones come first."""
    mover, largest, weighty = board.to_move, blocks[0], blocks[:_MOST_BLOCKS]
    for stone in weighty:
        if len(board.liberties(stone)) <= _MOST_LIBERTIES:
            yield Question("rescue" if board[stone] == mover else "capture", (stone,))
    near = _blocks_beside(board, better)
    for stone in (each for each in weighty if each in near):
        yield from (Question("connection", (stone, safe)) for safe in near if safe not in blocks)
    rivals = (each for each in weighty if board[each] != board[largest])
    if rival := next((each for each in rivals if _touch(board, each, largest)), None):
        yield Question("race", (largest, rival) if board[largest] == mover else (rival, largest))
    else:
        yield Question("life" if board[largest] == mover else "kill", (largest,))


def _blocks_beside(board: Board, move: str) -> list[str]:
    """The mover's, by the same stones as `_blocks_that_swing` names them."""
    stones = np.add(NEARBY, point_of(board, move))
    stones = stones[board.state.colour[stones] == board.to_move]
    return list(map(vertex_of, np.unique(board.state.block[stones]).tolist()))


def _touch(board: Board, one: str, other: str) -> bool:
    around = {point_of(board, each) + step for each in board.block(one) for step in NEIGHBOURS}
    return any(point_of(board, each) in around for each in board.block(other))
