"""The face of the proof-number search: claims about one group, in a position and after it."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array, kernel
from haengma.kernels.direct import Direct
from haengma.patterns.eyespaces import DIES, LIVES
from haengma.rules import Board
from haengma.rules.grid import DIAGONALS, EMPTY, NEIGHBOURS, NO_POINT, PASS, opponent
from haengma.rules.moves import is_playable, set_up
from haengma.rules.state import BoardState
from haengma.search.technique_records import copy_techniques
from haengma.solver.life.area import find_area
from haengma.solver.life.children import list_moves
from haengma.solver.life.fight import KO_THREATS, MIDDLE, MODEST, OUTSIDE_LIBERTIES, make_move
from haengma.solver.life.life_features import shipped_gammas
from haengma.solver.life.proof_numbers import search
from haengma.solver.life.proof_tree import (
    ADVISED_MOVES,
    INFINITY,
    NOT_FOUND,
    Tree,
    find_entry,
    is_decided,
    new_tables,
    position_key,
)
from haengma.solver.life.relevance_zones import clear_zone, next_point
from haengma.solver.life.strips import find_strips
from haengma.solver.proof_settings import ProofTechniques

_SEED = 7  # of the salts


class Group(NamedTuple):
    """The `stones` at stake, and those around that are assumed to live.

    The fight seems to be in the `region`. A prover also looks for moves in the `surroundings`.
    A frame leaves the `gaps` open.
    """

    stones: Sequence[int]
    immortal: Sequence[int]
    region: Sequence[int]
    surroundings: Sequence[int]
    gaps: Sequence[int] = ()


class Claim(NamedTuple):
    """That the group's fate is `fate`, or else better for the `prover`.

    If it `is_framed`, the attacker's living stones wall in the region. That is another problem than
    the real one, but a far easier one, and its solution shows the real proof what to try first.
    """

    prover: int
    fate: int
    is_framed: bool = False


class Verdict(NamedTuple):
    """`is_proven` is False once the search has given up, and None until then.

    `move` is the mover's best so far, or NO_POINT if the position needed no search.
    """

    is_proven: bool | None
    move: int
    nodes: int
    work: int  # the nodes so far, this time and before


class GroupSearch:
    """The memory for one group at a time. Claims are about `board`, as `after` changes it."""

    def __init__(
        self, entries: int, gammas: Array | None = None, techniques: ProofTechniques | None = None
    ) -> None:
        self.gammas = shipped_gammas() if gammas is None else gammas
        self.tree, self._tables = Tree.blank(), new_tables(entries)
        copy_techniques(techniques or ProofTechniques(), self.tree.techniques)
        self.memory = self.tree, *self._tables, self.gammas
        self._ask = Direct(_ask, BoardState, 0, 0, 0, 0, 0, fixed=self.memory)
        self._play = Direct(_play, BoardState, BoardState, 0, fixed=(self.tree,))
        self._random = np.random.default_rng(_SEED)

    def open(self, board: Board, group: Group, ko_threats: int = KO_THREATS) -> None:
        """Start on a group. With no `ko_threats`, nobody is ko master."""
        self.group, fight = group, self.tree.fight
        fight.threats[0] = ko_threats
        fight.defender = self.defender = int(board.state.colour[group.stones[0]])
        fight.target_count = len(group.stones)
        fight.targets[: len(group.stones)] = group.stones
        fight.is_in_frame[:], fight.is_in_frame[list(group.region)] = False, True
        fight.is_in_play[:], fight.is_in_play[list(group.surroundings)] = False, True
        around = np.unique(np.add.outer(group.surroundings, (0, *NEIGHBOURS, *DIAGONALS)))
        fight.around_count, fight.around[: len(around)] = len(around), around

        near = set(group.surroundings if self.tree.techniques.miai else ())
        find_strips(board.state, group.stones, near, self.tree.strips)

        self.board, self.framed = board.with_stones([], None), board.copy()
        ring = np.setdiff1d(np.add.outer(group.region, NEIGHBOURS), [*group.region, *group.gaps])
        ring, framed = ring[board.state.colour[ring] == EMPTY].tolist(), self.framed.state
        framed.colour[ring] = opponent(self.defender)
        set_up(framed, group.stones[0], self.defender)  # builds the blocks
        framed.hash = board.state.hash  # so that the same moves lead to the same keys
        for state, stones in ((self.board.state, []), (framed, ring)):
            blocks = np.unique(state.block[[*stones, *group.immortal]])
            state.liberties[blocks] += OUTSIDE_LIBERTIES
            state.ko_point = board.state.ko_point

        self._real_salts, self._framed_salts = self._random.integers(2**63, size=(2, 3)).tolist()
        self.tree.good_replies[:], self.tree.path["killer"] = NO_POINT, NO_POINT
        self._tables[0]["work"] = 0  # the last group's entries make way

    def forget(self) -> None:
        """Become as a new one, so that what comes next does not depend on what came before."""
        self._random = np.random.default_rng(_SEED)
        self._tables[0].view(np.int64)[:] = 0
        self.advise([])

    def ask(self, claim: Claim, nodes: int) -> Verdict:
        """Work on a claim for so many more nodes. Each time goes on from what the table holds."""
        board = self.framed if claim.is_framed else self.board
        level = MODEST + abs(claim.fate - self.worst_for(claim.prover)) - 1
        framed_salt = self._framed_salts[claim.prover]
        salt = framed_salt if claim.is_framed else self._real_salts[claim.prover]
        is_decided, is_proven, move, spent, work = self._ask.call(
            board.state_words, claim.prover, level, salt, framed_salt, nodes
        )
        return Verdict(is_proven if is_decided else None, move, spent, work)

    def worst_for(self, colour: int) -> int:
        """The fate that a player gets without any proof."""
        return DIES if colour == self.defender else LIVES

    def likely_moves(self) -> dict[int, float]:
        """The mover's legal points near the group, with their chances, the likeliest first."""
        state, root = self.board.state, self.tree.path[0]
        _list_moves(self.tree, self.gammas, state)
        children = root.children[: root.count]
        rated = sorted(zip(children["chance"].tolist(), children["move"].tolist(), strict=True))
        return {move: chance for chance, move in rated[::-1] if move not in (PASS, state.ko_point)}

    def advise(self, advice: Iterable[tuple[Board, Mapping[int, float]]]) -> None:
        """Have some moves tried early in some positions, by their shares. Old advice goes."""
        entries = self.tree.advice
        entries["key"] = 0
        for board, shares in advice:
            key = int(board.state.hash ^ board.state.to_move)
            best = sorted(shares, key=lambda move: -shares[move])
            moves = [*best, *[NO_POINT] * ADVISED_MOVES][:ADVISED_MOVES]
            entries[key % len(entries)] = key, moves, [shares.get(move, 0) for move in moves]

    def zone(self) -> list[int]:
        """The relevance zone of the claim that has just been proven."""
        points = [next_point(self.tree.path[0].zone, NO_POINT)]
        while points[-1] != NO_POINT:
            points.append(next_point(self.tree.path[0].zone, points[-1]))
        return points[:-1]

    @contextlib.contextmanager
    def after(self, move: int) -> Iterator[None]:
        """Play a move, for a while."""
        self._play.call(self.board.state_words, self.framed.state_words, move)
        try:
            yield
        finally:
            self.board.undo()
            self.framed.undo()


