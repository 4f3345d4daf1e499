"""The samples that teach a network life and death."""

import numpy as np
import pytest

from haengma.learning.network.dataset import Examples
from haengma.learning.samples.self_player import SelfPlayer
from haengma.learning.training_samples import Label, TrainingSample
from haengma.parallel import Workers
from haengma.policy.model_choice import ModelChoice
from haengma.rules import Board, Colour
from haengma.search import Limits
from recipes.problem_network.samples import book_samples, framed_problems, searched_samples

STONES = "SZ[19]AB[ap:ep][eq:es]AW[aq:dq][dr][ds]"


class Counter:
    """A teacher for whom each stone owns its point."""

    def label(self, boards):
        signs = {Colour.BLACK: 1.0, Colour.WHITE: -1.0, None: 0.0}
        samples = []
        for board in boards:
            owners = np.array([signs[board[at]] for at in board.vertices()])
            samples.append(
                TrainingSample.of(board, Label(1, 99, owners, np.zeros(len(owners) + 1)))
            )
        return samples


@pytest.fixture
def problem(tmp_path):
    """The line ends where it leaves the frame. A problem without a line is left out."""
    path = tmp_path / "book.sgf"
    path.write_text(f"(;{STONES};B[br];W[bs];B[ar];W[qd];B[cs])(;{STONES})")
    [problem] = framed_problems(str(path))
    return problem


def test_the_books_moves_get_the_owners_at_its_end(problem):
    assert problem.line == ["B2", "B1", "A2"]
    samples = list(book_samples(problem, Counter(), np.random.default_rng(0)))
    vertices = list(problem.board.vertices())
    assert [vertices[each.label.policy.argmax()] for each in samples] == problem.line
    for label in (each.label for each in samples):
        assert [label.ownership[vertices.index(at)] for at in problem.line] == [1, -1, 1]
        assert label.lead == label.ownership.sum()


def test_searches_start_with_either_side_and_have_a_fair_komi(problem, nine, network):
    player = SelfPlayer(network, nine, Limits(evaluations=4))
    samples = searched_samples(problem, player, Counter(), 30, np.random.default_rng(0))
    stones = len(TrainingSample.of(problem.board, samples[0].label).steps)
    assert {each.to_move for each in samples if len(each.steps) == stones} == set(Colour)
    assert all((each.label.win > 0.5) == (each.label.lead > each.komi) for each in samples)


def test_an_oblong_board_is_also_turned_on_its_side():
    board = Board(3, 2)
    board.play("B1")
    examples = Examples.of(Counter().label([board]), ModelChoice("playout"), Workers(1))
    random, seen = np.random.default_rng(0), set()
    for _ in range(40):
        [part] = examples.by_size(np.array([0]), random)
        seen.add((int(part.positions["width"][0]), int(np.abs(part.ownership[:6]).argmax())))
    assert seen == {(3, 1), (3, 4), (2, 2), (2, 3)}
