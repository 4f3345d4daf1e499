"""The commands that go from games to a model."""

from typing import Annotated

from haengma.tools.options import (
    DEFAULT_MODEL,
    Features,
    Fitting,
    Json,
    MinCount,
    Model,
    Output,
    Radius,
    Source,
    declare_groups,
    flag,
    option,
    with_groups,
)


@with_groups
def games(
    source: Source,
    listed: Annotated[bool, flag("A line for each game, with its repairs.", "--list")] = False,
    json: Json = False,
) -> None:
    """Say what is in an archive, and what was repaired or skipped."""
    from haengma.tools.games import list_games, summarise_games

    if json or listed:
        list_games(source, json)
    else:
        summarise_games(source)


@with_groups
def harvest(
    source: Source,
    output: Output,
    radius: Radius = None,
    whole_boards: Annotated[bool, flag("Also whole opening positions.", "--whole-boards")] = False,
    min_count: MinCount = None,
    json: Json = False,
) -> None:
    """Build a database of the patterns that are played often."""
    from haengma.tools.harvest import harvest_patterns

    harvest_patterns(source, output, radius, whole_boards, min_count).show(json)


@with_groups
def train(source: Source, output: Output, fitting: Fitting, json: Json = False) -> None:
    """Harvest patterns, fit the gammas and any interactions, and score the model."""
    from haengma.tools.train import train_model

    train_model(source, output, fitting).show(json)


@with_groups
def evaluate(
    source: Source,
    model: Model = DEFAULT_MODEL,
    features: Features = None,
    max_moves: Annotated[int, option("Try out pruning to this many moves.", "N")] = 10,
    mass: Annotated[float, option("Or to fewer, once they have this probability.", "P")] = 0.9,
    json: Json = False,
) -> None:
    """Measure how well a model predicts the moves of some games."""
    from haengma.tools.evaluate import evaluate_model

    declare_groups(features)
    evaluate_model(source, model, max_moves, mass).show(json)


COMMANDS = (games, harvest, train, evaluate)
