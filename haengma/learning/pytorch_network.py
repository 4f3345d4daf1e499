"""The network of `network/value_net.py` in PyTorch, which works out its gradient by itself.

To try another architecture, change `outputs_of`. The kernels need to follow only once it has won.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from haengma.kernels import Array, kernel
from haengma.learning.dataset import Examples
from haengma.learning.device import DEVICE, FAST_FLOAT
from haengma.learning.loss import Loss, add_loss
from haengma.network.encoding import KINDS, OFF_BOARD
from haengma.network.layers import SQUARE, STEPS, chain_channels
from haengma.network.outputs import OUTPUTS
from haengma.network.value_net import FIRST_DETAIL, FIRST_PLACE, FIRST_TACTIC, INPUT_ROWS, UNSAFE

_IN_READING_ORDER = np.lexsort(STEPS.T).tolist()  # the taps, as a 3x3 filter has them


class Autograd:
    """A `Gradient`. On a CPU, so many `jobs` share the work."""

    def __init__(self, jobs: int) -> None:
        torch.set_num_threads(jobs)

    def __call__(self, matrices: Sequence[Array], batch: list[Examples], loss: Loss) -> list[Array]:
        """The gradient of the batch's total loss by each matrix."""
        parameters = [torch.tensor(each, device=DEVICE, requires_grad=True) for each in matrices]
        for part in batch:
            width, height = part.positions[["width", "height"]][0].tolist()
            inputs = part.inputs.reshape(len(part.positions), -1)[:, :-1].reshape(-1, height, width)
            outputs = outputs_of([each.to(FAST_FLOAT) for each in parameters], inputs)
            values = outputs.detach().cpu().numpy().reshape(len(inputs), -1)
            deltas = np.zeros_like(values)
            _add_losses(part, values, loss, deltas)
            outputs.backward(torch.from_numpy(deltas).to(outputs).view_as(outputs))
        return [cast(Tensor, each.grad).cpu().numpy() for each in parameters]


@kernel
def _add_losses(examples: Examples, outputs: Array, loss: Loss, deltas: Array) -> None:
    for number in range(len(outputs)):
        add_loss(examples, number, outputs[number], loss, deltas[number])


def outputs_of(matrices: Sequence[Tensor], inputs: Array) -> Tensor:
    """A row for each point. `inputs` are by position, row and column.

    A first matrix with more than INPUT_ROWS has rows for the hints.
    """
    first, *layers, last = matrices
    channels, chains = first.shape[1], _Chains(inputs, first.dtype)

    def layer(stream: Tensor, matrix: Tensor) -> Tensor:
        active, square = stream.relu(), matrix[: SQUARE * channels].view(SQUARE, channels, channels)
        filters = square[_IN_READING_ORDER].view(3, 3, channels, channels).permute(3, 2, 0, 1)
        planes = active.view(*inputs.shape, channels).permute(0, 3, 1, 2)
        near = functional.conv2d(
            planes, filters.contiguous(memory_format=torch.channels_last), padding=1
        )
        return chains.pooled(active, matrix[-channels:]) + near.permute(0, 2, 3, 1).flatten(0, 2)

    stream = _one_hot(inputs, first) @ first
    for inner, outer in zip(layers[::2], layers[1::2], strict=True):
        stream = stream + layer(layer(stream, inner), outer)
    active, last = stream.relu(), last[:, :OUTPUTS]
    return (active @ last[:channels]).float() + chains.pooled(active, last[channels:]).float()


def _one_hot(inputs: Array, first: Tensor) -> Tensor:
    """By point, a 1 for each row of the first matrix that it adds up."""
    _, height, width = inputs.shape
    kinds = np.pad(inputs["kind"], ((0, 0), (1, 1), (1, 1)), constant_values=OFF_BOARD)
    rows = [
        tap * KINDS + kinds[:, 1 + up : 1 + up + height, 1 + across : 1 + across + width]
        for tap, (across, up) in enumerate(STEPS)
    ]
    starts = {"detail": FIRST_DETAIL, "tactics": FIRST_TACTIC, "place": FIRST_PLACE}
    starts |= {"safety": UNSAFE} | ({"hint": INPUT_ROWS} if len(first) > INPUT_ROWS else {})
    rows += [start + inputs[name].astype(np.int64) for name, start in starts.items()]
    places = torch.from_numpy(np.stack(rows, -1).reshape(inputs.size, -1)).to(first.device)
    return first.new_zeros(inputs.size, len(first)).scatter_(1, places, 1)


class _Groups:
    """Which group each row of a tensor is in. Summing and spreading are each other's gradients.

    PyTorch's own gradients for the two take several times as long on a CPU.
    """

    def __init__(self, group: Array) -> None:
        self.sizes = np.bincount(group)
        arrays = group, group.argsort(kind="stable"), self.sizes.cumsum() - self.sizes
        self._group, self._order, self._starts = (
            torch.tensor(each, device=DEVICE) for each in arrays
        )

    def sum(self, rows: Tensor) -> Tensor:
        return _Linear.apply(rows, self._sum, self._spread)

    def spread(self, rows: Tensor) -> Tensor:
        return _Linear.apply(rows, self._spread, self._sum)

    def _sum(self, rows: Tensor) -> Tensor:
        return functional.embedding_bag(
            self._order, rows.detach().contiguous(), self._starts, mode="sum"
        )

    def _spread(self, rows: Tensor) -> Tensor:
        return rows.index_select(0, self._group)


class _Linear(torch.autograd.Function):  # type: ignore[misc]
    """A linear function, given with its transpose."""

    @staticmethod
    def forward(context: Any, rows: Tensor, function: Any, transpose: Any) -> Tensor:
        context.transpose = transpose
        return function(rows)

    @staticmethod
    def backward(context: Any, deltas: Tensor) -> tuple[Tensor, None, None]:
        return context.transpose(deltas), None, None


class _Chains:
    """The chains of all the positions of a batch, numbered through."""

    def __init__(self, inputs: Array, kind: torch.dtype) -> None:
        chains = inputs["chain"].reshape(len(inputs), -1).astype(np.int64)
        counts, self._area = chains.max(1) + 1, chains.shape[1]
        self._points = _Groups((chains + (counts.cumsum() - counts)[:, None]).ravel())
        self._chains = _Groups(np.arange(len(inputs)).repeat(counts))
        sizes = self._points.sizes[:, None]
        self._scales = torch.tensor(np.minimum(sizes**-0.5, 4 / sizes), dtype=kind, device=DEVICE)

    def pooled(self, active: Tensor, matrix: Tensor) -> Tensor:
        """Each point's pooled row, times a matrix. That is worked out once for a chain."""
        split, sums = chain_channels(len(matrix)), self._points.sum(active)
        means = self._chains.sum(sums)[:, split:-1] / self._area
        by_board = self._chains.spread(means @ matrix[split:-1] + matrix[-1])
        # Each new number of rows would have a CPU compile a new kernel for 16-bit floats.
        by_chain = (sums[:, :split] * self._scales).float() @ matrix[:split].float()
        return self._points.spread(by_chain.to(active.dtype) + by_board)
