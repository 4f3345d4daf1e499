"""One of KataGo's networks, read from its file and run by PyTorch on many positions at once.

That labels several times as fast as KataGo's own program does on a CPU, and it uses any GPU. Only
format 8 is read, which is that of the g170 networks. The file is a list of layers. Each is a name
and some sizes as words, and then its numbers as raw floats behind the mark `@BIN@`.
"""

import gzip
import math
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from haengma.errors import HaengmaError
from haengma.learning.device import DEVICE, FAST_FLOAT
from haengma.storage import PathLike

Layer = Callable[[Tensor], Tensor]

_FORMAT = "8"
_WORD, _MARK = re.compile(rb"\s*(\S+)"), re.compile(rb"\s*@BIN@")
_POINTS_PER_UNIT = 20  # of the lead


class KataGoOutputs(NamedTuple):
    """What the network says of a batch of positions, each from its mover's side."""

    win: Tensor
    margin: Tensor  # the lead after komi
    ownership: Tensor
    logits: Tensor  # of each point, and then of the pass


class _Reader:
    """Takes the file's layers in order, and makes a function of each."""

    def __init__(self, data: bytes) -> None:
        self._data, self._place = data, 0

    def words(self, count: int) -> list[str]:
        return [self._match(_WORD)[1].decode() for _ in range(count)]

    def floats(self, *shape: int) -> Tensor:
        self._match(_MARK)
        values = np.frombuffer(self._data, "<f4", math.prod(shape), self._place)
        self._place += values.nbytes
        return torch.tensor(values, device=DEVICE).reshape(shape)

    def filters(self) -> Tensor:
        return self.floats(*map(int, self.words(7)[1:5])).permute(3, 2, 0, 1)

    def matrix(self) -> Tensor:
        return self.floats(*map(int, self.words(3)[1:]))

    def dense(self) -> Layer:
        matrix, bias = self.matrix(), self.floats(int(self.words(2)[1]))
        return lambda rows: rows @ matrix + bias

    def normalisation(self) -> tuple[Tensor, Tensor]:
        """A batch normalisation as a scale and a bias. The ReLU that follows it is only a name."""
        _, channels, epsilon, has_scale, has_bias = self.words(5)
        mean, variance = self.floats(int(channels)), self.floats(int(channels))
        scale = self.floats(int(channels)) if int(has_scale) else torch.ones_like(mean)
        bias = self.floats(int(channels)) if int(has_bias) else torch.zeros_like(mean)
        self.words(1)
        scale = scale / torch.sqrt(variance + float(epsilon))
        return scale, bias - mean * scale

    def activation(self) -> Layer:
        scale, bias = (each[:, None, None].to(FAST_FLOAT) for each in self.normalisation())
        return lambda planes: torch.addcmul(bias, planes, scale).relu_()

    def activated(self, filters: Tensor) -> Layer:
        """A convolution, with the normalisation that comes next folded into it."""
        scale, bias = self.normalisation()
        convolve = _convolution(filters * scale[:, None, None, None], bias.to(FAST_FLOAT))
        return lambda planes: convolve(planes).relu_()

    def block(self) -> Layer:
        kind, activate, filters = self.words(2)[0], self.activation(), self.filters()
        if kind == "ordinary_block":
            first, second = self.activated(filters), _convolution(self.filters())
            return lambda trunk: second(first(activate(trunk))).add_(trunk)
        pooling, second = self.pooling(filters), _convolution(self.filters())
        return lambda trunk: second(pooling(activate(trunk))[0]).add_(trunk)

    def pooling(self, filters: Tensor) -> Callable[[Tensor], tuple[Tensor, Tensor]]:
        """A convolution with a bias from the whole board. It also gives what was pooled."""
        local, wide = _convolution(filters), self.activated(self.filters())
        matrix, activate = self.matrix(), self.activation()

        def run(planes: Tensor) -> tuple[Tensor, Tensor]:
            spread = wide(planes)
            mean, most = spread.mean((2, 3)).float(), spread.amax((2, 3)).float()
            pooled = torch.cat([mean, mean * _size_of(planes), most], 1)
            return activate(local(planes).add_(_on_every_point(pooled @ matrix))), pooled

        return run

    def _match(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        if not (found := pattern.match(self._data, self._place)):
            raise ValueError
        self._place = found.end()
        return found


class KataGoNetwork:
    """Call it on the inputs that `katago_inputs.py` makes. `name` is the one in its file."""

    def __init__(self, path: PathLike) -> None:
        try:
            self._read(_Reader(gzip.decompress(Path(path).read_bytes())))
        except (ValueError, EOFError, gzip.BadGzipFile, zlib.error):
            raise HaengmaError(
                f"{path} is not a whole KataGo network of format {_FORMAT}, such as g170e-b10c128:"
                " if it is a newer one and not damaged, give KataGo's command as the teacher"
            ) from None
        except OSError as error:
            raise HaengmaError(f"cannot read {path}: {error.strerror}") from None

    def _read(self, file: _Reader) -> None:
        self.name, version, _, _, _, blocks, *_ = file.words(11)
        if version != _FORMAT:
            raise ValueError
        self._first, self._from_globals = _convolution(file.filters()), file.matrix()
        self._trunk = [*(file.block() for _ in range(int(blocks))), file.activation()]
        file.words(1)
        self._policy = file.pooling(file.filters())
        self._to_moves, self._to_pass = _convolution(file.filters()), file.matrix()
        file.words(1)
        self._value, self._hidden = file.activated(file.filters()), file.dense()
        file.words(1)
        self._to_results, self._to_scores = file.dense(), file.dense()
        self._to_ownership = _convolution(file.filters())

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def __call__(self, planes: Tensor, globals_: Tensor) -> KataGoOutputs:
        """`planes` are by position, row, column and feature."""
        trunk = self._first(planes.to(FAST_FLOAT).permute(0, 3, 1, 2))
        trunk += _on_every_point(globals_ @ self._from_globals)
        for layer in self._trunk:
            trunk = layer(trunk)
        policy, pooled = self._policy(trunk)
        logits = torch.cat([self._to_moves(policy).flatten(1), pooled @ self._to_pass], 1)
        value, size = self._value(trunk), _size_of(trunk)
        mean = value.float().mean((2, 3))
        hidden = self._hidden(torch.cat([mean, mean * size, mean * (size**2 - 0.1)], 1)).relu()
        win = self._to_results(hidden)[:, :2].softmax(1)[:, 0]
        ownership = self._to_ownership(value).flatten(1).float().tanh()
        return KataGoOutputs(
            win, _POINTS_PER_UNIT * self._to_scores(hidden)[:, 2], ownership, logits
        )


def _convolution(filters: Tensor, bias: Tensor | None = None) -> Layer:
    filters = filters.to(FAST_FLOAT, memory_format=torch.channels_last)
    return lambda planes: functional.conv2d(planes, filters, bias, padding=filters.shape[2] // 2)


def _on_every_point(rows: Tensor) -> Tensor:
    return rows[:, :, None, None].to(FAST_FLOAT)


def _size_of(planes: Tensor) -> float:
    """The board's side, as KataGo scales it."""
    return (math.sqrt(planes.shape[2] * planes.shape[3]) - 14) / 10
