"""GoGui's analysis commands, which draw on its board what Haengma thinks."""

from collections.abc import Callable, Iterable

from haengma.gtp.protocol import Command
from haengma.gtp.session import Session
from haengma.rules import Board, Colour
from haengma.rules.knowledge import safe_points, simple_eyes
from haengma.text import printable, two_figures

_GOGUI_MENU = (
    "gfx/Move Probabilities/haengma-probabilities",
    "string/Features of a Point/haengma-features %p",
    "gfx/Safe Stones and Territory/haengma-safety",
    "gfx/Eyes/haengma-eyes",
    "gfx/Ownership/haengma-ownership",
    "gfx/Principal Line/haengma-line",
)
_TINTS = {Colour.BLACK: "#2b6cd4", Colour.WHITE: "#e08a3c"}


class GoGuiViews:
    """They look at a session's board with its player's evaluators and search."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def commands(self) -> dict[str, Command]:
        """The commands by name."""
        return {
            "gogui-analyze_commands": lambda: "\n".join(_GOGUI_MENU),
            "haengma-probabilities": self._probabilities,
            "haengma-features": self._features,
            "haengma-safety": self._safety,
            "haengma-eyes": self._eyes,
            "haengma-ownership": self._ownership,
            "haengma-line": self._line,
        }

    def _probabilities(self) -> str:
        board = self._session.position()
        ranked = self._session.player.evaluators(board)[1].rank_moves(board)
        shown = [each for each in ranked if each.probability >= 0.01 and each.vertex != "pass"]
        lines = [
            f"COLOR {_heat(each.probability / ranked[0].probability)} {each.vertex}"
            for each in shown
        ]
        labels = (f"{each.vertex} {each.probability * 100:.0f}" for each in shown)
        lines += _line_of("LABEL", labels)
        return "\n".join([*lines, f"TEXT In percent. The likeliest move is {ranked[0].vertex}."])

    def _features(self, vertex: str) -> str:
        board = self._session.position()
        move = self._session.player.evaluators(board)[1].explain_move(board, vertex)
        rows = [f"x{two_figures(each.factor)} {each.labelled}" for each in move.themes]
        title = f"{move.vertex}: {move.probability:.1%}, number {move.rank}"
        return "\n".join(map(printable, [title, move.summary, *rows]))

    def _safety(self) -> str:
        marks = self._tinted(safe_points)
        return "\n".join([*marks, "TEXT Safe even if their owner always passes. Black's are blue."])

    def _eyes(self) -> str:
        marks = self._tinted(simple_eyes)
        return "\n".join([*marks, "TEXT One-point eyes. Black's are blue."])

    def _tinted(self, points: Callable[[Board, Colour], set[str]]) -> list[str]:
        board = self._session.position()
        lines = (_line_of(f"COLOR {_TINTS[side]}", sorted(points(board, side))) for side in Colour)
        return [line for each in lines for line in each]

    def _ownership(self) -> str:
        board = self._session.by_area()
        found = self._session.player.evaluators(board)[0].assess(board)
        shares = " ".join(f"{vertex} {share:.2f}" for vertex, share in found.ownership.items())
        status = f"Black's lead is {found.score:+.1f}, and chance {found.win_probability:.0%}."
        return f"INFLUENCE {shares}\nTEXT {status}"

    def _line(self) -> str:
        board, player = self._session.by_area(), self._session.player
        found = player.searcher(board).search(board, player.limits)
        sides = (board.to_move, board.to_move.opponent)
        moves = " ".join(
            f"{sides[ply % 2].letter.lower()} {move}" for ply, move in enumerate(found.line)
        )
        status = f"{board.to_move}'s lead is {found.score:+.1f}, at depth {found.depth}."
        return f"VAR {moves}\nTEXT {status} {found.ordering}"


def _line_of(keyword: str, items: Iterable[str]) -> list[str]:
    """A line of GoGui's graphics, unless it would be empty."""
    return [f"{keyword} {text}"] if (text := " ".join(items)) else []


def _heat(share: float) -> str:
    """From pale to deep green."""
    channels = ((220, 20), (240, 160), (200, 60))
    return "#" + bytes(round(pale + share**0.5 * (deep - pale)) for pale, deep in channels).hex()
