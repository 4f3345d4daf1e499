import pytest

from haengma import HaengmaError
from haengma.rules import Board
from haengma.search import Clock


@pytest.mark.parametrize(
    "settings", [(60,), (3,), (0, 1), (10, 5, 1, 3), (30, 20, 10), (0, 30, 25), (600, 1)]
)
def test_a_long_game_uses_most_of_its_time_and_never_all(settings):
    clock, board, lag, total = Clock(*settings), Board(9), 0.001, 0
    for _ in range(150):
        seconds = clock.allowance(board) + lag
        assert clock.allows(seconds)
        clock.spend(seconds)
        total += seconds
    assert total > 0.8 * (clock.period * 150 / clock.stones + settings[0])


def test_the_referees_word_counts_stones_or_periods():
    canadian, byo_yomi, board = Clock(600, 300, 25), Clock(600, 30, 1, 5), Board(9)
    canadian.set_left(20, 4)
    byo_yomi.set_left(20, 4)
    assert (canadian.allowance(board), byo_yomi.allowance(board)) == (5, 19.5)
    assert canadian.for_gtp() == (20, 4)
    canadian.set_left(-3, 1)
    assert canadian.allowance(board) == 0


def test_a_period_starts_anew_after_its_stones():
    clock = Clock(1, 10, 2)
    clock.spend(4)
    assert (clock.for_gtp(), clock.allows(7), clock.allows(7.1)) == ((7, 1), True, False)
    clock.spend(6)
    assert clock.for_gtp() == (10, 2)


@pytest.mark.parametrize("settings", [(-1,), (1, float("nan")), (1, 1, 0)])
def test_an_impossible_clock_is_refused(settings):
    with pytest.raises(HaengmaError, match="clock"):
        Clock(*settings)
