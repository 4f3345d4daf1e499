"""`haengma review`: the mistakes of a game, and the moves that surprise a model."""

from typing import Annotated

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.text import counted, printable
from haengma.tools.display.console import Report, working, wrote
from haengma.tools.lifetime import importing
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
    with importing():
        from haengma.records.ranks import as_rating
        from haengma.records.reader import tree_of
        from haengma.records.trees.annotate import annotated
        from haengma.study.analysts import engine_analyst
        from haengma.study.coach.coaching import coach_for
        from haengma.study.coach.game_review import (
            NO_MISTAKES,
            assumptions_in_words,
            comments_on,
            count_in_words,
            lead_in_words,
            mistakes_in,
            require_reviewable,
            review_game,
            variations_in,
        )
        from haengma.tools.display.review import mistakes_display, surprises_display
        from haengma.tools.options.game_reader import read_one
        from haengma.tools.options.outputs import require_output, write_text
        from haengma.tools.options.ranked_models import load_model, model_for
        from haengma.tools.pages.review_page import ReviewPage
        from haengma.value import StateEvaluator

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
    yield from mistakes_display(mistakes_in(data))
    yield from [NO_MISTAKES] if top and not data["mistakes"] else []
    yield from surprises_display(data, surprises)
    if outputs:
        yield f"\n{wrote(*outputs)}"


def _is_record(output: str) -> bool:
    return output == STANDARD_OUTPUT or output.lower().endswith(".sgf")
