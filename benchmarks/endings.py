"""How often the judgement of dead stones gives the result that a record states.

    python benchmarks/endings.py ARCHIVE [GAMES]

Only games that were counted are used. Records seldom name their rules, so either scoring may match.
"""

import itertools
import re
import sys

from haengma.player import final_status
from haengma.player.status import SCORINGS
from haengma.records import Game, read_games


def stated_lead(game: Game) -> float | None:
    """Black's, if the record gives a number."""
    match = re.fullmatch(r"([BW])\+([0-9]+(\.[0-9]+)?)", game.result or "")
    return match and float(match[2]) * (1 if match[1] == "B" else -1)


def main(archive: str, most: int = 1000) -> None:
    """Print the shares of the games that are judged exactly, nearly, and with the right winner."""
    counted = (game for game in read_games(archive) if stated_lead(game) and not game.setup)
    errors, winners = [], 0
    for game in itertools.islice(counted, most):
        stated = stated_lead(game) or 0
        leads = [final_status(game.board(), scoring).score for scoring in SCORINGS]
        nearest = min(leads, key=lambda lead: abs(lead - stated))
        errors.append(abs(nearest - stated))
        winners += nearest * stated > 0
    exact, near = (sum(error <= most for error in errors) / len(errors) for most in (0, 2))
    print(f"{len(errors)} games: {exact:.1%} exact, {near:.1%} within 2 points,", end=" ")
    print(f"{sum(error > 10 for error in errors) / len(errors):.1%} over 10 off,", end=" ")
    print(f"{winners / len(errors):.1%} with the right winner")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
