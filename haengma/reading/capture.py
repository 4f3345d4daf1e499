"""The goal of capturing a block. It has escaped once it has five liberties."""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.reading.pursuit import Goal
from haengma.reading.spread import (
    TACTICAL,
    Spread,
    distance_to,
    prospects_of,
    reach,
    restart,
    spread,
)
from haengma.reading.survey import (
    FIRST_MOVE,
    HOLDER,
    MANY,
    OWN,
    SEEKER,
    Survey,
    add_move,
    cross,
    diamond_at,
    is_taken,
    liberties_after,
    lines_of,
    shape_at,
)
from haengma.rules.blocks import adjacent_blocks, touches
from haengma.rules.grid import DIAGONALS, EMPTY, NEIGHBOURS, NO_POINT, POINTS, opponent
from haengma.rules.ladders import is_laddered
from haengma.rules.state import BoardState

_REACHES, _ENOUGH_POINTS = (6, 8), 8  # a block that is shut in has to look further


class Prey(Record):
    """The block at stake, and what lies around it."""

    reached: Spread = field(Spread)
    liberties: int = field(np.int64)
    in_ladder: int = field(np.int64)
    # By point, for its liberties: how many it has after an extension there. Elsewhere 0.
    extensions: Array = field(np.uint8, POINTS)
    best: int = field(np.int64)  # of those
    next_best: int = field(np.int64)
    approaches: int = field(np.int64)  # liberties that the seeker cannot fill without an atari
    weakest: int = field(np.int64)  # the fewest liberties of a block that touches it
    next_weakest: int = field(np.int64)
    rival: int = field(np.int64)  # a block that has that few, or 0
    rival_prospects: int = field(np.int64)


@kernel
def survey_capture(board: BoardState, survey: Survey, prey: Prey) -> None:
    """The candidates are the points that are tactically near the block."""
    if is_taken(board, survey, survey.first, HOLDER):
        return
    block, reached = board.block[survey.first], prey.reached
    prey.liberties = board.liberties[block]
    if prey.liberties >= MANY:
        survey.winner = HOLDER
        return
    for index in range(reached.count):
        prey.extensions[reached.places[index]] = 0
    for limit in _REACHES:
        restart(reached)
        reach(reached, block, 0)
        spread(board, reached, TACTICAL, limit, NO_POINT, 0)
        points = 0
        for index in range(reached.count):
            points += board.colour[reached.places[index]] == EMPTY
        if points >= _ENOUGH_POINTS:
            break
    _describe_position(board, survey, prey, block)
    for index in range(reached.count):
        row = add_move(board, survey, reached.places[index])
        if row:
            _describe_move(board, survey, prey, block, row)


