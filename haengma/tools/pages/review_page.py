"""What the page of a reviewed game shows."""

from typing import Any

from haengma.explaining.explainer import RIVALS, ExplainedMove, Explainer
from haengma.policy import MoveEvaluator
from haengma.records import Game
from haengma.rules import Move
from haengma.rules.diagram import rows_of
from haengma.rules.grid import vertex_names
from haengma.rules.picture import star_cells
from haengma.study.coach.game_review import (
    CAVEAT,
    Turn,
    assumptions_in_words,
    count_in_words,
    mistakes_by_side,
    mistakes_in,
    no_mistakes,
)
from haengma.study.coach.wording import Mistake, mistake_in_words
from haengma.text import two_figures
from haengma.tools.pages import render, rounded

_LEAST_EXPLAINED = 0.01  # a probability; words for every point would take minutes


class ReviewPage:
    """Collects a game's turns. A sentence is kept once, and then known by its number."""

    def __init__(self, game: Game, model: MoveEvaluator) -> None:
        self._game, self._model = game, model
        self._ratings: dict[int, list[list[Any]]] = {}  # by the move's number
        self._sentences: dict[str, int] = {}

    def add(self, turn: Turn) -> None:
        """Take in the next move."""
        chances, board = turn.probabilities.tolist(), turn.board
        vertices = vertex_names(board.width, board.height)
        moves: dict[str, list[Any]] = {vertices[at]: [rounded(chances[at])] for at in turn.order}
        likely = [vertices[at] for at in turn.order if chances[at] >= _LEAST_EXPLAINED]
        ranked = self._model.rank_moves(board, max(len(likely), turn.rank, RIVALS))
        explainer = Explainer(self._model.model, board, ranked)
        for vertex in dict.fromkeys([*likely, turn.vertex]):
            moves[vertex] += self._words(explainer.explain(vertex))
        self._ratings[turn.number] = [[vertex, *row] for vertex, row in moves.items()]

    def render(self, review: dict[str, Any]) -> bytes:
        """The page, for what `review_game` has found."""
        game = self._game
        moves = enumerate([*game.handicap_moves, *game.moves], 1)
        data = {
            "turns": [self._turn(number, move) for number, move in moves],
            "sentences": list(self._sentences),
            "stars": star_cells(game.width, game.height),
            "leads": review["leads"],
            "mistakes": list(map(self._mistake, mistakes_in(review))),
            "surprises": [each["move"] for each in review["surprises"]],
        }
        notes = {"caveat": CAVEAT, "judge": review["judge"]}
        notes["sides"] = [
            (side, side.letter, None if own else no_mistakes(side))
            for side, own in mistakes_by_side(review).items()
        ]
        notes["count"] = " ".join([count_in_words(review), *assumptions_in_words(review)])
        return render("review.html", game=game, data=data, **notes)

    def _mistake(self, mistake: Mistake) -> dict[str, Any]:
        """With the board after each move of its two lines."""
        boards: dict[str, list[list[str]]] = {"line": [], "refutation": []}
        for key, steps in boards.items():
            board = self._game.position(mistake.move)
            for vertex in getattr(mistake, key):
                board.play(vertex)
                steps.append(rows_of(board.state))
        return mistake_in_words(mistake) | {"boards": boards}

    def _turn(self, number: int, move: Move) -> dict[str, Any]:
        """A handicap stone or a suicide has no rating, so a remark takes its place."""
        turn = {
            "rows": rows_of(self._game.position(number).state),
            "colour": str(move.colour),
            "played": move.vertex,
            "moves": self._ratings.get(number, []),
        }
        if number < self._game.first_number:
            turn["remark"] = "It is part of placing the handicap. When play begins,"
        elif number not in self._ratings:
            turn["remark"] = "It is a suicide, which the game's rules allow. After it,"
        return turn

    def _words(self, move: ExplainedMove) -> list[Any]:
        """Its name, its summary, and a factor and a sentence for each theme."""
        themes = [[two_figures(each.factor), self._number(each.labelled)] for each in move.themes]
        return [move.name, self._number(move.summary), themes]

    def _number(self, sentence: str) -> int:
        return self._sentences.setdefault(sentence, len(self._sentences))
