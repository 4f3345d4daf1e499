"""Move probabilities from the CSV of a model that has only patterns, with nothing but Python.

    haengma export shapes.hgm --format csv -o shapes.csv
    python examples/use_csv.py shapes.csv ...../..XO./...X./...../.....

The board is given row by row from the top, with X to move. All empty points count as legal.
"""

import csv
import itertools
import sys
from collections import defaultdict
from pathlib import Path

Cells = dict[tuple[int, int], str]
# By radius and by the places of a diagram's cells: the gamma for each filling of those places.
Patterns = dict[tuple[int, tuple[tuple[int, int], ...]], dict[str, float]]


def cells_of(diagram: str) -> Cells:
    """By row and column. What is outside a pattern is left out."""
    rows = enumerate(diagram.split("/"))
    return {(y, x): symbol for y, row in rows for x, symbol in enumerate(row) if symbol != "?"}


def read_patterns(path: str) -> tuple[Patterns, float]:
    """Each pattern in its eight orientations, and the gamma of a move that makes none."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    if others := {row["group"] for row in rows} - {"pattern"}:
        sys.exit(f"This reader knows only patterns, and not {', '.join(sorted(others))}.")
    patterns: Patterns = defaultdict(dict)
    for row in (row for row in rows if row["diagram"]):
        cells = cells_of(row["diagram"])
        top, left = next(place for place, symbol in cells.items() if symbol == "*")
        for down, across, order in itertools.product((1, -1), repeat=3):
            turned = sorted(
                ((down * (y - top), across * (x - left))[::order], symbol.replace("*", "."))
                for (y, x), symbol in cells.items()
            )
            places, symbols = zip(*turned, strict=True)
            patterns[int(row["radius"]), places]["".join(symbols)] = float(row["gamma"])
    return patterns, next(float(row["gamma"]) for row in rows if row["level"] == "unknown")


def probabilities(patterns: Patterns, unknown: float, diagram: str) -> dict[str, float]:
    """By vertex. A move has the gamma of its largest pattern, and the pass has the strength 1."""
    board, height, strengths = cells_of(diagram), diagram.count("/") + 1, {"pass": 1.0}
    largest_first = sorted(patterns.items(), reverse=True)
    for y, x in (place for place, symbol in board.items() if symbol == "."):
        found = (
            gammas.get("".join(board.get((y + down, x + across), "#") for down, across in places))
            for (_, places), gammas in largest_first
        )
        vertex = f"{'ABCDEFGHJKLMNOPQRSTUVWXYZ'[x]}{height - y}"
        strengths[vertex] = next(filter(None, found), unknown)
    return {vertex: strength / sum(strengths.values()) for vertex, strength in strengths.items()}


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    model = read_patterns(sys.argv[1])
    for position in sys.argv[2:]:
        print(*(f"{move}={chance:.9g}" for move, chance in probabilities(*model, position).items()))
