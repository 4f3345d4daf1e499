"""`haengma match`: games between two GTP engines."""

import re
from typing import TYPE_CHECKING, Annotated

from haengma.errors import HaengmaError
from haengma.tools.display.console import Report, warn, working
from haengma.tools.lifetime import importing
from haengma.tools.options.common import (
    BoardSize,
    Ko,
    Komi,
    Seed,
    argument,
    flag,
    option,
    output_option,
    parse_size,
)

if TYPE_CHECKING:
    from haengma.arena.rating import SequentialTest

_CLOCK = "Give each side this many seconds, as in 300. With 300+30/5, it then has 30 for 5 moves."
_SPRT = "Stop once it is clear which of two Elo differences is nearer the truth, as in 0,50."


def run(
    first: Annotated[str, argument("Give a GTP engine's command line, in quotes.", "ENGINE")],
    second: Annotated[str, argument("Give the command line of its opponent.", "OPPONENT")],
    folder: Annotated[
        str | None, output_option("Keep the games here, and resume the match from them.", "FOLDER")
    ] = None,
    games: Annotated[int, option("Play this many games.", "N")] = 100,
    size: BoardSize = "9",
    komi: Komi = 7.5,
    ko: Ko = "positional",
    opening_moves: Annotated[int, option("Draw this many moves to open each game.", "N")] = 4,
    clock: Annotated[str | None, option(_CLOCK, "MAIN+PERIOD/STONES")] = None,
    timeout: Annotated[
        float, option("An engine forfeits if it is silent for this many seconds.", "S")
    ] = 120,
    all_alive: Annotated[bool, flag("Count every stone as alive.", "--all-alive")] = False,
    sprt: Annotated[str | None, option(_SPRT, "LOW,HIGH")] = None,
    jobs: Annotated[
        int | None, option("Play this many games at once. By default, each core plays one.", "N")
    ] = None,
    seed: Seed = None,
) -> Report:
    """Each opening is played twice, so that both engines have it with both colours."""
    with importing():
        from haengma.arena.matches import Match
        from haengma.arena.referee import Conditions
        from haengma.arena.results import summary_of
        from haengma.tools.display.match import match_display, warn_of_fault
        from haengma.tools.options.outputs import require_name

    require_name(folder, "a match's folder")
    conditions, test = Conditions(_parse_clock(clock), timeout, all_alive), _parse_test(sprt)
    match = Match((first, second), parse_size(size), komi, ko, opening_moves, seed or 0, conditions)
    try:
        with working(jobs) as workers:
            results = match.play(games, workers, folder, test, warn_of_fault)
    except KeyboardInterrupt:
        if folder:
            warn("interrupted: run the same command to carry on")
        raise
    data = {"engines": [first, second], **summary_of(results, test)}
    yield data
    yield from match_display(data, [first, second], "The first engine", test)


def _parse_clock(text: str | None) -> tuple[int, int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,6})(?:\+([0-9]{1,6})(?:/([1-9][0-9]{0,3}))?)?", text)
    if not match or not (int(match[1]) or int(match[2] or 0)):
        raise HaengmaError(f"{text!r} is not a clock like 300, 0+5 or 300+30/5, in whole seconds")
    period = int(match[2] or 0)
    return int(match[1]), period, int(match[3] or 1) if period else 0


def _parse_test(text: str | None) -> "SequentialTest | None":
    from haengma.arena.rating import SequentialTest

    if text is None:
        return None
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise HaengmaError(f"{text!r} is not two Elo differences like 0,50") from None
    return SequentialTest(low, high)
