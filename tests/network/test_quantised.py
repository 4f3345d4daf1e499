"""The quantised value network: near to the floats, and the same on every processor."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from haengma.kernels.processor import has_feature
from haengma.kernels.tiles import may_use_tiles
from haengma.network import quantisation
from haengma.network.layers import CHANNELS
from haengma.network.outputs import OUTPUTS
from haengma.network.quantisation import QuantisedValueNet, calibrate, quantise
from haengma.network.quantised_value_net import QuantisedActivations, quantised_forward
from haengma.network.value_net import Activations, weights_of
from haengma.value import StateEvaluator
from tests.networks import float_outputs, inputs_of, some_matrices
from tests.support import random_board

SIZES = [(25, 25), (9, 9), (1, 1), (7, 2), (1, 13), (19, 19)]
# What each way of multiplying bytes needs, by LLVM's names.
PROCESSORS = {
    "portable": [],
    "AVX2": ["avx2", "fma"],
    "AVX-VNNI": ["avx2", "fma", "avxvnni"],
    "AVX-512": ["avx2", "fma", "avx512f", "avx512bw"],
}


def outputs_of(weights, calibration, boards, symmetry=0, uses_tiles=True):
    """Of all the boards' points, one board after another in the same memory."""
    network, rows = QuantisedValueNet.blank(), []
    quantise(network, weights, calibration)
    network.tile_words *= uses_tiles
    activations, work = Activations.blank(), QuantisedActivations.blank()
    for inputs in boards:
        quantised_forward(network, inputs.ravel(), inputs.shape[1], symmetry, activations, work)
        outputs = activations.outputs[: inputs.size * network.channels]
        rows += outputs.reshape(inputs.size, -1)[:, :OUTPUTS].tolist()
    return np.array(rows)


@pytest.fixture(scope="module")
def boards():
    return [inputs_of(random_board(*size, 1, min(size[0] * size[1], 90))) for size in SIZES]


@pytest.mark.parametrize("channels", CHANNELS)
def test_it_is_near_to_the_floats_as_the_board_changes(channels, boards):
    matrices = some_matrices(channels, 4)
    weights = weights_of(matrices)
    exact = np.vstack([float_outputs(matrices, inputs)[:, :OUTPUTS] for inputs in boards])
    errors = outputs_of(weights, calibrate(weights, boards), boards) - exact
    assert 0 < abs(errors).max() < 0.1 * exact.std()


@pytest.mark.skipif(not may_use_tiles(), reason="this processor has no AMX")
@pytest.mark.parametrize("channels", CHANNELS)
def test_tiles_give_the_same_numbers(channels, boards):
    weights = weights_of(some_matrices(channels, 2))
    calibration = calibrate(weights, boards[1:2])  # so that some inputs are clipped
    with_tiles, without = (outputs_of(weights, calibration, boards, 5, each) for each in (1, 0))
    assert np.array_equal(with_tiles, without)


def both_ways(monkeypatch, *arguments):
    """By Winograd's method, and without it."""
    monkeypatch.setattr(quantisation.tiles, "may_use_tiles", lambda: False)
    for has_dot_product in (False, True):
        monkeypatch.setattr(quantisation, "has_dot_product", lambda has=has_dot_product: has)
        yield outputs_of(*arguments)


@pytest.mark.parametrize("symmetry", range(8))
def test_winograds_method_gives_the_same_numbers(symmetry, boards, monkeypatch):
    weights = weights_of(some_matrices(CHANNELS[symmetry % len(CHANNELS)], 2))
    calibration = calibrate(weights, boards[1:2])
    assert np.array_equal(*both_ways(monkeypatch, weights, calibration, boards, symmetry))


@pytest.mark.parametrize("sign", [1, -1])
def test_winograds_method_holds_the_largest_sums(sign, boards, monkeypatch):
    first, inner, outer, last = (np.ones_like(each) for each in some_matrices(CHANNELS[-1], 2))
    weights = weights_of([first, inner / 1000, sign * outer / 1e5, last])
    calibration = calibrate(weights, boards[2:3])  # on one point, so that most inputs are clipped
    spread, plain = both_ways(monkeypatch, weights, calibration, boards)
    assert np.array_equal(spread, plain)
    assert len(np.unique(plain)) > 1


@pytest.mark.parametrize("name", PROCESSORS)
def test_another_processor_gives_the_same_numbers(name, network, boards, tmp_path):
    if not all(map(has_feature, PROCESSORS[name])):
        pytest.skip(f"this processor has no {name}")
    np.savez(tmp_path / "in.npz", network.weights, network.calibration, *boards)
    script = (
        "import sys, numpy as np; from tests.network.test_quantised import outputs_of;"
        "weights, calibration, *boards = np.load(sys.argv[1]).values();"
        "np.save(sys.argv[2], outputs_of(weights, calibration, boards))"
    )
    features = ",".join(f"+{each}" for each in PROCESSORS[name])
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "in.npz", tmp_path / "out.npy"],
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features},
        cwd=Path(__file__).parents[2],
        check=True,
    )
    here = outputs_of(network.weights, network.calibration, boards)
    assert np.array_equal(np.load(tmp_path / "out.npy"), here)


@pytest.mark.parametrize(("size", "points"), [(9, 0.3), (19, 1.0)])
def test_rounding_moves_a_shipped_networks_lead_little(size, points, games):
    value = StateEvaluator.load("network", size)
    exact = StateEvaluator("network", value.weights, {})
    boards = [game.board(game.move_count // 2) for game in games[:20]]
    boards = boards if size == 9 else [random_board(19, 19, seed, 60) for seed in range(10)]
    leads = (each.batch_values(boards, symmetries=1).score for each in (value, exact))
    assert 0 < np.median(abs(np.subtract(*leads))) < points
