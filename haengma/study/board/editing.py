"""What a user can do to a game. Each is one change, and returns the node to be shown next."""

from collections.abc import Iterable, Mapping

from haengma.errors import HaengmaError
from haengma.records.trees.editor import ROOT
from haengma.records.trees.problems import problem_starts
from haengma.records.trees.solutions import TRY
from haengma.records.trees.tree import SETUP_NAMES, Node
from haengma.rules import Colour, Move
from haengma.rules.grid import PASS, parse_vertex
from haengma.study.board.work import Work
from haengma.text import legible

_END = {"N": ["The end of the game"]}


def play(work: Work, at: int, vertex: str, colour: Colour | None = None) -> int:
    """A move of the player whose turn it is. If it is the other `colour`'s, that player passes."""
    mover = work.game_at(at).board().to_move
    moves = [Move(mover, vertex)]
    if colour == mover.opponent:
        moves = [Move(mover, "pass"), Move(mover.opponent, vertex)]
    return play_line(work, at, moves, f"the move {vertex}")


def play_line(work: Work, at: int, moves: Iterable[Move], name: str = "the line") -> int:
    """Several moves in a row."""
    with work.editor.change(name, at) as change:
        for move in moves:
            change.end = add_move(work, change.end, move)
    return change.end


def add_move(work: Work, at: int, move: Move) -> int:
    """Within a change: the node that has a legal move, which is added unless it is there."""
    editor, game = work.editor, work.game_at(at)
    board = game.board()
    board.play(move.vertex, move.colour, suicide=game.rule_set.allows_suicide)
    node = editor.tree.node_for(move)
    for known in editor[at].next_moves():
        if editor.tree.move_in(known) == editor.tree.move_in(node):
            reveal(work, editor.path_to(editor.number_of(known)))
            return editor.number_of(known)
    if not set(problem_starts(editor.tree)).isdisjoint(editor.path_to(at)):
        node.set(TRY[0], [TRY[1]])
    return _branch(work, at, node)


def set_up(work: Work, at: int, stones: Mapping[str, int], turn: Colour) -> int:
    """Put stones on points, or EMPTY, and say who is to move.

    That goes into the node itself if nothing depends on it, and else starts a variation.
    """
    editor, tree = work.editor, work.editor.tree
    points = {parse_vertex(vertex, tree.width, tree.height): it for vertex, it in stones.items()}
    if PASS in points:
        raise HaengmaError("a pass cannot be set up")
    with editor.change("the setup" if stones else "the change of turn", at) as change:
        if editor[at].mover or editor[at].children or (editor.state and editor.state.end == at):
            change.end = _branch(work, at, Node())
        node = editor.edit(change.end)
        if points:
            before = tree.setup_in(node).items()
            points = {parse_vertex(at, tree.width, tree.height): it for at, it in before} | points
            for colour, name in enumerate(SETUP_NAMES):
                values = [tree.value_of(point) for point, it in points.items() if it == colour]
                node.set(name, values if colour or change.end != ROOT else [])
        node.set("PL", [turn.letter])
        work.game_at(change.end)  # refuses stones without liberties
    work.remarks.attempts.pop(change.end, None)
    return change.end


def comment(work: Work, at: int, text: str, was: str) -> int:
    """Replace the comment that `was` there. If another tab has changed that, both are kept."""
    editor, text = work.editor, legible(text)
    if editor[at].comment not in (was, text):
        text = "\n\n".join(filter(None, [editor[at].comment, text]))
    if editor[at].comment != text:
        is_typing_on = bool(editor.done) and editor.done[-1].name == "the comment"
        with editor.change("the comment", at, joins=is_typing_on):
            editor.edit(at).comment = text
    return at


def delete(work: Work, at: int) -> int:
    """A node, and all that follows it. A game against Haengma goes back to before it."""
    editor, match = work.editor, work.editor.state
    with editor.change("the deletion", at) as change:
        change.end = editor.delete(at)
        if [each.properties for each in editor[change.end].children] == [_END]:
            editor.delete(editor.number_of(editor[change.end].children[0]))
        if match and match.end not in editor:
            editor.state = match.going_on_from(change.end) if match.start in editor else None
    return change.end


def promote(work: Work, at: int) -> int:
    """Make a variation the main line."""
    with work.editor.change("the new main line", at):
        work.editor.promote(at)
    return at


def hide_answers(work: Work) -> None:
    """Hide all that follows the start of each problem."""
    nodes = (node for start in problem_starts(work.editor.tree) for node in start.descendants())
    work.remarks.hidden = set(map(work.editor.number_of, nodes))


def reveal(work: Work, nodes: Iterable[Node]) -> None:
    """Show some nodes from now on."""
    work.remarks.hidden -= set(map(work.editor.number_of, nodes))


def first_position(work: Work) -> int:
    """Where a record is opened: at its first problem, or else just before play begins."""
    tree = work.editor.tree
    if starts := problem_starts(tree):
        return work.editor.number_of(starts[0])
    line = work.line_through(ROOT)
    placing = len(work.played(line).game.handicap_moves)
    moves = [index for index, node in enumerate(line) if node.mover]
    if placing < len(moves):
        return work.editor.number_of(line[moves[placing] - 1])
    return work.editor.number_of(
        line[-1] if moves else next((it for it in line if it.is_setup), line[0])
    )


def _branch(work: Work, at: int, node: Node) -> int:
    """Add a node. After the last move of a finished game it is a variation too."""
    editor = work.editor
    if not editor[at].children and work.header("RE") and editor[at].mover:
        *_, last = editor.tree.root.line()
        if editor[at] is last:
            editor.add(at, Node(dict(_END)))
    elif editor[at].properties == _END:
        at = editor.number_of(editor.path_to(at)[-2])
    return editor.add(at, node)
