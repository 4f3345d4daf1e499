"""The names of moves that make eyes or spoil them."""

from collections.abc import Iterator

import numpy as np

from haengma.naming.candidate import Candidate
from haengma.naming.description import MoveName, points_in_words, vertices_of
from haengma.patterns.eyespaces import LARGEST, NO_SPACE, is_vital, space_at
from haengma.rules.atari import is_self_atari
from haengma.rules.benson import Safety, find_safe_points
from haengma.rules.eyes import is_exact_eye, is_simple_eye
from haengma.rules.grid import DIAGONALS, EDGE, EMPTY, NEIGHBOURS, Colour
from haengma.rules.ladders import is_laddered
from haengma.rules.moves import is_playable

NAMES = ("living move", "vital point", "eye-making move", "eye-stealing move")


def life_names(move: Candidate) -> Iterator[MoveName]:
    """Those of NAMES that are true of the move, in that order."""
    eyes = _eyes_made(move)
    if eyes and (group := _group_made_alive(move)):
        text = f"gives the stones at {points_in_words(group)} two eyes"
        yield MoveName("living move", "life", vertices_of(group), text)
    yield from _vital_points(move)
    if eyes:
        text = f"makes {'an eye' if len(eyes) == 1 else 'eyes'} at {points_in_words(eyes)}"
        yield MoveName("eye-making move", "life", vertices_of(eyes), text)
    if eyes := _eyes_spoilt(move)[:1]:
        text = f"makes {Colour(move.enemy)}'s eye at {points_in_words(eyes)} false"
        yield MoveName("eye-stealing move", "life", vertices_of(eyes), text)


def _open_sides(move: Candidate, point: int, colour: int) -> int:
    """How many of a point's neighbours are neither stones of `colour` nor the edge."""
    return sum(move.colour[point + step] not in (colour, EDGE) for step in NEIGHBOURS)


def _eyes_made(move: Candidate) -> list[int]:
    """The one-point eyes that the move closes, or whose last weak diagonal it takes."""
    sides, corners = (move.around(move.point, EMPTY, steps) for steps in (NEIGHBOURS, DIAGONALS))
    eyes = [eye for eye in sides if _open_sides(move, eye, move.mover) == 1]
    for eye in corners:
        if _open_sides(move, eye, move.mover) == 0 and not _is_real_eye(move, eye):
            eyes.append(eye)
    if not eyes:
        return []
    with move.played():
        return [eye for eye in eyes if _is_real_eye(move, eye)]


def _is_real_eye(move: Candidate, eye: int) -> bool:
    """Whether the mover's surrounded point is an eye that one enemy move cannot make false."""
    board, enemy = move.board, move.enemy
    if any(move.liberties(stone) == 1 for stone in move.around(eye, move.mover)):
        return False
    if is_exact_eye(board, eye, move.mover):
        return True
    open_corners = [
        corner
        for corner in move.around(eye, EMPTY, DIAGONALS)
        if is_playable(board, corner, enemy) and not is_self_atari(board, corner, enemy)
    ]
    spare = int(not move.around(eye, EDGE)) - len(move.around(eye, enemy, DIAGONALS))
    return is_simple_eye(board, eye, move.mover) and (spare > 0 or not open_corners)


def _group_made_alive(move: Candidate) -> list[int]:
    """A stone next to the move that it makes unconditionally alive, if there is one."""
    before, after = Safety.blank(), Safety.blank()
    find_safe_points(move.board, before)
    with move.played():
        find_safe_points(move.board, after)
    stones = move.around(move.point, move.mover, NEIGHBOURS + DIAGONALS)
    if any(before.owner[stone] == move.mover for stone in stones):
        return []
    return [stone for stone in stones if after.owner[stone] == move.mover][:1]


def _eyes_spoilt(move: Candidate) -> list[int]:
    """The enemy's one-point eyes whose deciding diagonal the move takes."""
    eyes = [
        eye
        for eye in move.around(move.point, EMPTY, DIAGONALS)
        if _open_sides(move, eye, move.enemy) == 0
        and is_simple_eye(move.board, eye, move.enemy)
        and not is_exact_eye(move.board, eye, move.enemy)
    ]
    if not eyes:
        return []
    with move.played():
        if is_laddered(move.board, move.point):
            return []
        return [eye for eye in eyes if not is_simple_eye(move.board, eye, move.enemy)]


def _vital_points(move: Candidate) -> Iterator[MoveName]:
    """The point that decides whether a small space inside one block is one eye or two."""
    region = [move.point]
    for point in region:
        region += [each for each in move.around(point, EMPTY) if each not in region]
        if len(region) > LARGEST:
            return
    points = np.array(region, np.uint16)
    if (space := space_at(move.board, points)) == NO_SPACE:
        return
    wall = next(
        stone
        for point in region
        for colour in (move.mover, move.enemy)
        for stone in move.around(point, colour)
    )
    if is_vital(space, points, move.point, move.colour[wall] == move.mover):
        text = f"takes the vital point of the eye space inside {move.phrase(wall)}"
        yield MoveName("vital point", "life", vertices_of(move.stones(wall)), text)
