"""What a habit can be about: the names of a move, and a few situations that the names leave out."""

from haengma.features.history import distance_between
from haengma.policy.measuring.named_moves import names_of
from haengma.rules import Board
from haengma.rules.board import point_of
from haengma.rules.grid import column_of, row_of
from haengma.rules.state import past_move

TENUKI = "tenuki"
NEEDLESS_ANSWER = "answer to a move that can be ignored"
PEEP_CONNECTION = "connection against a peep"

_NEAR = 7  # in Coulom's distance: a large knight's move
_CONNECTIONS = {"solid connection", "bamboo joint", "hanging connection"}
# The opponent's moves whose answers are counted, by the ending of their names.
_ANSWERED = {
    "atari": "an atari",
    "cut": "a cut",
    "peep": "a peep",
    "hane": "a hane",
    "attachment": "an attachment",
    "approach": "an approach",
    "shoulder hit": "a shoulder hit",
    "invasion": "an invasion",
}
_LOW_LINES = ("early first-line move", "early second-line move")
_EARLY = 0.3  # of the points hold a stone, at most
_PLURALS = {"tenuki": "tenuki moves", "hane": "hanes", "atari": "ataris"}
# For one who plays too few such moves, and for one who plays too many.
_ADVICE = {
    TENUKI: ("Play elsewhere more often", "Finish a local fight before you play elsewhere"),
    NEEDLESS_ANSWER: ("Answer quiet moves more often", "Ask whether a move needs an answer at all"),
}


def labels_of_moves(
    board: Board, chances: dict[str, float], last_names: frozenset[str]
) -> dict[str, frozenset[str]]:
    """What is true of each of some stones, given the names of the opponent's last move.

    A move *can be ignored* if, by these `chances`, tenuki is likelier than not.
    """
    names = {move: names_of(board, move) for move in chances}
    can_be_ignored = sum(chances[move] for move in chances if TENUKI in names[move]) > 0.5
    answers = {
        f"answer to {words}"
        for ending, words in _ANSWERED.items()
        if any(name.endswith(ending) and name != "self-atari" for name in last_names)
    } | ({NEEDLESS_ANSWER} if can_be_ignored else set())
    last = past_move(board.state, 1) if last_names or can_be_ignored else None

    def situations(move: str) -> set[str]:
        point, found = point_of(board, move), set[str]()
        if last is not None and distance_between(point, last) <= _NEAR:
            found |= answers
            if "peep" in last_names and names[move] & _CONNECTIONS:
                found.add(PEEP_CONNECTION)
        return found | _low_line(board, point)

    return {move: names[move] | situations(move) for move in chances}


def advice_about(label: str, is_too_often: bool) -> str:
    """Such as `Play fewer empty triangles`."""
    if label in _ADVICE:
        return _ADVICE[label][is_too_often]
    if (move := label.removeprefix("answer to ")) != label:
        return f"Think before you answer {move}" if is_too_often else f"Answer {move} more often"
    return f"{'Play fewer' if is_too_often else 'Look for more'} {plural_of(label)}"


def plural_of(label: str) -> str:
    """Such as `empty triangles`, `hanes at the head` or `answers to a peep`."""
    if label in _PLURALS:
        return _PLURALS[label]
    if label[0].isdigit() and label.endswith(" point"):
        return f"moves at the {label}"
    for link in (" to ", " against ", " at ", " across", " underneath", " through"):
        head, found, rest = label.partition(link)
        if found:
            return f"{plural_of(head)}{link}{rest}"
    return label + ("es" if label.endswith(("sh", "ch")) else "s")


def _low_line(board: Board, point: int) -> set[str]:
    column, row = column_of(point), row_of(point)
    line = min(column, row, board.width - 1 - column, board.height - 1 - row)
    is_early = board.state.stone_count <= _EARLY * board.width * board.height
    return set(_LOW_LINES[line : line + 1]) if is_early else set()
