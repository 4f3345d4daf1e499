"""Games as SGF text."""

import itertools

from sgfmill import sgf_grammar

from haengma.records.game import Game
from haengma.rules.grid import PASS, column_of, row_of

_SETUP_NAMES = ("AE", "AB", "AW")  # by colour


def to_sgf(game: Game, comment: str = "") -> str:
    """The game as an SGF record, to be saved as UTF-8. Records may be joined into a collection."""
    size = f"{game.width}" if game.width == game.height else f"{game.width}:{game.height}"
    headers = {
        "FF": "4",
        "GM": "1",
        "CA": "UTF-8",
        "SZ": size,
        "KM": None if game.komi is None else str(game.komi),
        "PB": game.black,
        "BR": game.black_rank,
        "PW": game.white,
        "WR": game.white_rank,
        "DT": game.date,
        "RE": game.result,
        "C": comment,
    }
    nodes = [{name: [escaped(text)] for name, text in headers.items() if text}]
    for is_move, steps in itertools.groupby(game.steps.tolist(), key=lambda step: step[2]):
        if is_move:
            nodes += [{" BW"[colour]: [_letters(point, game)]} for point, colour, _ in steps]
            continue
        if len(nodes) > 1:
            nodes.append({})
        for point, colour in {point: colour for point, colour, _ in steps}.items():
            nodes[-1].setdefault(_SETUP_NAMES[colour], []).append(_letters(point, game))
    if game.next_player and not (len(game.steps) and game.steps[-1]["is_move"]):
        nodes[-1]["PL"] = [game.next_player.letter.encode()]

    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = nodes
    return sgf_grammar.serialise_game_tree(tree).decode()


def escaped(text: str) -> bytes:
    """Text as an SGF value, in UTF-8."""
    return sgf_grammar.escape_text(text.encode(errors="replace"))


def _letters(point: int, game: Game) -> bytes:
    if point == PASS:
        return b""
    return bytes([ord("a") + column_of(point), ord("a") + game.height - 1 - row_of(point)])
