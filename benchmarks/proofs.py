"""The solver on empty boards: the published values, and the nodes that each technique saves.

python benchmarks/proofs.py values [SECONDS]
python benchmarks/proofs.py techniques [MOST_NODES]
"""

import sys
import time

from haengma.rules import Board
from haengma.solver import ProofTechniques, Solution, Solver

PUBLISHED = {
    "positional": {(1, n): value for n, value in enumerate([0, 0, 3, 4, 0, 1, 2], 1)}
    | {(2, 2): 1, (3, 3): 9},
    "long-cycle": {(2, 2): 0, (2, 3): 0, (2, 4): 8, (3, 3): 9, (3, 4): 4, (3, 5): 15}
    | {(4, 4): 2, (4, 5): 20},
}
SIZES = [(3, 3), (3, 4), (3, 5)]
CHANGES = [[name] for name in vars(ProofTechniques()) if name != "eye_spaces"]


def outcome(solution: Solution) -> str:
    """The value, or its bounds."""
    return str(solution.value) if solution.proven else f"{solution.low} to {solution.high}"


def values(seconds: int = 300) -> None:
    """The seconds include the main line and the other best moves."""
    solver = Solver()
    print("| Board | Rule | Published | Proven | Nodes | Seconds |\n|---|---|--:|--:|--:|--:|")
    for rule, published in PUBLISHED.items():
        for size, value in published.items():
            solver.solve(Board(*size), nodes=1)  # loads and compiles
            start = time.monotonic()
            found = solver.solve(Board(*size), ko=rule, seconds=seconds)
            print(
                f"| {size[0]}x{size[1]} | `{rule}` | {value} | {outcome(found)} | {found.nodes:,}"
                f" | {time.monotonic() - start:.1f} |",
                flush=True,
            )


def techniques(most: int = 1_000_000) -> None:
    """Each is switched off, one at a time, under `long-cycle`."""
    print("| Without |", *(f"{width}x{height} |" for width, height in SIZES))
    print("|---|" + "--:|" * len(SIZES))
    for off in [[], *CHANGES]:
        solver = Solver(ProofTechniques(**dict.fromkeys(off, False)))
        found = [solver.solve(Board(*size), ko="long-cycle", nodes=most) for size in SIZES]
        cells = (f"{each.nodes:,} |" if each.proven else "more |" for each in found)
        print(f"| {', '.join(f'`{name}`' for name in off) or 'nothing'} |", *cells, flush=True)


if __name__ == "__main__":
    {"values": values, "techniques": techniques}[sys.argv[1]](*map(int, sys.argv[2:]))
