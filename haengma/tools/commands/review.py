"""`haengma review`: the mistakes of a game, and the moves that surprise a model."""

from typing import Annotated, Any

from rich.text import Text

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.records.ranks import as_rating
from haengma.records.reader import tree_of
from haengma.records.trees.annotate import annotated
from haengma.rules import Colour
from haengma.study.analysts import engine_analyst
from haengma.study.coach.coaching import coach_for
from haengma.study.coach.game_review import (
    CAVEAT,
    NO_MISTAKES,
    assumptions_in_words,
    comments_on,
    count_in_words,
    lead_in_words,
    mistakes_in,
    moves_in_words,
    require_reviewable,
    review_game,
    sentences_on,
    variations_in,
)
from haengma.study.coach.mistakes import Mistake, advice_on, named, title_of
from haengma.text import counted, printable
from haengma.tools.display.console import Display, Report, hanging, working, wrote
from haengma.tools.options.common import (
    STANDARD_OUTPUT,
    Engine,
    Features,
    GameArgument,
    GameNumber,
    Jobs,
    Rank,
    RankedModel,
    Value,
    flag,
    option,
    output_option,
)
from haengma.tools.options.games import read_one
from haengma.tools.options.outputs import require_output, write_text
from haengma.tools.options.ranked_models import load_model, model_for
from haengma.tools.pages.review_page import ReviewPage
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
    model: RankedModel = None,
    rank: Rank = None,
    engine: Engine = None,
    value: Value = shipped.DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("List this many moves.", "N")] = 10,
    surprises: Annotated[
        bool, flag("Also explain the moves that the model least expected.", "--surprises")
    ] = False,
    jobs: Jobs = None,
) -> Report:
    """For each mistake, it gives the points lost, a better move with its line, and why. It prefers
    a move that a player a few stones stronger would find, by --rank or by the ranks in the record.
    """
    model = model_for(model, rank)
    require_range("the number of moves", top, 0)
    for output in outputs or ():
        if not (_is_record(output) or output.lower().endswith((".html", ".htm"))):
            raise HaengmaError(f"a review is written as .sgf or .html, not as {output}")
        require_output(output, [file, model, value], features, is_model=False)
    record = read_one(file, game)
    require_reviewable(record)
    size = record.width, record.height
    whole, leaves = load_model(model, None, size), StateEvaluator.load(value, size)
    evaluator, rating = (whole, None) if rank is None else (whole.at_rank(rank), as_rating(rank))
    page, has_page = ReviewPage(record, evaluator), not all(map(_is_record, outputs or ()))
    on_turn = page.add if has_page else lambda turn: None
    with working(jobs) as workers, engine_analyst(engine) as analyst:
        coach = coach_for(record, whole, leaves, rating, analyst)
        data = review_game(record, evaluator, leaves, top, on_turn, coach, workers)
    for output in sorted(outputs or (), key=lambda name: name == STANDARD_OUTPUT):
        if _is_record(output):
            tree = tree_of(file, record)
            write_text(output, annotated(tree, comments_on(data), variations_in(data)))
        else:
            write_text(output, page.render(data))
    yield data
    moves = counted(data["moves"], "move")
    yield printable(f"{record.source}: {moves}, judged by {data['judge']}.")
    yield from map(printable, [count_in_words(data), *assumptions_in_words(data)])
    yield f"At the end, {lead_in_words(data['leads'][-1]).replace('Neither', 'neither')}"
    yield from _mistakes(mistakes_in(data))
    yield from [NO_MISTAKES] if top and not data["mistakes"] else []
    yield from _surprises(data, surprises)
    if outputs:
        yield f"\n{wrote(*outputs)}"


def _mistakes(mistakes: list[Mistake]) -> Display:
    """A move that is missed again and again is explained once."""
    firsts = dict[tuple[str, str], int]()
    for each in mistakes:
        better = named(each.better, each.better_name)
        first = firsts.setdefault((each.colour, better), each.move)
        again = [f"Better is {better}, as at move {first}."]
        yield Text(f"\n{title_of(each)}", "bold")
        yield from (hanging("  ", it) for it in (advice_on(each) if first == each.move else again))


def _surprises(data: dict[str, Any], in_full: bool) -> Display:
    yield f"\nThe model expected {data['top1']:.0%} of the moves."
    if in_full:
        yield CAVEAT
        for each in data["surprises"]:
            title = f"\nMove {each['move']}, {Colour(each['colour'])} {each['vertex']}"
            yield Text(f"{title}, {each['name']}" if each["name"] else title, "bold")
            yield from (hanging("  ", line) for line in sentences_on(each))
    elif numbers := sorted(each["move"] for each in data["surprises"]):
        yield f"It least expected {moves_in_words(numbers)}. Add --surprises to see why."


def _is_record(output: str) -> bool:
    return output == STANDARD_OUTPUT or output.lower().endswith(".sgf")
