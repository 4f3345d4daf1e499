"""What the kernels of a proof work with, beside the memory of the player's search.

A proof answers one question: can Black lead by at least some *threshold*, by area?
"""

import numpy as np

from haengma.kernels import Array, Record, field
from haengma.rules.benson import Safety
from haengma.rules.grid import POINTS, SYMMETRIES
from haengma.rules.scoring import Count
from haengma.rules.state import MAX_LOOKAHEAD, MAX_MOVES
from haengma.search.technique_records import record_like
from haengma.solver.proof_settings import ProofTechniques
from haengma.solver.score.decomposition import LocalSearch
from haengma.solver.score.miai import SafeArea

# A *result* is for the player to move. WON and LOST are proven, and the others are guesses.
LOST, UNLIKELY, UNKNOWN, LIKELY, WON = range(-2, 3)


class Footprint(Record):
    """What all the positions of a proof have in common. See `graph_history.py`."""

    stones: int = field(np.int64)  # some of the winner's, as bits
    height: int = field(np.int64)  # at least


class Step(Record):
    """A position of the game so far, or on the path from there."""

    stones: Array = field(np.int64, 3)  # by colour, as bits
    height: int = field(np.int64)  # the stones of the side that has more
    symmetries: int = field(np.int64)  # bits for those that no position so far has broken
    pass_ends: bool = field(np.bool_)  # whether a pass would end the game
    passes: int = field(np.int64)  # Black's so far, less White's
    cycle: int = field(np.int64)  # the position that this one repeats, or -1

    # What a search from here has found.
    move: int = field(np.int64)
    work: int = field(np.int64)  # that a recalled proof took
    footprint: Footprint = field(Footprint)

    # The move that last won at once at this ply, and how many more times it may fail.
    quick_killer: int = field(np.int64)
    tries_left: int = field(np.int64)


class Proof(Record):
    """The question, the rules, and the path. `steps` are by the number of moves played."""

    techniques: ProofTechniques = field(record_like(ProofTechniques()))
    threshold: int = field(np.int64)
    ko_rule: int = field(np.int64)  # what counts as a repetition
    cycles_end: bool = field(np.bool_)  # a repetition is legal, and ends the game
    salt: int = field(np.int64)  # of the keys; each position under proof has its own
    searches: int = field(np.int64)  # counts the searches; a guess is trusted only in its own
    top: int = field(np.int64)  # the step at which a move is wanted, and not only a result

    bits: Array = field(np.int64, POINTS)  # one for each point, shared if need be
    images: Array = field(np.uint16, SYMMETRIES, POINTS)
    steps: Array = field(Step, MAX_MOVES + MAX_LOOKAHEAD)

    is_listed: Array = field(np.uint8, POINTS)
    safety: Safety = field(Safety)
    safe_area: SafeArea = field(SafeArea)
    count: Count = field(Count)
    local: LocalSearch = field(LocalSearch)
