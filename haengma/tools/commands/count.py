"""`haengma count`: the sizes of state spaces."""

import itertools
import math
from collections.abc import Iterator
from typing import Annotated, Any

from haengma.errors import HaengmaError, require_range
from haengma.text import counted, plural
from haengma.tools.display.console import Report, table
from haengma.tools.lifetime import importing
from haengma.tools.options.common import BoardSize, argument, flag, option, parse_size

_AREA_PLAYED_OUT = 3  # 1x4 has two billion games
_USUAL_NODES, _MOST_NODES = 20_000, 200_000  # of Go's tree, if every move were always legal
_UNITS = {"years": 365.25 * 86_400, "days": 86_400, "h": 3600, "min": 60, "s": 1, "ms": 1e-3}


def run(
    game: Annotated[str, argument("Name the game: tictactoe or go.", "GAME")],
    size: BoardSize = "3",
    symmetry: Annotated[bool, flag("Count symmetric positions once.", "--symmetry")] = False,
    legal: Annotated[bool, flag("Count only positions that the rules allow.", "--legal")] = False,
    depth: Annotated[int | None, option("Follow play for this many moves.", "N")] = None,
    speed: Annotated[float, option("Estimate times at this many nodes a second.", "N")] = 1_000_000,
) -> Report:
    """It also counts the game tree at each depth, beside the textbook's estimates of its size."""
    with importing():
        from haengma.classroom import Go, TicTacToe, count_go_positions, count_states
        from haengma.classroom.counting import branching_factors, estimates
        from haengma.rules import Board

    sides = parse_size(size)
    require_range("the speed", speed, 1e-3)
    if game == "go":
        board, depth = Board(*sides), _depth_for_go(math.prod(sides), depth)
        by_depth = count_go_positions(*sides, legal=legal, symmetry=symmetry)
        counts = count_states(Go(board), depth, symmetry)
    elif game != "tictactoe":
        raise HaengmaError(f"the game is tictactoe or go, not {game!r}")
    elif sides != (3, 3):
        raise HaengmaError("tic-tac-toe is played on 3x3")
    else:
        counts = count_states(TicTacToe(early_wins=legal), depth, symmetry)
        by_depth = counts.dag
    data: dict[str, Any] = {
        "total": sum(by_depth),
        "by_depth": by_depth,
        "tree": counts.tree,
        "dag": counts.dag,
        "games": counts.games,
        "branching": branching_factors(counts.tree),
        "estimates": [estimates(math.prod(sides), ply) for ply in range(len(counts.tree))],
        "seconds": [nodes / speed for nodes in itertools.accumulate(counts.tree)],
    }
    yield data
    kind = f"{'legal ' if legal else ''}{plural('position', data['total'])}"
    title = f"{_number(data['total'], 30)} {kind}{', up to symmetry' if symmetry else ''}"
    what = "blocks without liberties" if game == "go" else "play after a win"
    yield f"{title}." if legal else f"{title}, if we allow {what}; --legal does not."
    if game == "go":
        rows = list(enumerate(map(_number, by_depth)))
        yield table([">Stones", ">Positions"], rows if len(rows) < 32 else [*rows[:10], ("…", "")])
        yield "\nPlay from the empty board, with passes, under positional superko:"
    headers = [">Depth", ">Tree", ">Factor", ">b^d", ">Falling", ">DAG", ">Factor", ">Binomial"]
    yield table([*headers, ">Time"], (list(_row(data, ply)) for ply in range(len(counts.tree))))
    nodes = counted(sum(counts.tree), "node")
    if counts.games is None:
        yield f"Down to depth {len(counts.tree) - 1}, the tree has {nodes}. --depth goes further."
    else:
        yield f"The whole tree has {nodes}, and {counted(counts.games, 'game')}."
    yield "Beside each count are its effective branching factor and the estimates of it."
    yield f"Time is for the tree down to that depth, at {speed:,.10g} nodes a second."


def _depth_for_go(area: int, depth: int | None) -> int | None:
    if area <= _AREA_PLAYED_OUT:
        return depth
    if depth is None:
        return int(math.log(_USUAL_NODES, area + 1))
    require_range("the depth on this board", depth, 0, int(math.log(_MOST_NODES, area + 1)))
    return depth


def _row(data: dict[str, Any], ply: int) -> Iterator[str]:
    from haengma.classroom.counting import branching_factors

    yield str(ply)
    for counts, guesses in ((data["tree"], ["constant", "falling"]), (data["dag"], ["binomial"])):
        yield _number(counts[ply])
        yield f"{branching_factors(counts)[ply - 1]:.2f}" if ply else ""
        yield from (_number(data["estimates"][ply][name]) for name in guesses)
    yield _duration(data["seconds"][ply])


def _number(count: int, digits: int = 12) -> str:
    """Exactly, unless it is longer than `digits`."""
    return f"{count:,}" if count < 10**digits else f"{count:.2e}"


def _duration(seconds: float) -> str:
    unit = next((name for name, length in _UNITS.items() if seconds >= length), "ms")
    return f"{seconds / _UNITS[unit]:,.3g} {unit}"
