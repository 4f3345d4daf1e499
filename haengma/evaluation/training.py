"""From games to a model: split, harvest, fit, and score on the games that were held out."""

import dataclasses
import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from haengma import __version__, storage
from haengma.errors import HaengmaError, require_range
from haengma.evaluation import mm
from haengma.evaluation.evaluator import Fitted, MoveEvaluator, read_gammas
from haengma.evaluation.metrics import Scores
from haengma.features.catalogue import PRESETS
from haengma.features.extractor import Extractor
from haengma.parallel import Workers
from haengma.patterns import PatternDatabase
from haengma.records import Game
from haengma.records.corpus import Corpus


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe:
    """What to fit.

    `radius` and `min_count` are for the harvest; by default they follow the preset and the number
    of moves. A share `held_out` of the games, drawn by `seed`, is kept back to score the model.
    With `player`, only that player's moves are learnt from.
    """

    preset: str = "coulom"
    radius: int | None = None
    min_count: int | None = None
    held_out: float = 0.05
    seed: int = 0
    player: str | None = None

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise HaengmaError(f"the preset is one of {', '.join(PRESETS)}, not {self.preset!r}")
        PatternDatabase._check_settings(self._radius(), self.min_count)
        if self._radius() > (largest := PRESETS[self.preset].max_radius):
            raise HaengmaError(f"the preset {self.preset} uses patterns up to radius {largest}")
        require_range("the held-out share", self.held_out, 0, 0.9)

    def _radius(self) -> int:
        return PRESETS[self.preset].radius if self.radius is None else self.radius


def train(
    games: Iterable[Game],
    recipe: Recipe | None = None,
    *,
    patterns: PatternDatabase | None = None,
    workers: Workers | None = None,
    checkpoint: storage.PathLike | None = None,
    resume: bool = False,
) -> MoveEvaluator:
    """Fit a move evaluator, after harvesting its patterns unless they are given.

    The file `checkpoint` is rewritten after the harvest and after each round. With `resume`, the
    fit carries on from it if it exists, to the same result. Delete it once the model is saved.
    """
    recipe, workers = recipe or Recipe(), workers or Workers()
    if patterns is not None and recipe.min_count is not None:
        raise HaengmaError("a minimum count is for a harvest, and these patterns are harvested")
    saved = (
        storage.load(checkpoint) if resume and checkpoint and Path(checkpoint).exists() else None
    )
    training, held_out = _split(games, recipe)
    training.require_stones("train on")
    about = {
        "haengma": __version__,
        **dataclasses.asdict(recipe),
        "data": training.describe(),
        "given_patterns": None if patterns is None else patterns.metadata,
    }

    if saved:
        extractor, state = _resume(saved, about, recipe)
    else:
        if patterns is None:
            patterns = PatternDatabase._harvest(
                training, recipe._radius(), recipe.min_count, workers
            )
        largest = recipe.radius or PRESETS[recipe.preset].max_radius
        extractor = _extractor_for(recipe, patterns._up_to(largest))
        state = mm.State(np.ones(extractor.offsets[-1]))

    def save_checkpoint(state: mm.State) -> None:
        if checkpoint:
            arrays, metadata = extractor.patterns._to_contents()
            metadata |= {"fit_of": about, "rounds": state.rounds, "posterior": state.log_posterior}
            origin = state.gammas if state.origin is None else state.origin
            storage.save(checkpoint, arrays | {"gammas": state.gammas, "origin": origin}, metadata)

    save_checkpoint(state)
    state, census = mm.fit(training, extractor, state, workers, save_checkpoint)

    errors = mm.standard_errors(state.gammas, census)
    counts = (census.played.astype(np.int64), census.available.astype(np.int64))
    about |= {"rounds": state.rounds, "scores": None}
    model = MoveEvaluator(extractor, Fitted(state.gammas, errors, *counts), about)
    if held_out.stones:
        scores = Scores._from_sums(held_out.games, model._sum_scores(held_out, workers))
        model.metadata["scores"] = dataclasses.asdict(scores)
    return model


def _extractor_for(recipe: Recipe, patterns: PatternDatabase) -> Extractor:
    return Extractor([group.name for group in PRESETS[recipe.preset].groups], patterns)


def _split(games: Iterable[Game], recipe: Recipe) -> tuple[Corpus, Corpus]:
    """The games to fit and those held out. A game's moves decide, so its copies go with it.

    The first game is always fitted, and a small archive holds out its last if no other was drawn.
    """
    training, held_out = Corpus(player=recipe.player), Corpus(player=recipe.player)
    first = last = None
    for game in games:
        fingerprint = game._fingerprint()
        first = fingerprint if first is None else first
        if fingerprint == first:
            training.add(game)
        elif _draw(fingerprint, recipe.seed) < recipe.held_out:
            held_out.add(game)
        else:
            if last:
                training.add(last)
            last = game
    training.flush()
    if last:
        is_needed = recipe.held_out > 0 and not held_out.games and training.stones
        (held_out if is_needed else training).add(last)
    training.flush()
    held_out.flush()
    return training, held_out


def _draw(fingerprint: int, seed: int) -> float:
    """A number from 0 to 1 that is random, but always the same for a game and a seed."""
    digest = hashlib.sha256(f"{seed} {fingerprint}".encode()).digest()
    return int.from_bytes(digest[:6]) / 2**48


def _resume(
    file: storage.Contents, about: dict[str, Any], recipe: Recipe
) -> tuple[Extractor, mm.State]:
    if file.value("fit_of", dict) != about:
        raise HaengmaError(
            f"{file.path} is from other games or settings: repeat those, or start afresh"
        )
    extractor = _extractor_for(recipe, PatternDatabase._from_contents(file))
    gammas, origin = (read_gammas(file, name, extractor) for name in ("gammas", "origin"))
    rounds, log_posterior = file.value("rounds", int), file.value("posterior", float)
    return extractor, mm.State(gammas, rounds, origin if rounds else None, log_posterior)
