"""A work's tree, and one position of it, as data for a page to draw."""

from typing import Any

from haengma.records.trees.editor import ROOT
from haengma.records.trees.lines import FAULTS
from haengma.records.trees.markup import markup_in
from haengma.records.trees.tree import Node
from haengma.rules import Board, Colour, Move
from haengma.rules.diagram import rows_of
from haengma.rules.picture import star_cells
from haengma.study.board.problem_attempts import Problem
from haengma.study.board.work import Work

_INFO = "black", "white", "black_rank", "white_rank", "date", "result", "handicap"
_REVIEW = "nodes", "sides", "leads", "mistakes", "assumptions"
_DAMAGE = (*FAULTS, "cut short")  # the repairs after which moves may be missing


def work_data(work: Work) -> dict[str, Any]:
    """The nodes that are shown, by their numbers, and all that is not about one position."""
    editor, remarks = work.editor, work.remarks
    nodes, waiting = {}, list[tuple[Node, int | None]]([(editor[ROOT], None)])
    for node, parent in waiting:
        number, move, children = (
            editor.number_of(node),
            editor.tree.move_in(node),
            work.shown_children(node),
        )
        nodes[number] = {
            "parent": parent,
            "children": list(map(editor.number_of, children)),
            "move": move and (move.colour.letter, move.vertex),
            "has_comment": "C" in node.properties,
        }
        waiting += [(child, number) for child in children]
    return {
        "id": work.id,
        "revision": work.revision,
        "title": work.title,
        "file": remarks.name,
        "number": work.number,
        "records": remarks.records,
        "repairs": remarks.repairs,
        "is_damaged": any(each.startswith(_DAMAGE) for each in remarks.repairs),
        "is_touched": work.is_touched,
        "nodes": nodes,
        "undo": editor.done[-1].name if editor.done else None,
        "redo": editor.undone[-1].name if editor.undone else None,
        "match": editor.state,
        "reviews": [{name: getattr(each, name) for name in _REVIEW} for each in remarks.reviews],
    }


def position_data(work: Work, at: int) -> dict[str, Any]:
    """Past a `fault`, such as an illegal move, the board stays as it was before that."""
    node, path = work.editor[at], work.editor.path_to(at)
    game, fault = work.played(path)
    board = game.board()
    is_hiding = len(work.shown_children(node)) < len(node.children)
    return {
        "node": at,
        "rows": rows_of(board.state),
        "stars": star_cells(game.width, game.height),
        "to_move": board.to_move.letter,
        "captures": {side.letter: board.captures(side) for side in Colour},
        "number": sum(bool(each.mover) for each in path),
        "info": {name: getattr(game, name) for name in _INFO}
        | {"komi": game.settled_komi, "scoring": game.rule_set.scoring, "event": work.header("EV")},
        "name": node.text("N"),
        "comment": node.comment,
        "markup": markup_in(work.editor.tree, node)._asdict(),
        "fault": fault,
        "is_hiding": is_hiding,
        "problem": None if fault else Problem(work, at).data(at),
    }


def line_data(board: Board, moves: list[Move]) -> list[dict[str, Any]]:
    """The board before a line and after each of its moves, with the captured stones gone."""
    board, steps = board.copy(), [dict[str, Any](rows=rows_of(board.state))]
    for colour, vertex in moves:
        board.play(vertex, colour, suicide=True)
        steps.append({"move": (colour.letter, vertex), "rows": rows_of(board.state)})
    return steps
