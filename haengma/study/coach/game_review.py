"""Going through a game: its mistakes, and the moves that surprise the model."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from haengma.errors import HaengmaError, require_range
from haengma.explaining.explainer import Explainer
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator, RatedMove
from haengma.records import Game
from haengma.records.trees.annotate import Line
from haengma.rules import Board, Colour
from haengma.rules.grid import colour_sign
from haengma.study.coach.coaching import coach_for
from haengma.study.coach.mistakes import Coach, Mistake, advice_on, find_mistakes, title_of
from haengma.text import counted, listed, plural
from haengma.value import StateEvaluator

CAVEAT = (
    "Surprising is not the same as bad. The model knows what is usually played, and a brilliant"
    " move surprises it as much as a blunder."
)
MAX_MOVES = 1000
NO_MISTAKES = "No move clearly lost points."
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
    """Every move that a model can rate, passes included, with its number in the file."""
    for number, (colour, vertex) in game.choices.items():
        board = game.position(number)
        ranked, after = model.rank_moves(board), board.copy()
        after.play(vertex)
        change = value.estimate(after, symmetries=2)[0] - value.estimate(board, symmetries=2)[0]
        rank = [move.vertex for move in ranked].index(vertex) + 1
        gain = float(colour_sign(colour) * change)
        yield Turn(number, board, ranked, rank, gain)


def require_reviewable(game: Game) -> None:
    """Refuse a game that has no moves, or too many."""
    if not game.move_count:
        raise HaengmaError(f"{game.source or 'the game'} has no moves to review")
    require_range("the number of moves in a game to review", game.move_count, 1, MAX_MOVES)


def review_game(
    game: Game,
    model: MoveEvaluator,
    value: StateEvaluator,
    top: int = 10,
    on_turn: Callable[[Turn], object] = lambda turn: None,
    coach: Coach | None = None,
    workers: Workers | None = None,
) -> dict[str, Any]:
    """The `top` mistakes and surprises, as `haengma review` has them. `on_turn` sees every move."""
    require_reviewable(game)
    model = model.for_size(game.width, game.height)
    coach, workers, moves = coach or coach_for(game, model, value), workers or Workers(), []
    leads, mistakes = find_mistakes(game, coach, top, workers)
    for turn in workers.track("Rating the moves", turns_of(game, model, value), game.move_count):
        moves.append(_row(turn))
        on_turn(turn)
    # A record's passes are too few for the model to know when one is due.
    stones = (each for each in moves if each["vertex"] != "pass" and each["rank"] > 1)
    surprises = sorted(stones, key=lambda each: -each["surprise"])[:top]
    return {
        "source": game.source,
        "moves": game.last_number,
        "scoring": game.rule_set.scoring,
        "komi": game.settled_komi,
        "handicap_points": game.handicap_points,
        "assumptions": list(game.assumptions),
        "judge": coach.analyst.name,
        "leads": leads,
        "mistakes": list(map(asdict, mistakes)),
        "top1": sum(each["rank"] == 1 for each in moves) / max(len(moves), 1),
        "surprises": [
            each | _in_words(model, game.position(each["move"]), each) for each in surprises
        ],
        "note": CAVEAT,
    }


def comments_on(review: dict[str, Any]) -> dict[int, str]:
    """A review's comments for an SGF file, by move. The one for move 0 lists the mistakes."""
    lines = {number: [lead_in_words(lead)] for number, lead in enumerate(review["leads"], 1)}
    for each in mistakes_in(review):
        lines[each.move][:0] = [f"{title_of(each)}.", *advice_on(each)]
    for each in review["surprises"]:
        lines[each["move"]] += ["The move is a surprise.", *sentences_on(each)]
    numbers = [each["move"] for each in review["mistakes"]]
    worst = f"Most points are lost at {moves_in_words(numbers)}." if numbers else NO_MISTAKES
    judged = f"The moves are judged by {review['judge']}. {worst}"
    lines[0] = [judged, count_in_words(review), *assumptions_in_words(review), CAVEAT]
    return {number: "\n".join(each) for number, each in lines.items()}


def variations_in(review: dict[str, Any]) -> dict[int, Line]:
    """The better line for each mistake, by its move."""
    return {
        each.move: (each.line, f"This is {each.loss:.1f} points better. {each.summary}")
        for each in mistakes_in(review)
    }


def mistakes_in(review: dict[str, Any]) -> list[Mistake]:
    """As objects again."""
    return [Mistake(**each) for each in review["mistakes"]]


def lead_in_words(lead: float) -> str:
    """Black's lead, as a sentence."""
    if lead == 0:
        return "Neither side leads."
    return f"{Colour.BLACK if lead > 0 else Colour.WHITE} leads by about {float(abs(lead))}."


def count_in_words(review: dict[str, Any]) -> str:
    """Such as `Leads are by area, with a komi of 0.5, and White gets 3 points for the handicap.`"""
    komi = f"a komi of {review['komi']:g}" if review["komi"] else "no komi"
    points = review["handicap_points"]
    bonus = f", and White gets {counted(points, 'point')} for the handicap" if points else ""
    return f"Leads are by {review['scoring']}, with {komi}{bonus}."


def assumptions_in_words(review: dict[str, Any]) -> list[str]:
    """A sentence for each."""
    return [f"{each[0].upper()}{each[1:]}." for each in review["assumptions"]]


def moves_in_words(numbers: Sequence[int]) -> str:
    """Such as `move 5`, or `moves 5, 8 and 97`."""
    return f"{plural('move', len(numbers))} {listed(numbers)}"


def sentences_on(move: dict[str, Any]) -> list[str]:
    """One of a review's surprises, in words."""
    chance = f"{move['probability']:.1%}" if move["probability"] >= 0.001 else "under 0.1%"
    return [
        f"{move['summary']} It had {chance}, as choice {move['rank']}.",
        f"The model expected {move['expected']}, with {move['expected_probability']:.0%}."
        f" {move['expected_summary']}",
        *move["comparison"],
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
