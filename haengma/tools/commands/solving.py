"""The command that proves things."""

from typing import Annotated

from haengma.tools.options import Effort, Json, Question, option, with_groups


@with_groups
def solve(
    question: Question,
    effort: Effort,
    output: Annotated[
        str | None,
        option("A new SGF file for the proof, or the variations.", "FILE", "-o", "--output"),
    ] = None,
    json: Json = False,
) -> None:
    """Prove the score of a small board, or solve a life-and-death problem."""
    from haengma.tools.solve import solve_question

    solve_question(question, effort, output).show(json)


COMMANDS = (solve,)
