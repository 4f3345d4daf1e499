from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError, Workers
from haengma.patterns import PatternDatabase
from haengma.patterns.matcher import Matcher, catch_up, match, prepare_matcher
from haengma.records import Game
from haengma.rules import Board
from haengma.rules.board import point_of
from haengma.rules.grid import POINTS
from tests.support import (
    after,
    coordinates,
    mirror_image,
    random_board,
    random_play,
    turned,
    vertex_at,
)


@pytest.fixture(scope="module")
def database(games):
    return PatternDatabase.harvest(games, radius=9, min_count=2)


def shape_at(board, vertex, radius):
    """A slow reference: what surrounds a point, in the least of its eight orientations."""
    column, row = coordinates(vertex)
    span = range(-radius // 2, radius // 2 + 1)
    cells = {}
    for x in span:
        for y in span:
            if 0 < abs(x) + abs(y) + max(abs(x), abs(y)) <= radius:
                is_inside = 0 <= column + x < board.width and 0 <= row + y < board.height
                stone = board[vertex_at(column + x, row + y)] if is_inside else "#"
                cells[x, y] = {None: ".", "#": "#", board.to_move: "X"}.get(stone, "O")
    return min(
        "".join(cells[(a * x, b * y)[::way]] for x, y in cells)
        for a in (1, -1)
        for b in (1, -1)
        for way in (1, -1)
    )


def test_counts_equal_a_slow_count():
    boards = [random_board(5, 4, seed, 14, ko="basic") for seed in range(12)]
    games = [Game.from_board(board) for board in boards]
    played, available, later = Counter(), Counter(), Counter()
    for game in games:
        for number, move in enumerate(game.moves, 1):
            board = game.board(number)
            next_colour = {each.vertex: each.colour for each in game.moves[number - 1 :][::-1]}
            for radius in (3, 4, 5) if move.vertex != "pass" else ():
                played[shape_at(board, move.vertex, radius)] += 1
                available.update(shape_at(board, each, radius) for each in board.legal_moves())
                later.update(
                    shape_at(board, each, radius)
                    for each in board.legal_moves()
                    if each != move.vertex and next_colour.get(each) == move.colour
                )
    radii = {8: 3, 12: 4, 20: 5}
    wanted = [
        (radii[len(key)], n, available[key], later[key]) for key, n in played.items() if n >= 2
    ]
    database = PatternDatabase.harvest(games, radius=5, min_count=2)
    found = [(each.radius, each.played, each.available, each.later) for each in database]
    assert sorted(found) == sorted(wanted)
    assert len(wanted) > 30


@given(game=st.integers(0, 99), move=st.integers(1, 30), symmetry=st.integers(0, 7))
def test_symmetry_and_colour_swap_change_no_match(database, games, game, move, symmetry):
    board = games[game].board(min(move + 1, games[game].move_count))
    image = mirror_image(board, symmetry)
    for vertex in board.legal_moves()[::7]:
        assert database.match(board, vertex) == database.match(image, turned(vertex, 9, symmetry))


def test_incremental_matches_equal_fresh_ones(database):
    matcher, table = Matcher.blank(), database.shapes.table
    prepare_matcher(matcher, database.shapes.max_rings)

    def check(board):
        catch_up(matcher, table, board.state)
        vertices = board.legal_moves()[::3]
        is_wanted = np.isin(np.arange(POINTS), [point_of(board, vertex) for vertex in vertices])
        match(matcher, table, is_wanted.view(np.uint8), int(board.to_move))
        for vertex in vertices:
            number = matcher.largest[board.to_move, point_of(board, vertex)]
            assert (database[number - 1] if number else None) == database.match(board, vertex)

    for size in (9, 5, 7):  # one matcher goes from game to game
        board = Board(size)
        for _ in random_play(board, size, 90):
            check(board)
        for _ in range(10):
            board.undo()
            check(board)


def test_a_pattern_draws_itself_for_the_mover():
    game = Game.from_board(after(Board(5), "A2 B2 A1"))
    database = PatternDatabase.harvest([game], radius=3, min_count=1)
    picture = str(database.match(game.board(3), "A1"))
    assert Counter(picture.split()) == {"#": 5, "*": 1, "X": 1, "O": 1, ".": 1}
    assert [len(line.split()) for line in picture.splitlines()] == [3, 3, 3]


def test_a_whole_board_counts_its_turns_as_one_and_backs_off_to_rings(tmp_path):
    openings = ["D4 Q16 D17 R4", "Q16 D4 Q3 C16", "D4 Q16 C16 K10"]
    games = [Game.from_board(after(Board(19), moves)) for moves in openings]
    PatternDatabase.harvest(games, radius=5, whole_boards=True, min_count=2).save(tmp_path / "a")
    database = PatternDatabase.load(tmp_path / "a")
    known = database.match(after(Board(19), "D16 Q4"), "R16")
    assert (known.is_whole_board, known.played) == (True, 2)
    assert Counter(str(known).split()) >= Counter({"*": 1, "X": 1, "O": 1, ".": 358})
    assert database.match(after(Board(19), "D16 Q5"), "R16").radius == 5


def test_jobs_do_not_matter_and_a_file_keeps_everything(games, database, tmp_path):
    PatternDatabase.harvest(games, radius=9, min_count=2, workers=Workers(1)).save(tmp_path / "a")
    assert list(PatternDatabase.load(tmp_path / "a")) == list(database)


@pytest.mark.parametrize("settings", [{"radius": 2}, {"radius": 16}, {"min_count": 0}])
def test_bad_settings_are_refused(games, settings):
    with pytest.raises(HaengmaError, match="must be"):
        PatternDatabase.harvest(games, **settings)


def test_a_filter_that_lets_everything_through_changes_no_match(games):
    patterns, board = PatternDatabase.harvest(games[:20]), games[0].board(30)
    wanted = [patterns.match(board, vertex) for vertex in board.vertices()]
    assert len({each.radius for each in wanted if each}) > 1
    patterns.shapes.table.filter[:] = -1
    assert [patterns.match(board, vertex) for vertex in board.vertices()] == wanted
