import json

import pytest

COUNTS = {"pruned", "beyond_horizon", "cutoffs", "first_move_cutoffs"}


@pytest.fixture
def explain(cli, archive):
    def run(words, **settings):
        return cli("explain", archive, "--move", 12, "--top", 0, *words.split(), **settings)

    return run


@pytest.fixture
def search(explain):
    return lambda words: json.loads(explain(f"{words} --json"))["search"]


def test_the_tree_alone_is_repeatable_and_ends_with_the_counts(explain, search):
    text, found = explain("--tree"), search("--tree")
    assert text == explain("--tree")
    assert found["tree"]["depth"] == 3
    assert f"Pruned moves: {found['pruned']:,}." in text.splitlines()[-2]
    text, first = explain("--tree --depth 5"), search("--tree --depth 5")["first_move_cutoffs"]
    assert f"First-move cut-offs: {first} (" in text.splitlines()[-1]


def test_the_tree_is_that_of_the_search_with_the_same_limits(search):
    plain, traced = search("--evaluations 60"), search("--evaluations 60 --tree")
    assert set(traced) - set(plain) == {"tree", *COUNTS}
    assert plain.items() <= traced.items()


def test_plies(search):
    first = search("--plies 1")["tree"]["moves"][0]
    assert first["searches"][-1]["moves"] == []


def test_techniques_change_the_search(search):
    usual, unordered = search("--tree"), search("--tree --techniques ordering=off")
    assert unordered["nodes"] > usual["nodes"]
    assert search("--depth 3 --techniques ordering=off")["nodes"] == unordered["nodes"]
    assert search("--tree --techniques pruning=off")["pruned"] == 0 < usual["pruned"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--techniques ordering=off", "needs a search"),
        ("--tree --techniques order=off", "the techniques are ordering"),
        ("--tree --techniques mass=2", "must be"),
        ("--plies 0", "plies must be 1 to"),
    ],
)
def test_bad_options(explain, words, message):
    assert message in explain(words, status=1)
