"""How a feature group is declared: once, with its name, its levels and its kernel."""

import functools
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from haengma.features.scene import Scene
from haengma.kernels import Array, callback
from haengma.rules.state import BoardState

NONE = 0  # the level of a move that has no feature of a group

Marker = Callable[[BoardState, Scene, Array, Array], None]

_COMPILE_LOCK = threading.Lock()


@dataclass(frozen=True, eq=False)
class FeatureGroup:
    """Features that exclude each other: a move has one of the group's `levels`, or none.

    `levels` maps each level's name to a sentence about it. A move takes the first that applies.
    """

    name: str
    levels: Mapping[str, str]
    _marker: Marker = field(repr=False)

    @property
    def description(self) -> str:
        """What the group is about, in one sentence."""
        return (self._marker.__doc__ or "").splitlines()[0]

    def _address(self) -> int:
        """Where the compiled kernel is. A group that no model uses is never compiled."""
        with _COMPILE_LOCK:
            return _compiled(self._marker).address


def feature_group(name: str, levels: Mapping[str, str]) -> Callable[[Marker], FeatureGroup]:
    """Declare a group by decorating its kernel, `mark(board, scene, points, levels)`.

    The kernel sets `levels[i]` for the move on `points[i]`, counting levels from 1. It may leave
    any at NONE. `levels` has one more place, at the end, which is the pass's.
    """
    return lambda marker: FeatureGroup(name, levels, marker)


@functools.cache
def _compiled(marker: Marker) -> Any:
    points, levels = np.zeros(0, np.uint16), np.zeros(0, np.int32)
    return callback(marker, BoardState.blank(), Scene.blank(), points, levels)
