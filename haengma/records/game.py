"""What reading gives: a `Game`, or a `Skipped` that says why there is none."""

from dataclasses import dataclass, field

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array
from haengma.rules import Board, Colour, Move
from haengma.rules.board import DEFAULT_KOMI, all_points
from haengma.rules.grid import EMPTY, vertex_of
from haengma.rules.steps import STEP, fingerprint, replay
from haengma.text import counted


@dataclass(frozen=True)
class Skipped:
    """A record or file that could not be read. `reason` has the form `cause: details`."""

    source: str
    reason: str


@dataclass(frozen=True, eq=False)
class Game:
    """The main line of a record, in which every move is legal under basic ko.

    Games come from `read_games` and `Game.from_board`. `notes` lists what was repaired, each in
    the form `cause: details`. `steps` is for kernels, and not part of the API.
    """

    source: str
    width: int
    height: int
    steps: Array = field(repr=False)
    komi: float | None = None
    black: str | None = None
    white: str | None = None
    black_rank: str | None = None
    white_rank: str | None = None
    date: str | None = None  # 2024, 2024-05 or 2024-05-31
    result: str | None = None  # as the record words it
    winner: Colour | None = None
    next_player: Colour | None = None  # whose turn it is at the end, if the record says so
    notes: tuple[str, ...] = ()
    handicap: int = 0  # Black's handicap stones: 0, or at least 2
    rules: str | None = None  # as the record words them, such as Japanese or Chinese
    handicap_moves: tuple[Move, ...] = ()  # the record's first moves, if they placed the handicap

    @classmethod
    def from_board(
        cls,
        board: Board,
        *,
        black: str = "",
        white: str = "",
        handicap: int = 0,
        rules: str | None = None,
    ) -> "Game":
        """The game played on a board so far. If it is over, it gets the result of the count.

        `handicap` and `rules` are only recorded: they place no stone and do not alter the count.
        """
        require_range("the handicap", handicap, 0, board.width * board.height)
        lead = board.score() if board.is_over() else None
        return cls(
            "",
            board.width,
            board.height,
            steps_of(board),
            board.komi,
            black or None,
            white or None,
            result=None if lead is None else result_of(lead),
            winner=winner_of(lead or 0),
            next_player=board.to_move,
            handicap=handicap if handicap >= 2 else 0,
            rules=rules or None,
        )

    @property
    def moves(self) -> list[Move]:
        """The moves, passes included."""
        played = self.steps[self.steps["is_move"]].tolist()
        return [Move(Colour(colour), vertex_of(point)) for point, colour, _ in played]

    @property
    def setup(self) -> list[Move]:
        """The stones that were put on the board outside play, such as a handicap."""
        placed = self.steps[~self.steps["is_move"] & (self.steps["colour"] != EMPTY)].tolist()
        return [Move(Colour(colour), vertex_of(point)) for point, colour, _ in placed]

    @property
    def move_count(self) -> int:
        """The length of `moves`."""
        return int(np.count_nonzero(self.steps["is_move"]))

    @property
    def is_even(self) -> bool:
        """Whether the game has neither a handicap nor any other setup."""
        return bool(self.steps["is_move"].all())

    def board(self, move: int | None = None, *, ko: str = "basic") -> Board:
        """The position in which move number `move` (from 1) is chosen; by default the last one."""
        turns = np.flatnonzero(self.steps["is_move"])
        move = len(turns) + 1 if move is None else move
        if not 1 <= move <= len(turns) + 1:
            has = f"{self.source or 'the game'} has {counted(len(turns), 'move')}"
            wanted = f"a number from 1 to {len(turns) + 1}" if len(turns) else "move 1"
            last = f" ({len(turns) + 1} is the last position)" if len(turns) else ""
            raise HaengmaError(f"{has}: ask for {wanted}, not {move}{last}")
        komi = DEFAULT_KOMI if self.komi is None else self.komi
        board = Board(self.width, self.height, komi=komi, ko=ko)
        is_end = move > len(turns)
        end = len(self.steps) if is_end else turns[move - 1]
        replay(board.state, self.width, self.height, self.steps[:end])
        if not is_end:
            board.to_move = Colour(self.steps[end]["colour"])
        elif self.next_player:
            board.to_move = self.next_player
        return board


def board_as_recorded(game: Game, move: int | None, ko: str) -> Board:
    """Like `Game.board`, but the number counts the file's moves, and may be past the end."""
    placing = game.handicap_moves
    if move is None:
        return game.board(ko=ko)
    require_range("the number of the move", move, 1)
    if move > len(placing):
        return game.board(min(move - len(placing), game.move_count + 1), ko=ko)
    later = [each.vertex for each in placing[move - 1 :] if each.vertex != "pass"]
    board = game.board(1, ko=ko).with_stones(later, None)
    board.to_move = placing[move - 1].colour
    return board


def fingerprint_of(game: Game) -> int:
    """A hash that a game shares with its copies, even if they are turned or mirrored."""
    return fingerprint(game.width, game.height, game.steps)


def steps_of(board: Board) -> Array:
    """The stones that a board's first move found there, and then its moves."""
    history = board.state.history[: board.state.move_count]
    setup = []
    if history[0]["hash"] if len(history) else board.state.hash:
        start = board.copy()
        for _ in history:
            start.undo()
        colours = start.state.colour
        setup = [(point, colours[point], False) for point in all_points(start) if colours[point]]
    moves = np.ones(len(history), STEP)
    moves["point"], moves["colour"] = history["point"], history["colour"]
    return np.concatenate([np.array(setup, STEP), moves])


def winner_of(lead: float) -> Colour | None:
    """Who wins if Black leads by this much; None in a draw."""
    return None if lead == 0 else Colour.BLACK if lead > 0 else Colour.WHITE


def result_of(lead: float) -> str:
    """Black's lead as SGF and GTP write a result: `B+3.5`, `W+12` or `0`."""
    return "0" if lead == 0 else f"{'B' if lead > 0 else 'W'}+{abs(lead):g}"
