"""A problem's answer for people: its best moves, its main line, and why the others fail."""

import dataclasses
from collections.abc import Iterable

from haengma.patterns.eyespaces import DIES, FATES, LIVES, SEKI
from haengma.rules.grid import PASS
from haengma.solver.life.fates import (
    Fate,
    claim_of,
    claims_of,
    fate_in_steps,
    find_fate,
    first_move,
    movers_bound,
)
from haengma.solver.life.group_search import GroupSearch
from haengma.solver.life.solution_lines import SolutionLines, main_line
from haengma.solver.problems.questions import named
from haengma.solver.proof_settings import Budget
from haengma.solver.solution import Alternative, ProblemSolution, Question

_MOST_TRIED = 8  # other first moves, the likeliest by the gammas
_NODES_FOR_OTHER_MOVE = 100_000


def guessed(questions: tuple[Question, ...], fate: int, line: Iterable[int]) -> ProblemSolution:
    """An answer to the first of the questions, with no proof behind it."""
    question, moves = questions[0], named(line)
    defends = question.goal == "live"
    return ProblemSolution(
        proven=False,
        value=int(fate >= SEKI if defends else fate == DIES),
        outcome=FATES[fate],
        move=moves[0],
        nodes=0,
        goal=question.goal,
        target=question.target,
        group=question.stones,
        region=question.region,
        line=moves,
        question=question,
        questions=questions,
    )


def solved(
    search: GroupSearch,
    questions: tuple[Question, ...],
    fate: Fate,
    liked: int,
    budget: Budget,
    variations: bool,
    is_framed: bool,
) -> ProblemSolution:
    """The answer by a fate that the search has found. Of equal moves, the one `liked` comes first.

    A fate in the frame is no proof, and nor is anything that is said of the other moves there.
    """
    mover, outcome = search.board.to_move, movers_bound(search, fate)
    claims, is_hopeless = claims_of(search, outcome, is_framed), outcome == search.worst_for(mover)
    move = liked
    if not is_hopeless:
        move = first_move(search, claim_of(search, mover, outcome, is_framed), [liked], budget)
    found = guessed(questions, outcome, main_line(search, claims, move))
    if variations:
        every = SolutionLines(search, claims, budget.part(0.5)).all_lines(move)
        found = dataclasses.replace(found, variations=tuple(map(named, every)))
    if not (fate.is_exact or variations):
        return found

    best, refutations = list[int](), list[Alternative]()
    others = [each for each in search.likely_moves() if each != move][:_MOST_TRIED]
    if is_hopeless:
        others = []
    if move != PASS:
        others.insert(0, PASS)
    for index, other in enumerate(others):
        part = budget.part(min(2 / (len(others) - index), 1), _NODES_FOR_OTHER_MOVE)
        result = None if is_hopeless else _try(search, other, is_framed, part)
        if is_hopeless or (result and result.outcome == found.outcome):
            best.append(other)
        elif result and (FATES.index(result.outcome) < outcome) == (found.goal == "live"):
            refutations.append(result)
    state = search.board.state
    # A proof of life needs none of the attacker's stones to live, though its zone may have some.
    blocks = {
        state.block[at]
        for at in fate.zone
        if outcome != LIVES or state.colour[at] == search.defender
    }
    return dataclasses.replace(
        found,
        proven=fate.is_exact and not is_framed,
        holds_in_region=fate.is_exact and is_framed,
        assumed_alive=named(each for each in search.group.immortal if state.block[each] in blocks),
        best_moves=named([move, *sorted(best, key=lambda each: each == PASS)]),
        refutations=tuple(sorted(refutations, key=lambda each: each.line[0] == "pass")),
    )


def _try(search: GroupSearch, move: int, is_framed: bool, budget: Budget) -> Alternative | None:
    """What comes of a first move, if the budget shows."""
    with search.after(move):
        if is_framed:
            fate = find_fate(search, budget, is_framed=True)
        else:
            fate = fate_in_steps(search, budget)[1]
        if not fate.is_exact:
            return None
        line = main_line(search, claims_of(search, fate.low, is_framed))
    return Alternative(FATES[fate.low], named([move, *line]))
