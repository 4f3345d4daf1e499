"""The positions of a Go board, and how many are legal: those in which every block has a liberty.

Trying all 3^n is hopeless beyond 4x4. So the board is filled point by point, and partial boards
are merged if they agree on their *border*, the last point of each column, since nothing behind it
can matter to the rest (Tromp and Farnebäck).
"""

import itertools
from collections import Counter

from haengma.classroom.cells import neighbours_of, symmetries
from haengma.errors import HaengmaError
from haengma.rules.grid import BLACK, EDGE, EMPTY, WHITE, require_size

MAX_SHORT_SIDE = 5  # to count legal positions
MAX_SYMMETRIC_AREA = 20  # to do so up to symmetry

# For each column: a colour, and a number for its block if that still needs a liberty, else 0.
Border = tuple[tuple[int, int], ...]


def count_go_positions(
    width: int, height: int, *, legal: bool = True, symmetry: bool = False
) -> list[int]:
    """How many positions have 0 stones, 1 stone, and so on. Whose turn it is does not count.

    With `symmetry`, turned positions are one. By Burnside's lemma, their number is the mean, over
    all the turns, of the positions that a turn leaves as they are.
    """
    require_size(width, height)
    if legal and min(width, height) > MAX_SHORT_SIDE:
        raise HaengmaError(f"legal positions are counted if a side is at most {MAX_SHORT_SIDE}")
    if legal and symmetry and width * height > MAX_SYMMETRIC_AREA:
        raise HaengmaError(
            f"legal positions up to symmetry are counted on at most {MAX_SYMMETRIC_AREA} points"
        )
    turns = symmetries(width, height)[: None if symmetry else 1]
    if legal:
        counts = [_count_legal(min(width, height), max(width, height))]
        counts += [_count_legal_and_symmetric(width, _orbits(turn)) for turn in turns[1:]]
    else:
        counts = [_count_colourings(_orbits(turn)) for turn in turns]
    total = sum(counts, Counter[int]())
    return [total[stones] // len(turns) for stones in range(max(total) + 1)]


def _count_legal(width: int, height: int) -> Counter[int]:
    """By number of stones."""
    ways: dict[Border, Counter[int]] = {((EDGE, 0),) * width: Counter({0: 1})}
    for _, column in itertools.product(range(height), range(width)):
        earlier, ways = ways, {}
        for (border, counts), colour in itertools.product(earlier.items(), (EMPTY, BLACK, WHITE)):
            if after := _extended(border, column, colour):
                more = {stones + (colour != EMPTY): count for stones, count in counts.items()}
                ways.setdefault(after, Counter()).update(more)
    finished = (counts for border, counts in ways.items() if not any(need for _, need in border))
    return sum(finished, Counter[int]())


def _extended(border: Border, column: int, colour: int) -> Border | None:
    """The border with one more point, or None if that shuts in a block without a liberty."""
    neighbours = border[max(column - 1, 0) : column + 1]  # to the left, and above
    touched = {need for other, need in neighbours if need and colour in (EMPTY, other)}
    is_free = colour == EMPTY or any(each in ((EMPTY, 0), (colour, 0)) for each in neighbours)
    new = 0 if is_free else len(border) + 1
    points = [(other, new if need in touched else need) for other, need in border]
    _, covered = points[column]
    points[column] = colour, new
    needs = list(dict.fromkeys([0, *(need for _, need in points)]))
    if covered not in needs:
        return None
    return tuple((other, needs.index(need)) for other, need in points)  # numbered from the left


def _orbits(turn: tuple[int, ...]) -> list[frozenset[int]]:
    """The sets of cells that a turn takes into each other. Four turns bring any cell back."""
    again = [turn[cell] for cell in turn]
    cycles = ({cell, turn[cell], again[cell], turn[again[cell]]} for cell in range(len(turn)))
    return list(dict.fromkeys(map(frozenset, cycles)))


def _count_colourings(orbits: list[frozenset[int]]) -> Counter[int]:
    """An orbit is empty, or full of stones of one of two colours."""
    counts = Counter({0: 1})
    for orbit in orbits:
        counts.update({stones + len(orbit): 2 * count for stones, count in counts.items()})
    return counts


def _count_legal_and_symmetric(width: int, orbits: list[frozenset[int]]) -> Counter[int]:
    """These are few enough to try one by one."""
    counts: Counter[int] = Counter()
    for colours in itertools.product((EMPTY, BLACK, WHITE), repeat=len(orbits)):
        cells = {cell: each for orbit, each in zip(orbits, colours, strict=True) for cell in orbit}
        if _is_legal(cells, width):
            counts[sum(colour != EMPTY for colour in cells.values())] += 1
    return counts


def _is_legal(cells: dict[int, int], width: int) -> bool:
    """Whether air, flowing from the empty points into the blocks, reaches every stone."""
    reached = [cell for cell, colour in cells.items() if colour == EMPTY]
    for cell in reached:
        for other in neighbours_of(cell, width, len(cells)):
            if other not in reached and cells[cell] in (EMPTY, cells[other]):
                reached.append(other)
    return len(reached) == len(cells)
