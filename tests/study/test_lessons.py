"""One side's lessons: episodes, the stones at stake, and homework."""

import json

import numpy as np
import pytest
from sgfmill import sgf, sgf_grammar

from haengma import Workers
from haengma.policy import MoveEvaluator
from haengma.reading import read
from haengma.records import Game, read_games, to_sgf
from haengma.rules import Board, Colour
from haengma.study.analysts import Position
from haengma.study.coach.coaching import coach_for
from haengma.study.coach.course import Course
from haengma.study.coach.game_review import mistakes_in, review_game
from haengma.study.coach.oversights import overlooked_at
from haengma.study.coach.stakes import matters, reason_for
from haengma.study.coach.suspicion import WEIGHTS, signals_of, suspicion_of
from haengma.value import StateEvaluator
from tests.support import after, drawn_game

# Whoever plays J2 decides the life of Black's corner, and with that the game.
CORNER = """
    . . . . X O . . .
    . X . . X O . O .
    . . . . X O . . .
    . . X . X O . O .
    . . . . X O O O O
    . X . . X O X X X
    . . . . X O X X .
    . . X . X O X X .
    . . . . X O X X .
    """
GROUP = {"G1", "H1", "G2", "H2", "G3", "H3", "G4", "H4", "J4"}
CUTTING_STONES = """
    . . . . . . .
    . . . . . . .
    . . O O . . .
    . O X X . . .
    . . O O . . .
    . . . . . X .
    . . . . . . .
    """


def game_of(moves):
    board = after(Board.from_diagram(CORNER, komi=14.5), moves)
    return Game.from_board(board, black="Ann", white="Bo")


@pytest.fixture(scope="module")
def missed_thrice():
    return game_of("A9 J9 A7 G9 A5 J2")


def test_moves_that_miss_one_point_are_one_episode(missed_thrice, nine, network):
    black, white = mistakes_in(review_game(missed_thrice, nine, network))
    assert (black.colour, black.episode, black.better) == ("B", (1, 3, 5), "J2")
    assert (white.colour, white.episode, white.better) == ("W", (2, 4), "J2")
    story = (
        "The chance arose at move 1 and stayed open for 5 moves, until White played J2 at move 6."
    )
    assert story in black.notes
    assert black.notes[-1].startswith("This is where the game turned")
    for each, verb in ((black, "saves"), (white, "kills")):
        assert (each.stakes.kind in ("life", "capture"), set(each.stakes.stones)) == (True, GROUP)
        assert (each.line[0], each.refutation[:2]) == ("J2", (each.vertex, "J2"))
        assert each.summary.startswith(f"J2 {verb if each.stakes.kind == 'life' else ''}")


def test_a_point_that_is_missed_again_after_a_pause_is_told_once(
    missed_thrice, nine, network, monkeypatch
):
    monkeypatch.setattr("haengma.study.coach.episodes._LONGEST_PAUSE", 1)
    told = mistakes_in(review_game(missed_thrice, nine, network, sides=[Colour.BLACK]))
    assert [each.episode for each in told] == [(1, 3, 5)]


def test_a_decided_game_is_said_to_be(nine, network):
    board = after(Board.from_diagram(CORNER, komi=-40), "A9 J2")
    (late,) = mistakes_in(review_game(Game.from_board(board), nine, network, sides=[Colour.BLACK]))
    assert late.notes[-1].startswith("The game was already decided: Black led by about")


def test_no_evaluation_is_repeated(missed_thrice, nine, network, monkeypatch):
    seen, output = [], StateEvaluator.output

    def counting(self, board, symmetry=0):
        seen.append((board.position_key(), symmetry))
        return output(self, board, symmetry)

    monkeypatch.setattr(StateEvaluator, "output", counting)
    review_game(missed_thrice, nine, network, workers=Workers(1))
    assert len(seen) == len(set(seen)) > missed_thrice.move_count


def test_stakes_need_reading_as_well_as_the_networks_word():
    board = Board.from_diagram(CUTTING_STONES)
    everything, nothing = np.full(49, 2.0) * (board.stone_array() == 1), np.zeros(49)
    stakes, line, refutation = reason_for(board, "G7", "E4", everything)
    assert (stakes.kind, stakes.stones, stakes.grade) == ("capture", ("C4", "D4"), "read")
    assert (line[0], refutation) == ("E4", ("G7", "E4"))
    assert reason_for(board, "G7", "E4", nothing) is None
    assert (
        reason_for(board, "G7", "A7", everything * np.isin(board.vertices(), stakes.stones)) is None
    )


def test_stones_that_needed_no_move_give_the_better_one_no_credit():
    board = Board.from_diagram(CORNER).with_stones(["J2"], Colour.BLACK)
    swings = 2.0 * np.isin(board.vertices(), list(GROUP))
    stakes = reason_for(board, "J1", "A9", swings).stakes
    assert (stakes.needs_move, set(stakes.stones)) == (False, GROUP | {"J2"})


