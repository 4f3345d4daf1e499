"""The boolean search: alpha-beta with a null window, to one depth.

At the horizon the state evaluator guesses who wins. A guess can end the search of a position for
this depth, and so steers the work, but a proof is only ever built from proofs.
"""

from haengma.kernels import Array, kernel
from haengma.rules.grid import NO_POINT, opponent
from haengma.rules.moves import undo
from haengma.rules.state import BoardState, past_move
from haengma.search.alphabeta import must_stop
from haengma.search.memo import examine
from haengma.search.memory import MAX_PLY, PLY, Node, Search, Tools
from haengma.search.ordering import note_refutation
from haengma.search.scores import POINT
from haengma.search.table import EXACTLY, best_move_in, look_up, store
from haengma.solver.facts import keep, question_key
from haengma.solver.memory import LIKELY, LOST, UNKNOWN, UNLIKELY, WON, Proof
from haengma.solver.moves import list_moves
from haengma.solver.past import advance, clear_footprint, widen_footprint, win_by
from haengma.solver.shortcuts import has_known_win, has_quick_win, known_verdict, wins_as_before

WHOLE = 0.5  # a lead of this share of the area is taken for a win of the whole board
_SURE = 0.7
_LEAST_SCOUTED = 8 * PLY


@kernel
def prove(
    board: BoardState, search: Search, tools: Tools, proof: Proof, facts: Array, depth: int
) -> int:
    """The mover's verdict, or UNKNOWN at a limit. The position's step gets the best move."""
    if must_stop(search):
        return UNKNOWN
    first_node, step = search.nodes, proof.steps[board.move_count]
    search.nodes += 1
    ply, key, uses = board.move_count - search.root, question_key(board, proof), proof.uses
    first = best_move_in(tools.table, key)

    # 1. Knowledge or the tables may have the answer, without the evaluator.
    if board.move_count > proof.top:
        verdict = known_verdict(board, proof, facts)
        if verdict != UNKNOWN:
            return verdict
        is_guessed, guess = look_up(tools.table, key, depth, True, 0, 0)
        if is_guessed and abs(guess) == proof.searches:
            return LIKELY if guess > 0 else UNLIKELY
        is_won = uses.killers and first == NO_POINT and wins_as_before(board, search, proof, facts)
        if is_won or (uses.look_ahead and has_known_win(board, proof, facts)):
            keep(board, proof, facts, WON, 1)
            return WON

    # 2. At the horizon, guess.
    node = search.path[ply]
    if uses.trusting and _is_doomed(board, search, proof, ply):
        node.score, node.count = -search.path[ply - 1].score, 0
    else:
        examine(board, search, tools, node, True)
    guess = _guess(board, proof, node)
    if depth <= 0 or ply >= MAX_PLY:
        return guess

    # 3. Look for a move that wins with little or no search.
    list_moves(board, search, proof, node, first)
    is_won = False
    if uses.peeking and first == NO_POINT and guess == LIKELY:
        is_won = has_quick_win(board, search, proof, facts, node)
    is_scouted = uses.scouting and not is_won and _is_stuck(board, tools, key, ply, depth)
    for choice in node.choices[1 : node.count if is_scouted else 0]:
        is_won = advance(board, proof, choice.move) and (
            prove(board, search, tools, proof, facts, depth // PLY * 2 // 3 * PLY - PLY) == LOST
        )
        undo(board)
        if is_won:
            win_by(board, proof, choice.move)
            break

    # 4. Try the moves until one wins, or seems to. The position is lost only if all of them lose.
    best, child = WON if is_won else LOST, proof.steps[board.move_count + 1]
    if not is_won:
        clear_footprint(step.footprint)
        step.move = NO_POINT
    for choice in node.choices[: 0 if is_won else node.count]:
        clear_footprint(child.footprint)
        verdict = LOST
        if advance(board, proof, choice.move):
            verdict = -prove(board, search, tools, proof, facts, depth - PLY)
            if verdict > best or step.move == NO_POINT:
                best, step.move = verdict, choice.move
        undo(board)
        if verdict == UNKNOWN:
            return UNKNOWN
        if verdict > UNKNOWN:
            win_by(board, proof, choice.move)
            note_refutation(board, search, node, choice.move, depth)
            break
        widen_footprint(step.footprint, child, opponent(board.to_move))
    if best == LOST and step.symmetries:  # the moves that were left out have other stones in common
        step.footprint.stones = 0

    # 5. Tell the tables.
    if abs(best) == WON:
        keep(board, proof, facts, best, search.nodes - first_node)
    elif uses.table:
        store(tools.table, key, depth, step.move, best * proof.searches, EXACTLY)
    return best


@kernel
def _guess(board: BoardState, proof: Proof, node: Node) -> int:
    """The node's score is the mover's lead, or else the mover's share of the target."""
    heros, whole = (
        node.score if board.to_move == proof.hero else -node.score,
        WHOLE * board.width * board.height,
    )
    needed = min(max(proof.threshold - 0.5, -whole), whole) if proof.target == NO_POINT else 0
    return LIKELY if (heros >= POINT * needed) == (board.to_move == proof.hero) else UNLIKELY


@kernel
def _is_doomed(board: BoardState, search: Search, proof: Proof, ply: int) -> bool:
    """Whether the last move was the first choice of a side that will soon have the whole board."""
    if board.move_count <= proof.top or proof.target != NO_POINT:
        return False
    parent, area = search.path[ply - 1], board.width * board.height
    return parent.score > POINT * _SURE * area and parent.choices[0].move == past_move(board, 1)


@kernel
def _is_stuck(board: BoardState, tools: Tools, key: int, ply: int, depth: int) -> bool:
    """Whether a long line has seemed to win before, so that the other moves deserve a look.

    A move that only keeps the game going would otherwise be followed for ever. Every other turn of
    each player is enough.
    """
    area = board.width * board.height
    is_long = depth >= _LEAST_SCOUTED and (ply >= area or depth >= 4 * area * PLY)
    is_met, guess = look_up(tools.table, key, 0, True, 0, 0)
    return is_long and is_met and guess > 0 and depth // PLY % 4 < 2
