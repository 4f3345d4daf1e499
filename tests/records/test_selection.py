from collections import Counter

import pytest

from haengma import HaengmaError
from haengma.records import Game, Selection
from tests.support import random_board, read, turned

RECORDS = """
    (;SZ[19]PB[Al]BR[3 dan]PW[Bo]WR[九段]DT[2016-12-31];B[aa])
    (;SZ[19]PB[bo]BR[5k]PW[Cy]WR[1d]DT[2017-05-23]AB[dd][pp];W[bb])
    (;SZ[9]PB[Di (2250)]PW[Ed (2300)]DT[2018];B[cc])
    (;SZ[9:13]PB[Fay]BR[1p]PW[Bob]WR[9p];B[dd])
"""


@pytest.mark.parametrize(
    ("filters", "chosen"),
    [
        ({}, [1, 2, 3, 4]),
        ({"size": (9, 13)}, [4]),
        ({"player": "BO"}, [1, 2]),
        ({"player": "Di"}, [3]),
        ({"min_rank": "3d"}, [1, 4]),
        ({"min_rank": "1p"}, [4]),
        ({"min_rank": "5k", "max_rank": "1d"}, [2]),
        ({"min_rank": "2200"}, [3]),
        ({"min_rank": "2260"}, []),
        ({"since": "2017"}, [2, 3]),
        ({"until": "2017-05"}, [1, 2]),
        ({"since": "2018-01-01", "until": "2018-12"}, [3]),
        ({"since": "2018-06"}, []),
        ({"size": 9}, [3]),
        ({"even": True}, [1, 3, 4]),
        ({"even": True, "limit": 2}, [1, 3]),
    ],
)
def test_filters(tmp_path, filters, chosen):
    games, _ = read(tmp_path, RECORDS)
    assert [int(game.source[-1]) for game in Selection(**filters).apply(games)] == chosen


@pytest.mark.parametrize(
    ("stated", "rank"),
    [
        ("14.3k", "14k"),
        ("16,1 kyu", "16k"),
        ("2.9d", "2d"),
        ("3rd dan", "3d"),
        ("十级", "10k"),
        ("十二级", "12k"),
        ("二十級", "20k"),
        ("二十五级", "25k"),
        ("初段", "1d"),
        ("초단", "1d"),
        ("P9段", "9p"),
        ("职业九段", "9p"),
        ("프로9단", "9p"),
        ("5 кю", "5k"),
    ],
)
def test_ranks_as_servers_write_them(tmp_path, stated, rank):
    games, _ = read(tmp_path, f"(;BR[{stated}]WR[{stated}];B[aa])")
    assert list(Selection(min_rank=rank, max_rank=rank).apply(games)) == games


def test_rotated_and_reflected_games_are_duplicates():
    board, games = random_board(9, 9, seed=1, moves=30), []
    for symmetry in range(8):
        image = type(board)(9)
        for move in board.moves:
            image.play(turned(move.vertex, 9, symmetry))
        games.append(Game.from_board(image))
    games.append(Game.from_board(random_board(9, 9, seed=1, moves=31)))
    left_out = Counter()
    assert list(Selection().apply(games, left_out)) == [games[0], games[8]]
    assert left_out == {"duplicate": 7}
    assert len(list(Selection(keep_duplicates=True).apply(games))) == 9


@pytest.mark.parametrize("filters", [{"min_rank": "strong"}, {"since": "5/23"}, {"limit": 0}])
def test_a_bad_filter_is_refused(filters):
    with pytest.raises(HaengmaError):
        Selection(**filters)
