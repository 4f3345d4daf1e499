"""`haengma review`: the moves of a game that surprise a model."""

from typing import Annotated

from rich.text import Text

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.policy import MoveEvaluator
from haengma.records import to_sgf
from haengma.records.annotate import annotated
from haengma.records.reader import sgf_text_of
from haengma.rules import Colour
from haengma.study.game_review import CAVEAT, comments_on, review_game, sentences_on
from haengma.text import counted, printable
from haengma.tools.console import Report, hanging, wrote
from haengma.tools.options import (
    STANDARD_OUTPUT,
    Features,
    GameArgument,
    GameNumber,
    Model,
    Value,
    option,
    output_option,
)
from haengma.tools.outputs import require_output, write_text
from haengma.tools.pages.review_page import ReviewPage
from haengma.tools.reading import read_one
from haengma.value import StateEvaluator


def run(
    file: GameArgument,
    outputs: Annotated[
        list[str] | None,
        output_option(
            "Also write a commented .sgf file or an .html page. Repeat it for both. With -, the"
            " commented record goes to standard output."
        ),
    ] = None,
    game: GameNumber = 1,
    model: Model = shipped.DEFAULT,
    value: Value = shipped.DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("List this many moves.", "N")] = 10,
) -> Report:
    """For each of them, it says which move the model expected and why."""
    require_range("the number of moves", top, 0)
    for output in outputs or ():
        if not (_is_record(output) or output.lower().endswith((".html", ".htm"))):
            raise HaengmaError(f"a review is written as .sgf or .html, not as {output}")
        require_output(output, [file, model, value], features, is_model=False)
    record = read_one(file, game)
    size = record.width, record.height
    evaluator = MoveEvaluator.load(model, size)
    page, has_page = ReviewPage(record, evaluator), not all(map(_is_record, outputs or ()))
    on_turn = page.add if has_page else lambda turn: None
    data = review_game(record, evaluator, StateEvaluator.load(value, size), top, on_turn)
    surprises = data["surprises"]
    for output in sorted(outputs or (), key=lambda name: name == STANDARD_OUTPUT):
        if _is_record(output):
            original = sgf_text_of(file, record) or to_sgf(record).encode()
            write_text(output, annotated(original, record, comments_on(surprises)))
        else:
            write_text(output, page.render([each["move"] for each in surprises]))
    yield data
    share = f"{data['top1']:.0%} of {counted(data['moves'], 'move')}"
    yield f"{printable(record.source)}: the model expected {share}."
    yield CAVEAT
    for each in surprises:
        title = f"\nMove {each['move']}, {Colour(each['colour'])} {each['vertex']}"
        yield Text(f"{title}, {each['name']}" if each["name"] else title, "bold")
        yield from (hanging("  ", line) for line in sentences_on(each))
    if outputs:
        yield f"\n{wrote(*outputs)}"


def _is_record(output: str) -> bool:
    return output == STANDARD_OUTPUT or output.lower().endswith(".sgf")
