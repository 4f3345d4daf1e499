"""What reading gives: a `Game`, or a `Skipped` that says why there is none."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from haengma.errors import HaengmaError, require_range
from haengma.kernels import Array
from haengma.records.headers.settling import Clues, Settled, settle
from haengma.rules import Board, Colour, Move
from haengma.rules.board import SIGNS, all_points
from haengma.rules.grid import EMPTY, WHITE, vertex_of
from haengma.rules.rule_sets import RuleSet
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

    `komi` and `rules` are what the record says. The game is counted by `rule_set` and
    `settled_komi`, and `assumptions` says what of those is not in the record.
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
    server: str | None = None  # where it was played, if that tells how it is counted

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

    @property
    def first_number(self) -> int:
        """The file's number for the first of the `moves`, which follows any `handicap_moves`."""
        return len(self.handicap_moves) + 1

    @property
    def last_number(self) -> int:
        """The file's number for its last move."""
        return len(self.handicap_moves) + self.move_count

    @property
    def choices(self) -> dict[int, Move]:
        """By their numbers in the file: the `moves` but for any suicide, which no model knows."""
        numbered = enumerate(self.moves, self.first_number)
        if not self.rule_set.allows_suicide:
            return dict(numbered)
        return dict(itertools.compress(numbered, self.captures >= 0))

    @property
    def rule_set(self) -> RuleSet:
        """The rules by which the game is counted."""
        return self._settled.rule_set

    @property
    def settled_komi(self) -> float:
        """The komi with which it is counted, without any points for the handicap."""
        return self._settled.komi if self.komi is None else self.komi

    @property
    def handicap_points(self) -> int:
        """What its rules give White for the handicap stones."""
        return self.handicap and self.rule_set.handicap_points(self.handicap)

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What the count rests on that the record does not say, each as `cause: details`."""
        return self._settled.assumptions

    @property
    def _settled(self) -> Settled:
        is_diagram = WHITE in self.steps["colour"][~self.steps["is_move"]].tolist()
        said = self.rules, self.komi, self.handicap, self.date, self.result, self.server
        return settle(Clues(*said, is_diagram))

    @property
    def captures(self) -> Array:
        """How many stones each of the `moves` takes. For a suicide, the number is negative."""
        is_move = self.steps["is_move"]
        # A setup makes a board forget its moves, so there is a board for each run of them.
        ends = np.flatnonzero(is_move & ~np.append(is_move[1:], False)) + 1
        state, runs = Board(self.width, self.height).state, [np.zeros(0, np.int16)]
        for end in ends.tolist():
            replay(state, self.width, self.height, self.steps[:end])
            runs.append(state.history["captured"][: state.move_count].copy())
        return np.concatenate(runs)

    def position(self, number: int | None = None, *, ko: str = "basic") -> Board:
        """The position before the move that has this `number` in the file; by default the last.

        Its komi is all that White gets besides the board and the stones captured on it.
        """
        number = self._checked(number, self.last_number)
        played = max(number - self.first_number, 0)
        board = self.board(played + 1, ko=ko)
        if later := self.handicap_moves[number - 1 :]:
            board = board.with_stones([at for _, at in later if at != "pass"], None)
            board.to_move = later[0].colour
        board.komi += self.handicap_points
        forgotten = played - board.state.move_count
        if forgotten and self.rule_set.scoring == "territory":
            movers = self.steps["colour"][self.steps["is_move"]]
            board.komi -= int((SIGNS[movers] * self.captures)[:forgotten].sum())
        return board

    def _checked(self, number: int | None, moves: int) -> int:
        """The number of a position in a game of so many moves; by default that of the last."""
        if number is None or 1 <= number <= moves + 1:
            return number or moves + 1
        has = f"{self.source or 'the game'} has {counted(moves, 'move')}"
        wanted = f"a number from 1 to {moves + 1}" if moves else "move 1"
        last = f" ({moves + 1} is the last position)" if moves else ""
        raise HaengmaError(f"{has}: ask for {wanted}, not {number}{last}")

    def board(self, move: int | None = None, *, ko: str = "basic") -> Board:
        """The position in which one of the `moves` (from 1) is chosen; by default the last one."""
        turns = np.flatnonzero(self.steps["is_move"])
        move = self._checked(move, len(turns))
        board = Board(self.width, self.height, komi=self.settled_komi, ko=ko)
        is_end = move > len(turns)
        end = len(self.steps) if is_end else turns[move - 1]
        replay(board.state, self.width, self.height, self.steps[:end])
        if not is_end:
            board.to_move = Colour(self.steps[end]["colour"])
        elif self.next_player:
            board.to_move = self.next_player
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
