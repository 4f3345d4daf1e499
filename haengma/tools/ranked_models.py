"""Loading the model that `--model` and `--rank` ask for."""

from haengma import shipped
from haengma.policy import MoveEvaluator
from haengma.tools.console import warn


def load_model(model: str, rank: str | None, size: tuple[int, int]) -> MoveEvaluator:
    """For a board of this size."""
    evaluator = MoveEvaluator.load(model, size)
    if model == shipped.HUMAN:
        warn_of_size(size)
    return evaluator if rank is None else evaluator.at_rank(rank)


def warn_of_size(size: tuple[int, int]) -> None:
    """Say so if the ranks of `human` do not hold on this board."""
    if size != (19, 19):
        warn(
            "the ranks are those of 19x19 games, and are only a rough guide on {}x{}".format(*size)
        )
