"""Which games are fitted, and which are held out."""

from haengma.policy import Recipe
from haengma.policy.fitting.split import split


def test_the_seed_chooses_the_held_out_games(games):
    first, again, other = (
        split(games, Recipe(held_out=0.3, seed=seed))[1].describe() for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_small_archive_holds_out_one_game_unless_none_is_asked_for(games):
    def sizes(count, share):
        return [part.games for part in split(games[:count], Recipe(held_out=share))]

    assert sizes(3, 1e-6) == [2, 1]
    assert sizes(3, 0) == [3, 0]
    assert sizes(1, 0.5) == [1, 0]
