"""What the solver found, as `solve` shows it."""

from haengma.rules import Board, Colour
from haengma.solver import ProblemSolution, Solution
from haengma.solver.solution import FATE_WORDS, assumption_of
from haengma.study.board.problem_diagram import line_diagram
from haengma.text import counted, printable
from haengma.tools.display.console import Display, table, wrote


def score_display(board: Board, solution: Solution, ko: str, output: str | None) -> Display:
    """A small board's score, and a best line."""
    turn = "after two passes" if board.is_over() else f"{board.to_move} to move"
    yield f"{board.width}x{board.height}, {turn}, {ko} rule, no komi."
    yield f"\n{line_diagram(board, solution.line or [solution.move])}\n"
    if solution.proven:
        yield f"Proven in {counted(solution.nodes, 'node')}: {_lead(solution.low)}."
    else:
        yield f"Not proven in {counted(solution.nodes, 'node')}."
        yield f"Black's lead is from {solution.low} to {solution.high}."
        yield f"The search's guess is {solution.estimate}, starting with {solution.move}."
        if board.state.stone_count > board.state.move_count:
            yield "If this is a problem of life and death, give --goal kill or --goal live."
    if solution.best_moves:
        yield f"Best moves: {' '.join(solution.best_moves)}"
    if solution.undecided:
        yield f"Not checked, and perhaps as good: {' '.join(solution.undecided)}"
    if solution.line:
        yield f"Main line: {' '.join(solution.line)}"
    if output:
        yield f"Wrote the proof to {printable(output)}."


def problem_display(board: Board, solution: ProblemSolution, output: str | None) -> Display:
    """A problem's outcome, and its lines."""
    owner, mover = board[solution.target], board.to_move
    yield f"{solution.question.text}. {mover} is {' XO'[mover]}."
    yield f"\n{line_diagram(board, solution.line, solution.region, solution.holds_in_region)}\n"
    start = f"whatever {mover} plays" if solution.is_hopeless else f"after {solution.move}"
    result = f"{start}, {owner} {FATE_WORDS[solution.outcome]}"
    nodes = counted(solution.nodes, "node")
    if solution.proven:
        yield f"Proven in {nodes}: {result}."
        yield assumption_of(solution, board)
    elif solution.holds_in_region:
        yield f"Not proven on the whole board in {nodes}."
        wall = f"{owner and owner.opponent}'s living stones"
        yield f"If the points marked , were {wall}, then {result}."
    else:
        yield f"Not proven in {nodes}. The guess is that {result}."
    yield f"Main line: {' '.join(solution.line)}"
    if len(solution.best_moves) > 1 and not solution.is_hopeless:
        yield f"As good: {' '.join(solution.best_moves[1:])}"
    if "pass" in solution.best_moves and not solution.is_hopeless:
        yield f"It ends the same if {mover} passes."
    if solution.refutations:
        rows = [
            (each.line[0], FATE_WORDS[each.outcome], " ".join(each.line[1:]))
            for each in solution.refutations
        ]
        yield ""
        yield table(["Instead", str(owner), "After"], rows)
    if others := solution.questions[1:]:
        choices = [(each.text, f"--target {','.join(each.targets)}") for each in others]
        yield ""
        yield table(["Another question", "To ask it"], choices)
    if output:
        yield wrote(output)


def _lead(value: int) -> str:
    leader = Colour.BLACK if value > 0 else Colour.WHITE
    return f"{leader} wins by {abs(value)}" if value else "it is a draw"
