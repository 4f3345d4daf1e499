"""Fitting a network's matrices to examples, by gradient descent."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType

import numpy as np
from threadpoolctl import threadpool_limits

from haengma.kernels import Array
from haengma.learning.network.dataset import Examples
from haengma.learning.network.loss import LOSSES, Loss
from haengma.learning.network.soap import Soap
from haengma.network.layers import CHANNELS
from haengma.parallel import batches

Batch = list[Examples]  # a part for each size of board
Gradient = Callable[[Sequence[Array], Batch, Loss], list[Array]]

BATCH = 256
_WARM_UP = 100  # steps
_DECAY = 0.02  # of the weights, for each unit of the rate


class Optimiser:
    """It changes the `matrices`, which are arrays of a `library`. See `Soap`.

    The `rate` is meant for the narrowest network. A wider one takes smaller steps, or many of its
    channels die.
    """

    def __init__(
        self,
        matrices: list[Array],
        rate: float,
        library: ModuleType = np,
        steps_between_turns: int = 20,
    ) -> None:
        self._matrices, self._steps = matrices, 0
        self._rate = rate * (CHANNELS[0] / matrices[0].shape[1]) ** 2
        self._soaps = [Soap(matrix, library, steps_between_turns) for matrix in matrices]

    def step(self, gradients: Sequence[Array], share_done: float) -> None:
        """Take one step. The rate falls to 0 as the share of the fit that is done rises to 1."""
        self._steps += 1
        rate = self._rate * min(self._steps / _WARM_UP, 1) * (1 - share_done)
        for matrix, soap, gradient in zip(self._matrices, self._soaps, gradients, strict=True):
            matrix -= rate * (soap.direction(gradient) + _DECAY * matrix)


def descend(
    matrices: list[Array],
    gradient_of: Gradient,
    all_batches: Iterator[Batch],
    steps: range,
    rate: float,
) -> Iterator[int]:
    """Change the matrices, and after each step yield how many are done.

    The rate falls in a line from step 0 to the last, so a fit can go on where it stopped.
    """
    optimiser, loss = Optimiser(matrices, rate), Loss.blank()
    with threadpool_limits(1, "blas"):  # the matrices are too small for its threads to help
        for step, batch in zip(steps, all_batches, strict=False):
            count, gradients = _count(batch), gradient_of(matrices, batch, loss)
            optimiser.step([each / count for each in gradients], step / steps.stop)
            yield step + 1


def shuffled(
    examples: Examples, chosen: Array, length: int, random: np.random.Generator
) -> Iterator[Batch]:
    """Batches of the chosen examples, pass after pass in a new order, each turned at random."""
    passes = (random.permutation(chosen) for _ in itertools.count())
    for numbers in batches(itertools.chain.from_iterable(passes), length):
        yield examples.by_size(np.array(numbers), random)


def losses_of(
    matrices: list[Array], gradient_of: Gradient, examples: Examples, chosen: Array
) -> dict[str, float]:
    """The mean of each part of the loss."""
    loss = Loss.blank()
    for numbers in batches(chosen, BATCH):
        gradient_of(matrices, examples.by_size(np.array(numbers)), loss)
    return dict(zip(LOSSES, (loss.totals / len(chosen)).tolist(), strict=True))


def _count(batch: Batch) -> int:
    return sum(len(part.positions) for part in batch)
