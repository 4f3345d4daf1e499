"""SOAP (Vyas and others, 2024): Adam, in the axes along which a matrix's gradients vary.

A layer's inputs are far from independent, which Adam alone does not see. A layer's matrix is taken
as a tensor, by tap, input channel and output channel, so that each set of axes is small.
"""

from collections.abc import Iterable
from types import ModuleType

from haengma.kernels import Array

_MOMENTUM, _MEMORY = 0.95, 0.99
_TINY = 1e-12


class Soap:
    """The optimiser of one matrix. Its arrays are those of a `library`: NumPy, or PyTorch."""

    def __init__(self, matrix: Array, library: ModuleType, steps_between_turns: int) -> None:
        rows, columns = matrix.shape
        shape = (rows, columns) if rows % columns else (rows // columns, columns, columns)
        like = {"dtype": matrix.dtype, "device": matrix.device}
        self._library, self._steps, self._steps_between_turns = library, 0, steps_between_turns
        self._mean = library.zeros(shape, **like)
        self._squares = library.zeros(shape, **like)  # along the axes
        self._spreads = [library.zeros((side, side), **like) for side in shape]
        self._axes = [library.eye(side, **like) for side in shape]

    def direction(self, matrix_gradient: Array) -> Array:
        """Take in a gradient. Returns the step to subtract, in which no number is much above 1."""
        gradient = matrix_gradient.reshape(self._mean.shape)
        for side, spread in enumerate(self._spreads):
            factor = self._library.moveaxis(gradient, side, 0).reshape(len(spread), -1)
            spread += (1 - _MEMORY) * (factor @ factor.T - spread)
        if self._steps % self._steps_between_turns == 0:
            self._turn()
        self._steps += 1
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._squares += (1 - _MEMORY) * (_rotated(gradient, self._axes) ** 2 - self._squares)
        mean = _rotated(self._mean, self._axes) / (1 - _MOMENTUM**self._steps)
        squares = self._squares / (1 - _MEMORY**self._steps)
        step = _rotated(mean / (squares + _TINY) ** 0.5, (axes.T for axes in self._axes))
        return step.reshape(matrix_gradient.shape)

    def _turn(self) -> None:
        """Find the axes anew, and carry the mean squares over to them."""
        new = [self._eigenvectors(spread) for spread in self._spreads]
        shares = [(old.T @ axes) ** 2 for old, axes in zip(self._axes, new, strict=True)]
        self._squares, self._axes = _rotated(self._squares, shares), new

    def _eigenvectors(self, spread: Array) -> Array:
        """In single precision, a GPU may fail to find them."""
        library = self._library
        vectors = library.linalg.eigh(library.asarray(spread, dtype=library.float64))[1]
        return library.asarray(vectors, dtype=spread.dtype)


def _rotated(tensor: Array, rotations: Iterable[Array]) -> Array:
    """Multiply each side by its matrix. Each product moves the first side to the end."""
    result = tensor
    for rotation in rotations:
        result = result.reshape(len(rotation), -1).T @ rotation
    return result.reshape(tensor.shape)
