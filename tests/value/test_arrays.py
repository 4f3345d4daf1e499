"""A state evaluator's answers as arrays."""

import pytest

from haengma import HaengmaError, shipped
from haengma.rules import Board
from haengma.value import StateEvaluator
from tests.support import after


@pytest.mark.parametrize("kind", shipped.VALUES)
def test_a_batch_holds_each_boards_assessment(kind, games):
    value = StateEvaluator.load(kind, 9)
    boards = [games[0].board(10), games[0].board(31), after(Board(9), "E5 pass pass")]
    batch = value.batch_values(boards, symmetries=2)
    assert [field.shape for field in batch] == [(3,), (3,), (3, 81)]
    for board, score, win_probability, ownership in zip(boards, *batch, strict=True):
        found = value.assess(board, symmetries=2)
        assert (score, win_probability) == (found.score, found.win_probability)
        assert ownership.tolist() == [found.ownership[each] for each in board.vertices()]
    assert (batch.score[2], batch.win_probability[2]) == (81 - 7.5, 1)


def test_odd_batches(network):
    assert [field.size for field in network.batch_values([])] == [0, 0, 0]
    with pytest.raises(HaengmaError, match="one size"):
        network.batch_values([Board(9), Board(7)])
    with pytest.raises(HaengmaError, match="a Board is needed"):
        network.values("E5")
