"""From the options of `gtp` and `play` to a player."""

import dataclasses
import inspect
import sys
from typing import Any

from haengma.errors import HaengmaError, require_range
from haengma.gtp.engine import Engine
from haengma.gtp.protocol import serve
from haengma.player import Player
from haengma.search import Limits, Techniques
from haengma.tools.options import Opponent, Thinking, declare_groups

# By level, from 1. The last takes what time it is given.
_LEVELS = (
    ("sample", None),
    ("greedy", None),
    ("search", Limits(evaluations=8)),
    ("search", Limits(evaluations=64)),
    ("search", Limits(evaluations=512)),
    ("search", None),
)
_SWITCHES = {"on": True, "off": False}


def player_for(opponent: Opponent, thinking: Thinking) -> Player:
    """The player that the options ask for."""
    declare_groups(opponent.features)
    name, limits = "search" if opponent.player is None else opponent.player, limits_of(thinking)
    if opponent.level is not None:
        require_range("the level", opponent.level, 1, len(_LEVELS))
        if limits or opponent.player:
            raise HaengmaError(
                "--level chooses the player and its limits: leave out one or the other"
            )
        name, limits = _LEVELS[opponent.level - 1]
    changes = parse_techniques(opponent.techniques, Techniques.textbook())
    return Player(
        name,
        model=opponent.model,
        limits=limits,
        seed=opponent.seed,
        value=opponent.value,
        techniques=None if opponent.techniques is None else Techniques.player(**changes),
        scoring=opponent.scoring,
        resigns=opponent.resign,
    )


def run_engine(opponent: Opponent, thinking: Thinking, captures_dead: bool, jobs: int) -> None:
    """Speak GTP on standard input and output."""
    require_range("the number of jobs", jobs, 1)
    engine = Engine(player_for(opponent, thinking), opponent.ko, captures_dead)
    serve(engine.commands(), sys.stdin.buffer, sys.stdout)


def limits_of(thinking: Thinking) -> Limits | None:
    """None if no limit is given."""
    return None if thinking == Thinking() else Limits(**dataclasses.asdict(thinking))


def parse_techniques(text: str | None, example: object) -> dict[str, Any]:
    """Changes to the fields of a dataclass, from text such as `killers=on,prior_penalty=0`."""
    kinds = {
        name: type(getattr(example, name)) for name in inspect.signature(type(example)).parameters
    }
    changes = {}
    for change in () if text is None else text.split(","):
        name, _, setting = (part.strip() for part in change.partition("="))
        if name not in kinds:
            raise HaengmaError(f"the techniques are {', '.join(vars(example))}, not {name!r}")
        try:
            changes[name] = _SWITCHES[setting] if kinds[name] is bool else kinds[name](setting)
        except (KeyError, ValueError):
            wanted = {bool: "on or off", int: "a whole number", float: "a number"}[kinds[name]]
            raise HaengmaError(f"the technique {name} takes {wanted}, not {setting!r}") from None
    return changes
