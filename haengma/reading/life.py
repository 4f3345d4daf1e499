"""Whether a group lives, and who wins a race."""

from haengma.reading.answers import Budget, Outcome, Reading
from haengma.reading.life_search import OWNER, LifeSearch, Result
from haengma.rules import Board, Colour
from haengma.solver.problems.cells import Cell
from haengma.solver.problems.surroundings import Surroundings

_BENEFIT_OF_DOUBT = 0.05  # the first player's, as the lookahead misses more moves than it invents
_SEKI = 0.35  # a race whose value is nearer to 0 has no winner


def read_life(board: Board, stones: list[str], first: Colour, budget: Budget) -> Reading:
    """For the owner of a block. Its group is the blocks that are hard to cut from it.

    The group lives if that block does, also in seki or by joining safe stones. It dies if all the
    stones of the answer do.
    """
    search = LifeSearch(board, stones, [], first, budget)
    blocks = Surroundings(search.board).tied(min(search.stones), OWNER)
    value = search.look(_weights(search.stones, set().union(*blocks)))
    survives = value > (-_BENEFIT_OF_DOUBT if search.board.to_move == OWNER else _BENEFIT_OF_DOUBT)
    alike = (each for each in blocks if (search.stakes.shares(each, OWNER)[0] > 0) == survives)
    group = search.stones.union(*alike)
    found = search.solve(search.stones if survives else group, survives)
    guess = Outcome.SUCCESS if survives else Outcome.FAILURE
    if found and found.outcome != guess and group != search.stones:
        # The lookahead was wrong, so only the block itself can be spoken for.
        group = search.stones
        found = found if survives else search.solve(group, survives=True)
    return search.reading("life", group, guess, found)


def read_race(
    board: Board, stones: list[str], others: list[str], first: Colour, budget: Budget
) -> Reading:
    """For the owner of the first block. It is a seki if neither block can be captured."""
    search = LifeSearch(board, stones, others, first, budget)
    own, other = search.stones, search.others
    value = search.look(_weights(own, other))
    guess = (
        Outcome.SEKI if abs(value) < _SEKI else Outcome.SUCCESS if value > 0 else Outcome.FAILURE
    )
    survivals = list[Result]()
    for block in (other, own) if value > 0 else (own, other):
        is_expected = guess == Outcome.SEKI or bool(survivals)
        found = search.solve(block, survives=is_expected, share=1 if survivals else 0.7)
        if found and found.outcome == Outcome.SUCCESS:
            survivals.append(found)
            continue
        if found and block == other:
            found = found._replace(outcome=found.outcome.opposite())
        return search.reading("race", own | other, guess, found)
    return search.reading("race", own | other, guess, Result(Outcome.SEKI, survivals[0].line))


def _weights(*parts: set[Cell]) -> dict[Cell, float]:
    """Each part counts alike, and all add up to 1."""
    return {
        cell: sum(1 / len(each) for each in parts if cell in each) / len(parts)
        for cell in set().union(*parts)
    }
