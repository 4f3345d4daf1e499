"""A search tree as text that fits a screen or two: a row for each search of a move."""

import itertools
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from haengma.search import SearchTrace, TreeMove, TreeNode, tree
from haengma.text import counted

_MOST_ROWS = 50  # unless even the narrowest drawing has more
_BREADTHS = (14, 10, 8, 6, 5, 4, 3, 2, 1)  # how many searched moves of a position have a row
_MOST_NAMED = 3  # of the moves that one rule has left out
_NULL_WINDOW = 0.015  # it is a hundredth wide
_LINE = 100

_SKIPPED = {
    tree.CUTOFF: "cut off",
    tree.FRACTIONAL_DEPTH: "beyond the horizon",
    tree.QUIESCENCE: "too quiet for quiescence",
    tree.MOVE_COUNT: "pruned by move count",
    tree.MASS: "pruned by probability mass",
    tree.SYMMETRY: "left out by symmetry",
    tree.MOVE_FILTER: "filtered out",
    tree.SUPERKO: "forbidden by superko",
}
_ENDINGS = {"game over": "game over", "transposition table": "from the table"}
_LEGEND = (
    "Gammas is a move's probability by the model. Prior, after any correction by the network,"
    " orders and prunes the moves, but the table's move, which was best in an earlier search, goes"
    " first. Depth is what is left after the move, and is more if it has scored well before."
    " Window and Score are its player's, after the Penalty for being unlikely. By default a score"
    " weighs the chance to win as well as the lead, and so is not the lead. Any other opinions in"
    " it are the position's static score and those of its other moves."
    " Outside its window a score is only a bound, and a null window only asks whether a move beats"
    " the best so far. At a cut-off, a move is so good that the opponent will avoid the position."
    " A move beyond the horizon is too unlikely for this depth, and a pruned one is searched at no"
    " depth."
)


class _Row(NamedTuple):
    """Without numbers, `move` runs across the columns."""

    move: str
    numbers: tuple[str, ...] = ()
    note: str = ""


_HEADER = _Row("Move", ("Gammas", "Prior", "Penalty", "Depth", "Window", "Score"))


def draw_trace(trace: SearchTrace) -> str:
    """The tree of the last finished iteration, a legend, and the counts of the whole search."""
    if trace.tree is None:
        parts = ["The limit stopped the search in its first iteration, so there is no tree."]
    else:
        parts = [_wrap(_title(trace, trace.tree)), _table(_fitted_rows(trace.tree)), _wrap(_LEGEND)]
    return "\n\n".join([*parts, _counts(trace)])


def _title(trace: SearchTrace, root: TreeNode) -> str:
    title = f"This is the last iteration that the search finished, at depth {root.depth:g}."
    if (best := _best_move(root)) and best.vertex != trace.move:
        title += f" It chose {best.vertex}, but the unfinished one found {trace.move} better."
    return title


def _counts(trace: SearchTrace) -> str:
    share = f" ({trace.first_move_cutoffs / trace.cutoffs:.0%})" if trace.cutoffs else ""
    return (
        f"The whole search took {counted(trace.nodes, 'node')}"
        f" and {counted(trace.evaluations, 'evaluation')}.\n"
        f"Pruned moves: {trace.pruned:,}. Beyond the horizon: {trace.beyond_horizon:,}.\n"
        f"Cut-offs: {trace.cutoffs:,}. First-move cut-offs: {trace.first_move_cutoffs:,}{share}."
    )


def _fitted_rows(root: TreeNode) -> list[_Row]:
    """The broadest drawing that is short enough. The root gets twice the rows of the others."""
    for breadth in _BREADTHS:
        rows = list(_rows(root, "", 2 * breadth, breadth))
        if len(rows) <= _MOST_ROWS:
            break
    return rows


def _rows(node: TreeNode, indent: str, breadth: int, later_breadth: int) -> Iterator[_Row]:
    """The first `breadth` moves that were searched, the best one, and a summary of the others."""
    searched, best = [move for move in node.moves if move.searches], _best_move(node)
    shown = {move.vertex for move in searched[:breadth]} | {best.vertex if best else ""}
    for is_shown, group in itertools.groupby(searched, lambda move: move.vertex in shown):
        moves = list(group)
        if not is_shown:
            yield _Row(f"{indent}{len(moves)} more searched: {_named(moves)}")
            continue
        for move in moves:
            for number in range(len(move.searches)):
                yield _search_row(node, move, number, indent, move is best)
            yield from _rows(move.searches[-1], indent + "|  ", later_breadth, later_breadth)
    yield from _skipped_rows(node, indent)
    if node.share:
        rest, others = _percent(1 - node.share), _points(node.others)
        yield _Row(f"{indent}other opinions, at {others}, make up {rest} of the score")


