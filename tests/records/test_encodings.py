"""Names in any encoding, and moves that are the same whatever the encoding is taken to be."""

import chardet
import pytest

from haengma.rules import Colour
from tests.support import read, vertices

MOVES = ";B[pd];W[dp];B[pp];W[dd]"


@pytest.mark.parametrize("declaration", ["CA[{}]", "", "CA[UTF-8]", "CA[ISO-8859-1]", "CA[ANSI]"])
@pytest.mark.parametrize(
    ("encoding", "name", "result"),
    [
        ("shift_jis", "表ゾ", "黒中押し勝ち"),  # these end in the bytes of \\ and ]
        ("big5", "許功", "黑中盤勝"),
        ("gbk", "乗乚", "黑中盘胜"),
        ("euc-kr", "이세돌", "흑 불계승"),
        ("euc-jp", "本因坊秀策", "黒中押し勝ち"),
        ("windows-1251", "Александр", "Черные победили"),
        ("iso-8859-1", "René Müller", "Schwarz gewinnt"),
        ("utf-8", "柯洁", "黑胜"),
        ("utf-16-le", "Zoë", "B+R"),
        ("utf-16-be", "Zoë", "B+R"),
        ("utf-32", "Zoë", "B+R"),
    ],
)
def test_encodings(tmp_path, encoding, name, result, declaration):
    text = f"(;{declaration.format(encoding)}PB[{name}]PW[x]RE[{result}]{MOVES})"
    (game,), _ = read(tmp_path, text.encode(encoding))
    assert (game.black, game.white, game.winner, game.move_count) == (name, "x", Colour.BLACK, 4)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ("柯洁", "古力")),
        ("gbk", ("柯洁", "连笑")),
        ("gbk", ("李世石", "常昊")),
        ("euc-kr", ("이창호", "박정환")),
        ("shift_jis", ("井山裕太", "一力遼")),
        ("big5", ("周俊勳", "林海峰")),
    ],
)
def test_names_alone_tell_the_encoding(tmp_path, encoding, names):
    (game,), _ = read(tmp_path, "(;PB[{}]PW[{}];B[aa])".format(*names).encode(encoding))
    assert (game.black, game.white) == names


@pytest.mark.parametrize(
    ("encoding", "name"), [("iso-8859-1", "Þórður Größe"), ("iso-8859-7", "Νίκος"), ("gbk", "柯")]
)
def test_a_declared_encoding_is_believed(tmp_path, encoding, name):
    (game,), _ = read(tmp_path, f"(;CA[{encoding}]PB[{name}]{MOVES})".encode(encoding))
    assert game.black == name


def test_utf8_with_a_character_cut_in_half_stays_readable(tmp_path):
    name = "绝艺指导".encode().replace(b"\x9d", b"?")
    (game,), _ = read(tmp_path, b"(;PB[%b];B[aa])" % name)
    assert game.black == "\ufffd?艺指导"
    assert game.notes[0].startswith("damaged text")


@pytest.mark.parametrize("guess", ["cp1252", "cp932", "gb18030", "cp949", None])
@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("shift_jis", "可能"),
        ("shift_jis", "ゾーンの表"),
        ("big5", "成功"),
        ("gbk", r"(见[图一\])好"),
        ("cp1252", r"(au [café\]) olé"),
        ("cp1251", r"[ход\]; да"),
        ("utf-8", r"[图\];B[ss\]"),
    ],
)
def test_moves_do_not_depend_on_the_guess(tmp_path, monkeypatch, guess, encoding, comment):
    monkeypatch.setattr(chardet, "detect", lambda *_, **__: {"encoding": guess})
    text = "(;SZ[9]PB[~];B[aa]C[~];W[bb](;B[cc]C[~])(;B[dd]C[~]))".replace("~", comment)
    games, _ = read(tmp_path, 2 * text.encode(encoding))
    assert list(map(vertices, games)) == 2 * ["A9 B8 C7"]
