"""`haengma review`: the moves of a game that surprise a model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from haengma import storage
from haengma.errors import HaengmaError, require_range
from haengma.policy import MoveEvaluator, RatedMove
from haengma.policy.explanation import gamma_text
from haengma.records import Game, read_game, to_sgf
from haengma.records.annotate import annotated
from haengma.records.reader import sgf_text_of
from haengma.rules import Colour
from haengma.study.game_review import CAVEAT, Turn, turns_of
from haengma.text import printable
from haengma.tools.console import Report, warn
from haengma.tools.intake import require_output
from haengma.tools.pages.review import ReviewPage
from haengma.value import StateEvaluator

_MAX_MOVES = 1000
_REASONS = 2


def review_game(
    file: str, number: int, names: tuple[str, str], top: int, outputs: list[str]
) -> Report:
    """`names` are the model's and the state evaluator's. An output's ending says what it is."""
    require_range("the number of moves", top, 0)
    for output in outputs:
        if Path(output).suffix.lower() not in (".sgf", ".html", ".htm"):
            raise HaengmaError(f"a review is written as .sgf or .html, not as {output}")
        require_output(output, [file], is_model=False)
    game = read_game(file, number)
    for note in game.notes:
        warn(f"{game.source}: {note}")
    if not game.move_count:
        raise HaengmaError(f"{game.source} has no moves to review")
    require_range("the number of moves in a game to review", game.move_count, 1, _MAX_MOVES)
    size = game.width, game.height
    model, value = MoveEvaluator.load(names[0], size), StateEvaluator.load(names[1], size)

    page, moves = ReviewPage(game), []
    for turn in turns_of(game, model, value):
        moves.append(_facts(turn))
        page.add(turn)
    # A record's passes are too few for the model to know when one is due.
    stones = (each for each in moves if each["vertex"] != "pass" and each["rank"] > 1)
    surprises = sorted(stones, key=lambda each: -each["surprise"])[:top]
    for output in outputs:
        if Path(output).suffix.lower() == ".sgf":
            storage.write_atomically(output, _with_comments(file, game, surprises))
        else:
            storage.write_atomically(output, page.render([each["move"] for each in surprises]))
    data = {
        "source": game.source,
        "moves": len(moves),
        "top1": sum(each["rank"] == 1 for each in moves) / len(moves),
        "surprises": surprises,
        "note": CAVEAT,
    }
    return Report(data, lambda: _display(data, outputs))


def _facts(turn: Turn) -> dict[str, Any]:
    expected = turn.ranked[0]
    return {
        "move": turn.number,
        "colour": turn.board.to_move.letter,
        "vertex": turn.played.vertex,
        "probability": turn.played.probability,
        "rank": turn.rank,
        "surprise": turn.surprise,
        "change": turn.change,
        "expected": expected.vertex,
        "expected_probability": expected.probability,
        "reasons": _reasons(expected, turn.played),
    }


def _reasons(expected: RatedMove, played: RatedMove) -> list[dict[str, Any]]:
    """The groups that do most to put the expected move ahead, with each move's feature in them."""
    ours, theirs = ({each.group: each for each in move.features} for move in (expected, played))
    reasons: list[dict[str, Any]] = [
        {
            "group": group,
            "factor": (ours[group].gamma if group in ours else 1)
            / (theirs[group].gamma if group in theirs else 1),
            "expected": ours[group].description if group in ours else None,
            "played": theirs[group].description if group in theirs else None,
        }
        for group in ours | theirs
    ]
    return sorted(
        (each for each in reasons if each["factor"] > 1), key=lambda each: -each["factor"]
    )[:_REASONS]


def _sentences(facts: dict[str, Any]) -> list[str]:
    chance = f"{facts['probability']:.1%}" if facts["probability"] >= 0.001 else "under 0.1%"
    lines = [
        f"{facts['vertex']} had {chance}, as choice {facts['rank']}."
        f" The model expected {facts['expected']}, with {facts['expected_probability']:.0%}."
    ]
    for reason in facts["reasons"]:
        pairs = (facts["expected"], reason["expected"]), (facts["vertex"], reason["played"])
        contrast = ". ".join(f"{vertex} {words}" for vertex, words in pairs if words)
        lines.append(f"x{gamma_text(reason['factor'])}: {contrast}.")
    return [*lines, f"By a rough estimate, it changed its player's lead by {facts['change']:+.1f}."]


def _with_comments(file: str, game: Game, surprises: list[dict[str, Any]]) -> bytes:
    comments = {each["move"]: "Haengma: " + "\n".join(_sentences(each)) for each in surprises}
    listed = ", ".join(f"move {number}" for number in sorted(comments)) or "nothing"
    comments[0] = f"Haengma: the model is most surprised by {listed}. {CAVEAT}"
    return annotated(sgf_text_of(file, game) or to_sgf(game).encode(), game, comments)


def _display(data: dict[str, Any], outputs: list[str]) -> Iterator[RenderableType]:
    share = f"{data['top1']:.0%} of the {data['moves']} moves"
    yield f"{printable(data['source'])}: the model expected {share}."
    yield CAVEAT
    for each in data["surprises"]:
        yield Text(
            f"\nMove {each['move']}, {Colour(each['colour'])} {each['vertex']}",
            "bold",
        )
        yield from (f"  {printable(line)}" for line in _sentences(each))
    if outputs:
        yield f"\nWrote {printable(' and '.join(outputs))}."
