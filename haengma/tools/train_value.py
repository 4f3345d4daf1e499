"""`haengma train-value`: from lessons or games to a state evaluator."""

import dataclasses
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from haengma import storage
from haengma.errors import HaengmaError
from haengma.learning.network_training import (
    TrainingSettings,
    fit_on_files,
    fit_with_checkpoint,
    save_fitted,
)
from haengma.learning.samples import TrainingSample
from haengma.learning.self_player import samples_from_outcome
from haengma.learning.temporal_difference import fit_linear
from haengma.records import Game
from haengma.text import counted, printable
from haengma.tools.console import Report
from haengma.tools.intake import require_output, take_in
from haengma.tools.options import Schooling, Source
from haengma.value import StateEvaluator


def train_state_evaluator(
    source: Source,
    output: str,
    kind: str | None,
    schooling: Schooling,
    start: str | None,
    learning: dict[str, Any],
    credit: str | None,
) -> Report:
    """Write a state evaluator. `learning` has the options of TD(λ), or None for a default."""
    require_output(output, source.archives)
    sample_files = [name for name in source.archives if storage.is_ours(name)]
    if 0 < len(sample_files) < len(source.archives):
        raise HaengmaError("give lessons or games, not both")
    kind, learning = kind or ("network" if sample_files else "linear"), _given(learning)
    if kind == "linear" and (sample_files or start or schooling != Schooling()):
        raise HaengmaError(
            "lessons, --start, --steps, --rate, --layers and --model need --kind network"
        )
    if kind == "network" and learning:
        raise HaengmaError("--lambda and --epochs need --kind linear, and games")
    settings = course_of(schooling, source.seed or 0)

    with take_in(source) as intake:
        if kind == "linear":
            value = fit_linear(
                intake.games(), **learning, seed=settings.seed, workers=intake.workers
            )
        elif sample_files:
            value = fit_on_files(sample_files, settings, start, intake.workers, output)
        else:
            value = fit_with_checkpoint(
                _from_records(intake.games()), settings, start, intake.workers, output
            )
    value.metadata["source"] = credit or ", ".join(Path(name).name for name in source.archives)
    save_fitted(value, output)
    return Report({"kind": kind, **value.metadata}, lambda: _display(value, output))


def course_of(schooling: Schooling, seed: int) -> TrainingSettings:
    """The options, with defaults for those that are not given."""
    return TrainingSettings(**_given(dataclasses.asdict(schooling)), seed=seed)


def _from_records(games: Iterable[Game]) -> Iterator[TrainingSample]:
    for game in games:
        yield from samples_from_outcome(game.board(), 0)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _display(value: StateEvaluator, output: str) -> Iterator[RenderableType]:
    about = value.metadata
    if value.kind == "linear":
        games = counted(about["games"], "game")
        yield f"Learnt from {counted(about['positions'], 'position')} of {games}."
    else:
        yield f"Fitted {about['layers']} layers on {counted(about['lessons'], 'lesson')}."
        losses = ", ".join(f"{name} {loss:.3f}" for name, loss in (about["losses"] or {}).items())
        yield (
            f"Losses on those held out: {losses}."
            if losses
            else "They are too few to hold any out."
        )
    yield f"Wrote {printable(output)}. Play with it by `haengma gtp --value {printable(output)}`."
