"""Networks, inputs and examples for the tests of the value network and of its training."""

import numpy as np

from haengma.learning.network.dataset import Examples
from haengma.learning.network.initial_weights import random_matrices
from haengma.learning.training_samples import Label, TrainingSample
from haengma.network import value_net
from haengma.network.encoding import NetworkInput, encode
from haengma.parallel import Workers
from haengma.policy.model_choice import ModelChoice
from tests.support import random_board


def inputs_of(board):
    """By row and column."""
    encoding = NetworkInput.blank()
    encode(board.state, encoding)
    return encoding.inputs[: board.width * board.height].reshape(board.height, board.width)


def some_matrices(channels, layers):
    matrices = random_matrices(value_net.Shape(channels, layers), np.random.default_rng(1))
    matrices[-1] *= 10
    return matrices


def float_outputs(matrices, inputs, activations=None):
    """A row for each point."""
    activations = value_net.Activations.blank() if activations is None else activations
    channels = matrices[0].shape[1]
    value_net.fit_to_board(activations, *inputs.shape[::-1], channels)
    value_net.forward(value_net.weights_of(matrices), inputs.ravel(), 0, activations)
    return activations.outputs[: inputs.size * channels].reshape(-1, channels)


def some_samples(sizes):
    random = np.random.default_rng(2)
    for seed, size in enumerate(sizes):
        board, area = random_board(*size, seed, 24), size[0] * size[1]
        policy = random.random(area + 1) * board.legal_mask()
        label = Label(0.3, 2, random.uniform(-1, 1, area), policy / policy.sum())
        yield TrainingSample.of(board, label)


def some_batch():
    samples = some_samples([(5, 5), (11, 10), (4, 3), (5, 5)])
    examples = Examples.of(samples, ModelChoice("coulom"), Workers(1))
    return examples.by_size(np.arange(4), np.random.default_rng(3))
