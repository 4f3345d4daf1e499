"""A fit's checkpoint: its patterns, what it has settled, and the stage that it is in."""

from collections.abc import Callable
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.patterns import PatternDatabase
from haengma.patterns.database import pattern_contents, read_patterns
from haengma.policy.fitting.problem import Saver, State
from haengma.source import FITTING, code_digest
from haengma.storage import Kind


class Checkpoint:
    """Without a `path` it keeps nothing. A file that is there must be a fit's, to `resume`."""

    def __init__(self, path: storage.PathLike | None, resume: bool) -> None:
        self._path = None if path is None else storage.Claim.of(path)
        self._saved = self._path and storage.read_checkpoint(self._path, Kind.FIT_CHECKPOINT)
        if self._saved and not resume:
            raise HaengmaError(
                f"{path} holds a fit that was cut off:"
                " add --resume to carry on with it, or delete it to start afresh"
            )
        self._arrays: State = {}
        self._metadata: dict[str, Any] = {}

    def patterns(
        self, about: dict[str, Any], harvest: Callable[[], PatternDatabase]
    ) -> PatternDatabase:
        """The first thing to ask for. `about` says which fit this is."""
        code = code_digest(*FITTING) if self._path else ""
        if self._saved:
            _require_same_fit(self._saved, about, code)
        patterns = PatternDatabase(*read_patterns(self._saved)) if self._saved else harvest()
        if self._path:
            self._arrays, self._metadata = pattern_contents(patterns)
        self._metadata |= {"fit_of": dict(about), "haengma_code": code}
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


def _require_same_fit(saved: storage.Contents, about: dict[str, Any], code: str) -> None:
    earlier = saved.value("fit_of", dict)
    changed = {name for name in (*earlier, *about) if earlier.get(name) != about.get(name)}
    if "haengma" in changed or saved.metadata.get("haengma_code", code) != code:
        cause = "is from another version of Haengma: go back to that"
    elif changed == {"code"}:
        cause = "is from before the code of your feature groups changed: go back to that code"
    elif changed:
        cause = "is from other games or settings: repeat those"
    else:
        return
    raise HaengmaError(f"{saved.path} {cause}, or delete it to start afresh")
