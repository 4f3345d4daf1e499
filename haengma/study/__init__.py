"""Studying games and models, by functions that return data and print nothing."""

from typing import TYPE_CHECKING

from haengma.lazy_imports import lazy_exports

if TYPE_CHECKING:
    from haengma.patterns.wildcards import Shape
    from haengma.records.index import GameIndex
    from haengma.study.archive.finder import find_shape
    from haengma.study.archive.indexing import index_games
    from haengma.study.coach.game_review import review_game
    from haengma.study.coach.profiles import Profile, estimate_ranks, habits_of
    from haengma.study.weights.pattern_list import PatternList

__all__ = [
    "GameIndex",
    "PatternList",
    "Profile",
    "Shape",
    "estimate_ranks",
    "find_shape",
    "habits_of",
    "index_games",
    "review_game",
]

# A search of an index must not wait for the player, which a review needs.
__getattr__ = lazy_exports(
    __name__,
    GameIndex="haengma.records.index",
    PatternList="haengma.study.weights.pattern_list",
    Shape="haengma.patterns.wildcards",
    find_shape="haengma.study.archive.finder",
    index_games="haengma.study.archive.indexing",
    review_game="haengma.study.coach.game_review",
    **dict.fromkeys(("Profile", "estimate_ranks", "habits_of"), "haengma.study.coach.profiles"),
)
