"""`haengma play`: a game in the terminal."""

import contextlib
import sys
from typing import Annotated

from typer import Option

from haengma.errors import require_range
from haengma.tools.display.console import write_json
from haengma.tools.lifetime import importing
from haengma.tools.options.common import (
    STANDARD_OUTPUT,
    BoardSize,
    Json,
    Side,
    option,
    output_option,
    parse_size,
)
from haengma.tools.options.players import LimitOptions, PlayerOptions, Ponder


def run(
    options: PlayerOptions,
    search: LimitOptions,
    size: BoardSize = "9",
    colour: Annotated[Side, Option(help="Choose your stones.", case_sensitive=False)] = "black",
    handicap: Annotated[int, option("Let Black start with this many stones.", "N")] = 0,
    komi: Annotated[
        float | None,
        option(
            "Give White this many points. The default is 7.5, or 0.5 with a handicap.", "POINTS"
        ),
    ] = None,
    output: Annotated[
        str | None, output_option("Save the game as a new SGF file, or - for standard output.")
    ] = None,
    ponder: Ponder = False,
    json: Json = False,
) -> None:
    """With no limit given, the search takes one second a move. A handicap of 1 lets Black
    move first with almost no komi. Under area scoring, White gets a point for each handicap stone.
    """
    with importing():
        from haengma.gtp.session import Session
        from haengma.records import to_sgf
        from haengma.rules import Board
        from haengma.rules.grid import parse_colour
        from haengma.rules.handicap import free_handicap
        from haengma.rules.rule_sets import CHINESE, JAPANESE
        from haengma.study.board.playing import usual_komi
        from haengma.tools.options.outputs import require_new, write_text
        from haengma.tools.options.ranked_models import warn_of_size
        from haengma.tools.terminal_game import TerminalGame

    require_new(output)
    width, height = parse_size(size)
    require_range("the handicap", handicap, 0, width * height - 1)
    komi = usual_komi(handicap) if komi is None else komi
    session = Session(options.make_player(search.limits()), options.ko, False, ponder)
    if options.rank is not None and options.model is None:
        warn_of_size((width, height))
    session.rules = CHINESE if options.scoring == "area" else JAPANESE
    session.start(Board(width, height, komi=komi, ko=options.ko))
    if handicap >= 2:
        session.place_handicap(free_handicap(width, height, handicap))
    is_piped = output == STANDARD_OUTPUT
    game = TerminalGame(session, parse_colour(colour), None if is_piped else output)
    with contextlib.redirect_stdout(sys.stderr if json or is_piped else sys.stdout):
        try:
            game.run()
        except KeyboardInterrupt:
            print()  # to leave the prompt's line
            raise
        finally:
            session.stop_pondering()
    if is_piped:
        write_text(STANDARD_OUTPUT, to_sgf(game.record()).encode())
    if json:
        record = game.record()
        moves = [move.vertex for move in record.moves]
        winner = record.winner and record.winner.letter
        write_json({"moves": moves, "result": record.result, "winner": winner})
