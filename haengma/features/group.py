"""How a feature group is declared: once, with its name, its levels, and how a move gets one.

A *marked* group has a kernel that sets the levels. A *crossed* group has a level for every
combination of grades on some scales, and needs no kernel of its own.
"""

import functools
import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from haengma.features.context import FeatureContext
from haengma.features.scale import Scale
from haengma.kernels import Array, callback
from haengma.rules.state import BoardState

NONE = 0  # the level of a move that has no feature of a group
MAX_SCALES = 3

Marker = Callable[[BoardState, FeatureContext, Array, Array], None]

COMPILE_LOCK = threading.RLock()


class Levels(Mapping[str, str]):
    """Names and sentences that `describe(index)` makes when they are needed.

    A model file keeps the `signature`, to notice if the levels have come to mean something else.
    """

    def __init__(
        self, count: int, describe: Callable[[int], tuple[str, str]], signature: list[Any]
    ) -> None:
        self._count, self.describe, self.signature = count, describe, signature

    @classmethod
    def listed(cls, sentences: Mapping[str, str]) -> "Levels":
        """Levels that are few enough to write down."""
        return cls(len(sentences), list(sentences.items()).__getitem__, list(sentences))

    @functools.cached_property
    def _sentences(self) -> dict[str, str]:
        return dict(map(self.describe, range(self._count)))

    def __getitem__(self, name: str) -> str:
        return self._sentences[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sentences)

    def __len__(self) -> int:
        return self._count


@dataclass(frozen=True, eq=False)
class FeatureGroup:
    """Features that exclude each other: a move has one of the group's `levels`, or none.

    `levels` maps each level's name to a sentence about it. A move takes the first that applies.
    `scales`, `compile` and `code` are not part of the API. `code()` is the digest of a user's code.
    """

    name: str
    description: str
    levels: Levels = field(repr=False)
    scales: Sequence[Scale] = field(default=(), repr=False)
    compile: Callable[[], Any] | None = field(default=None, repr=False)
    code: Callable[[], str | None] = field(default=lambda: None, repr=False)


def kernel_address(group: FeatureGroup) -> int:
    """Where a group's kernel is, or 0. A group that no model uses is never compiled."""
    with COMPILE_LOCK:
        return group.compile().address if group.compile else 0


def marked_group(name: str, levels: Mapping[str, str]) -> Callable[[Marker], FeatureGroup]:
    """Declare a group by decorating its kernel, `mark(board, context, points, levels)`.

    The kernel sets `levels[i]` for the move on `points[i]`, counting levels from 1. It may leave
    any at NONE. `levels` has one more place, at the end, which is the pass's.
    """

    def declare(marker: Marker) -> FeatureGroup:
        described = levels if isinstance(levels, Levels) else Levels.listed(levels)
        compile_it = functools.cache(lambda: callback(marker, *marker_examples()))
        return FeatureGroup(name, summary_of(marker), described, compile=compile_it)

    return declare


def crossed_group(name: str, description: str, *scales: Scale) -> FeatureGroup:
    """A group with a level for each combination of grades. Every move but the pass has one."""
    shape = [len(scale.names) for scale in scales]

    def describe(index: int) -> tuple[str, str]:
        grades = list(zip(scales, np.unravel_index(index, shape), strict=True))
        return (
            "/".join(scale.names[grade] for scale, grade in grades),
            "; ".join(dict.fromkeys(scale.sentences[grade] for scale, grade in grades)),
        )

    levels = Levels(math.prod(shape), describe, [list(scale.names) for scale in scales])
    return FeatureGroup(name, description, levels, scales)


def marker_examples() -> tuple[Any, ...]:
    """Arguments of the types that a marker takes."""
    return BoardState.blank(), FeatureContext.blank(), np.zeros(0, np.uint16), np.zeros(0, np.int32)


def summary_of(function: Callable[..., Any]) -> str:
    """The first line of a docstring."""
    return (function.__doc__ or "").strip().partition("\n")[0]
