"""Reading a fight for life in a real game, where groups are open to the rest of the board.

1. The lookahead guesses the answer, and shows which stones around the fight are safe.
2. The solver searches for that answer: life on the real board, and a kill in a frame.

Only a search of the solver's that has finished makes an answer known.
"""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from haengma import shipped
from haengma.parallel import Pool
from haengma.patterns.eyespaces import DIES, KO, SEKI
from haengma.reading import answers
from haengma.reading.answers import Outcome, Reading
from haengma.reading.canonical import turned
from haengma.reading.pursuit import playable
from haengma.rules import Board, Colour
from haengma.rules.board import in_board_order, point_of
from haengma.rules.grid import EDGE, NO_POINT, PASS, colour_sign, opponent, point_at
from haengma.solver.life.fates import first_move, prove_either
from haengma.solver.life.fight import KO_THREATS
from haengma.solver.life.group_search import Claim, GroupSearch
from haengma.solver.life.solution_lines import main_line
from haengma.solver.problems.cells import Cell, around, cell_of, name_of, touching
from haengma.solver.problems.lookahead import Evaluators, Lookahead
from haengma.solver.problems.stakes import Stakes
from haengma.solver.proof_settings import Budget
from haengma.value.value_choice import ValueChoice

NODES = 160_000  # the usual budget, in the solver's nodes
OWNER = Colour.WHITE  # on the turned board

_FIRST_LOOK, _SECOND_LOOK = 0.35, 0.1  # shares of the budget that is left
_SCALE = 0.5  # of the lookahead, whose values are from -1 to 1
_REACH = 2  # of a move, from a liberty of the stones
_MOVES_IN_REGION = 6  # of the lookahead's line
_LIKED_MOVES = 2  # that are tried in place of the solver's, which is only the first to work
_LAST_TRY = 4000  # nodes for a group that dies in the frame

_SEARCHES = Pool(functools.partial(GroupSearch, 2**17))
_VALUES = ValueChoice(shipped.DEFAULT_VALUE)


class Result(NamedTuple):
    """How a fight ends for the owner of some stones, and the line that shows it."""

    outcome: Outcome
    line: list[int]


