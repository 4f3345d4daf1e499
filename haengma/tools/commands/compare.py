"""`haengma compare`: how two models differ in style, and which plays better."""

import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.text import printable
from haengma.tools.display.console import Report, warn, working
from haengma.tools.lifetime import importing
from haengma.tools.options.common import MODELS, Jobs, MinPlayed, Seed, argument, option, parse_size

if TYPE_CHECKING:
    from haengma.policy import MoveEvaluator
    from haengma.study.weights.comparison import Difference

_EVALUATIONS = 64
_SIZE = "Take shipped models for this board, and play on it. The default is that of your models."
_PLAY = "Also let the two models play this many games, each opening with both colours."
_FEATURES = "Run this Python file of feature groups, for --play. Each model takes its own version."


@dataclass(frozen=True)
class PlayOptions:
    """The match, if there is to be one."""

    play: Annotated[int | None, option(_PLAY, "N")] = None
    evaluations: Annotated[
        int | None, option(f"Search so many positions a move. The default is {_EVALUATIONS}.", "N")
    ] = None
    jobs: Jobs = None
    seed: Seed = None

    def result(
        self, models: list[str], size: tuple[int, int], features: list[str]
    ) -> dict[str, Any] | None:
        """As `match` gives it."""
        if self.play is None:
            if self.evaluations is not None:
                raise HaengmaError("--evaluations is for a match: add --play")
            return None
        from haengma.arena import Match, summary_of  # which bring in the whole player
        from haengma.arena.model_match import engine_for
        from haengma.tools.display.match import warn_of_fault

        evaluations = _EVALUATIONS if self.evaluations is None else self.evaluations
        require_range("the number of evaluations", evaluations, 1, 10**9)
        one, other = (engine_for(model, features, evaluations) for model in models)
        with working(self.jobs) as workers:
            match = Match((one, other), size, seed=self.seed or 0)
            games = match.play(self.play, workers, on_game=warn_of_fault)
        about = {"size": list(size), "evaluations": evaluations}
        return {"engines": [shlex.join(one), shlex.join(other)], **summary_of(games), **about}


def run(
    first: Annotated[str, argument(f"Give {MODELS}.", "A")],
    second: Annotated[str, argument("Give the model to compare it with.", "B")],
    playing: PlayOptions,
    top: Annotated[int, option("List this many features, and as many shapes.", "N")] = 12,
    min_played: MinPlayed = 0,
    size: Annotated[str | None, option(_SIZE, "N|WxH")] = None,
    features: Annotated[list[str] | None, option(_FEATURES, "FILE")] = None,
) -> Report:
    """It lists the features and the shapes that one model likes clearly more than the other. With
    --play, it also says which of them makes the search play better.
    """
    with importing():
        from haengma.study.listings import NO_EFFECTS
        from haengma.study.weights.comparison import compare
        from haengma.tools.display.comparison import comparison_display

    require_range("the number to list", top, 0)
    require_range("the number of times played", min_played, 0)
    board, models = _load([first, second], size)
    found = compare(models[first], models[second], top, min_played)
    if not found.same_boards:
        one, other = found.boards
        warn(f"{first} is for {one} and {second} for {other}, so they differ for that reason too")
    for name, model in models.items():
        if not model.has_effects:
            warn(f"only the gammas are compared, as {name} {NO_EFFECTS}")
    match = playing.result([first, second], board, features or [])
    rows = {"features": list(map(_data, found.features)), "shapes": list(map(_data, found.shapes))}
    yield {"models": [first, second]} | vars(found) | rows | ({"match": match} if match else {})
    yield from comparison_display(found, printable(first), printable(second))
    if match:
        from haengma.tools.display.match import model_match_display

        yield from model_match_display(match, first, second)


def _load(names: list[str], size: str | None) -> "tuple[tuple[int, int], dict[str, MoveEvaluator]]":
    """The board and the models. Without a `size`, the board is that of a user's model's games."""
    from haengma.policy import MoveEvaluator
    from haengma.study.listings import board_of

    own = {
        name: MoveEvaluator.load(name, weights_only=True)
        for name in names
        if name not in shipped.NAMES
    }
    usual = next(filter(None, map(board_of, own.values())), str(shipped.USUAL_SIZE))
    board = parse_size(usual if size is None else size)
    return board, {name: own.get(name) or MoveEvaluator.load(name, board) for name in names}


def _data(difference: "Difference") -> dict[str, Any]:
    first, second = difference.first, difference.second
    return {
        "group": first.group,
        "level": first.level,
        "name": first.name,
        "description": first.description,
        "effect": difference.effect,
        "effect_error": difference.effect_error,
        "effects": [first.effect, second.effect],
        "elo": difference.elo,
        "error": difference.error,
        "gammas": [first.gamma, second.gamma],
        "played": [first.played, second.played],
        "pattern_indices": first.pattern and [first.pattern_index, second.pattern_index],
        "diagram": first.pattern and str(first.pattern),
    }
