"""No bytes may crash a reader. For a long run, add `--hypothesis-profile fuzz`."""

import contextlib

from hypothesis import given
from hypothesis import strategies as st

from haengma import HaengmaError
from haengma.records import to_sgf
from haengma.rules import Board
from tests.records.test_archives import ARCHIVES
from tests.records.test_servers import GIB, NGF, UGF
from tests.records.test_untidy import FOLDER
from tests.support import damaged, read

RECORDS = [path.read_bytes() for path in sorted(FOLDER.glob("*.sgf"))]
SERVER_RECORDS = [text.encode() for text in (GIB.format(handicap=2, first=2), NGF, UGF)]
_NAMES = "B W AB AW AE SZ KM HA PL RE DT CA GM PB BR C".split()  # noqa: SIM905
_VALUES = st.sampled_from(["", "aa", "ab", "ba", "tt", "zz", "aa:cc", "1", "2", "2:3", "25", "D4"])
properties = st.builds("{}[{}]".format, st.sampled_from(_NAMES), _VALUES | st.text(max_size=6))
trees = st.lists(properties | st.sampled_from(";;;()")).map(lambda parts: f"(;{''.join(parts)})")


def check(folder, data):
    """Whatever is read as a game can be replayed on a board that checks each move, and written."""
    games = []
    with contextlib.suppress(HaengmaError):
        games, _ = read(folder, data)
    for game in games:
        if game.is_even:
            board = Board(game.width, game.height, ko="basic")
            for colour, vertex in game.moves:
                board.play(vertex, colour)
        (again,), _ = read(folder, to_sgf(game))
        assert str(again.board()) == str(game.board())


@given(st.sampled_from(RECORDS).flatmap(damaged))
def test_damaged_sgf(tmp_path, data):
    check(tmp_path, data)


@given(trees)
def test_sgf_with_any_properties(tmp_path, text):
    check(tmp_path, text)


@given(st.sampled_from(SERVER_RECORDS).flatmap(damaged))
def test_damaged_server_records(tmp_path, data):
    check(tmp_path, data)


@given(st.sampled_from(sorted(ARCHIVES)).flatmap(lambda name: damaged(ARCHIVES[name])))
def test_damaged_archives(tmp_path, data):
    check(tmp_path, data)
