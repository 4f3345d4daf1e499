import pytest

from haengma import HaengmaError
from haengma.records.ranks import as_rating, rank_of, rating_of


@pytest.mark.parametrize(
    ("text", "rating"),
    [("3k", -2), ("1k", 0), ("1 dan", 1), ("十二级", -11), ("1p", 7), ("2300", 3), ("?", None)],
)
def test_a_rank_is_a_rating(text, rating):
    assert rating_of(text) == rating


def test_a_rating_is_the_nearest_rank():
    assert list(map(rank_of, (-2.4, -0.5, 0.49, 0.5, 8.7))) == ["3k", "1k", "1k", "1d", "9d"]


@pytest.mark.parametrize("rank", ["", "strong", "0k", "3", "45k", "12d", float("nan"), 99])
def test_a_bad_rank_is_refused(rank):
    with pytest.raises(HaengmaError, match="rank"):
        as_rating(rank)
