"""The goal of joining two blocks into one that no ladder takes.

The *gap* is the number of moves that would join them if the other side always passed: one for each
empty point on the way, and one for each liberty of a cutting block. They are cut once it is over
five, or one of them is captured.
"""

import numpy as np

from haengma.kernels import Array, Record, field, kernel
from haengma.reading.pursuit import Goal
from haengma.reading.spread import (
    FAR,
    TACTICAL,
    Spread,
    distance_to,
    prospects_of,
    reach,
    restart,
    spread,
    step_costs,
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
from haengma.rules.blocks import adjacent_blocks, liberty_count
from haengma.rules.grid import DIAGONALS, EMPTY, NEIGHBOURS, NO_POINT, opponent
from haengma.rules.ladders import is_laddered
from haengma.rules.state import BoardState

_WIDEST_GAP = 5
_DETOUR = 2  # a way that is longer than the gap by more than this is left out
_REACH = 6
_MOVES = step_costs(1, 1, [0] * MANY, [1, 2, 3, 4, FAR])


class Link(Record):
    """The ways between the two blocks. A way's first move is in *layer* 1, and so on."""

    from_first: Spread = field(Spread)
    from_second: Spread = field(Spread)
    reached: Spread = field(Spread)  # what is tactically near those ways
    gap: int = field(np.int64)
    widths: Array = field(np.uint8, FAR, _DETOUR + 1)  # by layer and detour: how many places
    guarded: Array = field(np.uint8, FAR)  # by layer: shortest ways that are not safe to block
    narrowest: int = field(np.int64)
    weakest_link: int = field(np.int64)  # the fewest liberties of the seeker's blocks on the way
    weakest_cutter: int = field(np.int64)  # and of the holder's
    cutter_prospects: int = field(np.int64)  # of the holder's block on the shortest way


@kernel
def survey_connection(board: BoardState, survey: Survey, link: Link) -> None:
    """The candidates are the points on the short ways, and those tactically near them."""
    if is_taken(board, survey, survey.first, SEEKER):
        return
    if is_taken(board, survey, survey.second, SEEKER):
        return
    first, second = board.block[survey.first], board.block[survey.second]
    if first == second and not _is_short_of_liberties(board, first):
        survey.winner = SEEKER
        return
    _measure(board, link.from_first, first, second)
    link.gap = distance_to(link.from_first, second)
    if link.gap > _WIDEST_GAP:
        survey.winner = HOLDER
        return
    _measure(board, link.from_second, second, first)
    _describe_position(board, survey, link)
    for index in range(link.reached.count):
        row = add_move(board, survey, link.reached.places[index])
        if row:
            _describe_move(board, survey, link, row)


@kernel
def _is_short_of_liberties(board: BoardState, block: int) -> bool:
    """Whether a ladder seems to take the block. The search then reads that, with its kos."""
    if board.to_move == SEEKER:
        return board.liberties[block] == 1 and is_laddered(board, block)
    return board.liberties[block] == 1 or is_laddered(board, block)


@kernel
def _measure(board: BoardState, reached: Spread, start: int, end: int) -> None:
    restart(reached)
    reach(reached, start, 0)
    spread(board, reached, _MOVES, _WIDEST_GAP + 1, end, _DETOUR)


@kernel
def _cost(board: BoardState, place: int) -> int:
    return _MOVES[0, board.colour[place], min(liberty_count(board, place), MANY)]


@kernel
def _detour(board: BoardState, link: Link, place: int) -> int:
    """How much longer than the gap the shortest way through a place is, up to one too many."""
    both = distance_to(link.from_first, place) + distance_to(link.from_second, place)
    return min(max(both - _cost(board, place) - link.gap, 0), _DETOUR + 1)


@kernel
def _describe_position(board: BoardState, survey: Survey, link: Link) -> None:
    """Count the ways, and start `reached` from them. A sum of levels stands for a set of things."""
    restart(link.reached)
    for layer in range(FAR):
        link.guarded[layer] = link.widths[layer, 0] = link.widths[layer, 1] = 0
        link.widths[layer, 2] = 0
    weakest_link = weakest_cutter = MANY
    cutters = links = points = squares = cutter = friend = 0
    least = FAR * MANY
    for index in range(link.from_first.count):
        place = link.from_first.places[index]
        detour, last = _detour(board, link, place), distance_to(link.from_first, place)
        if detour > _DETOUR:
            continue
        colour, liberties = board.colour[place], min(liberty_count(board, place), MANY)
        for layer in range(last + 1 - _cost(board, place), last + 1):
            link.widths[layer, detour] = min(link.widths[layer, detour] + 1, 3)
        if colour == EMPTY:
            reach(link.reached, place, 2 + 2 * detour)
            if detour == 0:
                blocking = min(liberties_after(board, place, HOLDER, place), 4)
                link.guarded[last] = min(link.guarded[last] + (blocking <= 1), 2)
                squares += shape_at(board, place, 0, 0, 0)
                points += cross(blocking, 0, 0, 0, 0, 0)
            continue
        if liberties < MANY:
            reach(link.reached, place, TACTICAL[0, colour, liberties] + detour)
        is_loose = int(liberties <= 2 and is_laddered(board, place))
        if colour == HOLDER:
            weakest_cutter = min(weakest_cutter, liberties)
            if detour * MANY + liberties < least:
                cutter, least = place, detour * MANY + liberties
            cutters += cross(liberties, is_loose, detour, 0, 0, 0) * (detour <= 1 or is_loose)
        elif detour == 0 and liberties < MANY:
            if liberties < weakest_link:
                friend, weakest_link = place, liberties
            is_end = int(place in (board.block[survey.first], board.block[survey.second]))
            links += cross(liberties, is_loose, is_end, 0, 0, 0)
    spread(board, link.reached, TACTICAL, _REACH, NO_POINT, 0)
    link.cutter_prospects = prospects_of(board, link.reached, cutter)
    link_prospects = prospects_of(board, link.reached, friend)
    narrowest, layers, gap = 255, 0, link.gap
    for layer in range(1, gap + 1):
        narrowest = min(narrowest, _width(link, layer))
        layers += cross(
            link.widths[layer, 0], link.guarded[layer], min(link.widths[layer, 1], 1), 0, 0, 0
        )
    link.narrowest, link.weakest_link, link.weakest_cutter = narrowest, weakest_link, weakest_cutter
    one, other = liberty_count(board, survey.first), liberty_count(board, survey.second)
    fewer, more = min(one, other, MANY + 1), min(max(one, other), MANY + 1)
    for row in range(FIRST_MOVE):
        levels = survey.levels[row]
        levels[OWN] = cross(gap, narrowest, min(weakest_link, 3), 0, 0, 0)
        levels[OWN + 1] = cross(gap, fewer, more, weakest_cutter, 0, 0)
        levels[OWN + 2] = cross(layers, 0, 0, 0, 0, 0)
        levels[OWN + 3] = cross(cutters, gap, 0, 0, 0, 0)
        levels[OWN + 4] = cross(links, gap, weakest_cutter, 0, 0, 0)
        levels[OWN + 5] = cross(points, gap, 0, 0, 0, 0)
        levels[OWN + 6] = cross(least, link.cutter_prospects, min(weakest_link, 4), 0, 0, 0)
        levels[OWN + 7] = cross(weakest_link, link_prospects, min(gap, 3), 0, 0, 0)
        levels[OWN + 8] = cross(squares, 0, 0, 0, 0, 0)


@kernel
def _width(link: Link, layer: int) -> int:
    """A number that grows with the ways through a layer, and most with the short and safe ones."""
    widths = link.widths[layer]
    return (
        ((link.guarded[layer] > 0) * 4 + widths[0]) * 9 + min(widths[1], 2) * 3 + min(widths[2], 2)
    )


@kernel
def _describe_move(board: BoardState, survey: Survey, link: Link, row: int) -> None:
    point, effect, levels = survey.moves[row], survey.effect, survey.levels[row]
    first, second = board.block[survey.first], board.block[survey.second]
    gap, detour, tactic = link.gap, _detour(board, link, point), effect.tactic
    layer, back = distance_to(link.from_first, point), distance_to(link.from_second, point)
    near, far = min(layer, back, MANY), min(max(layer, back), MANY + 1)
    width = _width(link, layer) if detour <= _DETOUR else 0
    beside = across = 0  # the points of shortest ways around it
    for index in range(4):
        beside += _is_on_the_way(board, link, point + NEIGHBOURS[index])
        across += _is_on_the_way(board, link, point + DIAGONALS[index])
    cutter = friend = 0  # for a block of each colour beside it: how short its way is, and how weak
    for block in adjacent_blocks(board, point):
        if block:
            level = (_DETOUR + 2 - _detour(board, link, block)) * MANY
            level += MANY - min(board.liberties[block], MANY)
            if board.colour[block] == HOLDER:
                cutter = max(cutter, level * (board.liberties[block] < MANY))
            else:
                friend = max(friend, level)
    own, steps = effect.liberties, distance_to(link.reached, point)
    theirs = min(liberties_after(board, point, opponent(board.to_move), point), MANY)
    fewer = min(effect.first_liberties, effect.second_liberties)
    line, safety = lines_of(board, point) // 4, tactic // 9
    is_direct = int(detour == 0)
    levels[OWN] = cross(gap, detour, steps, tactic, 0, 0)
    levels[OWN + 1] = cross(gap, detour, width, safety, int(width == link.narrowest), 0)
    levels[OWN + 2] = cross(gap, near, far, line, safety, 0)
    levels[OWN + 3] = cross(gap, detour, beside, across, safety, 0)
    levels[OWN + 4] = cross(gap, cutter, own, effect.is_laddered, effect.catches, is_direct)
    levels[OWN + 5] = cross(shape_at(board, point, first, second, 0), min(gap, 3), 0, 0, 0, 0)
    levels[OWN + 6] = cross(gap, detour, own, theirs, effect.is_laddered, 0)
    levels[OWN + 7] = cross(fewer, link.weakest_link, link.weakest_cutter, tactic, 0, 0)
    levels[OWN + 8] = cross(cutter, friend, tactic, 0, 0, 0)
    levels[OWN + 9] = cross(gap, friend, link.weakest_link, own, is_direct, 0)
    levels[OWN + 10] = cross(shape_at(board, point, 0, 0, 0), detour, int(near == 1), 0, 0, 0)
    levels[OWN + 11] = cross(diamond_at(board, point, 0, 0), is_direct, 0, 0, 0, 0)
    levels[OWN + 12] = cross(cutter, link.cutter_prospects, safety, 0, 0, 0)


@kernel
def _is_on_the_way(board: BoardState, link: Link, point: int) -> bool:
    return board.colour[point] == EMPTY and _detour(board, link, point) == 0


CONNECTION = Goal("connection", survey_connection, Link, nodes=12_000)
