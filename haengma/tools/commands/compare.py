"""`haengma compare`: how two models differ in style, and which plays better."""

import shlex
from dataclasses import dataclass
from typing import Annotated, Any

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.explaining.explanation import gamma_text
from haengma.policy import MoveEvaluator
from haengma.study.listings import EFFECT, MARGIN, NO_EFFECTS, board_of, effect_texts
from haengma.study.weights.comparison import Comparison, Difference, compare
from haengma.text import counted, printable
from haengma.tools.display.console import (
    PATTERN_LEGEND,
    Display,
    Report,
    cards,
    table,
    warn,
    working,
)
from haengma.tools.options.common import MODELS, Jobs, MinPlayed, Seed, argument, option, parse_size

_ON_EFFECTS = (
    "Between fits on different games, one in twenty would by chance. The clearest come first.",
    EFFECT,
    f"B/A is the ratio of the two effects. {MARGIN}",
    "Elo is how much larger the gamma is in B.",
)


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
    yield from _display(found, printable(first), printable(second))
    if match:
        yield from _display_match(match, first, second)


def _load(names: list[str], size: str | None) -> tuple[tuple[int, int], dict[str, MoveEvaluator]]:
    """The board and the models. Without a `size`, the board is that of a user's model's games."""
    own = {
        name: MoveEvaluator.load(name, weights_only=True)
        for name in names
        if name not in shipped.NAMES
    }
    usual = next(filter(None, map(board_of, own.values())), str(shipped.USUAL_SIZE))
    board = parse_size(usual if size is None else size)
    return board, {name: own.get(name) or MoveEvaluator.load(name, board) for name in names}


def _display_match(match: dict[str, Any], first: str, second: str) -> Display:
    from haengma.tools.display.match import match_display

    yield (
        f"\nThey played on {'{}x{}'.format(*match['size'])}, with"
        f" {counted(match['evaluations'], 'evaluation')} a move and the same value network."
    )
    yield "Neither had its policy head, so the gammas alone guided each search.\n"
    yield from match_display(match, [first, second], printable(first))


def _display(found: Comparison, first: str, second: str) -> Display:
    if not found.compared:
        yield f"{first} and {second} have no measured feature in common."
        return
    if not found.different:
        yield f"No difference between {first} and {second} is larger than twice its standard error."
        return
    yield (
        f"A is {first}, and B is {second}. Of the {counted(found.compared, found.by)} that both"
        f" have, {found.different:,} differ by over two standard errors."
    )
    if not (found.features or found.shapes):
        return
    by_effect = found.by == "effect"
    yield from _ON_EFFECTS if by_effect else _on_gammas(found)
    if found.features:
        effects = [">B/A", ">Margin", ">Effect in A", ">in B"] if by_effect else []
        headers = [*effects, ">Elo", ">Played in A", ">in B", "Group", "The move"]
        yield ""
        yield table(headers, (_row(each, by_effect) for each in found.features))
    if found.shapes:
        yield f"\n{PATTERN_LEGEND}\n"
        yield cards(_card(each, by_effect) for each in found.shapes)


def _on_gammas(found: Comparison) -> Display:
    yield "Elo is how much larger a gamma is in B than in A. The clearest differences come first."
    yield "A factor that is common to a whole group changes no probability, and is left out."
    yield "The standard errors (±) are too small, as the positions of a game are much alike."
    if not found.same_groups:
        yield "Their groups differ, so a difference may only be in which group gets the credit."
    if not found.same_patterns:
        yield "Their patterns differ. To compare shapes fairly, train both with one --patterns."


def _row(difference: Difference, by_effect: bool) -> list[str]:
    first, second = difference.first, difference.second
    effects = _effects(difference) if by_effect else []
    counts = f"{first.played:,}", f"{second.played:,}"
    return [*effects, _elo(difference), *counts, first.group, first.description]


def _card(difference: Difference, by_effect: bool) -> str:
    first, second = difference.first, difference.second
    if by_effect:
        ratio, margin, one, other = _effects(difference)
        gaps = [f"B/A {ratio} {margin}", f"effect {one} and {other}"]
        gaps.append(f"gamma {_elo(difference)} Elo")
    else:
        gaps = [f"{_elo(difference)} Elo"]
    numbers = f"#{first.pattern_index} and #{second.pattern_index}"
    counts = "played {:,} and {:,}".format(
        *(each.pattern.played for each in (first, second) if each.pattern)
    )
    return "\n".join([*gaps, counts, numbers, first.name or "", str(first.pattern)])


def _effects(difference: Difference) -> list[str]:
    """The ratio, its margin, and the two effects."""
    both = (gamma_text(each.effect or 0) for each in (difference.first, difference.second))
    return [*effect_texts(difference.effect, difference.effect_error), *both]


def _elo(difference: Difference) -> str:
    """Its standard error is too small, and so is shown only if there is no margin to go by."""
    return f"{round(difference.elo):+}" + ("" if difference.effect else f" ±{difference.error:.0f}")


def _data(difference: Difference) -> dict[str, Any]:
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
