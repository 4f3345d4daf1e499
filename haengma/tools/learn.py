"""`haengma harvest`, `train` and `evaluate`: the commands that work through whole archives."""

import dataclasses
import os
from collections.abc import Iterator
from pathlib import Path

from rich.console import RenderableType
from rich.table import Table

from haengma import storage
from haengma.errors import HaengmaError
from haengma.evaluation import MoveEvaluator, Recipe, Scores, train
from haengma.evaluation.choice import ModelChoice
from haengma.patterns import PatternDatabase
from haengma.patterns.database import DEFAULT_RADIUS
from haengma.records.archives import RECORD_NAME
from haengma.tools.console import Report, counted, printable, table, warn
from haengma.tools.intake import Intake, take_in
from haengma.tools.options import Source
from haengma.tools.weights import note_on_passes


def harvest_patterns(
    source: Source, output: str, radius: int | None, min_count: int | None
) -> Report:
    """Write a pattern database."""
    _require_output(output, source)
    with take_in(source) as intake:
        patterns = PatternDatabase.harvest(
            intake.games(),
            radius=DEFAULT_RADIUS if radius is None else radius,
            min_count=min_count,
            workers=intake.workers,
        )
    patterns.save(output)
    positions, min_count = patterns.metadata["positions"], patterns.metadata["min_count"]
    data = intake.counts() | {"positions": positions, "patterns": len(patterns)}
    lines = [
        str(intake),
        f"{counted(positions, 'position')} hold {counted(len(patterns), 'pattern')} up to radius"
        f" {patterns.radius} with at least {counted(min_count, 'play')}.",
        f"Wrote {printable(output)}.",
    ]
    return Report(data | {"radius": patterns.radius, "min_count": min_count}, lambda: lines)


def train_model(
    source: Source,
    output: str,
    recipe: Recipe,
    patterns_file: str | None,
    credit: str | None,
    resume: bool,
) -> Report:
    """Write a model. Until it is written, the fit so far is kept in a checkpoint beside it."""
    _require_output(output, source)
    patterns = None if patterns_file is None else PatternDatabase.load(patterns_file)
    if source.player is None:
        source = dataclasses.replace(source, player=recipe.player)
    checkpoint = Path(f"{output}.checkpoint")
    if resume and not checkpoint.exists():
        warn(f"there is no {checkpoint}, so the fit starts from the beginning")
    elif checkpoint.exists() and not resume:
        warn(f"starting afresh; to carry on from {checkpoint}, stop now and add --resume")
    try:
        with take_in(source) as intake:
            model = train(
                intake.games(),
                recipe,
                patterns=patterns,
                workers=intake.workers,
                checkpoint=checkpoint,
                resume=resume,
            )
    except KeyboardInterrupt:
        if checkpoint.exists():
            warn("interrupted: run the same command with --resume to carry on")
        raise
    model.metadata["source"] = credit or ", ".join(Path(name).name for name in source.archives)
    model.save(output)
    checkpoint.unlink(missing_ok=True)
    data = intake.counts() | {
        "positions": model.metadata["data"]["positions"],
        "patterns": len(model.patterns),
        "rounds": model.metadata["rounds"],
        "held_out": model.metadata["scores"],
    }
    return Report(data, lambda: _describe_fit(intake, model, output))


def evaluate_model(source: Source, model: str) -> Report:
    """Score a model on some games."""
    choice = ModelChoice(model)
    with take_in(source) as intake:
        scores = choice.evaluate(intake.games(), intake.workers)
    data = intake.counts() | dataclasses.asdict(scores)
    return Report(data, lambda: [str(intake), "", _score_table(scores)])


def _require_output(output: str, source: Source) -> None:
    storage.require_writable(output)
    is_input = os.path.realpath(output) in map(os.path.realpath, source.archives)
    if is_input or (RECORD_NAME.search(output) and Path(output).exists()):
        raise HaengmaError(f"will not replace {output}: it holds games")


def _describe_fit(intake: Intake, model: MoveEvaluator, output: str) -> Iterator[RenderableType]:
    about = model.metadata
    yield str(intake)
    yield (
        f"Fitted {counted(len(model.groups), 'group')} of features, with"
        f" {counted(len(model.patterns), 'pattern')}, on"
        f" {counted(about['data']['positions'], 'position')}."
    )
    yield from note_on_passes(model)
    yield f"Wrote {printable(output)}."
    if not about["scores"]:
        yield "No game was held out, so there is no score."
        return
    yield "\nOn the games that were held out:"
    yield _score_table(Scores(**about["scores"]))
    if about["given_patterns"]:
        yield "If the patterns were harvested from those games too, these scores are too high."


def _score_table(scores: Scores) -> Table:
    rates = (scores.top1, scores.top5, scores.top10, scores.top20)
    row = [f"{scores.games:,}", f"{scores.positions:,}", *(f"{rate:.1%}" for rate in rates)]
    return table(
        [">Games", ">Positions", ">Top 1", ">Top 5", ">Top 10", ">Top 20", ">Log-evidence"],
        [[*row, f"{scores.log_evidence:.3f}"]],
    )
