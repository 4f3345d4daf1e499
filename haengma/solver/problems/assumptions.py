"""The check of what a proof assumes: that the attacker's stones around the group live."""

from haengma.patterns.eyespaces import LIVES
from haengma.rules import Board
from haengma.rules.grid import NO_POINT
from haengma.solver.life.fates import prove_either
from haengma.solver.life.group_search import Claim, Group, GroupSearch
from haengma.solver.proof_settings import Budget

_FEW_LIBERTIES = 4  # a block of the wall with no more may be captured


def without_weak_wall(board: Board, group: Group, fate: int) -> Group | None:
    """The same group, if the attacker's blocks that are short of liberties can be captured. None if
    there are no such, or if the group's `fate` owes nothing to the attacker's stones."""
    state, near = board.state, set(group.surroundings)
    weak = {
        state.block[stone]
        for stone in near.intersection(group.immortal)
        if state.colour[stone] != state.colour[group.stones[0]]
        and state.liberties[state.block[stone]] <= _FEW_LIBERTIES
    }
    if fate == LIVES or not weak:
        return None
    return group._replace(immortal=[at for at in group.immortal if state.block[at] not in weak])


def breakthrough(search: GroupSearch, fate: int, move: int, budget: Budget) -> int:
    """A first move by which the defender is proven to get more than a `fate`; or the attacker's
    `move`, if that lets it. It is NO_POINT if the budget shows no such thing."""
    better = [Claim(search.defender, fate + 1)]
    if search.board.to_move == search.defender:
        won, found = prove_either(search, better, budget)
        return move if won and found == NO_POINT else found
    with search.after(move):
        return move if prove_either(search, better, budget)[0] else NO_POINT
