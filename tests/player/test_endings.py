"""The count of a finished game, and what the player does before it lets the game end."""

import math
import time
from pathlib import Path

import numpy as np
import pytest

from haengma.player import Player, final_status
from haengma.player.dead_stones import Effort, judge_groups
from haengma.records import read_game
from haengma.rules import Board, Colour
from haengma.search import Clock, Limits, Searcher, SearchResult
from haengma.solver.life.group_search import GroupSearch
from tests.support import after

BLACK, WHITE = Colour
# Whoever plays B1 decides the life of White's corner.
UNSETTLED = """
    . . . . . X O . .
    . X . X . X O . .
    . . . . . X O . O
    . . . . . X O . .
    . . . . . X O . .
    . . . . . X O O .
    X X X X X X O . .
    O O O O X X O . .
    . . . O X X O . .
"""
# Once the neutral point D1 is filled, White must connect at F1.
TO_FILL = """
    . . . X O . . .
    . X . X O . O .
    . . . X O . . .
    . X . X O O O .
    . . . X X O . .
    . . X . O . O .
"""


def ending(name):
    return read_game(Path(__file__).with_name("endings") / f"end-{name}-9x9.sgf").board()


@pytest.mark.parametrize(
    ("name", "score", "dead", "seki"),
    [
        ("dead-bulky-five", 23.5, 14, 0),
        ("seki-five-stones-inside", -3.5, 0, 26),
        ("bent-four-japanese", 14.5, 7, 0),
    ],
)
def test_nakade_seki_and_bent_four(name, score, dead, seki):
    status = final_status(ending(name), "territory")
    assert (status.score, len(status.dead), len(status.seki)) == (score, dead, seki)


def ownership_of(board, believed):
    """What a network would say if it believed in the truth but for some points."""
    owners = final_status(board, "territory").owners | believed
    return np.array(
        [
            0.9 * owners[vertex] or board.stone_array()[board.index_of(vertex)]
            for vertex in board.vertices()
        ]
    )


def judged(board, believed):
    """The dead stones, by such a network and the solver."""
    dead = judge_groups(board, ownership_of(board, believed), -0.2, Effort(2000, math.inf), 0).dead
    return {board.vertex_at(int(index)) for index in np.flatnonzero(dead)}


@pytest.mark.parametrize("name", ["dead-bulky-five", "bent-four-japanese"])
def test_the_solver_overrules_a_network_that_sees_life(name):
    board = ending(name)
    dead = final_status(board, "territory").dead
    corner = {f"{column}{row}": -1 for column in "AB" for row in "1234"} | dict.fromkeys(dead, -1)
    assert judged(board, corner) == dead


def test_bent_four_is_proven_dead_by_territory_but_not_against_the_ko_threats_of_area(monkeypatch):
    board = ending("bent-four-japanese")
    corner = final_status(board, "territory").dead
    ownerships = np.array([ownership_of(board, dict.fromkeys(corner, -1))] * 2)
    monkeypatch.setattr("haengma.player.status._ownerships", lambda *_: ownerships)
    assert final_status(board, "territory").dead == corner
    assert not final_status(board, "area").dead & corner


@pytest.mark.parametrize("owner", [1, -1])
def test_a_seki_stands_whoever_the_network_gives_it_to(owner):
    board = ending("seki-five-stones-inside")
    assert judged(board, dict.fromkeys([*final_status(board).seki, "D2", "H3"], owner)) == set()


def test_one_stone_does_not_live_among_its_dead_neighbours():
    board = Board.from_diagram(UNSETTLED).with_stones(["B1"], BLACK)
    board = board.with_stones(["A5", "B5", "D5"], WHITE)
    assert judged(board, {"D5": -1}) >= {"A5", "B5", "D5"}


def test_a_point_that_must_be_filled_is_no_territory():
    board = Board.from_diagram(TO_FILL, komi=0)
    assert final_status(board, "territory").score == 15 - 12


@pytest.mark.parametrize("mover", Colour)
@pytest.mark.parametrize("scoring", ["area", "territory"])
def test_the_player_kills_or_defends_before_it_passes(mover, scoring):
    board = Board.from_diagram(UNSETTLED, mover.opponent, komi=-60 if mover == BLACK else 60)
    board.play("pass")
    assert final_status(board, scoring).vital_points == ("B1",)
    assert Player(limits=Limits(evaluations=8), scoring=scoring).choose_move(board) == "B1"


@pytest.mark.parametrize("mover", Colour)
def test_the_player_does_not_break_a_seki(mover):
    board = ending("seki-five-stones-inside").with_stones(["B2", "B3"], BLACK)
    board.to_move = mover
    for cleanup in (False, True):
        move = Player(limits=Limits(evaluations=8)).choose_move(board, cleanup=cleanup)
        assert move not in ("D2", "H3")


def test_a_solver_with_no_time_decides_nothing():
    board = Board.from_diagram(UNSETTLED)
    assert final_status(board, seconds=0) == final_status(board, nodes=0) != final_status(board)


@pytest.mark.parametrize(
    ("name", "moves", "cleanup"),
    [("search", "", False), ("search", "pass", True), ("greedy", "pass", True)],
)
def test_a_slow_solver_does_not_lose_on_time(monkeypatch, name, moves, cleanup):
    """The clock is a false one, on which each question takes a fifth of a second."""
    board = after(ending("seki-five-stones-inside").with_stones([], None), moves)
    player, now, ask = Player(name), [0.0], GroupSearch.ask
    player.prepare(board)

    def slow_ask(*given):
        now[0] += 0.2
        return ask(*given)

    def search_to_a_pass(_, board, limits, **more):
        now[0] += limits.seconds
        return SearchResult("pass", 0, False, 1, 1, ("pass",))

    monkeypatch.setattr(GroupSearch, "ask", slow_ask)
    monkeypatch.setattr(Searcher, "search", search_to_a_pass)
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    player.choose_move(board, Clock(0, 1, periods=1), cleanup=cleanup)
    assert 0 < now[0] < 1
