"""`haengma train`: from archives to a model."""

import contextlib
import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from haengma import storage
from haengma.errors import HaengmaError
from haengma.parallel import Workers
from haengma.patterns import PatternDatabase
from haengma.policy import MoveEvaluator, Recipe, Scores, train
from haengma.records import Game
from haengma.study.listings import note_on_passes
from haengma.text import counted
from haengma.tools.display.console import Display, Report, table, warn, wrote
from haengma.tools.display.score_table import score_table
from haengma.tools.lifetime import hold
from haengma.tools.options.common import (
    Credit,
    MinCount,
    Output,
    Radius,
    declare_groups,
    flag,
    option,
)
from haengma.tools.options.games import GameReader, Source, reading
from haengma.tools.options.outputs import require_output

_NO_GAIN = 0.001  # in log-evidence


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
    yield from _display(model, output)


def _names(lists: list[str] | None) -> list[str]:
    return [name.strip() for each in lists or () for name in each.split(",")]


@contextlib.contextmanager
def _checkpoint(output: str, resume: bool) -> Iterator[storage.Claim]:
    """Where the fit so far is kept. The user is told when there is one to resume."""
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
    games: Iterator[Game], name: str | None
) -> tuple[Iterator[Game], MoveEvaluator | None]:
    """The games again, and the model to start from. A shipped one suits the first game's board."""
    if name is None:
        return games, None
    first = next(games)
    return itertools.chain([first], games), MoveEvaluator.load(name, (first.width, first.height))


def _held_out_games(source: Source, archive: str, workers: Workers) -> Iterator[Game]:
    """They pass the same filters as the games to fit, but for the limit."""
    source = dataclasses.replace(source, archives=[archive], limit=None)
    try:
        yield from GameReader(source, workers).games()
    except HaengmaError as error:
        raise HaengmaError(f"--valid: {error}") from None


def _display(model: MoveEvaluator, output: str) -> Display:
    about = model.metadata
    yield (
        f"Fitted {counted(len(model.groups), 'group')} of features, with"
        f" {counted(len(model.patterns), 'pattern')}, on"
        f" {counted(about['data']['positions'], 'position')}."
    )
    if tried := ", ".join(f"{strength:g}" for strength, _ in about["priors_tried"]):
        yield f"Of the priors {tried}, the held-out games chose {about['prior']:g}."
    if model.ranks:
        yield "The weights depend on the mover's rank, from {} to {}.".format(*model.ranks)
    elif about["start"] is None:
        yield from note_on_passes(model)
    yield wrote(output)
    if not about["scores"]:
        yield "No game was held out, so there is no score."
        return
    yield "\nOn the games that were held out:"
    rows = {
        "this model": about["scores"],
        "without interactions": about.get("interactions", {}).get("scores_without"),
        "the model it started from": about["start"] and about["start"]["scores"],
    }
    yield from score_table({name: Scores(**scores) for name, scores in rows.items() if scores})
    before = about["start"] and about["start"]["scores"]
    if before and about["scores"]["log_evidence"] < before["log_evidence"] + _NO_GAIN:
        yield "On these games, adapting has gained nothing."
    if about["given_patterns"]:
        yield "If the patterns were harvested from those games too, these scores are too high."
    if about["worth"]:
        yield from _display_worth(about["worth"])


def _display_worth(worth: dict[str, dict[str, Any]]) -> Display:
    yield "\nWhat each group adds to the others, in quick fits of the gammas with and without it:"
    ranked = sorted(worth.items(), key=lambda item: -item[1]["log_evidence"])
    rows = [(name, f"{gain['top1']:+.2%}", f"{gain['log_evidence']:+.4f}") for name, gain in ranked]
    yield table(["Group", ">Top 1", ">Log-evidence"], rows)
