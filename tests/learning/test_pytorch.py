"""PyTorch's network against the kernels', and the fits that need it."""

import numpy as np
import pytest

from haengma import HaengmaError
from haengma.learning import TrainingSettings, fit_correction
from haengma.learning.network.backpropagation import Backpropagation
from haengma.learning.network.loss import Loss
from haengma.network.outputs import OUTPUTS, POLICY, PRIOR_WEIGHT
from haengma.network.value_net import matrices_of
from haengma.policy import MoveEvaluator
from haengma.value import StateEvaluator
from tests.networks import float_outputs, inputs_of, some_batch, some_matrices
from tests.support import random_board

torch = pytest.importorskip("torch", reason="the train extra is not installed")

from haengma.learning.network import correction_training, pytorch_network  # noqa: E402


def pytorchs_outputs(matrices, inputs):
    tensors = [torch.tensor(each, device=pytorch_network.DEVICE) for each in matrices]
    outputs = pytorch_network.outputs_of(tensors, *pytorch_network.tensors_of(inputs[None]))
    return outputs[0].cpu().numpy()


@pytest.mark.parametrize("size", [9, 19])
def test_the_kernels_give_pytorchs_outputs_for_a_shipped_network(size):
    value, board = StateEvaluator.load("network", size), random_board(size, size - 2, 1, 4 * size)
    matrices, inputs = matrices_of(value.weights), inputs_of(board)
    expected = pytorchs_outputs(matrices, inputs)
    assert float_outputs(matrices, inputs)[:, :OUTPUTS] == pytest.approx(expected, abs=0.01)


def test_deep_gives_the_probabilities_that_pytorch_fits(games):
    deep, best, game = MoveEvaluator.load("deep", 9), MoveEvaluator.load("best", 9), games[0]
    weights, hints, *_ = deep.model.correction
    first, *rest = matrices_of(weights)
    board = game.board(20)
    examples = correction_training.examples_of([correction_training.sample_of(game, 19)], best)
    inputs, log_priors = examples.inputs[:-1].reshape(9, 9), examples.log_priors[:-1]
    outputs = pytorchs_outputs(
        [np.vstack([first, hints.reshape(-1, first.shape[1])]), *rest], inputs
    )
    strengths = np.exp(outputs[:, POLICY] + (0.5 + 0.2 * outputs[:, PRIOR_WEIGHT]) * log_priors)
    strengths *= board.legal_mask()[:-1]
    assert abs(deep.probabilities(board)[:-1] - strengths / strengths.sum()).sum() < 0.08


@pytest.mark.parametrize(("channels", "by_products"), [(32, False), (64, False), (64, True)])
def test_both_gradients_are_the_same(channels, by_products, monkeypatch):
    monkeypatch.setattr(pytorch_network, "POOLS_BY_PRODUCTS", by_products)
    monkeypatch.setattr(pytorch_network, "FAST_FLOAT", torch.float32)
    matrices, batch, losses = some_matrices(channels, 4), some_batch(), (Loss.blank(), Loss.blank())
    ours = Backpropagation(1)(matrices, batch, losses[0])
    theirs = pytorch_network.Autograd(1)(matrices, batch, losses[1])
    assert losses[1].totals == pytest.approx(losses[0].totals, rel=1e-3)
    for one, other in zip(ours, theirs, strict=True):
        assert np.linalg.norm(one - other) < 0.01 * np.linalg.norm(one)


def test_train_value_learns_with_pytorch(cli, archive, tmp_path):
    fitting = ["--kind", "network", "--steps", 40, "--layers", 2, "--rate", 0.05, "--limit", 15]
    cli("train-value", archive, "-o", tmp_path / "a.hgm", *fitting, "--batch", 32, "--pytorch")
    board = random_board(9, 9, 1, 30)
    owners = np.sign(StateEvaluator.load(tmp_path / "a.hgm").values(board).ownership)
    stones = [{"B": 1, "W": -1}[board[v].letter] if board[v] else 0 for v in board.vertices()]
    assert owners @ stones > 0.4 * np.count_nonzero(stones)


def test_a_correction_learns_the_moves_of_its_games_and_is_saved(
    games, model, tmp_path, monkeypatch
):
    monkeypatch.setattr(correction_training, "CALIBRATION_BOARDS", 100)
    monkeypatch.setattr(correction_training, "_STEPS_AT_ONCE", 10)
    start = StateEvaluator("network", np.concatenate([m.ravel() for m in some_matrices(32, 2)]), {})
    settings = TrainingSettings(steps=150, batch=32, rate=0.02)
    deep = fit_correction(model, games[:2], settings, start=start)
    gain = deep.evaluate(games[:2]).log_evidence - model.evaluate(games[:2]).log_evidence
    assert gain > 0.2
    deep.save(tmp_path / "deep.hgm")
    again, board = MoveEvaluator.load(tmp_path / "deep.hgm"), games[3].board(9)
    assert np.array_equal(again.probabilities(board), deep.probabilities(board))
    with pytest.raises(HaengmaError, match="needs a value network"):
        fit_correction(model, games[:2], settings)
