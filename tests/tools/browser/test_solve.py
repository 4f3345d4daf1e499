"""Solve: the file decides its own moves, Haengma reads the others, and the answer stays hidden."""

STONES = "(;SZ[9]PL[B]AB[ag:eg][eh:ei]AW[ah:dh][di]"
# This file is mistaken, as only B1 kills.
PROBLEM = STONES + "(;B[ci];W[bi]C[Fails])(;B[ai];W[ii];B[bi]C[Correct]))"


def verdict(tab):
    tab.page.locator("#verdict:not(.pending)").wait_for()
    tab.settle()
    return tab.text("#verdict-title")


def test_the_file_decides_and_its_answer_is_hidden_until_it_is_asked_for(tab):
    tab.open(PROBLEM, PROBLEM.replace("PL[B]", "C[The second]"))
    tab.keys("ArrowRight", "End")
    tab.press("Ask")
    assert (tab.text("#status"), tab.count("#tree .node")) == ("Black to play", 1)
    tab.press("Solve")
    tab.click("C1")
    assert (verdict(tab), tab.text("#status")) == ("Wrong", "Move 2: White B1")
    tab.press("Try again")
    tab.click("A1")
    assert verdict(tab) == "Correct"
    tab.click("B1", "G7")
    assert (verdict(tab), tab.text("#status")) == ("Solved", "Move 3: Black B1")
    tab.press("Solution")
    assert "starts at A1" in tab.text("#verdict")
    assert tab.page.get_attribute("#goban .is-right", "cx") == "1"
    tab.press("Next")
    assert ("The second" in tab.text("#verdict"), tab.count("#tree .node")) == (True, 1)
    assert tab.saved().count("C[Correct]") == 2


def test_other_moves_are_read_for_the_goal_that_is_shown(tab):
    tab.open(STONES.replace("[di]", "") + ")")
    tab.page.check("[name=tool][value=W]")
    tab.click("D1")
    tab.page.check("[name=tool][value=move]")
    tab.wait("#goal", "Black to kill")
    tab.click("A1")
    assert (verdict(tab), tab.text("#status")) == ("Wrong", "Move 2: White B1")
    tab.press("Try again")
    tab.click("B1")
    assert verdict(tab) == "Solved"
    tab.press("Solution")
    assert "B1" in tab.wait("#verdict", "The solution")
    assert tab.page.get_attribute("#goban .is-right", "cx") == "2"
    tab.page.select_option("#goal", "pick")
    tab.wait("#verdict", "Choose the group")
    tab.click("E1")
    tab.page.locator("#goal option:checked", has_text="save Black's").wait_for(state="attached")


def test_after_stop_the_user_keeps_their_colour(tab):
    tab.open(STONES + "C[Stopped])")
    tab.page.route("**/api/judge", lambda route: None, times=1)  # it gets no answer
    tab.click("C1")
    tab.press("Stop")
    tab.wait("#verdict", "Not judged yet")
    tab.click("G7")
    assert (verdict(tab), tab.text("#status")) == ("Wrong", "Move 2: White B1")
