"""What the gammas are worth to the search, on 9x9: the player against itself with flat gammas.

    python benchmarks/gammas.py FOLDER [GAMES [EVALUATIONS]]

Flat gammas are all 1, so every move is as likely as any other. Both sides keep the value network,
the move filter and the rules for passing. Neither has the policy head, which was fitted as a
correction to the real gammas. The matches resume from FOLDER.

The player's usual settings would make a straw man of the flat side, so it gets the full-width
search that suits a program with no knowledge of moves:

- `pruning` is off. Among equals, it would keep the first 14 points of the board.
- `fractional` is off. Every move would cost some four units of depth, and the iterations in
  between would spend their evaluations on the same tree again.
- `prior_penalty` is 0, as no move is less likely than another.
- `killers` and `history` are on, and order its moves together with the table.
"""

import sys
from pathlib import Path

import numpy as np

from haengma.arena import Match, summary_of
from haengma.parallel import Workers
from haengma.policy import MoveEvaluator
from haengma.policy.rater import Model

PLAYER = "policy_head=off"
FULL_WIDTH = f"{PLAYER},pruning=off,fractional=off,prior_penalty=0,killers=on,history=on"
ODDS = 10


def write_flat_model(path: Path) -> None:
    """A model whose gammas are all 1. Its features then make no difference, so it has few."""
    real = MoveEvaluator.load("playout", 9)
    flat = Model(real.model.extractor, np.ones_like(real.model.gammas))
    MoveEvaluator(flat, real.evidence, real.metadata).save(path)


def engine(techniques: str, evaluations: int, *more: str) -> list[str]:
    """The command that starts a player."""
    options = ["--techniques", techniques, "--evaluations", str(evaluations), *more]
    return [sys.executable, "-m", "haengma", "gtp", *options]


def main(folder: Path, games: int = 40, evaluations: int = 500) -> None:
    """Print a Markdown table. The flat side always has all the `evaluations` for a move."""
    folder.mkdir(parents=True, exist_ok=True)
    write_flat_model(folder / "flat.hgm")
    flat = engine(FULL_WIDTH, evaluations, "--model", str(folder / "flat.hgm"))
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
