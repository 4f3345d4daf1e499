"""A game against Haengma. It is being played, it is being counted, or it is over.

    playing --two passes, or Count--> counting --Accept--> over
       ^-------------Resume--------------'                  ^
       '-------------------------resignation----------------'

No move is ever removed. A move that is taken back stays as a variation, and play from any earlier
position is one too. Only a game of the user's own that has no result yet is given one.
"""

import datetime
from collections.abc import Collection
from dataclasses import replace

from haengma.errors import HaengmaError, require_range
from haengma.player import Player, final_status
from haengma.player.pass_and_resign import has_opponent_passed, scored_by_area, search_or_pass
from haengma.records import Game
from haengma.records.parsers.values import escaped
from haengma.records.trees.editor import ROOT
from haengma.rules import Board, Colour, Move
from haengma.rules.board import DEFAULT_KOMI
from haengma.rules.grid import parse_colour
from haengma.rules.handicap import free_handicap
from haengma.rules.rule_sets import RULES_BY_SCORING
from haengma.search import Limits, Searcher
from haengma.search.time_management import Budget
from haengma.study.board.editing import add_move
from haengma.study.board.work import Letter, Match, Work
from haengma.text import legible

_HINT, _TO_FINISH = Limits(seconds=1), Limits(evaluations=64)
_SMALL_SURPRISE = 3.0  # points, between the count and the estimate
_NEARLY_OVER = 0.8  # how surely the points are owned, on average


def new_game(
    width: int, height: int, handicap: int = 0, komi: float | None = None, scoring: str = "area"
) -> Game:
    """By default, komi is 7.5, or 0.5 with a handicap. A handicap of 1 is no stone."""
    board = Board(width, height, komi=usual_komi(handicap) if komi is None else komi)
    require_range("the handicap", handicap, 0, width * height - 1)
    if handicap >= 2:
        board = board.with_stones(free_handicap(width, height, handicap), Colour.BLACK)
        board.to_move = Colour.WHITE
    return Game.from_board(board, handicap=handicap, rules=RULES_BY_SCORING[scoring])


def usual_komi(handicap: int) -> float:
    """For a game with so many handicap stones."""
    return 0.5 if handicap else DEFAULT_KOMI


def begin(
    work: Work,
    at: int,
    person: Letter,
    name: str,
    level: int | None,
    rank: str | None,
    komi: float | None = None,
    scoring: str | None = None,
) -> int:
    """Play from a node on, by the record's komi and rules unless others are given."""
    editor, game, last = work.editor, work.game_at(at), work.editor.state
    Board(1, komi=komi or 0)  # checks it
    *_, end = editor.tree.root.line()
    is_nobodys = not any(map(work.header, ("PB", "PW", "RE")))
    is_own = bool(last and last.is_own) or (is_nobodys and editor[at] is end)
    is_main = is_own and editor[at] is end
    komi = game.settled_komi if komi is None else komi
    rules = RULES_BY_SCORING[scoring] if scoring else game.rules or game.rule_set.name
    with editor.change("the start of play", at):
        editor.state = Match(person, level, rank, komi, rules, at, at, is_own, is_main)
        if is_main:
            engine = f"Haengma {rank or f'level {level}'}"
            players = (name, engine) if person == "B" else (engine, name)
            headers = dict(zip(("PB", "PW"), players, strict=True))
            headers |= {"KM": f"{komi:g}", "RU": rules, "DT": work.header("DT") or _today()}
            _write_headers(work, headers)
    return resume(work, at, joins=True)


def match_of(work: Work) -> Match:
    """The game that is being played, or that was played last."""
    if work.editor.state is None:
        raise HaengmaError("start a game first")
    return work.editor.state


def game_of(work: Work, at: int) -> Game:
    """The game up to a node, counted as the players have agreed."""
    match = match_of(work)
    return replace(work.game_at(at), komi=match.komi, rules=match.rules)


def play(work: Work, at: int, vertex: str, is_persons: bool) -> int:
    """A move, a pass or `resign`. Haengma's is undone together with the move that it answers."""
    editor, match, board = work.editor, match_of(work), work.game_at(at).board()
    mover = parse_colour(match.person) if is_persons else parse_colour(match.person).opponent
    if at == match.end and match.state != "playing":
        raise HaengmaError("play has stopped here: resume it first")
    if vertex != "resign" and board.to_move != mover:
        raise HaengmaError(f"it is {board.to_move}'s move")
    name = "the resignation" if vertex == "resign" else f"the move {vertex}"
    with editor.change(name, at, joins=not is_persons) as change:
        _go_on_from(work, at)
        if vertex == "resign":
            _finish(work, f"{mover.opponent.letter}+R")
        else:
            change.end = _add(work, Move(mover, vertex))
            if vertex == "pass" and has_opponent_passed(board):
                editor.state = replace(match_of(work), state="counting")
    return change.end


