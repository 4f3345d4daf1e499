"""What the searches and the value network say of the positions after some lines. Each is kept."""

from collections.abc import Iterable

from haengma import shipped
from haengma.kernels import Array
from haengma.reading.answers import OPPOSITE_KINDS, Budget, Reading
from haengma.reading.questions import read
from haengma.rules import Board, Colour
from haengma.rules.board import in_board_order
from haengma.rules.grid import colour_sign
from haengma.value.value_choice import shipped_value

Line = tuple[str, ...]

# By kind of question: the most nodes, and about how many microseconds each takes.
_SEARCHES = {"capture": (2000, 10), "cut": (800, 25), "kill": (10_000, 6)}
_SEARCHES |= {OPPOSITE_KINDS[kind]: search for kind, search in _SEARCHES.items()}


class Variations:
    """Those of one `board`. A line starts with the player to move there, who is the *mover*."""

    def __init__(self, board: Board) -> None:
        self.board = board.copy()
        self._efforts: dict[tuple[object, ...], int] = {}
        self._readings: dict[tuple[object, ...], Reading] = {}
        self._ownerships: dict[Line, Array] = {}

    @property
    def effort(self) -> int:
        """The nodes of the answers since `restart`, as microseconds.

        An answer counts even if it was kept, so that a limit does not depend on earlier questions.
        """
        return sum(self._efforts.values())

    def restart(self) -> None:
        """Set the `effort` to 0."""
        self._efforts.clear()

    def after(self, line: Line) -> Board:
        """The position, on a board of its own."""
        board = self.board.copy()
        for vertex in line:
            board.play(vertex)
        return board

    def read(
        self, line: Line, kind: str, vertices: Line, first: Colour, move: str | None = None
    ) -> Reading:
        """See `reading.read`."""
        board, (nodes, cost) = self.after(line), _SEARCHES[kind]
        firsts = sorted(in_board_order(board, board.block(each))[0] for each in vertices)
        if (key := (line, kind, *firsts, first, move)) not in self._readings:
            self._readings[key] = read(
                board, kind, *firsts, first=first, move=move, budget=Budget(nodes)
            )
        self._efforts[key] = cost * self._readings[key].nodes
        return self._readings[key]

    def owned(self, line: Line, vertices: Iterable[str]) -> float:
        """The network's mean ownership of some points, from -1 to 1 for the mover."""
        board = self.board
        if line not in self._ownerships:
            size = shipped.size_for_values(board.width, board.height)
            network = shipped_value(shipped.DEFAULT_VALUE, size)
            ownership = network.estimate(self.after(line), symmetries=1)[2]
            self._ownerships[line] = colour_sign(board.to_move) * ownership
        return float(self._ownerships[line][sorted(map(board.index_of, vertices))].mean())


def line_of(reading: Reading) -> Line:
    """Its vertices. A line that starts with a pass is empty, and none ends in one."""
    line = [move.vertex for move in reading.line]
    while line[-1:] == ["pass"]:
        line.pop()
    return () if line[:1] == ["pass"] else tuple(line)
