"""`haengma gtp`: the engine, on standard input and output."""

import sys
from typing import Annotated

from haengma.errors import require_range
from haengma.gtp.engine import Engine
from haengma.gtp.protocol import serve
from haengma.tools.options import flag, option
from haengma.tools.player_options import LimitOptions, PlayerOptions


def run(
    options: PlayerOptions,
    search: LimitOptions,
    capture_dead: Annotated[
        bool, flag("Capture all dead stones before passing, as CGOS requires.", "--capture-dead")
    ] = False,
    jobs: Annotated[int, option("This has no effect, as the search uses one core.", "N")] = 1,
) -> None:
    """With no limit given and no clock set, the search takes one second a move."""
    require_range("the number of jobs", jobs, 1)
    engine = Engine(options.make_player(search.limits()), options.ko, capture_dead)
    serve(engine.commands(), sys.stdin.buffer, sys.stdout)
