"""`report`, `review` and the pictures. The pages are opened in Chromium."""

import dataclasses
import json
from xml.etree import ElementTree

import pytest

from haengma import Workers
from haengma.policy import MoveEvaluator
from haengma.records import read_game, read_games, to_sgf
from haengma.rules import Board, Colour
from haengma.study.weights.gallery import gallery_of
from haengma.study.weights.pattern_ranking import AT_MOST, supported_effects, supported_gammas
from tests.support import MARKUP, after

ORDERS = {"effect": "effect", "gamma": "gamma", "size": "radius", "played": "played"}


def numbers(page, name):
    return page.locator(".card").evaluate_all(f"cards => cards.map(card => +card.dataset.{name})")


def test_the_report_sorts_filters_and_shows_names_as_text(cli, visit, model, sly_games, tmp_path):
    sly = MoveEvaluator(model.model, model.evidence, {"source": MARKUP}, model.effects)
    sly.save(tmp_path / "<i>.hgm")
    cli(
        "report",
        tmp_path / "<i>.hgm",
        "--games",
        sly_games,
        "--limit",
        30,
        "-o",
        tmp_path / "r.html",
    )
    page = visit(tmp_path / "r.html")
    assert f"Fitted on: {MARKUP}" in page.inner_text("main")
    assert f"{MARKUP} (B)" in page.locator(".card").first.inner_text()
    assert (page.locator(".plot").count(), page.locator(".whisker").count() > 20) == (3, True)

    supported = {"effect": supported_effects(model), "gamma": supported_gammas(model)}
    for order, name in ORDERS.items():
        before = numbers(page, "index")
        page.select_option("#sort", order)
        shown = numbers(page, "index")
        keys = list(supported[name][shown]) if name in supported else numbers(page, name)
        assert (before != shown, keys) == (True, sorted(keys, reverse=True))
    page.click("#more")
    assert len(numbers(page, "gamma")) == 48

    # By keyboard alone: the stones of a cut find patterns that are named so.
    everything = page.inner_text("#count")
    page.focus('#filter [data-x="-1"][data-y="-1"]')
    for key in [
        "Enter",
        "ArrowRight",
        "Enter",
        "Enter",
        "ArrowLeft",
        "ArrowDown",
        "Space",
        "Space",
    ]:
        page.keyboard.press(key)
    by_stones = page.inner_text("#count")
    page.select_option("#name", "cut")
    cuts_by_stones = set(numbers(page, "index"))
    page.click("#clear")
    assert page.inner_text("#count") == everything != by_stones
    page.select_option("#name", "cut")
    assert set(page.locator(".card .name").all_inner_texts()) == {"cut"}
    assert cuts_by_stones & set(numbers(page, "index"))