def _search_row(node: TreeNode, move: TreeMove, number: int, indent: str, is_best: bool) -> _Row:
    """One search of a move, turned from the view of the position after it to that of its player."""
    child, is_last = move.searches[number], number == len(move.searches) - 1
    low, high, score = (
        None if each is None else -each - move.penalty
        for each in (child.beta, child.alpha, child.score)
    )
    is_null = low is not None and high is not None and high - low < _NULL_WINDOW
    window = f"null {_points(low)}" if is_null else f"{_points(low, '-')} to {_points(high, '+')}"
    fails_low = child.beta is not None and child.score >= child.beta
    fails_high = child.alpha is not None and child.score <= child.alpha
    bound = "<= " if fails_low else ">= " if fails_high else ""
    notes = {
        "table's move": number == 0 and move.vertex == node.table_move,
        _ENDINGS.get(child.ending or "", ""): child.ending in _ENDINGS,
        "CUT-OFF": is_last and move.cutoff,
        "best": is_last and is_best and not (move.cutoff or fails_low),
    }
    chances = _percent(move.gamma_probability), _percent(move.probability), f"{move.penalty:.2f}"
    numbers = f"{child.depth:.2f}", window, bound + _points(score)
    return _Row(
        f"{indent}{node.to_move} {move.vertex}" if number == 0 else f"{indent}  re-search",
        (*(chances if number == 0 else ("",) * len(chances)), *numbers),
        ", ".join(note for note, applies in notes.items() if applies),
    )


def _skipped_rows(node: TreeNode, indent: str) -> Iterator[_Row]:
    """The root has a row for each rule. Any other position has one row for them all."""
    groups = {
        words: moves
        for rule, words in _SKIPPED.items()
        if (moves := [move for move in node.moves if move.skipped == rule])
    }
    if not indent:
        for words, moves in groups.items():
            yield _Row(f"{len(moves)} {words}: {_named(moves)}")
    elif groups:
        yield _Row(indent + ", ".join(f"{len(moves)} {words}" for words, moves in groups.items()))


def _best_move(node: TreeNode) -> TreeMove | None:
    """The first move with the highest score, unless standing pat was better."""
    hundredths = {
        round(100 * (-move.searches[-1].score - move.penalty)): move
        for move in reversed(node.moves)
        if move.searches
    }
    return hundredths.get(max(hundredths) if node.share else round(100 * node.score))


def _named(moves: list[TreeMove]) -> str:
    names = [
        f"{move.vertex} {_percent(move.probability)}" if move.probability else move.vertex
        for move in moves[:_MOST_NAMED]
    ]
    return ", ".join([*names, "..."] if len(moves) > _MOST_NAMED else names)


def _percent(probability: float | None) -> str:
    if probability is None:
        return "?"
    return f"{probability:.{1 if probability >= 0.01 else 2}%}" if probability >= 1e-4 else "<0.01%"


def _points(score: float | None, open_end: str = "") -> str:
    if score is None:
        return f"{open_end}inf"
    if abs(score) > tree.PROVEN_POINTS:
        return f"{'won' if score > 0 else 'lost'} by {round(abs(score) - tree.PROVEN_POINTS, 2):g}"
    return f"{round(score, 2) + 0.0:+.2f}"  # adding zero turns -0.00 into +0.00


def _table(rows: list[_Row]) -> str:
    rows = [_HEADER, *rows]
    columns = zip(*((row.move, *row.numbers) for row in rows if row.numbers), strict=True)
    first, *widths = (max(map(len, column)) for column in columns)
    lines = (
        "  ".join([row.move.ljust(first), *map(str.rjust, row.numbers, widths), row.note])
        for row in rows
    )
    return "\n".join(map(str.rstrip, lines))


def _wrap(text: str) -> str:
    return textwrap.fill(text, _LINE)
