"""Rating the legal moves of a user's `Board`, one position after another, into arrays."""

import numpy as np

from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array, kernel
from haengma.kernels.direct import Direct
from haengma.policy.model.bradley_terry import normalise
from haengma.policy.model.rater import Model, Rater, rate_candidates
from haengma.rules import Board
from haengma.rules.board import require_board
from haengma.rules.memory import copy_state
from haengma.rules.moves import KO_RULES, forbid_repetitions
from haengma.rules.state import BoardState, index_of


class BoardRater:
    """One thread's rater. Its patterns catch up with each board, so a near one costs least."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._start()

    def rate(self, board: Board, as_probabilities: bool) -> Array:
        """Strengths or probabilities in board order, and then the pass's. An illegal move has 0."""
        require_board(board)
        values = np.zeros(board.width * board.height + 1)
        if not self._rate(board.state_words, KO_RULES[board.ko], as_probabilities, values):
            failed = self._rater
            self._start()  # a context keeps its fault
            self._model.extractor.require_sound(failed.context)
        return values

    def teams(self, points: list[int]) -> Array:
        """The levels of some legal moves of the last board, by move and group."""
        return levels_of(self._rater)[:, self._places(points)].T

    def corrections(self, points: list[int]) -> list[float]:
        """Their factors by the whole-board network, which are 1 if there is none."""
        factors = self._rater.correctors["factors"]
        return factors[0, self._places(points)].tolist() if len(factors) else [1.0] * len(points)

    def _places(self, points: list[int]) -> list[int]:
        context = self._rater.context
        candidates = context.candidates[: context.candidate_count].tolist()
        place = {point: index for index, point in enumerate(candidates)}
        return [place[point] for point in points]

    def _start(self) -> None:
        self._rater = self._model.new_rater()
        memory = self._rater, BoardState.blank(), np.empty(MAX_CANDIDATES)
        self._rate = Direct(_rate_legal_moves, BoardState, 0, True, np.empty(0), fixed=memory).call


def levels_of(rater: Rater) -> Array:
    """The levels in the position that was last rated, by group and candidate."""
    return rater.levels[:, : rater.context.candidate_count]


@kernel
def _rate_legal_moves(
    rater: Rater,
    scratch: BoardState,
    strengths: Array,
    board: BoardState,
    ko_rule: int,
    as_probabilities: bool,
    values: Array,
) -> bool:
    """Fill in `values`, which start at 0. Returns whether the users' groups were sound."""
    copy_state(board, scratch)  # features try moves, and other threads may be reading the board
    for candidate in range(rate_candidates(scratch, rater, strengths)):
        values[index_of(scratch, rater.context.candidates[candidate])] = strengths[candidate]
    forbid_repetitions(scratch, scratch.to_move, ko_rule, values)
    if as_probabilities:
        normalise(values)
    return rater.context.fault.group == 0
