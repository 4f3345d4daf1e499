"""The commands that read a local question. Their names and answers are those of GNU Go's manual."""

from haengma.gtp.protocol import Command
from haengma.gtp.session import Session
from haengma.reading import Budget, Outcome, read
from haengma.rules.grid import NO_POINT, vertex_of

_CODES = {Outcome.SUCCESS: 1, Outcome.GOOD_KO: 2, Outcome.BAD_KO: 3}
_LEAST_NODES = 2000  # to find that no move is needed


class ReadingCommands:
    """They answer `0` for failure, `1 MOVE` for success, and `2 MOVE` or `3 MOVE` for a ko."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def commands(self) -> dict[str, Command]:
        """The commands by name."""
        return {
            "attack": lambda stone: self._answer("capture", stone),
            "defend": lambda stone: self._answer("rescue", stone),
            "connect": lambda stone, other: self._answer("connection", stone, other),
            "disconnect": lambda stone, other: self._answer("cut", stone, other),
            "owl_attack": lambda stone: self._answer("kill", stone),
            "owl_defend": lambda stone: self._answer("life", stone),
        }

    def _answer(self, kind: str, *vertices: str) -> str:
        """GTP has no word for "unknown", so this is the best guess. A capture needs a move."""
        board = self._session.board
        if (ko_point := int(board.state.ko_point)) == NO_POINT:
            board = board.with_stones((), None)  # without its past, as `play` knows no superko
        found = read(board, kind, *vertices)
        if found.guess not in _CODES:
            return "0"
        move = found.move or "pass"
        if found.guess == Outcome.SUCCESS and kind != "capture" and move != "pass":
            budget = Budget(max(found.nodes // 2, _LEAST_NODES))
            if read(board, kind, *vertices, move="pass", budget=budget).succeeds:
                move = "pass"
        elif not found.line and found.guess == Outcome.BAD_KO and ko_point != NO_POINT:
            move = vertex_of(ko_point)  # which may be retaken only after a threat
        return f"{_CODES[found.guess]} {move.upper()}"
