"""Which groups are dead at the end of a game. Exact knowledge decides, and the network the rest.

1. The network's ownership gives each block a first verdict, which Benson's algorithm overrules.
2. A group is *safe* if it has ample room, or if the solver proves that it gets two eyes.
3. For each other group, the solver tries to prove the verdict wrong, given that the safe ones live.
4. The verdicts are made to agree with each other.

All arrays are pictures of the board. A *side* is 1 for Black and -1 for White.
"""

import functools
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from haengma.kernels import Array
from haengma.parallel import Pool
from haengma.patterns.eyespaces import DIES, LIVES, SEKI
from haengma.rules import Board, Colour
from haengma.rules.benson import Safety, find_safe_points
from haengma.rules.board import SIGNS, all_points, scratch_state
from haengma.rules.grid import NO_POINT, PASS
from haengma.solver.life.group_search import Claim, Group, GroupSearch, Verdict

_COLOURS = {1: Colour.BLACK, -1: Colour.WHITE}
_OWNED = 0.5  # the ownership of an empty point that counts as a group's room
_AMPLE_ROOM = 9  # points, none of them beside a dead stone; no nakade is so large
_REACH = 4  # of a fight, from its group
_PROVEN = 9.0  # how firmly a proven verdict is held, where the network's are from -1 to 1
_UNASKED = Verdict(is_proven=None, move=NO_POINT, nodes=0, work=0)
_SEARCHES = Pool(functools.partial(GroupSearch, 2**15))


class Verdicts(NamedTuple):
    """`vital` has the mover's points that decide the fate of a group, the largest group's first."""

    dead: Array
    safe: Array
    proven: Array  # the stones whose verdict the solver has changed
    vital: list[int]


class Effort(NamedTuple):
    """Each claim gets so many `nodes`, and none is taken up after the monotonic time `end`."""

    nodes: int
    end: float

    @property
    def is_left(self) -> bool:
        """Whether the solver may be asked."""
        return self.nodes > 0 and time.monotonic() < self.end


def judge_groups(
    board: Board, ownership: Array, least: float, effort: Effort, threats: int
) -> Verdicts:
    """A block is at first dead if its mean ownership is below `least`. A group that is attacked has
    so many ko `threats`."""
    with _SEARCHES.borrow() as search:
        return _Judge(board, ownership, least, search, effort, threats).verdicts()


def pieces(picture: Array) -> Iterator[Array]:
    """The connected parts of a set of points."""
    labels, count = ndimage.label(picture)
    return (labels == label for label in range(1, count + 1))


def beside(picture: Array, steps: int = 1) -> Array:
    """Some points, with all that are within so many steps."""
    return ndimage.binary_dilation(picture, iterations=steps)


