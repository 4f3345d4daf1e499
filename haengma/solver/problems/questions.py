"""A group at stake as a question in a player's words, and back."""

from collections.abc import Iterable

from haengma.errors import HaengmaError
from haengma.rules import Board, Colour
from haengma.rules.board import point_of, stone_at
from haengma.rules.grid import vertex_of
from haengma.solver.life.group_search import Group
from haengma.solver.problems.cells import around, cell_of, name_of, touching
from haengma.solver.problems.stakes import Stakes
from haengma.solver.problems.surroundings import Surroundings
from haengma.solver.solution import Question
from haengma.text import listed

_LEAST_GROUP = 6  # stones, and points with room for an eye
_RACE = 3  # stones on each side, at least


def question_about(board: Board, group: Group, stakes: Stakes) -> Question:
    """Every kind is settled by the fate of the stones. The words tell what that hangs on."""
    state, lie = board.state, stakes.surroundings
    stones, owner = set(map(cell_of, group.stones)), Colour(state.colour[group.stones[0]])
    by_size = sorted(group.stones, key=lambda stone: -int(state.stones[state.block[stone]]))
    targets = {state.block[stone]: stone for stone in reversed(by_size)}
    names = [vertex_of(stone) for stone in by_size if stone in targets.values()]
    mover, defends, where = board.to_move, board.to_move == owner, f"at {listed(names)}"
    those = f"{owner}'s {'stone' if len(stones) == 1 else f'{len(stones)} stones'} {where}"

    region, immortal = set(map(cell_of, group.region)), set(map(cell_of, group.immortal))
    friends = immortal & set().union(*lie.blocks[owner]) & touching(lie.liberties(stones))
    wall = immortal & set().union(*lie.blocks[owner.opponent])
    room = region & lie.empty - lie.outside - touching(wall) & around(stones, 1)
    rivals = stakes.rivals(stones, owner) - immortal
    if min(len(rivals), len(stones)) >= _RACE:
        kind, task = "race", f"win the race, and {'save' if defends else 'capture'} {those}"
    elif friends:
        kind, task = (
            ("connect", f"connect or save {those}")
            if defends
            else ("cut", f"cut off and capture {those}")
        )
    elif len(room) >= 2 and len(stones) + len(room) >= _LEAST_GROUP:
        kind, task = (
            ("live", f"live with the group {where}")
            if defends
            else ("kill", f"kill {owner}'s group {where}")
        )
    else:
        kind, task = ("rescue", f"save {those}") if defends else ("capture", f"capture {those}")
    return Question(
        kind=kind,
        goal="live" if defends else "kill",
        text=f"{mover} to {task}",
        target=names[0],
        targets=tuple(names),
        stones=named(group.stones),
        surrounding=named(group.immortal),
        region=named(group.region),
        gaps=named(group.gaps),
    )


def group_of(board: Board, question: Question) -> Group:
    """What the prover needs of a question, which must be one about this position."""
    stones, immortal = (
        {cell_of(stone_at(board, vertex)) for vertex in each}
        for each in (question.stones, question.surrounding)
    )
    if len({board[name_of(stone)] for stone in stones}) != 1:
        raise HaengmaError("the stones at stake must be of one colour")
    region = {cell_of(point_of(board, vertex)) for vertex in question.region}
    group = Surroundings(board).group_in(stones, immortal, region | stones)
    return group._replace(gaps=[point_of(board, vertex) for vertex in question.gaps])


def named(points: Iterable[int]) -> tuple[str, ...]:
    """The vertices of some points."""
    return tuple(map(vertex_of, points))