@kernel
def _describe_position(board: BoardState, survey: Survey, prey: Prey, block: int) -> None:
    """A sum of levels stands for a set of things, whatever their order."""
    prey.in_ladder = is_laddered(board, block)
    best = next_best = approaches = room = ways_out = shapes = wall = helpers = squares = 0
    weakest = next_weakest = MANY
    prey.rival = 0
    for index in range(prey.reached.count):
        place = prey.reached.places[index]
        colour, is_beside = board.colour[place], _is_beside(board, place, block)
        if colour == EMPTY and is_beside:
            extension = min(max(liberties_after(board, place, HOLDER, place), 1), MANY + 1)
            filling = min(liberties_after(board, place, SEEKER, place), 3)
            prey.extensions[place] = extension
            best, next_best = max(best, extension), max(next_best, min(best, extension))
            approaches += filling <= 1
            ways_out += cross(extension, filling, 0, 0, 0, 0)
            squares += shape_at(board, place, 0, 0, 0)
            shapes += cross(extension, lines_of(board, place) // 4, 0, 0, 0, 0)
        elif colour == EMPTY:
            room += _liberties_among(prey, place, NEIGHBOURS) > 0
        elif colour == SEEKER and is_beside:
            liberties = board.liberties[place]
            is_larger = liberties == weakest and board.stones[place] > board.stones[prey.rival]
            if liberties < weakest or is_larger:
                prey.rival = place
            next_weakest = min(next_weakest, max(weakest, liberties))
            weakest = min(weakest, liberties)
            is_loose = int(liberties <= 2 and is_laddered(board, place))
            is_heavy = int(liberties <= 2 and board.stones[place] > 1)
            wall += cross(liberties, is_loose, is_heavy, 0, 0, 0)
        elif place != block and distance_to(prey.reached, place) <= 3:
            helpers += cross(colour, board.liberties[place], 0, 0, 0, 0)
    prey.best, prey.next_best, prey.approaches = best, next_best, approaches
    prey.weakest, prey.next_weakest = weakest, next_weakest
    prey.rival_prospects = rival = prospects_of(board, prey.reached, prey.rival)
    liberties, stones = prey.liberties, min(board.stones[block], 4)
    for row in range(FIRST_MOVE):
        levels = survey.levels[row]
        levels[OWN] = cross(liberties, prey.in_ladder, best, next_best, weakest, 0)
        levels[OWN + 1] = cross(liberties, weakest, next_weakest, approaches, stones, 0)
        levels[OWN + 2] = cross(liberties, min(room, 8), best, approaches, 0, 0)
        levels[OWN + 3] = cross(ways_out, prey.in_ladder, 0, 0, 0, 0)
        levels[OWN + 4] = cross(wall, liberties, prey.in_ladder, 0, 0, 0)
        levels[OWN + 5] = cross(shapes, 0, 0, 0, 0, 0)
        levels[OWN + 6] = cross(helpers, liberties, 0, 0, 0, 0)
        levels[OWN + 7] = cross(liberties, weakest, rival, max(best - liberties, 0), 0, 0)
        levels[OWN + 8] = cross(squares, 0, 0, 0, 0, 0)


@kernel
def _is_beside(board: BoardState, place: int, block: int) -> bool:
    """Whether an empty point, or another block, touches the block."""
    for _ in range(1 if board.colour[place] == EMPTY else board.stones[place]):
        if touches(board, place, block):
            return True
        place = board.next_stone[place]
    return False


@kernel
def _liberties_among(prey: Prey, point: int, steps: tuple[int, int, int, int]) -> int:
    count = 0
    for step in steps:
        count += prey.extensions[point + step] > 0
    return count


@kernel
def _describe_move(board: BoardState, survey: Survey, prey: Prey, block: int, row: int) -> None:
    point, effect, levels = survey.moves[row], survey.effect, survey.levels[row]
    before, after, tactic = prey.liberties, effect.first_liberties, effect.tactic
    steps, extension = distance_to(prey.reached, point), prey.extensions[point]
    beside = _liberties_among(prey, point, NEIGHBOURS)
    across = _liberties_among(prey, point, DIAGONALS)
    covered = 0  # the best extension that the move stands next to
    for step in NEIGHBOURS:
        covered = max(covered, prey.extensions[point + step])
    wall = helper = 0  # for the nearest block of each colour beside it: how near, and how weak
    for other in adjacent_blocks(board, point):
        if other and other != block and prey.reached.nearness[other]:
            level = prey.reached.nearness[other] * 4 + 4 - board.liberties[other]
            if board.colour[other] == SEEKER:
                wall = max(wall, level)
            else:
                helper = max(helper, level)
    own, is_liberty, ladder = effect.liberties, int(extension > 0), effect.is_first_laddered
    theirs = min(liberties_after(board, point, opponent(board.to_move), point), MANY)
    line = lines_of(board, point) // 4
    levels[OWN] = cross(before, after, ladder, steps, tactic, 0)
    levels[OWN + 1] = cross(before, after, ladder, prey.weakest, prey.in_ladder, effect.captured)
    levels[OWN + 2] = cross(before, extension, prey.best, prey.next_best, min(own, 3), ladder)
    levels[OWN + 3] = cross(before, is_liberty, beside, across, line, min(own, 3))
    levels[OWN + 4] = cross(before, wall, prey.weakest, own, is_liberty, effect.is_laddered)
    levels[OWN + 5] = cross(shape_at(board, point, block, block, 0), before, 0, 0, 0, 0)
    levels[OWN + 6] = cross(before, own, theirs, steps, is_liberty, 0)
    levels[OWN + 7] = cross(before, covered, beside, prey.best, prey.next_best, is_liberty)
    levels[OWN + 8] = cross(wall, helper, tactic, is_liberty, 0, 0)
    levels[OWN + 9] = cross(before, after, prey.approaches, theirs, prey.weakest, is_liberty)
    levels[OWN + 10] = cross(diamond_at(board, point, block, block), 0, 0, 0, 0, 0)
    at_rival = int(prey.rival != 0 and touches(board, point, prey.rival))
    levels[OWN + 11] = cross(before, prey.weakest, prey.rival_prospects, at_rival, is_liberty, 0)
    levels[OWN + 12] = cross(before, prey.weakest, at_rival, own, theirs, after)


CAPTURE = Goal("capture", survey_capture, Prey, nodes=12_000)
