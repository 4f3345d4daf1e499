"""How often the first move is right in life-and-death problems, for the solver and for GNU Go.

    python benchmarks/tsumego.py PROBLEMS.zip [SECONDS [GNUGO]]

A move is right if a line after it has a comment that starts with "Correct". The solvers get only
the stones and the mover, and Haengma's seconds are of CPU time, so that a busy machine changes
little. A proof disagrees with the book if its move is not right, or if a pass is
as good. GNU Go, if it is named, is asked in two ways: for its best move among the points near the
problem, and to attack or defend the group that Haengma takes to be at stake.
"""

import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

from sgfmill import common, sgf

from haengma.gtp.client import Client, Clients
from haengma.records import Game, to_sgf
from haengma.rules import Board, Colour
from haengma.solver import ProblemSolution, Solver, proof_settings
from haengma.solver.problems.cells import around, cells_of, colour_at, name_of
from haengma.solver.problems.tsumego import stones_of_problem


def problems(path: str) -> Iterator[tuple[str, Board, set[str]]]:
    """Each one's name, its position, and its right first moves."""
    with zipfile.ZipFile(path) as archive:
        for name in sorted(each for each in archive.namelist() if each.endswith(".sgf")):
            record = sgf.Sgf_game.from_bytes(archive.read(name))
            root, board = record.get_root(), Board(record.get_size())
            for colour, stones in zip(Colour, root.get_setup_stones(), strict=False):
                board = board.with_stones(list(map(common.format_vertex, stones)), colour)
            board.to_move = Colour.BLACK if root[0].get_move()[0] == "b" else Colour.WHITE
            right = {common.format_vertex(each.get_move()[1]) for each in root if is_right(each)}
            yield name, board, right


def is_right(node: sgf.Tree_node) -> bool:
    """Whether a line from here is marked as correct."""
    is_marked = node.has_property("C") and node.get("C").startswith("Correct")
    return is_marked or any(map(is_right, node))


def gnugos_moves(gnugo: Client, board: Board, solution: ProblemSolution) -> list[str]:
    """Its move in each of the two ways."""
    near = around(stones_of_problem(board, None, None), 1) & cells_of(board)
    points = [name_of(cell) for cell in sorted(near) if not colour_at(board, cell)]
    owl = "owl_attack" if solution.goal == "kill" else "owl_defend"
    questions = [
        f"restricted_genmove {board.to_move} {' '.join(points)}",
        f"{owl} {solution.target}",
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "problem.sgf"
        path.write_text(to_sgf(Game.from_board(board)))
        return [gnugo.ask(f"loadsgf {path}", question).split()[-1] for question in questions]


def main(path: str, seconds: str = "3", program: str = "") -> None:
    """Print a Markdown table, and on standard error the problems that the solver gets wrong."""
    vars(proof_settings)["time"] = SimpleNamespace(monotonic=time.process_time)
    solver, marks = Solver(), defaultdict[str, list[list[bool]]](list)
    with Clients() as clients:
        gnugo = program and clients.start([program, "--mode", "gtp", "--level", "10"])
        for name, board, right in problems(path):
            found = solver.solve_problem(board, seconds=float(seconds))
            is_solved = found.move in right
            disagrees = found.proven and (not is_solved or "pass" in found.best_moves)
            others = [move in right for move in gnugos_moves(gnugo, board, found)] if gnugo else []
            for group in (Path(name).parent.name, "~all"):
                marks[group].append(
                    [is_solved, found.proven, disagrees, found.holds_in_region, *others]
                )
            if disagrees or not is_solved:
                print(name, found.goal, found.target, found.move, found.proven, file=sys.stderr)
    columns = ["Problems", "Right", "Proven", "Proofs that disagree", "Solved only in the frame"]
    columns += ["GNU Go's move", "GNU Go's reading"] if gnugo else []
    print("| Set |", *(f"{each} |" for each in columns))
    print("|---|" + "--:|" * len(columns))
    for group, rows in sorted(marks.items()):
        counts = [sum(each) for each in zip(*rows, strict=True)]
        wholes = [len(rows), len(rows), counts[1] or 1, *[len(rows)] * 3]  # the third is of proofs
        cells = (f"{count} ({count / of:.0%}) |" for count, of in zip(counts, wholes, strict=False))
        print(f"| {group.lstrip('~')} | {len(rows)} |", *cells)


if __name__ == "__main__":
    main(*sys.argv[1:])
