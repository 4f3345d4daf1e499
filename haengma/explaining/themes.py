"""The few themes that a player knows, and which of a model's features count toward each."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

from haengma.features import FeatureGroup

SHAPE = "shape"
ANSWERING = "answering the last move"
FOLLOWING_UP = "following up"
TACTICS = "tactics"
SAFETY = "the safety of a group"
TERRITORY = "territory and influence"
OPENING = "the opening"
OWN_FEATURES = "your own features"
WHOLE_BOARD = "the whole board"
PASSING = "passing"

MOST_THEMES = 7
_SLIGHT = math.log(1.1)

# Groups, scales, and the network's other kinds of input. One that is under two themes is halved.
_SOURCES = {
    SHAPE: (
        *("pattern", "neighbourhood", "urgency", "later", "radius", "stones", "approach"),
        *("own blocks", "enemy blocks", "own size", "enemy size"),
    ),
    ANSWERING: (
        *("distance", "nearness", "reply", "approach", "last move", "last moves", "last jump"),
        *("distance to the previous move", "steps to the previous move", "extension", "answer"),
        "stones in danger",
    ),
    FOLLOWING_UP: (
        *("distance-before", "follow-up", "quiet"),
        *(
            "distance to the move before the previous one",
            "steps to the move before the previous one",
        ),
        *("distance to the third last move", "distance to the fourth last move"),
    ),
    TACTICS: (
        *("capture", "extension", "self-atari", "atari", "answer", "double", "ladder", "ko"),
        *("own liberties", "enemy liberties", "liberties", "enemy's liberties here"),
        *("stones saved", "stones caught", "stones threatened", "exposure"),
    ),
    SAFETY: (
        *("own eye", "enemy eye", "eye space", "safety"),
        *("own group's room", "enemy group's room", "own group's size", "enemy group's size"),
    ),
    TERRITORY: (
        *("line", "other line", "side", "other side"),
        *("own influence", "enemy influence", "own crowd", "enemy crowd"),
        *("nearest own stone", "nearest enemy stone"),
    ),
    OPENING: ("opening",),
    PASSING: ("pass",),
    None: ("phase", "gammas"),
}
THEMES_OF = {
    source: [theme for theme in _SOURCES if source in _SOURCES[theme]]
    for sources in _SOURCES.values()
    for source in sources
}
# If a theme does not apply to a move, its features describe the next best thing.
_INSTEAD = {
    FOLLOWING_UP: (ANSWERING,),
    TACTICS: (SHAPE, OPENING),
    SAFETY: (TERRITORY,),
    OPENING: (SHAPE,),
    SHAPE: (OPENING,),
}


def title_of(theme: str) -> str:
    """What a sentence calls it. ANSWERING also weighs the moves that play elsewhere."""
    return "the last move" if theme == ANSWERING else theme


def themes_of(group: FeatureGroup) -> list[str]:
    """The themes that a group's gammas count toward."""
    sources = [scale.name for scale in group.scales] or [group.name]
    found = (theme for source in sources for theme in THEMES_OF.get(source, [OWN_FEATURES]))
    return list(dict.fromkeys(filter(None, found)))


def sums_by_theme(log_factors: Mapping[str, float]) -> defaultdict[str, float]:
    """Shares by group or scale, added up by theme."""
    sums = defaultdict[str, float](float)
    for source, share in log_factors.items():
        themes = THEMES_OF.get(source, [OWN_FEATURES])
        for theme in filter(None, themes):
            sums[theme] += share / len(themes)
    return sums


def factors_of(
    sums: Mapping[str, float],
    total: float,
    themes: Collection[str],
    correction: float | None = None,
) -> dict[str, float]:
    """Factors for the `themes` that apply to a move, the largest first, whose product is e^total.

    What counts toward none of them, or is too slight to list, is shared out by their sizes. A
    network's `correction` is part of the total, but is always listed, just as it is.
    """
    exact = {} if correction is None else {WHOLE_BOARD: correction}
    total -= sum(map(math.log, exact.values()))
    shares = dict.fromkeys(themes, 0.0)
    for theme, share in sums.items():
        if heir := next(
            (each for each in (theme, *_INSTEAD.get(theme, ())) if each in themes), None
        ):
            shares[heir] += share
    by_size = sorted(shares, key=lambda theme: -abs(shares[theme]))[: MOST_THEMES - len(exact)]
    kept = {theme: shares[theme] for theme in by_size if abs(shares[theme]) >= _SLIGHT}
    kept = kept or {by_size[0]: _SLIGHT}
    rest = (total - sum(kept.values())) / sum(map(abs, kept.values()))
    factors = {theme: math.exp(share + rest * abs(share)) for theme, share in kept.items()}
    return dict(sorted((factors | exact).items(), key=lambda item: -item[1]))