class LifeSearch:
    """One question. Its `board` is turned to the canonical form, in which White owns the stones."""

    def __init__(
        self,
        board: Board,
        stones: list[str],
        others: list[str],
        first: Colour,
        budget: answers.Budget,
    ) -> None:
        self._real, self._first = board, first
        self._owner = Colour(board.state.colour[point_of(board, stones[0])])
        self._turned = turned(board, self._owner.opponent, first, stones, others)
        colours = self._turned.cells % (EDGE + 1)  # without the marks
        self.board = Board(*colours.shape[::-1], ko="basic")
        for colour in Colour:
            cells = np.argwhere(colour == colours).tolist()
            stones_of_colour = [name_of((column, row)) for row, column in cells]
            self.board = self.board.with_stones(stones_of_colour, colour)
        self.board.to_move = Colour(self._turned.mover)
        if board.state.ko_point != NO_POINT and first == board.to_move:
            self.board.state.ko_point = point_at(*self._cell_of(board.state.ko_point))
        self.stones, self.others = (
            {self._cell_of(point_of(board, vertex)) for vertex in each} for each in (stones, others)
        )
        self._budget = Budget(budget.seconds, budget.nodes or NODES)

    def look(self, weights: Mapping[Cell, float]) -> float:
        """White's share of some stones, from -1 to 1, by the lookahead. Do this first."""
        board, mover = self.board, self.board.to_move
        value, model = _VALUES.for_size(shipped.USUAL_SIZE, shipped.USUAL_SIZE)
        evaluators, in_play = Evaluators(value, model, True), around(touching(weights), _REACH)
        first, second = (
            Lookahead(board, side, evaluators, weights, in_play, _SCALE)
            for side in (mover, mover.opponent)
        )
        self.lookahead = first.run(self._budget.part(_FIRST_LOOK))
        second.run(self._budget.part(_SECOND_LOOK))
        self.stakes = Stakes(board, first.shares(), second.shares())
        return colour_sign(OWNER) * colour_sign(mover) * first.value

    def solve(self, stones: set[Cell], survives: bool, share: float = 1) -> Result | None:
        """Whether any of some stones survives, as may be expected; None if a share of the budget
        does not show. A kill that is not expected must hold on the real board too."""
        budget = self._budget.part(share)
        with self._opened(stones) as search:
            lives = Claim(search.defender, SEKI)
            dies = Claim(opponent(search.defender), DIES, is_framed=True)
            lives_by_ko, dies_by_ko = lives._replace(fate=KO), dies._replace(fate=KO)

            # 1. What is expected; if that is refuted, a ko against the plain opposite.
            pairs = [[lives, dies_by_ko], [lives_by_ko, dies]]
            expected, opposite = pairs if survives else [each[::-1] for each in pairs[::-1]]
            won, _ = prove_either(search, expected, budget.part(0.9))
            if won == expected[1]:
                won, _ = prove_either(search, opposite, budget.part(0.7))
            if won == dies and survives:
                won, _ = prove_either(search, [dies._replace(is_framed=False)], budget.part(0.9))
            elif won == dies:  # the frame may have finished just before the real board
                won = prove_either(search, [lives], budget.part(0.3, _LAST_TRY))[0] or won
            if won is None:
                return None
            if won.fate != KO:
                outcome = Outcome.SUCCESS if won == lives else Outcome.FAILURE
                return Result(outcome, self._line(search, won, budget))
            defends = search.board.to_move == search.defender
            line = self._line(search, lives_by_ko if defends else dies_by_ko, budget)

        # 2. A ko is good for the side that wins if neither has a threat.
        with self._opened(stones, ko_threats=0) as search:
            won, _ = prove_either(search, [lives, dies_by_ko], budget)
        return won and Result(Outcome.GOOD_KO if won == lives else Outcome.BAD_KO, line)

    def reading(
        self, kind: str, stones: Iterable[Cell], guess: Outcome, found: Result | None
    ) -> Reading:
        """The answer on the real board, for the owner."""
        vertices = [self._turned.vertex_of(point_at(*cell)) for cell in stones]
        line = map(self._turned.vertex_of, found.line if found else self.lookahead.line())
        return Reading(
            kind=kind,
            colour=self._owner,
            stones=tuple(in_board_order(self._real, vertices)),
            outcome=found.outcome if found else Outcome.UNKNOWN,
            guess=found.outcome if found else guess,
            grade="read" if found else None,
            line=playable(self._real, self._first, line),
            nodes=self._budget.cost,
        )

    @contextlib.contextmanager
    def _opened(self, stones: set[Cell], ko_threats: int = KO_THREATS) -> Iterator[GroupSearch]:
        owner = Colour(self.board.state.colour[point_at(*min(stones))])
        more = [cell_of(move) for move in self.lookahead.line()[:_MOVES_IN_REGION] if move != PASS]
        mortal = self.stones | self.others | self.stakes.in_danger()
        group = self.stakes.group(stones, owner, more, mortal)
        with _SEARCHES.borrow() as search:
            search.forget()
            search.open(self.board, group, ko_threats)
            search.advise(self.lookahead.advice())
            yield search

    def _line(self, search: GroupSearch, claim: Claim, budget: Budget) -> list[int]:
        """The winner's moves are the solver's. A first move is the lookahead's, if that will do."""
        liked = self.lookahead.moves()[:_LIKED_MOVES]
        first = first_move(search, claim, liked, budget.part(0.7))
        return main_line(search, [claim], first)

    def _cell_of(self, point: int) -> Cell:
        ((row, column),) = np.argwhere(self._turned.origins == point).tolist()
        return column, row
