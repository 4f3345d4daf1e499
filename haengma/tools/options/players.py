"""The options that choose a player, limit a search and switch its techniques."""

import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.search.settings import Limits, Techniques
from haengma.tools.options.common import MODELS, Features, Ko, Seed, Value, flag, option

if TYPE_CHECKING:
    from haengma.player import Player

# By level, from 1. The last takes what time it is given.
LEVELS = (
    ("sample", None),
    ("greedy", None),
    ("search", Limits(evaluations=8)),
    ("search", Limits(evaluations=64)),
    ("search", Limits(evaluations=512)),
    ("search", None),
)
# By the type of a technique's usual setting: the words that it takes, and how to say so.
_SWITCHES = {"on": True, "off": False}
_WORDS: dict[type, dict[str, Any]] = {bool: _SWITCHES, str: _SWITCHES | {"auto": "auto"}}
_WANTED = {bool: "on or off", str: "on, off or auto", int: "a whole number", float: "a number"}

Ponder = Annotated[
    bool, flag("Think on the opponent's time too, if the search is limited by time.", "--ponder")
]


def techniques_option(techniques: type, example: str) -> Any:
    """The option `--techniques`, whose help lists the fields of a dataclass."""
    names = ", ".join(field.name for field in dataclasses.fields(techniques))
    return option(f"Change some techniques, as in {example}. They are {names}.", "LIST")


def parse_techniques(text: str | None, usual: Any) -> dict[str, Any]:
    """Changes to the dataclass `usual`. If one setting is given twice, the later value wins."""
    changes = {}
    for change in () if text is None else text.split(","):
        name, _, setting = (part.strip() for part in change.partition("="))
        if name not in vars(usual):
            raise HaengmaError(f"the techniques are {', '.join(vars(usual))}, not {name!r}")
        kind = type(getattr(usual, name))
        try:
            changes[name] = _WORDS[kind][setting] if kind in _WORDS else kind(setting)
        except (KeyError, ValueError):
            wanted = _WANTED[kind]
            raise HaengmaError(f"the technique {name} takes {wanted}, not {setting!r}") from None
    return changes


@dataclasses.dataclass(frozen=True)
class LimitOptions:
    """The limits of a search."""

    seconds: Annotated[float | None, option("Search for at most this many seconds.", "S")] = None
    nodes: Annotated[int | None, option("Search at most this many positions.", "N")] = None
    depth: Annotated[int | None, option("Search at most this deep.", "N")] = None
    evaluations: Annotated[int | None, option("Evaluate at most this many positions.", "N")] = None

    def limits(self) -> Limits | None:
        """None if no limit is given."""
        return None if self == LimitOptions() else Limits(**vars(self))


@dataclasses.dataclass(frozen=True)
class PlayerOptions:
    """Who plays, and under which rules."""

    player: Annotated[
        str | None,
        option(
            "Choose how moves are made: search (the default) looks ahead, greedy plays the"
            " likeliest move, sample draws one by its probability, go0 plays at random, and go1"
            " does so without filling its own eyes. --rank chooses the player human.",
            "NAME",
        ),
    ] = None
    level: Annotated[
        int | None,
        option("Play at a level from 1 (weakest) to 6, in place of --player and the limits.", "N"),
    ] = None
    rank: Annotated[
        str | None,
        option(
            "Play like a person of this rank on Fox, from 20k to 9d, mistakes included.", "RANK"
        ),
    ] = None
    model: Annotated[
        str | None,
        option(f"Rate moves with {MODELS}. The default suits the player.", "MODEL", "--model"),
    ] = None
    value: Value = shipped.DEFAULT_VALUE
    features: Features = None
    techniques: Annotated[
        str | None, techniques_option(Techniques, "killers=on,prior_penalty=0")
    ] = None
    ko: Ko = "positional"
    scoring: Annotated[str, option("Count the score by area or by territory.", "RULE")] = "area"
    resign: Annotated[bool, flag("Let Haengma give up a lost game.", "--resign/--no-resign")] = True
    seed: Seed = None
    jobs: Annotated[int, option("Search with this many threads.", "N")] = 1

    def make_player(self, limits: Limits | None) -> "Player":
        """The player that the options ask for."""
        from haengma.player import Player

        name = "search" if self.player is None else self.player
        if self.level is not None:
            require_range("the level", self.level, 1, len(LEVELS))
            if limits or self.player:
                raise HaengmaError("--level chooses the player and its limits: give it alone")
            name, limits = LEVELS[self.level - 1]
        if self.rank is not None:
            if limits or self.level is not None or self.player not in (None, "human"):
                raise HaengmaError("--rank chooses the player and its limits: give it alone")
            name = "human"
        changes = parse_techniques(self.techniques, Techniques.player())
        Techniques.player(**changes)  # checks them
        return Player(
            name,
            model=self.model,
            limits=limits,
            seed=self.seed,
            value=self.value,
            techniques=changes,
            scoring=self.scoring,
            resigns=self.resign,
            jobs=self.jobs,
            rank=self.rank,
        )
