"""What the kernels of one search work with. A position's *ply* is its distance from the root."""

from typing import NamedTuple

import numpy as np

from haengma.features.context import MAX_CANDIDATES
from haengma.kernels import Array, Record, field
from haengma.policy.model.rater import Rater
from haengma.rules.grid import POINTS
from haengma.rules.scoring import Count
from haengma.search.move_filter import MoveFilter
from haengma.search.recorder import Recorder
from haengma.search.settings import Techniques
from haengma.search.technique_records import record_like
from haengma.value.leaf import LeafEvaluator

PLY = 100  # the unit of depth is a hundredth of a move, or of `-log p`
MAX_PLY = 250  # a proof on a tiny board can be this long
SAMPLED_LINES = 16


class ScoredMove(Record):
    """A move to search. Its `cost` is `-log p`, in hundredths."""

    move: int = field(np.uint16)
    cost: int = field(np.int16)
    is_tactical: bool = field(np.bool_)


class Node(Record):
    """A position on the path from the root."""

    score: int = field(np.int64)  # the mover's, without looking ahead
    last_score: int = field(np.int64)  # by the last search of it, or else the same
    subtree: int = field(np.int64)  # how many positions that rests on
    deepest: int = field(np.int64)  # the greatest depth to which it has been searched
    count: int = field(np.int64)
    moves: Array = field(ScoredMove, MAX_CANDIDATES)
    costs: Array = field(np.int16, POINTS)  # by move: the depth that it uses up
    sizes: Array = field(np.int32, POINTS)  # by move: the size of the position after it, or 0
    scores: Array = field(np.int32, POINTS)  # by move: its last score, or a guess if it has none
    pruned: int = field(np.int64)  # how many more moves forward pruning has left out
    killer: int = field(np.int64)  # the last move that refuted a position at this ply
    pv: Array = field(np.uint16, MAX_PLY)  # the principal variation: the best play from here
    pv_length: int = field(np.int64)


class Search(Record):
    """The rules, the limits, and everything that changes as the search goes on."""

    techniques: Techniques = field(record_like(Techniques.textbook()))
    can_prove: bool = field(np.bool_)
    is_hopeless: bool = field(np.bool_)  # whether the root's mover seems to have lost
    ko_rule: int = field(np.int64)
    komi: float = field(np.float64)
    root: int = field(np.int64)  # its number of moves
    # By point: the move that is searched in its place at the root, or NO_POINT if none is.
    representative: Array = field(np.uint16, POINTS)

    # By colour and point: the number of plies from the root in which that move is not played.
    avoided: Array = field(np.int32, 3, POINTS)
    avoided_plies: int = field(np.int64)  # the most of those

    nodes: int = field(np.int64)
    max_nodes: int = field(np.int64)
    evaluations: int = field(np.int64)
    max_evaluations: int = field(np.int64)
    must_stop: bool = field(np.bool_)  # another thread may set this
    has_met_horizon: bool = field(np.bool_)
    repetitions: int = field(np.int64)  # how many moves superko has forbidden

    # Changing a salt makes every key new, which is quicker than clearing a table.
    table_salt: int = field(np.int64)
    cache_salt: int = field(np.int64)

    stack: Array = field(Node, MAX_PLY + 1)
    line: Array = field(np.uint16, MAX_PLY)  # the best play, by the iterations so far
    history: Array = field(np.int64, 3, POINTS)  # by colour and move: the history heuristic
    # A fair sample of the evaluated positions: each one's number of moves from the root, and those.
    sampled_lines: Array = field(np.uint16, SAMPLED_LINES, 1 + MAX_PLY)

    move_filter: MoveFilter = field(MoveFilter)
    count: Count = field(Count)
    strengths: Array = field(np.float64, MAX_CANDIDATES)
    by_point: Array = field(np.float64, POINTS)


class SearchMemory(NamedTuple):
    """Each thread has its own evaluators and recorder. The four arrays are shared."""

    rater: Rater
    leaf: LeafEvaluator
    table: Array
    opinions: Array
    cache: Array
    busy_moves: Array  # marks of those that threads are searching
    recorder: Recorder
