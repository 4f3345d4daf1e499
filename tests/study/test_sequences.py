import dataclasses
import json
from collections import Counter

import pytest

from haengma import HaengmaError, Workers
from haengma.patterns.wildcards import Shape
from haengma.records import Game, read_game, reader, to_sgf
from haengma.rules import Board
from haengma.study.archive import sequences, variations
from haengma.study.archive.finder import find_shape
from haengma.study.archive.indexing import index_in_memory
from haengma.study.archive.look_up import Query, findings_data
from haengma.study.archive.sequences import with_sequences
from haengma.tools.pages.variations_page import render_variations
from tests.support import random_board, random_play

CORNER = Shape.parse("#..../#..X./#..../#..../#####")
USUAL, MIRRORED, ODD = "C3 B3 B4 B2", "C3 C2 D2 B2", "C3 B3 B2"


def game_of(moves, black="Ann", white="Bob"):
    board = Board(19)
    for vertex in moves.split():
        board.play(vertex)
    return dataclasses.replace(Game.from_board(board, black=black, white=white), winner=1)


def tree_of(games, depth=5, player=None, shape=CORNER):
    index = index_in_memory("games", games)
    found = find_shape(shape, index, workers=Workers(1))
    return findings_data(Query(shape), with_sequences(found, shape, index, depth, None, player))


def main_line(data):
    return [(each["player"], each["times"]) for each in next(variations.usual_lines(data))]


def test_mirrored_and_swapped_lines_are_one():
    data = tree_of([game_of(USUAL), game_of(MIRRORED), game_of(f"K10 {USUAL}"), game_of(ODD)])
    assert main_line(data) == [("O", 4), ("X", 3), ("O", 3)]
    usual, odd = data["continuations"][0]["continuations"]
    assert (usual["share"], usual["at_once"], usual["win_rate"]) == (0.75, 3, pytest.approx(2 / 3))
    assert (odd["times"], odd["continuations"]) == (1, [])


def test_the_depth_ends_a_line_and_a_move_elsewhere_does_not():
    games = [game_of(USUAL), game_of("C3 B3 K10 K11 B4 B2")]
    assert main_line(tree_of(games, 2)) == [("O", 2), ("X", 2)]
    assert next(variations.usual_lines(tree_of(games)))[1]["at_once"] == 1


def test_a_player_leaves_the_usual_line():
    games = [*[game_of(USUAL)] * 3, game_of(ODD, black="<i>Cat"), game_of(USUAL, white="<i>Cat")]
    data = tree_of(games, player="<i>Cat")
    (departure,) = data["departures"] = variations.departures(data)
    assert (departure["played"]["by_player"], departure["usual"]["times"]) == (1, 4)
    assert [each["by_player"] for each in departure["after"]] == [1]
    page = render_variations(variations.Layout(Query(CORNER), 19, 19), data, "<i>Cat", 3).decode()
    assert "&lt;i&gt;Cat played X at a" in page
    assert "<i>" not in page
    assert not variations.departures(tree_of(games, player="Bob"))
    with pytest.raises(HaengmaError, match="Dan plays in none"):
        tree_of(games, player="Dan")


def test_the_command_counts_all_the_games_and_writes_both_kinds(cli, tmp_path):
    games, shape = tmp_path / "games.sgf", "/".join(CORNER.rows)
    some = [game_of(f"{USUAL} K{row}") for row in (9, 10, 11)] + [game_of(ODD, black="Cat")]
    games.write_text("".join(map(to_sgf, some)))
    data = json.loads(cli("find", shape, games, "--depth", 3, "--player", "Cat", "--json"))
    assert (data["games"], len(data["departures"])) == (4, 1)
    for name in ("tree.sgf", "tree.html"):
        assert "X 2" in cli("find", shape, games, "-o", tmp_path / name)
    assert len(read_game(tmp_path / "tree.sgf").moves) == 3
    assert "will not replace" in cli("find", shape, games, "-o", games, status=1)
    assert "as .sgf or .html" in cli("find", shape, games, "-o", tmp_path / "tree", status=1)
    assert "does not occur" in cli("find", "XXX/OOO", games, "-o", tmp_path / "no.sgf", status=1)


def test_a_shape_that_is_too_common_is_refused(monkeypatch):
    monkeypatch.setattr(sequences, "MAX_ANSWERS", 1)
    with pytest.raises(HaengmaError, match="draw more of it"):
        tree_of([game_of(USUAL)] * 2)


@pytest.mark.parametrize("text", ["XO", "X.o/.??", "../.."])
def test_the_times_settle_what_following_finds(text):
    """One game alone is never settled by its times."""
    games = [Game.from_board(random_board(7, 6, seed, 20 + 15 * seed)) for seed in range(6)]
    for seed in range(5):  # with setup stones, some of which are captured
        board = Board(7, 6).with_stones(["A1", "C3"], 1).with_stones(["D3"], 2)
        list(random_play(board, seed, 15 * seed))
        games.append(Game.from_board(board))
    games.append(Game.from_board(random_board(19, 19, 0, 300)))

    def counts(some):
        found, total = find_shape(Shape.parse(text), some, 99, Workers(1)), Counter()
        for each in found.continuations:
            total[each.cell, each.player] += each.times + 1000j * each.at_once
        return dict(total), found.occurrences, found.places[:, 1].tolist()

    together, alone = counts(games + games[-1:] * 5), [counts([game]) for game in games]
    alone += alone[-1:] * 5
    assert together[0] == {key: sum(it[0].get(key, 0) for it in alone) for key in together[0]}
    assert together[1:] == (sum(it[1] for it in alone), [move for it in alone for move in it[2]])


def test_every_line_of_the_sgf_can_be_played(tmp_path):
    """In so small a shape, stones outside it capture, and kos are retaken."""
    games = [Game.from_board(random_board(5, 5, seed, 70)) for seed in range(20)]
    shape = Shape.parse("#X./#../###")
    data, path = tree_of(games, 8, shape=shape), tmp_path / "tree.sgf"
    path.write_text(variations.Layout(Query(shape), 5, 5).to_sgf(data, None))
    assert "AE[" in path.read_text()
    assert not [note for note in read_game(path).notes if "variation" not in note]

    def follow(node, board):
        for child in node.children:
            after = board.copy()
            if erased := child.properties.get("AE"):
                after = after.with_stones([tree.vertices_in(each)[0] for each in erased], None)
            else:
                move = tree.move_in(child)
                after.play(move.vertex, move.colour)
            follow(child, after)

    tree = reader.tree_of(str(path), read_game(path))
    follow(tree.root, variations.Layout(Query(shape), 5, 5).board)