def take_back(work: Work, at: int) -> int:
    """Go back to before the person's last move. The next move takes its place in the game."""
    editor, match = work.editor, match_of(work)
    path = editor.path_to(at)
    played = path[path.index(editor[match.start]) + 1 :] if editor[match.start] in path else []
    own = [node for node in played if node.mover and node.mover.letter == match.person]
    if not own:
        raise HaengmaError("you have no move to take back")
    before = editor.number_of(path[path.index(own[-1]) - 1])
    if at == match.end and match.state != "over":
        with editor.change("taking back", at) as change:
            editor.state, change.end = match.going_on_from(before), before
    return before


def resume(work: Work, at: int, joins: bool = False) -> int:
    """Play on from a node. After two passes the person moves first, so Haengma may pass again."""
    editor, match, board = work.editor, match_of(work), work.game_at(at).board()
    with editor.change("playing on", at, joins) as change:
        if match.is_main and at == match.end:
            _write_headers(work, {"RE": ""})
            editor.state = replace(match, state="playing")
        _go_on_from(work, at)
        if board.is_over() and board.to_move.letter != match.person:
            change.end = _add(work, Move(board.to_move, "pass"))
    return change.end


def count(work: Work, at: int, dead: Collection[str] | None = None) -> int:
    """Stop play and count; or, in the count, take these stones to be `dead`."""
    with work.editor.change("the count", at):
        _go_on_from(work, at)
        agreed = None if dead is None else tuple(sorted(dead))
        work.editor.state = replace(match_of(work), state="counting", dead=agreed)
    return at


def accept(work: Work, result: str) -> int:
    """End the game with the result of its count."""
    with work.editor.change("the result", match_of(work).end) as change:
        _finish(work, result)
    return change.end


def engines_move(game: Game, player: Player, searcher: Searcher) -> str:
    """The player's move, unless the person has passed and the game is nearly over.

    Dead stones are agreed on afterwards, so it then passes if the count is about what play would
    give. If not, the `searcher` settles what is open, which a weak player might never find.
    """
    board = game.position(ko="positional")
    if not has_opponent_passed(board):
        return player.choose_move(board)
    lead, _, ownership = player.evaluators(board)[0].estimate(board.with_stones([], None))
    if abs(ownership).mean() < _NEARLY_OVER:
        return player.choose_move(board)
    status = final_status(board, player.scoring)
    surprise = abs(lead - scored_by_area(board, player.scoring).komi - status.score)
    if surprise <= _SMALL_SURPRISE and not status.vital_points:
        return "pass"
    return _searched_move(board, player.scoring, searcher, _TO_FINISH)


def hint(game: Game, searcher: Searcher) -> str:
    """A good move, or a pass if the game is over."""
    board = game.position(ko="positional")
    board = board.with_stones([], None) if board.is_over() else board
    return _searched_move(board, game.rule_set.scoring, searcher, _HINT)


def _searched_move(board: Board, scoring: str, searcher: Searcher, limits: Limits) -> str:
    found = search_or_pass(searcher, board, Budget.of(limits, None, board), scoring, False)
    return found.move if found else "pass"


def _go_on_from(work: Work, at: int) -> None:
    match = match_of(work)
    if at != match.end:
        is_inside = work.editor[match.start] in work.editor.path_to(at)
        match = replace(match, is_main=False, start=match.start if is_inside else at)
    work.editor.state = match.going_on_from(at)


def _add(work: Work, move: Move) -> int:
    match = match_of(work)
    end = add_move(work, match.end, move)
    if match.is_main:
        work.editor.promote(end)
    work.editor.state = replace(match, end=end)
    return end


def _finish(work: Work, result: str) -> None:
    editor, match = work.editor, match_of(work)
    is_main = match.is_own and not work.header("RE") and not editor[match.end].children
    if is_main:
        editor.promote(match.end)
        _write_headers(work, {"RE": result, "KM": f"{match.komi:g}", "RU": match.rules})
    else:
        note = f"A game against Haengma ended here: {result}, with a komi of {match.komi:g}."
        node = editor.edit(match.end)
        node.comment = "\n\n".join(filter(None, [node.comment, note]))
    editor.state = replace(match, state="over", result=result, is_main=is_main)


def _write_headers(work: Work, headers: dict[str, str]) -> None:
    for name, text in headers.items():
        if work.editor[ROOT].text(name) != text:
            work.editor.edit(ROOT).set(name, [escaped(legible(text))] if text else [])


def _today() -> str:
    return datetime.date.today().isoformat()
