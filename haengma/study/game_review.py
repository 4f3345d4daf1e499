"""Going through a game: how likely each move was to the model, and what it expected."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from haengma.policy import MoveEvaluator, RatedMove
from haengma.records import Game
from haengma.rules import Board, Colour
from haengma.value import StateEvaluator

CAVEAT = (
    "Surprising is not the same as bad. The model knows what is usually played, and a brilliant"
    " move surprises it as much as a blunder."
)


@dataclass(frozen=True)
class Turn:
    """One move of a game, and every move that was legal in its `board`, the likeliest first.

    `change` is what the move did to its player's lead, by the state evaluator without a search.
    """

    number: int
    board: Board
    ranked: list[RatedMove]
    rank: int  # of the move played, from 1
    change: float

    @property
    def played(self) -> RatedMove:
        """The move of the game."""
        return self.ranked[self.rank - 1]

    @property
    def surprise(self) -> float:
        """In bits: each one more means half the probability."""
        return -math.log2(self.played.probability)


def turns_of(game: Game, model: MoveEvaluator, value: StateEvaluator) -> Iterator[Turn]:
    """Every move, passes included."""
    for number, (colour, vertex) in enumerate(game.moves, 1):
        board = game.board(number)
        ranked, after = model.rank_moves(board), board.copy()
        after.play(vertex)
        change = value.estimate(after, symmetries=2)[0] - value.estimate(board, symmetries=2)[0]
        rank = [move.vertex for move in ranked].index(vertex) + 1
        yield Turn(
            number, board, ranked, rank, float(change if colour == Colour.BLACK else -change)
        )
