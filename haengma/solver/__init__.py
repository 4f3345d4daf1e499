"""Proofs: the scores of small boards, and life and death."""

from haengma.solver.proof_settings import ProofTechniques
from haengma.solver.solution import Alternative, ProblemSolution, Solution
from haengma.solver.solver import Solver

__all__ = ["Alternative", "ProblemSolution", "ProofTechniques", "Solution", "Solver"]
