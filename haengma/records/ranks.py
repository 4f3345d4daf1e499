"""Ranks on one scale of *ratings*, which has a step for each stone: 1 kyu is 0, and 1 dan is 1."""

import math
import re

from haengma.errors import HaengmaError
from haengma.records.game import Game
from haengma.records.headers.fields import parse_rank, parse_rating
from haengma.rules import Colour

WEAKEST, STRONGEST = -29, 10  # 30 kyu, and a little above 9 dan
RANK_OR_RATING = re.compile(r"[1-9][0-9]?[kdpKDP]|[0-9]{3,4}")
_NO_RANK = re.compile(r"(3[1-9]|[4-9][0-9])k|[1-9][0-9][dp]")

# As the European Go Federation has them: 1p is 7d, and 1d is 2100.
_FIRST_PROFESSIONAL, _PROFESSIONAL_STEP = 7, 0.3
_ELO_OF_FIRST_KYU, _ELO_PER_STONE = 2000, 100


def require_rank(text: str) -> None:
    """Refuse what a user has typed, unless it is a rank or a server's Elo rating."""
    if not RANK_OR_RATING.fullmatch(text):
        raise HaengmaError(f"{text!r} is neither a rank like 5k, 3d or 1p nor a rating")


def strength_of(rank: str) -> int:
    """A number that orders ranks: 1k is 0, 1d is 1, and every professional is above those."""
    return {"k": 1 - int(rank[:-1]), "d": int(rank[:-1]), "p": 100 + int(rank[:-1])}[rank[-1]]


def rating_of(text: str | None) -> float | None:
    """The rating for a rank or an Elo rating, as records write them; None if it is neither."""
    if (rank := parse_rank(text or "")) and rank.endswith("p"):
        rating = _FIRST_PROFESSIONAL + _PROFESSIONAL_STEP * (int(rank[:-1]) - 1)
    elif rank:
        rating = strength_of(rank)
    elif elo := parse_rating(text or ""):
        rating = (elo - _ELO_OF_FIRST_KYU) / _ELO_PER_STONE
    else:
        return None
    return min(max(rating, WEAKEST), STRONGEST)


def as_rating(rank: str | float) -> float:
    """The rating that a user means by a rank such as `3k`, or by a number."""
    if isinstance(rank, str):
        require_rank(rank)
    rating = rating_of(rank) if isinstance(rank, str) else rank
    if (
        rating is None
        or not WEAKEST <= rating <= STRONGEST
        or _NO_RANK.fullmatch(str(rank).lower())
    ):
        raise HaengmaError(f"{rank!r} is not a rank from 30k to 9d, or from 1p to 9p")
    return rating


def rank_of(rating: float) -> str:
    """The nearest amateur rank, such as `3k` or `2d`."""
    nearest = math.floor(rating + 0.5)
    return f"{nearest}d" if nearest >= 1 else f"{1 - nearest}k"


def stated_ratings(game: Game) -> dict[Colour, int | None]:
    """Each player's rating by the record, to the nearest stone."""
    ratings = rating_of(game.black_rank), rating_of(game.white_rank)
    return {
        colour: None if rating is None else round(rating)
        for colour, rating in zip(Colour, ratings, strict=True)
    }
