"""Fitting the gammas for life and death, on the moves of books and of the solver's own proofs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from haengma.features.extractor import Teams
from haengma.kernels import Array, guest, signed
from haengma.parallel import Workers
from haengma.policy.fitting import mm
from haengma.policy.fitting.problem import Prior, Problem
from haengma.rules.grid import PASS
from haengma.rules.moves import undo
from haengma.rules.state import BoardState
from haengma.solver.life.area import find_area, points_in
from haengma.solver.life.fight import is_allowed, make_move
from haengma.solver.life.group_search import Claim, GroupSearch
from haengma.solver.life.life_features import (
    ATTACKING,
    DEFENDING,
    GROUP_COUNT,
    GROUPS,
    OFFSETS,
    fill_planes,
    strength_of,
)
from haengma.solver.life.must_play import expand
from haengma.solver.life.proof_tree import Tree, copy_numbers, store
from haengma.solver.life.static_fate import is_statically_decided

_PRIOR = 2.0
_MOST_ROWS = 100_000  # from one search
_WORK_TO_KEEP = 40  # a position that took less is kept less often, as there are so many
_SIDE, _IS_FIRST, _IS_RIGHT = range(GROUP_COUNT, GROUP_COUNT + 3)  # the columns after the levels


def choice_of(search: GroupSearch, move: int) -> Array:
    """A row for each candidate in the search's position; none if the move is not among them."""
    rows, end = _room(), np.zeros(1, np.int64)
    search.tree.fight.root = search.board.state.move_count
    _add_choice(search.board.state, search.tree, search.gammas, move, rows, end)
    return rows[: end[0]].copy()


def choices_in_table(search: GroupSearch, claim: Claim) -> Array:
    """The same for the winning moves that the search has found for a claim, each only once."""
    rows, end = _room(), np.zeros(1, np.int64)
    search.ask(claim, 1)
    _collect((search.framed if claim.is_framed else search.board).state, *search.memory, rows, end)
    return rows[: end[0]].copy()


def _room() -> Array:
    return np.empty((_MOST_ROWS, _IS_RIGHT + 1), np.uint16)


@guest
def _collect(
    board: BoardState,
    tree: Tree,
    table: Array,
    zones: Array,
    gammas: Array,
    rows: Array,
    end: Array,
) -> None:
    """Go through the table from a position whose node has its numbers. The keys serve as dice."""
    ply = board.move_count - tree.fight.root
    node, numbers = tree.path[ply], tree.path[ply].numbers
    work, numbers.work = signed(numbers.work), 0
    store(table, zones, node)  # with no work, so that it is not met again
    if is_statically_decided(board, tree, node):
        return
    if numbers.phi == 0 and (numbers.key >> 40) % _WORK_TO_KEEP < work:
        _add_choice(board, tree, gammas, numbers.best, rows, end)
    expand(board, tree, table, zones, gammas, node)
    for child in node.children[: node.count]:
        if child.numbers.work > 1:
            copy_numbers(child.numbers, tree.path[ply + 1].numbers)
            make_move(board, tree.fight, child.move)
            _collect(board, tree, table, zones, gammas, rows, end)
            undo(board)


@guest
def _add_choice(
    board: BoardState, tree: Tree, gammas: Array, move: int, rows: Array, end: Array
) -> None:
    fight, at, is_found = tree.fight, end[0], False
    find_area(board, fight, tree.area)
    if move == PASS or at + tree.area.count > len(rows):
        return
    fill_planes(board, fight, tree.area, tree.planes)
    for point in points_in(tree.area):
        if fight.is_in_play[point] and is_allowed(board, fight, point):
            strength_of(board, fight, tree.area, tree.planes, gammas, point)
            for group in range(GROUP_COUNT):
                rows[at, group] = tree.planes.levels[group]
            rows[at, _SIDE] = DEFENDING if board.to_move == fight.defender else ATTACKING
            rows[at, _IS_FIRST], rows[at, _IS_RIGHT] = at == end[0], point == move
            at, is_found = at + 1, is_found or point == move
    if is_found:
        end[0] = at


def fit_gammas(choices: Sequence[Array]) -> Array:
    """The most probable gammas, for the attacker and for the defender."""
    rows = np.concatenate(choices)
    return np.array([_fit(rows[rows[:, _SIDE] == side]) for side in (ATTACKING, DEFENDING)], "f4")


@dataclass
class _Rows:
    """A source of teams, whose shards are rows."""

    names: list[str]
    sizes: list[int]
    offsets: Array

    def teams(self, shard: Array) -> Iterator[Teams]:
        """Those of the shard's choices."""
        starts = np.append(np.flatnonzero(shard[:, _IS_FIRST]), len(shard))
        levels = np.ascontiguousarray(shard[:, :GROUP_COUNT].T, np.int32)
        yield Teams(levels, starts, np.flatnonzero(shard[:, _IS_RIGHT]))


def _fit(rows: Array) -> Array:
    starts = np.flatnonzero(rows[:, _IS_FIRST])
    source, prior = _Rows(list(GROUPS), list(GROUPS.values()), OFFSETS), np.ones(OFFSETS[-1])
    shards = np.split(rows, starts[2000::2000])
    problem = Problem(shards, source, len(starts), Prior(prior, _PRIOR), Workers(1))
    return mm.fit(problem, mm.start(problem), lambda _: None)[0]["gammas"]
