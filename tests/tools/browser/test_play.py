"""Play: a whole game, its count, and play from a record."""

import datetime

WALLS = "(;SZ[9]KM[7.5]AB[ea:ei][da:di][ha][hc]AW[fa:fi][hf][hh][bb]PL[B])"
RECORD = "(;SZ[9]KM[6.5]PB[b]PW[w]RE[B+35.5];B[ee];W[cc];B[gg];W[cg];B[gc])"


def places_of_buttons(tab):
    return [each.bounding_box() for each in tab.page.locator("#playing .buttons button").all()]


def test_a_game_from_its_start_to_its_review(tab):
    tab.page.fill("#name", "Kim")
    tab.page.fill("#handicap", "2")
    tab.page.select_option("#opponent", "3k")
    tab.press("Start")
    tab.wait("#status", "Move 1: White")
    places = places_of_buttons(tab)
    tab.click("J9")
    tab.wait("#status", "Move 3: White")
    tab.press("Take back", "Hint")
    tab.wait("#play-note", "Haengma would play")
    for number, vertex in ((3, "A1"), (5, "J1"), (7, "A9")):
        tab.click(vertex)
        tab.wait("#status", f"Move {number}: White")
    tab.press("Resign", "Cancel")
    assert tab.text("#play-state") == "Playing"
    tab.press("Resign", "Resign")
    assert (tab.wait("#play-state", "Over"), places_of_buttons(tab)) == ("Over", places)
    name, text = tab.download()
    assert name == f"Kim vs Haengma 3k {datetime.date.today()}.sgf"
    assert "RE[W+R]" in text
    assert text.index("B[ai]") < text.index("B[ia]")
    tab.press("Review")
    tab.wait("#mistake-count", "Black's worst")
    assert all("Black" in each for each in tab.page.locator("#mistakes li").all_text_contents())


def test_two_passes_the_count_and_play_that_resumes(tab):
    tab.open(WALLS)
    tab.press("Play")
    tab.page.select_option("#opponent", "1")
    tab.page.fill("#komi", "0.5")
    tab.page.select_option("#scoring", "territory")
    tab.press("Play on from this position", "Pass")
    tab.wait("#play-status", "lead")
    assert tab.count("#goban .dead") == 3
    assert tab.text("#totals").split()[4:] == [
        "Territory",
        "27",
        "25",
        "Prisoners",
        "1",
        "2",
        "Komi",
        "0.5",
        "Total",
        "28",
        "27.5",
    ]
    tab.click("H9", "B8")
    tab.page.locator("#goban .dead").first.wait_for(state="detached")
    tab.click("H7", "B8")
    tab.wait("#play-status", "You lead by 0.5")
    tab.press("Accept")
    assert (tab.text("#play-status"), "RE[B+0.5]" in tab.saved()) == ("You win by 0.5", True)
    tab.press("Resume")
    assert (tab.text("#play-state"), "RE[" in tab.saved()) == ("Playing", False)
    tab.click("A1")
    tab.wait("#status", "Move 4: White")


def test_a_count_that_was_stopped_can_be_made(tab):
    tab.open(WALLS)
    tab.page.route("**/api/count", lambda route: None, times=1)  # it gets no answer
    tab.press("Play", "Play on from this position", "Count", "Stop", "Count")
    tab.wait("#totals", "Total")


def test_playing_on_in_a_record_changes_neither_its_moves_nor_its_result(tab):
    tab.open(RECORD)
    tab.keys("ArrowRight", "ArrowRight")
    tab.press("Play", "Play on from this position")
    assert tab.button("Take back").is_disabled()
    tab.click("G3")  # the record's own move
    tab.wait("#status", "Move 4: White")
    tab.press("Take back", "Resign", "Resign")
    tab.wait("#play-state", "Over")
    assert tab.text("#status") == "Move 2: White C7"
    tab.keys("End")
    assert tab.text("#status") == "Move 5: Black G7"
    assert tab.saved().startswith(
        RECORD[: RECORD.index(";B[gg]")] + "C[A game against Haengma ended"
    )
