"""`haengma solve`: the score of a small board, or the answer to a life-and-death problem."""

import contextlib
import functools
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.solver.proof_settings import ProofTechniques
from haengma.text import printable
from haengma.tools.display.console import Report, warn, working
from haengma.tools.lifetime import hold, importing
from haengma.tools.options.common import (
    STANDARD_OUTPUT,
    GameNumber,
    Side,
    Value,
    argument,
    flag,
    option,
    output_option,
    parse_size,
)
from haengma.tools.options.players import parse_techniques, techniques_option

if TYPE_CHECKING:
    from haengma.records import Game
    from haengma.records.draft import Draft
    from haengma.rules import Board

_SMALL = 36  # points: a larger board in a file holds a problem
_SCORE_SECONDS = 300.0


@dataclass(frozen=True)
class ProblemOptions:
    """What is to be solved."""

    file: Annotated[str | None, argument("Give an SGF file of the position.", "PROBLEM")] = None
    size: Annotated[str | None, option("Solve the empty board of this size.", "N|WxH")] = None
    moves: Annotated[str | None, option("First play these, as in 'B2 pass C3'.", "LIST")] = None
    move: Annotated[int | None, option("Take the file's position before this move.", "N")] = None
    game: GameNumber = 1
    colour: Annotated[Side | None, Option(help="Say who is to move.", case_sensitive=False)] = None
    ko: Annotated[
        str | None,
        option("Prove a score under this ko rule: positional, situational or long-cycle.", "RULE"),
    ] = None
    goal: Annotated[
        Literal["score", "kill", "live"] | None, Option(help="Say what the mover plays for.")
    ] = None
    target: Annotated[
        str | None, option("Name a stone of each block at stake, as in 'A2,C4'.", "LIST")
    ] = None
    region: Annotated[
        str | None,
        option("Look for the fight on these points and rectangles, as in 'A1:G4 H1'.", "LIST"),
    ] = None


def run(
    problem: ProblemOptions,
    output: Annotated[
        str | None, output_option("Write the solution to a new SGF file, or - for standard output.")
    ] = None,
    variations: Annotated[
        bool,
        flag(
            "Also answer each sensible reply, in the SGF. Without -o, it is printed.",
            "--variations",
        ),
    ] = False,
    seconds: Annotated[float | None, option("Stop after this many seconds.", "S")] = None,
    nodes: Annotated[int | None, option("Stop after searching this many positions.", "N")] = None,
    jobs: Annotated[int, option("Prove a score with this many threads.", "N")] = 1,
    checkpoint: Annotated[
        str | None, option("Keep the proof of a score in this file, and go on from it.", "FILE")
    ] = None,
    techniques: Annotated[str | None, techniques_option(ProofTechniques, "table=off")] = None,
    model: Annotated[str | None, option("Order the moves by this model.", "NAME")] = None,
    value: Value = shipped.DEFAULT_VALUE,
) -> Report:
    """With --size, or a file of up to 36 points, it proves the score. A larger board holds a
    problem about the fate of stones. Its goal, target and region are worked out unless you give
    them. With no limit, it stops after 300 seconds for a score and after 10 for a problem.
    """
    with importing():
        from haengma import storage
        from haengma.solver import Solver
        from haengma.tools.display.solutions import problem_display, score_display
        from haengma.tools.options.game_reader import read_one
        from haengma.tools.options.outputs import require_name, require_new, write_text

    require_new(output)
    if (problem.file is None) == (problem.size is None):
        raise HaengmaError("give a problem's file, or else a board with --size")
    split = functools.partial(_split, problem)
    game = None if problem.file is None else read_one(problem.file, problem.game, split)
    board, is_score = _position(problem, game)
    if variations and is_score:
        raise HaengmaError("--variations is for life and death; for a score, -o writes the proof")
    if not is_score and (jobs != 1 or checkpoint):
        raise HaengmaError("--jobs and --checkpoint are for a score, not for life and death")
    require_name(checkpoint, "a checkpoint")
    if checkpoint and output and Path(checkpoint).resolve() == Path(output).resolve():
        raise HaengmaError("the checkpoint and the output must be two files")
    if checkpoint:
        hold(storage.locked(checkpoint))
    changes = parse_techniques(techniques, ProofTechniques())
    solver = Solver(ProofTechniques(**changes), model=model, value=value)
    if is_score:
        ko = "positional" if problem.ko is None else problem.ko
        seconds = _SCORE_SECONDS if (seconds, nodes) == (None, None) else seconds
        with working(jobs) as workers:
            how: dict[str, Any] = {"ko": ko, "workers": workers, "checkpoint": checkpoint}
            score, proof = solver.solve(board, seconds=seconds, nodes=nodes, **how), None
            if output and score.value is not None:
                proof = solver.proof(board, score.value, seconds=seconds, **how)
        if output and proof:
            write_text(output, proof.encode())
        elif output:
            warn(f"{output} is not written: there was no time for a whole proof; raise --seconds")
        output = output if proof else None
        yield asdict(score) | {"ko": ko, "to_move": board.to_move.letter, "file": output}
        yield from score_display(board, score, ko, output)
        if checkpoint and not score.proven:
            yield f"Give the same command again to go on from {printable(checkpoint)}."
        return
    region = None if problem.region is None else _region(problem.region, board)
    solution = solver.solve_problem(
        board,
        goal=problem.goal,
        target=None if problem.target is None else _words(problem.target) or [problem.target],
        region=region,
        seconds=seconds,
        nodes=nodes,
        variations=variations,
    )
    if output:
        write_text(output, solution.to_sgf(board, game).encode())
    yield asdict(solution) | {"to_move": board.to_move.letter, "file": output}
    if variations and not output:
        write_text(STANDARD_OUTPUT, solution.to_sgf(board, game).encode())
    yield from problem_display(board, solution, output)


