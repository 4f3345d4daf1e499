"""The proofs of life and death, against a retrograde analysis that knows only the rules."""

import itertools
import random
from collections import defaultdict

import pytest

from haengma.errors import HaengmaError
from haengma.patterns.eyespaces import DIES, KO, LIVES, SEKI
from haengma.rules import Board, Colour, unconditionally_alive
from haengma.rules.board import all_points, point_of
from haengma.rules.grid import NO_POINT
from haengma.solver import ProofTechniques
from haengma.solver.life.fates import find_fate, prove_either
from haengma.solver.life.fight import KO_THREATS
from haengma.solver.life.group_search import Claim, Group, GroupSearch
from haengma.solver.proof_settings import Budget

BLACK, WHITE = Colour
# Black's block is the group. White's wall has two eyes, so it needs no assumption to live.
FIGHTS = {
    "six in the corner": "O.O.O/OOOOO/XXXX?/???XO/???XO",
    "an open side": "O.O.OOO/OOOOOOO/XXXXXOO/??????O",
    "a gap in the block": "O.O.OO/OOOOOO/?XXXOO/?X?XXO/X????O",
    "a wall with a weak end": "O.O.OO/OOOOOO/XXXX?O/?????O",
}


def filled(diagram, contents, mover):
    stones = iter(contents)
    rows = "".join(next(stones) if each == "?" else each for each in diagram).split("/")
    return Board.from_diagram("\n".join(rows), mover, ko="basic")


def positions(diagram):
    for contents in itertools.product(".XO", repeat=diagram.count("?")):
        for mover in Colour:
            try:
                yield filled(diagram, contents, mover)
            except HaengmaError:
                continue


class Graph:
    """Every position of a fight. A move is its position's key, and whether it retakes a ko."""

    def __init__(self, diagram):
        self.mover, self.moves, self.captured, self.alive = {}, {}, set(), set()
        bare = filled(diagram, "." * 9, BLACK)
        self.target = max(sorted(bare.stones(BLACK)), key=lambda stone: len(bare.block(stone)))
        self.free = [each for each in bare.vertices() if int(each[1]) < bare.height]
        for board in positions(diagram):
            self.visit(board)

    def visit(self, start):
        waiting = [start]
        while waiting:
            board = waiting.pop()
            key = board.position_key()
            if key in self.moves:
                continue
            self.mover[key], self.moves[key] = board.to_move, []
            if not board[self.target]:
                self.captured.add(key)
            elif self.target in unconditionally_alive(board, BLACK):
                self.alive.add(key)
            else:
                for move in ["pass", *(each for each in self.free if not board[each])]:
                    after, is_retake = board.copy(), not board.is_legal(move)
                    for each in ["pass", "pass"] * is_retake:
                        after.play(each)
                    if after.is_legal(move):
                        after.play(move)
                        self.moves[key].append((after.position_key(), is_retake))
                        waiting.append(after)

    def forced(self, player, goals, master):
        """The positions, with the master's threats, from which a player can force a goal."""
        before, left = defaultdict(list), {}
        for (key, moves), threats in itertools.product(self.moves.items(), range(KO_THREATS + 1)):
            may_retake = threats and self.mover[key] == master
            ends = [(end, threats - ko) for end, ko in moves if may_retake or not ko]
            left[key, threats] = 1 if self.mover[key] == player else len(ends)
            for end in ends:
                before[end].append((key, threats))
        won = list(itertools.product(goals, range(KO_THREATS + 1)))
        for state in won:
            for earlier in before[state]:
                left[earlier] -= 1
                won += [earlier] * (left[earlier] == 0)
        return {key for key, threats in won if threats == KO_THREATS}

    def fates(self):
        fates = dict.fromkeys(self.moves, SEKI)
        fates |= dict.fromkeys(self.forced(WHITE, self.captured, WHITE), KO)
        fates |= dict.fromkeys(self.forced(WHITE, self.captured, BLACK), DIES)
        return fates | dict.fromkeys(self.forced(BLACK, self.alive, WHITE), LIVES)


