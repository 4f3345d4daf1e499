"""What each technique of the player's search is worth, on 9x9: each is switched, one at a time.

    python benchmarks/techniques.py ARCHIVE FOLDER [GAMES [EVALUATIONS [POSITIONS]]]

The cost is in evaluations at a fixed depth, over the positions of `nodes.py`. The worth is the
score against the unchanged player, at as many evaluations a move. The matches resume from FOLDER.
"""

import sys
from pathlib import Path

from nodes import fixed_positions, players_cost

from haengma.arena.matches import Match
from haengma.arena.results import summary_of
from haengma.parallel import Workers
from haengma.search import Techniques

SWITCHES = ["evaluation_cache", "policy_head", "re_search", "null_windows", "aspiration"]
SWITCHES += ["killers", "history", "quiescence", "symmetry", "mixing", "keep_evaluations"]
CHANGES: list[dict[str, object]] = [
    {"fractional": False, "max_moves": 4},  # whole moves call for harder pruning
    {"feedback": 0},
    {"cutoff_margin": 0},
    {"prior_penalty": 0},
    {"win_share": 0},
    {"risk_aversion": 0},
    *({name: not getattr(Techniques.player(), name)} for name in SWITCHES),
]


def main(
    archive: str, folder: str, games: int = 100, evaluations: int = 150, positions: int = 20
) -> None:
    """Print a Markdown table."""
    boards = fixed_positions(archive, positions)
    usual_cost = players_cost(boards)[1]
    engine = [sys.executable, "-m", "haengma", "gtp", "--evaluations", str(evaluations)]
    print("| Change | Evaluations | Wins | Elo, with its 95% interval |\n|---|--:|--:|--:|")
    for changes in CHANGES:
        text = ",".join(f"{name}={setting}" for name, setting in changes.items())
        text = text.replace("True", "on").replace("False", "off")
        match = Match(([*engine, "--techniques", text], engine))
        result = summary_of(match.play(games, Workers(), Path(folder) / text), None)
        elo, low, high = (f"{each or 0:+.0f}" for each in (result["elo"], *result["elo_interval"]))
        cost = players_cost(boards, **changes)[1] / usual_cost
        print(f"| `{text}` | {cost:.0%} | {result['wins']} | {elo} ({low} to {high}) |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
