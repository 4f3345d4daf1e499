"""Go as a classroom game, with the toolkit's own board and evaluators behind it."""

from typing import TYPE_CHECKING

from haengma.classroom.cells import least_image
from haengma.classroom.game import MoveValues
from haengma.rules import Board
from haengma.rules.board import all_points
from haengma.rules.diagram import SYMBOLS
from haengma.rules.grid import colour_sign

if TYPE_CHECKING:
    from haengma.policy import MoveEvaluator


class Go:
    """Plays on `board`, under its komi and ko rule. A move is a vertex, or `pass`."""

    def __init__(self, board: Board, *, pass_first: bool = False) -> None:
        self.board = board
        self._pass_first = pass_first

    def moves(self) -> list[str]:
        """The legal points row by row from A1, and the pass before or after them."""
        if self.is_over():
            return []
        points = self.board.legal_moves()
        return ["pass", *points] if self._pass_first else [*points, "pass"]

    def play(self, move: str) -> None:
        """Play a stone, or pass."""
        self.board.play(move)

    def undo(self) -> None:
        """Take back the last move."""
        self.board.undo()

    def is_over(self) -> bool:
        """Whether both players have just passed."""
        return self.board.is_over()

    def score(self) -> float:
        """The mover's lead by area, after komi."""
        return _for_mover(self.board, self.board.score())

    def key(self, symmetry: bool = False) -> str:
        """The stones, row by row. It leaves out the past, on which the rule of ko depends."""
        cells = "".join(SYMBOLS[each] for each in self.board.state.colour[all_points(self.board)])
        return least_image(cells, self.board.width) if symmetry else cells

    def __str__(self) -> str:
        return str(self.board)


def go_estimate(state: Go) -> float:
    """Haengma's simplest state evaluator: the mover's likely lead in points."""
    from haengma.value.static import estimated_score

    return _for_mover(state.board, estimated_score(state.board))


def gamma_weights(evaluator: "MoveEvaluator") -> MoveValues:
    """A move evaluator for `Go`: each move's strength, in proportion to its probability."""
    from haengma.policy.move_evaluator import legal_strengths

    return lambda state: legal_strengths(evaluator, state.board)


def _for_mover(board: Board, blacks_lead: float) -> float:
    return colour_sign(board.to_move) * blacks_lead
