"""What a problem may ask: which stones may be at stake, and which around them are taken to live.

A file does not say. The evidence is the lie of the stones, and who owns each of them after the
lookahead, once with either side moving first. A block's *swing* is the difference.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from haengma.rules import Board, Colour
from haengma.rules.grid import colour_sign, point_at
from haengma.solver.life.group_search import Group
from haengma.solver.problems.cells import Cell, around, cell_of, connected, touching
from haengma.solver.problems.lookahead import Shares
from haengma.solver.problems.surroundings import Block, Surroundings

_MISSED = 0.15  # added to a chance, as the lookahead may have missed the point
_WEAK = 0.35  # a block's chance of dying
_MOST_ALONE = 2  # blocks of a cluster
SWING = 0.6  # of a block that is at stake, from 0 to 2
_MAJOR = 1 / 3  # of a group's largest block
_SAFE, _OWNED, _SURE = 0.3, 0.5, 0.85  # a share
_WITHIN_REACH = 3  # steps, from which a stone may join another
_WIDELY = 3  # liberties
_STRONG = 4  # stones and liberties of a block that surrounds a group in a crowded position
_AMPLE_ROOM = 7  # points of territory, none of them beside an enemy stone


class Candidate(NamedTuple):
    """Some `stones` to ask about, which stand for a group of some `size`. The `chance` is roughly
    that of its fate depending on who moves."""

    stones: frozenset[Cell]
    owner: Colour
    size: int
    chance: float

    @property
    def weight(self) -> float:
        """How likely it is to be meant. Nearly any position has a lone stone at stake."""
        return (self.size - 1) * self.chance


class Stakes:
    """A position after two looks. `first` is the one in which the player to move starts."""

    def __init__(self, board: Board, first: Shares, second: Shares) -> None:
        self._mover, self._looks = board.to_move, (first, second)
        self.surroundings = Surroundings(board)
        self._far = {colour: self._far_from(colour) for colour in Colour}
        self._roomy = {colour: self._with_room(colour) for colour in Colour}

    def candidates(self, stones: set[Cell]) -> list[Candidate]:
        """Those of either colour among a problem's stones, the likeliest first."""
        found = [each for colour in Colour for each in self._candidates_of(colour, stones)]
        distinct = dict[frozenset[Cell], Candidate]()
        for each in sorted(found, key=lambda each: -each.weight):
            distinct.setdefault(each.stones, each)
        return list(distinct.values())

    def group(
        self,
        stones: Set[Cell],
        owner: Colour,
        more: Iterable[Cell] = (),
        mortal: Set[Cell] = frozenset(),
    ) -> Group:
        """What the prover needs to know of some stones. The fight may be on `more` points too, and
        the `mortal` stones are not taken to live. The frame is open where the owner may get out."""
        immortal = self.immortal(owner) - stones - mortal
        group = self.surroundings.group(set(stones), owner, immortal, more)
        region = set(map(cell_of, group.region))
        ring = touching(region) & self.surroundings.empty - region
        gaps = [point_at(*at) for at in sorted(ring) if max(self.shares([at], owner)) > _SAFE]
        return group._replace(gaps=gaps)

    def group_in(self, stones: Set[Cell], owner: Colour, region: set[Cell]) -> Group:
        """The same in a region that is given. The attacker's blocks that leave it live."""
        beyond = (each for each in self.surroundings.blocks[owner.opponent] if each - region)
        immortal = (self.immortal(owner) - stones).union(*beyond)
        return self.surroundings.group_in(set(stones), immortal, region)

    def immortal(self, defender: Colour) -> set[Cell]:
        """The stones that are taken to live, in a fight for a group of the defender's."""
        blocks = ((each, side) for side in Colour for each in self.surroundings.blocks[side])
        return set().union(*(each for each, side in blocks if self._is_safe(each, side, defender)))

    def whole(self, stones: set[Cell], owner: Colour) -> set[Cell]:
        """Some stones and those that may live with them. One that is near safe stones is left out,
        as it could be saved by itself."""
        lie, immortal = self.surroundings, self.immortal(owner)
        safe = around(immortal & set().union(*lie.blocks[owner]), _WITHIN_REACH)
        friends = [each for each in lie.blocks[owner] if not each & (safe | stones)]
        return set().union(*lie.linked(stones, friends, set()))

    def in_danger(self) -> set[Cell]:
        """The stones that are lost in either look."""
        blocks = ((each, side) for side in Colour for each in self.surroundings.blocks[side])
        return set().union(*(each for each, side in blocks if min(self.shares(each, side)) < 0))

    def shares(self, block: Iterable[Cell], colour: int) -> list[float]:
        """The mean of some stones in each look, for a colour."""
        sign, cells = colour_sign(colour), list(block)
        return [
            sum(sign * look.get(cell, 0) for cell in cells) / len(cells) for look in self._looks
        ]

    def swing(self, block: Iterable[Cell], colour: int) -> float:
        """How much more of a block its owner keeps by moving first."""
        first, second = self.shares(block, colour)
        return first - second if colour == self._mover else second - first

    def rivals(self, stones: Iterable[Cell], owner: Colour) -> set[Cell]:
        """The enemy's blocks beside some stones, which may be captured themselves."""
        beside, enemy = touching(stones), owner.opponent
        blocks = (each for each in self.surroundings.blocks[enemy] if each & beside)
        return set().union(*(each for each in blocks if self._chances(each, enemy)[0] > _WEAK / 2))

    def _is_safe(self, block: Block, colour: Colour, defender: Colour) -> bool:
        """A block is safe if it faces the outside widely, or has ample room. For the attacker's it
        is enough to face it at all, or in a crowded position to be strong."""
        lie, (least, most) = self.surroundings, sorted(self.shares(block, colour))
        liberties = lie.liberties(block)
        if lie.is_exposed(block, _WIDELY) and most >= 0:
            return True
        if least > _SURE and block <= self._roomy[colour] and len(liberties) >= _WIDELY:
            return True
        is_strong = min(len(block), len(liberties)) >= _STRONG and least > _SURE
        is_strong = is_strong and not liberties.isdisjoint(self._far[defender])
        is_open = lie.is_exposed(block, 1 if len(liberties) >= _STRONG else 2) and least >= 0
        return colour != defender and (is_strong or is_open)

    def _candidates_of(self, owner: Colour, stones: set[Cell]) -> Iterator[Candidate]:
        """Each cluster of blocks as a whole, its weak blocks, and each of them alone."""
        lie, immortal = self.surroundings, self.immortal(owner)
        between = set().union(*lie.blocks[owner.opponent]) - immortal
        left = [each for each in lie.blocks[owner] if each & stones and not each & immortal]
        while left:
            linked = lie.linked(left[0], left, between)
            left = [each for each in left if each not in linked]
            weak = [each for each in linked if self._chances(each, owner)[0] > _WEAK]
            seeds = sorted(linked, key=lambda each: -len(each) * self._chance([each], owner))
            nearby = lie.linked(seeds[0], weak, between)
            for part in (linked, nearby, *([each] for each in seeds[:_MOST_ALONE])):
                asked = self._to_save(part, immortal, owner) if owner == self._mover else part
                size, chance = sum(map(len, part)), self._chance(part, owner)
                yield Candidate(frozenset().union(*asked), owner, size, chance)

    def _to_save(self, blocks: list[Block], immortal: set[Cell], owner: Colour) -> list[Block]:
        """Stones are saved if any of them is, so it would be too cheap to count a stray stone.
        Where they may join safe ones, only the block that has the furthest to go counts."""
        lie, least = self.surroundings, _MAJOR * max(map(len, blocks))
        major = [each for each in blocks if len(each) > least]
        friends = immortal & set().union(*lie.blocks[owner])
        if not touching(lie.liberties(friends)) & set().union(*blocks):
            return major
        saved = [each for each in major if self._chances(each, owner)[1] > _OWNED] or major
        return [
            max(
                saved,
                key=lambda each: min(
                    itertools.starmap(math.dist, itertools.product(each, friends))
                ),
            )
        ]

    def _chance(self, blocks: list[Block], owner: Colour) -> float:
        """That an attack takes them all, and that a defence saves some."""
        dying, living = zip(*(self._chances(each, owner) for each in blocks), strict=True)
        return (_MISSED + min(dying)) * (_MISSED + max(living))

    def _chances(self, block: Block, owner: Colour) -> tuple[float, float]:
        """That it dies if its enemy moves first, and that it lives if its owner does."""
        defended, attacked = self.shares(block, owner)[:: 1 if owner == self._mover else -1]
        return (1 - attacked) / 2, (1 + defended) / 2

    def _far_from(self, colour: Colour) -> set[Cell]:
        """The empty points that touch no stone of a colour."""
        return self.surroundings.empty - touching(set().union(*self.surroundings.blocks[colour]))

    def _with_room(self, colour: Colour) -> set[Cell]:
        """The stones that are joined to ample territory of theirs, whoever moves."""
        lie, found = self.surroundings, set[Cell]()
        room = {at for at in self._far[colour.opponent] if min(self.shares([at], colour)) > _OWNED}
        held = (each for each in lie.blocks[colour] if min(self.shares(each, colour)) > _OWNED)
        left = room.union(*held)
        while left:
            piece = connected([min(left)], left)
            found |= piece if len(piece & room) >= _AMPLE_ROOM else set()
            left -= piece
        return found