def test_the_report_numbers_and_names_patterns_as_the_model_does(cli, visit, model, tmp_path):
    model.save(tmp_path / "m.hgm")
    cli("report", tmp_path / "m.hgm", "-o", tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    page.select_option("#name", "hane")
    weights = list(map(model.pattern_weight, numbers(page, "index")))
    assert {each.name for each in weights} == {"hane"}
    assert numbers(page, "effect") == pytest.approx([each.effect for each in weights], rel=0.005)


def test_the_report_of_a_model_without_effects_shows_its_gammas(cli, visit, model, tmp_path):
    MoveEvaluator(model.model, model.evidence, {}).save(tmp_path / "m.hgm")
    cli("report", tmp_path / "m.hgm", "-o", tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    assert "haengma effects" in page.inner_text("main")
    page.select_option("#sort", "weakest")
    at_most = list(supported_gammas(model, AT_MOST)[numbers(page, "index")])
    assert at_most == sorted(at_most)
    assert "effect" not in page.locator(".card").first.inner_text()


def test_the_report_of_a_model_by_rank_lists_the_named_moves(cli, visit, tmp_path):
    cli("report", "human", "-o", tmp_path / "r.html")
    rows = visit(tmp_path / "r.html").locator('[aria-label="Named moves"] .row')
    assert rows.filter(has_text="tenuki").locator(".bar:not(.against)").count() == 1
    assert rows.filter(has_text="empty triangle").locator(".bar.against").count() == 1


def test_the_profile_draws_each_habit_and_shows_names_as_text(cli, visit, planted_games, tmp_path):
    named = (dataclasses.replace(game, black=MARKUP) for game in planted_games[:12])
    (tmp_path / "g.sgf").write_text("".join(map(to_sgf, named)))
    words = ["profile", tmp_path / "g.sgf", "--player", MARKUP, "-o", tmp_path / "p.html", "--json"]
    habit, page = json.loads(cli(*words))["habits"][0], visit(tmp_path / "p.html")
    assert (page.inner_text("h1"), habit["summary"] in page.inner_text("section")) == (MARKUP, True)
    assert f"{MARKUP} against" in page.inner_text("figure")
    assert page.locator("figure .played").count() == page.locator("figure").count() >= 3


def test_a_cited_move_makes_its_pattern(model, games):
    entries = gallery_of(model, games[:5], Workers(1))
    inner = model.patterns.shapes.inner
    assert len(entries) > 50
    for entry in entries[::10]:
        game, move = entry.citations[-1]
        number = model.patterns.match(game.board(move), game.moves[move - 1].vertex).index + 1
        while number > entry.pattern.index + 1:
            number = inner[number - 1]
        assert number == entry.pattern.index + 1


def test_the_review_steps_through_the_game_and_explains_a_point(
    cli, nine, visit, sly_games, games, tmp_path
):
    words = ["review", sly_games, "--game", 2, "--model", "coulom", "-o", tmp_path / "r.html"]
    review = json.loads(cli(*words, "--json"))
    first, worst = review["surprises"][0], review["mistakes"][0]
    page = visit(tmp_path / "r.html")
    assert MARKUP in page.inner_text("h1")
    assert "not the same as bad" in page.inner_text("main")
    page.keyboard.press("ArrowRight")
    page.click("#next")
    assert page.inner_text("#title") == f"Move 3: Black {games[1].moves[2].vertex}"
    assert (page.locator("#board .black").count(), page.locator(".heat").count() > 3) == (1, True)

    side = page.locator("#board svg").bounding_box()["width"]
    page.click("#board svg", position={"x": side * 1.3 / 10.6, "y": side * 1.3 / 10.6})
    assert page.inner_text("#point").startswith("A9")
    assert "explains only" in page.inner_text("#about")
    page.locator("#likeliest button").first.click()
    explained = nine.explain(games[1].board(3), 1).explained[0]
    assert page.inner_text("#about") == explained.summary
    assert all(each.labelled in page.inner_text("#features") for each in explained.themes)
    page.click("#board svg", position={"x": side * 1.3 / 10.6, "y": side * 1.3 / 10.6})
    page.focus("#board")
    page.keyboard.press("ArrowDown")
    assert "A8" in page.inner_text("#point")
    page.locator("#surprises button").first.click()
    assert page.inner_text("#title").startswith(f"Move {first['move']}:")
    page.locator("#graph .mistake").first.click(force=True)  # its stone lies on top of it
    assert "Better is" in page.inner_text("#advice")
    page.get_by_role("button", name=f"Move {worst['move']},").click()
    assert page.inner_text("#title").startswith(f"Move {worst['move']}:")
    assert worst["summary"] in page.inner_text("#advice")
    board, line = games[1].board(worst["move"]), worst["line"]
    covered = (
        at
        for at, vertex in enumerate(line)
        if vertex in ("pass", worst["vertex"], *line[:at]) or board[vertex]
    )
    assert page.locator(".planned").count() == next(covered, len(line)) > 0
    for vertex in worst["refutation"]:
        page.get_by_role("button", name=f"Step through {worst['vertex']}").click()
        board.play(vertex)
        assert page.locator("#board .black").count() == len(board.stones(Colour.BLACK))


def test_a_review_lists_the_least_likely_moves_and_annotates_a_copy(cli, nine, sly_games, tmp_path):
    words = ["review", sly_games, "--model", "coulom", "--top", 3, "-o", tmp_path / "out.sgf"]
    surprises, game = json.loads(cli(*words, "--json"))["surprises"], next(read_games(sly_games))
    chances = [
        next(
            each.probability
            for each in nine.rank_moves(game.board(number))
            if each.vertex == vertex
        )
        for number, (_, vertex) in enumerate(game.moves, 1)
        if vertex != "pass"
    ]
    assert [each["probability"] for each in surprises] == sorted(chances)[:3]
    text = (tmp_path / "out.sgf").read_text()
    assert (text.count("is a surprise"), f"C[{MARKUP}" in text) == (3, True)
    assert read_game(tmp_path / "out.sgf").moves == game.moves
    assert "will not replace" in cli(*words, status=1)
    assert ".sgf or .html" in cli("review", sly_games, "-o", tmp_path / "out.txt", status=1)


def test_boards_patterns_and_explanations_draw_themselves(cli, nine, archive, tmp_path):
    def fills(picture):
        return [
            each.get("fill") for each in ElementTree.fromstring(picture).findall(".//{*}circle")
        ]

    board, pattern = after(Board(9), "E5 C3 C4"), nine.patterns[500]
    assert fills(board._repr_svg_()).count("#1b1b1b") == 2
    assert len(fills(pattern._repr_svg_())) == sum(symbol in "XO*" for symbol in str(pattern))
    explanation = nine.explain(board, top=2)
    assert fills(explanation._repr_svg_()).count("#1456b8") == 2 + 2  # and their patterns
    assert f"1. {explanation.moves[0].vertex}: " in explanation.to_svg()
    cli("explain", archive, "--move", 5, "--model", "coulom", "--svg", tmp_path / "a.svg")
    fifth = MoveEvaluator.load("coulom", 9).explain(read_game(archive).board(5), top=5)
    assert (tmp_path / "a.svg").read_text("utf-8") == fifth.to_svg()
    board_alone = ElementTree.parse(tmp_path / "a.svg").find("{*}svg")
    assert fills(ElementTree.tostring(board_alone)).count("#fdfdfb") == 2
