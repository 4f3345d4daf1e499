"""Fitting a value network, which must work without PyTorch."""

import subprocess
import sys

import numpy as np
import pytest

from haengma import HaengmaError
from haengma.learning import TrainingSettings, fit_network
from haengma.learning.network import value_training
from haengma.learning.network.dataset import Examples
from haengma.parallel import Workers
from haengma.policy.model_choice import ModelChoice
from haengma.value import StateEvaluator
from tests.networks import some_samples

WITHOUT_PYTORCH = (
    "import sys; sys.modules['torch'] = None; from haengma.__main__ import main; main()"
)


def without_pytorch(*words, **options):
    command = [sys.executable, "-c", WITHOUT_PYTORCH, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_the_shipped_network_plays_and_goes_on_learning_without_pytorch(archive, tmp_path):
    played = without_pytorch(
        "gtp", "--model", "deep", "--nodes", 9, input="boardsize 9\ngenmove b\n"
    )
    assert played.stdout.split()[2][0] in "CDEFG"
    fitting = ["train-value", archive, "-o", tmp_path / "a.hgm", "--kind", "network", "--limit", 1]
    fitting += ["--start", "network", "--steps", 1, "--batch", 4]
    assert without_pytorch(*fitting).returncode == 0
    refused = without_pytorch(*fitting, "--pytorch")
    assert refused.returncode == 1
    assert "'.[train]'" in refused.stderr and "Traceback" not in refused.stderr


def test_a_fit_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(value_training, "STEPS_BETWEEN_SAVES", 5)
    samples, totals = list(some_samples([(5, 5)] * 8)), []
    settings = TrainingSettings(steps=7, layers=2, batch=4)
    workers = Workers(1, progress=lambda task, done, total: totals.append(total))
    fit_network(samples, settings, workers=workers, checkpoint=tmp_path / "so-far")
    so_far = StateEvaluator.load(tmp_path / "so-far")
    resumed = fit_network(samples, settings, start=so_far, workers=workers)
    assert (totals[0], totals[-1]) == (7, 2)
    assert (resumed.metadata["steps"], resumed.metadata["start"]) == (7, None)
    fit_network(samples, TrainingSettings(steps=9, batch=4), start=so_far, workers=workers)
    assert totals[-1] == 9


def test_a_network_is_quantised_once_it_has_enough_samples(monkeypatch):
    monkeypatch.setattr(value_training, "CALIBRATION_BOARDS", 5)
    settings = TrainingSettings(steps=1, layers=2, batch=4)
    few, enough = (fit_network(some_samples([(5, 5)] * count), settings) for count in (4, 5))
    assert (few.calibration, enough.calibration.shape) == (None, (2, 3, 32))


def test_a_network_cannot_shrink(network):
    with pytest.raises(HaengmaError, match="can only grow"):
        fit_network(some_samples([(5, 5)]), TrainingSettings(channels=32), start=network)


@pytest.mark.parametrize(("size", "turns"), [((6, 6), 8), ((6, 5), 4)])
def test_an_example_is_turned_together_with_its_labels(size, turns):
    (sample,) = some_samples([size])
    examples = Examples.of([sample], ModelChoice("coulom"), Workers(1))
    (part,) = examples.by_size(np.zeros(100, int), np.random.default_rng(0))
    columns = part.inputs["detail"], part.ownership, part.policy, part.log_priors
    rows = np.stack(columns, -1).reshape(100, -1, 4)
    assert len({each.tobytes() for each in rows}) == turns
    assert len({np.unique(each, axis=0).tobytes() for each in rows}) == 1
