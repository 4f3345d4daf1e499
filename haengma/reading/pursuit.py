"""Pursuing a goal on a real board: the search's set-up, its budget, and the two kinds of ko."""

import contextlib
import functools
import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from haengma import shipped, storage
from haengma.kernels import Array, Record, callback
from haengma.kernels.direct import Direct
from haengma.reading.answers import Budget, Outcome, Reading
from haengma.reading.canonical import Turned, set_up, turned
from haengma.reading.search import Tree, grow, look, plant, trace
from haengma.reading.survey import SLOTS, Survey
from haengma.rules import Board, Colour, IllegalMoveError, Move
from haengma.rules.board import in_board_order
from haengma.rules.grid import EMPTY, opponent
from haengma.rules.memory import TO_MOVE, empty_state
from haengma.rules.state import BoardState
from haengma.stopping import raise_if_stopped

# The chance that a position's pruned moves may have is this many over the budget, up to a limit.
_PRUNING, _MOST_PRUNED = 100, 0.02
_SLICE = 500  # nodes between two looks at the clock

_SET_UP = Direct(set_up, BoardState, Survey, np.zeros((1, 1), np.uint8), 0)
_PLANT = Direct(plant, Tree, 0, 0, 0.0)
_GROW = Direct(grow, BoardState, Tree, 0)
_LOOK = Direct(look, BoardState, Tree)
_TRACE = Direct(trace, BoardState, Tree)


@dataclass(frozen=True, eq=False)
class Goal:
    """Something to achieve. The kernel `survey` takes a board, a `Survey` and a `memory` record.

    `nodes` is the usual budget.
    """

    name: str
    survey: Any
    memory: type[Record]
    nodes: int

    @functools.cached_property
    def surveyor(self) -> Any:
        """The kernel as a callback, so that the search is compiled once for all goals."""
        examples = BoardState.blank(), Survey.blank(), self.memory.blank()
        return callback(self.survey.py_func, *examples)

    @functools.cached_property
    def gammas(self) -> Array:
        """Their logarithms, by slot."""
        return storage.load(shipped.locate_reading(self.name)).array("gammas", np.int8, SLOTS)


class Found(NamedTuple):
    """What one search has found for the side that moves first."""

    wins: bool  # by the best guess
    is_known: bool
    rests_on_ko: bool
    line: list[int]
    nodes: int


class Search:
    """The memory for one search at a time of one goal, with its own board."""

    def __init__(self, goal: Goal, gammas: Array) -> None:
        self.board, self._board = empty_state(1, 1)
        self._tree = np.zeros(Tree.dtype.itemsize, np.uint8)
        self._goal_memory = np.zeros(goal.memory.dtype.itemsize, np.uint8)
        self.tree = tree = self._tree.view(Tree.dtype)
        tree["surveyor"], tree["goal_memory"] = goal.surveyor.address, self._goal_memory.ctypes.data
        tree["gammas"], self._line = gammas, tree["line"][0]
        self.survey = tree["survey"][0]
        self._survey = tree["survey"].view(np.uint8)

    def set_up(self, position: Turned) -> None:
        """Put a question on the board."""
        _SET_UP.call(self._board, self._survey, position.cells, position.mover)

    def plant(self, nodes: int, ko_master: int, negligible: float) -> None:
        """Start afresh, for at most so many nodes."""
        _PLANT.call(self._tree, nodes + 1, ko_master, negligible)

    def look(self) -> int:
        """Fill in `survey` for the board's position. Returns its rows, or 0 if it has a winner."""
        return _LOOK.call(self._board, self._tree)

    def grow(self, nodes: int, deadline: float = math.inf) -> Found:
        """Search the board's position."""
        spent = 0
        while spent < nodes:
            raise_if_stopped()
            wanted = min(_SLICE, nodes - spent)
            spent += (done := _GROW.call(self._board, self._tree, wanted))
            if done < wanted or time.monotonic() >= deadline:
                break
        length, chance, is_known, rests_on_ko = _TRACE.call(self._board, self._tree)
        return Found(chance > 0.5, is_known, rests_on_ko, self._line[:length].tolist(), spent)

    def settle(self, nodes: int, deadline: float) -> tuple[Outcome, Found]:
        """The first mover's likely outcome. If a ko decides it, the loser gets threats to try."""
        negligible = min(_PRUNING / nodes, _MOST_PRUNED)
        self.plant(nodes, EMPTY, negligible)
        mover, plain = self._board.item(TO_MOVE), self.grow(nodes, deadline)
        outright = Outcome.SUCCESS if plain.wins else Outcome.FAILURE
        if not plain.rests_on_ko:
            return outright, plain
        if plain.nodes == nodes:
            return outright, plain._replace(is_known=False)
        self.plant(nodes, opponent(mover) if plain.wins else mover, negligible)
        again = self.grow(nodes - plain.nodes, deadline)
        line = again.line if again.wins else plain.line
        both = again._replace(line=line, nodes=plain.nodes + again.nodes)
        if again.wins == plain.wins:
            return outright, both
        return Outcome.GOOD_KO if plain.wins else Outcome.BAD_KO, both


_IDLE: defaultdict[Goal, list[Search]] = defaultdict(list)


@contextlib.contextmanager
def _borrowed(goal: Goal) -> Iterator[Search]:
    """A search that no other thread is using."""
    try:
        search = _IDLE[goal].pop()
    except IndexError:
        search = Search(goal, goal.gammas)
    yield search
    _IDLE[goal].append(search)


def pursue(
    goal: Goal, board: Board, seeker: Colour, first: Colour, stones: set[str], budget: Budget
) -> Reading:
    """Read a goal about one or two blocks, for the seeker."""
    position = turned(board, seeker, first, list(stones), [])
    with _borrowed(goal) as search:
        search.set_up(position)
        deadline = time.monotonic() + (math.inf if budget.seconds is None else budget.seconds)
        guess, found = search.settle(int(budget.nodes or goal.nodes), deadline)
    guess = guess if first == seeker else guess.opposite()
    return Reading(
        kind=goal.name,
        colour=seeker,
        stones=tuple(in_board_order(board, stones)),
        outcome=guess if found.is_known else Outcome.UNKNOWN,
        guess=guess,
        grade="read" if found.is_known else None,
        line=playable(board, first, map(position.vertex_of, found.line)),
        nodes=found.nodes,
    )


def playable(board: Board, first: Colour, vertices: Iterable[str]) -> tuple[Move, ...]:
    """A line up to where it would need a ko threat. It ends in no pass but a first one."""
    board, line, mover = board.copy(), [], first
    with contextlib.suppress(IllegalMoveError):
        for vertex in vertices:
            board.play(vertex, mover)
            line.append(Move(mover, vertex))
            mover = mover.opponent
    while len(line) > 1 and line[-1].vertex == "pass":
        line.pop()
    return tuple(line)
