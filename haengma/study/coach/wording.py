"""A mistake as it is told: the two moves with their lines, and the reason."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from haengma.features.history import distance_between
from haengma.kernels import Array
from haengma.naming import name_move
from haengma.records import Game
from haengma.rules import Board
from haengma.rules.board import point_of
from haengma.rules.grid import parse_colour
from haengma.study.analysts import Position
from haengma.study.coach.coaching import Coach
from haengma.study.coach.comparisons import Comparison
from haengma.text import counted, listed, plural

_LOCAL = 8  # in Coulom's distance: a three-space jump
_PARTS = (
    ("in the lower left", "on the lower side", "in the lower right"),
    ("on the left side", "in the centre", "on the right side"),
    ("in the upper left", "on the upper side", "in the upper right"),
)


@dataclass(frozen=True)
class Stakes:
    """The `stones` whose fate differs after the two moves. The `grade` is `read` or `proven`.

    The `kind` is `capture`, `life`, `race` or `connection`.
    """

    kind: str
    stones: tuple[str, ...]
    grade: str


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
    part = _part_of(board, comparison.lost(position, coach))
    return Mistake(
        move=number,
        colour=board.to_move.letter,
        vertex=ours,
        name=name_move(board, ours),
        loss=round(loss, 1),
        better=theirs,
        better_name=name_move(board, theirs),
        line=_local(board, better.line),
        refutation=(ours, *_local(board, played.line[1:])),
        summary=f"{theirs} gains most {part}, which is an estimate.",
        episode=(number,),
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


def named(vertex: str, name: str | None) -> str:
    """Such as `C4 (hane)`."""
    return vertex if name in (None, vertex) else f"{vertex} ({name})"


def points_in_words(points: float) -> str:
    """Such as `about 4 points`. An estimate has no decimals to show."""
    return f"about {counted(round(points), 'point')}"


def moves_in_words(numbers: Sequence[int]) -> str:
    """Such as `move 5`, or `moves 5, 8 and 97`."""
    return f"{plural('move', len(numbers))} {listed(numbers)}"


def _local(board: Board, line: tuple[str, ...]) -> tuple[str, ...]:
    """As far as it stays in one fight. Where play moves on, it has no more to teach."""
    points = [point_of(board, move) for move in itertools.takewhile("pass".__ne__, line)]
    for length in range(1, len(points)):
        if min(distance_between(points[length], each) for each in points[:length]) > _LOCAL:
            return line[:length]
    return line[: len(points)]


def _part_of(board: Board, lost: Array) -> str:
    """The ninth of the board that has most of the loss."""
    sums = defaultdict[str, float](float)
    for (row, column), points in np.ndenumerate(lost.reshape(board.height, board.width)):
        thirds = int(3 * (row + 0.5) / board.height), int(3 * (column + 0.5) / board.width)
        sums[_PARTS[thirds[0]][thirds[1]]] += points
    return max(sums, key=sums.__getitem__)
