"""`haengma export`: weights and training data for other programs."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from haengma import shipped
from haengma.errors import HaengmaError
from haengma.text import printable
from haengma.tools.display.console import Report, warn, working
from haengma.tools.lifetime import importing
from haengma.tools.options.common import (
    Features,
    ModelArgument,
    ModelSize,
    Side,
    TextOutput,
    parse_size,
)
from haengma.tools.options.games import OptionalGames, Source

if TYPE_CHECKING:
    from haengma.policy import MoveEvaluator

_MOVER = "Write the table of cmput455 for this player to move. The default is black."


def run(
    form: Annotated[
        Literal["csv", "json", "mm", "cmput455"], Option("--format", help="Write this format.")
    ],
    output: TextOutput,
    games: OptionalGames,
    model: ModelArgument = shipped.QUICK,
    colour: Annotated[
        Side | None, Option("--colour", "--color", help=_MOVER, case_sensitive=False)
    ] = None,
    size: ModelSize = "19",
    features: Features = None,
) -> Report:
    """The formats csv and json list the gammas, and say how to use them. The format mm is data for
    Rémi Coulom's tool of that name, and needs --games. The format cmput455 is the table of 3x3
    weights that the course CMPUT 455 uses, for Go and not for NoGo; with --games, it is fitted on
    those games.
    """
    with importing():
        from haengma.policy import MoveEvaluator
        from haengma.records.corpus import Corpus
        from haengma.rules.grid import parse_colour
        from haengma.study.weights.cmput455 import FOR_GO, as_table
        from haengma.study.weights.mm_format import mm_input
        from haengma.tools.options.game_reader import reading
        from haengma.tools.options.outputs import require_output, write_text

    board, source = parse_size(size), games.source()
    require_output(output, [*source.archives, model], features, is_model=False)
    if form == "mm" and not source.archives:
        raise HaengmaError("the format mm holds training data: name some games with --games")
    if form in ("csv", "json") and source.archives:
        raise HaengmaError(f"--games is for the formats mm and cmput455, not {form}")
    if colour and form != "cmput455":
        raise HaengmaError(f"--colour is for the format cmput455, not {form}")

    evaluator = MoveEvaluator.load(model, board, weights_only=form != "mm")
    left_out = _left_out(evaluator, form)
    if left_out:
        warn(f"the export leaves out {'; '.join(left_out)}")
    if form == "cmput455":
        squares = _squares(evaluator, model, board, source)
        warn(FOR_GO)  # the file has no room for it: its readers take every line for a weight
        written = write_text(output, as_table(squares, parse_colour(colour or "black")))
    elif form == "mm":
        with reading(source) as reader:
            corpus = Corpus(reader.games())
        corpus.require_stones("export")
        written = write_text(output, mm_input(evaluator.model.extractor, corpus))
    else:
        written = _write_weights(evaluator, form, output)
    yield {"format": form, "file": output, "bytes": written, "left_out": left_out}
    yield f"Wrote {written:,} bytes to {printable(output)}."


def _left_out(evaluator: "MoveEvaluator", form: str) -> list[str]:
    from haengma.study.weights.cmput455 import left_out_of_table
    from haengma.study.weights.weight_export import left_out_of_gammas, left_out_of_weights

    if form == "cmput455":
        return left_out_of_table(evaluator)
    return left_out_of_gammas(evaluator) if form == "mm" else left_out_of_weights(evaluator)


def _write_weights(evaluator: "MoveEvaluator", form: str, output: str) -> int:
    from haengma.study.listings import NO_EFFECTS
    from haengma.study.weights.weight_export import as_csv, as_json
    from haengma.tools.options.outputs import write_text

    if not evaluator.has_effects:
        warn(f"the model {NO_EFFECTS}")
    with working(jobs=1) as workers:
        return write_text(output, (as_csv if form == "csv" else as_json)(evaluator, workers))


def _squares(
    evaluator: "MoveEvaluator", name: str, size: tuple[int, int], source: Source
) -> "MoveEvaluator":
    from haengma.policy import MoveEvaluator
    from haengma.study.weights.cmput455 import fit_squares, is_of_squares
    from haengma.tools.options.game_reader import reading

    if source.archives:
        with reading(source) as reader:
            return fit_squares(reader.games(), reader.workers)
    if evaluator.is_flat:
        return evaluator
    if name in shipped.NAMES:
        return MoveEvaluator.load(shipped.locate_squares(*size))
    if not is_of_squares(evaluator):
        warn("the table is estimated from counts of 3x3 squares; --games fits it exactly")
    return evaluator
