"""What ordering, the table and pruning each save, over fixed 9x9 positions at a fixed depth.

    python benchmarks/nodes.py ARCHIVE [DEPTH [POSITIONS]]

The last line is the player's own search, on the same positions at its own fixed depth. The counts
repeat exactly, so they show whether a change altered a search. With DEPTH 0, that line is all.
"""

import sys

from haengma.policy import MoveEvaluator
from haengma.records import Selection, read_games
from haengma.rules import Board
from haengma.search import Limits, Searcher, Techniques
from haengma.value.value_choice import ValueChoice

PLAYERS_DEPTH = 7
SETTINGS = {
    "board order": Techniques.textbook(ordering=False, table=False, pruning=False),
    "gamma order": Techniques.textbook(table=False, pruning=False),
    "board order, table": Techniques.textbook(ordering=False, pruning=False),
    "gamma order, table": Techniques.textbook(pruning=False),
    "gamma order, pruning": Techniques.textbook(table=False),
    "gamma order, table, pruning": Techniques.textbook(),
}


def fixed_positions(archive: str, positions: int = 40) -> list[Board]:
    """One position from each game, spread over moves 5 to 44."""
    games = Selection(size=(9, 9), limit=positions).apply(read_games(archive))
    return [
        game.board(min(5 + 40 * index // positions, game.move_count))
        for index, game in enumerate(games)
    ]


def players_cost(boards: list[Board], **changes: object) -> tuple[int, int]:
    """The nodes and the evaluations of the player's search, with any changes to its techniques."""
    value, model = ValueChoice("network").for_size(9, 9)
    searcher = Searcher(model, Techniques.player(**changes), value=value)
    results = [searcher.search(board, Limits(depth=PLAYERS_DEPTH)) for board in boards]
    return sum(each.nodes for each in results), sum(each.evaluations for each in results)


def compare_textbook_searches(boards: list[Board], depth: int) -> None:
    """Print a Markdown table."""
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


def main(archive: str, depth: int = 4, positions: int = 40) -> None:
    """Print the table, and the player's totals."""
    boards = fixed_positions(archive, positions)
    if depth:
        compare_textbook_searches(boards, depth)
    print("The player: {:,} nodes, {:,} evaluations".format(*players_cost(boards)))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
