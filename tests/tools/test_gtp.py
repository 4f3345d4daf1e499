import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma.search import Player
from haengma.tools.engine import Engine
from haengma.tools.gtp import MAX_LINE_BYTES, serve
from tests.support import HAENGMA, GtpProcess

KO = "boardsize 4\n" + "".join(
    f"play {move}\n" for move in ("b B3", "w C3", "b A2", "w B2", "b B1", "w C1", "w D2", "b C2")
)


def replies(script, ko="positional"):
    written = io.StringIO()
    script = script if isinstance(script, bytes) else script.encode()
    serve(Engine(Player("go1", seed=1), ko).commands(), io.BytesIO(script), written)
    assert written.getvalue().endswith("\n\n") or not written.getvalue()
    return [reply.strip() for reply in written.getvalue().split("\n\n")[:-1]]


@pytest.mark.parametrize(
    ("script", "last"),
    [
        ("protocol_version", "= 2"),
        ("7 name # a comment\r\n\n  \n", "=7 Haengma"),
        ("\ufeffknown_command\treg_genmove", "= true"),
        ("known_command dance", "= false"),
        ("12 dance", "?12 unknown command"),
        ("quit\nname", "="),
        ("boardsize 26", "? unacceptable size"),
        ("boardsize 3 1\nplay B b1\nall_legal black", "= A1 C1"),
        ("boardsize 3 1\nplay B b1\nall_legal w", "="),
        ("play W PASS\nplay b pass\nplay b D4\nplay b D5\nlist_stones b", "= D4 D5"),
        ("play b D4\n3 play w D4", "?3 illegal move"),
        ("undo", "? cannot undo"),
        ("play b D4\nundo\nis_legal w D4", "= 1"),
        ("play b D4\nclear_board\nlist_stones b", "="),
        ("komi 2\nboardsize 3\nplay b B2\nfinal_score", "= B+7"),
        ("boardsize 3\nreg_genmove w\nlist_stones w", "="),
        ("boardsize 1\ngenmove b", "= pass"),
        ("boardsize 2\nplay b A1\nshowboard", "= \n   A B\n 2 . .\n 1 X ."),
        (KO + "captures b", "= 1"),
        (KO + "play w B2", "? illegal move"),
        (KO + "play w pass\nplay b pass\nis_legal w B2", "= 0"),
        (KO + "play w pass\nplay b pass\nplay w B2", "="),
        ("x" * MAX_LINE_BYTES + "name", "? a line has at most 65,536 bytes"),
    ],
    ids=lambda text: text[-30:],
)
def test_conversations(script, last):
    assert replies(script)[-1] == last


def test_the_ko_rule_is_the_one_asked_for():
    assert replies(KO + "play w pass\nplay b pass\nis_legal w B2", "basic")[-1] == "= 1"


@pytest.mark.parametrize(
    "line",
    ["play", "play b", "play red A1", "play b Z99", "komi nan", "boardsize ²", "loadsgf -", "5"],
)
def test_a_malformed_command_gets_a_question_mark(line):
    refusal, answer = replies(f"{line}\nname")
    assert (refusal[0], answer) == ("?", "= Haengma")


def test_genmove_plays_its_move_for_the_colour_asked():
    _, move, stones = replies("boardsize 9\ngenmove w\nlist_stones w")
    assert move == stones != "="


def test_loadsgf(tmp_path):
    path = tmp_path / "My Game.SGF"
    path.write_text("(;SZ[5]KM[1]AB[aa];W[bb];B[cc];W[dd])")
    script = f"loadsgf {path} 3\nlist_stones b\nundo\nlist_stones b\nloadsgf {path}\nfinal_score"
    assert replies(script) == ["= white", "= C3 A5", "=", "= A5", "= black", "= W+1"]


words = st.sampled_from(
    [*Engine(None, "basic").commands(), "b", "w", "A1", "pass", "2", "0", "-1", "#"]
)
lines = st.lists(words.map(str.encode) | st.binary(max_size=4), max_size=4).map(b" ".join)


@given(st.lists(lines, max_size=12))
def test_fuzz(script):
    answers = replies(b"\n".join([*script, b"99 name"]))
    assert all(answer[0] in "=?" for answer in answers)
    assert answers[-1] == "=99 Haengma"


def test_a_second_process_searches_on_the_warm_cache():
    """A recursive kernel that is compiled for two signatures crashes when it is loaded again."""
    moves = []
    for _ in range(2):
        engine = GtpProcess(*HAENGMA, "gtp", "--nodes", "300")
        for command in ("boardsize 9", "play b E5", "play w E4", "play b D4"):
            engine(command)
        moves.append(engine("genmove w"))
        engine.close()
    assert moves[0] == moves[1] != "pass"
