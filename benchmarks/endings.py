"""How often Haengma's count of a game is the result that its record states.

    python benchmarks/endings.py ARCHIVE [GAMES]

Only games whose result is a margin are used. Each is counted twice, by its own rules: as the last
lead of a review, and by GTP's `loadsgf` and `final_score`.
"""

import itertools
import sys
import tempfile
from pathlib import Path

import numpy as np

from haengma.gtp.engine import Engine
from haengma.player import Player
from haengma.records import Game, read_games, to_sgf
from haengma.records.headers.results import stated_lead
from haengma.study.analysts import lead_in
from haengma.study.coach.coaching import own_analyst
from haengma.value import StateEvaluator


def leads_of(game: Game, engine: Engine, scratch: Path) -> list[float | None]:
    """Black's, by the record, by a review and by GTP."""
    size = game.width, game.height
    analyst = own_analyst(StateEvaluator.load(size=size), *size)
    scratch.write_text(to_sgf(game), "utf-8")
    engine.do_loadsgf(str(scratch))
    reviewed = lead_in(game, game.last_number + 1, analyst)
    return [stated_lead(game.result or ""), reviewed, stated_lead(engine.do_final_score())]


def main(archive: str, most: int = 1000) -> None:
    """Print the shares of the games that are counted exactly, nearly, and with the right winner."""
    counted = (game for game in read_games(archive) if stated_lead(game.result or ""))
    with tempfile.TemporaryDirectory() as folder:
        engine, scratch = Engine(Player("go0")), Path(folder, "game.sgf")
        rows = [leads_of(game, engine, scratch) for game in itertools.islice(counted, most)]
    stated, reviewed, scored = np.array(rows).T
    errors = abs(reviewed - stated)
    print(f"{len(rows)} games. Review and final_score agree in {np.sum(reviewed == scored)}.")
    print(f"{np.mean(errors == 0):.1%} exact, {np.mean(errors <= 2):.1%} within 2 points,", end=" ")
    print(f"{np.mean(errors > 10):.1%} over 10 off,", end=" ")
    print(f"{np.mean(reviewed * stated > 0):.1%} with the right winner")


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
