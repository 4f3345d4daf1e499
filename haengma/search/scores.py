"""Scores, as the search compares them: whole hundredths of a point, for the player to move.

    -INFINITY < proven losses < -PROVEN < estimates < PROVEN < proven wins < INFINITY

Within each range a larger lead is a larger score.
"""

from haengma.kernels import formula

POINT = 100
PROVEN = 10_000_000
INFINITY = 2 * PROVEN + 1


@formula
def score_of(lead: float) -> int:
    """The mover's lead, after komi, as an estimate. A broken evaluator's NaN counts as 0."""
    return 0 if lead != lead else round(min(max(POINT * lead, 1 - PROVEN), PROVEN - 1))


@formula
def as_proven(score: int) -> int:
    """The score of a finished game, moved to the range of proofs. A draw stays at 0."""
    if score == 0:
        return 0
    return score + PROVEN if score > 0 else score - PROVEN


@formula
def is_proven(score: int) -> bool:
    """Whether a score is a proven win or loss."""
    return abs(score) > PROVEN


def lead_of(score: int) -> float:
    """The points that a score stands for."""
    return (abs(score) % PROVEN) / POINT * (1 if score >= 0 else -1)
