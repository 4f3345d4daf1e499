"""What the gammas are worth to the search, on 9x9: the player against itself with flat gammas.

    python benchmarks/gammas.py FOLDER [GAMES [EVALUATIONS]]

Flat gammas are all 1, so every move is as likely as any other. Both sides keep the value network,
the move filter and the rules for passing. Neither has the policy head, which was fitted as a
correction to the real gammas, nor that by ownership. The matches resume from FOLDER.

The flat side gets the full-width search that suits it. In the last row the other side has that too.
"""

import sys
from pathlib import Path

from haengma.arena import Match, summary_of
from haengma.parallel import Workers

PLAYER = "policy_head=off,ownership=off"
FULL_WIDTH = (
    f"{PLAYER},pruning=off,fractional=off,feedback=0,mixing=off,prior_penalty=0"
    ",cutoff_margin=0,killers=on,history=on"
)
ODDS = 10


def engine(techniques: str, evaluations: int, *more: str) -> list[str]:
    """The command that starts a player."""
    options = ["--techniques", techniques, "--evaluations", str(evaluations), *more]
    return [sys.executable, "-m", "haengma", "gtp", *options]


def main(folder: Path, games: int = 40, evaluations: int = 500) -> None:
    """Print a Markdown table. The flat side always has all the `evaluations` for a move."""
    flat = engine(PLAYER, evaluations, "--model", "flat")
    rows = [
        ("order, prune and set the depth", PLAYER, evaluations),
        ("order, prune and set the depth", PLAYER, max(evaluations // ODDS, 1)),
        ("only order the flat side's search", FULL_WIDTH, evaluations),
    ]
    print("| The real gammas | Evaluations a move | Wins | 95% interval |\n|---|--:|--:|--:|")
    for number, (use, techniques, allowed) in enumerate(rows, 1):
        match = Match((engine(techniques, allowed), flat))
        result = summary_of(match.play(games, Workers(), folder / f"match-{number}"))
        wins = f"{result['wins']} of {games}"
        interval = "{:.0%} to {:.0%}".format(*result["interval"])
        print(f"| {use} | {allowed} against {evaluations} | {wins} | {interval} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