@pytest.mark.parametrize("diagram", FIGHTS.values(), ids=FIGHTS)
def test_no_proof_is_false_and_nearly_every_fate_is_proven(diagram):
    graph = Graph(diagram)
    fates, boards = graph.fates(), list(positions(diagram))
    by_fate = defaultdict(list)
    for board in random.Random(1).sample(boards, len(boards)):
        by_fate[fates[board.position_key()]].append(board)
    assert {DIES, LIVES} <= by_fate.keys()
    searches = GroupSearch(2**14), GroupSearch(2**14, techniques=ProofTechniques(eye_spaces=False))
    exact = []
    for fate, some in by_fate.items():
        for board, search in itertools.product(some[:60], searches):
            wall = [point_of(board, each) for each in board.block(f"A{board.height}")]
            points = [point_of(board, each) for each in graph.free]
            search.open(board, Group([point_of(board, graph.target)], wall, points, points))
            found = find_fate(search, Budget(None, 20_000))
            assert found.low <= fate <= found.high, f"{board.to_move} to move:\n{board}"
            exact.append(found.is_exact)
    assert sum(exact) > 0.85 * len(exact)


@pytest.mark.parametrize(
    "diagram",
    ["......../OOOO?.../XXXO??../???????.", "...?.../..???../OOO?OOO/?XXXX?O/??X???O"],
    ids=["along the edge", "between two stones"],
)
def test_a_group_that_is_dead_behind_a_gap_is_never_saved_by_a_search(diagram):
    knowing, plain = (
        GroupSearch(2**12),
        GroupSearch(2**15, techniques=ProofTechniques(eye_spaces=False)),
    )
    chooser, drawn, winners = random.Random(2), "".join(diagram.split("/")[::-1]), []
    for _ in range(250):
        try:
            board = filled(diagram, chooser.choices("......XXO", k=diagram.count("?")), BLACK)
        except HaengmaError:
            continue
        points = all_points(board)
        group, wall = (
            [at for at, each in zip(points, drawn, strict=True) if each == x] for x in "XO"
        )
        knowing.open(board, Group(group[:1], wall, points, points))
        if knowing.ask(Claim(WHITE, DIES), 1)[:2] == (True, NO_POINT):
            plain.open(board, knowing.group)
            won, _ = prove_either(plain, [Claim(WHITE, DIES), Claim(BLACK, KO)], Budget(None, 3000))
            winners.append(won and won.prover)
    assert BLACK not in winners
    assert winners.count(WHITE) > 10


def test_a_kill_that_leans_on_strips_is_never_refuted():
    """The defender's search knows nothing of strips, so it would find a way out through one."""
    diagram = "............/...OOOOOO.../...O?XXX?O../...???????.."
    search, chooser, leaning = GroupSearch(2**16), random.Random(4), 0
    drawn = "".join(diagram.split("/")[::-1])
    for _ in range(60):
        try:
            contents = chooser.choices("....XXO", k=diagram.count("?"))
            board = filled(diagram, contents, chooser.choice(list(Colour)))
        except HaengmaError:
            continue
        points = all_points(board)
        group, wall = (
            [at for at, each in zip(points, drawn, strict=True) if each == x] for x in "XO"
        )
        search.open(board, Group(group, wall, points, points))
        if search.ask(Claim(WHITE, DIES), 3000).is_proven:
            leaning += search.tree.path[0].zone.strips != 0
            assert not search.ask(Claim(BLACK, KO), 3000).is_proven, f"{board.to_move}\n{board}"
    assert leaning > 10


def test_stones_that_join_a_wall_on_its_last_liberty_stay_on_the_board():
    board = Board.from_diagram("XXXXX.\nOO.OX.", WHITE)
    search, points = GroupSearch(2**8), all_points(board)
    search.open(board, Group([point_of(board, "E1")], [point_of(board, "D1")], points, points))
    before = search.board.state.liberties.copy()
    with search.after(point_of(board, "C1")):
        assert search.board["A1"] == WHITE
    assert (search.board.state.liberties == before).all()
