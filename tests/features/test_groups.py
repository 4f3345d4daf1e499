"""Every level of Coulom's table, and some of the others. The moves given are played first."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma.policy.model.bradley_terry import probabilities_of
from haengma.records import Game
from haengma.records.corpus import Corpus
from haengma.rules import Board, Colour
from tests.support import after, gammas_of, levels_of, mirror_image, random_board, turned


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


def test_a_block_that_could_retake_a_ko_next_is_not_caught_in_a_ladder(model):
    board = Board.from_diagram("""
        . . . . . . .
        . X . X . . .
        . X O X . . .
        X O . O O . .
        . X O . . . .
        . . . . . . .
    """)
    after(board, "C3").to_move = Colour.BLACK
    assert levels_of(model, board, "C5")["capture"] == "free"


THREE = ". . . . .\n. . . . .\nO O O O O\nX X X X O\n. . . X O"
ALIVE = """
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    . . . . . . .
    X X X X X . .
    . X . . X . .
"""
SNAPBACK = """
    . . . . . .
    . . . . . .
    X X X X . .
    X O O O X .
    X O . . O .
"""
# White can take a stone on B2 and is then in atari, but that is a ko and no snapback.
OPEN_KO = """
    . . . . .
    . O X . .
    O . . X .
    . O X . .
"""
EYE = """
    . . . . .
    . O X . .
    . X . X .
    . . . . .
    . . . . .
