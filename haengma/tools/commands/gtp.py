"""`haengma gtp`: the engine, on standard input and output."""

import contextlib
import sys
from typing import Annotated

from haengma.tools.lifetime import importing
from haengma.tools.options.common import flag
from haengma.tools.options.players import LimitOptions, PlayerOptions, Ponder


def run(
    options: PlayerOptions,
    search: LimitOptions,
    capture_dead: Annotated[
        bool, flag("Capture all dead stones before passing, as CGOS requires.", "--capture-dead")
    ] = False,
    ponder: Ponder = False,
) -> None:
    """With no limit given and no clock set, the search takes one second a move."""
    with importing():
        from haengma.gtp.engine import Engine
        from haengma.gtp.protocol import serve

    engine = Engine(options.make_player(search.limits()), options.ko, capture_dead, ponders=ponder)
    with contextlib.closing(engine):
        serve(engine.commands(), sys.stdin.buffer, sys.stdout)
