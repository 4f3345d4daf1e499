"""`haengma puzzle`: a shortest solution of a sliding-tile puzzle."""

from typing import Annotated

from haengma.errors import HaengmaError
from haengma.text import counted
from haengma.tools.display.console import Report
from haengma.tools.lifetime import importing
from haengma.tools.options.common import argument, flag, option

_HEURISTICS = "misplaced, manhattan, linear-conflict or pdb (pattern databases)"


def run(
    tiles: Annotated[list[str], argument("List the tiles row by row; 0 is the blank.", "TILES")],
    algorithm: Annotated[str, option("Search by idastar or astar.", "NAME")] = "idastar",
    heuristic: Annotated[str, option(f"Estimate by {_HEURISTICS}.", "NAME")] = "pdb",
    check: Annotated[
        bool, flag("Check whether the heuristic is admissible and consistent.", "--check")
    ] = False,
) -> Report:
    """The goal has the blank first and then the tiles in order: 0 1 2 and so on."""
    with importing():
        from haengma.classroom import Puzzle, check_heuristic, heuristic_called, solve_puzzle

    puzzle, guess = Puzzle(" ".join(tiles)), heuristic_called(heuristic)
    if check and puzzle.side > 3:
        raise HaengmaError("the 15-puzzle has too many positions to check: use an 8-puzzle")
    solution = solve_puzzle(puzzle, algorithm, heuristic)
    data = {"moves": solution.moves, "nodes": solution.nodes, "estimate": guess(puzzle)}
    found = check_heuristic(guess, Puzzle(sorted(puzzle))) if check else None
    if found:
        data |= {"admissible": found.is_admissible, "consistent": found.is_consistent}
    yield data
    yield f"{puzzle}\n"
    yield f"Slide {' '.join(map(str, solution.moves))}" if solution.moves else "It is solved."
    moves, nodes = counted(len(solution.moves), "move"), counted(solution.nodes, "node")
    yield f"{moves}, where {heuristic} guessed {data['estimate']}. The search took {nodes}."
    if found:
        admissible = "admissible" if found.is_admissible else "not admissible"
        consistent = "consistent" if found.is_consistent else "not consistent"
        positions = counted(found.states, "position")
        yield f"\nOver all {positions}, {heuristic} is {admissible} and {consistent}."
    if found and found.jump:
        before, after = found.jump
        yield f"One move takes it from {guess(before)} to {guess(after)}:\n\n{before}\n\n{after}"
