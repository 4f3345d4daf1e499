import io
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from haengma.gtp.engine import Engine
from haengma.gtp.protocol import MAX_LINE_BYTES, serve
from haengma.player import Player
from haengma.rules import Board, Colour
from haengma.search import Limits
from tests.support import FINISHED, HAENGMA, SEKI, GtpProcess

KO = "boardsize 4\n" + "".join(
    f"play {move}\n" for move in ("b B3", "w C3", "b A2", "w B2", "b B1", "w C1", "w D2", "b C2")
)
ATARI = ".XXX.\n.XXX.\nXXOXX\n.....\n....."
UNDER = ".......\n" * 4 + "..OOO..\nXXXOXXX\n......."


def stones(diagram):
    board = Board.from_diagram(diagram)
    plays = (f"play {side} {vertex}\n" for side in Colour for vertex in sorted(board.stones(side)))
    return f"boardsize {board.width}\nkomi 0.5\n{''.join(plays)}"


def replies(script, ko="positional", engine=None):
    written = io.StringIO()
    script = script if isinstance(script, bytes) else script.encode()
    engine = engine or Engine(Player("go1", seed=1), ko)
    serve(engine.commands(), io.BytesIO(script), written)
    assert written.getvalue().endswith("\n\n") or not written.getvalue()
    return [reply.strip() for reply in written.getvalue().split("\n\n")[:-1]]


