"""What ordering, the table and pruning each save, over fixed 9x9 positions at a fixed depth.

    python benchmarks/nodes.py ARCHIVE [DEPTH [POSITIONS]]

The counts do not depend on the machine, so they also show whether a change altered the search.
"""

import sys

from haengma.evaluation import MoveEvaluator
from haengma.records import Selection, read_games
from haengma.search import Limits, Searcher, Techniques

SETTINGS = {
    "board order": Techniques(ordering=False, table=False, pruning=False),
    "gamma order": Techniques(table=False, pruning=False),
    "board order, table": Techniques(ordering=False, pruning=False),
    "gamma order, table": Techniques(pruning=False),
    "gamma order, pruning": Techniques(table=False),
    "gamma order, table, pruning": Techniques(),
}


def main(archive: str, depth: int = 4, positions: int = 40) -> None:
    """One position from each game, spread over moves 5 to 44. Prints a Markdown table."""
    games = Selection(size=(9, 9), limit=positions).apply(read_games(archive))
    boards = [
        game.board(min(5 + 40 * index // positions, game.move_count))
        for index, game in enumerate(games)
    ]
    model, plain = MoveEvaluator.load("coulom", 9), None
    print("| Search | Nodes | Share | Same value |\n|---|--:|--:|--:|")
    for name, techniques in SETTINGS.items():
        searcher = Searcher(model, techniques)
        results = [searcher.search(board, Limits(depth=depth)) for board in boards]
        plain = plain or results
        nodes = sum(result.nodes for result in results)
        share = nodes / sum(result.nodes for result in plain)
        same = sum(one.score == other.score for one, other in zip(results, plain, strict=True))
        print(f"| {name} | {nodes:,} | {share:.2%} | {same} of {len(boards)} |")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
