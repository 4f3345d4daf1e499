"""What the page of a reviewed game shows."""

from typing import Any

from haengma.policy.explanation import reasons_for
from haengma.records import Game
from haengma.rules.diagram import rows_of
from haengma.rules.picture import star_cells
from haengma.study.game_review import CAVEAT, Turn
from haengma.tools.pages import render, rounded

_REASONS = 5


class ReviewPage:
    """Collects a game's turns. A sentence is kept once, and then known by its number."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._turns: list[dict[str, Any]] = []
        self._sentences: dict[str, int] = {}

    def add(self, turn: Turn) -> None:
        """Take in the next move."""
        self._turns.append(
            {
                "rows": rows_of(turn.board.state),
                "colour": str(turn.board.to_move),
                "played": turn.played.vertex,
                "change": round(turn.change, 1),
                # Each is a vertex, its probability, and pairs of a factor and a sentence.
                "moves": [
                    [move.vertex, rounded(move.probability)]
                    + [
                        part
                        for factor, _, words in reasons_for(move, _REASONS)
                        for part in (rounded(factor), self._number(words))
                    ]
                    for move in turn.ranked
                ],
            }
        )

    def render(self, surprises: list[int]) -> bytes:
        """The page, with links to the moves of these numbers."""
        game = self._game
        data = {"turns": self._turns, "sentences": list(self._sentences), "surprises": surprises}
        data["stars"] = star_cells(game.width, game.height)
        return render("review.html", game=game, caveat=CAVEAT, data=data)

    def _number(self, sentence: str) -> int:
        return self._sentences.setdefault(sentence, len(self._sentences))
