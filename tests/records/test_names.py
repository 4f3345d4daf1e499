"""One person's spellings are joined, and two people never are."""

import dataclasses
import json

import pytest

from haengma.records import Selection, to_sgf
from haengma.records.names import names_in
from haengma.records.parsers.values import escaped
from tests.support import read


def game_of(tmp_path, name, more=""):
    return read(tmp_path, f"(;PB[{escaped(name)}]{more};B[aa])")[0][0]


def is_found(player, game):
    return bool(list(Selection(player=player).apply([game])))


@pytest.mark.parametrize(
    "spellings",
    [
        [
            "pine",
            "PINE",
            "pine [7k]",
            "pine[6k?]",
            "pine (2D)",
            "pine [3d*]",
            "pine [?]",
            "pine [-]",
        ],
        [
            "pine",
            "pine (6段)",
            "pine\uff08十二级\uff09",
            "pine (3 dan)",
            "pine (14.3k)",
            "pine【5급】",
        ],
        ["Lee Sedol", "Lee  Sedol 9p", "Lee\xa0Sedol, 9 dan", "lee sedol 九段", "Lee Sedol (P9段)"],
        [
            "Zo\xeb Lind\xe9n",
            "Zoe\u0308 Linde\u0301n",
            "ZO\xcb LIND\xc9N\u200b",
            "\ufeffZo\xeb Lin\xadd\xe9n",
        ],
        ["pine7", "\uff50\uff49\uff4e\uff45\uff17", "pine7 [7k]\u200e"],
        ["이세돌", "\u110b\u1175\u1109\u1166\u1103\u1169\u11af", "이 세돌"],
        ["井山裕太", "井山 裕太", "井山\u3000裕太"],
        ["O'Neil", "O\u2019Neil"],
    ],
    ids=lambda spellings: ascii(spellings[1]),
)
def test_spellings_of_one_name_are_one_player(tmp_path, spellings):
    games = [game_of(tmp_path, name) for name in spellings]
    assert [(it, game.black) for it in spellings for game in games if not is_found(it, game)] == []


@pytest.mark.parametrize(
    "people",
    [
        ["Sam", "Sam (pine1987)", "Sam (oak2004)", "Sam (oak7k)", "Sam (3dprint)", "Sam (k2)"],
        ["iam", "iam12k", "iam13k", "iam 51k", "iam (12k)x"],
        ["Wang Lei", "Wang Lei (b)", "WangLei", "Wang Lei 2", "Lei Wang", "Wang Lei & Kim"],
        ["Linden", "Lind\xe9n", "ko2", "ko\xb2", "围棋", "围棋九段", "围棋9段"],
    ],
    ids=lambda people: people[0],
)
def test_two_people_are_never_one_player(tmp_path, people):
    games = [game_of(tmp_path, name) for name in people]
    found = [(name, game.black) for name in people for game in games if is_found(name, game)]
    assert found == [(name, name) for name in people]
    assert {game.black_rank for game in games} == {None}


@pytest.mark.parametrize(
    ("stated", "more", "name", "rank"),
    [
        ("pine [7k]", "", "pine", "7k"),
        ("pine [7k]", "BR[6k]", "pine", "6k"),
        ("Di (2250)", "", "Di", "2250"),
        ("Kim (1987)", "BR[3p]", "Kim (1987)", "3p"),
        ("Pine 3p & Birch 9p", "", "Pine 3p & Birch 9p", None),
        ("(6段)", "", None, "6段"),
    ],
)
def test_a_rank_is_taken_from_the_name(tmp_path, stated, more, name, rank):
    game = game_of(tmp_path, stated, more)
    assert (next(iter(names_in(game).values()), None), game.black_rank) == (name, rank)
    assert is_found(stated, game) or not name


def test_a_name_is_found_when_it_is_typed_in_the_c_locale(tmp_path):
    typed = "Zo\xeb".encode().decode("ascii", "surrogateescape")
    assert is_found(typed, game_of(tmp_path, "Zo\xeb"))


def test_the_coach_and_the_index_know_players_as_the_filter_does(cli, games, tmp_path):
    names = ["Sam (pine1987)", "Sam (oak2004)", "Zo\xeb [7k]", "Zoe\u0308", "zo\xeb\u200b (6k)"]
    names += ["\ufffd?佳", "\ufffd?佳", "?"]
    named = (
        dataclasses.replace(it, black=name, white=None)
        for it, name in zip(games, names, strict=False)
    )
    (records := tmp_path / "games.sgf").write_text("".join(map(to_sgf, named)), encoding="utf-8")
    players = json.loads(cli("profile", records, "--json", "--jobs", 1))["players"]
    counts = {each["player"]: each["games"] for each in players}
    assert counts == {"Zo\xeb": 3, "Sam (pine1987)": 1, "Sam (oak2004)": 1}
    assert "3 names were left out" in cli.errors
    cli("index", records, "-o", index := tmp_path / "games.hgi", "--jobs", 1)
    for name, count in counts.items():
        for source in (records, index):
            assert (
                json.loads(cli("find", "X", source, "--player", name, "--json"))["games"] == count
            )
    assert "The players are Sam (pine1987) (1), Sam (oak2004) (1), Zo\xeb (3)" in cli(
        "profile", records, "--player", "Sam", status=1
    )


def test_a_game_that_is_too_long_to_profile_is_named_as_the_cause(cli, tmp_path):
    (tmp_path / "long.sgf").write_text(f"(;PB[pine];B[aa]{';W[];B[]' * 500})")
    message = cli("profile", tmp_path / "long.sgf", "--player", "pine", status=1)
    assert message.endswith("nobody to profile: 1 game was left out for having over 1,000 moves")
