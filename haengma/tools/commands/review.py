"""`haengma review`: the mistakes of a game, and the moves that surprise a model."""

from typing import TYPE_CHECKING, Annotated

from haengma import shipped
from haengma.errors import HaengmaError, require_range
from haengma.text import counted, listed, printable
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

if TYPE_CHECKING:
    from haengma.records import Game
    from haengma.rules import Colour


def run(
    file: GameArgument,
    outputs: Annotated[
        list[str] | None,
        output_option(
            "Also write a commented .sgf file or an .html page. Repeat it for both. With -, the"
            " commented record goes to standard output."
        ),
    ] = None,
    problems: Annotated[
        str | None, option("Set the clearest mistakes as problems, in this new SGF file.", "FILE")
    ] = None,
    game: GameNumber = 1,
    player: Annotated[str | None, option("List only this player's mistakes.", "NAME")] = None,
    colour: Annotated[str | None, option("List only the mistakes of B or of W.", "COLOUR")] = None,
    model: RankedModel = None,
    rank: Rank = None,
    engine: Engine = None,
    value: Value = shipped.DEFAULT_VALUE,
    features: Features = None,
    top: Annotated[int, option("List at most this many moves.", "N")] = 10,
    surprises: Annotated[
        bool, flag("Also explain the moves that the model least expected.", "--surprises")
    ] = False,
    jobs: Jobs = None,
) -> Report:
    """Each side gets its own few lessons: the points lost, a better move with its line, and why.
    It prefers a move that a player a few stones stronger would find, by --rank or by the ranks in
    the record.
    """
    with importing():
        from haengma.records.ranks import as_rating
        from haengma.records.reader import tree_of
        from haengma.records.trees.annotate import annotated
        from haengma.study.analysts import engine_analyst
        from haengma.study.coach.coaching import coach_for
        from haengma.study.coach.game_review import (
            assumptions_in_words,
            comments_on,
            count_in_words,
            lead_in_words,
            mistakes_in,
            require_reviewable,
            review_game,
            variations_in,
        )
        from haengma.study.coach.problem_sets import problems_of
        from haengma.tools.display.review import mistakes_display, surprises_display
        from haengma.tools.options.game_reader import read_one
        from haengma.tools.options.outputs import require_output, write_text
        from haengma.tools.options.problems import require_problem_file, write_problems
        from haengma.tools.options.ranked_models import load_model, model_for
        from haengma.tools.pages.review_page import ReviewPage
        from haengma.value import StateEvaluator

    model = model_for(model, rank)
    require_range("the number of moves", top, 0)
    require_problem_file(problems, outputs or ())
    for output in outputs or ():
        if not (_is_record(output) or output.lower().endswith((".html", ".htm"))):
            raise HaengmaError(f"a review is written as .sgf or .html, not as {output}")
        require_output(output, [file, model, value], features, is_model=False)
    record = read_one(file, game)
    require_reviewable(record)
    sides = _sides(record, player, colour)
    size = record.width, record.height
    whole, leaves = load_model(model, None, size), StateEvaluator.load(value, size)
    evaluator, rating = (whole, None) if rank is None else (whole.at_rank(rank), as_rating(rank))
    page, has_page = ReviewPage(record, evaluator), not all(map(_is_record, outputs or ()))
    on_turn = page.add if has_page else lambda turn: None
    with working(jobs) as workers, engine_analyst(engine) as analyst:
        coach = coach_for(record, whole, leaves, rating, analyst)
        data = review_game(record, evaluator, leaves, top, on_turn, coach, workers, sides)
        mistakes = ((record, each) for each in mistakes_in(data))
        records = problems_of(mistakes, coach, workers) if problems else []
    written = [*(outputs or ()), *([] if problems is None else write_problems(problems, records))]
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
    yield from mistakes_display(record, data) if top else ()
    yield from surprises_display(data, surprises)
    if written:
        yield f"\n{wrote(*written)}"


def _sides(game: "Game", player: str | None, colour: str | None) -> "list[Colour]":
    """Those whose mistakes are wanted."""
    from haengma.records.names import colours_of, names_in
    from haengma.rules import Colour
    from haengma.rules.grid import parse_colour

    if player is not None and colour is not None:
        raise HaengmaError("give --player or --colour, and not both")
    if player is None:
        return list(Colour) if colour is None else [parse_colour(colour)]
    if sides := colours_of(player, game):
        return sides
    names = [f"{name} ({side})" for side, name in names_in(game).items()]
    there = f"It names {listed(names)}" if names else "It names no player, so use --colour"
    raise HaengmaError(f"no player of {game.source} is called {player!r}. {there}")


def _is_record(output: str) -> bool:
    return output == STANDARD_OUTPUT or output.lower().endswith(".sgf")
