"""`haengma solve`: the score of a small board, or the answer to a life-and-death problem."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import RenderableType

from haengma import storage
from haengma.errors import HaengmaError
from haengma.records import read_game
from haengma.rules import Board, Colour
from haengma.rules.board import all_points, point_of
from haengma.rules.grid import column_of, parse_colour, point_at, row_of, vertex_of
from haengma.rules.moves import KO_RULES
from haengma.solver import ProblemSolution, ProofTechniques, Solution, Solver
from haengma.text import counted, printable
from haengma.tools.console import Report, table, warn
from haengma.tools.opponent import parse_techniques
from haengma.tools.options import Effort, Question, parse_size

_SMALL = 36  # points: a larger board in a file holds a problem
_SCORE_SECONDS = 300.0
_FATES = {"lives": "lives", "seki": "lives in seki", "ko": "is in ko", "dies": "dies"}
_NUMBERS = "123456789"


def solve_question(question: Question, effort: Effort, output: str | None) -> Report:
    """Solve it, and write any SGF."""
    if output is not None:
        storage.require_writable(output)
        if Path(output).exists():
            raise HaengmaError(f"will not replace {output}: give the file a new name")
    board, is_score = _position(question)
    changes = parse_techniques(effort.techniques, ProofTechniques())
    solver = Solver(ProofTechniques(**changes), model=effort.model, value=effort.value)
    if is_score:
        return _score(solver, board, question.ko, effort, output)
    region = None if question.region is None else _region(question.region, board)
    solution = solver.solve_problem(
        board,
        goal=question.goal,
        target=question.target,
        region=region,
        seconds=effort.seconds,
        nodes=effort.nodes,
    )
    if output:
        storage.write_atomically(output, solution.to_sgf(board).encode())
    data = dataclasses.asdict(solution) | {"to_move": board.to_move.letter, "file": output}
    return Report(data, lambda: _display_problem(board, solution, output))


def _position(question: Question) -> tuple[Board, bool]:
    """The board, and whether its score is asked for."""
    if (question.file is None) == (question.size is None):
        raise HaengmaError("give a problem's file, or else a board with --size")
    game = None if question.file is None else read_game(question.file, question.game)
    width, height = (game.width, game.height) if game else parse_size(question.size or "")
    names_group = question.target is not None or question.region is not None
    is_small = not game or width * height <= _SMALL
    is_score = question.goal == "score" or (is_small and not question.goal and not names_group)
    if is_score and names_group:
        raise HaengmaError("--target and --region are for life and death, not for a score")
    if question.ko is not None and not is_score:
        raise HaengmaError("--ko is for a score: add --goal score, or leave it out")
    if question.move is not None and not game:
        raise HaengmaError("--move needs a file; with --size, use --moves")

    board = Board(width, height, ko="basic")
    if game:
        for note in game.notes:
            warn(f"{game.source}: {note}")
        board = game.board(1 if question.move is None and not is_score else question.move)
        if question.move is None and game.move_count and not (is_score or game.setup):
            raise HaengmaError(f"{game.source} is a game: choose a position with --move N")
    board.komi = 0
    board.to_move = parse_colour(question.colour) if question.colour else board.to_move
    rule = question.ko or "positional"
    for vertex in _words(question.moves or ""):
        board.play(vertex, ko=rule if is_score and rule in KO_RULES else "basic")
    return board, is_score


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,]+", text)


def _region(text: str, board: Board) -> list[str]:
    vertices = []
    for word in _words(text):
        corners = [point_of(board, corner) for corner in re.split("[:-]", word, maxsplit=1)]
        columns, rows = sorted(map(column_of, corners)), sorted(map(row_of, corners))
        vertices += [
            vertex_of(point_at(column, row))
            for column in range(columns[0], columns[-1] + 1)
            for row in range(rows[0], rows[-1] + 1)
        ]
    return vertices


def _score(
    solver: Solver, board: Board, ko: str | None, effort: Effort, output: str | None
) -> Report:
    ko = "positional" if ko is None else ko
    seconds = _SCORE_SECONDS if (effort.seconds, effort.nodes) == (None, None) else effort.seconds
    solution, record = solver.solve(board, ko=ko, seconds=seconds, nodes=effort.nodes), None
    if output and solution.value is not None:
        record = solver.proof(board, solution.value, ko=ko, seconds=seconds)
    if output and record:
        storage.write_atomically(output, record.encode())
    elif output:
        warn(f"{output} is not written: there was no time for a whole proof")
    written = output if record else None
    data = dataclasses.asdict(solution) | {"ko": ko, "to_move": board.to_move.letter}
    return Report(data | {"file": written}, lambda: _display_score(board, solution, ko, written))


def _display_score(
    board: Board, solution: Solution, ko: str, output: str | None
) -> Iterator[RenderableType]:
    turn = "after two passes" if board.is_over() else f"{board.to_move} to move"
    yield f"{board.width}x{board.height}, {turn}, {ko} rule, no komi."
    yield ""
    yield _diagram(board, solution.line or [solution.move])
    yield ""
    if solution.proven:
        yield f"Proven in {counted(solution.nodes, 'node')}: {_lead(solution.low)}."
    else:
        yield f"Not proven in {counted(solution.nodes, 'node')}."
        yield f"Black's lead is from {solution.low} to {solution.high}."
        yield f"The search's guess is {solution.estimate}, by {solution.move}."
        if board.state.stone_count > board.state.move_count:
            yield "If this is a problem of life and death, give --goal kill or --goal live."
    if solution.best_moves:
        yield f"Best moves: {' '.join(solution.best_moves)}"
    if solution.undecided:
        yield f"Perhaps as good: {' '.join(solution.undecided)}"
    if solution.line:
        yield f"Main line: {' '.join(solution.line)}"
    if output:
        yield f"Wrote the proof to {printable(output)}."


def _display_problem(
    board: Board, solution: ProblemSolution, output: str | None
) -> Iterator[RenderableType]:
    owner, mover = board[solution.target], board.to_move
    yield f"{mover} ({' XO'[mover]}) to {solution.goal}. At stake is {owner}'s {solution.target}."
    yield ""
    yield _diagram(board, solution.line, solution.region)
    yield ""
    result = f"after {solution.move}, {owner} {_FATES[solution.outcome]}"
    if solution.proven:
        yield f"Proven in {counted(solution.nodes, 'node')}: {result}."
        yield f"That takes the points marked , to be {owner and owner.opponent}'s living stones."
    else:
        yield f"Not proven in {counted(solution.nodes, 'node')}. The guess is that {result}."
    yield f"Main line: {' '.join(solution.line)}"
    if len(solution.best_moves) > 1:
        yield f"As good: {' '.join(solution.best_moves[1:])}"
    if "pass" in solution.best_moves:
        yield "The group is settled. If another is meant, give --target, or a wider --region."
    if solution.refutations:
        rows = [
            (each.line[0], _FATES[each.outcome], " ".join(each.line[1:]))
            for each in solution.refutations
        ]
        yield ""
        yield table(["Instead", str(owner), "After"], rows)
    if output:
        yield f"Wrote {printable(output)}."


def _diagram(board: Board, line: Sequence[str], region: Sequence[str] = ()) -> str:
    """With the line's first moves numbered. Only the part around a region is shown."""
    marks = {
        each: "," for each in board.vertices() if region and each not in region and not board[each]
    }
    for number, vertex in reversed(list(zip(_NUMBERS, line, strict=False))):
        if vertex != "pass" and not board[vertex]:
            marks[vertex] = number
    header, *rows = board.diagram(marks).splitlines()
    points = (
        [point_of(board, each) for each in {*region, *line} - {"pass"}]
        if region
        else all_points(board)
    )
    left, right = max(min(map(column_of, points)) - 2, 0), max(map(column_of, points)) + 3
    low, high = max(min(map(row_of, points)) - 2, 0), max(map(row_of, points)) + 3
    shown = [header, *rows[::-1][low:high][::-1]]
    return "\n".join(row[:3] + row[3 + 2 * left : 2 + 2 * right] for row in shown)


def _lead(value: int) -> str:
    leader = Colour.BLACK if value > 0 else Colour.WHITE
    return f"{leader} wins by {abs(value)}" if value else "it is a draw"