@pytest.mark.parametrize(
    ("script", "last"),
    [
        ("protocol_version", "= 2"),
        (f"{stones(ATARI)}attack c3", "= 1 C2"),
        (f"{stones(ATARI)}defend B3", "= 1 PASS"),
        (f"{stones(ATARI)}trymove b C2\npopgo\nattack C3", "= 1 C2"),
        (f"{stones(ATARI)}attack B3", "= 0"),
        (f"{stones(ATARI)}attack A1", "? there is no stone on A1"),
        (f"{stones(UNDER)}connect C2 E2", "= 1 D1"),
        (f"{stones(UNDER)}play b D1\nplay b C1\ndisconnect C2 E2", "= 0"),
        (f"{KO}play w pass\nattack C2", "= 2 B2"),
        (f"{KO}attack C2", "= 3 B2"),
        ("kgs-time_settings canadian -10 30 1", "="),
        ("7 name # a comment\r\n\n  \n", "=7 Haengma"),
        ("\ufeffknown_command\treg_genmove", "= true"),
        ("known_command dance", "= false"),
        ("12 dance", "?12 unknown command"),
        ("quit\nname", "="),
        ("boardsize 26", "? unacceptable size"),
        ("boardsize 2147483647", "? unacceptable size"),
        ("time_left b 2147483648 0", "? syntax error: not a number up to 2147483647"),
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
        ("fixed_handicap 5", "= D4 Q16 D16 Q4 K10"),
        ("boardsize 9\nfixed_handicap 2\nlist_stones b", "= C3 G7"),
        ("boardsize 8\nfixed_handicap 5", "? invalid number of stones"),
        ("fixed_handicap 2\nundo", "? cannot undo"),
        ("play b D4\nplace_free_handicap 2", "? board not empty"),
        ("boardsize 2\nplace_free_handicap 4", "? invalid number of stones"),
        ("set_free_handicap a1 T19\nlist_stones b", "= A1 T19"),
        ("set_free_handicap A1 a1", "? bad vertex list"),
        ("set_free_handicap A1 pass", "? bad vertex list"),
        ("boardsize 9\nkomi 0\nfixed_handicap 4\nkgs-rules chinese\nfinal_score", "= B+77"),
        ("boardsize 9\nkomi 0\nfixed_handicap 4\nkgs-rules aga\nfinal_score", "= B+78"),
        (stones(FINISHED) + "final_status_list dead", "= H3\nB7"),
        (stones(FINISHED) + "final_score", "= B+8.5"),
        (stones(FINISHED) + "kgs-rules japanese\nfinal_score", "= B+7.5"),
        (stones(SEKI) + "final_status_list SEKI", "= B1 C1 D1\nF1 A2 B2 C2 D2 E2 F2"),
        ("play b D4\nfinal_status_list alive", "= D4"),
        ("time_left b 10 0", "="),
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
    [
        "play",
        "play b",
        "play red A1",
        "play b Z99",
        "komi nan",
        "boardsize ²",
        "loadsgf -",
        "5",
        "time_settings 1 2",
        "time_settings -1 0 0",
        "time_settings 1 1 -1",
        "kgs-time_settings sundial",
        "kgs-time_settings byoyomi 1",
        "time_left b soon 0",
        "final_status_list ill",
        "kgs-rules mine",
        "fixed_handicap two",
    ],
)
def test_a_malformed_command_gets_a_question_mark(line):
    refusal, answer = replies(f"{line}\nname")
    assert (refusal[0], answer) == ("?", "= Haengma")


def test_genmove_plays_its_move_for_the_colour_asked():
    _, move, stones = replies("boardsize 9\ngenmove w\nlist_stones w")
    assert move == stones != "="


@pytest.mark.parametrize(("size", "count"), [(19, 40), (9, 12), (4, 15)])
def test_a_free_handicap_has_as_many_stones_as_are_asked_for(size, count):
    _, placed, listed = replies(f"boardsize {size}\nplace_free_handicap {count}\nlist_stones b")
    assert sorted(placed.split()) == sorted(listed.split())
    assert len(set(placed.split()[1:])) == count


@pytest.mark.parametrize("size", [7, 8, 9, 13, 19])
def test_the_fixed_handicap_is_gnu_gos(gnugo, size):
    peer = gnugo()
    for count in range(2, 10 if size % 2 and size > 7 else 5):
        peer(f"boardsize {size}")
        peer("clear_board")
        ours = replies(f"boardsize {size}\nfixed_handicap {count}")[-1].split()[1:]
        assert set(ours) == set(peer(f"fixed_handicap {count}").split())


@pytest.mark.parametrize(
    ("script", "seconds"),
    [
        ("time_settings 0 5 1", 4.5),
        ("time_settings 0 50 10\ntime_left b 6 3\ntime_left w 1 1", 2),
        ("time_settings 81 0 0\ntime_left b 1 0\nclear_board", 2),
        ("kgs-time_settings byoyomi 600 10 5\ntime_left b 10 3", 9.5),
        ("kgs-time_settings canadian 0 30 10", 3),
        ("kgs-time_settings absolute 162", 4),
        ("time_settings 9 9 9\nkgs-time_settings none", 1),
        ("time_settings 0 9 0", 1),
        ("time_settings 604800 0 0", 60),
        ("time_settings 0 86400 1\ntime_left b 86400 1", 60),
        ("time_settings 2147483647 2147483647 2147483647\ntime_left b 2147483647 0", 60),
    ],
)
def test_the_player_is_given_its_clock(script, seconds):
    class Timekeeper(Player):
        def choose_move(self, board, clock, *, limits, **_):
            given.append(limits.seconds)
            return "pass"

    given = []
    replies(f"boardsize 9\n{script}\ngenmove b", engine=Engine(Timekeeper("go0"), "basic"))
    assert given == [seconds]


def test_passing_and_the_cleanup_agree_with_the_dead_stones():
    engine = Engine(Player(limits=Limits(nodes=200), scoring="territory"), "positional")
    cleanup = "kgs-genmove_cleanup b\nplay w pass\n" * 30
    answers = replies(
        f"{stones(FINISHED)}genmove b\n{cleanup}final_status_list dead", engine=engine
    )
    assert (answers[-62], answers[-3], answers[-1]) == ("= pass", "= pass", "= H3")


def test_nothing_is_compiled_once_the_board_is_set():
    """In a process of its own, as this one has compiled everything already."""
    script = (
        "genmove b\nundo\n"
        + stones(FINISHED).split("\n", 1)[1]
        + "play w pass\ngenmove b\nundo\ngenmove w\n"
    )
    program = f"""
import io
from haengma.kernels.dispatcher import Dispatcher
from haengma.gtp import Engine, serve
from haengma.player import Player
from haengma.search import Limits
commands = Engine(Player(limits=Limits(nodes=50)), "positional").commands()
serve(commands, io.BytesIO(b"boardsize 9"), io.StringIO())
compile = Dispatcher.compile
Dispatcher.compile = lambda self, types: print(self) or compile(self, types)
serve(commands, io.BytesIO({script.encode()!r}), io.StringIO())
"""
    assert (
        subprocess.run(
            [sys.executable, "-c", program], capture_output=True, check=True, text=True
        ).stdout
        == ""
    )


def test_loadsgf(tmp_path):
    path = tmp_path / "My Game.SGF"
    path.write_text("(;SZ[5]KM[1]AB[aa];W[bb];B[cc];W[dd])")
    script = f"loadsgf {path} 3\nlist_stones b\nundo\nlist_stones b\nloadsgf {path}\nfinal_score"
    assert replies(script) == ["= white", "= C3 A5", "=", "= A5", "= black", "= W+1"]


words = st.sampled_from(
    [
        *Engine(None, "basic").commands(),
        "dead",
        "byoyomi",
        "b",
        "w",
        "A1",
        "pass",
        "2",
        "0",
        "-1",
        "#",
    ]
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


HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("rules", "moves", "score"),
    [
        ("kgs-rules chinese", "b C3,b G7", "B+78.5"),
        ("kgs-rules aga", "b C3,b G7,b C7", "B+78.5"),
        ("kata-set-rules Chinese-OGS", "b C3,b G7", "B+78.5"),
        ("kgs-rules new_zealand", "b C3,b G7", "B+80.5"),
        ("kgs-rules chinese\nkata-set-rules New Zealand", "b C3,b G7", "B+80.5"),
        ("kgs-rules chinese", "b C3", "B+80.5"),
        ("kgs-rules chinese", "b C3,w pass,b G7", "B+80.5"),
    ],
)
def test_white_is_paid_for_a_handicap_that_arrives_as_moves(rules, moves, score):
    plays = "".join(f"play {move}\n" for move in f"{moves},w pass,b pass".split(","))
    assert replies(f"boardsize 9\nkomi 0.5\n{rules}\n{plays}final_score")[-1] == f"= {score}"


def test_a_position_that_is_set_up_by_moves_is_no_handicap():
    assert replies(f"kgs-rules chinese\n{stones(FINISHED)}final_score")[-1] == "= B+8.5"


@pytest.mark.parametrize("name", ["search", "greedy", "sample"])
def test_the_cleanup_goes_on_while_dead_stones_remain(name):
    engine = Engine(Player(name, limits=Limits(evaluations=8), seed=1), captures_dead=True)
    replies(f"loadsgf {HERE / 'cleanup-passes-early.sgf'} 125", engine=engine)
    moves = []
    while "= pass" not in moves:
        moves += replies("kgs-genmove_cleanup b\nplay w pass", engine=engine)[:1]
    dead, white = (
        set(each[1:].split())
        for each in replies("final_status_list dead\nlist_stones w", engine=engine)
    )
    assert len(moves) > 1
    assert not dead & white


def test_the_cleanup_breaks_no_seki():
    engine = Engine(Player(limits=Limits(evaluations=8)))
    assert replies(f"{stones(SEKI)}kgs-genmove_cleanup b", engine=engine)[-1] not in (
        "= A1",
        "= E1",
    )


def test_with_almost_no_time_the_move_is_the_likeliest_and_nothing_is_searched(nine, monkeypatch):
    monkeypatch.setattr("haengma.player.players.search_or_pass", None)
    script = "boardsize 9\nplay b E5\ntime_settings 60 0 0\ntime_left w 0 0\ngenmove w"
    hurried, greedy = (Engine(Player(name, model=nine)) for name in ("search", "greedy"))
    assert replies(script, engine=hurried)[-1] == replies(script, engine=greedy)[-1] != "= pass"


@pytest.mark.parametrize(
    ("move", "mover", "black", "white"),
    [
        (1, "black", "", ""),
        (3, "black", "D4 Q16", ""),
        (4, "white", "D4 Q4 Q16", ""),
        (5, "black", "D4 Q4 Q16", "D16"),
        (99, "white", "D4 Q4 K16 Q16 F17", "C14 D16"),
    ],
)
def test_loadsgf_counts_the_moves_that_place_a_handicap(move, mover, black, white):
    script = (
        f"loadsgf {HERE / 'handicap-as-moves-loadsgf.sgf'} {move}\nlist_stones b\nlist_stones w"
    )
    found = [set(reply[1:].split()) for reply in replies(script)]
    assert found == [{mover}, set(black.split()), set(white.split())]


def test_white_is_paid_for_a_loaded_handicap():
    script = f"kgs-rules chinese\nloadsgf {HERE / 'handicap-chinese-loadsgf.sgf'}\nfinal_score"
    assert replies(script)[-1] == "= B+6.5"


@pytest.mark.parametrize(("size", "stones"), [(7, 4), (9, 9)])
def test_white_does_not_pass_at_the_sight_of_a_handicap(size, stones):
    script = f"boardsize {size}\nkomi 0.5\nfixed_handicap {stones}\ngenmove w"
    assert replies(script, engine=Engine(Player("greedy")))[-1][2:] in Board(size).vertices()
