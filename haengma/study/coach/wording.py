"""A mistake as it is told: the two moves with their lines, and the reason."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from haengma.features.history import distance_between
from haengma.kernels import Array
from haengma.naming import name_move
from haengma.naming.description import stones_at
from haengma.records import Game
from haengma.rules import Board
from haengma.rules.board import all_points, point_of
from haengma.rules.grid import parse_colour
from haengma.study.analysts import Position
from haengma.study.coach.coaching import Coach
from haengma.study.coach.comparisons import Comparison
from haengma.study.coach.stakes import Reason, Stakes, matters, reason_for
from haengma.text import counted, listed, plural

_LOCAL = 8  # in Coulom's distance: a three-space jump
_PARTS = (
    ("in the lower left", "on the lower side", "in the lower right"),
    ("on the left side", "in the centre", "on the right side"),
    ("in the upper left", "on the upper side", "in the upper right"),
)
# By goal: the task, what the better move does, and what the opponent can do after the other.
_GOALS = {
    "capture": ("capture {one}", "captures {one}", "save {them}"),
    "rescue": ("save {one}", "saves {one}", "capture {them}"),
    "connection": ("connect {one} to {other}", "connects {one} to {other}", "cut"),
    "kill": ("kill {group}", "kills {group}", "save it"),
    "life": ("save {group}", "saves {group}", "kill it"),
    "race": ("win the race {race}", "wins the race {race}", "win it"),
}


@dataclass(frozen=True)
class Mistake:
    """The file's `move` lost `loss` points against the `better` one, with which `line` starts.

    `refutation` is the play that is expected after the move of the game, and starts with that.
    `episode` has the numbers of all the moves that it stands for, and `notes` are sentences on what
    it meant for the game.
    """

    move: int
    colour: str
    vertex: str
    name: str | None
    loss: float
    better: str
    better_name: str | None
    line: tuple[str, ...]
    refutation: tuple[str, ...]
    summary: str
    episode: tuple[int, ...]
    stakes: Stakes | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Mistake":
        """The reverse of `dataclasses.asdict`."""
        return cls(**{**data, "stakes": data["stakes"] and Stakes(**data["stakes"])})


def mistake_of(game: Game, comparison: Comparison, coach: Coach) -> Mistake:
    """A move beside a better one, in words."""
    number, played, better, loss = comparison
    position = Position.of(game, number)
    board, (ours, *_), (theirs, *_) = position.board, played.line, better.line
    swings = comparison.lost(position, coach)
    line, refutation = _local(board, better.line), (ours, *_local(board, played.line[1:]))
    summary, stakes = _estimate_in_words(board, theirs, refutation, swings), None
    reason = reason_for(board, ours, theirs, swings)
    if reason and matters(reason, position, coach.lookahead):
        stakes, line, refutation = reason
        summary = _reason_in_words(board, reason)
    return Mistake(
        move=number,
        colour=board.to_move.letter,
        vertex=ours,
        name=name_move(board, ours),
        loss=round(loss, 1),
        better=theirs,
        better_name=name_move(board, theirs),
        line=line,
        refutation=refutation,
        summary=summary,
        episode=(number,),
        stakes=stakes,
    )


def title_of(mistake: Mistake) -> str:
    """Such as `Move 31, Black C4 (hane), loses about 4 points`."""
    move = f"{parse_colour(mistake.colour)} {named(mistake.vertex, mistake.name)}"
    return f"Move {mistake.move}, {move}, loses {points_in_words(mistake.loss)}"


def advice_on(mistake: Mistake) -> list[str]:
    """The better move with its line, why it is better, and the notes."""
    then = f", and then {' '.join(mistake.line[1:])}" if mistake.line[1:] else ""
    better = f"Better is {named(mistake.better, mistake.better_name)}{then}."
    return [better, mistake.summary, *mistake.notes]


def mistake_in_words(mistake: Mistake) -> dict[str, Any]:
    """With its `title` and its `advice`, for a page."""
    return asdict(mistake) | {"title": title_of(mistake), "advice": advice_on(mistake)}


def goal_in_words(board: Board, mistake: Mistake) -> str:
    """The task of a problem, such as `Black to save the 3 black stones at C4.`"""
    if mistake.stakes:
        task = _phrases(board, mistake.stakes)[0]
        return f"{board.to_move} to {task}. The stones at stake are marked."
    gain = f"{points_in_words(mistake.loss)} better than that of the game, by an estimate"
    return f"{board.to_move} to play {_part_with(board, mistake.better)}. Find a move {gain}."


def named(vertex: str, name: str | None) -> str:
    """Such as `C4 (hane)`."""
    return vertex if name in (None, vertex) else f"{vertex} ({name})"


def points_in_words(points: float) -> str:
    """Such as `about 4 points`. An estimate has no decimals to show."""
    return f"about {counted(round(points), 'point')}"


def moves_in_words(numbers: Sequence[int]) -> str:
    """Such as `move 5`, or `moves 5, 8 and 97`."""
    return f"{plural('move', len(numbers))} {listed(numbers)}"


def _estimate_in_words(board: Board, better: str, refutation: Sequence[str], swings: Array) -> str:
    """Only where the points go: around the better move, or around the reply to the other.

    Further off, the two lines differ by where they happen to end.
    """
    points = all_points(board)

    def around(move: str) -> Array:
        centre = point_of(board, move)
        return swings * [distance_between(centre, point) <= _LOCAL for point in points]

    move = max([better, *refutation[1:2]], key=lambda each: around(each).sum())
    part = _part_with(board, move)
    if distance_between(point_of(board, move), point_of(board, better)) <= _LOCAL:
        return f"{better} keeps more points {part}. That is an estimate."
    allows = f"{refutation[0]} lets {board.to_move.opponent} gain {part}, with {move}"
    return f"{better} comes out ahead mostly because {allows}. That is an estimate."


def _reason_in_words(board: Board, reason: Reason) -> str:
    task, does, undoing = _phrases(board, reason.stakes)
    does = does if reason.stakes.needs_move else f"does no harm, and no move was needed to {task}"
    played, *rest = reason.refutation
    how = f" with {rest[0]}" if rest else ""
    after = f"After {played}, {board.to_move.opponent} can {undoing}{how}."
    grade = "proven" if reason.stakes.grade == "proven" else "read out"
    return f"{reason.line[0]} {does}. {after} Both lines are {grade}."


def _phrases(board: Board, stakes: Stakes) -> list[str]:
    """The three of its goal, about its stones."""
    first = stakes.targets[0]
    blocks = (sorted(point_of(board, it) for it in board.block(at)) for at in stakes.targets)
    words = [stones_at(board.state.colour[each[0]], each) for each in blocks]
    one, other = words[0], words[-1]
    them = "it" if len(board.block(first)) == 1 else "them"
    names = {"group": f"{board[first]}'s group at {first}", "race": f"of {one} against {other}"}
    return [each.format(one=one, other=other, them=them, **names) for each in _GOALS[stakes.goal]]


def _local(board: Board, line: tuple[str, ...]) -> tuple[str, ...]:
    """As far as it stays in one fight. Where play moves on, it has no more to teach."""
    points = [point_of(board, move) for move in itertools.takewhile("pass".__ne__, line)]
    for length in range(1, len(points)):
        if min(distance_between(points[length], each) for each in points[:length]) > _LOCAL:
            return line[:length]
    return line[: len(points)]


def _part_with(board: Board, vertex: str) -> str:
    """The ninth of the board that a point is in."""
    row, column = divmod(board.index_of(vertex), board.width)
    return _PARTS[int(3 * (row + 0.5) / board.height)][int(3 * (column + 0.5) / board.width)]