def test_stakes_matter_only_if_the_stones_change_hands(missed_thrice, nine, network):
    position, coach = Position.of(missed_thrice, 1), coach_for(missed_thrice, nine, network)
    swings = 2.0 * np.isin(position.board.vertices(), list(GROUP))
    reason = reason_for(position.board, "A9", "J2", swings)
    assert matters(reason, position, coach.lookahead)
    assert not matters(reason._replace(line=("A7",)), position, coach.lookahead)


def test_a_wasted_move_is_the_suspect_of_a_long_game():
    model, value = MoveEvaluator.load(size=13), StateEvaluator.load(size=13)
    board = drawn_game([model, model], 13, 56, 0).board()
    coach = coach_for(Game.from_board(board), model, value)
    board.play(next(at for at in ("A1", "N1", "A13", "N13") if board.is_legal(at)))
    for _ in range(4):
        board.play(next(iter(coach.lookahead.likeliest(board))))
    course = Course.of(Game.from_board(board), coach, Workers(1))
    suspects = suspicion_of(course, coach, Workers(1)).suspects(dict.fromkeys(course.stones), 10)
    assert (57 in suspects, len(suspects) < 15) == (True, True)
    signals = signals_of(course, coach.lookahead, Workers(1))
    assert (signals.shape, signals[:, 0].mean()) == ((61, 2 * len(WEIGHTS)), pytest.approx(0))


def test_stakes_are_not_missed_before_their_stones_are_played():
    board = Board.from_diagram(CUTTING_STONES)
    stakes = reason_for(board, "G7", "E4", 2.0 * (board.stone_array() == 1)).stakes
    assert stakes.needs_move
    assert stakes.are_missed_by("A7", board, board)
    assert not stakes.are_missed_by("A7", board.with_stones(["C4"], None), board)


def test_reading_finds_a_missed_capture(nine, network):
    def hints_for(last):
        moves = f"E5 D5 D8 F5 F8 D6 J7 F6 J6 D7 E6 F7 J5 E4 E7 {last}"
        game = Game.from_board(after(Board(9), moves))
        return overlooked_at(16, Course.of(game, coach_for(game, nine, network), Workers(1))).moves

    assert (hints_for("A1"), hints_for("E8")) == (("E8",), ())


def test_one_player_gets_only_their_own_lessons(cli, missed_thrice, tmp_path):
    (file := tmp_path / "game.sgf").write_text(to_sgf(missed_thrice))
    by_name = json.loads(cli("review", file, "--player", "bo", "--json"))
    assert by_name == json.loads(cli("review", file, "--colour", "w", "--json"))
    assert {each["colour"] for each in by_name["mistakes"] + by_name["surprises"]} == {"W"}
    black, white = cli("review", file).split("Lessons for White (Bo)")
    assert "Lessons for Black (Ann)\n\nMove " in black
    assert (black.count(", loses about"), white.count(", loses about")) == (1, 1)
    assert "Better is J2" in white
    assert "It names Ann (Black) and Bo (White)" in cli("review", file, "--player", "Cy", status=1)
    assert "not both" in cli("review", file, "--player", "Bo", "--colour", "B", status=1)
    assert "purple" in cli("review", file, "--colour", "purple", status=1)


def test_homework_states_its_goal_and_marks_every_right_move(cli, missed_thrice, tmp_path):
    (file := tmp_path / "game.sgf").write_text(to_sgf(missed_thrice))
    words = "review", file, "--colour", "B", "--problems", (problems := tmp_path / "p.sgf")
    (mistake,) = json.loads(cli(*words, "--json"))["mistakes"]
    (tree,), (game,) = sgf_grammar.parse_sgf_collection(problems.read_bytes()), read_games(problems)
    root = sgf.Sgf_game.from_coarse_game_tree(tree).get_root()
    assert root.get("C").startswith("Black to save")
    assert (root.get("PL"), len(root.get("TR"))) == ("b", len(GROUP))
    right, wrong = root
    assert (right.get_move(), right.get("C")[:8]) == (("b", (1, 8)), "Correct.")
    assert wrong[0].get_move() == ("w", (1, 8))
    assert b"Wrong." in tree.children[-1].sequence[-1]["C"][0]
    assert read(game.board(1), "life", "G1", move="J2").succeeds
    assert mistake["stakes"]["grade"] in ("read", "proven")
    assert "will not replace" in cli(*words, status=1)
    assert "two files" in cli("review", file, "-o", "same.sgf", "--problems", "same.sgf", status=1)


def test_a_game_without_a_clear_mistake_gets_no_homework(cli, tmp_path):
    (file := tmp_path / "game.sgf").write_text(to_sgf(Game.from_board(after(Board(9), "E5 C4"))))
    said = cli("review", file, "--problems", tmp_path / "p.sgf")
    assert "No move of Black's is listed" in said
    assert ("is not written" in cli.errors, (tmp_path / "p.sgf").exists()) == (True, False)
