"""What ordering, the table and pruning each save, over fixed 9x9 positions at a fixed depth.

    python benchmarks/nodes.py ARCHIVE [DEPTH]

The counts do not depend on the machine, so they also show whether a change altered the search.
"""

import sys
import time

from haengma.evaluation import MoveEvaluator
from haengma.records import Selection, read_games
from haengma.search import Limits, Searcher, Techniques

POSITIONS = 40
SETTINGS = {
    "board order": Techniques(ordering=False, table=False, pruning=False),
    "gamma order": Techniques(table=False, pruning=False),
    "board order, table": Techniques(ordering=False, pruning=False),
    "gamma order, table": Techniques(pruning=False),
    "gamma order, pruning": Techniques(table=False),
    "gamma order, table, pruning": Techniques(),
}


def main(archive: str, depth: int) -> None:
    """One position from each game, from move 5 to move 44. Prints a Markdown table."""
    games = Selection(size=(9, 9), limit=POSITIONS).apply(read_games(archive))
    boards = [game.board(min(move, game.move_count)) for move, game in enumerate(games, 5)]
    model, plain = MoveEvaluator.load(size=9), None
    print("| Search | Nodes | Share | Same value | Seconds |\n|---|--:|--:|--:|--:|")
    for name, techniques in SETTINGS.items():
        searcher, start = Searcher(model, techniques), time.perf_counter()
        results = [searcher.search(board, Limits(depth=depth)) for board in boards]
        seconds, plain = time.perf_counter() - start, plain or results
        nodes = sum(result.nodes for result in results)
        share = nodes / sum(result.nodes for result in plain)
        same = sum(one.score == other.score for one, other in zip(results, plain, strict=True))
        print(f"| {name} | {nodes:,} | {share:.2%} | {same} of {len(boards)} | {seconds:.1f} |")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 4)
