"""Nothing is lost: by a reload, a closed tab, a restart, another tab, or chance."""

import random

import pytest
from sgfmill import common, sgf

from tests.support import MARKUP
from tests.tools.browser.driving import Server

RECORD = f"(;SZ[9]KM[7]RE[B+3]PB[{MARKUP}];B[ee]C[{MARKUP}];W[ed]"
RECORD += "(;B[de];W[dd];B[ii];W[df])(;B[fd]C[aside]))"


def test_work_outlasts_a_closed_tab_and_a_restart(new_tab, tmp_path):
    (path := tmp_path / "game.sgf").write_text(RECORD)
    with Server(tmp_path / "data", path) as server:
        tab = new_tab(server)
        assert tab.text("#player-B") == MARKUP
        tab.click("A9", "B9", "C9")
        tab.page.fill("#comment", "typed as the tab closed")
        tab.page.close(run_before_unload=True)
        tab = new_tab(server)
        tab.page.wait_for_function("() => byId('comment').value.startsWith('typed')")
        assert tab.text("#status") == "Move 3: Black C9"
        tab.press("Look up", "New", "9x9")
        assert "haengma index" in tab.wait("#lookup", "of 599 games")
        tab.page.close()
    with Server(tmp_path / "data", path) as server:
        tab = new_tab(server)
        assert "(;B[aa];W[ba];B[ca]C[typed as the tab closed])" in tab.saved()
        tab.keys("Control+z", "Control+z")
        assert "(;B[aa];W[ba])" in tab.saved()
        tab.press("Recent")
        tab.page.locator("#works button", has_text="A 9x9 board").click()
        tab.wait("#player-B", "Black")
        tab.page.close()


def test_two_tabs_keep_each_others_moves_and_comments(new_tab):
    one = new_tab()
    one.open(RECORD)
    one.reload()
    other = new_tab()
    for tab, text, vertex in ((one, "first", "A9"), (other, "second", "J9")):
        tab.page.fill("#comment", text)
        tab.click(vertex)
    one.keys("Control+z")
    assert "Another tab has changed this game" in one.text("#message")
    one.reload()
    assert (one.text("#status"), other.text("#status")) == ("Move 1: Black A9", "Move 1: Black J9")
    assert all(each in one.saved() for each in ("C[firstsecond]", "(;B[aa])(;B[ia])"))


@pytest.mark.parametrize(
    ("record", "saved", "is_announced"),
    [
        (
            r"(;SZ[9]DT[1996-10-18,19]HA[1]LONGERONE[a\:b];B[ee](;W[cc]PB[x])(;W[dd]KM[0]))",
            None,
            False,
        ),
        (
            "(;CA[UTF-8]HA[2]AP[foxwq]KM[375]PB[\ufffd中];B[cc]C[one];B[gg](;W[ee])(;W[dd]C[two]))",
            None,
            False,
        ),
        (
            "(;SiZe[9];Black[ee]Comment[a](;White[cc])(;W[dd]))",
            "(;SZ[9];B[ee]C[a](;W[cc])(;W[dd]))",
            False,
        ),
        (
            "(;SZ[9];B[ee](;W[ee]C[x];B[cc])(;W[ec])",
            "(;SZ[9];B[ee](;W[ee]C[x];B[cc])(;W[ec]))",
            True,
        ),
    ],
)
def test_a_record_is_saved_whole_and_only_damage_is_announced(tab, record, saved, is_announced):
    tab.open(record)
    assert (tab.page.is_visible("#message"), tab.saved()) == (is_announced, saved or record)


def test_an_edit_outlasts_a_walk_through_a_collection_whose_arrows_stay_put(tab):
    tab.open("".join(f"(;SZ[9]PB[n{number}];B[ee])" for number in range(1, 12)))
    tab.click("A9")
    arrow = tab.page.locator("#next-record").bounding_box()
    for _ in range(10):
        tab.page.mouse.click(arrow["x"] + 5, arrow["y"] + 5)
    tab.wait("#player-B", "n11")
    saved = tab.saved()
    assert (saved.count("SZ[9]"), "PB[n1](;B[ee])(;B[aa])" in saved) == (11, True)


def lines_in(text):
    """By a reader that is not ours: each node's comment, by the moves that lead to it."""
    found, waiting = {}, [((), sgf.Sgf_game.from_string(text).get_root())]
    for line, node in waiting:
        found[line] = node.get("C") if node.has_property("C") else ""
        waiting += [((*line, common.format_vertex(each.get_move()[1])), each) for each in node]
    return found


class Chance:
    """Works a tab at random, and keeps its own account of what the game must hold."""

    def __init__(self, tab, seed):
        self.tab, self.random, self.line = tab, random.Random(seed), ()
        self.lines, self.undos, self.redos = lines_in(RECORD), [], []

    def changed(self, lines, line):
        if lines != self.lines:
            self.undos.append((self.lines, self.line, line))
            self.redos = []
        self.lines, self.line = lines, line

    def click(self):
        free = [f"{column}{row}" for column in "ACGJ" for row in (3, 7, 9)]  # none can be captured
        vertices = self.random.sample([each for each in free if each not in self.line], 2)
        self.tab.click(*vertices)
        for vertex in vertices:
            self.changed({(*self.line, vertex): ""} | self.lines, (*self.line, vertex))

    def comment(self):
        if self.undos and self.undos[-1][1] == self.undos[-1][2] == self.line:
            return  # it would be one change with the last
        self.tab.page.fill("#comment", text := f"{self.random.random()} ]\\ 中央")
        self.tab.keys("Escape")
        self.changed(self.lines | {self.line: text}, self.line)

    def delete(self):
        self.tab.keys("Delete")
        length = len(self.line)
        left = {line: text for line, text in self.lines.items() if line[:length] != self.line}
        self.changed(left if length else self.lines, self.line[:-1])

    def undo(self):
        self.tab.keys("Control+z")
        if self.undos:
            lines, self.line, end = self.undos.pop()
            self.redos.append((self.lines, self.line, end))
            self.lines = lines

    def redo(self):
        self.tab.keys("Control+y")
        if self.redos:
            lines, start, self.line = self.redos.pop()
            self.undos.append((self.lines, start, self.line))
            self.lines = lines

    def back(self):
        self.tab.keys("ArrowLeft")
        self.line = self.line[:-1]

    def reload(self):
        self.tab.reload()

    def save(self):
        assert lines_in(self.tab.download()[1]) == self.lines


def test_no_move_or_comment_is_lost_by_chance(tab):
    tab.open(RECORD)
    chance = Chance(tab, seed=1)
    weights = dict(click=4, comment=3, delete=2, undo=4, redo=2, back=4, reload=1, save=2)  # noqa: C408
    for name in chance.random.choices(list(weights), list(weights.values()), k=60):
        getattr(chance, "back" if len(chance.line) > 8 else name)()
    chance.save()
    tab.keys(*["Control+z"] * len(chance.undos))
    assert tab.saved() == RECORD
