"""The checkpoint of a network's fit: the network so far, with a note of the fit that it is from."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.learning.training_samples import TrainingSample
from haengma.records import Game
from haengma.source import FITTING, code_digest
from haengma.storage import Kind


class Checkpoint:
    """`earlier` is the metadata of the network that a fit starts from.

    A file at `path` must be that very network, and the checkpoint of this same fit.
    """

    def __init__(self, path: storage.PathLike | None, earlier: dict[str, Any]) -> None:
        self.path, self._earlier = None if path is None else storage.Claim(path), earlier
        saved = self.path and storage.read_checkpoint(self.path, Kind.NETWORK_CHECKPOINT)
        if saved and _fit_in(saved) != earlier:
            raise HaengmaError(
                f"{path} holds a fit that was cut off:"
                " give it as --start to carry on with it, or delete it to start afresh"
            )
        self._is_resumed = bool(saved)
        self._inputs = hashlib.sha256(code_digest(*FITTING, "learning").encode())

    def noting(self, samples: Iterable[TrainingSample]) -> Iterator[TrainingSample]:
        """Pass on the samples of the fit."""
        for sample in samples:
            label = sample.label
            numbers = [sample.to_move, sample.komi, label.win, label.lead]
            labels = np.concatenate([numbers, label.ownership, label.policy])
            self.note(sample)
            self._inputs.update(labels.tobytes())
            yield sample

    def note(self, game: Game | TrainingSample) -> None:
        """Count a game among the inputs of the fit."""
        self._inputs.update(f"{game.width}x{game.height}:{len(game.steps)}".encode())
        self._inputs.update(game.steps.tobytes())

    def steps_done(self, settings: dict[str, Any]) -> int:
        """How far this fit had got, once all its inputs are noted. For any other fit it is 0."""
        done, fit = self._earlier.get("steps"), settings | {"inputs": self._inputs.hexdigest()}
        if isinstance(done, int) and _is_checkpoint_of(self._earlier, fit):
            return min(max(done, 0), settings["steps"])
        if self._is_resumed:
            raise HaengmaError(
                f"{self.path} is from other samples or settings, or another version of Haengma:"
                " repeat those, or rename it to start a new fit from it"
            )
        return 0

    def about(self, settings: dict[str, Any], step: int) -> dict[str, Any]:
        """The metadata for the network as it is after this step."""
        progress = {"steps": step, "of_steps": settings["steps"]}
        return settings | progress | {"inputs": self._inputs.hexdigest()}


def checkpoint_beside(output: storage.PathLike) -> Path:
    """Where the commands keep it."""
    return Path(f"{output}.checkpoint")


def remove_checkpoint(path: Path, finished: dict[str, Any]) -> None:
    """Delete the file only if it is from the fit whose result has this metadata."""
    if storage.kind_at(path) == Kind.NETWORK_CHECKPOINT:
        claim = storage.Claim(path)
        if _is_checkpoint_of(_fit_in(storage.load(claim)), finished):
            claim.remove()


def _fit_in(file: storage.Contents) -> dict[str, Any]:
    return file.metadata.get("value") or file.metadata["model"]["correction"]


def _is_checkpoint_of(saved: dict[str, Any], fit: dict[str, Any]) -> bool:
    """They agree in all that both of them state."""
    planned = saved | {"steps": saved.get("of_steps")}
    agree = all(planned[name] == fit[name] for name in planned.keys() & fit.keys())
    return agree and "steps" in fit
