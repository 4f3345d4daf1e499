"""Every level of Coulom's table, in a diagram. The moves given are played first."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma.evaluation.strength import probabilities_of
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.rules import Board, Colour
from tests.support import after, mirror_image, random_board, turned


def levels_of(model, board, vertex):
    (move,) = (move for move in model.rank_moves(board) if move.vertex == vertex)
    return {weight.group: weight.level for weight in move.features}


def whites_turn(diagram):
    return Board.from_diagram(diagram, Colour.WHITE)


RESCUE = """
    . . . . .
    . . . . .
    . X O . .
    X O X . .
    . . . . .
"""
RECAPTURE = """
    . . . . .
    . . . . .
    . . X . .
    . X . X .
    . . . . .
"""
ROOM_TO_RUN = """
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . X O X . .
    . . . X . . .
    . . . . . . .
"""
LADDER = """
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . X . . . .
    . X O . . . .
    . . X X . . .
    . . . . . . .
"""
BEFORE_LADDER = LADDER.replace(". . X . . . .", ". . . . . . .")
KO = """
    . . . X . . .
    . . X O . . .
    . . . . . . .
    . . . . . . .
    . X O . . . .
    X . X O . . .
    . X O . . . .
"""


@pytest.mark.parametrize(
    ("board", "moves", "vertex", "group", "level"),
    [
        (lambda: Board(9), "E5", "pass", "pass", "first"),
        (lambda: Board(9), "E5 pass", "pass", "pass", "second"),
        (lambda: whites_turn(RESCUE), "D2", "B1", "capture", "rescue"),
        (lambda: whites_turn(RECAPTURE), "C2", "C1", "capture", "recapture"),
        (lambda: whites_turn(ROOM_TO_RUN), "D5", "D4", "capture", "prevent-connection"),
        (lambda: whites_turn(ROOM_TO_RUN), "A7", "D4", "capture", "free"),
        (lambda: whites_turn(LADDER), "A1", "D3", "capture", "ladder"),
        (
            lambda: Board.from_diagram(ROOM_TO_RUN.replace("X O X", "X O .")),
            "E3",
            "D4",
            "extension",
            "free",
        ),
        (lambda: Board.from_diagram(BEFORE_LADDER), "C4", "D3", "extension", "ladder"),
        (lambda: whites_turn(ROOM_TO_RUN), "", "D4", "extension", None),
        (lambda: whites_turn(RECAPTURE), "", "C2", "self-atari", "yes"),
        (lambda: Board.from_diagram(RECAPTURE), "", "C2", "self-atari", None),
        (lambda: Board.from_diagram(BEFORE_LADDER), "", "C4", "atari", "ladder"),
        (lambda: Board.from_diagram(BEFORE_LADDER), "", "D3", "atari", "other"),
        (lambda: Board(9), "E5 E4 D4 A9", "E3", "atari", "other"),
        (lambda: whites_turn(KO), "B2", "E6", "atari", "ko"),
        (lambda: whites_turn(KO), "A7", "E6", "atari", "other"),
        (lambda: Board(9, 13), "", "J7", "line", "1"),
        (lambda: Board(9, 13), "", "E10", "line", "4"),
        (lambda: Board(9, 13), "", "E7", "line", None),
        (lambda: Board(19), "K10", "K11", "distance", "2"),
        (lambda: Board(19), "K10", "L12", "distance", "5"),
        (lambda: Board(19), "K10", "K18", "distance", "16"),
        (lambda: Board(19), "K10", "A1", "distance", "17+"),
        (lambda: Board(19), "K10 pass", "K11", "distance", None),
        (lambda: Board(19), "K10 A1", "L11", "distance-before", "3"),
        (lambda: Board(19), "K10 A1", "K11", "influence", "much/no"),
    ],
)
def test_level(model, board, moves, vertex, group, level):
    assert levels_of(model, after(board(), moves), vertex).get(group) == level


@given(seed=st.integers(0, 999), moves=st.integers(1, 70), symmetry=st.integers(0, 7))
def test_symmetry_and_colour_swap_change_no_feature(model, seed, moves, symmetry):
    def teams(board, symmetry):
        return {
            turned(move.vertex, 7, symmetry): [(each.group, each.level) for each in move.features]
            for move in model.rank_moves(board)
        }

    board = random_board(7, 7, seed, moves)
    assert teams(board, symmetry) == teams(mirror_image(board, symmetry), 0)


@given(width=st.integers(1, 25), height=st.integers(1, 25), seed=st.integers(0, 999))
def test_training_sees_what_explanation_sees(model, width, height, seed):
    game = Game.from_board(random_board(width, height, seed, 12, ko="basic"))
    (teams,) = model._extractor.teams(Corpus([game]).shard(0))
    chances = probabilities_of(teams, model._fitted.gammas, model._extractor.offsets)
    last = game.move_count
    ranked = {move.vertex: move.probability for move in model.rank_moves(game.board(last))}
    assert np.sort(chances[teams.starts[-2] :]) == pytest.approx(sorted(ranked.values()))
    assert chances[teams.winners[-1]] == pytest.approx(ranked[game.moves[-1].vertex])
