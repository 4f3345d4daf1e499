"""Proofs: the scores of small boards, and life and death."""

from typing import TYPE_CHECKING

from haengma.lazy_imports import lazy_exports
from haengma.solver.proof_settings import ProofTechniques

if TYPE_CHECKING:
    from haengma.solver.solution import Alternative, Judgement, ProblemSolution, Question, Solution
    from haengma.solver.solver import Solver

__all__ = [
    "Alternative",
    "Judgement",
    "ProblemSolution",
    "ProofTechniques",
    "Question",
    "Solution",
    "Solver",
]

# A command's help quotes the settings, and must not wait for the solver.
__getattr__ = lazy_exports(
    __name__,
    Solver="haengma.solver.solver",
    **dict.fromkeys(
        ("Alternative", "Judgement", "ProblemSolution", "Question", "Solution"),
        "haengma.solver.solution",
    ),
)