class _Judge:
    def __init__(
        self,
        board: Board,
        ownership: Array,
        least: float,
        search: GroupSearch,
        effort: Effort,
        threats: int,
    ) -> None:
        self._board, self._search, self._effort, self._threats = board, search, effort, threats
        self._points = points = np.reshape(all_points(board), (board.height, board.width))
        self._stones, self._blocks = SIGNS[board.state.colour[points]], board.state.block[points]
        self._empty, self._ownership = self._stones == 0, ownership.reshape(points.shape)
        self._held = self._ownership * self._stones
        find_safe_points(scratch_state(board), safety := Safety.blank())
        bensons = SIGNS[safety.owner[points]] * self._stones
        self._held[bensons != 0] = _PROVEN * bensons[bensons != 0]
        totals = np.bincount(self._blocks.ravel(), self._held.ravel() - least)
        self._dead, self._safe = (totals[self._blocks] < 0) & ~self._empty, bensons > 0
        self._proven, self._vital = np.zeros_like(self._dead), list[tuple[int, int]]()

    def verdicts(self) -> Verdicts:
        self._find_safe_groups()
        if self._effort.is_left:
            groups = list(self._open_groups())
            for side, group in groups:
                self._challenge(side, group)
            for side, group in groups:
                if not self._dead[group].any():
                    self._spare_the_inside(side, group)
        self._part_the_dead()
        if self._effort.is_left:
            self._bury_the_lifeless()
        vital = [move for _, move in sorted(self._vital, reverse=True)]
        return Verdicts(self._dead, self._safe, self._proven, vital)

    def _find_safe_groups(self) -> None:
        """Dead stones are no room, as the network may take a seki or a lost race for a capture."""
        groups = []
        for side in _COLOURS:
            living = (self._stones == side) & ~self._dead
            room = self._empty & (side * self._ownership > _OWNED)
            free = room & ~beside((self._stones == -side) & self._dead)
            for area in pieces(living | room):
                if np.count_nonzero(area & free) >= _AMPLE_ROOM or (area & self._safe).any():
                    self._safe |= area & living
                elif (area & living).any() and self._effort.is_left:
                    groups.append((side, area & living))
        for side, group in sorted(groups, key=lambda each: -np.count_nonzero(each[1])):
            if self._ask(group, side, LIVES, first=-side).is_proven:
                self._safe |= group

    def _open_groups(self) -> Iterator[tuple[int, Array]]:
        """Blocks with one verdict, which share liberties."""
        for side in _COLOURS:
            for verdict in (self._dead, ~self._dead):
                stones = (
                    (self._stones == side) & verdict & ~self._safe & (abs(self._held) < _PROVEN)
                )
                yield from (
                    (side, each & stones) for each in pieces(stones | self._liberties(stones))
                )

    def _challenge(self, side: int, group: Array) -> None:
        """If the side that seems to lose can win by moving first, the group is at least unsettled.

        If it wins even by moving second, the verdict is wrong.
        """
        seems_dead = bool(self._dead[group].all())
        challenger = side if seems_dead else -side
        goals = {side: SEKI, -side: DIES}
        attempt = self._ask(group, challenger, goals[challenger], first=challenger)
        if not (attempt.is_proven and (seems_dead or self._has_living_enemy(side, group))):
            return
        if self._ask(group, challenger, goals[challenger], first=-challenger).is_proven:
            if seems_dead:  # only what the proof needs is sure to live
                group = self._whole_blocks(group & np.isin(self._points, self._search.zone()))
            self._overrule(group, is_dead=not seems_dead)
            return
        if _COLOURS[challenger] != self._board.to_move:
            attempt = self._ask(group, -challenger, goals[-challenger], first=-challenger)
        if attempt.is_proven and attempt.move not in (PASS, NO_POINT):
            self._vital.append((int(group.sum()), attempt.move))

    def _has_living_enemy(self, side: int, group: Array) -> bool:
        """To capture the stones inside a seki is possible, but the captor dies of it."""
        enemies = self._whole_blocks(beside(group) & (self._stones == -side))
        if (enemies & self._safe).any():
            return True
        return bool(enemies.any() and self._ask(enemies, -side, LIVES, first=side).is_proven)

    def _spare_the_inside(self, side: int, group: Array) -> None:
        """A group that survives, but can never get two eyes, is in seki and kills nothing."""
        inside = self._dead & (self._stones == -side) & beside(group)
        inside &= self._board.state.liberties[self._blocks] > 1
        proofs = (self._ask(group, prover, SEKI, first=-prover) for prover in (-side, side))
        if inside.any() and all(proof.is_proven for proof in proofs):
            self._overrule(self._whole_blocks(inside), is_dead=False)

    def _overrule(self, stones: Array, is_dead: bool) -> None:
        self._dead[stones], self._proven[stones] = is_dead, True
        self._held[stones] = -_PROVEN if is_dead else _PROVEN

    def _part_the_dead(self) -> None:
        """Two groups cannot kill each other. Of two dead ones that touch, the less sure lives."""
        for heap in pieces(self._dead):
            sides = [heap & (self._stones == side) for side in _COLOURS]
            if all(each.any() for each in sides):
                self._dead &= ~max(sides, key=lambda each: self._held[each].mean())

    def _bury_the_lifeless(self) -> None:
        """Stones that are walled in by safe ones need a life: room for eyes, or a proof."""
        for side in _COLOURS:
            enemies = (self._stones == -side) & ~self._dead
            for area in pieces(~enemies):
                group, wall = area & (self._stones == side) & ~self._dead, beside(area) & enemies
                has_life = (group & (self._safe | self._proven)).any()
                if has_life or not (group.any() and wall.any() and self._safe[wall].all()):
                    continue
                eyes = [each for each in pieces(area & ~group) if not (beside(each) & wall).any()]
                may_be_dead = np.sum(eyes) < 2 and self._effort.is_left
                if may_be_dead and not self._ask(group, side, SEKI, first=side).is_proven:
                    self._dead[area] = self._stones[area] == side

    def _whole_blocks(self, stones: Array) -> Array:
        return np.isin(self._blocks, self._blocks[stones])

    def _liberties(self, stones: Array) -> Array:
        return beside(stones) & self._empty

    def _ask(self, group: Array, prover: int, fate: int, first: int) -> Verdict:
        """Let one side try to prove a group's fate, or a better one, if a side moves `first`."""
        if not self._effort.is_left:
            return _UNASKED
        points, board = self._points, self._board.with_stones([], None)
        board.to_move, near = _COLOURS[first], points[beside(group, _REACH)].tolist()
        stones, safe = points[group].tolist(), points[self._safe].tolist()
        self._search.open(board, Group(stones, safe, near, near), self._threats)
        return self._search.ask(Claim(_COLOURS[prover], fate), self._effort.nodes)
