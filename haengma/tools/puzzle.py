"""`haengma puzzle`: a shortest solution of a sliding-tile puzzle."""

from collections.abc import Iterator

from haengma.classroom import (
    HeuristicCheck,
    Puzzle,
    check_heuristic,
    heuristic_called,
    solve_puzzle,
)
from haengma.errors import HaengmaError
from haengma.text import counted
from haengma.tools.console import Report


def solve_tiles(tiles: str, algorithm: str, heuristic: str, check: bool) -> Report:
    """With `check`, the heuristic is also tried on every position of that size."""
    puzzle, guess = Puzzle(tiles), heuristic_called(heuristic)
    if check and puzzle.side > 3:
        raise HaengmaError("the 15-puzzle has too many positions to check: use an 8-puzzle")
    solution = solve_puzzle(puzzle, algorithm, heuristic)
    data = {"moves": solution.moves, "nodes": solution.nodes, "estimate": guess(puzzle)}
    lines = [
        f"{puzzle}\n",
        f"Slide {' '.join(map(str, solution.moves))}" if solution.moves else "It is solved.",
        f"{counted(len(solution.moves), 'move')}, where {heuristic} guessed {data['estimate']}."
        f" The search took {counted(solution.nodes, 'node')}.",
    ]
    if check:
        found = check_heuristic(guess, Puzzle(sorted(puzzle)))
        data |= {"admissible": found.is_admissible, "consistent": found.is_consistent}
        lines += _verdict(heuristic, found)
    return Report(data, lambda: lines)


def _verdict(name: str, found: HeuristicCheck) -> Iterator[str]:
    admissible = "admissible" if found.is_admissible else "not admissible"
    consistent = "consistent" if found.is_consistent else "not consistent"
    yield f"\nOver all {found.states:,} positions, {name} is {admissible} and {consistent}."
    if found.jump:
        before, after = found.jump
        guess = heuristic_called(name)
        yield f"One move takes it from {guess(before)} to {guess(after)}:\n\n{before}\n\n{after}"
