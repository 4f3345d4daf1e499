"""The fit of a head, against the kernel that runs it."""

import numpy as np
import pytest

from haengma.policy import MoveEvaluator
from haengma.records.corpus import Corpus

torch = pytest.importorskip("torch", reason="it needs the train extra")


def test_the_model_gives_the_moves_what_the_fit_gave_them(games, network, monkeypatch):
    from recipes.deep import __main__ as recipe
    from recipes.deep import fitting
    from recipes.deep.choices import HEAD_GROUPS, LIKELIEST, choices_in

    monkeypatch.setattr(fitting, "EPOCHS", 30)
    torch.manual_seed(0)
    best, corpus = MoveEvaluator.load("best", 9).model, Corpus(games[:2])
    model = recipe.with_reading(best)._replace(correction=(blend := recipe.blend_of(network)))
    choices = choices_in(corpus, model, best)
    everything = torch.arange(len(choices.played))
    head, logits = fitting.fit_head(choices, everything, HEAD_GROUPS, model.extractor)

    deep = MoveEvaluator(model._replace(correction=blend._replace(head=head)), None, {})
    plain, board = MoveEvaluator(model, None, {}), games[0].board(21)
    likeliest = np.argsort(-plain.probabilities(board)[:-1], kind="stable")[:LIKELIEST]
    fitted = logits(everything[20:21])[0, :LIKELIEST].detach().numpy()
    with_head, without = (np.log(each.probabilities(board)[likeliest]) for each in (deep, plain))
    assert np.ptp(with_head - fitted) < 0.05 < 1 < np.ptp(without - fitted)
