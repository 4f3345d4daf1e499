"""The commands of the classroom."""

from typing import Annotated

from typer import Argument

from haengma.tools.options import Json, flag, option, parse_size


def count(
    game: Annotated[str, Argument(help="tictactoe or go.", metavar="GAME")],
    size: Annotated[str, option("The Go board.", "N|WxH")] = "3",
    symmetry: Annotated[bool, flag("Turned positions count once.", "--symmetry")] = False,
    legal: Annotated[bool, flag("Only positions that the rules allow.", "--legal")] = False,
    depth: Annotated[int | None, option("Follow play for this many moves.", "N")] = None,
    speed: Annotated[float, option("Nodes a second, to work out times.", "N")] = 1_000_000,
    json: Json = False,
) -> None:
    """Count a game's positions, and set the textbook's estimates beside them."""
    from haengma.tools.count import count_game

    count_game(game, parse_size(size), symmetry, legal, depth, speed).show(json)


def puzzle(
    tiles: Annotated[
        list[str], Argument(help="Row by row, with 0 for the blank.", metavar="TILES")
    ],
    algorithm: Annotated[str, option("idastar or astar.", "A")] = "idastar",
    heuristic: Annotated[str, option("misplaced, manhattan, linear-conflict or pdb.", "H")] = "pdb",
    check: Annotated[bool, flag("Is the heuristic admissible and consistent?", "--check")] = False,
    json: Json = False,
) -> None:
    """Find a shortest solution of the 8- or 15-puzzle. The goal is 0 1 2 and so on."""
    from haengma.tools.puzzle import solve_tiles

    solve_tiles(" ".join(tiles), algorithm, heuristic, check).show(json)


COMMANDS = (count, puzzle)
