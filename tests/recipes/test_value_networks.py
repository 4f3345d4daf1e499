"""The recipe of the value networks, against the package's own samples and loss."""

import numpy as np
import pytest

from haengma import Workers
from haengma.learning.network.backpropagation import Backpropagation
from haengma.learning.network.dataset import Examples
from haengma.learning.network.loss import Loss
from haengma.policy import MoveEvaluator
from haengma.policy.model_choice import ModelChoice
from haengma.rules.board import DEFAULT_KOMI
from haengma.value import StateEvaluator
from tests.networks import some_matrices, some_samples

torch = pytest.importorskip("torch", reason="the train extra is not installed")

from haengma.learning.device import DEVICE  # noqa: E402
from haengma.learning.network.pytorch_network import tensors_of  # noqa: E402
from haengma.learning.samples.katago_network import KataGoOutputs  # noqa: E402
from recipes.value_networks import fit, label, loss, openings  # noqa: E402

STONES = slice(1, 3)  # of the teacher's features: the mover's, and the enemy's


class StoneCounter:
    """A teacher to whom a stone owns its point, and no other."""

    name = "stone counter"

    def __init__(self, _):
        pass

    def __call__(self, planes, globals_):
        own, enemys = planes[..., STONES].flatten(1, 2).float().unbind(2)
        margin = (own - enemys).sum(1) + 20 * globals_[:, 5]
        logits = torch.zeros(len(own), own.shape[1] + 1, device=DEVICE)
        return KataGoOutputs(margin.sigmoid(), margin, own - enemys, logits)


def test_its_loss_is_that_of_the_kernels(monkeypatch):
    monkeypatch.setattr(loss, "FAST_FLOAT", torch.float32)
    examples = Examples.of(some_samples([(5, 5)] * 4), ModelChoice("coulom"), Workers(1))
    examples.inputs["safety"][:3] = 1, -1, 1
    matrices, expected = some_matrices(32, 2), Loss.blank()
    Backpropagation(1)(matrices, [examples], expected)

    batch, chains = tensors_of(examples.inputs.reshape(4, -1)[:, :-1].reshape(4, 5, 5))
    labels = {name: examples.positions[name].copy() for name in ("komi", "win", "lead")}
    labels |= {name: getattr(examples, name).reshape(4, -1) for name in ("policy", "log_priors")}
    labels["ownership"] = examples.ownership.reshape(4, -1)[:, :-1]
    batch |= {name: torch.tensor(each, device=DEVICE) for name, each in labels.items()}
    found = loss.losses_of([torch.tensor(each, device=DEVICE) for each in matrices], batch, chains)
    assert found.tolist() == pytest.approx(expected.totals / 4, rel=1e-3)


def test_a_network_learns_what_its_teacher_says_of_either_colour(games, tmp_path, monkeypatch):
    torch.set_num_threads(1)
    monkeypatch.setattr(label, "KataGoNetwork", StoneCounter)
    monkeypatch.setattr(fit, "SHARES", {9: {9: 1}})
    monkeypatch.setattr(fit, "CALIBRATION_BOARDS", 100)
    monkeypatch.setattr(fit, "HELD_OUT_BATCHES", 1)
    openings.save(tmp_path, 9, [game.steps[:40] for game in games[:50]])
    assert label.label(tmp_path, 9, "teacher", count=1500, jobs=2) >= 1500
    fit.fit(tmp_path, 9, tmp_path / "a.hgm", steps=80, start=None, layers=2, rate=0.03)

    value = StateEvaluator.load(tmp_path / "a.hgm")
    assert value.metadata["model_checksums"] == [MoveEvaluator.load("linear", 9).checksum]
    for move in (20, 21):
        board = games[60].board(move)
        board.komi = DEFAULT_KOMI
        stones = [{"B": 1, "W": -1}[board[v].letter] if board[v] else 0 for v in board.vertices()]
        assert np.corrcoef(value.values(board).ownership, stones)[0, 1] > 0.9
