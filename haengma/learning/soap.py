"""SOAP (Vyas and others, 2024): Adam, in the axes along which a matrix's gradients vary.

A layer's inputs are far from independent, which Adam alone does not see. For a network this small,
finding the axes costs next to nothing beside the gradients themselves.
"""

import numpy as np

from haengma.kernels import Array

_MOMENTUM, _MEMORY = 0.95, 0.99
_STEPS_BETWEEN_TURNS = 40
_TINY = 1e-12


class Soap:
    """The optimiser of one matrix."""

    def __init__(self, rows: int, columns: int) -> None:
        self._steps = 0
        self._mean = np.zeros((rows, columns), np.float32)
        self._squares = np.zeros((rows, columns), np.float32)  # along the axes
        self._spreads = [np.zeros((side, side), np.float32) for side in (rows, columns)]
        self._axes = [np.eye(side, dtype=np.float32) for side in (rows, columns)]

    def direction(self, gradient: Array) -> Array:
        """Take in a gradient. Returns the step to subtract, in which no number is much above 1."""
        for spread, factor in zip(self._spreads, (gradient, gradient.T), strict=True):
            spread += (1 - _MEMORY) * (factor @ factor.T - spread)
        if self._steps % _STEPS_BETWEEN_TURNS == 0:
            self._turn()
        self._steps += 1
        left, right = self._axes
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._squares += (1 - _MEMORY) * ((left.T @ gradient @ right) ** 2 - self._squares)
        mean = left.T @ self._mean @ right / (1 - _MOMENTUM**self._steps)
        squares = self._squares / (1 - _MEMORY**self._steps)
        return left @ (mean / np.sqrt(squares + _TINY)) @ right.T

    def _turn(self) -> None:
        """Find the axes anew, and carry the mean squares over to them."""
        new = [np.linalg.eigh(spread)[1] for spread in self._spreads]
        left, right = ((axes.T @ old) ** 2 for axes, old in zip(new, self._axes, strict=True))
        self._squares, self._axes = left @ self._squares @ right.T, new
