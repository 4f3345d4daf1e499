"""The network of `network/value_net.py` in PyTorch, which works out its gradient by itself.

To try another architecture, change `outputs_of`. The kernels need to follow only once it has won.
"""

from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from haengma.kernels import Array, kernel
from haengma.learning.device import DEVICE, FAST_FLOAT
from haengma.learning.network.dataset import Examples
from haengma.learning.network.loss import Loss, add_loss
from haengma.network.encoding import KINDS, OFF_BOARD
from haengma.network.layers import SQUARE, STEPS, chain_channels
from haengma.network.outputs import OUTPUTS
from haengma.network.value_net import FIRST_DETAIL, FIRST_PLACE, FIRST_TACTIC, INPUT_ROWS, UNSAFE

_STEPS = STEPS.tolist()
_IN_READING_ORDER = np.lexsort(STEPS.T).tolist()  # the taps, as a 3x3 filter has them
_ALIGNMENT = 8  # a product is far quicker on a GPU if its sides are multiples of this
CHAINS_STEP = 32  # for each new number of chains, PyTorch may compile anew
# A GPU is quick at products with a matrix of 0s and 1s. A CPU is quicker by index.
POOLS_BY_PRODUCTS = DEVICE.type == "cuda"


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
            outputs = outputs_of([each.to(FAST_FLOAT) for each in parameters], *tensors_of(inputs))
            values = outputs.detach().cpu().numpy().reshape(len(inputs), -1)
            deltas = np.zeros_like(values)
            _add_losses(part, values, loss, deltas)
            outputs.backward(torch.from_numpy(deltas).to(outputs).view_as(outputs))
        return [cast(Tensor, each.grad).cpu().numpy() for each in parameters]


@kernel
def _add_losses(examples: Examples, outputs: Array, loss: Loss, deltas: Array) -> None:
    for number in range(len(outputs)):
        add_loss(examples, number, outputs[number], loss, deltas[number])


def tensors_of(inputs: Array) -> tuple[dict[str, Tensor], int]:
    """Each field of some `PointInput`s, and a number that is higher than that of any chain."""
    fields = {name: inputs[name].astype(np.int16) for name in inputs.dtype.names or ()}
    chains = (int(fields["chain"].max()) // CHAINS_STEP + 1) * CHAINS_STEP
    return {name: torch.from_numpy(each).to(DEVICE) for name, each in fields.items()}, chains


def outputs_of(matrices: Sequence[Tensor], inputs: Mapping[str, Tensor], chains: int) -> Tensor:
    """The outputs by position and point. The `inputs` are by position, row and column.

    A first matrix with more than INPUT_ROWS has rows for the hints.
    """
    first, *layers, last = matrices
    channels, pooling = first.shape[1], _Pooling(inputs["chain"].flatten(1), chains, first.dtype)

    def layer(stream: Tensor, matrix: Tensor) -> Tensor:
        active, square = stream.relu(), matrix[: SQUARE * channels].view(SQUARE, channels, channels)
        filters = torch.stack([square[tap] for tap in _IN_READING_ORDER])
        filters = filters.view(3, 3, channels, channels).permute(3, 2, 0, 1)
        planes = active.view(*inputs["kind"].shape, channels).permute(0, 3, 1, 2)
        near = functional.conv2d(
            planes, filters.contiguous(memory_format=torch.channels_last), padding=1
        )
        return pooling.pooled(active, matrix[-channels:]) + near.permute(0, 2, 3, 1).flatten(1, 2)

    stream = _embedded(inputs, first)
    for inner, outer in zip(layers[::2], layers[1::2], strict=True):
        stream = stream + layer(layer(stream, inner), outer)
    active, last = stream.relu(), last[:, : OUTPUTS + -OUTPUTS % _ALIGNMENT]
    outputs = (active @ last[:channels]).float() + pooling.pooled(active, last[channels:]).float()
    return outputs[..., :OUTPUTS]


def _embedded(inputs: Mapping[str, Tensor], first: Tensor) -> Tensor:
    """By position and point, the sum of its rows of the first matrix."""
    count, height, width = inputs["kind"].shape
    kinds = functional.pad(inputs["kind"].long(), (1, 1, 1, 1), value=OFF_BOARD)
    rows = [
        tap * KINDS + kinds[:, 1 + up : 1 + up + height, 1 + across : 1 + across + width]
        for tap, (across, up) in enumerate(_STEPS)
    ]
    starts = {"detail": FIRST_DETAIL, "tactics": FIRST_TACTIC, "place": FIRST_PLACE}
    starts |= {"safety": UNSAFE} | ({"hint": INPUT_ROWS} if len(first) > INPUT_ROWS else {})
    rows += [start + inputs[name].long() for name, start in starts.items()]
    first = functional.pad(first, (0, 0, 0, -len(first) % _ALIGNMENT))
    one_hot = first.new_zeros(count, height * width, len(first))
    return one_hot.scatter_(2, torch.stack(rows, -1).flatten(1, 2), 1) @ first


class _Pooling:
    """The chains of a batch. `chain` is each point's, by position."""

    def __init__(self, chain: Tensor, chains: int, kind: torch.dtype) -> None:
        is_member = chain[..., None] == torch.arange(chains, device=chain.device)
        sizes = is_member.sum(1)[..., None].clamp(min=1)
        self._scales = torch.minimum(sizes**-0.5, 4 / sizes).to(kind)
        self._members = is_member.to(kind)  # by position, point and chain
        first_chains = chains * torch.arange(len(chain), device=chain.device)
        self._numbers = (first_chains[:, None] + chain).flatten()  # through the whole batch

    def pooled(self, active: Tensor, matrix: Tensor) -> Tensor:
        """Each point's pooled row, times a matrix. That is worked out once for a chain."""
        split, sums = chain_channels(len(matrix)), self._sum(active)
        means = sums.sum(1, keepdim=True)[..., split:-1] / active.shape[1]
        by_board = means @ matrix[split:-1] + matrix[-1]
        return self._spread((sums[..., :split] * self._scales) @ matrix[:split] + by_board)

    def _sum(self, by_point: Tensor) -> Tensor:
        if POOLS_BY_PRODUCTS:
            return self._members.mT @ by_point
        sums = torch.zeros(self._scales.numel(), by_point.shape[2], device=by_point.device)
        sums.index_add_(0, self._numbers, by_point.flatten(0, 1).float())
        return sums.unflatten(0, (len(by_point), -1)).to(by_point.dtype)

    def _spread(self, by_chain: Tensor) -> Tensor:
        if POOLS_BY_PRODUCTS:
            return self._members @ by_chain
        by_point = by_chain.flatten(0, 1).float().index_select(0, self._numbers)
        return by_point.unflatten(0, (len(by_chain), -1)).to(by_chain.dtype)
