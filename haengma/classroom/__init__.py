"""The textbook's searches in plain Python, and the games and puzzles to try them on."""

from haengma.classroom.counting import StateCounts, count_states
from haengma.classroom.evaluators import by_rollouts, by_value, one_ply
from haengma.classroom.game import GameState
from haengma.classroom.go import Go, gamma_weights, go_estimate
from haengma.classroom.heuristics import HeuristicCheck, check_heuristic, heuristic_called
from haengma.classroom.paths import Solution, a_star, ida_star
from haengma.classroom.positions import count_go_positions
from haengma.classroom.puzzle import Puzzle
from haengma.classroom.puzzle_solver import solve_puzzle
from haengma.classroom.search import alphabeta, boolean_negamax, iterative_deepening, minimax
from haengma.classroom.tictactoe import TicTacToe
from haengma.classroom.tree import Node
from haengma.classroom.uniform import UniformTree
from haengma.classroom.walk import Result

__all__ = [
    "GameState",
    "Go",
    "HeuristicCheck",
    "Node",
    "Puzzle",
    "Result",
    "Solution",
    "StateCounts",
    "TicTacToe",
    "UniformTree",
    "a_star",
    "alphabeta",
    "boolean_negamax",
    "by_rollouts",
    "by_value",
    "check_heuristic",
    "count_go_positions",
    "count_states",
    "gamma_weights",
    "go_estimate",
    "heuristic_called",
    "ida_star",
    "iterative_deepening",
    "minimax",
    "one_ply",
    "solve_puzzle",
]
