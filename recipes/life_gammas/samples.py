"""The moves that the life-and-death gammas learn from: a book's, and those of the solver's proofs.

Most problems are too hard to prove from their start. So the solver plays one out, and then proves
the positions from the last one backwards, each with the help of the one after it.
"""

import contextlib
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from haengma.kernels import Array
from haengma.patterns.eyespaces import KO, LIVES, SEKI
from haengma.records import read_games
from haengma.rules import Board
from haengma.rules.grid import PASS, opponent, parse_vertex
from haengma.solver.life.fates import prove_either
from haengma.solver.life.group_search import Claim, Group, GroupSearch
from haengma.solver.problems import tsumego
from haengma.solver.problems.stakes import Stakes
from haengma.solver.proof_settings import Budget
from recipes.life_gammas.fitting import choice_of, choices_in_table

_MOST_POINTS = 45  # of a region; a larger one is hardly a problem of life and death
_BOOK_MOVES, _PLAYED_MOVES = 12, 30
_NODES_TO_PLAY, _NODES_TO_PROVE = 12, 3000
_NOISE = 0.1  # the share of played moves that are random
_ON_REAL_BOARD = 0.7  # the share of problems that are also proven without a frame


class BookProblem(NamedTuple):
    """A position, the group that seems to be at stake, and the book's line."""

    board: Board
    group: Group
    line: list[int]


def problems_in(archive: str) -> Iterator[BookProblem]:
    """Those that have a line in which the players take turns. The group is judged by eye alone."""
    for game in read_games(archive):
        moves, board = game.moves[:_BOOK_MOVES], game.board(1)
        take_turns = all(one.colour != other.colour for one, other in itertools.pairwise(moves))
        if game.setup and moves and take_turns:
            stones = tsumego.stones_of_problem(board, None, None)
            stakes = Stakes(board, {}, {})
            for candidate in stakes.candidates(stones)[:1]:
                group = stakes.group(candidate.stones, candidate.owner)
                line = [parse_vertex(move.vertex, board.width, board.height) for move in moves]
                if len(group.region) <= _MOST_POINTS:
                    yield BookProblem(board, group, line)


def book_choices(search: GroupSearch, problem: BookProblem) -> Iterator[Array]:
    """Each move of the book's line."""
    search.open(problem.board, problem.group)
    with contextlib.ExitStack() as played:
        for move in problem.line:
            yield choice_of(search, move)
            played.enter_context(search.after(move))


def proof_choices(
    search: GroupSearch, problem: BookProblem, random: np.random.Generator
) -> list[Array]:
    """The winning moves of one playout, which leaves the book's line at a random place."""
    search.open(problem.board, problem.group)
    fate, defender = int(random.choice([KO, SEKI, SEKI, LIVES])), search.defender
    claims = [Claim(defender, fate, True), Claim(opponent(defender), fate - 1, True)]
    choices = list[Array]()
    with contextlib.ExitStack() as played:
        for move in problem.line[: random.integers(len(problem.line) + 1)]:
            played.enter_context(search.after(move))
        is_real = random.random() < _ON_REAL_BOARD
        _prove_backwards(search, claims, is_real, random, _PLAYED_MOVES, choices)
    return choices


def _prove_backwards(
    search: GroupSearch,
    claims: list[Claim],
    is_real: bool,
    random: np.random.Generator,
    moves_left: int,
    choices: list[Array],
) -> bool:
    """Returns whether this position was proven."""
    movers_claim = claims[0] if search.board.to_move == search.defender else claims[1]
    verdict = search.ask(movers_claim, _NODES_TO_PLAY)
    if verdict.is_proven is None and moves_left:
        move = verdict.move
        if random.random() < _NOISE or move == search.board.state.ko_point:
            move = int(random.choice([PASS, *list(search.likely_moves())[:8]]))
        with search.after(move):
            if not _prove_backwards(search, claims, is_real, random, moves_left - 1, choices):
                return False
    won, _ = prove_either(search, claims, Budget(None, _NODES_TO_PROVE))
    choices += [choices_in_table(search, claim) for claim in ([won] if won else claims)]
    if won and is_real:
        real = won._replace(is_framed=False)
        won, _ = prove_either(search, [real], Budget(None, _NODES_TO_PROVE))
        choices.append(choices_in_table(search, real))
    return won is not None
