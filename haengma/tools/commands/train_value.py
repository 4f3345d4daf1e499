"""`haengma train-value`: from training samples or games to a state evaluator."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from haengma.errors import HaengmaError
from haengma.text import counted, printable
from haengma.tools.display.console import Report, wrote
from haengma.tools.lifetime import hold, importing
from haengma.tools.options.common import Credit, Output, argument, option
from haengma.tools.options.games import Source
from haengma.tools.options.training import TrainingOptions, given


@dataclass(frozen=True)
class SamplesOrGames(Source):
    """The filters are only for games."""

    archives: Annotated[list[str], argument("Give training samples, or else games.", "FILE")]


def run(
    source: SamplesOrGames,
    output: Output,
    training: TrainingOptions,
    kind: Annotated[
        Literal["network", "linear"] | None, Option(help="Choose the kind of evaluator.")
    ] = None,
    start: Annotated[
        str | None, option("Go on from a network's file, or from the shipped `network`.", "VALUE")
    ] = None,
    trace_decay: Annotated[
        float | None, option("Set the lambda of TD(lambda). The default is 0.7.", "L", "--lambda")
    ] = None,
    epochs: Annotated[
        int | None, option("Have TD(lambda) go through the games N times. The default is 2.", "N")
    ] = None,
    credit: Credit = None,
) -> Report:
    """Unless you give --kind, training samples from `haengma selfplay` give a network, and games
    give a linear evaluator, which is fitted by temporal-difference learning, TD(lambda).
    """
    with importing():
        from haengma import storage
        from haengma.learning.network.value_training import (
            fit_on_files,
            fit_with_checkpoint,
            save_fitted,
        )
        from haengma.learning.samples.self_player import samples_from_outcome
        from haengma.learning.temporal_difference import fit_linear
        from haengma.player.pass_and_resign import scored_by_area
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import require_output

    files, seed = source.archives, source.seed
    require_output(output, [*files, start, training.model], kind=storage.Kind.VALUE)
    hold(storage.locked(output))
    has_samples = any(map(storage.is_ours, files))
    if has_samples and not all(map(storage.is_ours, files)):
        raise HaengmaError("give training samples or games, not both")
    if has_samples and source != SamplesOrGames(
        files, limit=source.limit, jobs=source.jobs, seed=seed
    ):
        raise HaengmaError("the filters and --scheduler are for games, not for training samples")
    is_linear = kind == "linear" if kind else not has_samples
    if is_linear and (has_samples or start or training != TrainingOptions()):
        needs = "training samples, --start and the other options of a network's fit need"
        raise HaengmaError(f"{needs} --kind network")
    learning, settings = given(trace_decay=trace_decay, epochs=epochs), training.settings(seed)
    if learning and not is_linear:
        raise HaengmaError("--lambda and --epochs need --kind linear, and games")

    with reading(source) as reader:
        games, workers = reader.games(), reader.workers
        if is_linear:
            value = fit_linear(games, **learning, seed=settings.seed, workers=workers)
        elif has_samples:
            value = fit_on_files(files, settings, start, workers, output)
        else:
            ends = (scored_by_area(game.position(), game.rule_set.scoring) for game in games)
            samples = (each for end in ends for each in samples_from_outcome(end, 0))
            value = fit_with_checkpoint(samples, settings, start, workers, output)
    about = value.metadata
    about["source"] = credit or ", ".join(Path(name).name for name in files)
    save_fitted(value, output)
    yield {"kind": value.kind, **about}
    if is_linear:
        positions = counted(about["positions"], "position")
        yield f"Learnt from {positions} of {counted(about['games'], 'game')}."
    else:
        yield f"Fitted {about['layers']} layers on {counted(about['lessons'], 'training sample')}."
        if about["losses"]:
            losses = ", ".join(f"{name} {loss:.3f}" for name, loss in about["losses"].items())
            yield f"Losses on those held out: {losses}."
        else:
            yield "They are too few to hold any out."
    yield f"{wrote(output)} Play with it by `haengma gtp --value {printable(output)}`."
