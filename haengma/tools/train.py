"""`haengma train`: from archives to a model."""

import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from haengma.errors import HaengmaError
from haengma.patterns import PatternDatabase
from haengma.policy import MoveEvaluator, Recipe, Scores, train
from haengma.records import Game
from haengma.text import counted, printable
from haengma.tools.console import Report, table, warn
from haengma.tools.evaluate import note_on_few_games, score_table
from haengma.tools.intake import Intake, require_output, take_in
from haengma.tools.options import Fitting, Source, declare_groups
from haengma.tools.weights import note_on_passes

_NO_GAIN = 0.001  # in log-evidence


def train_model(source: Source, output: str, fitting: Fitting) -> Report:
    """Write a model. Until it is written, the fit so far is kept in a checkpoint beside it."""
    require_output(output, [*source.archives, *filter(None, [fitting.valid])])
    if any(Path(output).resolve() == Path(file).resolve() for file in fitting.features or ()):
        raise HaengmaError(f"will not replace {output}: it declares features")
    recipe = _recipe(fitting, source.seed or 0)
    patterns = None if fitting.patterns is None else PatternDatabase.load(fitting.patterns)
    if source.player is None:
        source = dataclasses.replace(source, player=recipe.player)
    checkpoint = Path(f"{output}.checkpoint")
    if fitting.resume and not checkpoint.exists():
        warn(f"there is no {checkpoint}, so the fit starts from the beginning")
    elif checkpoint.exists() and not fitting.resume:
        warn(f"starting afresh; to carry on from {checkpoint}, stop now and add --resume")
    try:
        with take_in(source) as intake:
            games, start = _with_start(intake.games(), fitting.start)
            valid = (
                None if fitting.valid is None else _held_out_games(source, fitting.valid, intake)
            )
            model = train(
                games,
                recipe,
                patterns=patterns,
                start=start,
                held_out=valid,
                workers=intake.workers,
                checkpoint=checkpoint,
                resume=fitting.resume,
            )
    except KeyboardInterrupt:
        if checkpoint.exists():
            warn("interrupted: run the same command with --resume to carry on")
        raise
    about = model.metadata
    if fitting.epochs and about["method"] != "sgd":
        warn(f"--epochs had no effect: the method was {about['method']}")
    if fitting.interaction_epochs and not model.has_interactions:
        warn(f"--interaction-epochs had no effect: the preset was {about['preset']}")
    about["source"] = fitting.credit or ", ".join(Path(name).name for name in source.archives)
    if start and "source" in start.metadata:
        about["source"] += f"; adapted from a model of {start.metadata['source']}"
    model.save(output)
    checkpoint.unlink(missing_ok=True)
    data = intake.counts() | {
        "positions": about["data"]["positions"],
        "patterns": len(model.patterns),
        "groups": model.groups,
        "held_out": about["scores"],
        **{key: about[key] for key in ("rounds", "prior", "priors_tried", "worth")},
    }
    return Report(data, lambda: _display(intake, model, output))


def _recipe(fitting: Fitting, seed: int) -> Recipe:
    def names(lists: list[str] | None) -> list[str]:
        return [name.strip() for each in lists or () for name in each.split(",")]

    declared, without = declare_groups(fitting.features), names(fitting.without)
    return Recipe(
        preset=fitting.preset,
        added=[*names(fitting.added), *declared],
        without=without,
        radius=fitting.radius,
        min_count=fitting.min_count,
        held_out=fitting.held_out,
        seed=seed,
        player=fitting.moves_of,
        method=fitting.method,
        prior=fitting.prior,
        epochs=fitting.epochs,
        interaction_epochs=fitting.interaction_epochs,
        worth=fitting.worth,
    )


def _with_start(
    games: Iterator[Game], name: str | None
) -> tuple[Iterator[Game], MoveEvaluator | None]:
    """The games again, and the model to start from. A shipped one suits the first game's board."""
    if name is None:
        return games, None
    first = next(games)
    return itertools.chain([first], games), MoveEvaluator.load(name, (first.width, first.height))


def _held_out_games(source: Source, archive: str, intake: Intake) -> Iterator[Game]:
    """They pass the same filters as the games to fit, but for the limit."""
    source = dataclasses.replace(source, archives=[archive], limit=None)
    try:
        yield from Intake(source, intake.workers).games()
    except HaengmaError as error:
        raise HaengmaError(f"--valid: {error}") from None


def _display(intake: Intake, model: MoveEvaluator, output: str) -> Iterator[RenderableType]:
    about = model.metadata
    yield str(intake)
    yield (
        f"Fitted {counted(len(model.groups), 'group')} of features, with"
        f" {counted(len(model.patterns), 'pattern')}, on"
        f" {counted(about['data']['positions'], 'position')}."
    )
    if tried := ", ".join(f"{strength:g}" for strength, _ in about["priors_tried"]):
        yield f"Of the priors {tried}, the held-out games chose {about['prior']:g}."
    if about["start"] is None:
        yield from note_on_passes(model)
    yield f"Wrote {printable(output)}."
    if not about["scores"]:
        yield "No game was held out, so there is no score."
        return
    yield "\nOn the games that were held out:"
    rows = {
        "this model": about["scores"],
        "without interactions": about.get("interactions", {}).get("scores_without"),
        "the model it started from": about["start"] and about["start"]["scores"],
    }
    yield score_table({name: Scores(**scores) for name, scores in rows.items() if scores})
    yield from note_on_few_games(about["scores"]["games"])
    before = about["start"] and about["start"]["scores"]
    if before and about["scores"]["log_evidence"] < before["log_evidence"] + _NO_GAIN:
        yield "On these games, adapting has gained nothing."
    if about["given_patterns"]:
        yield "If the patterns were harvested from those games too, these scores are too high."
    if about["worth"]:
        yield from _display_worth(about["worth"])


def _display_worth(worth: dict[str, dict[str, Any]]) -> Iterator[RenderableType]:
    yield "\nWhat each group adds to the others, in quick fits of the gammas with and without it:"
    ranked = sorted(worth.items(), key=lambda item: -item[1]["log_evidence"])
    rows = [(name, f"{gain['top1']:+.2%}", f"{gain['log_evidence']:+.4f}") for name, gain in ranked]
    yield table(["Group", ">Top 1", ">Log-evidence"], rows)
