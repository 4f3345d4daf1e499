"""Problems as people save them: several under one root, or with the answer drawn as setup stones.

A problem starts at the first node that has setup stones. All that comes after it is its answer,
which shows who is to move if the file does not say.
"""

import io
from collections.abc import Iterator

from sgfmill import sgf_grammar

from haengma.records.collection import read_sgf
from haengma.records.draft import Draft

Node = dict[str, list[bytes]]

_SETUP = {"AB", "AW", "AE"}
_PLAYERS = {b"B": "B", b"1": "B", b"W": "W", b"2": "W"}
_NAMES = {"B": "Black", "W": "White"}


def problems_of(draft: Draft) -> Iterator[Draft]:
    """A draft for each problem in a record. A game, or a record with faults, is left as it is."""
    try:
        found = list(_problems(sgf_grammar.parse_sgf_game(draft.sgf)))
    except ValueError:
        found = []
    if draft.refusal or not found:
        yield draft
        return
    for nodes, answer in found:
        tree, nodes = sgf_grammar.Coarse_game_tree(), [dict(node) for node in nodes]
        values = (value.strip()[:1].upper() for node in nodes for value in node.pop("PL", ()))
        named, first = _PLAYERS.get([b"", *values][-1]), _first_player(answer)
        if mover := named or first:
            nodes[-1]["PL"] = [mover.encode()]
        tree.sequence = nodes
        problem = next(read_sgf(io.BytesIO(sgf_grammar.serialise_game_tree(tree))), draft)
        if named and first and named != first:
            problem.note(
                f"mover: PL says that {_NAMES[named]} is to move, which is followed,"
                f" although the first line starts with {_NAMES[first]}"
            )
        yield problem


def _problems(root: sgf_grammar.Coarse_game_tree) -> Iterator[tuple[list[Node], list[Node]]]:
    """Each one's nodes from the root on, and the first few of its answer."""
    waiting: list[tuple[sgf_grammar.Coarse_game_tree, list[Node]]] = [(root, [])]
    while waiting:
        tree, nodes = waiting.pop()
        colours = {name for node in nodes for name in _SETUP & node.keys()}
        for index, node in enumerate(tree.sequence):
            if node.keys() & {"B", "W"} and not node.keys() & _SETUP:
                break
            nodes, colours = [*nodes, node], colours | _SETUP & node.keys()
            if colours >= {"AB", "AW"}:
                # Some programs name the mover in a node of its own, and some move in this one.
                rest = tree.sequence[index + 1 :]
                named = [
                    {"PL": each["PL"]}
                    for each in rest[:1]
                    if each.keys() & _SETUP == set() and "PL" in each
                ]
                setup = {name: node[name] for name in node if name not in ("B", "W")}
                moved = {name: node[name] for name in node.keys() - setup.keys()}
                following = [each for child in tree.children[:1] for each in child.sequence]
                yield [*nodes[:-1], setup, *named], [moved, *rest, *following]
                break
        else:
            waiting += [(child, nodes) for child in reversed(tree.children)]


def _first_player(answer: list[Node]) -> str | None:
    """Who plays first, by a move or by one stone that is drawn."""
    for node in answer:
        if names := node.keys() & {"B", "W", "AB", "AW"}:
            name = min(names, key=len)
            return name[-1] if len(name) == 1 or len(names) == len(node[name]) == 1 else None
    return None
