"""The patterns of a model or of a bare database, chosen by size, name or number, as rows."""

import difflib
import itertools
from collections.abc import Iterable, Iterator
from typing import Any, cast

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array
from haengma.naming import move_names, name_pattern
from haengma.patterns import PatternDatabase, opening_book
from haengma.patterns.rings import MIN_RADIUS
from haengma.patterns.shapes import PLAYED
from haengma.policy import MoveEvaluator
from haengma.study.weights.pattern_ranking import (
    supported_effects,
    supported_gammas,
    supported_rates,
)
from haengma.text import listed

_MOSTLY = 2 / 3
_SORTS = "played", "rate", "effect", "gamma"


class PatternList:
    """The patterns of a model or of a database, as the rows that `haengma patterns --json` gives.

    `model` is None for a database, and for a model that does not use its patterns.
    """

    def __init__(self, source: MoveEvaluator | PatternDatabase) -> None:
        self.database = source.patterns if isinstance(source, MoveEvaluator) else source
        is_weighed = isinstance(source, MoveEvaluator) and "pattern" in source.groups
        self.model = cast(MoveEvaluator, source) if is_weighed else None

    def row(self, index: int) -> dict[str, Any]:
        """The pattern that has this number, with its name, its weights and its counts."""
        if not self.database:
            raise HaengmaError("the file has no patterns")
        require_range("a pattern's number", index, 0, len(self.database) - 1)
        pattern, weight = self.database[index], self.model and self.model.pattern_weight(index)
        return {
            "index": index,
            "name": name_pattern(pattern),
            **{key: weight and getattr(weight, key) for key in ("effect", "effect_error", "gamma")},
            **{key: getattr(pattern, key) for key in ("radius", "played", "available", "later")},
            "diagram": str(pattern),
        }

    def top(
        self,
        count: int,
        sort: str = "played",
        radius: int | None = None,
        name: str | None = None,
        min_played: int = 0,
    ) -> list[dict[str, Any]]:
        """The first rows, of those that have a `radius` and a `name` and were played so often.

        They are sorted by `played`; or by the least `rate`, `effect` or `gamma` that the evidence
        supports, so that a rare pattern is not first by luck. Of nested patterns that are made by
        mostly the same moves, all but the first then come last.
        """
        require_range("the number of patterns", count, 0, 10**9)
        require_range("the number of times played", min_played, 0)
        order = np.argsort(-self._scores(sort), kind="stable")
        is_common = self.database.shapes.counts[:, PLAYED] >= min_played
        indices: Iterable[int] = order[(self._has_radius(radius) & is_common)[order]].tolist()
        if name is not None:
            wanted = _known_name(name)
            indices = (each for each in indices if name_pattern(self.database[each]) == wanted)
        if sort != "played":
            indices = _repeats_last(indices, cores_of(self.database))
        return list(map(self.row, itertools.islice(indices, count)))

    def _scores(self, sort: str) -> Array:
        if sort not in _SORTS:
            raise HaengmaError(f"patterns are sorted by one of {', '.join(_SORTS)}, not {sort!r}")
        if sort == "played" or not self.database:  # they are in that order, with whole boards last
            return np.zeros(len(self.database))
        if sort == "rate":
            return supported_rates(self.database)
        if not self.model:
            raise HaengmaError(f"the file has patterns but no {sort}s: fit them with `train`")
        return supported_gammas(self.model) if sort == "gamma" else supported_effects(self.model)

    def _has_radius(self, radius: int | None) -> Array:
        shapes = self.database.shapes
        whole_boards = np.full(len(shapes.boards), opening_book.RADIUS)
        radii = np.concatenate([shapes.rings + MIN_RADIUS - 1, whole_boards])
        return np.ones(len(radii), bool) if radius is None else radii == radius


def cores_of(database: PatternDatabase) -> Array:
    """By pattern: the smallest one inside it that is made by mostly the same moves, or itself."""
    shapes, cores = database.shapes, np.arange(len(database))
    played, inner = shapes.counts[:, PLAYED], shapes.inner - 1
    for rings in range(2, shapes.max_rings + 1):
        rows = np.flatnonzero((shapes.rings == rings) & (inner >= 0))
        rows = rows[played[rows] >= _MOSTLY * played[inner[rows]]]
        cores[rows] = cores[inner[rows]]
    return cores


def _repeats_last(indices: Iterable[int], cores: Array) -> Iterator[int]:
    seen, repeats = set(), []
    for index in indices:
        if cores[index] in seen:
            repeats.append(index)
        else:
            seen.add(cores[index])
            yield index
    yield from repeats


def _known_name(name: str) -> str:
    """A name as Haengma spells it. Capitals, hyphens, spaces and apostrophes do not matter."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    names = {plain(each): each for each in move_names()}
    if plain(name) in names:
        return names[plain(name)]
    if close := difflib.get_close_matches(plain(name), names, cutoff=0.7):
        hint = f"did you mean {listed((names[each] for each in close), 'or')}?"
    else:
        hint = f"the names are {', '.join(sorted(names.values()))}"
    raise HaengmaError(f"no move is called {name!r}: {hint}")