"""
WHOLE_EYE = EYE.replace(". . . . .\n    . . . . .", ". . X . .\n    . . . . .")


@pytest.mark.parametrize(
    ("board", "moves", "vertex", "group", "level"),
    [
        (lambda: Board(9), "E5 E4 D4 A9", "F4", "neighbourhood", ".O2X/.*./..."),
        (lambda: Board(9), "E5", "F6", "reply", ".../.@./... 1,1"),
        (lambda: Board(9), "E5", "E8", "reply", None),
        (lambda: Board(9), "E5", "E4", "approach", ".../O*./... 1,0"),
        (lambda: Board(9), "E5 A9", "C4", "follow-up", ".../.@./... 2,1"),
        (lambda: Board(9), "E5", "E9", "nearness", "8"),
        (lambda: Board(9), "E5", "A9", "nearness", None),
        (lambda: whites_turn(RESCUE), "D2", "B1", "answer", "rescue"),
        (lambda: whites_turn(RECAPTURE), "C2", "C1", "answer", "recapture"),
        (lambda: Board.from_diagram(BEFORE_LADDER), "C4", "D3", "answer", "extension"),
        (lambda: Board(9), "B2 A1 B1", "A2", "answer", "futile"),
        (lambda: Board(9), "B1 A1 J9 pass A2 pass", "A1", "answer", None),
        (lambda: Board.from_diagram(". . .\nX . X\nO . O"), "", "B1", "double", "capture"),
        (lambda: Board(9), "D5 E5 E6 F4 G4 A9 F3 A8", "F5", "double", "atari"),
        (lambda: Board(9), "D5 E5 E6 F4 G4 A9 F3", "F5", "double", "defence"),
        (lambda: whites_turn(BEFORE_LADDER), "", "C4", "ladder", "saves/none/none"),
        (lambda: whites_turn(LADDER), "", "D3", "ladder", "adds/none/3+"),
        (lambda: whites_turn(RECAPTURE), "", "C2", "ladder", "self-ladder/none/3+"),
        (lambda: Board.from_diagram(SNAPBACK), "", "D1", "ladder", "snapback/none/2"),
        (lambda: Board.from_diagram(OPEN_KO), "", "B2", "ladder", "self-ladder/none/2"),
        (lambda: Board(19), "K10 K13 K16", "K15", "distances", "2/4/6-8"),
        (lambda: Board(19), "K10 K13 A1 T19", "K11", "earlier-distances", "4/2/9+"),
        (lambda: Board(9), "E5 E4", "E3", "last-move", "contact/2/none"),
        (lambda: whites_turn(KO), "B2", "G1", "last-move", "ko/9-11/threat"),
        (lambda: whites_turn(KO), "B2 G1", "C2", "last-move", "apart/9-11/fill"),
        (lambda: whites_turn(KO), "B2 G1 G2", "C2", "last-move", "atari/7-8/retake"),
        (lambda: whites_turn(KO), "B2", "E6", "ko-threat", "threat/2/1"),
        (lambda: Board.from_diagram(ALIVE), "F2", "A3", "fate", "1/5+/9+"),
        (lambda: Board(9), "E5 A9 E3 A8", "E4", "cut", "2/0/9+"),
        (lambda: Board(9), "E5 A9 E3", "E4", "cut", "0/2/2-4"),
        (lambda: whites_turn(LADDER), "", "D3", "own-block", "1/1/2"),
        (lambda: Board.from_diagram(LADDER), "", "D3", "enemy-block", "1/1/2"),
        (lambda: Board(19), "K10 D4", "K13", "nearest", "3/7+/5+"),
        (lambda: Board(19), "K10 K11 N13 P10", "K9", "crowd", "1/1/0-7"),
        (lambda: Board(19), "D3 M3", "G3", "side", "own 3/enemy 5/3"),
        (lambda: Board(19), "", "C5", "place", "3/5/0-2"),
        (lambda: Board(5, 19), "A1 A19 E1 E19", "C5", "place", "3/5/3-7"),
        (lambda: Board.from_diagram(EYE), "", "C2", "eye", "makes/none/none"),
        (lambda: whites_turn(EYE), "", "C2", "eye", "none/prevents/none"),
        (lambda: Board.from_diagram(WHOLE_EYE), "", "C3", "eye", "fills/none/none"),
        (lambda: whites_turn(WHOLE_EYE), "", "D2", "eye", "none/falsifies/none"),
        (lambda: Board.from_diagram(ALIVE), "", "C1", "safety", "own"),
        (lambda: whites_turn(ALIVE), "", "C1", "safety", "enemy"),
        (lambda: whites_turn(ALIVE), "", "C3", "safety", "by enemy"),
        (lambda: Board.from_diagram(THREE), "", "B1", "eye-space", "saves"),
        (lambda: Board.from_diagram(THREE), "", "A1", "eye-space", "own"),
        (lambda: whites_turn(THREE), "", "B1", "eye-space", "kills"),
        (lambda: Board.from_diagram(LADDER), "", "D3", "attack", "0/1/much"),
        (lambda: whites_turn(LADDER), "", "D3", "defence", "0/1/much"),
        (lambda: Board(19), "K10 pass", "K12", "strength", "21+/none/0-7"),
    ],
)
def test_richer_level(everything, board, moves, vertex, group, level):
    assert levels_of(everything, after(board(), moves), vertex).get(group) == level


@given(seed=st.integers(0, 999), moves=st.integers(1, 70), symmetry=st.integers(0, 7))
def test_symmetry_and_colour_swap_change_no_feature(everything, seed, moves, symmetry):
    def teams(board, symmetry):
        return {
            turned(move.vertex, 7, symmetry): [(each.group, each.level) for each in move.features]
            for move in everything.rank_moves(board)
        }

    board = random_board(7, 7, seed, moves)
    assert teams(board, symmetry) == teams(mirror_image(board, symmetry), 0)


@given(width=st.integers(1, 25), height=st.integers(1, 25), seed=st.integers(0, 999))
def test_training_sees_what_explanation_sees(everything, games, width, height, seed):
    """Training keeps one scene from move to move, and from a game on another board."""
    model, game = everything, Game.from_board(random_board(width, height, seed, 12, ko="basic"))
    *_, teams = model.model.extractor.teams(Corpus([games[0], game])[0])
    chances = probabilities_of(teams, gammas_of(model), model.model.extractor.offsets)
    last = game.move_count
    ranked = {move.vertex: move.probability for move in model.rank_moves(game.board(last))}
    assert np.sort(chances[teams.starts[-2] :]) == pytest.approx(sorted(ranked.values()))
    assert chances[teams.winners[-1]] == pytest.approx(ranked[game.moves[-1].vertex])
