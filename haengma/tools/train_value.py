"""`haengma train-value`: from lessons or games to a state evaluator."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from haengma import storage
from haengma.errors import HaengmaError
from haengma.evaluation import StateEvaluator
from haengma.evaluation.state.differences import fit_linear
from haengma.evaluation.state.lessons import Lesson, load_lessons
from haengma.evaluation.state.training import Course, fit_network
from haengma.parallel import Workers
from haengma.records import Game
from haengma.search.selfplay import lessons_from_outcome
from haengma.tools.console import Report, counted, printable, warn
from haengma.tools.intake import require_output, take_in
from haengma.tools.options import Schooling, Source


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
    lesson_files = [name for name in source.archives if storage.is_ours(name)]
    if 0 < len(lesson_files) < len(source.archives):
        raise HaengmaError("give lessons or games, not both")
    kind, learning = kind or ("network" if lesson_files else "linear"), _given(learning)
    if kind == "linear" and (lesson_files or start or schooling != Schooling()):
        raise HaengmaError(
            "lessons, --start, --steps, --rate, --layers and --model need --kind network"
        )
    if kind == "network" and learning:
        raise HaengmaError("--lambda and --epochs need --kind linear, and games")
    course = course_of(schooling, source.seed or 0)

    with take_in(source) as intake:
        if kind == "linear":
            value = fit_linear(intake.games(), **learning, seed=course.seed, workers=intake.workers)
        elif lesson_files:
            value = fit_on_files(lesson_files, course, start, intake.workers, output)
        else:
            value = _fit(_from_records(intake.games()), course, start, intake.workers, output)
    value.metadata["source"] = credit or ", ".join(Path(name).name for name in source.archives)
    save_fitted(value, output)
    return Report({"kind": kind, **value.metadata}, lambda: _display(value, output))


def course_of(schooling: Schooling, seed: int) -> Course:
    """The options, with defaults for those that are not given."""
    return Course(**_given(dataclasses.asdict(schooling)), seed=seed)


def fit_on_files(
    files: Sequence[storage.PathLike],
    course: Course,
    start: storage.PathLike | None,
    workers: Workers,
    output: storage.PathLike,
) -> StateEvaluator:
    """A network, which credits the teachers of its lessons. `save_fitted` is to follow."""
    parts, abouts = zip(*map(load_lessons, files), strict=True)
    value = _fit(itertools.chain(*parts), course, start, workers, output)
    credits = [about.get("teachers") for about in (*abouts, value.metadata["start"] or {})]
    value.metadata["teachers"] = sorted(
        {str(name) for each in credits if isinstance(each, list) for name in each}
    )
    return value


def save_fitted(value: StateEvaluator, output: storage.PathLike) -> None:
    """Write the file, and remove its checkpoint."""
    value.save(output)
    _checkpoint(output).unlink(missing_ok=True)


def _fit(
    lessons: Iterator[Lesson],
    course: Course,
    start: storage.PathLike | None,
    workers: Workers,
    output: storage.PathLike,
) -> StateEvaluator:
    """A shipped network to start from is the one that suits the first lesson's board."""
    first, checkpoint = next(lessons, None), _checkpoint(output)
    if first is None:
        raise HaengmaError("there is no position to learn from")
    earlier = None if start is None else StateEvaluator.load(start, (first.width, first.height))
    try:
        lessons = itertools.chain([first], lessons)
        return fit_network(lessons, course, start=earlier, workers=workers, checkpoint=checkpoint)
    except KeyboardInterrupt:
        if checkpoint.exists():
            warn(f"interrupted: `train-value --start {checkpoint}` goes on from the network so far")
        raise


def _checkpoint(output: storage.PathLike) -> Path:
    return Path(f"{output}.checkpoint")


def _from_records(games: Iterable[Game]) -> Iterator[Lesson]:
    for game in games:
        yield from lessons_from_outcome(game.board(), 0)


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