@kernel
def _ask(
    tree: Tree,
    table: Array,
    zones: Array,
    gammas: Array,
    board: BoardState,
    prover: int,
    claim: int,
    salt: int,
    framed_salt: int,
    nodes: int,
) -> tuple[bool, bool, int, int, int]:
    fight, root = tree.fight, tree.path[0].numbers
    fight.root, fight.prover, fight.claim = board.move_count, prover, claim
    tree.salt, tree.framed_salt, tree.nodes, tree.most_nodes = salt, framed_salt, 0, nodes
    index = find_entry(table, position_key(board, tree))
    root.work = 0 if index == NOT_FOUND else table[index].work
    search(board, tree, table, zones, gammas, INFINITY, INFINITY)
    is_proven = (root.phi == 0) == (board.to_move == prover)
    return is_decided(root), is_proven, root.best, tree.nodes, root.work


@kernel
def _list_moves(tree: Tree, gammas: Array, board: BoardState) -> None:
    fight, root = tree.fight, tree.path[0]
    fight.root, fight.prover, fight.claim = board.move_count, board.to_move, MIDDLE
    root.is_bounded = False
    clear_zone(root.skipped)
    find_area(board, fight, tree.area)
    list_moves(board, tree, gammas, root)


@kernel
def _play(tree: Tree, real: BoardState, framed: BoardState, move: int) -> None:
    """The frame takes liberties away, so a move may be illegal on one board. It is a pass there."""
    tree.fight.root = real.move_count
    for board, fits in ((real, move != PASS), (framed, tree.fight.is_in_frame[move] != 0)):
        is_legal = fits and is_playable(board, move, board.to_move)
        make_move(board, tree.fight, move if is_legal else PASS)