def _is_score(problem: ProblemOptions, width: int, height: int) -> bool:
    is_small = problem.file is None or width * height <= _SMALL
    names_group = problem.target is not None or problem.region is not None
    return problem.goal == "score" or (is_small and not problem.goal and not names_group)


def _split(problem: ProblemOptions, draft: "Draft") -> "Iterable[Draft]":
    """A score is that of a record's last position, and --move names one."""
    from haengma.records.draft import UnreadableError
    from haengma.records.headers.fields import parse_size as size_in_record
    from haengma.records.trees.problems import problems_of

    with contextlib.suppress(UnreadableError):
        size = size_in_record(draft.headers.get("SZ", ""))
        if problem.move is None and not _is_score(problem, *size):
            return problems_of(draft)
    return [draft]


def _position(problem: ProblemOptions, game: "Game | None") -> "tuple[Board, bool]":
    """The board, and whether its score is asked for."""
    from haengma.rules import Board
    from haengma.rules.grid import parse_colour
    from haengma.rules.moves import KO_RULES

    width, height = (game.width, game.height) if game else parse_size(problem.size or "")
    is_score = _is_score(problem, width, height)
    if is_score and (problem.target is not None or problem.region is not None):
        raise HaengmaError("--target and --region are for life and death, not for a score")
    if problem.ko is not None and not is_score:
        raise HaengmaError("--ko is for a score: add --goal score, or leave it out")
    if problem.move is not None and not game:
        raise HaengmaError("--move needs a file; with --size, use --moves")

    board = Board(width, height, ko="basic")
    if game:
        is_at_start = problem.move is None and not is_score
        board = game.position(game.first_number if is_at_start else problem.move)
        if is_at_start and game.move_count and not game.setup:
            raise HaengmaError(f"{game.source} is a game: choose a position with --move N")
    board.komi = 0
    board.to_move = parse_colour(problem.colour) if problem.colour else board.to_move
    rule = problem.ko or "positional"
    for vertex in _words(problem.moves or ""):
        board.play(vertex, ko=rule if is_score and rule in KO_RULES else "basic")
    return board, is_score


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,]+", text)


def _region(text: str, board: "Board") -> list[str]:
    from haengma.rules.board import rectangle

    return [vertex for corners in _words(text) for vertex in rectangle(board, corners)]
