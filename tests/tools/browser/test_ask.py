"""Ask and Look up, the keys, and the layout at three sizes."""

import re

import pytest

from tests.support import MARKUP

RECORD = (
    "(;SZ[9]KM[7];B[ee];W[ed]C[A or B]LB[de:A][fd:B]TR[ee]AR[aa:bb]"
    "(;B[de];W[dd];B[ff];W[fe];B[eg];W[ce];B[ii];W[df])(;B[fd];W[dd];B[aa]))"
)


def test_the_games_move_stands_beside_the_best(tab):
    tab.open(RECORD)
    tab.keys("ArrowRight", "ArrowRight")
    marks = ".lettered", ".triangle", ".arrow", ".variation-B", ".ring[cx='4'][cy='5']"
    assert [tab.count(f"#goban {each}") for each in marks] == [2, 1, 1, 1, 1]
    assert (tab.page.input_value("#comment"), tab.text("#variations").split()) == (
        "A or B",
        ["D5", "F6"],
    )
    tab.keys("End", "ArrowLeft", "ArrowLeft")
    assert re.search(r"J1.*Chance.*Cost ≈\d+", tab.wait("#mine", "points"), re.DOTALL)
    assert "Cost none" in tab.text("#best")
    tab.page.mouse.move(*tab.place_of("A5"), steps=5)
    tab.page.locator("#themes tr").first.hover()
    assert "J1" in tab.text("#why")
    tab.click("B5", button="right")
    assert "B5" in tab.wait("#mine", "Your choice")
    tab.keys("ArrowLeft", "ArrowRight")
    tab.wait("#mine", "points")
    tab.click(tab.text("#best h2").split()[0], button="right")
    tab.wait("#mine.best", "Your choice: the best")
    assert ("The next best" in tab.text("#ask-key"), tab.count("#goban .ring.mine")) == (True, 0)
    tab.press("Last move")
    assert "C5" in tab.wait("#mine", "The last move")
    tab.page.check("#show-ownership")
    tab.page.check("#show-safe")
    assert all(
        each in tab.text("#ask-key") for each in ("Chance", "Who will own", "Nothing is safe")
    )


def test_a_line_takes_captured_stones_off_and_can_be_dismissed(tab):
    tab.open("(;SZ[9]KM[7];B[ed];W[ee];B[de];W[aa];B[fe];W[ia])")
    tab.keys("End")
    tab.click("E4", button="right")
    tab.page.locator("#mine", has_text="Your choice").get_by_role("button", name="Line").click()
    tab.page.locator("#preview-moves button").first.click()
    assert (tab.count("#goban .white"), tab.count("#goban .number")) == (2, 1)
    tab.keys("Escape")
    assert tab.count("#goban .white") == 3
    tab.press("Search")
    tab.wait("#preview", "The search")
    tab.press("Close the line")
    tab.page.locator("#working").wait_for(state="hidden")
    assert tab.count("#goban .number") == 0


def test_a_click_on_a_group_reads_it(tab):
    tab.open("(;SZ[9]AB[ag:eg][eh:ei][cc][gg]AW[ah:dh][di][gc])")
    tab.press("Ask")
    tab.click("A2")
    assert "B1" in tab.wait("#preview", "unsettled")
    assert tab.count("#goban .ring.lit") == 5


def test_a_review_is_kept_and_saved_and_that_of_a_variation_does_not_replace_it(tab):
    tab.open(RECORD)
    tab.press("Review")
    tab.page.locator("#graph .mistake").first.wait_for()
    graph = tab.page.inner_html("#graph")
    radius = "loss => +mistakeMark({ loss, title: '' }, 0, 0).firstChild.getAttribute('r')"
    assert tab.page.evaluate(radius, 4) < tab.page.evaluate(radius, 16)
    tab.keys("ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown")
    tab.press("Review")
    tab.page.locator("#graph title", has_text="Black A9").wait_for(state="attached")
    tab.keys("Home")
    tab.reload()
    assert tab.page.inner_html("#graph") == graph
    tab.page.locator("#graph g", has_text="Black J1").locator(".black").click()
    assert "Move 9, Black J1" in tab.wait("#advice", "Better")
    assert all(each in tab.saved() for each in ("Move 9, Black J1", "Move 5, Black A9", "C[A or B"))


def test_keys_work_wherever_the_focus_is(tab):
    tab.open(RECORD)
    for focus in ("#model", "#show-safe", "#slider", "[name=tool]", "#new", "#goban"):
        tab.page.focus(focus)
        tab.keys("Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown")
        assert tab.text("#status") == "Move 3: Black F6"
    assert tab.page.input_value("#model") == "best"
    tab.keys("Shift+ArrowUp", "Shift+ArrowUp", "Enter")
    assert tab.text("#status") == "Move 4: White E7"
    tab.press("To main line")
    assert tab.text("#status") == "Move 2: White E6"


def test_a_search_stays_while_its_games_are_opened(tab):
    tab.press("Ask")
    tab.page.check("[name=tool][value=B]")
    tab.press("Look up")
    assert tab.page.is_checked("[name=tool][value=move]")
    tab.wait("#found", "In 120 of 120 games")
    assert "only in these colours. A move is added up with its mirror" in tab.text("#counted")
    tab.drag("A1", "D4")
    tab.wait("#counted", "colours swapped")
    tab.press("Whole board")
    tab.page.locator("#continuations button").first.click()
    status = tab.wait("#status", "Move 1: Black")
    tab.page.locator("#goban .next-W").first.wait_for()
    assert tab.count("#goban .next-B") == 0
    tab.keys("ArrowLeft")
    tab.page.fill("#player", "script")
    tab.page.locator("#names option", has_text=MARKUP).wait_for(state="attached")
    tab.page.fill("#player", MARKUP)
    tab.page.fill("#since", "2000")
    tab.keys("Enter")
    tab.wait("#found", "In 40 of 40 games")
    tab.press("Games", *["The next games"] * 3)
    assert tab.button("The next games").is_disabled()
    page = tab.wait("#page", "31")
    tab.page.locator("#games button").last.click()
    tab.wait("#player-B", MARKUP)
    tab.keys("ArrowRight")
    tab.press("Ask", "Look up")
    assert tab.text("#page") == page
    tab.press("Back to the search")
    assert tab.text("#page") == page
    tab.keys("ArrowRight")
    assert tab.text("#status") == status


@pytest.mark.parametrize(
    ("width", "height", "board"), [(1280, 800, 680), (820, 1180, 700), (375, 740, 360)]
)
def test_the_board_fills_its_room_and_what_is_said_stays_in_view(tab, width, height, board):
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.open(RECORD)
    tab.keys("ArrowRight", "ArrowRight")
    tab.wait("#best .purpose")
    for view, said in (
        ("Ask", "#comment"),
        ("Ask", "#mine h2"),
        ("Look up", "#found"),
        ("Solve", "#verdict"),
    ):
        tab.press(view)
        box = tab.page.locator(said).bounding_box()
        middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, said]
        assert tab.page.evaluate(
            "([x, y, said]) => !!document.elementFromPoint(x, y).closest(said)", middle
        )
        assert tab.page.locator("#goban svg").bounding_box()["width"] >= board
