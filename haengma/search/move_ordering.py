"""The order in which a node's moves are tried. The picker gives the likeliest first."""

from haengma.kernels import kernel, signed
from haengma.rules.grid import PASS, POINTS
from haengma.rules.state import BoardState
from haengma.search.stack import PLY, Node, Search

# A move is ordered as if it cost this much less.
_KILLER_BONUS = PLY
_HISTORY_BONUS = PLY  # at most; half of it after _HALF_HISTORY
_HALF_HISTORY = 20 * PLY


@kernel
def order_moves(board: BoardState, search: Search, node: Node, first: int) -> None:
    """An insertion sort. `first` is the move that was best at a lower depth, or NO_POINT."""
    techniques = search.techniques
    if techniques.feedback or techniques.killers or techniques.history or not techniques.ordering:
        for index in range(1, node.count):
            rank, place = _rank(board, search, node, index), index
            while place > 0 and _rank(board, search, node, place - 1) > rank:
                place -= 1
            bring_forward(node, index, place)
    for index in range(node.count):
        if node.moves[index].move == first:
            bring_forward(node, index, 0)
            return


@kernel
def record_cutoff(board: BoardState, search: Search, node: Node, move: int, depth: int) -> None:
    """Remember a move that made the opponent's last one look bad."""
    node.killer = move
    search.history[board.to_move, move] += max(depth, 0)


@kernel
def _rank(board: BoardState, search: Search, node: Node, index: int) -> int:
    scored = node.moves[index]
    board_order = POINTS if scored.move == PASS else signed(scored.move)
    cost = node.costs[scored.move] if search.techniques.feedback else scored.cost
    rank = signed(cost) if search.techniques.ordering else board_order
    if search.techniques.killers and scored.move == node.killer:
        rank -= _KILLER_BONUS
    if search.techniques.history:
        history = search.history[board.to_move, scored.move]
        rank -= _HISTORY_BONUS * history // (history + _HALF_HISTORY)
    return rank


@kernel
def bring_forward(node: Node, index: int, place: int) -> None:
    """The other moves keep their order."""
    for later in range(index, place, -1):
        one, other = node.moves[later], node.moves[later - 1]
        one.move, other.move = other.move, one.move
        one.cost, other.cost = other.cost, one.cost
        one.is_tactical, other.is_tactical = other.is_tactical, one.is_tactical
