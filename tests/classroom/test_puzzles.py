import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.classroom import (
    Puzzle,
    a_star,
    check_heuristic,
    databases,
    heuristic_called,
    ida_star,
    paths,
    solve_puzzle,
)
from haengma.classroom.heuristics import HEURISTICS


def shuffled(side, moves, seed):
    puzzle, chooser = Puzzle(range(side * side)), random.Random(seed)
    for _ in range(moves):
        _, puzzle = chooser.choice(list(puzzle.successors()))
    return puzzle


def solves(puzzle, moves):
    for tile in moves:
        puzzle = dict(puzzle.successors())[tile]
    return puzzle.is_goal()


@given(side=st.integers(2, 3), moves=st.integers(0, 24), seed=st.integers(0, 999))
def test_every_search_is_as_short_as_a_blind_one(side, moves, seed):
    puzzle = shuffled(side, moves, seed)
    shortest = len(a_star(puzzle, lambda _: 0).moves)
    for algorithm, name in itertools.product(["astar", "idastar"], HEURISTICS):
        solution = solve_puzzle(puzzle, algorithm, name)
        assert (len(solution.moves), solves(puzzle, solution.moves)) == (shortest, True)


@pytest.mark.parametrize("name", ["misplaced", "manhattan", "pdb"])
@pytest.mark.parametrize("side", [3, 4])
def test_the_compiled_loop_enters_the_same_nodes_as_the_plain_one(name, side):
    puzzle = shuffled(side, 50, 3)
    compiled = solve_puzzle(puzzle, "idastar", name)
    assert compiled == ida_star(puzzle, heuristic_called(name))
    assert len(compiled.moves) >= 10


def test_one_of_korfs_instances():
    puzzle = Puzzle("13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6")
    moves = solve_puzzle(puzzle).moves
    assert (len(moves), solves(puzzle, moves)) == (55, True)


def test_the_heuristics_on_a_row_in_reverse():
    puzzle = Puzzle([0, 2, 1, 5, 4, 3, 6, 7, 8])
    assert [heuristic_called(name)(puzzle) for name in list(HEURISTICS)[:3]] == [4, 6, 12]


@pytest.mark.parametrize(("name", "is_consistent"), [("linear-conflict", True), ("pdb", False)])
def test_the_strong_heuristics_are_admissible_on_the_whole_8_puzzle(name, is_consistent):
    found = check_heuristic(heuristic_called(name), Puzzle(range(9)))
    assert (found.states, found.is_admissible, found.is_consistent) == (
        181_440,
        True,
        is_consistent,
    )


def test_the_check_finds_faults():
    goal, manhattan = Puzzle(range(4)), heuristic_called("manhattan")
    doubled = check_heuristic(lambda state: 2 * manhattan(state), goal)
    assert (manhattan(doubled.overestimate), doubled.is_consistent) == (1, False)
    assert not check_heuristic(lambda state: 1, goal).is_consistent
    patchy = check_heuristic(lambda state: manhattan(state) * (state[0] == 0), goal)
    assert (patchy.is_admissible, patchy.jump[0][0]) == (True, 0)


def test_just_the_positions_that_sliding_reaches_are_accepted():
    reached = {shuffled(2, moves, seed) for moves in (30, 31) for seed in range(40)}
    for tiles in set(itertools.permutations(range(4))) - reached:
        with pytest.raises(HaengmaError, match="unsolvable"):
            Puzzle(tiles)
    assert len({Puzzle(list(tiles)) for tiles in reached}) == 12


def test_databases_are_cached_and_a_damaged_file_is_rebuilt(tmp_path, monkeypatch):
    monkeypatch.setattr(databases, "cache_root", lambda: tmp_path)
    load = databases.pattern_databases.__wrapped__
    built = load(3).costs
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-1] + b"\7")
    assert np.array_equal(load(3).costs, built)
    monkeypatch.delattr(databases, "build")
    assert np.array_equal(load(3).costs, built)


def test_a_star_stops_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(paths, "MAX_STATES", 50)
    with pytest.raises(HaengmaError, match="keeps only a path"):
        solve_puzzle(shuffled(4, 90, 0), "astar", "misplaced")
