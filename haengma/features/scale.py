"""Scales: things that are measured at every point, and the grades that they are cut into.

A *plane builder* is a kernel that fills some planes of the feature context. It runs once for a
position, and only for a model that reads one of those planes.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from haengma.features.context import FeatureContext, PatternLookup
from haengma.kernels import Array, callback
from haengma.patterns.hashtable import empty_table
from haengma.rules.state import BoardState

NOTHING = 255  # in a plane: there is nothing to measure
VALUES = 256


@dataclass(frozen=True, eq=False)
class PlaneBuilder:
    """A kernel `build(board, context, lookup)`, and the builders that must run before it."""

    function: Callable[[BoardState, FeatureContext, PatternLookup], None]
    needs: tuple["PlaneBuilder", ...]

    @functools.cached_property
    def compiled(self) -> Any:
        """The callback."""
        lookup = PatternLookup(empty_table(0), np.zeros(0, np.uint32), False)
        return callback(self.function, BoardState.blank(), FeatureContext.blank(), lookup)


def plane_builder(
    *needs: PlaneBuilder,
) -> Callable[[Callable[[BoardState, FeatureContext, PatternLookup], None]], PlaneBuilder]:
    """Declare a plane builder by decorating its kernel."""
    return lambda function: PlaneBuilder(function, needs)


def in_order(builders: Iterable[PlaneBuilder]) -> list[PlaneBuilder]:
    """These and all that they need, each once, and after its needs."""
    chains = ([*in_order(each.needs), each] for each in builders)
    return list(dict.fromkeys(each for chain in chains for each in chain))


@dataclass(frozen=True, eq=False)
class Scale:
    """A plane's values in grades. Each begins at its floor, and has a name and a sentence."""

    name: str
    builder: PlaneBuilder
    plane: int
    floors: tuple[int, ...]
    names: tuple[str, ...]
    sentences: tuple[str, ...]

    @property
    def grades(self) -> Array:
        """The grade of each value."""
        return np.maximum(np.searchsorted(self.floors, np.arange(VALUES), side="right") - 1, 0)


@dataclass(frozen=True)
class Measure:
    """A plane, and how to speak of it. `phrase` has a `{}` for the value, and `[one|many]`.

    If the plane can hold NOTHING, `otherwise` is the sentence for that. `at_zero` is one for 0.
    """

    name: str
    builder: PlaneBuilder
    plane: int
    phrase: str = "{}"
    otherwise: str | None = None
    at_zero: str | None = None

    def by(self, *floors: int) -> Scale:
        """Grades that are ranges of numbers: `by(1, 2, 4)` gives `1`, `2-3` and `4+`."""
        names = [
            f"{low}" if high == low + 1 else f"{low}-{high - 1}"
            for low, high in itertools.pairwise(floors)
        ]
        return self.worded(dict(zip(floors, [*names, f"{floors[-1]}+"], strict=True)))

    def worded(self, words: Mapping[int, str]) -> Scale:
        """Grades that have a word each, by their floors."""
        grades = [(floor, word, self._sentence(word)) for floor, word in words.items()]
        if self.otherwise:
            grades.append((NOTHING, "none", self.otherwise))
        return Scale(self.name, self.builder, self.plane, *zip(*grades, strict=True))

    def kinds(self, sentences: Mapping[str, str]) -> Scale:
        """A grade for each value from 0, with its name and sentence."""
        floors, names = tuple(range(len(sentences))), tuple(sentences)
        return Scale(self.name, self.builder, self.plane, floors, names, (*sentences.values(),))

    def _sentence(self, word: str) -> str:
        if word == "0" and self.at_zero:
            return self.at_zero
        form = r"\1" if word == "1" else r"\2"
        return re.sub(r"\[(\w+)\|(\w+)\]", form, self.phrase).format(word)


def percent_ranges(ends: Sequence[float]) -> list[str]:
    """Words for the ranges between some shares, such as `25-50%`."""
    percents = [f"{100 * end:.0f}" if end >= 0.1 else f"{100 * end:.2g}" for end in ends]
    return [f"{low}-{high}%" for low, high in itertools.pairwise(percents)]
