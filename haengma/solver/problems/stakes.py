"""What a problem asks: which stones are at stake, and which around them are taken to live.

A file does not say. The evidence is the lie of the stones, and who owns each of them after the
player's search has had a look, once with either side moving first.
"""

from collections.abc import Iterator, Mapping

from haengma.rules import Board, Colour
from haengma.rules.grid import colour_sign
from haengma.solver.life.group_search import Group
from haengma.solver.problems.frame import Cell
from haengma.solver.problems.surroundings import Block, Surroundings

Shares = Mapping[Cell, float]  # how far Black owns each point, from -1 to 1

_LEAST_STAKE = 0.15  # of a stone whose owner does not depend on who moves first
_SWING = 0.6  # of a block that is at stake, from 0 to 2
_MAJOR = 1 / 3  # of the stones of a group, or of its largest block
_SAFE, _SURE = 0.3, 0.85  # a share
_FRIENDS_LIBERTIES = 3  # outside, of a block that the defender is safe by joining
_STRONG = 4  # stones and liberties of a block that surrounds a group in a crowded position


class Stakes:
    """The questions that a problem may mean. `first` is the look in which the mover starts."""

    def __init__(self, board: Board, stones: set[Cell], first: Shares, second: Shares) -> None:
        self._mover, self._stones, self._looks = board.to_move, stones, (first, second)
        self.surroundings = Surroundings(board)

    def groups(self, defender: Colour, line: list[Cell]) -> Iterator[Group]:
        """The defender's stones that may be at stake, the likeliest first."""
        around, immortal = self.surroundings, self.immortal(defender)
        blocks = [each for each in around.blocks[defender] if each & self._stones]
        inner = [block for block in blocks if not block & immortal] or blocks
        seed = max(inner, key=lambda block: self._stake(block, defender))
        between = set().union(*around.blocks[defender.opponent]) - immortal
        linked = around.linked(seed, inner, between)
        whole = set().union(*linked)
        weak = seed.union(*(each for each in linked if min(self._shares(each, defender)) < _SAFE))
        is_weak_first = self._swing(seed, defender) >= _SWING and len(weak) >= _MAJOR * len(whole)
        choices = [weak, whole, seed] if is_weak_first else [whole, seed]
        if defender == self._mover:  # the group lives if any of it does, and a stray stone is cheap
            blocks = [each for each in linked if each <= choices[0]]
            least = _MAJOR * max(map(len, blocks))
            choices.insert(0, set().union(*(each for each in blocks if len(each) > least)))
        for stones in map(set, dict.fromkeys(map(frozenset, choices))):
            yield around.group(stones, defender, immortal - stones, line)

    def rival(self, attacker: Colour, line: list[Cell]) -> Iterator[Group]:
        """The attacker's own stones, if the fight may be about those."""
        blocks = [each for each in self.surroundings.blocks[attacker] if each & self._stones]
        stones = set().union(*(each for each in blocks if self._swing(each, attacker) >= _SWING))
        if stones:
            immortal = self.immortal(attacker) - stones
            yield self.surroundings.group(stones, attacker, immortal, line)

    def immortal(self, defender: Colour) -> set[Cell]:
        """The stones that face the outside. The defender's must do so widely, or they may be its
        group. In a crowded position, it is the attacker's strong blocks."""
        around, stones = self.surroundings, set[Cell]()
        for block in around.blocks[defender]:
            if around.is_exposed(block, _FRIENDS_LIBERTIES):
                stones |= block
        for block in around.blocks[defender.opponent]:
            least = min(self._shares(block, defender.opponent))
            is_strong = min(len(block), len(around.liberties(block))) >= _STRONG and least > _SURE
            is_safe = around.is_exposed(block, 1) and least > 0
            if is_safe or (is_strong and not around.outside):
                stones |= block
        return stones

    def _shares(self, block: Block, colour: Colour) -> list[float]:
        """A block's mean in each look, for a colour. What the looks leave out counts as its own."""
        sign = colour_sign(colour)
        return [
            sum(sign * look.get(cell, sign) for cell in block) / len(block) for look in self._looks
        ]

    def _swing(self, block: Block, colour: Colour) -> float:
        first, second = self._shares(block, colour)
        return first - second if colour == self._mover else second - first

    def _stake(self, block: Block, colour: Colour) -> float:
        return len(block) * (_LEAST_STAKE + max(self._swing(block, colour), 0))
