"""Going through a game: how likely each move was to the model, and what it expected."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from haengma.errors import HaengmaError, require_range
from haengma.policy import MoveEvaluator, RatedMove
from haengma.policy.explainer import Explainer
from haengma.records import Game
from haengma.rules import Board, Colour
from haengma.value import StateEvaluator

CAVEAT = (
    "Surprising is not the same as bad. The model knows what is usually played, and a brilliant"
    " move surprises it as much as a blunder."
)
_MAX_MOVES = 1000
_REASONS = 2


@dataclass(frozen=True)
class Turn:
    """One move of a game, and every move that was legal in its `board`, the likeliest first.

    `change` is what the move did to its player's lead, by the state evaluator without a search.
    """

    number: int
    board: Board
    ranked: list[RatedMove]
    rank: int  # of the move played, from 1
    change: float

    @property
    def played(self) -> RatedMove:
        """The move of the game."""
        return self.ranked[self.rank - 1]

    @property
    def surprise(self) -> float:
        """In bits: each one more means half the probability."""
        return -math.log2(self.played.probability)


def turns_of(game: Game, model: MoveEvaluator, value: StateEvaluator) -> Iterator[Turn]:
    """Every move, passes included."""
    for number, (colour, vertex) in enumerate(game.moves, 1):
        board = game.board(number)
        ranked, after = model.rank_moves(board), board.copy()
        after.play(vertex)
        change = value.estimate(after, symmetries=2)[0] - value.estimate(board, symmetries=2)[0]
        rank = [move.vertex for move in ranked].index(vertex) + 1
        gain = float(change if colour == Colour.BLACK else -change)
        yield Turn(number, board, ranked, rank, gain)


def review_game(
    game: Game,
    model: MoveEvaluator,
    value: StateEvaluator,
    top: int = 10,
    on_turn: Callable[[Turn], object] = lambda turn: None,
) -> dict[str, Any]:
    """The `top` most surprising moves, as `haengma review` has them. `on_turn` sees every move."""
    if not game.move_count:
        raise HaengmaError(f"{game.source} has no moves to review")
    require_range("the number of moves in a game to review", game.move_count, 1, _MAX_MOVES)
    moves = []
    for turn in turns_of(game, model, value):
        moves.append(_row(turn))
        on_turn(turn)
    # A record's passes are too few for the model to know when one is due.
    stones = (each for each in moves if each["vertex"] != "pass" and each["rank"] > 1)
    surprises = sorted(stones, key=lambda each: -each["surprise"])[:top]
    return {
        "source": game.source,
        "moves": len(moves),
        "top1": sum(each["rank"] == 1 for each in moves) / len(moves),
        "surprises": [
            each | _in_words(model, game.board(each["move"]), each) for each in surprises
        ],
        "note": CAVEAT,
    }


def comments_on(surprises: list[dict[str, Any]]) -> dict[int, str]:
    """A review's comments for an SGF file, by move. The one for move 0 lists the others."""
    comments = {each["move"]: "Haengma: " + "\n".join(sentences_on(each)) for each in surprises}
    listed = ", ".join(f"move {number}" for number in sorted(comments)) or "nothing"
    return comments | {0: f"Haengma: the model is most surprised by {listed}. {CAVEAT}"}


def sentences_on(move: dict[str, Any]) -> list[str]:
    """One of a review's surprises, in words."""
    chance = f"{move['probability']:.1%}" if move["probability"] >= 0.001 else "under 0.1%"
    mover = Colour(move["colour"])
    return [
        f"{move['summary']} It had {chance}, as choice {move['rank']}.",
        f"The model expected {move['expected']}, with {move['expected_probability']:.0%}."
        f" {move['expected_summary']}",
        *move["comparison"],
        f"By a rough estimate, {move['vertex']} changed {mover}'s lead by {move['change']:+.1f}.",
    ]


def _in_words(model: MoveEvaluator, board: Board, move: dict[str, Any]) -> dict[str, Any]:
    explainer = Explainer(model.model, board, model.rank_moves(board))
    played, expected = explainer.explain(move["vertex"]), explainer.explain(move["expected"])
    return {
        "name": played.name,
        "summary": played.summary,
        "expected_name": expected.name,
        "expected_summary": expected.summary,
        "comparison": [expected.why_ahead_of(played), expected.contrast_with(played)],
    }


def _row(turn: Turn) -> dict[str, Any]:
    expected = turn.ranked[0]
    return {
        "move": turn.number,
        "colour": turn.board.to_move.letter,
        "vertex": turn.played.vertex,
        "probability": turn.played.probability,
        "rank": turn.rank,
        "surprise": turn.surprise,
        "change": turn.change,
        "expected": expected.vertex,
        "expected_probability": expected.probability,
        "reasons": _reasons(expected, turn.played),
    }


def _reasons(expected: RatedMove, played: RatedMove) -> list[dict[str, Any]]:
    """The groups that do most to put the expected move ahead, with each move's feature in them."""
    ours, theirs = ({each.group: each for each in move.features} for move in (expected, played))
    reasons: list[dict[str, Any]] = [
        {
            "group": group,
            "factor": (ours[group].gamma if group in ours else 1)
            / (theirs[group].gamma if group in theirs else 1),
            "expected": ours[group].description if group in ours else None,
            "played": theirs[group].description if group in theirs else None,
        }
        for group in ours | theirs
    ]
    reasons.sort(key=lambda each: -each["factor"])
    return [each for each in reasons if each["factor"] > 1][:_REASONS]
