"""Move probabilities from an exported table of 3x3 weights, with nothing but Python.

    haengma export --format cmput455 --size 9 -o weights.txt
    python examples/use_weights.py weights.txt ...../..XO./...X./...../.....

The board is given row by row from the top, with Black (X) to move. All empty points count.
"""

import sys
from pathlib import Path

DIGITS = {".": 0, "X": 1, "O": 2, "#": 3}
NEIGHBOURS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def probabilities(weights: list[float], rows: list[str]) -> dict[str, float]:
    """By vertex. A move's probability is its weight over the sum of all."""
    cells = {(y, x): symbol for y, row in enumerate(rows) for x, symbol in enumerate(row)}
    strengths = {}
    for (y, x), symbol in cells.items():
        if symbol == ".":
            around = [cells.get((y + down, x + across), "#") for down, across in NEIGHBOURS]
            address = sum(DIGITS[each] * 4**place for place, each in enumerate(around))
            strengths[f"{'ABCDEFGHJKLMNOPQRSTUVWXYZ'[x]}{len(rows) - y}"] = weights[address]
    return {vertex: strength / sum(strengths.values()) for vertex, strength in strengths.items()}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    table = [float(line.split()[1]) for line in Path(sys.argv[1]).read_text().splitlines()]
    for move, chance in probabilities(table, sys.argv[2].split("/")).items():
        print(move, f"{chance:.6f}")
