"""A fit's checkpoint: its patterns, what it has settled, and the stage that it is in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.patterns import PatternDatabase
from haengma.patterns.database import pattern_contents, read_patterns
from haengma.policy.fitting.problem import Saver, State


class Checkpoint:
    """Without a `path` it keeps nothing. With `resume`, the file is read at once if it exists."""

    def __init__(self, path: storage.PathLike | None, resume: bool) -> None:
        self._path = path
        self._saved = storage.load(path) if resume and path and Path(path).exists() else None
        self._arrays: State = {}
        self._metadata: dict[str, Any] = {}

    def patterns(
        self, about: dict[str, Any], harvest: Callable[[], PatternDatabase]
    ) -> PatternDatabase:
        """The first thing to ask for. `about` says which fit this is."""
        if self._saved and self._saved.value("fit_of", dict) != about:
            raise HaengmaError(
                f"{self._path} is from other games or settings: repeat those, or start afresh"
            )
        patterns = PatternDatabase(*read_patterns(self._saved)) if self._saved else harvest()
        if self._path:
            self._arrays, self._metadata = pattern_contents(patterns)
        self._metadata["fit_of"] = dict(about)
        if not self._saved:
            self._write({})
        return patterns

    def decision(self, name: str, decide: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """Something that takes a while to settle, in a form that JSON can hold."""
        saved = self._saved if self._saved and name in self._saved.metadata else None
        self._metadata[name] = saved.value(name, dict) if saved else decide()
        if not saved:
            self._write({})
        return self._metadata[name]

    def stage(
        self, name: str, first: State, run: Callable[[State, Saver], State], like: State
    ) -> State:
        """Run a stage from where it was saved, or else from `first`. Its result is kept too.

        The result's arrays have the names and the forms of those in `like`.
        """

        def save(state: State) -> None:
            self._write({f"{name}.state.{key}": array for key, array in state.items()})

        restored = self._restored(f"{name}.result.", like)
        result = restored or run(self._restored(f"{name}.state.", first) or first, save)
        self._arrays |= {f"{name}.result.{key}": array for key, array in result.items()}
        if not restored:
            self._write({})
        return result

    def _restored(self, prefix: str, like: State) -> State:
        file = self._saved
        if not file or not any(name.startswith(prefix) for name in file.arrays):
            return {}
        state = {
            key: file.array(prefix + key, array.dtype.type, *array.shape)
            for key, array in like.items()
        }
        file.require(all(np.isfinite(each).all() for each in state.values()), "a number is missing")
        return state

    def _write(self, state: State) -> None:
        if self._path:
            storage.save(self._path, self._arrays | state, self._metadata)
