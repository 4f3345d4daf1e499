"""`haengma train`: from archives to a model."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from haengma.errors import HaengmaError
from haengma.parallel import Workers
from haengma.tools.display.console import Report, warn
from haengma.tools.lifetime import hold, importing
from haengma.tools.options.common import (
    Credit,
    MinCount,
    Output,
    Radius,
    declare_groups,
    flag,
    option,
)
from haengma.tools.options.games import Source

if TYPE_CHECKING:
    from haengma import storage
    from haengma.policy import MoveEvaluator
    from haengma.records import Game


@dataclasses.dataclass(frozen=True)
class RecipeOptions:
    """The options that are fields of a `Recipe` as they stand."""

    preset: Annotated[
        str | None,
        option("Fit this kind of model: coulom (the default), playout, linear or best.", "NAME"),
    ] = None
    radius: Radius = None
    min_count: MinCount = None
    held_out: Annotated[float, option("Keep this share of the games for scoring.", "SHARE")] = 0.05
    method: Annotated[str | None, option("Fit the gammas by mm, lbfgs or sgd.", "NAME")] = None
    prior: Annotated[
        float | None,
        option("Pull the gammas toward 1 this strongly. By default, held-out games choose.", "N"),
    ] = None
    epochs: Annotated[int | None, option("Have sgd go through the games N times.", "N")] = None
    interaction_epochs: Annotated[
        int | None, option("Go through the games N times to fit the interactions.", "N")
    ] = None
    worth: Annotated[bool, flag("Report what each feature group adds.", "--worth")] = False
    by_rank: Annotated[
        bool, flag("Let the weights depend on the mover's rank in the record.", "--by-rank")
    ] = False


def run(
    options: RecipeOptions,
    source: Source,
    output: Output,
    features: Annotated[
        list[str] | None, option("Run this Python file, and add the groups it declares.", "FILE")
    ] = None,
    added: Annotated[
        list[str] | None, option("Add these feature groups, as in ladder,cut.", "GROUPS", "--with")
    ] = None,
    without: Annotated[list[str] | None, option("Leave out these groups.", "GROUPS")] = None,
    start: Annotated[str | None, option("Adapt this model to the games.", "MODEL")] = None,
    patterns: Annotated[str | None, option("Use this pattern database.", "FILE")] = None,
    valid: Annotated[str | None, option("Score on these games, not a share.", "ARCHIVE")] = None,
    moves_of: Annotated[str | None, option("Learn only from this player's moves.", "NAME")] = None,
    credit: Credit = None,
    resume: Annotated[bool, flag("Carry on with a fit that was cut off.", "--resume")] = False,
) -> Report:
    """It harvests patterns, fits a weight (a gamma) to each pattern and feature, and scores the
    model on games that it has held out. Meanwhile it keeps a checkpoint beside the output.
    """
    with importing():
        from haengma import storage
        from haengma.patterns import PatternDatabase
        from haengma.policy import Recipe, train
        from haengma.tools.display.training import training_display
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import require_output

    require_output(output, [*source.archives, valid, start, patterns], features)
    hold(storage.locked(output))
    added, without = _names(added) + declare_groups(features), _names(without)
    seed = source.seed or 0
    recipe = Recipe(**vars(options), added=added, without=without, seed=seed, player=moves_of)
    database = None if patterns is None else PatternDatabase.load(patterns)
    source = source.with_player(recipe.player)
    with _checkpoint(output, resume) as checkpoint, reading(source) as reader:
        games, earlier = _with_start(reader.games(), start)
        model = train(
            games,
            recipe,
            patterns=database,
            start=earlier,
            held_out=None if valid is None else _held_out_games(source, valid, reader.workers),
            workers=reader.workers,
            checkpoint=checkpoint,
            resume=resume,
        )
    about = model.metadata
    if recipe.epochs and about["method"] != "sgd":
        warn(f"--epochs had no effect: the method was {about['method']}")
    if recipe.interaction_epochs and not model.has_interactions:
        warn(f"--interaction-epochs had no effect: the preset was {about['preset']}")
    about["source"] = credit or ", ".join(Path(name).name for name in source.archives)
    if about["start"] and earlier and "source" in earlier.metadata:
        about["source"] += f"; adapted from a model of {earlier.metadata['source']}"
    model.save(output)
    checkpoint.remove()
    yield reader.counts() | {
        "positions": about["data"]["positions"],
        "patterns": len(model.patterns),
        "groups": model.groups,
        "held_out": about["scores"],
        **{key: about[key] for key in ("rounds", "prior", "priors_tried", "worth")},
    }
    yield str(reader)
    yield from training_display(model, output)


def _names(lists: list[str] | None) -> list[str]:
    return [name.strip() for each in lists or () for name in each.split(",")]


@contextlib.contextmanager
def _checkpoint(output: str, resume: bool) -> "Iterator[storage.Claim]":
    """Where the fit so far is kept. The user is told when there is one to resume."""
    from haengma import storage

    checkpoint = storage.Claim(f"{output}.checkpoint")
    if resume and not Path(checkpoint).exists():
        warn(f"there is no {checkpoint}, so the fit starts from the beginning")
    try:
        yield checkpoint
    except KeyboardInterrupt:
        if Path(checkpoint).exists():
            warn("interrupted: run the same command with --resume to carry on")
        raise


def _with_start(
    games: "Iterator[Game]", name: str | None
) -> "tuple[Iterator[Game], MoveEvaluator | None]":
    """The games again, and the model to start from. A shipped one suits the first game's board."""
    from haengma.policy import MoveEvaluator

    if name is None:
        return games, None
    first = next(games)
    return itertools.chain([first], games), MoveEvaluator.load(name, (first.width, first.height))


def _held_out_games(source: Source, archive: str, workers: Workers) -> "Iterator[Game]":
    """They pass the same filters as the games to fit, but for the limit."""
    from haengma.tools.options.game_reader import GameReader

    source = dataclasses.replace(source, archives=[archive], limit=None)
    try:
        yield from GameReader(source, workers).games()
    except HaengmaError as error:
        raise HaengmaError(f"--valid: {error}") from None
