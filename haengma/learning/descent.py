"""Fitting the value network to examples, by gradient descent."""

from collections.abc import Iterator

import numpy as np
from threadpoolctl import threadpool_limits

from haengma.kernels import Array, aligned_zeros
from haengma.learning.backpropagation import transpose
from haengma.learning.dataset import Examples
from haengma.learning.loss import LOSSES, TrainingWorkspace, loss_and_gradient
from haengma.learning.soap import Soap
from haengma.network.layers import WIDTH
from haengma.network.value_net import INPUTS, LAYER_ROWS, layer_count, row_counts
from haengma.parallel import Workers, map_in_threads
from haengma.rules.grid import SYMMETRIES

BATCH = 256
_PARTS = 4  # of a batch, for threads to share. It is fixed so that the sums are.
_WARM_UP = 100  # steps
_DECAY = 0.02  # of the weights, for each unit of the rate


def first_weights(layers: int, random: np.random.Generator) -> Array:
    """Weights with which each pair of layers starts by changing little."""
    sizes = [INPUTS**-0.5, *[LAYER_ROWS**-0.5, 0.2 * LAYER_ROWS**-0.5] * (layers // 2), 0.01]
    rows = zip(sizes, row_counts(layers), strict=True)
    return np.concatenate([random.normal(0, size, count * WIDTH) for size, count in rows])


def descend(
    start: Array,
    examples: Examples,
    chosen: Array,
    steps: int,
    rate: float,
    random: np.random.Generator,
    workers: Workers,
) -> Iterator[Array]:
    """The weights after each step. The rate falls in a line to 0. Examples are turned at random."""
    weights = aligned_zeros(len(start), np.float32)
    weights[:] = start
    counts = row_counts(layer_count(weights))
    ends = np.cumsum(counts)[:-1]
    matrices = np.split(weights.reshape(-1, WIDTH), ends)
    optimisers = [Soap(rows, WIDTH) for rows in counts]
    workspaces = [_new_workspace() for _ in range(_PARTS)]

    def gradient_of(part: tuple[TrainingWorkspace, Array, Array], transposed: Array) -> Array:
        workspace, numbers, symmetries = part
        gradient = aligned_zeros(len(weights), np.float32)
        loss_and_gradient(weights, transposed, examples, numbers, symmetries, workspace, gradient)
        return gradient

    with threadpool_limits(1):  # the matrices are too small for BLAS's threads to help
        for step, batch in zip(range(steps), _batches(examples, chosen, random), strict=False):
            symmetries = random.integers(SYMMETRIES, size=batch.shape)
            parts = zip(workspaces, batch, symmetries, strict=True)
            by_part = map_in_threads(workers.jobs, gradient_of, parts, transpose(weights))
            total = np.sum(list(by_part), 0)
            now = rate * min((step + 1) / _WARM_UP, 1) * (1 - step / steps)
            gradients = np.split(total.reshape(-1, WIDTH) / BATCH, ends)
            for matrix, optimiser, gradient in zip(matrices, optimisers, gradients, strict=True):
                matrix -= now * (optimiser.direction(gradient) + _DECAY * matrix)
            yield weights


def losses_of(weights: Array, examples: Examples, chosen: Array) -> dict[str, float]:
    """The mean of each part of the loss."""
    workspace, nothing = _new_workspace(), np.empty(0, np.float32)
    loss_and_gradient(weights, nothing, examples, chosen, np.zeros_like(chosen), workspace, nothing)
    return dict(zip(LOSSES, (workspace.losses / len(chosen)).tolist(), strict=True))


def _new_workspace() -> TrainingWorkspace:
    workspace = TrainingWorkspace.blank()
    workspace.activations.keeps_planes = True
    return workspace


def _batches(examples: Examples, chosen: Array, random: np.random.Generator) -> Iterator[Array]:
    """Pass after pass in a new order. Boards of one size go together, as a change takes time."""
    waiting = chosen[:0]
    while True:
        while len(waiting) < BATCH:
            waiting = np.concatenate([waiting, random.permutation(chosen)])
        batch, waiting = waiting[:BATCH], waiting[BATCH:]
        by_size = np.argsort(examples.positions[batch], order=["width", "height"])
        yield np.ascontiguousarray(batch[by_size].reshape(-1, _PARTS).T)
