from haengma import shipped, storage
from haengma.reading.canonical import turned
from haengma.reading.capture import CAPTURE
from haengma.reading.pursuit import Search
from haengma.reading.survey import PASSING
from haengma.rules import Board, Colour
from recipes.reading_gammas import __main__ as recipe


def test_flat_gammas_learn_to_take_a_stone_in_atari(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "ROUNDS", [(1500, 30)])
    monkeypatch.setattr(shipped, "locate_reading", lambda goal: tmp_path / goal)
    recipe.main("capture", str(archive))
    search = Search(CAPTURE, storage.load(tmp_path / "capture").arrays["gammas"])
    board = Board.from_diagram(".....\n..X..\n.XO..\n..X..\n.....")
    question = turned(board, Colour.BLACK, Colour.BLACK, ["C3"], [])
    search.set_up(question)
    search.plant(1, 0, 0.0)
    rows = slice(PASSING, search.look())
    strengths, moves = search.survey["strengths"][rows], search.survey["moves"][rows]
    assert question.vertex_of(int(moves[strengths.argmax()])) == "D3"
    assert strengths.max() > strengths.sum() / 2
