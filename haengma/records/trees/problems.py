"""Problems as people save them: several under one root, or with the answer drawn as setup stones.

A problem starts at the first node that has setup stones. All that comes after it is its answer,
which shows who is to move if the file does not say.
"""

import itertools
from collections.abc import Iterator

from haengma.records.draft import Draft
from haengma.records.headers.results import parse_winner
from haengma.records.parsers.sgf import parse
from haengma.records.trees.tree import GameTree, Node
from haengma.records.trees.tree_reader import read_tree
from haengma.rules import Colour

_NOT_THE_POSITION = ("B", "W", "PL", "C")
_LONGEST_ANSWER = 80  # nodes; a longer line is a game


def problems_of(draft: Draft) -> Iterator[Draft]:
    """A draft for each problem in a record. A game is left as it is."""
    if draft.refusal or draft.has_too_many_steps():
        yield draft
        return
    tree = read_tree(draft)
    paths = list(_paths_to_problems(tree))
    yield from (_problem(tree, path, draft.notes) for path in paths) if paths else [draft]


def problem_starts(tree: GameTree) -> list[Node]:
    """For each problem of a tree, the node after which it is the solver's move.

    A position from which a game was played is no problem.
    """
    starts = []
    for *before, start in _paths_to_problems(tree):
        line = list(itertools.islice(start.line(), _LONGEST_ANSWER + 1))
        if len(line) > _LONGEST_ANSWER or any(_has_winner(each) for each in (*before, start)):
            continue
        if len(start.children) == 1 and line[1].turn and not (line[1].mover or line[1].is_setup):
            start = line[1]
        starts.append(_after_handing_over(tree, start))
    return starts


def _has_winner(node: Node) -> bool:
    return parse_winner(node.text("RE")) is not None


def _after_handing_over(tree: GameTree, node: Node) -> Node:
    """Where a problem really starts. Some editors can only give White the move by a pass.

    A pass that is one of its player's several tries is part of the answer.
    """
    start = node
    for parent, child in itertools.pairwise(node.line()):
        is_only_try = all(each.mover != child.mover for each in parent.children[1:])
        if _is_pass(tree, child) and is_only_try:
            start = child
        elif child.mover or child.is_setup:
            break
    return start


def _paths_to_problems(tree: GameTree) -> Iterator[list[Node]]:
    """The nodes from the root to each first one by which both colours are set up."""
    path: list[Node] = []
    waiting = [(tree.root, 0, set[str]())]
    while waiting:
        node, depth, colours = waiting.pop()
        if node.mover and not (node.is_setup or _is_pass(tree, node)):
            continue
        path[depth:], colours = [node], colours | {"AB", "AW"} & node.properties.keys()
        if len(colours) == 2:
            yield path.copy()
        else:
            waiting += [(child, depth + 1, colours) for child in reversed(node.children)]


def _problem(tree: GameTree, path: list[Node], notes: list[str]) -> Draft:
    """The position at the end of a path, with its mover."""
    position = GameTree(tree.width, tree.height)
    last = position.root
    for node in path:
        last = last.add(Node(dict(node.properties)))
        for name in _NOT_THE_POSITION:
            last.set(name, [])
    named, first = _movers(tree, path)
    if mover := named or first:
        last.set("PL", [mover.letter])
    position.root = position.root.children[0]
    problem = parse(position.to_sgf().encode(), 0).finish()
    problem.notes += [each for each in notes if each.startswith(("syntax", "cut short"))]
    if named and first and named != first:
        problem.note(
            f"mover: PL says that {named} is to move, which is followed,"
            f" although the first line starts with {first}"
        )
    return problem


def _movers(tree: GameTree, path: list[Node]) -> tuple[Colour | None, Colour | None]:
    """Who is to move by the file's word, and by its answer."""
    # Some programs name the mover in a node of its own, and some move in the setup's node.
    start, saying = path[-1], path
    if len(start.children) == 1 and not (start.mover or start.children[0].is_setup):
        saying = [*path, start.children[0]]
        start = start if saying[-1].mover else saying[-1]
    named = next((node.turn for node in reversed(saying) if node.turn), None)
    if start.mover and not _is_pass(tree, start):
        return named, start.mover
    start = _after_handing_over(tree, start)
    first = _first_player(start)
    if start.mover and (first or not named):
        return start.turn or first or start.mover.opponent, first
    return named, first


def _first_player(start: Node) -> Colour | None:
    """Who plays first after a node, by a move or by one stone that is drawn."""
    for node in itertools.islice(start.line(), 1, None):
        black, white = (len(node.properties.get(name, ())) for name in ("AB", "AW"))
        if node.mover or black or white:
            return node.mover or {(1, 0): Colour.BLACK, (0, 1): Colour.WHITE}.get((black, white))
    return None


def _is_pass(tree: GameTree, node: Node) -> bool:
    return (move := tree.move_in(node)) is not None and move.vertex == "pass"
